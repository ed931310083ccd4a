"""Cells in bulk: a table is a NumPy array with one cell per line, lowest score first."""

import numpy as np
from librt.vecs import vec
from mypy_extensions import i64

from streamf1._counting.cells import (
    NARROW,
    NEG,
    POS,
    ROWS,
    SEVERAL,
    WIDE,
    add_cell,
    tally,
    zeros,
)
from streamf1._types import Bools, Floats


def as_table(cells: vec[float], width: int) -> Floats:
    """View packed cells as a read-only table."""
    return np.frombuffer(memoryview(cells)).reshape(-1, width)


def from_rows(is_positive: Bools, scores: Floats, weights: Floats | None) -> Floats:
    """Total rows by score. No weight may be 0."""
    if weights is None:
        return _count_rows(is_positive, scores)
    order = np.argsort(scores)
    ascending = np.sort(scores)
    ordered = vec[float](ascending)
    signed_weights = vec[float](np.where(is_positive, weights, -weights)[order])
    cells = zeros((int(np.count_nonzero(ascending[1:] != ascending[:-1])) + 1) * WIDE)
    at: i64 = -WIDE
    for row in range(len(ordered)):
        if row == 0 or ordered[row] != cells[at]:
            at += WIDE
            cells[at] = cells[at + WIDE - 1] = ordered[row]
        weight = signed_weights[row]
        tally(cells, at + NEG - i64(weight > 0.0), abs(weight), 1.0, WIDE)
    return as_table(cells, WIDE)[: at // WIDE + 1]


def combine(first: Floats, second: Floats) -> Floats:
    """Add two tables."""
    first, second = widen(first, second.shape[1]), widen(second, first.shape[1])
    if not len(first) or not len(second):
        return first if len(first) else second
    table = np.concatenate((first, second))
    # A stable sort finds the two sorted runs and only merges them.
    return collapse(table.take(np.argsort(table[:, 0], kind="stable"), axis=0))


def widen(table: Floats, width: int) -> Floats:
    """Give the cells at least this width."""
    if table.shape[1] >= width:
        return table
    wide = np.zeros((len(table), width))
    wide[:, :NARROW] = table[:, :NARROW]
    if width == WIDE:
        wide[:, POS + ROWS : NEG + ROWS + 1] = table[:, POS : NEG + 1]
    wide[:, -1] = table[:, 0 if table.shape[1] == NARROW else -1]
    return wide


def collapse(table: Floats) -> Floats:
    """Add up neighbouring cells that have the same score."""
    if not (table[1:, 0] == table[:-1, 0]).any():
        return table
    width: i64 = table.shape[1]
    cells = vec[float](table.ravel())
    last: i64 = 0
    for index in range(i64(1), len(table)):
        at = index * width
        if cells[at] == cells[last]:
            add_cell(cells, last, cells, at, width)
            if width != NARROW and cells[last + width - 1] != cells[at + width - 1]:
                cells[last + width - 1] = SEVERAL
        else:
            last += width
            for column in range(width):
                cells[last + column] = cells[at + column]
    return as_table(cells, width)[: last // width + 1]


def _count_rows(is_positive: Bools, scores: Floats) -> Floats:
    # Sorting values is several times faster than sorting indices, so sort all scores, then
    # sort the rarer class alone and find where its scores fall.
    ordered = np.sort(scores)
    is_last = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[:-1], ordered[1:], out=is_last[:-1])
    if is_last.all():
        distinct, rows = ordered, np.ones(1)
    else:
        ends = np.flatnonzero(is_last)
        distinct, rows = ordered[ends], np.diff(ends, prepend=-1)
    rare, common, is_rare = POS, NEG, is_positive
    if 2 * np.count_nonzero(is_positive) > len(scores):
        rare, common, is_rare = NEG, POS, ~is_positive
    places = np.searchsorted(distinct, np.sort(scores.compress(is_rare)))
    rare_rows = np.bincount(places, minlength=len(distinct))
    table = np.empty((len(distinct), NARROW))
    table[:, 0] = distinct
    table[:, rare] = rare_rows
    np.subtract(rows, rare_rows, out=table[:, common])
    return table
