"""A grid of confusion matrices."""

import math
from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from streamf1._spelling import show_count, show_ratio, show_threshold
from streamf1.confusion import Confusion
from streamf1.evaluator import StreamF1

_COLUMNS = 3
_MAX_MATRICES = 120


def confusion_matrices(
    evaluator: StreamF1,
    thresholds: Iterable[float],
    ax: Any = None,
    *,
    normalize: bool = False,
    strict: bool = False,
) -> NDArray[Any]:
    """Draw the confusion matrix at each threshold, and return one axes for each.

    Args:
        ax: Axes to draw on, at least one for each threshold.
        normalize: Show shares of each true class instead of counts.
        strict: Flag `score > threshold`.
    """
    thresholds = list(thresholds)
    if not 1 <= len(thresholds) <= _MAX_MATRICES:
        raise ValueError(f"give between 1 and {_MAX_MATRICES} thresholds, not {len(thresholds)}")
    outcomes = [evaluator.at(threshold, strict) for threshold in thresholds]
    axes = _grid(len(outcomes)) if ax is None else np.ravel(ax)
    if len(axes) < len(outcomes):
        raise ValueError(f"{len(outcomes)} thresholds need as many axes, not {len(axes)}")
    for panel, asked, outcome in zip(axes, thresholds, outcomes, strict=False):
        _draw(panel, outcome, show_threshold(outcome.threshold, asked, strict), normalize)
    return axes[: len(outcomes)]


def _grid(count: int) -> NDArray[Any]:
    columns, rows = min(count, _COLUMNS), math.ceil(count / _COLUMNS)
    figure = plt.figure(figsize=(3.7 * columns, 3.1 * rows), layout="constrained")
    return np.array([figure.add_subplot(rows, columns, place + 1) for place in range(count)])


def _draw(ax: Axes, outcome: Confusion, threshold: str, normalize: bool) -> None:
    counts = np.array(outcome.matrix, dtype=float)
    with np.errstate(invalid="ignore"):
        shares = counts / counts.sum(axis=1, keepdims=True)
    # Colour goes by share of the class, or rare positives would all be white.
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), share in np.ndenumerate(shares):
        text = show_ratio(share) if normalize else show_count(outcome.matrix[row][column])
        ax.text(column, row, text, ha="center", va="center", color="w" if share > 0.55 else "k")
    ax.set_xticks([0, 1], ["passed", "flagged"])
    ax.set_yticks([0, 1], ["negative", "positive"], rotation=90, va="center")
    precision, recall, f1 = map(show_ratio, (outcome.precision, outcome.recall, outcome.f1))
    title = f"threshold {threshold}\nprecision {precision}, recall {recall}, F1 {f1}"
    ax.set_title(title, fontsize="medium")
