"""Every way to choose a threshold on a curve, beside trying them all."""

import json
import math
import pickle
from fractions import Fraction

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from streams import STREAMS, generate

from streamf1 import Interval, StreamF1

any_rows = st.lists(
    st.tuples(st.booleans(), st.integers(0, 7), st.sampled_from([0, 1, 1, 1, 3])), max_size=25
)
tenths = st.integers(0, 10).map(lambda tenths: Fraction(tenths, 10))


def curve_of(rows, **settings):
    m = StreamF1(**settings)
    for row in rows:
        m.update(*row)
    return m.curve()


def outcomes(rows):
    """(threshold, tp, fp, fn, tn) at every threshold, and for flagging nothing."""
    return [(t, *oracle.counts(rows, t)) for t in [*oracle.thresholds(rows), math.inf]]


def assert_chosen(confusion, rows, allowed, rank):
    """The choice is the allowed outcome that ranks first; of equals, the lowest threshold."""
    candidates = [outcome for outcome in outcomes(rows) if allowed(*outcome[1:])]
    has_positives = outcomes(rows)[-1][3] > 0
    first = max(candidates, key=lambda outcome: rank(*outcome[1:]), default=None)
    assert confusion.threshold == (first[0] if first and has_positives else math.inf)
    oracle.assert_counts(confusion, rows)


def most_recall(tp, fp, fn, tn):
    return tp, -fp


@given(any_rows, tenths)
def test_floors_and_budgets(rows, x):
    curve = curve_of(rows)
    for choose, allowed, rank in [
        (curve.at_precision, lambda tp, fp, fn, tn: tp >= x * (tp + fp), most_recall),
        (curve.at_fpr, lambda tp, fp, fn, tn: fp <= x * (fp + tn), most_recall),
        (
            curve.at_alert_rate,
            lambda tp, fp, fn, tn: tp + fp <= x * (tp + fp + fn + tn),
            most_recall,
        ),
        (
            curve.at_recall,
            lambda tp, fp, fn, tn: tp > 0 and tp >= x * (tp + fn),
            lambda tp, fp, fn, tn: Fraction(tp, tp + fp),
        ),
    ]:
        assert_chosen(choose(float(x)), rows, allowed, rank)


@given(any_rows, tenths, tenths)
def test_cheapest(rows, fp_cost, fn_cost):
    chosen = curve_of(rows).cheapest(float(fp_cost), float(fn_cost))
    assert_chosen(
        chosen, rows, lambda *_: True, lambda tp, fp, fn, tn: -fp * fp_cost - fn * fn_cost
    )


@given(any_rows)
def test_ks(rows):
    def separation(tp, fp, fn, tn):
        return tp * (fp + tn) - fp * (tp + fn)

    assert_chosen(curve_of(rows).ks(), rows, lambda *_: True, separation)


@given(any_rows, st.integers(1, 12))
def test_gains_never_split_equal_scores(rows, n):
    gains = curve_of(rows).gains(n)
    table = outcomes(rows)[:-1]
    assert len(gains.lift) == (n if table else 0)
    for k, threshold in enumerate(gains.threshold):
        expected, tp, fp, fn, tn = max(
            o for o in table if (o[1] + o[2]) * n >= (k + 1) * sum(o[1:])
        )
        rate = (tp + fp) / (tp + fp + fn + tn)
        coverage = tp / (tp + fn) if tp + fn else math.nan
        assert (threshold, gains.share[k], gains.alert_rate[k]) == (expected, (k + 1) / n, rate)
        actual = gains.precision[k], gains.coverage[k], gains.lift[k]
        assert actual == pytest.approx((tp / (tp + fp), coverage, coverage / rate), nan_ok=True)


@given(any_rows, tenths)
def test_near_best(rows, tolerance):
    near, best = curve_of(rows).near_best(float(tolerance)), oracle.best(rows)[1]
    expected = [
        o[0] for o in outcomes(rows)[:-1] if best and oracle.fbeta(*o[1:4]) >= best - tolerance
    ]
    assert near.threshold.tolist() == expected
    assert (near.low, near.high) == (
        min(expected, default=math.inf),
        max(expected, default=math.inf),
    )


