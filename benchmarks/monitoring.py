"""The monitor, from a real Kafka broker and from standard input."""

import json
import subprocess
import sys
import time
from datetime import timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from broker import any_broker
from confluent_kafka import Consumer, TopicPartition
from harness import (
    SEED,
    Figure,
    by_size,
    ceiling,
    check,
    race,
    reference_f1,
    rows,
    show_size,
    speedup,
)
from river.metrics import F1
from traffic import TwoTopics, self_labelled, send

from streamf1.live import Kafka, Monitor, Settings, watch
from streamf1.live.metrics import exposition
from streamf1.live.page import LivePage

PARTITIONS = 4
COMMAND = [sys.executable, "-m", "streamf1", "monitor"]
PLAIN_PIPE = """
import json, sys
from river.metrics import F1
metric = F1()
for line in sys.stdin:
    event = json.loads(line)
    metric.update(event["label"] == 1, event["score"] >= 0.5)
print(metric.get())
"""


def consumer(cluster, topic):
    """The peers get the same quick fetch settings as the monitor, and join no group."""
    settings = {"fetch.queue.backoff.ms": 10, "fetch.wait.max.ms": 10, "enable.auto.commit": False}
    client = Consumer({"bootstrap.servers": cluster.address, "group.id": "peer", **settings})
    client.assign([TopicPartition(topic, number, 0) for number in range(PARTITIONS)])
    return client


def bare_loop(cluster, topic, n):
    client = consumer(cluster, topic)
    while n:
        n -= len(client.consume(min(500, n), 1))
    client.close()


def plain_script(cluster, topic, n):
    client, metric = consumer(cluster, topic), F1()
    for _ in range(n):
        event = json.loads(client.poll().value())
        metric.update(event["label"] == 1, event["score"] >= 0.5)
    client.close()
    return metric.get()


def monitor(cluster, topics, settings):
    *_, last = watch(Kafka(cluster.address, *topics, until_end=True), settings)
    return last


def published(cluster, stream, n):
    topic = cluster.topic(PARTITIONS)
    send(cluster, topic, self_labelled(*rows(stream, n)), PARTITIONS)
    return topic


def from_kafka(cluster, n, streams, has_targets):
    plain, bare, windowed, joined = {}, {}, {}, {}
    for stream in streams:
        topic, traffic = published(cluster, stream, n), TwoTopics(n, SEED, stream)
        joining = Settings(timeout=timedelta(seconds=60), unlabelled="drop")
        times, (status, recent, join, f1, _) = race(
            partial(monitor, cluster, [topic], Settings()),
            partial(monitor, cluster, [topic], Settings(window=timedelta(seconds=200))),
            partial(monitor, cluster, traffic.publish(cluster), joining),
            partial(plain_script, cluster, topic, n),
            partial(bare_loop, cluster, topic, n),
            repeat=3 if n < 5e6 else 1,
        )
        labels, scores = rows(stream, n)
        check(status.deployed.f1, f1)
        shortfall = reference_f1(labels, scores) - status.best.f1
        assert -1e-9 <= shortfall <= status.models[0].overall.summary.error_bound + 1e-9
        check(recent.best.f1, reference_f1(labels[-20_000:], scores[-20_000:]))
        matched = traffic.matched(60)
        check(join.best.f1, reference_f1(traffic.labels[matched], traffic.scores[matched]))
        ours, in_window, with_join, script, loop = (taken / n for taken in times)
        plain[stream], bare[stream] = (ours, script), (ours, loop)
        windowed[stream], joined[stream] = (in_window, script), (with_join, script)
    work, peer = f"Kafka, an event of {show_size(n)}", "plain script"
    yield speedup(f"{work}, self-labelled", peer, plain, 2 * has_targets)
    yield speedup(f"{work}, self-labelled", "bare `consume`", bare, 0.5 * has_targets)
    yield speedup(f"{work}, in a time window", peer, windowed, 2 * has_targets)
    yield speedup(f"{work}, joining two topics", peer, joined, 1 * has_targets)


