"""The metrics wherever river's own go, and each of river's traps."""

import math
import pickle
from datetime import datetime, timedelta

import numpy as np
import oracle
import pytest
from invariants import shrink_nodes
from river import (
    anomaly,
    bandit,
    datasets,
    ensemble,
    evaluate,
    linear_model,
    metrics,
    model_selection,
    naive_bayes,
    optim,
    preprocessing,
    utils,
)
from sklearn.metrics import average_precision_score, roc_curve
from streams import STREAMS, generate

from streamf1 import best_f1
from streamf1.river import KS, AveragePrecision, BestF1, ThresholdF1

METRICS = [BestF1, ThresholdF1, AveragePrecision, KS]
PHISHING = list(datasets.Phishing().take(150))


def logistic(rate=0.05):
    return preprocessing.StandardScaler() | linear_model.LogisticRegression(optim.SGD(rate))


def expected(metric_class, rows):
    labels, scores, weights = zip(*rows, strict=True)
    if metric_class is BestF1:
        return float(oracle.best(rows)[1])
    if metric_class is ThresholdF1:
        return float(oracle.fbeta(*oracle.counts(rows, 0.5)[:3]))
    if metric_class is AveragePrecision:
        return average_precision_score(labels, scores, sample_weight=weights)
    fpr, recall, _ = roc_curve(labels, scores, sample_weight=weights)
    return (recall - fpr).max()


class Recorder(metrics.ROCAUC):
    """Notes the rows that river gives to a metric."""

    def __init__(self):
        super().__init__()
        self.rows = []

    def update(self, y_true, y_pred, w=1.0):
        self.rows.append((y_true, y_pred.get(True, 0) if isinstance(y_pred, dict) else y_pred, w))


@pytest.mark.parametrize("stream", STREAMS)
@pytest.mark.parametrize("metric_class", METRICS)
def test_values_with_weights_and_a_window(metric_class, stream):
    labels, scores = generate(stream, 400)
    rows = [(labels[i] ^ (i % 23 == 0), scores[i], i % 4) for i in range(400)]
    metric = metric_class(window_size=150)
    for row in rows:
        metric.update(*row)
    assert metric.get() == pytest.approx(expected(metric_class, rows[-150:]), rel=1e-12)


@pytest.mark.parametrize("stream", STREAMS)
@pytest.mark.parametrize("window", [12, 150])
def test_ks_passes_over_no_winner_and_no_lower_tie(stream, window):
    labels, scores = generate(stream, 400)
    metric = KS(window_size=window)
    evaluator = shrink_nodes(metric._evaluator)
    for label, score in zip(labels, scores, strict=True):
        metric.update(label, score)
        assert metric.confusion == evaluator.curve().ks()


@pytest.mark.parametrize("delay", [None, 10])
@pytest.mark.parametrize(
    "model",
    [
        logistic(),
        naive_bayes.GaussianNB(),
        preprocessing.MinMaxScaler() | anomaly.HalfSpaceTrees(3, 4, 20, seed=1),
        anomaly.OneClassSVM(),
        anomaly.QuantileFilter(anomaly.OneClassSVM(), q=0.7),
        ensemble.SRPClassifier(n_models=2, seed=1),
    ],
    ids=lambda model: str(model)[-20:],
)
def test_progressive_validation_of_a_collection(model, delay):
    together = Recorder() + BestF1() + ThresholdF1() + AveragePrecision() + KS()
    *_, last = evaluate.iter_progressive_val_score(PHISHING, model.clone(), together, delay=delay)
    for metric_class in METRICS:
        value = last[metric_class.__name__].get()
        assert value == pytest.approx(expected(metric_class, together[0].rows))


@pytest.mark.parametrize("metric_class", METRICS)
def test_rolling_wrappers_equal_the_own_window(metric_class):
    own = metric_class(window_size=20)
    rolling = utils.Rolling(metric_class, window_size=20)
    timed = utils.TimeRolling(metric_class, period=timedelta(days=20))
    for day, (label, score) in enumerate(zip(*generate("ties", 80), strict=True)):
        own.update(label, score, 0.1)
        rolling.update(label, {True: score}, 0.1)
        timed.update(label, score, w=0.1, t=datetime(2026, 1, 1) + timedelta(days=day))
        assert own.get() == pytest.approx(rolling.get()) == pytest.approx(timed.get())


