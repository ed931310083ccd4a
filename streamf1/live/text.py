"""A status in words and tables, which the terminal and the page both show."""

from dataclasses import asdict

from streamf1.live.status import Group, Status
from streamf1.report.periods import iso_time
from streamf1.report.terminal import lay_out
from streamf1.report.wording import (
    TextTable,
    cautions,
    figures,
    groups_table,
    introduction,
    not_measurable,
    percent,
    printable,
    ranking,
)


def for_terminal(status: Status) -> str:
    shown = tables(status)
    for table in shown:
        for line in table.lines:
            line.pop("KS", None)  # to fit 80 columns
    return lay_out(sentences(status), pair(status), shown)


def sentences(status: Status) -> list[str]:
    overall = status.models[0].overall
    lines = [f"Unhealthy: {problem}." for problem in status.problems]
    lines.append(introduction(printable(status.source), overall.summary))
    lines.append(
        f"Alert rate of the latest scores: {percent(status.alert_rate)}. "
        f"Scores with a label: {percent(status.label_coverage)}."
    )
    lag = {"behind": sum(status.lag.values())}
    lines.append(f"Read: {_counts(status.counters | lag)}.")
    if status.join is not None:
        lines.append(f"Join: {_counts(asdict(status.join))}.")
    if status.last_refusal:
        lines.append(f"Last refusal: {status.last_refusal}")
    if status.up_to is not None:
        lines.append(f"The figures reach the scores of {iso_time(status.up_to)}.")
    if overall.not_measurable:
        return [*lines, not_measurable(overall.not_measurable)]
    summaries = [model.overall.summary for model in status.models]
    return [*lines, *cautions(summaries), ranking(overall.summary)]


def pair(status: Status) -> list[dict[str, str]]:
    if status.best is None or status.deployed is None:
        return []
    deployed = {"": "deployed", **figures(status.deployed)}
    deployed["threshold"] += " (assumed)" * status.is_threshold_assumed
    return [{"": "best, in hindsight", **figures(status.best)}, deployed]


def tables(status: Status) -> list[TextTable]:
    models, found = status.models, []
    if len(models) > 1:
        found += _tables("Scores", "score", [model.overall for model in models])
    for model in models:
        title = "Segments" + f" of {printable(model.name)}" * (len(models) > 1)
        found += _tables(title, "segment", model.segments)
    return found


def _tables(title: str, heading: str, groups: list[Group]) -> list[TextTable]:
    known = [group.summary for group in groups if not group.not_measurable]
    unknown = [
        {heading: printable(group.summary.name), "why": group.not_measurable}
        for group in groups
        if group.not_measurable
    ]
    both = [groups_table(title, heading, known), TextTable(f"{title}: not measurable", unknown)]
    return [table for table in both if table.lines]


def _counts(counts: dict[str, int]) -> str:
    shown = [f"{count} {name.replace('_', ' ')}" for name, count in counts.items() if count]
    return ", ".join(shown) or "nothing yet"
