"""The monitor's HTTP server, over a real socket."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from prometheus_client.parser import text_string_to_metric_families

from streamf1.live import Monitor, Server, Settings

NAME = 'a"} 1\nstreamf1_healthy{x="\\ </script><b>'


@pytest.fixture
def server():
    with Server(0) as server:
        yield server


@pytest.fixture
def monitor():
    monitor = Monitor(Settings(by="shop", threshold=[0.5]))
    rows = [(0.9, 1), (0.6, 0), (0.1, 0)]
    monitor.feed(json.dumps({"score": s, "label": y, "shop": NAME}).encode() for s, y in rows)
    return monitor


def get(server, path, **headers):
    connection = HTTPConnection(urlsplit(server.url).netloc, timeout=60)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def test_it_listens_on_loopback_and_only_under_local_names(server, monitor):
    server.show(monitor.status())
    assert server.url.startswith("http://127.0.0.1:")
    assert get(server, "/state.json", Host="localhost:9")[0] == 200
    assert get(server, "/state.json", Host="elsewhere.example")[0] == 403


def test_metrics_hold_the_figures_and_labels_stay_text(server, monitor):
    server.show(monitor.status())
    families = text_string_to_metric_families(get(server, "/metrics")[1])
    values = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert values["streamf1_f1", "best", "score"] == 1
    assert values["streamf1_f1", "deployed", "score"] == 2 / 3
    assert values["streamf1_segment_threshold", "best", "score", NAME] == 0.9
    assert values["streamf1_messages_total",] == 3
    assert [key for key in values if key[0] == "streamf1_healthy"] == [("streamf1_healthy",)]


def test_a_status_is_served_unchanged_while_the_monitor_goes_on(server, monitor):
    status = monitor.status()
    server.show(status)
    monitor.feed([b'{"score": 0.2, "label": 1}'] * 1000)
    monitor.status()
    assert json.loads(get(server, "/state.json")[1])["rows"] == 3
    assert len(status.curve) == 3


def test_the_health_check_fails_when_most_events_are_refused(server, monitor):
    assert get(server, "/health") == (503, "starting\n")
    server.show(monitor.status())
    assert get(server, "/health") == (200, "ok\n")
    monitor.feed([b"?"] * 7)
    server.show(monitor.status())
    assert get(server, "/health") == (503, "70% of the latest messages were refused\n")


def test_the_page_works_before_any_event(server):
    server.show(Monitor(Settings()).status())
    code, page = get(server, "/")
    assert code == 200
    assert "nothing yet" in page


def test_a_port_in_use_is_named(server):
    port = urlsplit(server.url).port
    with pytest.raises(OSError, match=f"cannot serve on 127.0.0.1:{port}"):
        Server(port)