@pytest.mark.parametrize("metric_class", METRICS)
def test_clone_and_pickle_keep_the_settings(metric_class):
    metric = metric_class(pos_val="spam", half_life=5, max_bins=64)
    metric.update("spam", {"spam": 0.9, "ham": 0.1})
    metric.update("ham", {"ham": 1.0})
    clone, copy = metric.clone(), pickle.loads(pickle.dumps(metric))
    assert (clone._get_params(), copy.get()) == (metric._get_params(), 1)
    assert (type(clone.get()), clone.get()) == (float, 0)


def test_a_clone_keeps_its_window_where_rolling_loses_it():
    assert isinstance(utils.Rolling(BestF1, window_size=1).clone(), BestF1)
    clone = BestF1(window_size=1).clone()
    for row in [(False, 0.9), (True, 0.1)]:
        clone.update(*row)
    assert clone.get() == 1


def test_time_rolling_is_bypassed_in_validation_and_window_size_is_not():
    def score(metric):
        return evaluate.progressive_val_score(PHISHING, logistic(), metric).confusion

    assert np.sum(score(utils.TimeRolling(BestF1, period=timedelta(1))).matrix) == len(PHISHING)
    assert score(BestF1(window_size=30)) == score(utils.Rolling(BestF1, window_size=30))


def test_a_cold_model_is_passed_over_in_both_directions():
    metric = utils.Rolling(BestF1, window_size=2)
    for label, prediction in [(True, {}), (True, {True: 0.8}), (True, {}), (False, {False: 1})]:
        metric.update(label, prediction)
    assert metric.confusion.matrix == [[1, 0], [0, 0]]


def test_a_refusal_inside_rolling_keeps_raising():
    metric = utils.Rolling(BestF1, window_size=2)
    for _ in range(2):
        metric.update(True, 0.5)
    with pytest.raises(ValueError, match="finite"):
        metric.update(True, math.nan)
    for call in (metric.get, lambda: metric.update(True, 0.5), lambda: repr(metric)):
        with pytest.raises(ValueError, match="window_size"):
            call()


def test_a_refusal_elsewhere_changes_nothing():
    timed, filling = utils.TimeRolling(BestF1, period=timedelta(1)), utils.Rolling(BestF1, 9)
    for day in (1, 5):
        timed.update(True, 0.5, t=datetime(2026, 1, day))
    filling.update(True, 0.5)
    for call in (
        lambda: timed.update(None, 1, t=datetime(2026, 1, 6)),
        lambda: filling.update(None, 1),
    ):
        with pytest.raises(ValueError, match="missing"):
            call()
    assert timed.get() == filling.get() == 1


@pytest.mark.parametrize(("pos_val", "label"), [(True, "spam"), ("1", 1), (1, np.str_("1"))])
def test_a_pos_val_that_can_never_match(pos_val, label):
    with pytest.raises(ValueError, match="can never equal pos_val"):
        BestF1(pos_val=pos_val).update(label, {label: 0.9})


def test_one_class_against_the_rest_with_a_beta():
    metric = BestF1(beta=2, pos_val="a")
    labels, scores = "abcba", [0.9, 0.7, 0.6, 0.5, 0.3]
    for label, score in zip(labels, scores, strict=True):
        metric.update(y_true=label, y_pred={"a": score})
    assert metric.confusion == best_f1([y == "a" for y in labels], scores, beta=2)
    assert (metric.threshold, repr(metric)) == (0.3, "BestF1: 76.92% at threshold 0.3")


@pytest.mark.parametrize("metric_class", METRICS)
@pytest.mark.parametrize(
    "choose",
    [
        lambda models, metric: model_selection.SuccessiveHalvingClassifier(models, metric, 250),
        lambda models, metric: model_selection.BanditClassifier(
            models, metric, bandit.EpsilonGreedy(0.3, burn_in=20, seed=1)
        ),
    ],
    ids=["halving", "bandit"],
)
def test_model_selection_finds_the_model_that_learns(choose, metric_class):
    selector = choose([logistic(0), logistic(0.1)], metric_class(window_size=100))
    evaluate.progressive_val_score(PHISHING * 2, selector, metrics.F1())
    assert selector.best_model["LogisticRegression"].optimizer.learning_rate == 0.1


@pytest.mark.parametrize("metric_class", METRICS)
def test_as_the_vote_weight_of_an_ensemble(metric_class):
    model = ensemble.SRPClassifier(logistic(), n_models=3, metric=metric_class(), seed=1)
    assert evaluate.progressive_val_score(PHISHING, model, metrics.F1()).get() > 0.6
