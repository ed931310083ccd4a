"""Many rows in one call."""

import numpy as np
import rapidstats
from arrivals import best_after_each
from harness import as_lists, check, per_stream, race, reference_f1, rows, show_size, speedup
from sklearn.metrics import confusion_matrix_at_thresholds

from streamf1 import StreamF1, best_f1


def with_scikit_learn(labels, scores):
    _, fp, fn, tp, _ = confusion_matrix_at_thresholds(labels, scores)
    return (2 * tp / (2 * tp + fp + fn)).max()


def with_rapidstats(labels, scores):
    table = rapidstats.metrics.confusion_matrix_at_thresholds(labels, scores, metrics=["fbeta"])
    return table["value"].max()


def one_shot(stream, n):
    columns = rows(stream, n)
    (ours, *peers, sort), answers = race(
        lambda: best_f1(*columns).f1,
        lambda: with_scikit_learn(*columns),
        lambda: with_rapidstats(*columns),
        lambda: np.sort(columns[1]),
        repeat=2 if n > 10**6 else 3,
    )
    check(answers[0], answers[1])
    return ours, min(peers), sort


def in_batches(labels, scores, size):
    m = StreamF1()
    for start in range(0, len(labels), size):
        m.update_many(labels[start : start + size], scores[start : start + size])
    return m.best().f1


def in_a_loop(labels, scores):
    m = StreamF1()
    for label, score in zip(labels, scores, strict=True):
        m.update(label, score)
    return m.best().f1


def batch_sizes(stream, n, sizes):
    columns = rows(stream, n)
    lists = as_lists(columns)
    contenders = {size: lambda size=size: in_batches(*columns, size) for size in sizes} | {
        "loop": lambda: in_a_loop(*lists),
        "scikit-learn": lambda: with_scikit_learn(*columns),
        "trace": lambda: StreamF1().trace(*columns).f1[-1],
        "loop with best": lambda: best_after_each(*lists),
    }
    times, answers = race(*contenders.values(), repeat=2)
    expected = reference_f1(*columns)
    for answer in answers:
        check(answer, expected)
    return {name: seconds / n for name, seconds in zip(contenders, times, strict=True)}


def pairs(times, ours, theirs):
    return {stream: (taken[ours], taken[theirs]) for stream, taken in times.items()}


def figures():
    for n in (10**4, 10**6, 10**7):
        times = per_stream(one_shot, n)
        work = f"`best_f1`, {show_size(n)} rows"
        yield speedup(work, "the faster peer", pairs(times, 0, 1), 3)
        yield speedup(work, "bare `np.sort`", pairs(times, 0, 2))

    sizes = [100, 10**3, 10**4, 10**5, 10**6]
    times = per_stream(batch_sizes, 10**6, sizes)
    for size in sizes:
        work = f"`update_many`, per row of 1e6, batches of {show_size(size)}"
        yield speedup(work, "our loop", pairs(times, size, "loop"), each=1)
    yield speedup(work, "scikit-learn", pairs(times, 10**6, "scikit-learn"), 2)
    work = "`trace`, per row of 1e6"
    yield speedup(work, "our loop", pairs(times, "trace", "loop with best"), each=1)
