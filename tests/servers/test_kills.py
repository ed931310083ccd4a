"""Every event counts once, however often the monitor is killed."""

import random
import time

import numpy as np
import pytest
from processes import running
from traffic import TwoTopics

from streamf1 import StreamF1
from streamf1.live import Monitor

EVENTS = 1_000_000
KILLS = 20


@pytest.mark.usefixtures("_in_empty_folder")
def test_twenty_kills_in_a_million_events_change_no_count(cluster):
    traffic, chance = TwoTopics(EVENTS, seed=7), random.Random(7)
    scores, labels = traffic.publish(cluster)
    options = ["--kafka", cluster.address, "--topic", scores, "--labels-topic", labels]
    options += ["--timeout=60s", "--unlabelled=drop", "--state=state", "--checkpoint-interval=0.01"]
    saved = []
    for goal in sorted(chance.sample(range(EVENTS * 9 // 10), KILLS)):
        with running(*options) as monitor:
            monitor.until(lambda line, goal=goal: line["counters"]["messages"] >= goal)
            time.sleep(chance.uniform(0, 0.02))
        saved.append(Monitor.load("state").status().counters["messages"])
    assert len({count for count in saved if count < EVENTS}) >= 5, "too few kills fell mid-run"
    with running(*options) as monitor:
        monitor.until(lambda line: line["lag"] == 0)
        last = monitor.stop()

    matched, offline = traffic.matched(60), StreamF1()
    offline.update_many(traffic.labels[matched], traffic.scores[matched])
    assert (last["best"], last["deployed"]) == (offline.best().to_dict(), offline.at().to_dict())
    assert (last["counters"]["messages"], last["counters"]["scores"]) == (EVENTS, EVENTS // 2)
    assert last["alerts"] == np.count_nonzero(traffic.scores >= 0.5)
    join = last["join"]
    assert (join["matched"], join["joined"]) == (matched.sum(), matched.sum())
    assert join["pending"] + join["expired"] == (~matched).sum()
    assert join["orphaned"] + join["waiting"] == (traffic.is_labelled & ~matched).sum()
    assert join["duplicate"] == len(traffic.repeated)
