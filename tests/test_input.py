"""What is accepted, what is refused, and that a refusal changes nothing."""

import enum
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from streamf1 import Confusion, StreamF1, best_f1, f1_score

PERFECT = Confusion(0.75, 1, 0, 0, 1)
CONTAINERS = {
    "list": list,
    "tuple": tuple,
    "numpy": np.array,
    "objects": lambda values: np.array(values, dtype=object),
    "column vector": lambda values: np.array(values)[:, None],
    "strided": lambda values: np.repeat(values, 2)[::2],
    "pandas": lambda values: pd.Series(values, index=[7, 3]),
    "nullable": pd.array,
    "categorical": pd.Categorical,
    "polars": pl.Series,
    "arrow": pa.array,
    "chunked": lambda values: pa.chunked_array([values[:1], values[1:]]),
}
Kind = enum.Enum("Kind", "FRAUD OK")


def state(m):
    return m.n, m.neg_label, m.best(), m.at(), m.curve().threshold.tolist()


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("labels", [[1, 0], [True, False], [1.0, -1.0], ["fraud", "ok"]], ids=str)
def test_columns_of_any_library(container, labels):
    wrap = CONTAINERS[container]
    m = StreamF1(pos_label="fraud" if "fraud" in labels else None)
    m.update_many(wrap(labels), wrap([0.75, 0.25]), wrap([2, 3]))
    assert m.best() == Confusion(0.75, 2, 0, 0, 3)


@pytest.mark.parametrize("number", [np.float32, np.float64, np.array, Decimal, Fraction])
def test_scores_of_any_numeric_type(number):
    m = StreamF1()
    m.update(np.int64(1), number(0.75), number(1))
    m.update(np.False_, 0)
    assert m.best() == PERFECT


@pytest.mark.parametrize(("positive", "negative"), [(0, 1), (False, True), (2, 4), tuple(Kind)])
def test_any_pair_of_labels(positive, negative):
    assert best_f1([positive, negative], [0.75, 0.25], pos_label=positive) == PERFECT


@pytest.mark.parametrize(
    ("row", "error", "message"),
    [
        ((0, math.nan, 1), ValueError, "finite, not nan"),
        ((0, -math.inf, 1), ValueError, "finite, not -inf"),
        ((0, "0.5", 1), TypeError, "score must be a number, not '0.5'"),
        ((0, None, 1), TypeError, "score must be a number, not None"),
        ((0, 1j, 1), TypeError, "score must be a number"),
        ((0, 10**400, 1), ValueError, "too large"),
        ((0, 0.5, -1), ValueError, "not negative, not -1"),
        ((0, 0.5, math.inf), ValueError, "finite and not negative, not inf"),
        ((0, 0.5, math.nan), ValueError, "not nan"),
        ((0, 0.5, 1e300), ValueError, "between"),
        ((None, 0.5, 1), ValueError, "missing: None"),
        ((math.nan, 0.5, 1), ValueError, "missing: nan"),
        ((pd.NA, 0.5, 1), ValueError, "missing: <NA>"),
        (("fraud", 0.5, 1), ValueError, "'fraud'.*pos_label"),
        (("1", 0.5, 1), ValueError, "'1'.*pos_label"),
        ((2, 0.5, 1), ValueError, "2.*pos_label"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_rows_are_refused_whole(row, error, message):
    m = StreamF1()
    m.update(1, 0.9)
    before = state(m)
    for method in (m.update, m.revert):
        with pytest.raises(error, match=message):
            method(*row)
    labels, scores, weights = zip((1, 0.1, 1), row, strict=True)
    for method in (m.update_many, m.trace):
        with pytest.raises(error, match=r"\[1\]: .*" + message if row[1] != 1j else message):
            method(labels, scores, weights)
    with pytest.raises(error, match=message):
        best_f1(labels, scores, sample_weight=weights)
    assert state(m) == before


@pytest.mark.parametrize(
    "labels",
    [
        ["fraud", math.nan],
        pd.Series(["fraud", None]),
        pd.array(["fraud", None]),
        pl.Series(["fraud", None]),
        pa.array(["fraud", None]),
        np.ma.masked_array(["fraud", "ok"], [False, True]),
    ],
    ids=lambda labels: type(labels).__name__,
)
def test_a_missing_label_never_becomes_the_negative_one(labels):
    with pytest.raises(ValueError, match=r"y_true\[1\]: a label is missing"):
        best_f1(labels, [0.9, 0.1], pos_label="fraud")


def test_a_third_label_shows_all_three():
    m = StreamF1()
    with pytest.raises(ValueError, match=r"y_true\[2\]: a third label, -1: .* is 1 .* is 0"):
        m.update_many(np.array([0, 1, -1]), [0.1, 0.9, 0.5])
    assert (m.n, m.neg_label) == (0, None)
    m = StreamF1(pos_label="fraud", neg_label="ok")
    with pytest.raises(ValueError, match=r"'frud'.*'fraud'.*'ok'"):
        m.update("frud", 0.5)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (([1, 0], [0.5]), "y_score has 1 rows, but y_true has 2"),
        (([1, 0], [0.5, 0.1], [1]), "weight has 1 rows"),
        (([1, 0], [[0.1, 0.9], [0.8, 0.2]]), r"one column, but has the shape \(2, 2\)"),
        ((iter([1]), [0.5]), "list or an array"),
        (([1], np.array([2**53 + 1])), "more digits"),
        (([1], np.array(["2026-01-01"], dtype="M8[ns]")), "must be a number"),
    ],
)
def test_bad_columns(columns, message):
    m = StreamF1()
    with pytest.raises((TypeError, ValueError), match=message):
        m.update_many(*columns)
    assert m.n == 0


@pytest.mark.parametrize("weight", [1, 2.5])
def test_only_a_held_row_can_be_reverted(weight):
    m = StreamF1()
    m.update_many([1, 1, 1], [0.9, 0.9, 0.4], [weight] * 3)
    before = state(m)
    for row in [(0, 0.9, weight), (1, 0.8, weight), (1, 0.4, 0.5), (1, 0.9, 9), (1, 0.9, 0)]:
        with pytest.raises(ValueError, match="cannot revert"):
            m.revert(*row)
    assert state(m) == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: StreamF1(threshold=math.nan), "threshold"),
        (lambda: StreamF1(threshold="0.5"), "threshold"),
        (lambda: StreamF1(pos_label="a", neg_label="a"), "both 'a'"),
        (lambda: StreamF1().at(math.nan), "threshold"),
        (lambda: StreamF1().best(0), "beta"),
        (lambda: StreamF1().best(math.nan), "beta"),
        (lambda: StreamF1().update([1], 0.5), "single value"),
        (lambda: f1_score([1, 0], [0.9, 0.2]), r"y_pred\[0\]: a third label, 0.9"),
        (lambda: f1_score([1, 0], [1]), "y_pred has 1 rows"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
