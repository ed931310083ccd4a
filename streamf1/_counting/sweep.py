"""The figures that take one pass over all bins, from the highest score down."""

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from streamf1._counting.cells import NEG, POS
from streamf1._counting.node import Node
from streamf1._counting.table import LINES_AT_ONCE
from streamf1._counting.tree import Tree
from streamf1._types import Floats

# KS values this close differ only by rounding, and the lower threshold wins the tie.
_ROUNDING: Final = 1e-15
_SLACK: Final = 1e-9  # on a bound, whose sums were taken in another order


@final
@mypyc_attr(acyclic=True)
class Sweep:
    def __init__(self, positives: float, negatives: float) -> None:
        self._positives = positives
        self._negatives = negatives
        self._tp = 0.0
        self._fp = 0.0
        self._precisions = 0.0  # summed over the positives
        self._misranked = 0.0  # pairs with the negative above the positive; a tie is half
        self._separation = -math.inf  # KS times both class totals
        self._ks_threshold = math.inf

    def average_precision(self) -> float:
        return self._precisions / self._tp if self._tp > 0.0 else math.nan

    def roc_auc(self) -> float:
        pairs = self._tp * self._fp
        return 1.0 - self._misranked / pairs if pairs > 0.0 else math.nan

    def ks_threshold(self) -> float:
        return self._ks_threshold if self._tp > 0.0 else math.inf

    def take_tree(self, tree: Tree, node: Node) -> None:
        if node.is_leaf:
            self.take(node.cells, node.size, node.stride)
            return
        for index in range(node.size - 1, i64(-1), -1):
            if node.cells[index * node.stride + POS] > 0.0:
                self.take_tree(tree, tree.enter(node, index))
            else:  # negatives alone only move the count on
                self._fp += node.cells[index * node.stride + NEG]

    def seek_ks(self, tree: Tree, node: Node, reached: float) -> None:
        """Like `take_tree`, but for the KS threshold alone, so most children can be passed over.

        `reached` is a separation that some threshold is known to have.
        """
        if node.is_leaf:
            self.take(node.cells, node.size, node.stride)
            return
        cells, positives, negatives = node.cells, self._positives, self._negatives
        tp, fp = self._tp, self._fp
        for index in range(node.size - 1, i64(-1), -1):
            tp += cells[index * node.stride + POS]
            fp += cells[index * node.stride + NEG]
            reached = max(tp * negatives - fp * positives, reached)
        for index in range(node.size - 1, i64(-1), -1):
            pos, neg = cells[index * node.stride + POS], cells[index * node.stride + NEG]
            ceiling = (self._tp + pos + _SLACK * positives) * negatives - self._fp * positives
            if pos > 0.0 and ceiling >= max(reached, self._separation):
                self.seek_ks(tree, tree.enter(node, index), reached)
            else:
                self._tp += pos
                self._fp += neg

    def take_table(self, table: Floats) -> None:
        for end in range(len(table), 0, -LINES_AT_ONCE):
            lines = table[max(end - LINES_AT_ONCE, 0) : end]
            self.take(vec[float](lines.ravel()), len(lines), table.shape[1])

    def take(self, cells: vec[float], count: i64, stride: i64) -> None:
        """Pass over cells that lie below all those taken so far."""
        positives, negatives = self._positives, self._negatives
        rounding = _ROUNDING * positives * negatives
        tp, fp = self._tp, self._fp
        separation, threshold = self._separation, self._ks_threshold
        precisions = misranked = 0.0
        for index in range(count - 1, i64(-1), -1):
            at = index * stride
            pos, neg = cells[at + POS], cells[at + NEG]
            misranked += pos * (fp + 0.5 * neg)
            tp += pos
            fp += neg
            precisions += pos * tp / (tp + fp)
            apart = tp * negatives - fp * positives
            if apart + rounding >= separation:
                separation, threshold = max(apart, separation), cells[at]
        self._tp, self._fp = tp, fp
        self._separation, self._ks_threshold = separation, threshold
        self._precisions += precisions
        self._misranked += misranked
