"""Structured Streaming from files and from Kafka, across restarts."""

import json
import runpy
import sys
import uuid
from datetime import timedelta
from pathlib import Path

import numpy as np
import oracle
import pytest
from pages import check_examples

from streamf1.spark import evaluate, evaluate_stream

SCHEMA = "label int, score double, weight int, shop long, time timestamp"
MINUTE, DAY = timedelta(minutes=1), 86_400
START = 20_000 * DAY
ROOT = Path(__file__).parents[2]


def event(second, label=1, score=0.9, **others):
    return {"label": label, "score": score, "time": START + second, **others}


@pytest.fixture
def run(spark, tmp_path):
    """Add a file of events, start the query afresh, and return all that it has ever written."""
    inbox = tmp_path / "in"
    inbox.mkdir()

    def run(events, **options):
        (inbox / f"{uuid.uuid4()}.json").write_text("\n".join(map(json.dumps, events)))
        stream = spark.readStream.schema(SCHEMA).json(str(inbox)).withWatermark("time", "0 seconds")
        figures = evaluate_stream(stream, "label", "score", time="time", window=MINUTE, **options)
        sink = figures.writeStream.option("checkpointLocation", str(tmp_path / "checkpoint"))
        sink.trigger(availableNow=True).start(str(tmp_path / "out"), "parquet").awaitTermination()
        return spark.read.parquet(str(tmp_path / "out")).sort("window_start", "rows").collect()

    return run


def test_each_segment_and_window_matches_the_oracle_across_restarts(run):
    rng, shops = np.random.default_rng(0), [1, 2**60 + 1, None]
    events = [
        event(n // 2, int(rng.integers(2)), n * 7 % 10 / 10, weight=n % 4, shop=shops[n % 3])
        for n in range(360)
    ]
    for part in (events[:50], events[50:170], events[170:], [event(999, weight=1)]):
        lines = run(part, weight="weight", by="shop", threshold=0.3)
    keys = [(line.shop, line.window_start.timestamp()) for line in lines]
    assert len(keys) == 9
    assert set(keys) == {(shop, START + start) for shop in shops for start in (0, 60, 120)}
    for (shop, start), line in zip(keys, lines, strict=True):
        own = [e for e in events if e["shop"] == shop and start <= e["time"] < start + 60]
        rows = [(e["label"], e["score"], e["weight"]) for e in own]
        threshold, f1 = oracle.best(rows)
        assert (line.rows, line.best_threshold, line.best_f1) == (40, threshold, float(f1))
        counts = line.deployed_tp, line.deployed_fp, line.deployed_fn, line.deployed_tn
        assert counts == oracle.counts(rows, 0.3)


def test_a_late_row_counts_until_its_window_closes(run):
    for events in ([event(50)], [event(1)], [event(61)], [event(2), event(62)]):
        lines = run(events, updates=True)
    seen = [(line.window_start.timestamp() - START, line.rows, line.is_final) for line in lines]
    assert sorted(seen)[:3] == [(0, 1, False), (0, 2, False), (0, 2, True)]
    assert seen[3:] == [(60, 1, False), (60, 2, False)]


def test_bad_rows_are_counted_and_do_not_stop_the_query(run):
    bad = [event(1, label=None), event(2, score=None), event(3) | {"time": None}]
    untimed, first = run([event(0, label=0), *bad, event(999)])
    assert (untimed.window_start, untimed.refused) == (None, 1)
    assert untimed.last_refusal == "a time is missing"
    assert (first.rows, first.refused, first.best_threshold, first.best_f1) == (1, 2, np.inf, None)


def test_misuse_is_named(spark, tmp_path):
    stream = spark.readStream.schema(SCHEMA).json(str(tmp_path))
    with pytest.raises(ValueError, match="withWatermark"):
        evaluate_stream(stream, "label", "score", time="time", window=MINUTE)
    with pytest.raises(ValueError, match="timedelta"):
        evaluate_stream(stream, "label", "score", time="time", window=60)
    with pytest.raises(ValueError, match="neg_label"):
        evaluate_stream(stream, "label", "score", time="time", window=MINUTE, pos_label=2)
    with pytest.raises(ValueError, match="evaluate_stream"):
        evaluate(stream, "label", "score")


@pytest.mark.usefixtures("spark", "beside_examples")
def test_the_manual(capsys):
    check_examples(ROOT / "docs" / "spark.md", capsys)


def test_the_example_joins_late_labels_from_kafka(spark, cluster, tmp_path, monkeypatch):
    payments, chargebacks = cluster.topic(), cluster.topic()

    def run(paid, charged):
        for topic, events in [(payments, paid), (chargebacks, charged)]:
            timed = [{"id": key, "time": START + day * DAY, "score": s} for key, day, s in events]
            cluster.send(topic, map(json.dumps, timed))
        monkeypatch.setattr(sys, "argv", ["", cluster.address, payments, chargebacks, tmp_path])
        runpy.run_path(ROOT / "examples" / "spark" / "late_labels.py")
        return spark.read.parquet(str(tmp_path / "days")).collect()

    first_day = [("a", 0, 0.9), ("a", 0, 0.9), ("b", 0, 0.7), ("c", 0, 0.4), ("d", 0, 0.1)]
    assert run(first_day, [("a", 5, None), ("a", 5, None)]) == []
    assert run([("e", 30, 0.1)], [("a", 30, None), ("c", 30, None)]) == []
    (day,) = run([("f", 70, 0.1)], [("b", 70, None)])
    assert (day.window_start.timestamp(), day.rows, day.best_threshold) == (START, 4, 0.4)
    assert (day.deployed_tp, day.deployed_fp, day.deployed_fn, day.deployed_tn) == (1, 1, 1, 1)
