"""Scores and labels that come apart."""

import tracemalloc
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from arrivals import river_after_each
from command import SCRIPT, report, run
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
    show_time,
    speedup,
)
from river import metrics

from streamf1 import DelayedLabels, StreamF1


def payment_id(number):
    return f"{number * 0x9E3779B97F4A7C15 % 16**36:036x}"  # as long as a UUID


def joiner(seconds, unlabelled="drop"):
    timeout = timedelta(seconds=seconds)
    return DelayedLabels(StreamF1(), timeout=timeout, unlabelled=unlabelled)


def steady(stream, held, unlabelled, n=200_000):
    """Time one score and one label a second, once `held` ids are held and expiring."""
    labels, scores = rows(stream, n)
    join = joiner(held, unlabelled)
    for second in range(held):
        join.score(payment_id(second), 0.0, second)
    delay = 1000
    # A label's id is another string object than its score's, as it would be off the wire.
    score_ids, label_ids = ([payment_id(held + row) for row in range(n)] for _ in range(2))
    times = np.arange(held, held + n + delay, dtype=float).tolist()
    label_list, score_list = as_lists((labels, scores))

    def ours():
        for row in range(n + delay):
            if row < n:
                join.score(score_ids[row], score_list[row], times[row])
            if row >= delay:
                join.label(label_ids[row - delay], label_list[row - delay], times[row])

    times_taken, _ = race(
        ours, lambda: river_after_each(label_list, score_list, metrics.F1()), repeat=1
    )
    assert join.counts.matched == n
    if unlabelled == "drop":
        check(join.evaluator.best().f1, reference_f1(labels, scores))
    return [seconds / n for seconds in times_taken]


def bytes_per_id(n):
    tracemalloc.start()
    join = joiner(n + 1)
    for second in range(n):
        join.score(payment_id(second), 0.5, second)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert join.n_pending == n
    return size / n


def two_files(folder, n):
    labels, scores = rows("fraud", n)
    ids = np.random.default_rng(SEED).permutation(n)
    pl.DataFrame({"id": ids, "score": scores}).write_csv(folder / "scores")
    pl.DataFrame({"id": ids, "label": labels}).sort("id").write_csv(folder / "labels")
    script = SCRIPT.format(read="read_csv('scores').merge(pd.read_csv('labels'))")
    times, (ours, theirs) = race(
        lambda: report(folder / "scores", "--labels=labels", "--id=id"),
        lambda: run(folder / "scores", "-c", script),
        repeat=2,
    )
    check(ours["best"]["f1"], float(theirs))
    return times


def figures():
    for unlabelled in ("drop", "negative"):
        work = f"a score and its label, 1e5 ids held, `{unlabelled}`"
        yield speedup(work, "one river `F1` step", per_stream(steady, 10**5, unlabelled), each=0.25)
    for held in (10**5, 10**6, 10**7):
        cost = {"": steady("fraud", held, "drop")[0]}
        yield ceiling(
            f"the same on the fraud stream, {show_size(held)} ids held", cost, show=show_time
        )
    sizes = {f"{n:,} ids": bytes_per_id(n) for n in (100_000, 700_000, 1_400_000)}
    yield ceiling("bytes per pending id of 36 characters, with the id", sizes, 250)
    with TemporaryDirectory() as folder:
        for n in (10**4, 10**6, 10**7):
            work = f"`streamf1 report --labels`, {show_size(n)} rows"
            yield speedup(work, "pandas + scikit-learn", {"": two_files(Path(folder), n)})
