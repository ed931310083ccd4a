"""A histogram that rounds scores as little as it must to stay within a number of bins."""

from __future__ import annotations

import math
from bisect import bisect_left
from typing import Final, final

import numpy as np
from mypy_extensions import i64, mypyc_attr

from streamf1._counting import table as tables
from streamf1._counting.cells import MARKED, NARROW, NEG, POS, SEVERAL
from streamf1._counting.cut import Cut
from streamf1._counting.grid import MAX_DROPPED_BITS, Grid
from streamf1._counting.histogram import NEGLIGIBLE, Histogram
from streamf1._counting.tree import NEVER
from streamf1._types import Bools, Floats, State

MIN_BINS: Final = 16
DEFAULT_BINS: Final = 65_536  # where memory must be bounded unless the user says otherwise
_MIN_CHUNK: Final = 2**18


@final
@mypyc_attr(acyclic=True)
class BoundedHistogram(Histogram):
    def __init__(self, threshold: float, max_bins: i64) -> None:
        super().__init__(threshold)
        self.tree.wait_from_floats = NEVER  # the count of bins must always be current
        self.max_bins = max_bins
        self.grid = Grid(0, threshold)
        # A coarse bin cannot be split again. So when decay has freed room, a finer histogram
        # starts beside this one, and replaces it once the rows that it missed have faded.
        self.successor: BoundedHistogram | None = None

    def add(self, score: float, side: i64, weight: float) -> None:
        self._add(self.bin_of(score), side, weight, score)
        if self.tree.bins > self.max_bins:
            self.load(self.table())
        if self.successor is not None:
            self.successor.add(score, side, weight)

    def bin_of(self, score: float) -> float:
        return self.grid.floor(score) if self.grid.dropped_bits > 0 else score

    def add_rows(self, is_positive: Bools, scores: Floats, weights: Floats | None) -> None:
        size = max(_MIN_CHUNK, int(self.max_bins))
        for start in range(0, len(scores), size):
            rows = slice(start, start + size)
            super().add_rows(
                is_positive[rows], scores[rows], None if weights is None else weights[rows]
            )

    def add_table(self, table: Floats) -> None:
        super().add_table(self._round(table))
        if self.successor is not None:
            self.successor.add_table(table)

    def load(self, table: Floats) -> None:
        if len(table) > self.max_bins:
            self.grid = self._finest_fit(table[:, 0])
            table = self._round(table)
        super().load(table)

    def at(self, threshold: float) -> Cut:
        return super().at(self.grid.ceil(threshold))

    def error_bound(self) -> float:
        """How much F1 could gain if one bin had all its positives above its negatives."""
        table = self.table()[::-1]
        if table.shape[1] == NARROW or self.deployed.total(POS) == 0.0:
            return 0.0
        tp = np.cumsum(table[:, POS])
        fp_above = np.cumsum(table[:, NEG]) - table[:, NEG]
        is_mixed = (table[:, -1] == SEVERAL) & (table[:, POS] > 0) & (table[:, NEG] > 0)
        ceiling = float((2 * tp / (tp + fp_above + tp[-1])).max(where=is_mixed, initial=0.0))
        gap = ceiling - self.best(1.0).confusion(1.0).f1
        return math.nextafter(gap, math.inf) if gap > 0.0 else 0.0

    def fade(self, factor: float) -> None:
        super().fade(factor)
        successor = self.successor
        if successor is not None:
            successor.fade(factor)
            successor.successor = None
        elif self.grid.dropped_bits > 0 and 4 * self.tree.bins <= self.max_bins:
            successor = self.successor = self._empty()
        if successor is not None and self._is_covered_by(successor):
            self.successor = None
            if successor.grid.dropped_bits < self.grid.dropped_bits:
                self.grid = successor.grid
                self.load(successor.table())

    def export(self) -> State:
        state = {**super().export(), "dropped_bits": int(self.grid.dropped_bits)}
        return state if self.successor is None else {**state, "successor": self.successor.export()}

    def absorb(self, state: State) -> None:
        if state["dropped_bits"] > self.grid.dropped_bits:
            self.grid = Grid(state["dropped_bits"], self.deployed.threshold)
        self.load(tables.combine(self._round(self.table()), self._round(state["bins"])))
        if "successor" in state:
            self.successor = self.successor or self._empty()
            self.successor.absorb(state["successor"])

    def _empty(self) -> BoundedHistogram:
        return BoundedHistogram(self.deployed.threshold, self.max_bins)

    def _is_covered_by(self, successor: BoundedHistogram) -> bool:
        return all(
            successor.deployed.total(side) >= (1 - NEGLIGIBLE) * self.deployed.total(side)
            for side in (POS, NEG)
        )

    def _round(self, table: Floats) -> Floats:
        if self.grid.dropped_bits == 0:
            return table
        edges = self.grid.floor_all(table[:, 0])
        return tables.collapse(table, edges, max(table.shape[1], MARKED))

    def _finest_fit(self, scores: Floats) -> Grid:
        coarser = range(int(self.grid.dropped_bits) + 1, MAX_DROPPED_BITS + 1)
        grids = [Grid(bits, self.deployed.threshold) for bits in coarser]

        def fits(grid: Grid) -> bool:
            edges = grid.floor_all(scores)
            return bool(np.count_nonzero(edges[1:] != edges[:-1]) < self.max_bins)

        return grids[0] if fits(grids[0]) else grids[bisect_left(grids, True, key=fits)]
