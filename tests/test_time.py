"""Times, windows and decay at their edges, and the settings that do not combine."""

import math
import time
from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from modes import MODES

from streamf1 import Confusion, StreamF1

HOUR = timedelta(hours=1)
NOON = datetime(2026, 3, 2, 12, 0, 0, 123456)
SPELLINGS = {
    "naive": lambda moment: moment,
    "aware": lambda moment: moment.replace(tzinfo=UTC).astimezone(timezone(5.5 * HOUR)),
    "seconds": lambda moment: moment.replace(tzinfo=UTC).timestamp(),
    "numpy": lambda moment: np.datetime64(moment, "ns"),
    "pandas": pd.Timestamp,
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
@pytest.mark.parametrize("wrap", [None, list, pd.Series, pl.Series, pa.array])
def test_the_edge_of_a_window_is_exact_in_any_spelling(spell, wrap, monkeypatch):
    monkeypatch.setenv("TZ", "XYZ-9")
    time.tzset()
    m = StreamF1(window=HOUR)
    m.advance(NOON)
    times = [spell(NOON - HOUR + timedelta(microseconds=step)) for step in (0, 1)]
    if wrap is None:
        for moment in times:
            m.update(1, 0.5, time=moment)
    else:
        is_numpy = isinstance(times[0], np.datetime64)
        m.update_many([1, 1], [0.5, 0.5], time=wrap(np.array(times) if is_numpy else times))
    assert (m.n, m.n_late) == (1, 1)
    monkeypatch.undo()
    time.tzset()


def test_omitted_times_are_now():
    m = StreamF1(window=HOUR)
    m.update(1, 0.9)
    m.update_many([0], [0.1])
    m.advance(time.time() + 3500)
    assert m.n == 2
    m.advance(time.time() + 3601)
    assert m.n == 0


def test_a_late_row_is_not_held():
    m = StreamF1(window=HOUR)
    m.update(1, 0.9, time=NOON)
    m.update(1, 0.1, time=NOON - 24 * HOUR)
    m.revert(1, 0.1, time=NOON - 24 * HOUR)
    assert (m.n, m.n_late, m.best()) == (1, 1, Confusion(0.9, 1, 0, 0, 0))


def test_a_window_leaves_no_residue():
    m = StreamF1(window=2)
    m.trace([1, 1, 0, 0], [0.9, 0.9, 0.1, 0.1], [0.1, 0.2, 1, 1])
    assert (m.at().tp, m.best().threshold, math.isnan(m.best().f1)) == (0, math.inf, True)


@pytest.mark.parametrize("settings", [{"window": HOUR}, {"half_life": HOUR}], ids=str)
@pytest.mark.parametrize(
    ("moment", "message"),
    [
        (1_772_452_800_000, "epoch milliseconds"),
        (1.7e18, "epoch milliseconds"),
        (math.nan, "nan"),
        (math.inf, "inf"),
        (pd.NaT, "NaT"),
        (np.datetime64("NaT", "s"), "NaT"),
        (datetime.max, "between the years"),
        ("2026-03-02", "'2026-03-02'"),
        (None, "given and omitted|not None"),
    ],
    ids=str,
)
def test_bad_times_change_nothing(settings, moment, message):
    m = StreamF1(**settings)
    m.update(1, 0.9, time=NOON)
    before = m.to_bytes()
    for call in [
        lambda: m.update(0, 0.5, time=moment),
        lambda: m.update_many([0], [0.5], time=[moment]),
        lambda: m.update_many([0], [0.5], time=moment),
        lambda: m.advance(moment),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            call()
    assert m.to_bytes() == before


def test_a_refused_row_does_not_settle_where_times_come_from():
    m = StreamF1(window=HOUR)
    with pytest.raises(ValueError, match="pos_label"):
        m.update("fraud", 0.5, time=NOON)
    m.update(1, 0.5)
    with pytest.raises(ValueError, match="given and omitted"):
        m.update(1, 0.5, time=NOON)


@pytest.mark.parametrize("settings", [{"window": 3600}, {"half_life": 3600}], ids=str)
def test_rows_are_not_seconds(settings):
    m = StreamF1(**settings)
    for call in [
        lambda: m.update(1, 0.5, time=NOON),
        lambda: m.update_many([1], [0.5], time=[NOON]),
        lambda: m.advance(NOON),
    ]:
        with pytest.raises(ValueError, match="timedelta"):
            call()
    assert m.n == 0


def test_decay_survives_a_long_idle_gap():
    m = StreamF1(half_life=timedelta(milliseconds=1))
    m.update_many([1, 0], [0.2, 0.8], [1e100, 1e100], time=0)
    m.advance(0.001)
    assert m.at().fp == 5e99
    m.update(1, 0.9, time=NOON)
    m.update(0, 0.95, time=0)
    assert (m.n, m.best(), len(m.curve())) == (4, Confusion(0.9, 1, 0, 0, 0), 1)


def test_decay_keeps_a_class_that_has_become_rare():
    m = StreamF1(half_life=1)
    m.trace([1] + [0] * 200, [0.9] + [0.1] * 200)
    assert (m.best().threshold, m.best().f1, m.best().tp) == (0.9, 1, 0.5**200)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"window": 0}, "between 1 and"),
        ({"window": 2.5}, "rows or a timedelta"),
        ({"window": True}, "rows or a timedelta"),
        ({"half_life": -HOUR}, "between a microsecond"),
        ({"window": 5, "half_life": 5}, "only one"),
        ({"window": HOUR, "max_bins": 99}, "does not combine"),
        ({"max_bins": 15}, "between 16 and"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        StreamF1(**settings)


def test_other_libraries_durations():
    for hour in (np.timedelta64(1, "h"), np.timedelta64(3600 * 10**9, "ns"), pd.Timedelta("1h")):
        assert StreamF1(window=hour).window == HOUR


@pytest.mark.parametrize("mode", sorted(set(MODES) - {"plain"}))
def test_reverts_that_cannot_be_done(mode):
    m = StreamF1(**MODES[mode])
    m.update(1, 0.5)
    with pytest.raises(ValueError, match=r"cannot revert|needs the row's time"):
        m.revert(1, 0.5)
    assert m.n == 1


def test_a_revert_must_match_the_rows_time():
    m = StreamF1(window=HOUR)
    m.update(1, 0.5, time=10)
    with pytest.raises(ValueError, match="at the time 9"):
        m.revert(1, 0.5, time=9)


@pytest.mark.parametrize(
    ("ours", "theirs", "message"),
    [
        ({}, {"threshold": 0.6}, "threshold differs, 0.5 and 0.6"),
        ({}, {"max_bins": 99}, "max_bins differs"),
        ({"window": HOUR}, {"window": 2 * HOUR}, "window differs"),
        ({"window": 9}, {"window": 9}, "no common order"),
        ({"half_life": 9}, {"half_life": 9}, "no common order"),
        ({}, {"pos_label": 0}, "labels differ"),
        ({"neg_label": 0}, {"neg_label": -1}, "labels differ"),
    ],
)
def test_merges_that_are_refused(ours, theirs, message):
    with pytest.raises(ValueError, match=message):
        StreamF1(**ours).merge(StreamF1(**theirs))


def test_merge_learns_the_negative_label_and_refuses_mixed_clocks():
    ours, theirs, stamped = (StreamF1(window=HOUR) for _ in range(3))
    theirs.update(-1, 0.5, time=NOON)
    stamped.update(1, 0.5)
    ours.merge(theirs)
    with pytest.raises(ValueError, match="given and omitted"):
        ours.merge(stamped)
    assert (ours.n, ours.neg_label) == (1, -1)
