"""For a single answer, most scores need no cell of their own."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from streamf1._types import Bools, Floats


def shortlist(is_positive: Bools, scores: Floats, beta: float) -> Floats:
    """Return a narrow table that has a cell for every threshold that might be the best.

    Each cell holds the rows from its score up to the next cell's, so its counts are true.
    `scores` is sorted in place.
    """
    positives = scores.compress(is_positive)
    positives.sort()
    scores.sort()

    # The best threshold is a positive's score, so it is those that are cut into blocks.
    block = math.isqrt(len(positives)) // 8 + 1
    starts = positives[::block]
    tp = len(positives) - positives.searchsorted(starts)
    fp = len(scores) - scores.searchsorted(starts) - tp
    could_win = _could_win(tp, fp, beta * beta * len(positives), 1e-12)
    kept = positives[could_win.repeat(block)[: len(positives)]]
    edges = np.concatenate(([-np.inf], np.unique(kept), [np.inf]))
    rows = np.diff(scores.searchsorted(edges))
    positive_rows = np.diff(positives.searchsorted(edges))
    return np.column_stack((edges[:-1], positive_rows, rows - positive_rows))


def lump_hopeless(is_positive: Bools, scores: Floats, weights: Floats, beta: float) -> Floats:
    """Return scores in which those below, and those above, all possible winners are one each.

    Rough sums pick the range, which leaves the exact ones little to do. No weight may be 0.
    """
    if not is_positive.any():
        return np.zeros(len(scores))
    # Blocks of equal width need no sort. The first and the last take the outliers.
    count = 4 * math.isqrt(len(scores))
    sample = np.sort(scores[:: len(scores) // count + 1])
    low, high = sample[len(sample) // 50], sample[-1 - len(sample) // 50]
    places = scores.clip(low, high) / 2 - low / 2  # halves cannot overflow
    blocks = (places / (high / 2 - low / 2 or 1.0) * count).astype(np.intp)
    sums = np.bincount(2 * blocks + is_positive, weights, 2 * count + 2).reshape(-1, 2)
    fp, tp = sums[::-1].cumsum(axis=0)[::-1].T
    first, last = np.flatnonzero(_could_win(tp, fp, beta * beta * tp[0], 1e-6))[[0, -1]]
    ceiling = scores.compress(blocks > last).min(initial=np.inf)
    return np.where(blocks < first, -np.inf, np.minimum(scores, ceiling))


def _could_win(tp: NDArray[Any], fp: NDArray[Any], offset: float, slack: float) -> Bools:
    """Mark the blocks that could win if all their positives came before all their negatives.

    `tp` and `fp` are those of flagging each block and all above it.
    """
    reached = (tp / (fp + offset)).max(initial=0.0)
    could_win: Bools = tp / (np.append(fp[1:], 0) + offset) >= reached * (1 - slack)
    return could_win
