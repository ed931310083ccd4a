"""A report for programs."""

import json
from dataclasses import asdict

from streamf1._spelling import json_number
from streamf1.confusion import Confusion
from streamf1.report.findings import Findings, Report
from streamf1.report.periods import iso_time


def render(report: Report) -> str:
    inputs = report.inputs
    result: dict[str, object] = {
        "rows": inputs.tallies[0].overall.n,
        "best": None,
        "deployed": None,
    }
    if not inputs.not_measurable:
        result, *challengers = (_findings(report, findings) for findings in report.scores)
        if challengers:
            result["challengers"] = challengers
    result |= {"not_measurable": inputs.not_measurable, "left_out": inputs.left_out}
    if inputs.label_counts:
        result["labels"] = inputs.label_counts
    if inputs.mature_until is not None:
        result["up_to"] = iso_time(inputs.mature_until)
    return json.dumps(result, allow_nan=False)


def _findings(report: Report, findings: Findings) -> dict[str, object]:
    def outcomes(named: dict[str, Confusion]) -> dict[str, object]:
        return {name: _priced(report, findings, outcome) for name, outcome in named.items()}

    summary, request = findings.summary, report.request
    result = {
        "score": summary.name or None,
        **summary.to_dict(),
        "deployed_assumed": findings.is_assumed,
    }
    result |= {name: outcome.to_dict() for name, outcome in findings.choices.items()}
    if request.fp_cost is not None or request.amount is not None:
        named = {"best": summary.best, "deployed": summary.deployed, **findings.choices}
        result["money"] = outcomes(named)
    if findings.listed:
        result["thresholds"] = [
            {"asked": json_number(asked), **outcome.to_dict(), **_priced(report, findings, outcome)}
            for asked, outcome in zip(request.thresholds, findings.listed, strict=True)
        ]
    for key, groups in [("segment", findings.segments), ("period", findings.periods)]:
        if groups:
            result[f"{key}s"] = [{key: group.name, **group.to_dict()} for group in groups]
    if findings.reference and findings.at_reference_threshold:
        result["reference"] = {
            **findings.reference.to_dict(),
            "left_out": report.reference_left_out,
        }
        result["at_reference_threshold"] = findings.at_reference_threshold.to_dict()
    return result


def _priced(report: Report, findings: Findings, outcome: Confusion) -> dict[str, object]:
    money, cost = findings.money(outcome), report.cost(findings, outcome)
    return (asdict(money) if money else {}) | ({} if cost is None else {"cost": cost})
