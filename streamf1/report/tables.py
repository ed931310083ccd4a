"""A report in words and tables of text, which the terminal and the page both show."""

from collections.abc import Iterator
from dataclasses import astuple

from streamf1._spelling import show_ratio, show_threshold
from streamf1.confusion import Confusion
from streamf1.report.findings import Findings, Report
from streamf1.report.periods import iso_time
from streamf1.report.wording import (
    TextTable,
    cautions,
    comparison,
    figures,
    groups_table,
    introduction,
    not_measurable,
    printable,
    ratios,
    size,
)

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


def overview(report: Report) -> list[str]:
    inputs = report.inputs
    lines = [introduction(inputs.source, report.scores[0].summary)]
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
        return [*lines, not_measurable(inputs.not_measurable)]
    if (rate := report.request.negative_rate) != 1:
        lines.append(f"Negatives were sampled at {rate:g}, so each counts {1 / rate:g} times.")
    return lines + cautions([findings.summary for findings in report.scores])


def deployed_threshold(report: Report, findings: Findings) -> str:
    asked, strict = findings.deployed_threshold, report.request.strict
    shown = show_threshold(findings.summary.deployed.threshold, asked, strict)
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
    line = figures(outcome)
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
            {"score": printable(findings.summary.name), **comparison(findings.summary)}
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


def _details_of_score(report: Report, findings: Findings) -> Iterator[TextTable]:
    request = report.request
    if findings.listed:
        lines = [
            outcome_line(report, findings, outcome)
            | {"threshold": show_threshold(outcome.threshold, asked, request.strict)}
            for asked, outcome in zip(request.thresholds, findings.listed, strict=True)
        ]
        yield TextTable("Thresholds", lines)
    if findings.segments:
        yield groups_table(
            f"By {printable(str(request.layout.segment))}", "segment", findings.segments
        )
    if findings.periods:
        yield groups_table("By period, in UTC", "from", findings.periods)
    if findings.reference and findings.at_reference_threshold:
        then, now = findings.reference, findings.summary
        lines = [
            {"": name, **size(summary), **comparison(summary), "F1 at reference's best": f1}
            for name, summary, f1 in [
                ("reference", then, show_ratio(then.best.f1)),
                ("here", now, show_ratio(findings.at_reference_threshold.f1)),
            ]
        ]
        here = ratios(findings.at_reference_threshold)
        gives = ", ".join(f"{name} {value}" for name, value in here.items())
        note = f"The reference's best threshold, {then.best.threshold!r}, gives here: {gives}."
        yield TextTable(f"Beside {printable(then.name)}", lines, note)
