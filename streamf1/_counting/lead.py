"""A proof that the best threshold is still the best, which spares most searches."""

import math
from typing import Final, final

from librt.vecs import extend
from mypy_extensions import i64, mypyc_attr

from streamf1._counting.cells import POS, zeros

# The nodes on the path to the best score form nested rings around it, the widest first. Each
# has one record for its rivals below the best, and one for those above:
BELOW: Final = 0
ABOVE: Final = 3
_EDGE: Final = 0  # where the ring ends
_MARGIN: Final = 1  # how far the best gain is ahead of the rivals that only this ring holds
_NEGATIVES: Final = 2  # the negatives out to the edge: what a unit change of slope can cost
_RING: Final = 6


@final
@mypyc_attr(acyclic=True)
class Lead:
    """How much can happen before another threshold could catch up with the best one.

    A row changes the standing of two thresholds only if its score lies between them. So it
    spends the margins of the rings that cover its score, and leaves the inner ones alone.
    """

    def __init__(self) -> None:
        self._path = zeros(0)
        self._leaf: i64 = 0  # where the leaf's record is; it has edges only
        self._slope = 0.0
        # Within its own leaf, the best threshold wins at slopes between these two.
        self._min_slope = math.inf
        self._max_slope = 0.0

    def void(self) -> None:
        self._min_slope = math.inf

    def holds_at(self, slope: float) -> bool:
        if not self._min_slope < slope < self._max_slope:
            return False
        rise = slope - self._slope
        path = self._path
        for at in range(i64(0), self._leaf, _RING):
            below = path[at + BELOW + _MARGIN] + min(rise, 0.0) * path[at + BELOW + _NEGATIVES]
            above = path[at + ABOVE + _MARGIN] - max(rise, 0.0) * path[at + ABOVE + _NEGATIVES]
            if min(below, above) <= 0.0:
                return False
        return True

    def spend(self, score: float, side: i64, weight: float, is_above: bool) -> None:
        """Account for a row that counts against the best threshold."""
        cost = weight if side == POS else weight * self._max_slope
        path = self._path
        at: i64 = ABOVE if is_above else BELOW
        while at < len(path) and (score < path[at + _EDGE]) == is_above:
            if at >= self._leaf:
                self.void()
                return
            path[at + _MARGIN] -= cost
            at += _RING

    def set_range(self, ring: i64, low: float, high: float) -> None:
        if ring * _RING == len(self._path):
            self._path = extend(self._path, zeros(_RING))
        self._path[ring * _RING + BELOW + _EDGE] = low
        self._path[ring * _RING + ABOVE + _EDGE] = high

    def set_margin(self, ring: i64, direction: i64, margin: float, negatives: float) -> None:
        self._path[ring * _RING + direction + _MARGIN] = margin
        self._path[ring * _RING + direction + _NEGATIVES] = negatives

    def set_leaf(self, ring: i64, min_slope: float, slope: float, max_slope: float) -> None:
        self._leaf = ring * _RING
        self._min_slope = min_slope
        self._slope = slope
        self._max_slope = max_slope
