"""A report for the terminal."""

from streamf1.report.findings import Report
from streamf1.report.tables import details, headline, overview
from streamf1.report.terminal import lay_out
from streamf1.report.wording import TextTable, printable, ranking


def render(report: Report) -> str:
    if report.inputs.not_measurable:
        return "\n".join(overview(report))
    champion = report.scores[0]
    lines = headline(report, champion)
    name = f"{printable(champion.summary.name)}: " * (len(report.scores) > 1)
    tables = [*details(report)]
    if champion.choices or champion.amounts:
        tables.insert(0, TextTable("Choices", lines))
    return lay_out([*overview(report), name + ranking(champion.summary)], lines[:2], tables)
