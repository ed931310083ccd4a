"""A proof that the best threshold is still the best, which spares most searches."""

import math
from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64, mypyc_attr

from streamf1._counting.cells import NEG, POS, zeros
from streamf1._counting.node import Node
from streamf1._counting.tree import BOUND, BOUND_SLOPE, Tree

# One record for each node on the path from the root to the best score:
_LOW: Final = 0  # the range of scores that the node covers
_HIGH: Final = 1
_MARGIN: Final = 2  # how far the best gain is ahead of the node's other children
_NEGATIVES: Final = 3  # the node's negatives: what a unit change of slope can cost
_RECORD: Final = 4

_MAX_SLOPE_RISE: Final = 1.125
_SLOPE_ROUNDING: Final = 1e-12


def child_bound(cells: vec[float], at: i64, bounds: i64, slope: float) -> float:
    """Bound `tp - slope * fp` over the thresholds within the child whose cell is at `at`."""
    slope_drop = cells[at + bounds + BOUND_SLOPE] - slope
    bound = cells[at + bounds + BOUND] + (slope_drop if slope_drop > 0.0 else 0.0) * cells[at + NEG]
    positives = cells[at + POS]
    return bound if bound < positives else positives


@final
@mypyc_attr(acyclic=True)
class Lead:
    """How much can happen before another threshold could catch up with the best one.

    A row changes the standing of two thresholds only if its score lies between them. So it
    spends the margin of the nodes that cover its score, and leaves the deeper ones alone.
    """

    def __init__(self) -> None:
        self._path = zeros(0)
        self._slope = 0.0
        # Within its own leaf, the best threshold wins at slopes between these two.
        self._min_slope = math.inf
        self._max_slope = 0.0

    def void(self) -> None:
        self._min_slope = math.inf

    def holds_at(self, slope: float) -> bool:
        if not self._min_slope < slope < self._max_slope:
            return False
        drift = abs(slope - self._slope)
        path = self._path
        for at in range(i64(0), len(path), _RECORD):
            if path[at + _MARGIN] <= drift * path[at + _NEGATIVES]:
                return False
        return True

    def spend(self, score: float, side: i64, weight: float) -> None:
        """Account for a row that counts against the best threshold."""
        cost = weight if side == POS else weight * self._max_slope
        path = self._path
        for at in range(i64(0), len(path), _RECORD):
            if not path[at + _LOW] <= score < path[at + _HIGH]:
                return
            path[at + _MARGIN] -= cost
        self.void()  # the row is in the best threshold's own leaf

    def measure(self, tree: Tree, bounds: i64, best: float, slope: float, needed: float) -> None:
        """Take the margins just after a search. Rivals need a gain of `needed` to compete."""
        self._slope = slope
        path = self._path
        level: i64 = 0
        low = -math.inf
        high = math.inf
        node = tree.root
        while True:
            if level == len(path):
                path = self._path = extend(path, zeros(_RECORD))
            path[level + _LOW] = low
            path[level + _HIGH] = high
            if node.is_leaf:
                break
            cells = node.cells
            stride = node.stride
            chosen = node.index_of(best)
            rival = -math.inf
            gain = gain_above_chosen = negatives = 0.0
            for index in range(node.size - 1, i64(-1), -1):
                at = index * stride
                if index == chosen:
                    gain_above_chosen = gain
                else:
                    reach = gain + child_bound(cells, at, bounds, slope)
                    rival = reach if reach > rival else rival
                gain += cells[at + POS] - slope * cells[at + NEG]
                negatives += cells[at + NEG]
            path[level + _MARGIN] = needed - rival
            path[level + _NEGATIVES] = negatives
            needed -= gain_above_chosen
            if chosen > 0:
                low = cells[chosen * stride]
            if chosen + 1 < node.size:
                high = cells[(chosen + 1) * stride]
            node = tree.enter(node, chosen)
            level += _RECORD
        path[level + _MARGIN] = math.inf
        if len(path) > level + _RECORD:
            self._path = path[: level + _RECORD]
        self._measure_leaf(node, node.index_of(best))

    def _measure_leaf(self, leaf: Node, best: i64) -> None:
        # Summing outwards from the best keeps light neighbours distinct from it.
        cells = leaf.cells
        stride = leaf.stride
        lowest = tp = fp = 0.0
        for index in range(best - 1, i64(-1), -1):
            tp += cells[index * stride + POS]
            fp += cells[index * stride + NEG]
            if tp > lowest * fp:
                lowest = tp / fp if fp > 0.0 else math.inf
        highest = self._slope * _MAX_SLOPE_RISE
        tp = fp = 0.0
        for index in range(best, leaf.size):
            tp += cells[index * stride + POS]
            fp += cells[index * stride + NEG]
            if tp < highest * fp:
                highest = tp / fp
        self._min_slope = lowest * (1.0 + _SLOPE_ROUNDING)
        self._max_slope = highest * (1.0 - _SLOPE_ROUNDING)
