"""The monitor as a library: what it counts, what it refuses, and what it saves."""

import json
import logging
import math
import time
from datetime import timedelta
from pathlib import Path

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamf1 import DelayedLabels, StreamF1
from streamf1.live import Lines, Monitor, Settings, watch

START = 1_700_000_000
MINUTE = timedelta(minutes=1)
JOIN = {"timeout": MINUTE, "unlabelled": "drop"}
COUNTING = [{}, {"window": 5}, {"window": MINUTE}, {"half_life": 7}, {"half_life": MINUTE}]
scores = st.integers(0, 8).map(lambda eighths: eighths / 8)


def encode(events):
    return [event if isinstance(event, bytes) else json.dumps(event).encode() for event in events]


def fed(events, **settings):
    monitor = Monitor(Settings(**settings))
    monitor.feed(encode(events))
    monitor.flush()
    return monitor.status()


def figures(status):
    return {name: value for name, value in status.to_dict().items() if name != "time"}


def assert_close(ours, theirs):
    assert ours.threshold == theirs.threshold
    np.testing.assert_allclose(ours.matrix, theirs.matrix, rtol=1e-9)


def timed(*seconds):
    return [{"score": 0.5, "label": 1, "time": START + second} for second in seconds]


@given(st.lists(st.tuples(st.booleans(), scores, st.integers(0, 3), st.sampled_from("abc"))))
def test_every_model_and_segment_matches_the_oracle(rows):
    events = [{"label": y, "s": [s, 1 - s], "w": w, "at": {"shop": k}} for y, s, w, k in rows]
    status = fed(events, score=["s.0", "s.1"], threshold=[0.25, 0.75], weight="w", by="at.shop")
    for model, flip, threshold in zip(status.models, (0, 1), (0.25, 0.75), strict=True):
        groups = {group.summary.name: group for group in model.segments}
        assert set(groups) == {row[3] for row in rows}
        for name, group in [(None, model.overall), *groups.items()]:
            own = [(y, abs(flip - s), w) for y, s, w, k in rows if name in (None, k)]
            oracle.assert_best(group.summary.best, own)
            oracle.assert_counts(group.summary.deployed, own)
            assert (group.summary.rows, group.summary.deployed.threshold) == (len(own), threshold)
        assert model.alerts == sum(abs(flip - row[1]) >= threshold for row in rows)


@st.composite
def traffic(draw):
    """Scores and labels for a few ids, at most six seconds apart."""
    events, now = [], START
    for key, step, is_score in draw(
        st.lists(st.tuples(st.integers(0, 9), st.integers(0, 6), st.booleans()), max_size=60)
    ):
        now += step
        value = {"score": draw(scores)} if is_score else {"label": draw(st.integers(0, 1))}
        events.append({"id": key, "time": now, **value})
    return events


