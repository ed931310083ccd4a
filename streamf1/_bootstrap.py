"""The best F1 of resampled rows, drawn from the histogram.

Each row is drawn a Poisson(1) number of times. Sums of such draws are Poisson too, so a run of
bins in which the best threshold cannot lie is drawn as one.
"""

import numpy as np
from numpy.typing import NDArray

from streamf1._counting.cells import NEG, POS, ROWS, WIDE
from streamf1._types import Bools, Floats

_FEW_THRESHOLDS = 1000
_DEVIATIONS = 5  # how far behind a threshold must be, to be left out when there are many
_DRAWS_AT_ONCE = 2**18


def resample_best(bins: Floats, n: int, seed: int) -> tuple[Floats, Floats]:
    """Return the best F1 and its threshold, for each of `n` resamples that has a positive."""
    bins = bins[::-1]
    weights = bins[:, POS : NEG + 1].T
    squares = weights
    if bins.shape[1] == WIDE:  # rows that share a score and a class count as equally heavy
        squares = weights**2 / np.maximum(bins[:, POS + ROWS : NEG + ROWS + 1].T, 1)

    lines = np.flatnonzero(weights[0])
    if not len(lines):
        return np.zeros(0), np.zeros(0)
    if len(lines) > _FEW_THRESHOLDS:
        lines = lines[
            _could_win(*(_sums(rows, lines).cumsum(axis=1) for rows in (weights, squares)))
        ]
    # The last run holds what lies below the last line, and only adds to the positives.
    ends = np.append(lines, len(bins))
    weights, squares = (_sums(np.pad(rows, [(0, 0), (0, 1)]), ends) for rows in (weights, squares))
    weight_each = np.divide(squares, weights, out=np.ones_like(squares), where=squares > 0)

    rng = np.random.default_rng(seed)
    f1s, thresholds = [], []
    step = max(1, _DRAWS_AT_ONCE // len(ends))
    for start in range(0, n, step):
        draws = rng.poisson(weights / weight_each, (min(step, n - start), *weights.shape))
        tp, fp = (draws * weight_each).cumsum(axis=2)[draws[:, 0].any(axis=1)].transpose(1, 0, 2)
        f1 = 2 * tp[:, :-1] / (tp[:, :-1] + fp[:, :-1] + tp[:, -1:])
        # A score whose positives were not drawn is no threshold of that resample.
        f1[np.diff(tp[:, :-1], prepend=0) == 0] = 0
        f1s.append(f1.max(axis=1))
        thresholds.append(bins[lines[::-1][f1[:, ::-1].argmax(axis=1)], 0])
    return np.concatenate(f1s), np.concatenate(thresholds)


def _sums(columns: Floats, ends: NDArray[np.intp]) -> Floats:
    """Sum each run of bins, up to and including its end."""
    return np.add.reduceat(columns[:, : ends[-1] + 1], np.append(0, ends[:-1] + 1), axis=1)


def _could_win(counts: Floats, variances: Floats) -> Bools:
    """Mark the thresholds whose gain on the best one could turn positive by chance."""
    (tp, fp), (tp_variance, fp_variance) = counts, variances
    slopes = tp / (fp + tp[-1])
    best = slopes.argmax()
    slope, extra_fp = slopes[best], fp - fp[best]
    variance = tp_variance + slope**2 * fp_variance
    slope_variance = (variance[best] + tp_variance[-1]) / (fp[best] + tp[-1]) ** 2
    deviation = np.sqrt(abs(variance - variance[best]) + slope_variance * extra_fp**2)
    could_win: Bools = tp - tp[best] - slope * extra_fp >= -_DEVIATIONS * deviation
    return could_win
