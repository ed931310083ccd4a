"""The counts at every threshold, as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from streamf1._counting.cells import NEG, POS
from streamf1._types import Floats


@dataclass(frozen=True, eq=False, repr=False)
class Curve:
    """The outcome at every distinct score: an immutable snapshot from `StreamF1.curve()`.

    All arrays have one length and are read-only, with thresholds ascending. Entry `i`
    describes flagging the rows with `score >= threshold[i]`.

    Attributes:
        threshold: The distinct scores.
        tp, fp, fn, tn: The confusion matrix at each.
    """

    threshold: Floats
    tp: Floats
    fp: Floats
    fn: Floats
    tn: Floats

    def __post_init__(self) -> None:
        for column in (self.threshold, self.tp, self.fp, self.fn, self.tn):
            _freeze(column)

    @classmethod
    def _from_table(cls, table: Floats, unit: float) -> Self:
        tp, fn = _above_and_below(table[:, POS] / unit)
        fp, tn = _above_and_below(table[:, NEG] / unit)
        return cls(table[:, 0].copy(), tp, fp, fn, tn)

    @cached_property
    def precision(self) -> Floats:
        """`tp / (tp + fp)` at each threshold."""
        return _ratio(self.tp, self.tp + self.fp)

    @cached_property
    def recall(self) -> Floats:
        """`tp / (tp + fn)` at each threshold; NaN if there are no positives."""
        return _ratio(self.tp, self.tp + self.fn)

    @cached_property
    def f1(self) -> Floats:
        """`2 tp / (2 tp + fp + fn)` at each threshold."""
        hits = 2 * self.tp
        return _ratio(hits, hits + self.fp + self.fn)

    def __len__(self) -> int:
        return len(self.threshold)

    def __repr__(self) -> str:
        return f"<Curve of {len(self):,} thresholds>"


def _above_and_below(weights: Floats) -> tuple[Floats, Floats]:
    """Sum from both ends, because `total - above` would lose a small remainder."""
    above, below = np.empty(len(weights)), np.zeros(len(weights))
    np.cumsum(weights[::-1], out=above[::-1])
    np.cumsum(weights[:-1], out=below[1:])
    return above, below


def _ratio(part: Floats, whole: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return _freeze(part / whole)


def _freeze(column: Floats) -> Floats:
    column.flags.writeable = False
    return column