@pytest.mark.parametrize("half_life", [None, 3000])
@pytest.mark.parametrize("stream", STREAMS)
def test_areas_equal_scikit_learns(stream, half_life):
    labels, scores = generate(stream, 9000)
    weights = 0.5 ** (np.arange(9000)[::-1] / (half_life or math.inf))
    m = StreamF1(half_life=half_life)
    m.update_many(labels, scores)
    curve = pickle.loads(pickle.dumps(m.curve()))
    for ours, theirs in [
        (curve.roc_auc(), metrics.roc_auc_score),
        (curve.average_precision(), metrics.average_precision_score),
    ]:
        assert ours == pytest.approx(theirs(labels, scores, sample_weight=weights), rel=1e-12)
    assert curve.ks().ks == pytest.approx((curve.recall - curve.fpr).max())


def test_a_recall_floor_does_not_flag_everything():
    chosen = curve_of(zip([1, 0, 1, 0], [0.9, 0.8, 0.4, 0.1], strict=True)).at_recall(0.5)
    assert (chosen.threshold, chosen.precision) == (0.9, 1)


@pytest.mark.parametrize("rows", [[], [(0, 0.5)]])
def test_without_positives_nothing_is_zero(rows):
    curve = curve_of(rows)
    interval = curve.bootstrap().f1
    assert np.isnan([curve.roc_auc(), curve.average_precision(), curve.ks().ks, interval.low]).all()
    assert json.loads(json.dumps(curve.to_dict(), allow_nan=False))["recall"] == [None] * len(rows)


@pytest.mark.parametrize(
    ("stream", "n", "weighted"),
    [("ties", 300, False), ("balanced", 4000, False), ("plateau", 5000, True)],
)
def test_bootstrap_agrees_with_resampling_rows(stream, n, weighted):
    labels, scores = generate(stream, n)
    rng = np.random.default_rng(1)
    weights = rng.choice([0.2, 5], n) if weighted else np.ones(n)
    m = StreamF1()
    m.update_many(labels, scores, weights)
    order = np.argsort(-scores)
    labels, scores, weights = labels[order], scores[order], weights[order]
    ends = np.flatnonzero(np.diff(scores, append=-1))
    drawn = rng.multinomial(n, np.full(n, 1 / n), 1000) * weights
    tp, flagged = (drawn * labels).cumsum(axis=1)[:, ends], drawn.cumsum(axis=1)[:, ends]
    f1 = 2 * tp / (flagged + tp[:, -1:])

    result = m.curve().bootstrap(1000, level=0.8, seed=3)
    assert result == m.curve().bootstrap(1000, level=0.8, seed=3) != m.curve().bootstrap(1000, 0.8)
    for interval, values in [
        (result.f1, f1.max(axis=1)),
        (result.threshold, scores[ends[f1.argmax(axis=1)]]),
    ]:
        low, high = np.quantile(values, [0.1, 0.9])
        assert (interval.low, interval.high) == pytest.approx((low, high), abs=0.15 * (high - low))


def test_bootstrap_of_a_perfect_model():
    result = curve_of([(1, 0.9), (0, 0.1)] * 3).bootstrap()
    assert (result.f1, result.threshold) == (Interval(1, 1), Interval(0.9, 0.9))


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("at_precision", [90]),
        ("at_recall", [math.nan]),
        ("at_fpr", [-0.1]),
        ("cheapest", [-1, 1]),
        ("gains", [0]),
        ("gains", [2.5]),
        ("near_best", ["0.1"]),
        ("bootstrap", [10, 95]),
    ],
)
def test_bad_arguments(method, arguments):
    with pytest.raises((TypeError, ValueError), match="must be"):
        getattr(curve_of([(1, 0.5)]), method)(*arguments)
