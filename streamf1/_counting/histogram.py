"""The score histogram: the tree, and the thresholds that it keeps current."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from streamf1._counting import table as tables
from streamf1._counting.best import Best
from streamf1._counting.cells import ERROR, NARROW, NEG, POS, ROWS, WIDE, fade, zeros
from streamf1._counting.cut import Cut
from streamf1._counting.sweep import Sweep
from streamf1._counting.tree import Tree
from streamf1._types import Bools, Floats, State

# Every beta that is followed costs each update a little.
_MAX_BETAS: Final = 8
# Fading drops at most this share of a class's weight at a time, and any weight below VANISHED.
NEGLIGIBLE: Final = 1e-10
VANISHED: Final = 1e-140
# Sums keep about 32 digits. When one has shrunk by 15 of them, its old errors come into view.
_MAX_SHRINKAGE: Final = 1e15
_WEIGHT_TOLERANCE: Final = 1e-12
# Rebuilding the tree pays for a batch that is large, both in itself and beside the tree.
MIN_BULK_ROWS: Final = 400
_BINS_PER_BULK_ROW: Final = 4


@mypyc_attr(acyclic=True)
class Histogram:
    """Weighted rows of two classes, by score. Weights are above 0."""

    def __init__(self, threshold: float) -> None:
        self.tree = Tree()
        self.deployed = Cut(threshold)
        self._bests: list[Best] = []
        self.needs_recount = False
        self._peaks = zeros(NARROW)  # by side: its highest total since the last load

    def add(self, score: float, side: i64, weight: float) -> None:
        self._add(score, side, weight, score)

    def _add(self, score: float, side: i64, weight: float, unrounded: float) -> None:
        if weight != 1.0:
            self._widen()
        self._change(score, side, weight, 1.0, unrounded)

    def bin_of(self, score: float) -> float:
        return score

    def remove(self, score: float, side: i64, weight: float) -> None:
        """Take away a row that is known to be held."""
        self._change(score, side, -weight, -1.0, score)
        if self.tree.width == WIDE:
            left = self.deployed.total(side)
            peak = self._peaks[side] = max(self._peaks[side], left + weight)
            if self.rows(side) == 0.0:
                self._peaks[side] = 0.0
            elif left * _MAX_SHRINKAGE < peak:
                self.needs_recount = True

    def weight_to_remove(self, score: float, side: i64, weight: float) -> float:
        """Match `weight` to the rows of this score and class; 0 if none of them can have it."""
        held = self.tree.read(score, side)
        if self.tree.width != WIDE:
            return 1.0 if weight == 1.0 and held > 0.0 else 0.0
        if self.tree.read(score, side + ROWS) == 1.0:
            return held if abs(held - weight) <= _WEIGHT_TOLERANCE * held else 0.0
        left = (held - weight) + self.tree.read(score, side + ERROR)
        return weight if left > 0.0 else 0.0

    def add_rows(self, is_positive: Bools, scores: Floats, weights: Floats | None) -> None:
        count = len(scores)
        if count >= MIN_BULK_ROWS and count * _BINS_PER_BULK_ROW >= self.tree.bins:
            self.add_table(tables.from_rows(is_positive, scores, weights))
            return
        flags = vec[float](is_positive.astype(float))
        values = vec[float](scores)
        amounts = vec[float]() if weights is None else vec[float](weights)
        for row in range(len(values)):
            side: i64 = POS if flags[row] != 0.0 else NEG
            self.add(values[row], side, amounts[row] if len(amounts) > 0 else 1.0)

    def add_table(self, table: Floats) -> None:
        self.load(tables.combine(self.table(), table))

    def table(self) -> Floats:
        return self.tree.table()

    def load(self, table: Floats) -> None:
        """Replace the contents."""
        self.tree.load(table)
        self._catch_up()

    def fade(self, factor: float) -> None:
        """Multiply every weight by `factor`, and drop the bins that no longer matter."""
        self._widen()
        leaves = self.tree.leaves()
        share = NEGLIGIBLE * factor / float(self.tree.bins + 1)
        positives, negatives = self.deployed.total(POS), self.deployed.total(NEG)
        # Precision sets negatives against positives, so rare positives make more of them matter.
        yardstick = min(negatives, max(positives, negatives * NEGLIGIBLE))
        least_pos = max(share * positives, VANISHED)
        least_neg = max(share * yardstick, VANISHED)
        for leaf in leaves:
            leaf.size = fade(leaf.cells, leaf.size, factor, least_pos, least_neg)
        self.tree.plant(leaves)
        self._catch_up()

    def error_bound(self) -> float:
        return 0.0

    def export(self) -> State:
        return {"bins": self.table()}

    def absorb(self, state: State) -> None:
        self.add_table(state["bins"])

    def at(self, threshold: float) -> Cut:
        if threshold == self.deployed.threshold:
            return self.deployed
        cut = Cut(threshold)
        self.tree.measure(cut)
        return cut

    def best(self, beta: float) -> Cut:
        for best in self._bests:
            if best.search.beta == beta:
                return best.cut()
        return self._follow(beta).cut()

    def rows(self, side: i64) -> float:
        """Count the rows of one class, whatever their weights."""
        return self.deployed.total(side + ROWS * i64(self.tree.width == WIDE))

    def sweep(self) -> Sweep:
        sweep = Sweep(self.deployed.total(POS), self.deployed.total(NEG))
        sweep.take_tree(self.tree, self.tree.root)
        return sweep

    def ks_threshold(self) -> float:
        sweep = Sweep(self.deployed.total(POS), self.deployed.total(NEG))
        sweep.seek_ks(self.tree, self.tree.root, 0.0)
        return sweep.ks_threshold()

    def _follow(self, beta: float) -> Best:
        if len(self._bests) < _MAX_BETAS:
            self._bests.append(Best(self.tree, beta, self.deployed.threshold))
            return self._bests[-1]
        # Bounds hold for any beta, and those of the nearest one are the tightest.
        nearest = self._bests[0]
        for best in self._bests:
            if abs(best.search.beta - beta) < abs(nearest.search.beta - beta):
                nearest = best
        nearest.search.beta = beta
        nearest.reset()
        return nearest

    def _catch_up(self) -> None:
        """Follow a tree that was rebuilt."""
        self.tree.measure(self.deployed)
        for best in self._bests:
            best.reset()
        self.needs_recount = False
        self._peaks = zeros(NARROW)

    def _widen(self) -> None:
        if self.tree.width != WIDE:
            self.load(tables.widen(self.table(), WIDE))

    def _change(
        self, score: float, side: i64, weight: float, rows: float, unrounded: float
    ) -> None:
        self.tree.change(score, side, weight, rows, unrounded)
        self.deployed.change(score, side, weight, rows, self.tree.width)
        for best in self._bests:
            best.change(score, side, weight, rows)
