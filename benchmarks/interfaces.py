"""The other ways to call: each kind of column, NumPy scalars, text labels, and weights."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from arrivals import best_after_each, river_after_each
from batches import with_scikit_learn
from harness import SEED, as_lists, check, race, reference_f1, rows, show_size, speedup
from river import metrics
from sklearn import metrics as sklearn

from streamf1 import StreamF1, best_f1, f1_score

COLUMNS = {"lists": np.ndarray.tolist, "pandas": pd.Series, "Polars": pl.Series, "Arrow": pa.array}


def beside(ours, theirs):
    times, answers = race(ours, theirs, repeat=2)
    check(*answers)
    return times


def from_columns(wrap, n):
    labels, scores = map(wrap, rows("balanced", n))
    return beside(lambda: best_f1(labels, scores).f1, lambda: with_scikit_learn(labels, scores))


def batch_calls(n):
    labels, scores = rows("balanced", n)
    words = pd.Series(np.where(labels, "fraud", "ok"))
    weights = np.random.default_rng(SEED).random(n)

    def theirs(y_true, **options):
        _, fp, fn, tp, _ = sklearn.confusion_matrix_at_thresholds(y_true, scores, **options)
        return (2 * tp / (2 * tp + fp + fn)).max()

    return {name: from_columns(wrap, n) for name, wrap in COLUMNS.items()} | {
        "text labels": beside(
            lambda: best_f1(words, scores, pos_label="fraud").f1,
            lambda: theirs(words, pos_label="fraud"),
        ),
        "weights": beside(
            lambda: best_f1(labels, scores, sample_weight=weights).f1,
            lambda: theirs(labels, sample_weight=weights),
        ),
        "`f1_score`": beside(
            lambda: f1_score(labels, scores >= 0.5), lambda: sklearn.f1_score(labels, scores >= 0.5)
        ),
    }


def row_calls(n=100_000):
    columns = rows("balanced", n)
    labels, scores = as_lists(columns)
    words = np.where(columns[0], "fraud", "ok").tolist()
    scalars = list(columns[0].astype(int)), list(columns[1].astype(np.float32))

    def weighted(metric, feed, answer):
        for label, value in zip(labels, feed, strict=True):
            metric.update(label, value, 0.3)
            f1 = answer(metric)
        return f1

    flags = [score >= 0.5 for score in scores]
    contenders = {
        "NumPy scalars": (
            lambda: best_after_each(*scalars),
            lambda: river_after_each(*scalars, metrics.F1()),
        ),
        "text labels": (
            lambda: best_after_each(words, scores, pos_label="fraud"),
            lambda: river_after_each(labels, scores, metrics.F1()),
        ),
        "weights": (
            lambda: weighted(StreamF1(), scores, lambda m: m.best().f1),
            lambda: weighted(metrics.F1(), flags, lambda m: m.get()),
        ),
    }
    for name, pair in contenders.items():
        times, (f1, _) = race(*pair)
        seen = np.array(scalars[1]) if name == "NumPy scalars" else columns[1]
        check(f1, reference_f1(columns[0], seen))
        yield name, [seconds / n for seconds in times]


def figures():
    for name, times in row_calls():
        yield speedup(f"`update` + `best().f1`, 1e5 rows, {name}", "river `F1`", {"": times})
    for n in (10**3, 10**6, 10**7):
        for name, times in batch_calls(n).items():
            work = name if "f1_score" in name else f"`best_f1`, {name}"
            yield speedup(f"{work}, {show_size(n)} rows", "scikit-learn", {"": times})
