"""Notices a row of totals at the end of a file."""

import math

import numpy as np

from streamf1.io.rows import Rows

# In fewer rows than this, the last can be the sum of the others by chance.
_MIN_ROWS_ABOVE_TOTALS = 8


class TotalsCheck:
    """A totals row is a third label, unless the rows above have one positive or none."""

    def __init__(self) -> None:
        self._rows = self._positives = 0
        self._sum = 0.0
        self._last = False, 0.0

    def add(self, rows: Rows) -> None:
        if len(rows.is_positive) and self._positives <= 2:
            self._rows += len(rows.is_positive)
            self._positives += int(np.count_nonzero(rows.is_positive))
            with np.errstate(over="ignore"):
                self._sum += float(rows.scores[0].sum())
            self._last = bool(rows.is_positive[-1]), float(rows.scores[0][-1])

    def is_last_row_a_total(self) -> bool:
        label, score = self._last
        is_sum = self._positives == 2 * label and math.isclose(2 * score, self._sum, rel_tol=1e-4)
        return is_sum and self._rows > _MIN_ROWS_ABOVE_TOTALS and score not in (0, 1)
