"""Which of two thresholds has the higher F-beta, decided on their counts."""

from fractions import Fraction
from typing import Final

# Sums of fractional weights that agree this closely differ only by rounding.
_ROUNDING: Final = 4e-15
_EXACT_FLOATS: Final = 2.0**53


def ties_or_beats(
    tp: float, fp: float, rival_tp: float, rival_fp: float, positives: float, beta: float
) -> bool:
    """Say whether `(tp, fp)` gives an F-beta at least as high as the rival's."""
    # F-beta rises with tp / (fp + beta^2 * positives).
    offset = beta * beta * positives
    ours = tp * (rival_fp + offset)
    theirs = rival_tp * (fp + offset)
    if abs(ours - theirs) > _ROUNDING * ours:
        return ours > theirs
    if tp % 1.0 + fp % 1.0 + rival_tp % 1.0 + rival_fp % 1.0 + positives % 1.0 != 0.0:
        return True
    if (beta * 4.0) % 1.0 == 0.0 and ours * 32.0 < _EXACT_FLOATS:
        return ours >= theirs
    exact = Fraction(beta) ** 2 * int(positives)
    return int(tp) * (int(rival_fp) + exact) >= int(rival_tp) * (int(fp) + exact)
