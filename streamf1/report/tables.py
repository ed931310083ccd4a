"""A report in words and tables of text, which the terminal and the page both show."""

import math
from collections.abc import Iterator
from dataclasses import astuple
from typing import NamedTuple

from streamf1.confusion import Confusion, show_count, show_ratio, show_threshold
from streamf1.report.findings import MIN_POSITIVES, Findings, Report, Summary
from streamf1.report.periods import iso_time

_CHOICES = {
    "at_precision": "precision >= {}",
    "at_recall": "recall >= {}",
    "at_fpr": "FPR <= {}",
    "at_alert_rate": "alert rate <= {}",
    "cheapest": "cheapest",
}
_LEFT_OUT = {
    "empty_label": "with no label",
    "empty_score": "with no score",
    "unusable": "with an unusable value",
    "duplicate": "with a repeated id",
    "immature": "not yet mature",
    "blocked": "blocked",
}


class TextTable(NamedTuple):
    title: str
    lines: list[dict[str, str]]  # each by column heading
    note: str = ""


def overview(report: Report) -> list[str]:
    inputs = report.inputs
    summary, rate = report.scores[0].summary, report.request.negative_rate
    positives = f"{show_count(summary.positives)} ({_percent(summary.positive_share)})"
    lines = [f"{inputs.source}: {summary.evaluator.n} rows; positives: {positives}"]
    for place, counts in [("", inputs.left_out), (" of the reference", report.reference_left_out)]:
        causes = [f"{count} {_LEFT_OUT[cause]}" for cause, count in counts.items() if count]
        if causes:
            lines.append(f"Rows left out{place}: {', '.join(causes)}.")
    if inputs.label_counts:
        fates = [f"{count} {fate}" for fate, count in inputs.label_counts.items() if count]
        lines.append(f"Labels: {', '.join(fates)}.")
    if inputs.mature_until is not None:
        lines.append(f"These are the mature rows, scored up to {iso_time(inputs.mature_until)}.")
    if inputs.not_measurable:
        figures = "F1, precision, recall and the best threshold"
        return [*lines, f"{figures} are not measurable: {inputs.not_measurable}."]
    if rate != 1:
        lines.append(f"Negatives were sampled at {rate:g}, so each counts {1 / rate:g} times.")
    if summary.has_few_positives:
        lines.append(
            f"Fewer than {MIN_POSITIVES} rows are positive: too few to trust these figures."
        )
    if bound := max(findings.summary.evaluator.error_bound for findings in report.scores):
        lines.append(f"Scores were rounded: the best F1 may be up to {bound:.2g} higher.")
    return lines


def ranking(summary: Summary) -> str:
    area, precision = show_ratio(summary.roc_auc), show_ratio(summary.average_precision)
    separation = f"KS {show_ratio(summary.ks.ks)} at {summary.ks.threshold!r}"
    return f"ROC AUC {area}, average precision {precision}, {separation}"


def deployed_threshold(report: Report, findings: Findings) -> str:
    asked, strict = findings.deployed_threshold, report.request.strict
    shown = show_threshold(findings.summary.deployed, asked, strict)
    return f"{shown} (assumed)" if findings.is_assumed else shown


def headline(report: Report, findings: Findings) -> list[dict[str, str]]:
    """The best and the deployed threshold, and those that meet the floors, budgets and costs."""
    summary = findings.summary
    named = [
        ("best, in hindsight", summary.best, repr(summary.best.threshold)),
        ("deployed", summary.deployed, deployed_threshold(report, findings)),
    ]
    for name, outcome in findings.choices.items():
        wording = _CHOICES[name].format(report.request.limits.get(name))
        named.append((wording, outcome, repr(outcome.threshold)))
    return [
        {"": name, **outcome_line(report, findings, outcome), "threshold": threshold}
        for name, outcome, threshold in named
    ]


