"""What needs a broker that is ours to stop, and whose password we know."""

import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from broker import PASSWORD, own_broker, wait_for
from confluent_kafka import TopicPartition
from processes import COMMAND, running, started

from streamf1.live import Kafka, Settings, watch

pytestmark = pytest.mark.usefixtures("_in_empty_folder")
EVENT = b'{"score": 0.9, "label": 1}'
SASL = """
# As a Java client's file would be saved on Windows.
security.protocol = SASL_PLAINTEXT
sasl.mechanism: PLAIN
sasl.username=monitor
sasl.password={}
"""


@pytest.fixture(scope="module")
def broker():
    with own_broker() as broker:
        yield broker


def with_sasl(broker, topic, settings):
    Path("client.properties").write_text(settings, encoding="utf-8-sig", newline="\r\n")
    options = ["--kafka", broker.sasl_address, "--topic", topic, "--properties=client.properties"]
    command = [*COMMAND, *options, "--until-end", "--state=state"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_password_comes_from_the_properties_file_and_goes_nowhere(broker):
    topic = broker.topic()
    broker.send(topic, [EVENT])
    done = with_sasl(broker, topic, SASL.format(PASSWORD))
    assert '"rows": 1' in done.stdout
    assert PASSWORD not in done.stdout + done.stderr + Path("state").read_text("latin-1")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (SASL.format("hunter2"), "Invalid username or password"),
        ('sasl.jaas.config=PlainLoginModule required password="hunter2";', "JAAS"),
        ("sasl.password=\nHUNTER2 hunter2", "line 2"),
    ],
    ids=["wrong", "for Java", "broken"],
)
def test_a_failed_login_names_the_cause_and_not_the_secret(broker, settings, cause):
    done = with_sasl(broker, "any", settings)
    assert done.returncode == 1
    assert cause in done.stderr.splitlines()[-1]
    assert "hunter2" not in done.stdout + done.stderr


def test_it_survives_a_broker_restart_and_can_stop_during_one(broker):
    topic = broker.topic(2)
    broker.send(topic, [EVENT] * 3)
    options = ["--kafka", broker.address, "--topic", topic, "--window=1h", "--state=state"]
    with running(*options) as monitor:
        monitor.until(lambda line: line["rows"] == 3)
        broker.stop()
        wait_for(lambda: "Kafka: " in monitor.log)
        broker.start()
        broker.send(topic, [EVENT] * 4, partition=1)
        monitor.until(lambda line: line["rows"] >= 7)
        broker.stop()
        assert monitor.stop()["rows"] == 7
    broker.start()
    with running(*options) as monitor:
        assert monitor.until(lambda line: line["lag"] == 0)["rows"] == 7


def test_commits_that_are_under_way_survive_broker_restarts(broker):
    topic, groups = broker.topic(), [f"eager-{number}" for number in range(6)]
    command = [*COMMAND, "--kafka", broker.address, "--topic", topic, "--interval=0.02"]
    with ExitStack() as stack:
        monitors = [
            stack.enter_context(started([*command, f"--group={group}"], stdout=subprocess.DEVNULL))
            for group in groups
        ]
        for sent in range(3):
            if sent:
                broker.stop()
                broker.start()
            broker.send(topic, [EVENT])
            assert [monitor.poll() for monitor in monitors] == [None] * len(groups)
            wait_for(lambda at=sent + 1: all(broker.committed(g, topic) == at for g in groups))


def test_the_last_offsets_reach_a_group_that_is_still_loading(broker, caplog):
    topic = broker.topic(50)
    broker.send(topic, [EVENT] * 5)
    with closing(broker.consumer("busy")) as busy:  # a long history takes a while to load
        for at in range(4001):
            offsets = [TopicPartition(topic, partition, at) for partition in range(50)]
            busy.commit(offsets=offsets, asynchronous=at % 500 > 0)
    broker.stop()
    broker.start()
    list(watch(Kafka(broker.address, topic, group="brief", until_end=True), Settings()))
    assert broker.committed("brief", topic) == 5
    assert "cannot commit" not in caplog.text