@pytest.mark.parametrize("counting", COUNTING, ids=str)
@pytest.mark.parametrize("unlabelled", ["drop", "negative"])
@given(events=traffic(), cut=st.integers(0, 60))
def test_the_join_is_that_of_delayed_labels_across_a_restart(counting, unlabelled, events, cut):
    rules = {"timeout": MINUTE, "unlabelled": unlabelled}
    evaluator = StreamF1(**counting)
    expected = DelayedLabels(evaluator, **rules)
    for event in events:
        if "score" in event:
            expected.score(event["id"], event["score"], time=event["time"])
        else:
            expected.label(event["id"], event["label"], time=event["time"])
    monitor = Monitor(Settings(**counting, **rules))
    monitor.feed(encode(events[:cut]))
    monitor = Monitor.from_bytes(monitor.to_bytes())
    monitor.feed(encode(events[cut:]))
    monitor.flush()
    status = monitor.status()
    assert status.join == expected.counts
    summary = status.models[0].overall.summary
    assert_close(summary.best, evaluator.best())
    assert_close(summary.deployed, evaluator.at())


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (b"not json", "JSON is malformed"),
        (b"[1, 2]", "Expected `object`"),
        (b'{"score": 0.5, "label": 1', "truncated"),
        (b'{"score": 0.5, "label": "\xff"}', "in UTF-8"),
        (b'{"score": 1e999, "label": 1}', "out of range"),
        (b'{"score": ' + b"[" * 900_000, "while deserializing"),
        (b'{"score": 0.5, "label": 1, "pad": "%s"}' % (b"x" * 2**20), "limit of 1048576 bytes"),
        ({"label": 1}, "it has no 'score'"),
        ({"score": "high", "label": 1}, "'high'"),
        ({"score": "nan", "label": 1}, "must be finite"),
        ({"score": 0.5, "label": "fraud"}, "--pos-label"),
        ({"score": 0.5, "label": [1]}, "a single value"),
        ({"score": 0.5, "label": 1, "time": START * 1000}, "--time-unit"),
        ({"score": 0.5, "label": 1, "time": "noon"}, "'noon'"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_message_is_counted_logged_and_passed_over(message, cause, caplog):
    status = fed([*timed(0), message, *timed(1)], window=MINUTE)
    assert (status.rows, status.counters["messages"], status.counters["refused"]) == (2, 3, 1)
    assert status.last_refusal.startswith("line 2 was refused")
    assert cause in status.last_refusal
    assert caplog.messages == [status.last_refusal]
    assert not status.problems


def test_a_flood_of_bad_messages_fails_the_health_check_but_not_the_log(caplog):
    monitor = Monitor(Settings())
    monitor.feed([b"?"] * 5000)
    assert monitor.status().problems == ["100% of the latest messages were refused"]
    assert [record.levelno for record in caplog.records] == [logging.WARNING] * 10
    monitor.feed(encode(timed(0)) * 1000)
    assert monitor.status().problems == []


@pytest.mark.parametrize(
    ("time", "unit"),
    [
        ("2023-11-14T22:13:20Z", "s"),
        ("2023-11-14 23:13:20+01:00", "ms"),
        ("2023-11-14T22:13:20", "s"),
        (str(START), "s"),
        (START * 10**3, "ms"),
        (START * 10**6, "us"),
        (START * 10**9, "ns"),
    ],
)
def test_times_in_any_spelling(time, unit):
    assert (
        fed([{"score": 1, "label": 1, "time": time}], window=MINUTE, time_unit=unit).up_to == START
    )


def test_text_labels_need_both_values_and_refuse_a_third():
    with pytest.raises(ValueError, match="--neg-label"):
        Settings(pos_label="fraud")
    events = [{"score": 0.9, "label": label} for label in ("typo", "fraud", "ok", "ok")]
    status = fed(events, pos_label="fraud", neg_label="ok")
    assert (status.deployed.matrix, status.counters["refused"]) == ([[0, 2], [0, 1]], 1)


def test_the_alert_rate_needs_no_labels():
    status = fed([{"id": n, "score": n / 10, "time": START} for n in range(10)], **JOIN)
    assert (status.alert_rate, status.label_coverage, status.rows) == (0.5, 0, 0)


def test_no_f1_is_given_when_flagged_rows_get_no_labels():
    events = [{"score": 0.1, "label": 0}, {"score": 0.9, "blocked": True}] * 20
    status = fed(events, blocked="blocked")
    assert status.best is status.deployed is status.to_dict()["best"] is None
    assert "labels cover 0%" in status.to_dict()["not_measurable"]


def test_segments_past_the_cap_count_as_one():
    status = fed([{"score": 1, "label": 1, "k": k} for k in range(50)], by="k", max_segments=3)
    rows = {group.summary.name: group.summary.rows for group in status.models[0].segments}
    assert rows == {"(other)": 47, "0": 1, "1": 1, "2": 1}


def test_memory_is_bounded_by_default():
    status = fed([{"score": n / 99_991, "label": n % 2} for n in range(99_991)])
    assert status.rows == 99_991
    assert len(status.curve) <= 65_536


@pytest.mark.parametrize("absurd", [86_400, 10 * 365 * 86_400, 200 * 365 * 86_400])
@pytest.mark.parametrize("place", [0, 1, 5])
def test_one_absurd_time_flushes_nothing(absurd, place):
    seconds = list(range(10))
    seconds.insert(place, absurd)
    status = fed(timed(*seconds), window=MINUTE)
    assert (status.rows, status.counters["restamped"], status.up_to) == (11, 1, START + 9)


def test_an_absurd_time_that_comes_last_flushes_nothing():
    assert fed(timed(0, 1, 2, 10 * 365 * 86_400), window=MINUTE).rows == 4


def test_a_real_gap_in_time_is_believed():
    status = fed(timed(0, 1, 2, 86_400, 86_401), window=MINUTE)
    assert (status.rows, status.counters["restamped"]) == (2, 0)


def test_a_lone_event_after_a_lull_counts_after_a_short_wait(monkeypatch):
    monitor = Monitor(Settings(window=MINUTE))
    monitor.feed(encode(timed(0, 1, 30)))
    assert monitor.status().rows == 2
    later = time.monotonic() + 6
    monkeypatch.setattr(time, "monotonic", lambda: later)
    monitor.feed([])
    assert monitor.status().rows == 3


def test_the_history_spans_the_whole_run_in_bounded_memory():
    monitor = Monitor(Settings(window=MINUTE))
    for message in encode(timed(*range(700))):
        monitor.feed([message])
        times = monitor.status().history[:, 0]
    assert 150 <= len(times) <= 300
    assert (times[0], times[-1]) == (START, START + 699)


@pytest.fixture
def run(tmp_path):
    """Watch a file of events to its end, with one state for all calls."""

    def statuses(events, **settings):
        path = tmp_path / "events.jsonl"
        path.write_bytes(b"\n".join(encode(events)))
        with path.open() as file:
            yield from watch(Lines(file), Settings(**settings), state=tmp_path / "state")

    def run(events, **settings):
        return list(statuses(events, **settings))[-1]

    run.statuses = statuses
    return run


@pytest.mark.parametrize("counting", COUNTING, ids=str)
def test_the_threshold_may_change_across_a_restart(run, counting):
    events = [{"score": n / 8, "label": n % 2, "time": START + n} for n in range(8)]
    run(events[:6], threshold=[0.5], **counting)
    status = run(events[6:], threshold=[0.75], **counting)
    expected = fed(events, threshold=[0.75], **counting)
    assert_close(status.deployed, expected.deployed)
    assert status.alert_rate == 1


def test_other_changes_are_refused_and_leave_the_state_alone(run, tmp_path):
    run(timed(0), window=10)
    saved = (tmp_path / "state").read_bytes()
    with pytest.raises(ValueError, match="window was 10, and is now 20"):
        run(timed(1), window=20)
    assert (tmp_path / "state").read_bytes() == saved


def test_two_monitors_cannot_share_a_state(run):
    first = run.statuses(timed(0))
    next(first)
    with pytest.raises(ValueError, match="another monitor is using"):
        run(timed(0))
    assert list(first)[-1].rows == 1
    assert run(timed(0)).rows == 2


@pytest.mark.parametrize("content", [b"id,score\n", StreamF1().to_bytes()], ids=["text", "other"])
def test_a_file_that_is_no_monitor_state_is_not_overwritten(run, tmp_path, content):
    (tmp_path / "state").write_bytes(content)
    with pytest.raises(ValueError, match="state"):
        run(timed(0))
    assert (tmp_path / "state").read_bytes() == content


def fixture_events(start, stop):
    for n in range(start, stop):
        yield {"id": n, "score": n * 37 % 101 / 101, "k": n % 3, "time": START + n}
        yield {"id": n - n % 9, "label": int(n % 4 == 0), "time": START + n}
        yield {"id": n - 5, "label": int(n % 3 == 0), "time": START + n}


def test_a_version_1_state_opens_and_goes_on():
    old = Monitor.load(Path(__file__).parent / "states" / "v1-monitor.sf1")
    old.feed(encode(fixture_events(80, 150)))
    new = Monitor(Settings(by="k", threshold=[0.4], window=30, **JOIN))
    new.feed(encode(fixture_events(0, 150)))
    assert figures(old.status()) == figures(new.status())
    assert not math.isnan(old.status().best.f1)