def outcome_line(report: Report, findings: Findings, outcome: Confusion) -> dict[str, str]:
    line = {
        "threshold": repr(outcome.threshold),
        **{name: show_count(getattr(outcome, name)) for name in ("tn", "fp", "fn", "tp")},
        **_ratios(outcome),
        "alert rate": _percent(outcome.alert_rate),
    }
    if money := findings.money(outcome):
        headings = "caught", "missed", "wrongly blocked"
        line |= {
            name: f"{value:,.2f}" for name, value in zip(headings, astuple(money), strict=True)
        }
    cost = report.cost(findings, outcome)
    return line if cost is None else line | {"cost": f"{cost:,.2f}"}


def details(report: Report) -> Iterator[TextTable]:
    """All tables but the first score's headline."""
    if len(report.scores) > 1:
        lines = [
            {"score": printable(findings.summary.name), **_comparison(findings.summary)}
            | {"deployed at": deployed_threshold(report, findings)}
            for findings in report.scores
        ]
        yield TextTable("Scores", lines)
    for findings in report.scores:
        suffix = f": {printable(findings.summary.name)}" * (len(report.scores) > 1)
        if findings is not report.scores[0]:
            yield TextTable(f"Choices{suffix}", headline(report, findings))
        for table in _details_of_score(report, findings):
            yield table._replace(title=table.title + suffix)


def printable(name: str) -> str:
    """Keep control characters in users' text from acting on the terminal."""
    return (name or "(empty)") if name.isprintable() else repr(name)


def _details_of_score(report: Report, findings: Findings) -> Iterator[TextTable]:
    request = report.request
    if findings.listed:
        lines = [
            outcome_line(report, findings, outcome)
            | {"threshold": show_threshold(outcome, asked, request.strict)}
            for asked, outcome in zip(request.thresholds, findings.listed, strict=True)
        ]
        yield TextTable("Thresholds", lines)
    if findings.segments:
        yield _groups(f"By {printable(str(request.layout.segment))}", "segment", findings.segments)
    if findings.periods:
        yield _groups("By period, in UTC", "from", findings.periods)
    if findings.reference and findings.at_reference_threshold:
        then, now = findings.reference, findings.summary
        lines = [
            {"": name, **_size(summary), **_comparison(summary), "F1 at reference's best": f1}
            for name, summary, f1 in [
                ("reference", then, show_ratio(then.best.f1)),
                ("here", now, show_ratio(findings.at_reference_threshold.f1)),
            ]
        ]
        ratios = _ratios(findings.at_reference_threshold).items()
        gives = ", ".join(f"{name} {value}" for name, value in ratios)
        note = f"The reference's best threshold, {then.best.threshold!r}, gives here: {gives}."
        yield TextTable(f"Beside {printable(then.name)}", lines, note)


def _groups(title: str, heading: str, groups: list[Summary]) -> TextTable:
    lines = [
        {heading: printable(group.name), **_size(group), **_comparison(group)}
        | {"": "*" * group.has_few_positives}
        for group in groups
    ]
    note = f"* fewer than {MIN_POSITIVES} positive rows: too few to trust"
    return TextTable(title, lines, note * any(group.has_few_positives for group in groups))


def _size(summary: Summary) -> dict[str, str]:
    positives = f"{show_count(summary.positives)} ({_percent(summary.positive_share)})"
    return {"rows": str(summary.evaluator.n), "positives": positives}


def _comparison(summary: Summary) -> dict[str, str]:
    return {
        "ROC AUC": show_ratio(summary.roc_auc),
        "AP": show_ratio(summary.average_precision),
        "KS": show_ratio(summary.ks.ks),
        "best at": repr(summary.best.threshold),
        "best F1": show_ratio(summary.best.f1),
        "deployed F1": show_ratio(summary.deployed.f1),
    }


def _ratios(outcome: Confusion) -> dict[str, str]:
    return {
        name: show_ratio(getattr(outcome, name.lower())) for name in ("precision", "recall", "F1")
    }


def _percent(share: float) -> str:
    return "n/a" if math.isnan(share) else f"{100 * share:.3g}%"
