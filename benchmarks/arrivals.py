"""One row at a time, with an answer after each."""

import gc
import time
import tracemalloc
from functools import cache

import numpy as np
from harness import (
    as_lists,
    ceiling,
    check,
    per_stream,
    race,
    reference_f1,
    rows,
    show_size,
    show_time,
    speedup,
)
from river import metrics

from streamf1 import StreamF1


def best_after_each(labels, scores, **settings):
    m = StreamF1(**settings)
    for label, score in zip(labels, scores, strict=True):
        m.update(label, score)
        f1 = m.best().f1
    return f1


def deployed_after_each(labels, scores):
    m = StreamF1()
    for label, score in zip(labels, scores, strict=True):
        m.update(label, score)
        f1 = m.at().f1
    return f1


def two_betas_after_each(labels, scores):
    m = StreamF1()
    for label, score in zip(labels, scores, strict=True):
        m.update(label, score)
        m.best(2).fbeta(2)
        f1 = m.best().f1
    return f1


def river_after_each(labels, scores, metric):
    for label, score in zip(labels, scores, strict=True):
        metric.update(label, score >= 0.5)
        f1 = metric.get()
    return f1


@cache
def against_river(stream, n):
    columns = rows(stream, n)
    lists = as_lists(columns)
    times, (f1, _) = race(
        lambda: best_after_each(*lists),
        lambda: river_after_each(*lists, metrics.F1()),
        repeat=max(2, min(5, 3_000_000 // n)),
    )
    check(f1, reference_f1(*columns))
    return [seconds / n for seconds in times]


def other_questions(stream, n):
    lists = as_lists(rows(stream, n))
    times, answers = race(
        lambda: best_after_each(*lists),
        lambda: deployed_after_each(*lists),
        lambda: two_betas_after_each(*lists),
    )
    check(answers[1], river_after_each(*lists, metrics.F1()))
    check(answers[2], answers[0])
    return [seconds / n for seconds in times]


def latencies(labels, scores, m):
    taken = np.empty(len(labels))
    clock = time.perf_counter
    gc.collect()
    for row, (label, score) in enumerate(zip(labels, scores, strict=True)):
        start = clock()
        m.update(label, score)
        m.best()
        taken[row] = clock() - start
    return taken


def exact_plateau(n):
    """Every threshold ties at F1 = 2/3, and the arrivals keep it so."""
    m = StreamF1()
    steps = n // 3
    m.update_many([1, 0, 0] * steps, np.arange(steps).repeat(3))
    m.update_many([1] * steps, [steps] * steps)
    m.best()
    taken = []
    for _ in range(20):
        start = time.perf_counter()
        m.update(0, steps)
        m.best()
        m.revert(0, steps)
        check(m.best().f1, 2 / 3)
        taken.append((time.perf_counter() - start) / 2)
    return np.median(taken)


def bytes_per_score(stream, n):
    """Return the bytes held per distinct score, and their growth as the rows keep coming again."""
    labels, scores = as_lists(rows(stream, n))
    tracemalloc.start()
    m, sizes = StreamF1(), []
    for _ in range(3):
        for label, score in zip(labels, scores, strict=True):
            m.update(label, score)
            m.best()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    return max(sizes) / len(set(scores)), sizes[2] / sizes[1]


def figures():
    costs = {}
    for n, target, each in [(10**3, 0, 0), (10**5, 2, 1), (10**6, 1.5, 0), (10**7, 0, 0)]:
        costs[n] = per_stream(against_river, n)
        work = f"`update` + `best().f1`, {show_size(n)} rows"
        yield speedup(work, "river `F1`", costs[n], target, each)
    growth = {stream: costs[10**7][stream][0] / ours for stream, (ours, _) in costs[10**6].items()}
    yield ceiling("cost per row at 1e7 against 1e6", growth, 2, "{:.2f}x".format)

    others = per_stream(other_questions, 10**5)
    deployed = {stream: (at, best) for stream, (best, at, _) in others.items()}
    yield speedup("`update` + `at().f1`, 1e5 rows", "with `best()`", deployed, 1)
    betas = {stream: two / one for stream, (one, _, two) in others.items()}
    yield ceiling("two betas against one", betas, 5, "{:.2f}x".format)

    taken = per_stream(lambda stream: latencies(*as_lists(rows(stream, 10**6)), StreamF1()))
    for name, quantile in [("99.9th percentile", 0.999), ("worst", 1)]:
        values = {stream: np.quantile(times, quantile) for stream, times in taken.items()}
        yield ceiling(f"one arrival in 1e6, {name}", values, show=show_time)
    plateau = {"": exact_plateau(10**6)}
    yield ceiling("one arrival on an exact plateau of 1e6 rows", plateau, show=show_time)

    memory = per_stream(bytes_per_score, 10**6)
    yield ceiling("bytes per distinct score", {s: size for s, (size, _) in memory.items()}, 40)
    repeats = {stream: growth for stream, (_, growth) in memory.items()}
    yield ceiling(
        "memory after a third pass over the rows, against a second", repeats, show="{:.2f}x".format
    )
