"""A report for the terminal."""

import math
from collections.abc import Callable

from streamf1.confusion import Confusion, show_count, show_ratio
from streamf1.report.summary import Summary


def render(summary: Summary) -> str:
    share = "n/a" if math.isnan(summary.positive_share) else f"{100 * summary.positive_share:.3g}%"
    positives = f"{show_count(summary.positives)} ({share})"
    heading = f"{summary.source}: {summary.rows} rows; positives: {positives}"
    note = " (assumed)" if summary.is_assumed else ""
    columns = [
        ["", "threshold", "F1", "precision", "recall", "", "", "negative", "positive"],
        _outcome("best, in hindsight", summary.best, ""),
        _outcome("deployed", summary.deployed, note),
    ]
    lines = [heading, "", *_side_by_side(columns, str.ljust, gap=4)]
    if summary.error_bound:
        lines += [
            "",
            f"Scores were rounded: the best F1 may be up to {summary.error_bound:.2g} higher.",
        ]
    return "\n".join(lines)


def _outcome(title: str, confusion: Confusion, note: str) -> list[str]:
    matrix = [
        ["passed", show_count(confusion.tn), show_count(confusion.fn)],
        ["flagged", show_count(confusion.fp), show_count(confusion.tp)],
    ]
    ratios = map(show_ratio, (confusion.f1, confusion.precision, confusion.recall))
    return [title, f"{confusion.threshold!r}{note}", *ratios, "", *_side_by_side(matrix, str.rjust)]


def _side_by_side(
    columns: list[list[str]], align: Callable[[str, int], str], gap: int = 2
) -> list[str]:
    widths = [max(map(len, column)) for column in columns]
    lines = zip(*columns, strict=True)
    return [(" " * gap).join(map(align, line, widths)).rstrip() for line in lines]
