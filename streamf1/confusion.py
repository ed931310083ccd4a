"""The confusion matrix at one threshold, and every figure that follows from it."""

from __future__ import annotations

import math
from typing import Final, final

from mypy_extensions import mypyc_attr

from streamf1._spelling import json_number, show_count, show_ratio

_EXACT_FLOATS: Final = 2.0**53
_COUNTS: Final = ("tp", "fp", "fn", "tn")
_RATIOS: Final = ("precision", "recall", "f1", "fpr", "accuracy", "mcc", "ks", "alert_rate")


@final
@mypyc_attr(acyclic=True)
class Confusion:
    # Compiling drops docstrings, so this class gets its own at the end of the module.
    __slots__ = ("_fn", "_fp", "_threshold", "_tn", "_tp")

    def __init__(self, threshold: float, tp: float, fp: float, fn: float, tn: float) -> None:
        self._threshold: Final = float(threshold)
        self._tp: Final = float(tp)
        self._fp: Final = float(fp)
        self._fn: Final = float(fn)
        self._tn: Final = float(tn)

    @property
    def threshold(self) -> float:
        return self._threshold

    @property
    def tp(self) -> int | float:
        return _count(self._tp)

    @property
    def fp(self) -> int | float:
        return _count(self._fp)

    @property
    def fn(self) -> int | float:
        return _count(self._fn)

    @property
    def tn(self) -> int | float:
        return _count(self._tn)

    @property
    def matrix(self) -> list[list[int | float]]:
        return [[self.tn, self.fp], [self.fn, self.tp]]

    @property
    def precision(self) -> float:
        return _ratio(self._tp, self._tp + self._fp)

    @property
    def recall(self) -> float:
        return _ratio(self._tp, self._tp + self._fn)

    @property
    def f1(self) -> float:
        return self.fbeta(1.0)

    def fbeta(self, beta: float) -> float:
        recall_weight = beta * beta
        hits = (1.0 + recall_weight) * self._tp
        return _ratio(hits, hits + self._fp + recall_weight * self._fn)

    @property
    def fpr(self) -> float:
        return _ratio(self._fp, self._fp + self._tn)

    @property
    def accuracy(self) -> float:
        return _ratio(self._tp + self._tn, self._total())

    @property
    def mcc(self) -> float:
        tp, fp, fn, tn = self._tp, self._fp, self._fn, self._tn
        spread = math.sqrt((tp + fp) * (fn + tn)) * math.sqrt((tp + fn) * (fp + tn))
        return _ratio(tp * tn - fp * fn, spread)

    @property
    def ks(self) -> float:
        return self.recall - self.fpr

    @property
    def alert_rate(self) -> float:
        return _ratio(self._tp + self._fp, self._total())

    def to_dict(self) -> dict[str, int | float | str | None]:
        return {
            name: json_number(getattr(self, name)) for name in ("threshold", *_COUNTS, *_RATIOS)
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Confusion) and self._fields() == other._fields()

    def __hash__(self) -> int:
        return hash(self._fields())

    def __reduce__(self) -> tuple[type[Confusion], tuple[float, ...]]:
        return Confusion, self._fields()

    def __repr__(self) -> str:
        parts = [f"threshold={self._threshold!r}"]
        parts += [f"{name}={show_count(getattr(self, name))}" for name in _COUNTS]
        parts += [f"{name}={show_ratio(getattr(self, name))}" for name in _RATIOS[:3]]
        return f"Confusion({', '.join(parts)})"

    def _fields(self) -> tuple[float, ...]:
        return self._threshold, self._tp, self._fp, self._fn, self._tn

    def _total(self) -> float:
        return self._tp + self._fp + self._fn + self._tn


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole != 0.0 else math.nan


def _count(weight: float) -> int | float:
    if weight < _EXACT_FLOATS and weight == int(weight):
        return int(weight)
    return weight


_DOC: Final = """The outcome of flagging every row with `score >= threshold`.

It is immutable, and compares and hashes by its five fields. A ratio whose denominator is
0 is NaN.

Fields:
    threshold: The cut; `inf` flags nothing.
    tp, fp, fn, tn: The weight of the true and false positives, and of the false and true
        negatives. Whole numbers are ints.

Derived:
    precision: `tp / (tp + fp)`.
    recall: `tp / (tp + fn)`.
    f1: `2 tp / (2 tp + fp + fn)`.
    fbeta(beta): Like F1, with recall `beta` times as important as precision.
    fpr: The false positive rate, `fp / (fp + tn)`.
    accuracy: The share of rows that were judged right.
    mcc: Matthews' correlation coefficient.
    ks: `recall - fpr`.
    alert_rate: The share of rows that were flagged.
    matrix: `[[tn, fp], [fn, tp]]`, the layout of scikit-learn.
    to_dict(): The fields and ratios, ready for JSON: NaN is None, and infinity is "inf".

>>> Confusion(threshold=0.5, tp=6, fp=2, fn=2, tn=90).f1
0.75
"""
setattr(Confusion, "__doc__", _DOC)  # noqa: B010
