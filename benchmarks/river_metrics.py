"""The river metrics and the tuned classifier, beside river's own."""

from functools import partial

import numpy as np
from arrivals import river_after_each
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
from river import base, metrics, utils
from sklearn.metrics import average_precision_score

from streamf1.river import KS, AveragePrecision, BestF1, TunedThresholdClassifier


def after_each(metric, labels, predictions):
    for label, prediction in zip(labels, predictions, strict=True):
        metric.update(label, prediction)
        value = metric.get()
    return value


def best_f1(stream, window, n=100_000):
    labels, scores = columns = rows(stream, n)
    lists = as_lists(columns)
    probabilities = [{False: 1 - score, True: score} for score in lists[1]]
    peer = partial(utils.Rolling, metrics.F1, window_size=window) if window else metrics.F1
    times, (value, _) = race(
        lambda: after_each(BestF1(window_size=window), lists[0], probabilities),
        lambda: river_after_each(*lists, peer()),
    )
    held = slice(-(window or n), None)
    check(value, np.nan_to_num(reference_f1(labels[held], scores[held])))  # as river has it
    return [seconds / n for seconds in times]


def one_pass(stream, metric_class, window, n=2000):
    labels, scores = as_lists(rows(stream, window + n))
    ours, theirs = metric_class(window_size=window), metrics.RollingPRAUC(window_size=window)
    for label, score in zip(labels[:window], scores, strict=False):
        ours.update(label, score)
        theirs.update(label, score)
    latest = labels[window:], scores[window:]
    times, (value, _) = race(
        lambda: after_each(ours, *latest), lambda: after_each(theirs, *latest), repeat=1
    )
    if metric_class is AveragePrecision:
        check(value, average_precision_score(labels[-window:], scores[-window:]))
    else:
        curve = ours._evaluator.curve()
        check(value, np.nan_to_num(max(curve.recall - curve.fp / curve.fp[0])))
    return [seconds / n for seconds in times]


class Given(base.Classifier):
    """Costs next to nothing, so that what the wrapper adds stands out."""

    def learn_one(self, x, y):
        pass

    def predict_proba_one(self, x):
        return x


def overhead(stream, n=50_000):
    labels, scores = as_lists(rows(stream, n))
    features = [{False: 1 - score, True: score} for score in scores]

    def wrapped():
        model = TunedThresholdClassifier(Given())
        for x, y in zip(features, labels, strict=True):
            model.predict_one(x)
            model.learn_one(x, y)

    def own_calls():
        model = Given()
        for x, y in zip(features, labels, strict=True):
            model.predict_proba_one(x)
            model.predict_proba_one(x)
            model.learn_one(x, y)

    (ours, theirs), _ = race(wrapped, own_calls)
    return (ours - theirs) / n


def figures():
    for n in (10**3, 10**5, 10**6):
        work = f"`BestF1` update + get, {show_size(n)} rows"
        yield speedup(work, "river `F1`", per_stream(best_f1, None, n), each=n == 10**5)
    yield speedup("the same, window of 1e3", "`Rolling(F1)`", per_stream(best_f1, 1000), 3)
    for metric_class in (AveragePrecision, KS):
        for size in (10**3, 10**4, 10**5):
            work = f"`{metric_class.__name__}` update + get, window of {show_size(size)}"
            yield speedup(work, "`RollingPRAUC`", per_stream(one_pass, metric_class, size))
    added = per_stream(overhead)
    yield ceiling("what `TunedThresholdClassifier` adds to a row", added, 3e-6, show_time)
