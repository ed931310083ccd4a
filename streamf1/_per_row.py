"""The methods of `StreamF1` that a loop calls for every row.

They are compiled, because a Python call costs a tenth of an arrival.
"""

from typing import SupportsFloat

from mypy_extensions import mypyc_attr

from streamf1._modes.mode import Mode
from streamf1._types import Time
from streamf1.confusion import Confusion


@mypyc_attr(allow_interpreted_subclasses=True)
class PerRow:
    _mode: Mode

    def update(
        self,
        y_true: object,
        y_score: SupportsFloat,
        weight: SupportsFloat = 1.0,
        time: Time | None = None,
    ) -> None:
        """Add one row. O(log n).

        The score is any finite number. The weight is finite and not negative. The time
        matters to a window or half-life that is a timedelta. It is a datetime (naive means
        UTC), a NumPy datetime or epoch seconds; with none given, it is now.
        """
        self._mode.update(y_true, y_score, weight, time)

    def best(self, beta: SupportsFloat = 1.0) -> Confusion:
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

    def at(self, threshold: SupportsFloat | None = None, strict: object = False) -> Confusion:
        """Return the outcome at a threshold: O(1) at the deployed one (None), else O(log n).

        `strict` flags `score > threshold`. The result then carries the next float up, which
        gives the same counts with `>=`. Once `max_bins` rounds, a threshold other than the
        deployed one moves up to the next bin edge, and the result carries that edge.

        >>> m = StreamF1()
        >>> m.update_many([1, 0, 1], [0.9, 0.5, 0.5])
        >>> m.at().matrix, m.at(0.5, strict=True).matrix
        ([[0, 1], [0, 2]], [[1, 0], [1, 1]])
        """
        return self._mode.at(threshold, strict)
