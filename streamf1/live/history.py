"""F1 and thresholds over the monitor's whole life, in bounded memory."""

import numpy as np

from streamf1._types import Floats
from streamf1.confusion import Confusion

# The columns. The time is in epoch seconds.
TIME, BEST_F1, DEPLOYED_F1, BEST_THRESHOLD, DEPLOYED_THRESHOLD = range(5)
EMPTY: Floats = np.empty((0, 5))

_POINTS = 300


def extended(history: Floats, time: float, best: Confusion, deployed: Confusion) -> Floats:
    """Return a new table that ends in this point, and has one point for each slice of time."""
    point = [time, best.f1, deployed.f1, best.threshold, deployed.threshold]
    table = np.vstack((history[history[:, TIME] < time], point))
    if len(table) <= _POINTS:
        return table
    # A width that is a power of two keeps the same points until it doubles.
    width = 2 ** np.ceil(np.log2((time - table[0, TIME]) / (_POINTS - 2)))
    firsts = np.unique(table[:-1, TIME] // width, return_index=True)[1]
    return table.take(np.append(firsts, -1), axis=0)
