"""A few hundred thresholds that trace a whole curve, for plots and sliders."""

import numpy as np
from numpy.typing import NDArray

from streamf1.curve import Curve


def landmarks(curve: Curve, steps: int) -> NDArray[np.intp]:
    """Return at most about `4 * steps` lines of the curve, ascending, with the best among them."""
    if len(curve) <= 4 * steps:
        return np.arange(len(curve))
    even = np.linspace(0, 1, steps)
    low, high = curve.threshold[[0, -1]]
    alert_rate, tp = curve.alert_rate[::-1], curve.tp[::-1]
    by_score = np.append(
        low * (1 - even) + high * even, [curve.best().threshold, curve.ks().threshold]
    )
    # With rare positives everything happens among the top rows, so step through those too.
    from_top = [
        alert_rate.searchsorted(even),
        alert_rate.searchsorted(alert_rate[0] ** even),
        tp.searchsorted(tp[-1] * even),
    ]
    lines = np.append(curve.threshold.searchsorted(by_score), len(curve) - 1 - np.array(from_top))
    return np.unique(lines.clip(0, len(curve) - 1))
