"""Figures as words and tables of text, for reports and for the monitor."""

import math
from typing import NamedTuple

from streamf1._spelling import show_count, show_ratio
from streamf1.confusion import Confusion
from streamf1.report.summary import MIN_POSITIVES, Summary


class TextTable(NamedTuple):
    title: str
    lines: list[dict[str, str]]  # each by column heading
    note: str = ""


def printable(name: str) -> str:
    """Keep control characters in users' text from acting on the terminal."""
    return (name or "(empty)") if name.isprintable() else repr(name)


def introduction(source: str, summary: Summary) -> str:
    return f"{source}: {summary.rows} rows; positives: {size(summary)['positives']}"


def not_measurable(reason: str) -> str:
    return f"F1, precision, recall and the best threshold are not measurable: {reason}."


def cautions(summaries: list[Summary]) -> list[str]:
    """Say what limits the figures of several scores for the same rows."""
    lines = []
    if summaries[0].has_few_positives:
        lines.append(
            f"Fewer than {MIN_POSITIVES} rows are positive: too few to trust these figures."
        )
    if bound := max(summary.error_bound for summary in summaries):
        lines.append(f"Scores were rounded: the best F1 may be up to {bound:.2g} higher.")
    return lines


def ranking(summary: Summary) -> str:
    area, precision = show_ratio(summary.roc_auc), show_ratio(summary.average_precision)
    separation = f"KS {show_ratio(summary.ks.ks)} at {summary.ks.threshold!r}"
    return f"ROC AUC {area}, average precision {precision}, {separation}"


def figures(outcome: Confusion) -> dict[str, str]:
    return {
        "threshold": repr(outcome.threshold),
        **{name: show_count(getattr(outcome, name)) for name in ("tn", "fp", "fn", "tp")},
        **ratios(outcome),
        "alert rate": percent(outcome.alert_rate),
    }


def groups_table(title: str, heading: str, groups: list[Summary]) -> TextTable:
    lines = [
        {heading: printable(group.name), **size(group), **comparison(group)}
        | {"": "*" * group.has_few_positives}
        for group in groups
    ]
    note = f"* fewer than {MIN_POSITIVES} positive rows: too few to trust"
    return TextTable(title, lines, note * any(group.has_few_positives for group in groups))


def size(summary: Summary) -> dict[str, str]:
    positives = f"{show_count(summary.positives)} ({percent(summary.positive_share)})"
    return {"rows": str(summary.rows), "positives": positives}


def comparison(summary: Summary) -> dict[str, str]:
    return {
        "ROC AUC": show_ratio(summary.roc_auc),
        "AP": show_ratio(summary.average_precision),
        "KS": show_ratio(summary.ks.ks),
        "best at": repr(summary.best.threshold),
        "best F1": show_ratio(summary.best.f1),
        "deployed F1": show_ratio(summary.deployed.f1),
    }


def ratios(outcome: Confusion) -> dict[str, str]:
    return {
        name: show_ratio(getattr(outcome, name.lower())) for name in ("precision", "recall", "F1")
    }


def percent(share: float) -> str:
    return "n/a" if math.isnan(share) else f"{100 * share:.3g}%"
