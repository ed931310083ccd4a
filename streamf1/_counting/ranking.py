"""Which of two thresholds has the higher F-beta, decided on their counts."""

import math
from fractions import Fraction
from typing import Final

# Sums of fractional weights that agree this closely differ only by rounding.
_ROUNDING: Final = 1e-14
# Below this, products of whole counts and sixteenths are exact.
_EXACT_PRODUCTS: Final = 2.0**48


def is_worth_flagging(
    extra_tp: float, extra_fp: float, tp: float, fp: float, positives: float, beta: float
) -> bool:
    """Say whether F-beta stays at least as high when the extra rows are flagged too."""
    # It does if their own ratio reaches the slope, tp / (fp + beta^2 * positives).
    gain = extra_tp * (fp + beta * beta * positives)
    loss = extra_fp * tp
    if abs(gain - loss) > _ROUNDING * gain:
        return gain > loss
    if _is_whole(beta * 4.0) and gain < _EXACT_PRODUCTS and gain == loss:
        return True
    if not all(_is_whole(count) for count in (extra_tp, extra_fp, tp, fp, positives)):
        return True
    exact_gain = int(extra_tp) * (int(fp) + Fraction(beta) ** 2 * int(positives))
    return exact_gain >= int(extra_fp) * int(tp)


def _is_whole(number: float) -> bool:
    return math.floor(number) == number
