"""Plots over all thresholds."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, PercentFormatter
from numpy.typing import NDArray

from streamf1._landmarks import landmarks
from streamf1._spelling import show_ratio
from streamf1.curve import Curve
from streamf1.evaluator import StreamF1

Source = StreamF1 | Curve
SIZE = (5.6, 4.4)
_UNIT_RANGE = (-0.02, 1.02)
_CHANCE: dict[str, Any] = {"color": "grey", "linestyle": ":", "label": "chance"}
_POSITIVE, _NEGATIVE = "C1", "C0"


def f1(source: Source, ax: Axes | None = None) -> Axes:
    """Draw F1, precision and recall against the threshold, and mark the best F1."""
    curve, lines, ax = _prepare(source, ax)
    for name, values in [
        ("F1", curve.f1),
        ("precision", curve.precision),
        ("recall", curve.recall),
    ]:
        width = 2.2 if name == "F1" else 1.1
        ax.step(curve.threshold[lines], values[lines], where="pre", label=name, linewidth=width)
    _mark_best(ax, curve, curve.best().threshold, curve.best().f1)
    return _finish(ax, "F1 by threshold", xlabel="threshold", ylim=_UNIT_RANGE)


def precision_recall(source: Source, ax: Axes | None = None) -> Axes:
    """Draw precision against recall."""
    curve, lines, ax = _prepare(source, ax)
    ax.step(np.append(curve.recall[lines], 0), curve.precision[np.append(lines, -1)], where="post")
    ax.axhline(curve.precision[0], **_CHANCE)
    _mark_best(ax, curve, curve.best().recall, curve.best().precision)
    title = f"Precision and recall: average precision {show_ratio(curve.average_precision())}"
    return _finish(
        ax, title, xlabel="recall", ylabel="precision", xlim=_UNIT_RANGE, ylim=_UNIT_RANGE
    )


def roc(source: Source, ax: Axes | None = None) -> Axes:
    """Draw recall against the false positive rate."""
    curve, lines, ax = _prepare(source, ax)
    ax.plot(np.append(curve.fpr[lines], 0), np.append(curve.recall[lines], 0))
    ax.plot([0, 1], [0, 1], **_CHANCE)
    _mark_best(ax, curve, curve.best().fpr, curve.best().recall)
    title = f"ROC: area {show_ratio(curve.roc_auc())}"
    return _finish(ax, title, xlabel="false positive rate", ylabel="recall")


def ks(source: Source, ax: Axes | None = None) -> Axes:
    """Draw the share of each class that is flagged, and mark the widest gap between them."""
    curve, lines, ax = _prepare(source, ax)
    x = curve.threshold[lines]
    ax.step(x, curve.recall[lines], where="pre", color=_POSITIVE, label="positives")
    ax.step(x, curve.fpr[lines], where="pre", color=_NEGATIVE, label="negatives")
    widest = curve.ks()
    gap = [widest.fpr, widest.recall]
    ax.plot([widest.threshold] * 2, gap, "k.--", label=f"widest at {widest.threshold!r}")
    title = f"KS: {show_ratio(widest.ks)}"
    return _finish(ax, title, xlabel="threshold", ylabel="share flagged", ylim=_UNIT_RANGE)


def gains(source: Source, ax: Axes | None = None) -> Axes:
    """Draw the share of positives caught against the share of rows flagged.

    The share of rows has a logarithmic axis when fewer than 5% are positive.
    """
    curve, lines, ax = _prepare(source, ax)
    flagged, share = curve.alert_rate[lines], curve.precision[0]
    ax.plot(flagged, curve.recall[lines])
    ax.plot(flagged, flagged, **_CHANCE)
    _mark_best(ax, curve, curve.best().alert_rate, curve.best().recall)
    if 0 < share < 0.05:
        ax.set(xscale="log", xlim=(share / 30, 1))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:g}%"))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return _finish(ax, "Gains", xlabel="rows flagged", ylabel="positives caught")


def scores(source: Source, ax: Axes | None = None, bins: int = 50) -> Axes:
    """Draw a histogram of each class's scores, as shares of that class on a logarithmic axis."""
    curve, _, ax = _prepare(source, ax)
    edges = np.histogram_bin_edges(curve.threshold[[0, -1]], bins)
    starts = curve.threshold.searchsorted(edges[:-1])
    classes = [("negatives", curve.fp, _NEGATIVE), ("positives", curve.tp, _POSITIVE)]
    for name, flagged, colour in classes:
        if flagged[0]:
            above = np.where(starts < len(curve), flagged.take(starts, mode="clip"), 0)
            shares = -np.diff(above, append=0) / flagged[0]
            ax.stairs(shares, edges, fill=True, alpha=0.55, color=colour, label=name)
    return _finish(ax, "Scores by class", xlabel="score", ylabel="share of class", yscale="log")


def _prepare(source: Source, ax: Axes | None) -> tuple[Curve, NDArray[np.intp], Axes]:
    curve = source if isinstance(source, Curve) else source.curve()
    if not len(curve):
        raise ValueError("there is nothing to plot: no row has any weight")
    if ax is None:
        ax = plt.subplots(figsize=SIZE, layout="constrained")[1]
    return curve, landmarks(curve, 250), ax


def _mark_best(ax: Axes, curve: Curve, x: float, y: float) -> None:
    best = curve.best()
    ax.plot(x, y, "ko", label=f"best F1 {show_ratio(best.f1)} at {best.threshold!r}")


def _finish(ax: Axes, title: str, **properties: Any) -> Axes:
    ax.set(title=title, **properties)
    ax.grid(alpha=0.25)
    # Below the axes, because a threshold with all its digits would cover the curves.
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=2, frameon=False)
    return ax
