"""Rows in the order in which they will leave a window."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from streamf1._counting.cells import with_room
from streamf1._counting.table import as_table
from streamf1._types import Floats

# The columns of a row.
TIME: Final = 0
SCORE: Final = 1
SIDE: Final = 2
WEIGHT: Final = 3
ROW: Final = 4

REVERTED: Final = 0  # in place of a side
_MIN_ROOM: Final = 16 * ROW


@final
@mypyc_attr(acyclic=True)
class RowQueue:
    def __init__(self, rows: vec[float]) -> None:
        self.rows = rows
        self.start: i64 = 0
        self.end: i64 = len(rows)

    def push(self, time: float, score: float, side: i64, weight: float) -> None:
        if self.end == len(self.rows):
            self._reallocate()
        rows = self.rows
        at = self.end
        rows[at + TIME] = time
        rows[at + SCORE] = score
        rows[at + SIDE] = float(side)
        rows[at + WEIGHT] = weight
        self.end += ROW

    def drop_oldest(self) -> None:
        self.start += ROW
        if len(self.rows) > 4 * (self.end - self.start + _MIN_ROOM):
            self._reallocate()

    def mark_reverted(self, time: float, score: float, side: i64, weight: float) -> bool:
        """Find a row among times that never fall. Return False if there is none."""
        rows = self.rows
        low, high = self.start // ROW, self.end // ROW
        while low < high:
            middle = (low + high) // 2
            if rows[middle * ROW + TIME] < time:
                low = middle + 1
            else:
                high = middle
        at = low * ROW
        while at < self.end and rows[at + TIME] == time:
            row = rows[at + SCORE], rows[at + SIDE], rows[at + WEIGHT]
            if row == (score, float(side), weight):
                rows[at + SIDE] = REVERTED
                return True
            at += ROW
        return False

    def table(self) -> Floats:
        table = as_table(self.rows[self.start : self.end], ROW)
        return table.compress(table[:, SIDE] != REVERTED, axis=0)

    def _reallocate(self) -> None:
        used = self.end - self.start
        room = (used // (2 * ROW)) * ROW + _MIN_ROOM
        self.rows = with_room(self.rows[self.start : self.end], room)
        self.start = 0
        self.end = used
