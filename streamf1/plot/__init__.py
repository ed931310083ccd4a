"""Plots with matplotlib. Each function takes axes or makes them, and returns them.

All but `confusion_matrices` take a `StreamF1` or a `Curve`, and draw about a thousand points
however many rows there are.
"""

from streamf1._extras import require

require("matplotlib", extra="plot")

from streamf1.plot.curves import f1, gains, ks, precision_recall, roc, scores
from streamf1.plot.matrices import confusion_matrices

__all__ = ["confusion_matrices", "f1", "gains", "ks", "precision_recall", "roc", "scores"]
