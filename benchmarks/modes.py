"""Windows, decay, bounded memory, merging and saved state."""

import os
import tracemalloc
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from arrivals import best_after_each, river_after_each
from batches import pairs
from harness import (
    SEED,
    as_lists,
    ceiling,
    check,
    per_stream,
    race,
    reference_f1,
    rows,
    show_size,
    speedup,
)
from river import metrics, utils

from streamf1 import StreamF1

WINDOW = timedelta(seconds=100)  # 1e4 rows, at 100 a second
ENDLESS = {
    "window": {"window": 10**4},
    "time window": {"window": WINDOW},
    "half-life": {"half_life": 10**3},
    "timed half-life": {"half_life": WINDOW / 10},
    "max_bins": {"max_bins": 4096},
    "half-life and max_bins": {"half_life": 10**3, "max_bins": 4096},
}


def timed(n, settings, peer, lists, expected):
    times, (f1, _) = race(
        lambda: best_after_each(*lists, **settings),
        lambda: river_after_each(*lists, peer()),
        repeat=1 if n > 10**6 else 3,
    )
    check(f1, expected)
    return [seconds / n for seconds in times]


def row_window(stream, size, n=300_000):
    labels, scores = columns = rows(stream, n)
    expected = reference_f1(labels[-size:], scores[-size:])

    def peer():
        return utils.Rolling(metrics.F1, window_size=size)

    return timed(n, {"window": size}, peer, as_lists(columns), expected)


def time_window(stream, late_share, n=200_000):
    labels, scores = rows(stream, n)
    rng = np.random.default_rng(SEED)
    ticks = np.arange(n) - (rng.random(n) < late_share) * rng.integers(1, 5000, n)
    moments = [datetime(2026, 1, 1) + timedelta(milliseconds=10 * tick) for tick in ticks.tolist()]
    lists = labels.tolist(), scores.tolist(), moments

    def ours():
        m = StreamF1(window=WINDOW)
        for label, score, moment in zip(*lists, strict=True):
            m.update(label, score, time=moment)
            f1 = m.best().f1
        return f1

    def theirs():
        metric = utils.TimeRolling(metrics.F1, period=WINDOW)
        for label, score, moment in zip(*lists, strict=True):
            metric.update(label, score >= 0.5, t=moment)
            metric.get()

    times, (f1, _) = race(ours, theirs)
    held = ticks > ticks.max() - 10**4
    check(f1, reference_f1(labels[held], scores[held]))
    return [seconds / n for seconds in times]


def decay(stream, half_life, n=10**6):
    columns = rows(stream, n)
    expected = reference_f1(*columns, 0.5 ** (np.arange(n)[::-1] / half_life))
    return timed(n, {"half_life": half_life}, metrics.F1, as_lists(columns), expected)


def bounded(stream, n=10**7):
    """Return our time and river's, the true loss of F1, and its bound."""
    columns = rows(stream, n)
    m = StreamF1(max_bins=65_536)
    m.update_many(*columns)
    loss = reference_f1(*columns) - m.best().f1
    assert -1e-12 <= loss <= m.error_bound + 1e-12
    times = timed(n, {"max_bins": 65_536}, metrics.F1, as_lists(columns), m.best().f1)
    return *times, loss, m.error_bound


def filled(*batches):
    m = StreamF1()
    for batch in batches:
        m.update_many(*batch)
    return m


def whole_states(stream, path, n=10**6):
    labels, scores = rows(stream, 2 * n)
    first, second = (labels[::2], scores[::2]), (labels[1::2], scores[1::2])
    other = filled(second)
    to_merge, to_update = ([filled(first) for _ in range(5)] for _ in range(2))
    data = other.to_bytes()

    def bare_write():
        with path.with_name("bare").open("wb") as file:
            file.write(data)
            os.fsync(file.fileno())

    def grow(evaluators, change):
        m = evaluators.pop()
        change(m)
        return m

    contenders = {
        "merge": lambda: grow(to_merge, lambda m: m.merge(other)),
        "update again": lambda: grow(to_update, lambda m: m.update_many(*second)),
        "save": lambda: other.save(path),
        "load": lambda: StreamF1.load(path),
        "update": lambda: filled(second),
        "bare write": bare_write,
    }
    times, answers = race(*contenders.values(), repeat=5)
    check(answers[0].best().f1, reference_f1(labels, scores))
    assert answers[3].best() == other.best()
    return dict(zip(contenders, times, strict=True))


