"""Slow and obviously right answers, in exact fractions. A row is (label, score, weight)."""

import math
from fractions import Fraction

import pytest


def _exact(weight):
    return int(weight) if weight == int(weight) else Fraction(weight)


def counts(rows, threshold):
    """Return tp, fp, fn and tn."""
    return tuple(
        sum(_exact(w) for y, s, w in rows if bool(y) == label and (s >= threshold) == flagged)
        for label, flagged in [(True, True), (False, True), (True, False), (False, False)]
    )


def thresholds(rows):
    return sorted({score for _, score, weight in rows if weight > 0})


def fbeta(tp, fp, fn, beta=1):
    square = Fraction(beta) ** 2
    return (1 + square) * tp / ((1 + square) * tp + fp + square * fn)


def best(rows, beta=1):
    """Return the lowest threshold with the highest F-beta, and that F-beta."""
    positives = sum(_exact(w) for y, _, w in rows if y)
    if positives == 0:
        return math.inf, None
    flagged = {}
    tp = fp = 0
    for label, score, weight in sorted(rows, key=lambda row: -row[1]):
        if weight > 0:
            tp, fp = (tp + _exact(weight), fp) if label else (tp, fp + _exact(weight))
            flagged[score] = tp, fp
    values = {score: fbeta(tp, fp, positives - tp, beta) for score, (tp, fp) in flagged.items()}
    highest = max(values.values())
    return min(score for score, value in values.items() if value == highest), highest


def is_whole(rows):
    return all(weight == int(weight) for _, _, weight in rows)


def assert_counts(confusion, rows, lost=0):
    """The threshold, applied to the rows, gives the counts that came with it.

    `lost` is the share of each class that may have been dropped.
    """
    actual = confusion.tp, confusion.fp, confusion.fn, confusion.tn
    expected = counts(rows, confusion.threshold)
    if is_whole(rows) and not lost:
        assert actual == expected
        return
    tp, fp, fn, tn = map(float, expected)
    for ours, exact, total in zip(actual, (tp, fp, fn, tn), (tp + fn, fp + tn) * 2, strict=True):
        assert ours == pytest.approx(exact, rel=1e-9, abs=lost * total)


def assert_best(confusion, rows, beta=1, lost=0):
    assert_counts(confusion, rows, lost)
    threshold, value = best(rows, beta)
    if is_whole(rows) or value is None:
        assert confusion.threshold == threshold
    else:
        assert confusion.threshold in thresholds(rows)
        assert confusion.fbeta(beta) == pytest.approx(float(value), rel=1e-9, abs=0)
