"""`Confusion`, `Curve` and `f1_score` as values, and beside scikit-learn."""

import copy
import json
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from streams import generate

from streamf1 import Confusion, StreamF1, f1_score


def test_every_ratio_equals_scikit_learns():
    labels, scores = generate("balanced", 500)
    weights = np.linspace(0.1, 3, 500)
    m = StreamF1(threshold=0.6)
    m.update_many(labels, scores, weights)
    at = m.at()

    def theirs(function, **options):
        return pytest.approx(function(labels, scores >= 0.6, sample_weight=weights, **options))

    assert np.array(at.matrix) == theirs(metrics.confusion_matrix)
    assert at.precision == theirs(metrics.precision_score)
    assert at.recall == theirs(metrics.recall_score)
    assert at.f1 == theirs(metrics.f1_score)
    assert at.fbeta(0.3) == theirs(metrics.fbeta_score, beta=0.3)
    assert at.accuracy == theirs(metrics.accuracy_score)
    assert at.mcc == theirs(metrics.matthews_corrcoef)
    assert 1 - at.fpr == theirs(metrics.recall_score, pos_label=False)
    assert at.ks == theirs(metrics.balanced_accuracy_score, adjusted=True)
    assert at.alert_rate == pytest.approx(np.average(scores >= 0.6, weights=weights))


@given(
    st.lists(st.tuples(st.booleans(), st.booleans(), st.floats(0.01, 9)), min_size=1),
    st.sampled_from([(0, 1), (-1, 1), ("ok", "fraud"), (1, 0)]),
    st.sampled_from([0.0, 1.0, math.nan]),
    st.booleans(),
)
def test_f1_score_equals_scikit_learns(rows, names, zero_division, weighted):
    y_true, y_pred = ([names[row[index]] for row in rows] for index in (0, 1))
    options = {
        "pos_label": names[1],
        "sample_weight": [row[2] for row in rows] if weighted else None,
        "zero_division": zero_division,
    }
    expected = metrics.f1_score(y_true, y_pred, **options)
    assert f1_score(y_true, y_pred, **options) == pytest.approx(expected, rel=1e-12, nan_ok=True)


def test_confusion_is_an_immutable_value():
    confusion = Confusion(0.5, 1, 2, 3, 4.5)
    copies = [pickle.loads(pickle.dumps(confusion)), copy.deepcopy(confusion)]
    assert len({confusion, *copies, Confusion(0.5, 1.0, 2.0, 3.0, 4.5)}) == 1
    assert confusion != Confusion(0.6, 1, 2, 3, 4.5)
    assert confusion != (0.5, 1, 2, 3, 4.5)
    for name in ("tp", "threshold", "f1", "other"):
        with pytest.raises(AttributeError):
            setattr(confusion, name, 1)


def test_an_empty_evaluator_is_strict_json():
    best = json.loads(json.dumps(StreamF1().best().to_dict(), allow_nan=False))
    assert (best["threshold"], best["tp"], best["f1"], best["mcc"]) == ("inf", 0, None, None)


def test_curve_is_a_frozen_snapshot():
    m = StreamF1()
    m.update(1, 0.5)
    curve = m.curve()
    m.update(0, 0.7)
    assert (len(curve), curve.f1.tolist()) == (1, [1])
    for column in (curve.threshold, curve.tn, curve.f1):
        with pytest.raises(ValueError, match="read-only"):
            column[0] = 0
    with pytest.raises(AttributeError):
        curve.f1 = None
