"""The edges that scores are rounded down to, when there are too many to keep."""

import math
import sys
from typing import Final, final

import numpy as np
from librt.strings import BytesWriter, write_f64_le
from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from streamf1._types import Floats

# With this many bits dropped, at most seven edges are left.
MAX_DROPPED_BITS: Final = 62
_INFINITY_BITS: Final = 0x7FF0_0000_0000_0000
_FRACTION_BITS: Final = 0x000F_FFFF_FFFF_FFFF
_LOWEST: Final = -sys.float_info.max
# The worth of a float's last bit, by its exponent field.
_LAST_PLACES: Final = vec[float]([math.ldexp(1.0, max(field, 1) - 1075) for field in range(2047)])


@final
@mypyc_attr(acyclic=True)
class Grid:
    """Floats whose lowest bits are 0, plus the deployed threshold.

    Between 0.5 and 1 the grid is mirrored, to be as fine near 1 as near 0. Each grid contains
    all coarser ones, so rounding in steps gives the same edge as rounding at once.
    """

    def __init__(self, dropped_bits: i64, deployed: float) -> None:
        self.dropped_bits = dropped_bits
        self._deployed = deployed
        self._scratch = BytesWriter()

    def floor(self, score: float) -> float:
        edge = self._snap(score, False)
        if edge < self._deployed <= score:
            return self._deployed
        return edge if edge > _LOWEST else _LOWEST

    def ceil(self, threshold: float) -> float:
        if math.isinf(threshold) or self.floor(threshold) == threshold:
            return threshold
        edge = self._snap(threshold, True)
        return self._deployed if threshold < self._deployed < edge else edge

    def floor_all(self, scores: Floats) -> Floats:
        edges = vec[float](np.ascontiguousarray(scores))
        for index in range(len(edges)):
            edges[index] = self.floor(edges[index])
        return np.frombuffer(memoryview(edges))

    def _snap(self, score: float, is_upward: bool) -> float:
        if score < 0.0:
            return 0.0 - self._snap_size(-score, not is_upward)
        if score < 0.5:
            return min(self._snap_size(score, is_upward), 0.5)
        if score < 1.0:
            return max(1.0 - self._snap_size(1.0 - score, not is_upward), 0.5)
        return max(self._snap_size(score, is_upward), 1.0)

    def _snap_size(self, size: float, is_upward: bool) -> float:
        scratch = self._scratch
        scratch.truncate(0)
        write_f64_le(scratch, size)
        bits: i64 = 0
        first = (self.dropped_bits >> 3) * i64(not is_upward)
        for at in range(first, i64(8)):  # `getvalue` would allocate, and double the cost
            bits |= i64(scratch[at]) << (8 * at)
        step = i64(1) << self.dropped_bits
        kept = bits & -step
        if is_upward and kept != bits:
            if kept >= _INFINITY_BITS - step:
                return math.inf
            kept += step
        exponent = kept >> 52
        leading_bit = i64(exponent > 0) << 52
        return float((kept & _FRACTION_BITS) | leading_bit) * _LAST_PLACES[exponent]
