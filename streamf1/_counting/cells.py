"""The cell: a run of floats that totals both classes for one score, or one range of scores.

A narrow cell is `score, positives, negatives`. It serves while every weight is 1, when
sums are exact and a class's weight is also its number of rows. A wide cell adds, for each
class, the rounding error of the sum and the number of rows, so that rows of any weight
can leave without a trace.

A marked cell is a narrow one for scores that were rounded. Like a wide one, it ends with the
one score that its rows had before rounding, or else with SEVERAL.
"""

import math
from typing import Final

from librt.vecs import extend, vec
from mypy_extensions import i64

# A class is named by the column that holds its weight, and called a `side`.
POS: Final = 1
NEG: Final = 2
# Distances from a side's weight, in wide cells.
ERROR: Final = 2
ROWS: Final = 4

SEVERAL: Final = math.inf

NARROW: Final = 3
MARKED: Final = 4
WIDE: Final = 8

_ZEROS: Final = vec[float]([0.0] * 2048)


def zeros(length: i64) -> vec[float]:
    # Copying is many times faster than unpacking a list, and leaves grow all the time.
    if length <= len(_ZEROS):
        return _ZEROS[:length]
    cells = vec[float](capacity=length)
    while len(cells) < length:
        cells = extend(cells, _ZEROS[: length - len(cells)])
    return cells


def with_room(cells: vec[float], room: i64) -> vec[float]:
    """Return a copy that ends in `room` zeros."""
    return extend(extend(vec[float](capacity=len(cells) + room), cells), zeros(room))


def tally(cells: vec[float], at: i64, weight: float, rows: float, width: i64) -> None:
    """Add `rows` rows that weigh `weight` in all to the side at `at`. Negatives take away."""
    if width != WIDE:
        cells[at] += weight
    else:
        _tally_wide(cells, at, weight, 0.0, rows)


def add_cell(cells: vec[float], at: i64, source: vec[float], start: i64, width: i64) -> None:
    """Add both sides of the cell at `source[start]` to the cell at `cells[at]`."""
    if width != WIDE:
        cells[at + POS] += source[start + POS]
        cells[at + NEG] += source[start + NEG]
        return
    for side in range(i64(POS), i64(NEG + 1)):
        index = start + side
        if source[index + ROWS] != 0.0:
            _tally_wide(
                cells, at + side, source[index], source[index + ERROR], source[index + ROWS]
            )


def set_mark(cells: vec[float], at: i64, unrounded: float, is_first: bool) -> None:
    """Note the score that a cell's newest rows had before rounding."""
    cells[at] = unrounded if is_first or cells[at] == unrounded else SEVERAL


def clear_cell(cells: vec[float], at: i64, width: i64) -> None:
    """Zero the totals of a cell, and keep its score."""
    for index in range(at + 1, at + width):
        cells[index] = 0.0


def fade(cells: vec[float], count: i64, factor: float, least_pos: float, least_neg: float) -> i64:
    """Scale the weights of wide cells, and drop those left too light. Return how many stay."""
    kept: i64 = 0
    for at in range(i64(0), count * WIDE, WIDE):
        cells[kept] = cells[at]
        cells[kept + WIDE - 1] = cells[at + WIDE - 1]
        for side in range(i64(POS), i64(NEG + 1)):
            weight = cells[at + side] * factor
            stays = float(i64(weight > (least_pos if side == POS else least_neg)))
            cells[kept + side] = weight * stays
            cells[kept + side + ERROR] = cells[at + side + ERROR] * factor * stays + 0.0  # no -0
            cells[kept + side + ROWS] = cells[at + side + ROWS] * stays
        kept += WIDE * i64(cells[kept + POS] + cells[kept + NEG] > 0.0)
    return kept // WIDE


def _tally_wide(cells: vec[float], at: i64, weight: float, error: float, rows: float) -> None:
    rows += cells[at + ROWS]
    cells[at + ROWS] = rows
    if rows == 0.0:
        cells[at] = 0.0
        cells[at + ERROR] = 0.0
        return
    # Knuth's two-sum keeps about 32 digits, so the rounded total does not depend on order.
    before = cells[at]
    rough = before + weight
    absorbed = rough - before
    error += cells[at + ERROR] + ((before - (rough - absorbed)) + (weight - absorbed))
    total = rough + error
    cells[at] = total
    cells[at + ERROR] = error - (total - rough)
