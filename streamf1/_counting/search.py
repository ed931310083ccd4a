"""Looks outwards from one threshold for a better one.

With P positives, F-beta rises with the slope `J = tp / (fp + beta^2 P)`. A rival beats the
incumbent exactly when its gain, `extra tp - J * extra fp`, is above 0, so the search skips
every subtree whose bound on that gain falls short. Summing outwards from the incumbent keeps
even its lightest neighbours distinct from it.
"""

import math
from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from streamf1._counting.cells import NEG, POS
from streamf1._counting.cut import Cut
from streamf1._counting.lead import ABOVE, BELOW, Lead
from streamf1._counting.node import Node
from streamf1._counting.ranking import is_worth_flagging
from streamf1._counting.tree import BOUND, BOUND_SLOPE, Tree

# Gains this close, relative to the positives in them, are left for the counts to decide.
_SLACK: Final = 1e-11
_MAX_SLOPE_RISE: Final = 1.125
_DOWN: Final = -1
_UP: Final = 1


@final
@mypyc_attr(acyclic=True)
class Search:
    def __init__(self, tree: Tree, beta: float, incumbent: Cut) -> None:
        self.beta = beta
        self.incumbent = incumbent
        self.lead = Lead()
        self._tree = tree
        self._bounds = tree.add_search()
        self._slope = 0.0
        self._rival = 0.0
        self._rival_gain = 0.0
        # The class totals that the latest walk has passed.
        self._walked_tp = 0.0
        self._walked_fp = 0.0

    def find_rival(self) -> float:
        """Return a threshold that beats the incumbent, or else the incumbent's own."""
        cut = self.incumbent
        self._slope = cut.flagged(POS) / (cut.flagged(NEG) + self.beta * self.beta * cut.total(POS))
        self._rival = cut.threshold
        if not self.lead.holds_at(self._slope):
            self._rival_gain = 0.0
            self._survey(self._tree.root, 0, -math.inf, math.inf)
        return self._rival

    def _survey(
        self, node: Node, ring: i64, low: float, high: float
    ) -> tuple[float, float, float, float]:
        """Search a node on the incumbent's path. Return its class totals below, then above."""
        self.lead.set_range(ring, low, high)
        if node.is_leaf:
            return self._survey_leaf(node, ring)
        index = node.index_of(self.incumbent.threshold)
        low = node.cells[index * node.stride]
        if index + 1 < node.size:
            high = node.cells[(index + 1) * node.stride]
        fn, tn, tp, fp = self._survey(self._tree.enter(node, index), ring + 1, low, high)

        reach = fn - self._slope * tn + self._walk(node, index - 1, _DOWN, fn, tn)
        fn, tn = fn + self._walked_tp, tn + self._walked_fp
        self.lead.set_margin(ring, BELOW, -reach - _SLACK * fn, tn)
        reach = self._slope * fp - tp + self._walk(node, index + 1, _UP, tp, fp)
        tp, fp = tp + self._walked_tp, fp + self._walked_fp
        self.lead.set_margin(ring, ABOVE, -reach - _SLACK * tp, fp)
        return fn, tn, tp, fp

    def _survey_leaf(self, leaf: Node, ring: i64) -> tuple[float, float, float, float]:
        cells = leaf.cells
        stride = leaf.stride
        first = leaf.index_of(self.incumbent.threshold)
        is_held = first >= 0 and cells[first * stride] == self.incumbent.threshold
        first += i64(not is_held)

        lowest = fn = tn = 0.0
        for index in range(first - 1, i64(-1), -1):
            fn += cells[index * stride + POS]
            tn += cells[index * stride + NEG]
            if fn > lowest * tn:
                lowest = fn / tn if tn > 0.0 else math.inf
        highest = self._slope * _MAX_SLOPE_RISE if is_held else 0.0
        tp = fp = 0.0
        for index in range(first, leaf.size):
            tp += cells[index * stride + POS]
            fp += cells[index * stride + NEG]
            if tp < highest * fp:
                highest = tp / fp
        lowest *= 1.0 + _SLACK
        highest *= 1.0 - _SLACK
        self.lead.set_leaf(ring, lowest, self._slope, highest)

        if lowest >= self._slope:
            self._walk_leaf(leaf, first - 1, _DOWN, 0.0, 0.0)
        if highest <= self._slope:
            self._walk_leaf(leaf, first, _UP, 0.0, 0.0)
        return fn, tn, tp, fp

    def _walk(self, node: Node, index: i64, step: i64, tp: float, fp: float) -> float:
        """Try the children from `index` outwards, with `tp` and `fp` passed before them.

        Return a bound on how much gain they add to that of the starting point.
        """
        cells = node.cells
        stride = node.stride
        bounds = self._tree.width + self._bounds
        slope = self._slope
        sign = 1.0 if step == _DOWN else -1.0
        needed = self._rival_gain - sign * (tp - slope * fp) - _SLACK * tp
        peak = -math.inf
        positives = negatives = 0.0
        while 0 <= index < node.size:
            at = index * stride
            near_edge = sign * (positives - slope * negatives)
            pos, neg = cells[at + POS], cells[at + NEG]
            # Bounds are measured from a child's top, which is its far edge on the way up.
            to_top = 0.0 if step == _DOWN else slope * neg - pos
            slope_drop = max(cells[at + bounds + BOUND_SLOPE] - slope, 0.0)
            reach = to_top + min(cells[at + bounds + BOUND] + slope_drop * neg, pos)
            if near_edge + reach + _SLACK * (positives + pos) >= needed:
                reach = self._walk_child(node, index, step, tp + positives, fp + negatives)
                cells[at + bounds + BOUND] = reach - to_top + _SLACK * abs(to_top)
                cells[at + bounds + BOUND_SLOPE] = slope
                needed = self._rival_gain - sign * (tp - slope * fp) - _SLACK * tp
            peak = max(near_edge + reach, peak)
            positives += pos
            negatives += neg
            index += step
        self._walked_tp, self._walked_fp = positives, negatives
        return peak

    def _walk_child(self, node: Node, index: i64, step: i64, tp: float, fp: float) -> float:
        child = self._tree.enter(node, index)
        start = child.size - 1 if step == _DOWN else i64(0)
        if child.is_leaf:
            return self._walk_leaf(child, start, step, tp, fp)
        return self._walk(child, start, step, tp, fp)

    def _walk_leaf(self, leaf: Node, index: i64, step: i64, tp: float, fp: float) -> float:
        cells = leaf.cells
        stride = leaf.stride
        slope = self._slope
        sign = 1.0 if step == _DOWN else -1.0
        start_gain = sign * (tp - slope * fp)
        peak = positives = negatives = 0.0
        while 0 <= index < leaf.size:
            at = index * stride
            extra_tp, extra_fp = positives, negatives
            positives += cells[at + POS]
            negatives += cells[at + NEG]
            if step == _DOWN:
                extra_tp, extra_fp = positives, negatives
            peak = max(sign * (positives - slope * negatives), peak)
            gain = start_gain + sign * (extra_tp - slope * extra_fp)
            if gain + _SLACK * (tp + extra_tp) >= self._rival_gain and cells[at + POS] > 0.0:
                self._consider(cells[at], tp + extra_tp, fp + extra_fp, gain)
            index += step
        return peak

    def _consider(self, score: float, extra_tp: float, extra_fp: float, gain: float) -> None:
        cut = self.incumbent
        if score == cut.threshold:
            return
        lower_wins = extra_tp > 0.0 and is_worth_flagging(
            extra_tp, extra_fp, cut.flagged(POS), cut.flagged(NEG), cut.total(POS), self.beta
        )
        if lower_wins == (score < cut.threshold):
            self._rival = score
            self._rival_gain = max(gain, self._rival_gain)
