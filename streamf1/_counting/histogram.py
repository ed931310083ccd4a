"""The score histogram: the tree, and the thresholds that it keeps current."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from streamf1._arrays import Bools, Floats
from streamf1._counting import table as tables
from streamf1._counting.cells import ERROR, NARROW, NEG, POS, ROWS
from streamf1._counting.cut import Cut
from streamf1._counting.search import Search
from streamf1._counting.tree import Tree

# Every beta that is followed costs each update a little.
MAX_SEARCHES: Final = 8
_WEIGHT_TOLERANCE: Final = 1e-12
# Rebuilding the tree pays for a batch that is large, both in itself and beside the tree.
_MIN_BULK_ROWS: Final = 400
_BINS_PER_BULK_ROW: Final = 4


@mypyc_attr(acyclic=True)
class Histogram:
    """Weighted rows of two classes, by score. Weights are above 0."""

    def __init__(self, threshold: float) -> None:
        self.tree = Tree()
        self.deployed = Cut(threshold)
        self.searches: list[Search] = []

    def add(self, score: float, side: i64, weight: float) -> None:
        if weight != 1.0 and self.tree.width == NARROW:
            self.load(tables.widen(self.table()))
        self._change(score, side, weight, 1.0)

    def remove(self, score: float, side: i64, weight: float) -> None:
        """Take away a row that is known to be held."""
        self._change(score, side, -weight, -1.0)

    def holds(self, score: float, side: i64) -> bool:
        return self.tree.read(score, side) != 0.0

    def weight_to_remove(self, score: float, side: i64, weight: float) -> float:
        """Match `weight` to the rows of this score and class; 0 if none of them can have it."""
        held = self.tree.read(score, side)
        if self.tree.width == NARROW:
            return 1.0 if weight == 1.0 and held > 0.0 else 0.0
        if self.tree.read(score, side + ROWS) == 1.0:
            return held if abs(held - weight) <= _WEIGHT_TOLERANCE * held else 0.0
        left = (held - weight) + self.tree.read(score, side + ERROR)
        return weight if left > 0.0 else 0.0

    def add_rows(self, is_positive: Bools, scores: Floats, weights: Floats | None) -> None:
        count = len(scores)
        if count >= _MIN_BULK_ROWS and count * _BINS_PER_BULK_ROW >= self.tree.bins:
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
        return tables.as_table(self.tree.cells(), self.tree.width)

    def load(self, table: Floats) -> None:
        """Replace the contents."""
        self.tree.load(vec[float](table.ravel()), table.shape[1])
        self.tree.measure(self.deployed)
        for search in self.searches:
            search.reset()

    def at(self, threshold: float) -> Cut:
        if threshold == self.deployed.threshold:
            return self.deployed
        cut = Cut(threshold)
        self.tree.measure(cut)
        return cut

    def best(self, beta: float) -> Cut:
        for search in self.searches:
            if search.beta == beta:
                return search.best()
        return self._start_search(beta).best()

    def _start_search(self, beta: float) -> Search:
        if len(self.searches) < MAX_SEARCHES:
            self.searches.append(Search(self.tree, beta, self.deployed.threshold))
            return self.searches[-1]
        # Bounds hold for any beta, and those of the nearest one are the tightest.
        nearest = self.searches[0]
        for search in self.searches:
            if abs(search.beta - beta) < abs(nearest.beta - beta):
                nearest = search
        nearest.beta = beta
        nearest.reset()
        return nearest

    def _change(self, score: float, side: i64, weight: float, rows: float) -> None:
        self.tree.change(score, side, weight, rows)
        self.deployed.change(score, side, weight, rows, self.tree.width)
        for search in self.searches:
            search.change(score, side, weight, rows)
