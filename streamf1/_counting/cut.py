"""Running class totals on either side of one threshold."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from streamf1._counting.cells import NEG, POS, WIDE, tally, zeros
from streamf1.confusion import Confusion

# Both sides are summed, because `total - flagged` would lose a small remainder.
FLAGGED: Final = 0
PASSED: Final = WIDE


@final
@mypyc_attr(acyclic=True)
class Cut:
    def __init__(self, threshold: float) -> None:
        self.threshold = threshold
        self.cells = zeros(2 * WIDE)

    def change(self, score: float, side: i64, weight: float, rows: float, width: i64) -> None:
        at: i64 = FLAGGED if score >= self.threshold else PASSED
        tally(self.cells, at + side, weight, rows, width)

    def flagged(self, side: i64) -> float:
        return self.cells[FLAGGED + side]

    def total(self, side: i64) -> float:
        return self.cells[FLAGGED + side] + self.cells[PASSED + side]

    def confusion(self, unit: float) -> Confusion:
        cells = self.cells
        return Confusion(
            self.threshold,
            cells[FLAGGED + POS] / unit,
            cells[FLAGGED + NEG] / unit,
            cells[PASSED + POS] / unit,
            cells[PASSED + NEG] / unit,
        )