def feed(m, labels, scores, weights=None, after_each=lambda: None):
    """Feed in batches small enough to go through the mode row by row."""
    for start in range(0, len(scores), 250):
        part = slice(start, start + 250)
        is_timed = isinstance(m.window or m.half_life, timedelta)
        times = np.arange(start, start + 250) / 100 if is_timed else None
        m.update_many(labels[part], scores[part], None if weights is None else weights[part], times)
        m.best()
        after_each()


def memory_growth(settings, stream, n=10**7):
    """Compare the peak over the last tenth of the rows with that over the first."""
    columns = rows(stream, n)
    sizes = np.zeros(n // 250)
    places = iter(range(len(sizes)))

    def note_size():
        sizes[next(places)] = tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    feed(StreamF1(**settings), *columns, after_each=note_size)
    tracemalloc.stop()
    first, *_, last = np.split(sizes, 10)
    return last.max() / first.max()


def weighted_drift(stream, n=10**7, size=1000):
    labels, scores = rows(stream, n)
    weights = 10 ** np.random.default_rng(SEED).uniform(-3, 9, n)
    m = StreamF1(window=size)
    feed(m, labels, scores, weights)
    labels, scores, weights = labels[-size:], scores[-size:], weights[-size:]
    errors = []
    for outcome in (m.best(), m.at(), m.at(scores.max()), m.at(np.sort(scores)[1])):
        cells = 2 * labels + (scores >= outcome.threshold)
        fresh = np.bincount(cells, weights, minlength=4)
        errors += list(abs(np.ravel(outcome.matrix) - fresh) / np.maximum(fresh, 1e-300))
    return max(errors)


def figures():
    for size in (10**3, 10**5):
        work = f"window of {show_size(size)} rows"
        yield speedup(work, "river `Rolling(F1)`", per_stream(row_window, size), 4, 2)
    for share in (0, 0.1):
        work = f"time window of 1e4 rows, {share:.0%} late"
        yield speedup(work, "river `TimeRolling(F1)`", per_stream(time_window, share), 2, 1)
    for size in (10**3, 10**5):
        work = f"half-life of {show_size(size)} rows"
        yield speedup(work, "river `F1`", per_stream(decay, size), 1.5, 0.75)

    results = per_stream(bounded)
    yield speedup("`max_bins=65536`, 1e7 rows", "river `F1`", pairs(results, 0, 1), 1.5, 0.75)
    yield ceiling("its true loss of F1", {s: result[2] for s, result in results.items()}, 1e-4)
    yield ceiling("its `error_bound`", {s: result[3] for s, result in results.items()}, 1e-3)

    with TemporaryDirectory() as folder:
        times = per_stream(whole_states, Path(folder, "state"))
    for work, peer in [("merge", "update again"), ("save", "update"), ("load", "update")]:
        yield speedup(f"`{work}`, 1e6 rows", "`update_many`", pairs(times, work, peer), each=1)
    yield speedup("`save`, 1e6 rows", "a bare write and fsync", pairs(times, "save", "bare write"))

    errors = {stream: weighted_drift(stream) for stream in ("fraud", "ties", "rising")}
    yield ceiling("relative error after 1e7 weights from 1e-3 to 1e9 in a window", errors, 1e-9)
    growth = {
        f"{mode}, {stream}": memory_growth(settings, stream)
        for mode, settings in ENDLESS.items()
        for stream in ("balanced", "rising")
    }
    yield ceiling("peak memory, last 1e6 of 1e7 rows against first", growth, 1.1, "{:.2f}x".format)
