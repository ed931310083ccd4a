"""A real Prometheus scrapes the monitor, and promtool checks the example rules."""

import json
import re
import subprocess
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from broker import free_port, wait_for
from processes import running, started

HERE = Path(__file__).parent
SEGMENT = 'a"} 1\n\\ é'
fetch = build_opener(ProxyHandler({})).open


def test_the_example_rules_fire_when_they_should():
    done = subprocess.run(["promtool", "test", "rules", HERE / "alerts_test.yml"], check=False)
    assert done.returncode == 0


def scraped(address):
    try:
        with fetch(f"http://{address}/api/v1/query?query=%7Bjob%3D%22streamf1%22%7D") as answer:
            return json.load(answer)["data"]["result"]
    except OSError:  # it is still starting
        return []


@pytest.mark.usefixtures("_in_empty_folder")
def test_a_scrape_has_the_figures_and_all_that_the_rules_use(cluster):
    topic, address = cluster.topic(), f"127.0.0.1:{free_port()}"
    events = [{"score": s, "label": y, "shop": SEGMENT} for s, y in [(0.9, 1), (0.6, 0)]]
    cluster.send(topic, map(json.dumps, events))
    with running("--kafka", cluster.address, "--topic", topic, "--by=shop", "--serve=0") as monitor:
        monitor.until(lambda line: line["rows"] == 2)
        with fetch(monitor.url + "metrics") as answer:
            subprocess.run(["promtool", "check", "metrics"], input=answer.read(), check=True)
        job = {"job_name": "streamf1", "scrape_interval": "1s"}
        job["static_configs"] = [{"targets": [urlsplit(monitor.url).netloc]}]
        Path("prometheus.yml").write_text(json.dumps({"scrape_configs": [job]}))
        options = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
        with started(["prometheus", *options, f"--web.listen-address={address}"]):
            series = wait_for(lambda: scraped(address))
    values = {
        tuple(each["metric"].get(label) for label in ("__name__", "at", "segment")): each["value"][
            1
        ]
        for each in series
    }
    assert values["streamf1_f1", "best", None] == "1"
    assert values["streamf1_segment_precision", "deployed", SEGMENT] == "0.5"
    rules = (HERE.parents[1] / "examples" / "alerts.yml").read_text()
    assert set(re.findall(r"streamf1_\w+", rules)) <= {name for name, _, _ in values}
