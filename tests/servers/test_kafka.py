"""Reading from a real Kafka broker."""

import json
import subprocess
import sys
import uuid
from datetime import timedelta
from pathlib import Path

import pytest
from broker import wait_for
from confluent_kafka import TopicPartition
from confluent_kafka.admin import NewPartitions
from processes import running, started
from traffic import START, TwoTopics

from streamf1 import best_f1
from streamf1.live import Kafka, Settings, watch

pytestmark = pytest.mark.usefixtures("_in_empty_folder")
MINUTE = timedelta(minutes=1)
EVENT = b'{"score": 0.9, "label": 1}'


def encode(*events):
    return [json.dumps(event).encode() for event in events]


def read(cluster, *topics, state=None, source=None, **settings):
    kafka = Kafka(cluster.address, *topics, until_end=True, **source or {})
    return list(watch(kafka, Settings(**settings), state=state))[-1]


def follow(cluster, topic, *options):
    return running("--kafka", cluster.address, "--topic", topic, *options)


def test_bad_messages_are_named_by_offset_and_passed_over(cluster, caplog):
    topic = cluster.topic()
    cluster.send(topic, [EVENT, b"{", None, b" " * 3_000_000, EVENT])
    status = read(cluster, topic)
    assert (status.rows, status.counters["refused"]) == (2, 3)
    assert [line.split(" was ")[0] for line in caplog.messages] == [
        f"{topic}[0] offset {offset}" for offset in (1, 2, 3)
    ]


def test_a_chargeback_topic_needs_no_label_field_and_no_times(cluster):
    payments, chargebacks, producer = cluster.topic(), cluster.topic(), cluster.producer()
    for topic, second, event in [
        (payments, 0, {"id": "a", "score": 0.9}),
        (payments, 1, {"id": "b", "score": 0.8}),
        (chargebacks, 5, {"payment": {"id": "a"}}),
        *((payments, 65, {"id": n, "score": 0.1}) for n in range(3)),
    ]:
        producer.produce(topic, json.dumps(event), timestamp=(START + second) * 1000)
    producer.flush()
    join = {"timeout": MINUTE, "unlabelled": "negative", "labels_id": "payment.id"}
    status = read(cluster, payments, chargebacks, **join)
    assert (status.deployed.matrix, status.up_to) == ([[0, 1], [0, 1]], START + 5)


def test_a_partition_that_runs_ahead_expires_nothing_in_a_backlog(cluster, monkeypatch):
    monkeypatch.setattr("streamf1.live.kafka._MAX_WAITING", 0)  # so that leaders are paused
    traffic = TwoTopics(400_000, seed=1)
    status = read(cluster, *traffic.publish(cluster), timeout=MINUTE, unlabelled="drop")
    matched = traffic.matched(60)
    assert (status.rows, status.join.late) == (matched.sum(), 0)
    assert status.best == best_f1(traffic.labels[matched], traffic.scores[matched])
    assert status.counters["messages"] == 400_000


def test_an_idle_partition_does_not_stop_the_clock(cluster):
    topic = cluster.topic(3)
    events = encode(*({"score": 0.9, "label": 1, "time": START + n} for n in range(200)))
    cluster.send(topic, events[:1], partition=1)
    with follow(cluster, topic, "--window=1m") as monitor:
        monitor.until(lambda line: line["rows"] == 1)
        cluster.send(topic, events[1:])
        assert monitor.until(lambda line: line["counters"]["messages"] == 200)["rows"] == 60


def test_an_absurd_time_alone_in_its_partition_flushes_nothing(cluster):
    topic = cluster.topic(2)
    cluster.send(topic, encode(*({"score": 0.9, "label": 1, "time": START + n} for n in range(9))))
    cluster.send(topic, encode({"score": 0.9, "label": 1, "time": 2 * START}), partition=1)
    status = read(cluster, topic, window=MINUTE)
    assert status.counters["restamped"] == 1
    assert status.rows >= 9