def from_pipe(folder, n):
    times, path = {}, folder / "events.jsonl"

    def run(command):
        with path.open("rb") as events:
            return subprocess.check_output(command, stdin=events, cwd=folder).splitlines()[-1]

    for stream in ("fraud", "noise"):
        with path.open("wb") as file:
            file.writelines(line + b"\n" for line in self_labelled(*rows(stream, n)))
        times[stream], (ours, theirs) = race(
            partial(run, COMMAND),
            partial(run, [sys.executable, "-c", PLAIN_PIPE]),
            repeat=3 if n < 5e6 else 1,
        )
        check(json.loads(ours)["deployed"]["f1"], float(theirs))
    return speedup(f"`monitor` on {show_size(n)} lines, whole process", "plain script", times, 2)


def checkpoints(cluster, folder, pending=5_000_000, seconds=150):
    """Add up the pauses of a monitor that holds many ids, and then see that it still reads."""
    topic, state = cluster.topic(PARTITIONS), folder / "pending.sf1"
    scores = (b'{"id": "payment-%d", "score": 0.5}' % number for number in range(pending))
    send(cluster, topic, scores, PARTITIONS)
    settings = Settings(timeout=timedelta(days=60), unlabelled="drop")
    statuses = watch(Kafka(cluster.address, topic), settings, state=state, interval=0.1)
    next(status for status in statuses if status.join.pending == pending)
    start = last = time.monotonic()
    stalls = []
    while last < start + seconds or len(stalls) < 2:
        next(statuses)
        if (gap := time.monotonic() - last) > 0.5:
            stalls.append(gap)
        last = time.monotonic()
    cluster.send(topic, [b'{"id": "payment-0", "label": 1}'])
    assert not next(status for status in statuses if status.rows == 1).problems
    statuses.close()
    share = sum(stalls) / (last - start)
    result = f"**{share:.1%}** of the time, {max(stalls):.2g} s each"
    return Figure(f"checkpoints of {show_size(pending)} pending ids", result, "10%", share <= 0.1)


def memory(cluster, folder, n=20_000_000):
    """Compare the peak after all events with the peak after the first quarter."""
    topic, growth = published(cluster, "fraud", n), {}
    for options in ("", "--window 20000", "--timeout 10m --unlabelled drop"):
        source = ["--kafka", cluster.address, "--topic", topic, "--interval", "0.1"]
        command = [*COMMAND, *source, *options.split()]
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=folder) as process:
            counts = (json.loads(line)["counters"]["messages"] for line in process.stdout)
            peaks = []
            for goal in (n // 4, n):
                next(count for count in counts if count >= goal)
                report = Path(f"/proc/{process.pid}/status").read_text()
                peaks.append(int(report.split("VmHWM:")[1].split()[0]))
            process.terminate()
            process.communicate()
        growth[f"{options or 'defaults'}, {peaks[1] // 1024} MB"] = peaks[1] / peaks[0]
    return ceiling(
        f"peak memory after {show_size(n)} events, over that after a quarter", growth, 1.2
    )


def answers(n):
    """Time what is done for each status, and for each reader of one."""
    monitor = Monitor(Settings())
    messages = self_labelled(*rows("bursts", n))
    while batch := list(islice(messages, 10_000)):
        monitor.feed(batch)
    LivePage().render(monitor.status())
    work = {
        "a status": monitor.status,
        "a status and `/metrics`": lambda: exposition(monitor.status()),
        "a status and the live page, with all plots": lambda: LivePage().render(monitor.status()),
    }
    times, (status, *_) = race(*work.values())
    assert status.rows == n
    return dict(zip(work, times, strict=True))


def figures():
    yield from by_size(answers)
    with any_broker() as cluster, TemporaryDirectory() as name:
        yield from from_kafka(cluster, 100_000, ["fraud", "noise"], has_targets=False)
        yield from from_kafka(cluster, 1_000_000, ["fraud", "bursts", "margins"], has_targets=True)
        yield from from_kafka(cluster, 10_000_000, ["fraud"], has_targets=True)
        for n in (1000, 1_000_000, 10_000_000):
            yield from_pipe(Path(name), n)
        yield checkpoints(cluster, Path(name))
        yield memory(cluster, Path(name))
