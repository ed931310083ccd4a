"""Cells in bulk: a table is a NumPy array with one cell per line, lowest score first."""

from typing import Final

import numpy as np
from librt.vecs import vec
from mypy_extensions import i64

from streamf1._counting.cells import (
    NARROW,
    NEG,
    POS,
    ROWS,
    WIDE,
    add_cell,
    set_mark,
    tally,
    zeros,
)
from streamf1._types import Bools, Floats

LINES_AT_ONCE: Final = 4096  # few enough to stay in the cache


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
    table = table.take(np.argsort(table[:, 0], kind="stable"), axis=0)
    is_distinct = (table[1:, 0] != table[:-1, 0]).all()
    return table if is_distinct else collapse(table, table[:, 0], table.shape[1])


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


def collapse(table: Floats, scores: Floats, width: i64) -> Floats:
    """Give the cells these sorted scores and this width, and add up those that share a score."""
    stride: i64 = table.shape[1]
    mark = (stride - 1) * i64(stride != NARROW)
    cells = zeros((int(np.count_nonzero(scores[1:] != scores[:-1])) + 1) * width)
    at = -width
    for first in range(0, len(table), LINES_AT_ONCE):
        lines = slice(first, first + LINES_AT_ONCE)
        source, keys = vec[float](table[lines].ravel()), vec[float](scores[lines].ravel())
        for line in range(len(keys)):
            is_new = at < 0 or keys[line] != cells[at]
            at += width * i64(is_new)
            cells[at] = keys[line]
            add_cell(cells, at, source, line * stride, width)
            if width != NARROW:
                set_mark(cells, at + width - 1, source[line * stride + mark], is_new)
    return as_table(cells, width)[: at // width + 1]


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