def test_only_committed_messages_count(cluster):
    topic, producer = cluster.topic(), cluster.producer(**{"transactional.id": uuid.uuid4().hex})
    producer.init_transactions()
    for count, end in [(3, producer.commit_transaction), (5, producer.abort_transaction), (7, int)]:
        producer.begin_transaction()
        for _ in range(count):
            producer.produce(topic, EVENT)
        producer.flush()
        end()
    wait_for(lambda: read(cluster, topic, state="state", window=99).rows == 3)
    producer.commit_transaction()
    wait_for(lambda: read(cluster, topic, state="state", window=99).rows == 10)
    assert sum(read(cluster, topic, window=99).lag.values()) == 0


def test_sigterm_saves_and_the_group_shows_the_offsets(cluster):
    topic, group = cluster.topic(), uuid.uuid4().hex
    cluster.send(topic, [EVENT] * 5)
    with follow(cluster, topic, "--state=state", f"--group={group}") as monitor:
        monitor.until(lambda line: line["rows"] == 5)
        assert monitor.stop()["lag"] == 0
    assert cluster.committed(group, topic) == 5
    cluster.send(topic, [EVENT])
    assert read(cluster, topic, state="state").rows == 6


def test_a_group_that_others_use_keeps_its_offsets(cluster, caplog):
    topic, group = cluster.topic(), uuid.uuid4().hex
    cluster.send(topic, [EVENT] * 5)
    other = cluster.consumer(group)
    other.subscribe([topic])
    wait_for(lambda: other.poll(0.1) or other.assignment())
    assert read(cluster, topic, source={"group": group}).rows == 5
    assert cluster.committed(group, topic) < 0
    other.close()
    assert f"cannot commit to {group}" in caplog.text


def test_start_latest_applies_to_a_new_state_only(cluster):
    topic = cluster.topic()
    for rows in (0, 2):
        cluster.send(topic, [EVENT] * 2)
        assert read(cluster, topic, state="state", source={"start": "latest"}).rows == rows


def test_a_new_partition_is_read_from_its_start(cluster):
    topic, admin = cluster.topic(), cluster.admin()
    with follow(cluster, topic, "--start=latest") as monitor:
        monitor.until(lambda line: line["lag"] == 0)
        admin.create_partitions([NewPartitions(topic, 2)])[topic].result(30)
        wait_for(lambda: len(admin.list_topics(topic).topics[topic].partitions) == 2)
        cluster.send(topic, [EVENT] * 3, partition=1)
        assert monitor.until(lambda line: line["rows"] >= 3)["rows"] == 3


def test_offsets_that_retention_has_passed_are_named(cluster):
    topic, admin = cluster.topic(), cluster.admin()
    cluster.send(topic, [EVENT] * 2)
    read(cluster, topic, state="state")
    cluster.send(topic, [EVENT] * 8)
    for answer in admin.delete_records([TopicPartition(topic, 0, 7)]).values():
        answer.result(30)
    with pytest.raises(
        ValueError, match="offset 2 is next, but retention has deleted all before 7"
    ):
        read(cluster, topic, state="state")
    assert read(cluster, topic, state="state", source={"skip_lost": True}).rows == 5


def test_a_state_belongs_to_its_topic(cluster):
    read(cluster, cluster.topic(), state="state")
    with pytest.raises(ValueError, match="the saved state was read from events in streamf1-"):
        read(cluster, cluster.topic(), state="state")


def test_a_missing_topic_is_named(cluster):
    with pytest.raises(ConnectionError, match=r"cannot read no-such-topic .*Unknown topic"):
        read(cluster, "no-such-topic")


def test_the_example_consumer(cluster):
    script = Path(__file__).parents[2] / "examples" / "kafka" / "consumer.py"
    traffic = TwoTopics(2000, seed=2, stream="balanced")
    command = [sys.executable, script, cluster.address, *traffic.publish(cluster)]
    known = traffic.is_labelled
    expected = f"{known.sum()} rows: best {best_f1(traffic.labels[known], traffic.scores[known])}"
    with started(command, stdout=subprocess.PIPE, text=True) as process:
        assert any(line.startswith(expected) for line in process.stdout)
