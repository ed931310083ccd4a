"""Keeps the threshold with the best F-beta, for one beta.

With P positives, F-beta rises with the slope `J = tp / (fp + beta^2 P)`. A threshold beats
the current one exactly when its gain `tp - J * fp` is above `J * beta^2 P`, so the search
skips every subtree whose bound on that gain falls short.
"""

import math
from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from streamf1._counting.cells import NEG, POS
from streamf1._counting.cut import Cut
from streamf1._counting.lead import Lead, child_bound
from streamf1._counting.node import Node
from streamf1._counting.ranking import is_worth_flagging
from streamf1._counting.tree import BOUND, BOUND_SLOPE, Tree

# Gains within this share of P are compared on their counts, so rounding prunes no winner.
_SLACK: Final = 1e-11


@final
@mypyc_attr(acyclic=True)
class Search:
    def __init__(self, tree: Tree, beta: float, first_guess: float) -> None:
        self.beta = beta
        self._tree = tree
        self._bounds = tree.add_search()
        self._cut = Cut(first_guess)
        self._lead = Lead()
        self._is_current = False
        # The state of the scan in progress.
        self._positives = 0.0
        self._slope = 0.0
        self._needed = 0.0
        self._winner = math.inf
        self._winner_tp = 0.0
        self._winner_fp = 0.0
        # What lies between the winner and the scan, summed apart so that light rows still count.
        self._extra_tp = 0.0
        self._extra_fp = 0.0
        self.reset()

    def reset(self) -> None:
        """Catch up with a tree that was rebuilt, or with a new beta."""
        self._tree.measure(self._cut)
        self._lead.void()
        self._is_current = False

    def change(self, score: float, side: i64, weight: float, rows: float) -> None:
        """Follow a change to the tree."""
        cut = self._cut
        cut.change(score, side, weight, rows, self._tree.width)
        is_flagged = score >= cut.threshold
        if side == NEG and not is_flagged and rows > 0.0:
            return  # it changes neither the best F-beta nor the slope, and helps no rival
        self._is_current = False
        is_right = is_flagged == (side == POS)
        if is_right != (rows > 0.0):
            self._lead.spend(score, side, abs(weight))

    def best(self) -> Cut:
        if not self._is_current:
            self._refresh()
        return self._cut

    def _refresh(self) -> None:
        cut = self._cut
        self._is_current = True
        self._positives = cut.total(POS)
        self._winner = math.inf
        if self._positives > 0.0:
            self._slope = -1.0
            self._raise_slope(cut.flagged(POS), cut.flagged(NEG))
            if self._lead.holds_at(self._slope):
                return
            tree = self._tree
            self._scan(tree.root, 0.0, 0.0)
            bounds = tree.width + self._bounds
            self._lead.measure(tree, bounds, self._winner, self._slope, self._needed)
        else:
            self._lead.void()
        if self._winner != cut.threshold:
            cut.threshold = self._winner
            self._tree.measure(cut)

    def _raise_slope(self, tp: float, fp: float) -> None:
        offset = self.beta * self.beta * self._positives
        slope = tp / (fp + offset)
        if slope > self._slope:
            self._slope = slope
            self._needed = slope * offset - _SLACK * self._positives

    def _scan(self, node: Node, tp: float, fp: float) -> float:
        """Look for a winner in `node`, which has `tp` and `fp` above it; return its new bound.

        The slope may rise on the way. That only makes the bounds taken so far safer, and
        what was skipped less able to win, so one pass from the top is enough.
        """
        if node.is_leaf:
            return self._scan_leaf(node, tp, fp)
        cells = node.cells
        stride = node.stride
        bounds = self._tree.width + self._bounds
        slope = self._slope
        needed = self._needed - (tp - slope * fp)
        peak = positives = negatives = 0.0
        for index in range(node.size - 1, i64(-1), -1):
            at = index * stride
            reach = positives - slope * negatives + child_bound(cells, at, bounds, slope)
            if reach >= needed:
                child = self._tree.enter(node, index)
                bound = self._scan(child, tp + positives, fp + negatives)
                slope = self._slope
                needed = self._needed - (tp - slope * fp)
                cells[at + bounds + BOUND] = bound
                cells[at + bounds + BOUND_SLOPE] = slope
                reach = positives - slope * negatives + bound
            else:
                self._extra_tp += cells[at + POS]
                self._extra_fp += cells[at + NEG]
            peak = reach if reach > peak else peak
            positives += cells[at + POS]
            negatives += cells[at + NEG]
        return peak

    def _scan_leaf(self, leaf: Node, tp: float, fp: float) -> float:
        cells = leaf.cells
        stride = leaf.stride
        slope = self._slope
        needed = self._needed - (tp - slope * fp)
        peak = positives = negatives = 0.0
        for index in range(leaf.size - 1, i64(-1), -1):
            at = index * stride
            positives += cells[at + POS]
            negatives += cells[at + NEG]
            self._extra_tp += cells[at + POS]
            self._extra_fp += cells[at + NEG]
            gain = positives - slope * negatives
            peak = gain if gain > peak else peak
            if gain >= needed and cells[at + POS] > 0.0:
                self._consider(cells[at], tp + positives, fp + negatives)
                slope = self._slope
                needed = self._needed - (tp - slope * fp)
        return peak

    def _consider(self, score: float, tp: float, fp: float) -> None:
        # Scores come highest first, so taking ties leaves the lowest of them.
        if self._winner == math.inf or is_worth_flagging(
            self._extra_tp,
            self._extra_fp,
            self._winner_tp,
            self._winner_fp,
            self._positives,
            self.beta,
        ):
            self._winner = score
            self._winner_tp = tp
            self._winner_fp = fp
            self._extra_tp = self._extra_fp = 0.0
            self._raise_slope(tp, fp)
