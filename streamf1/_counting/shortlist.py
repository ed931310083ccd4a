"""For a single answer, most scores need no cell of their own."""

import math

import numpy as np

from streamf1._types import Bools, Floats


def shortlist(is_positive: Bools, scores: Floats, beta: float) -> Floats:
    """Return a narrow table that has a cell for every threshold that might be the best.

    Each cell holds the rows from its score up to the next cell's, so its counts are true.
    `scores` is sorted in place.
    """
    positives = scores.compress(is_positive)
    positives.sort()
    scores.sort()

    # The best threshold is a positive's score. Cut those into blocks, and keep the blocks
    # that could win if all their positives came before all their negatives.
    block = math.isqrt(len(positives)) // 8 + 1
    starts = positives[::block]
    tp = len(positives) - positives.searchsorted(starts)
    fp = len(scores) - scores.searchsorted(starts) - tp
    offset = beta * beta * len(positives)
    reached = (tp / (fp + offset)).max(initial=0.0)
    could_win = tp / (np.append(fp[1:], 0) + offset) >= reached * (1 - 1e-12)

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
    order, descending = scores.argsort()[::-1], np.sort(scores)[::-1]
    signed = np.where(is_positive, weights, -weights)[order]
    tp, fp = np.maximum(signed, 0).cumsum(), -np.minimum(signed, 0).cumsum()
    slopes = tp / (fp + beta * beta * tp[-1])
    slopes[:-1][descending[:-1] == descending[1:]] = 0  # no threshold splits equal scores
    highest, lowest = descending[slopes >= slopes.max() * (1 - 1e-6)][[0, -1]]
    ceiling = descending[max(int(np.count_nonzero(descending > highest)) - 1, 0)]
    return np.where(scores < lowest, -np.inf, np.minimum(scores, ceiling))
