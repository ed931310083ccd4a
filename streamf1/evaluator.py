"""The online evaluator: the documented face of the compiled core."""

from dataclasses import dataclass
from typing import SupportsFloat

from numpy.typing import ArrayLike

from streamf1._arrays import Floats
from streamf1._modes.plain import Plain
from streamf1._rows.labels import Labels
from streamf1._rows.values import check_threshold
from streamf1.confusion import Confusion
from streamf1.curve import Curve


@dataclass(frozen=True, eq=False)
class Trace:
    """The best F1 and its threshold after each row of a batch, from `StreamF1.trace()`."""

    f1: Floats
    threshold: Floats


class StreamF1:
    """Evaluates a binary classifier row by row, and keeps its exact best-F1 threshold.

    A row is flagged when `score >= threshold`. Bad input raises ValueError or TypeError and
    changes nothing. In the costs given below, n is the number of distinct scores held.

    Args:
        threshold: The cut that is deployed, which `at()` reports.
        pos_label: The positive label. Bools, 0/1 and -1/+1 need none.
        neg_label: The negative label; by default, the first other label seen.
            A third label is refused.

    >>> m = StreamF1()
    >>> for label, score in [(0, 0.95), (1, 0.7), (1, 0.4), (0, 0.2)]:
    ...     m.update(label, score)
    >>> m.best().threshold, m.best().f1, m.at().f1
    (0.4, 0.8, 0.5)
    """

    def __init__(
        self, *, threshold: float = 0.5, pos_label: object = None, neg_label: object = None
    ) -> None:
        self._mode = Plain(check_threshold(threshold), Labels(pos_label, neg_label))

    @property
    def threshold(self) -> float:
        """The deployed threshold."""
        return self._mode.histogram.deployed.threshold

    @property
    def pos_label(self) -> object:
        """The positive label: 1, unless another was named."""
        return self._mode.labels.positive

    @property
    def neg_label(self) -> object:
        """The negative label, or None until one is named or seen."""
        return self._mode.labels.negative

    @property
    def n(self) -> int:
        """The number of rows accepted, less those reverted."""
        return self._mode.n

    def update(self, y_true: object, y_score: SupportsFloat, weight: float = 1.0) -> None:
        """Add one row. O(log n).

        The score is any finite number. The weight is finite and not negative.
        """
        self._mode.update(y_true, y_score, weight)

    def update_many(
        self, y_true: ArrayLike, y_score: ArrayLike, weight: ArrayLike | None = None
    ) -> None:
        """Add rows from lists, or from NumPy, pandas, Polars or Arrow columns: all, or none.

        O(log n) a row, and much faster than a loop.

        >>> m = StreamF1(pos_label="fraud")
        >>> m.update_many(["fraud", "ok"], [0.9, 0.2])
        >>> m.n
        2
        """
        self._mode.update_many(y_true, y_score, weight)

    def trace(
        self, y_true: ArrayLike, y_score: ArrayLike, weight: ArrayLike | None = None
    ) -> Trace:
        """Add rows as `update_many` does, and return the best F1 and threshold after each.

        >>> StreamF1().trace([0, 1, 1], [0.5, 0.9, 0.4]).threshold.tolist()
        [inf, 0.9, 0.4]
        """
        return Trace(*self._mode.trace(y_true, y_score, weight))

    def revert(self, y_true: object, y_score: SupportsFloat, weight: float = 1.0) -> None:
        """Take back a row, given as it was to `update`. A row that is not held is refused.

        O(log n).

        >>> m = StreamF1()
        >>> m.update(1, 0.9)
        >>> m.revert(1, 0.9)
        >>> m.n
        0
        """
        self._mode.revert(y_true, y_score, weight)

    def best(self, beta: float = 1.0) -> Confusion:
        """Return the outcome at the threshold with the highest F-beta.

        Of thresholds that tie, the lowest wins. With no positive rows it is `inf`, which
        flags nothing. Most calls take O(log n); the first for each beta takes O(n), and
        so does the worst case.

        >>> m = StreamF1()
        >>> m.update_many([1, 0, 0, 0, 1], [0.9, 0.7, 0.6, 0.5, 0.3])
        >>> m.best().threshold, m.best(beta=2).threshold
        (0.9, 0.3)
        """
        return self._mode.best(beta)

    def at(self, threshold: float | None = None, strict: bool = False) -> Confusion:
        """Return the outcome at a threshold: O(1) at the deployed one (None), else O(log n).

        `strict` flags `score > threshold`. The result then carries the next float up, which
        gives the same counts with `>=`.

        >>> m = StreamF1()
        >>> m.update_many([1, 0, 1], [0.9, 0.5, 0.5])
        >>> m.at().matrix, m.at(0.5, strict=True).matrix
        ([[0, 1], [0, 2]], [[1, 0], [1, 1]])
        """
        return self._mode.at(threshold, strict)

    def curve(self) -> Curve:
        """Return a snapshot of the outcome at every distinct score. O(n).

        >>> m = StreamF1()
        >>> m.update_many([1, 0, 1], [0.9, 0.5, 0.5])
        >>> m.curve().threshold.tolist(), m.curve().recall.tolist()
        ([0.5, 0.9], [1.0, 0.5])
        """
        return Curve._from_table(self._mode.histogram.table())

    def __repr__(self) -> str:
        return f"<StreamF1 of {self.n:,} rows: best {self.best()!r}, deployed {self.at()!r}>"
