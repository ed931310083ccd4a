"""The online evaluator: the documented face of the compiled core."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import SupportsFloat

from numpy.typing import ArrayLike

from streamf1._modes.choose import choose_mode
from streamf1._modes.settings import Settings
from streamf1._per_row import PerRow
from streamf1._rows.labels import Labels
from streamf1._saving import evaluators
from streamf1._saving.saveable import Saveable
from streamf1._types import State, Time
from streamf1.curve import Curve
from streamf1.results import Trace

Times = ArrayLike | Sequence[datetime] | Time

# An object of its own, so that reports can tell it from a 0.5 that the user gave.
_ASSUMED_THRESHOLD = float("0.5")


class StreamF1(Saveable, PerRow):  # in this order, or mypyc's way of pickling would win
    """Evaluates a binary classifier row by row, and keeps its exact best-F1 threshold.

    A row is flagged when `score >= threshold`. Bad input raises ValueError or TypeError and
    changes nothing. In the costs given below, n is the number of distinct scores held.

    Args:
        threshold: The cut that is deployed, which `at()` reports.
        pos_label: The positive label. Bools, 0/1 and -1/+1 need none.
        neg_label: The negative label; by default, the first other label seen.
            A third label is refused.
        window: Count only the last so many rows, or with a timedelta, the rows with
            `time > clock - window`. The clock is the latest time seen.
        half_life: Halve each row's weight every so many rows, or every timedelta.
        max_bins: Hold at most this many scores, by rounding them down when there are more.
            See `error_bound`. It combines with `half_life`, not with `window`.

    >>> m = StreamF1()
    >>> for label, score in [(0, 0.95), (1, 0.7), (1, 0.4), (0, 0.2)]:
    ...     m.update(label, score)
    >>> m.best().threshold, m.best().f1, m.at().f1
    (0.4, 0.8, 0.5)
    """

    _KIND = "StreamF1"
    _SAVED_ATTRIBUTES = ("_settings", "_mode")

    def __init__(
        self,
        *,
        threshold: float = _ASSUMED_THRESHOLD,
        pos_label: object = None,
        neg_label: object = None,
        window: int | timedelta | None = None,
        half_life: int | timedelta | None = None,
        max_bins: int | None = None,
    ) -> None:
        is_assumed = threshold is _ASSUMED_THRESHOLD
        self._settings = Settings(threshold, window, half_life, max_bins, is_assumed)
        self._mode = choose_mode(self._settings, Labels(pos_label, neg_label))

    @property
    def threshold(self) -> float:
        """The deployed threshold."""
        return self._settings.threshold

    @property
    def window(self) -> int | timedelta | None:
        """The window, in rows or as a duration."""
        return self._settings.window

    @property
    def half_life(self) -> int | timedelta | None:
        """The half-life, in rows or as a duration."""
        return self._settings.half_life

    @property
    def max_bins(self) -> int | None:
        """The limit on the number of scores held."""
        return self._settings.max_bins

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
        """The number of rows accepted, less those reverted or expired. Decay never lowers it."""
        return self._mode.n

    @property
    def n_late(self) -> int:
        """The number of rows that were already too old for the time window when they came."""
        return self._mode.n_late

    @property
    def error_bound(self) -> float:
        """How far the true best F1 may lie above `best().f1`: 0 until `max_bins` rounds. O(n)."""
        return self._mode.histogram.error_bound()

    def update_many(
        self,
        y_true: ArrayLike,
        y_score: ArrayLike,
        weight: ArrayLike | None = None,
        time: Times | None = None,
    ) -> None:
        """Add rows from lists, or from NumPy, pandas, Polars or Arrow columns: all, or none.

        `time` is a column too, or one time for all. O(log n) a row, and faster than a loop.

        >>> m = StreamF1(pos_label="fraud")
        >>> m.update_many(["fraud", "ok"], [0.9, 0.2])
        >>> m.n
        2
        """
        self._mode.update_many(y_true, y_score, weight, time)

    def trace(
        self,
        y_true: ArrayLike,
        y_score: ArrayLike,
        weight: ArrayLike | None = None,
        time: Times | None = None,
    ) -> Trace:
        """Add rows as `update_many` does, and return the best F1 and threshold after each.

        >>> StreamF1().trace([0, 1, 1], [0.5, 0.9, 0.4]).threshold.tolist()
        [inf, 0.9, 0.4]
        """
        return Trace(*self._mode.trace(y_true, y_score, weight, time))

    def revert(
        self, y_true: object, y_score: SupportsFloat, weight: float = 1.0, time: Time | None = None
    ) -> None:
        """Take back a row, given as it was to `update`. A row that is not held is refused.

        A time window needs the row's time, and ignores a row that has expired. A window of
        rows, a half-life and `max_bins` allow no reverting. O(log n).

        >>> m = StreamF1()
        >>> m.update(1, 0.9)
        >>> m.revert(1, 0.9)
        >>> m.n
        0
        """
        self._mode.revert(y_true, y_score, weight, time)

    def curve(self) -> Curve:
        """Return a snapshot of the outcome at every distinct score. O(n).

        >>> m = StreamF1()
        >>> m.update_many([1, 0, 1], [0.9, 0.5, 0.5])
        >>> m.curve().threshold.tolist(), m.curve().recall.tolist()
        ([0.5, 0.9], [1.0, 0.5])
        """
        return Curve(self._mode.histogram.table(), self._mode.unit, self.best())

    def advance(self, time: Time) -> None:
        """Move the clock forward while no rows come, so that old ones expire or fade.

        >>> m = StreamF1(window=timedelta(minutes=1))
        >>> m.update(1, 0.9, time=0)
        >>> m.advance(60)
        >>> m.n
        0
        """
        self._mode.advance(time)

    def merge(self, other: "StreamF1") -> None:
        """Add all that `other` has seen, and leave `other` as it is. O(n).

        Both need the same settings and labels, and no window or half-life in rows.

        >>> east, west = StreamF1(), StreamF1()
        >>> east.update(1, 0.9)
        >>> west.update(0, 0.2)
        >>> east.merge(west)
        >>> east.at().matrix
        [[1, 0], [0, 1]]
        """
        if not isinstance(other, StreamF1):
            raise TypeError(f"cannot merge a {type(other).__name__} into a StreamF1")
        self._settings.check_merge(other._settings)
        labels = self._mode.labels.merged(other._mode.labels)
        self._mode.absorb(other._mode.export())
        self._mode.labels = labels
        self._settings.is_threshold_assumed &= other._settings.is_threshold_assumed

    def _export(self) -> State:
        return {"kind": self._KIND, **evaluators.export(self._settings, self._mode)}

    def _restore(self, state: State) -> None:
        self._settings, self._mode = evaluators.restore(state)

    def __repr__(self) -> str:
        return f"<StreamF1 of {self.n:,} rows: best {self.best()!r}, deployed {self.at()!r}>"
