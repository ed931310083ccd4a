"""A report for the terminal."""

from collections.abc import Callable

from streamf1.report.findings import Report
from streamf1.report.tables import TextTable, details, headline, overview, printable, ranking

_FIGURES = ["", "threshold", "F1", "precision", "recall", "alert rate"]


def render(report: Report) -> str:
    if report.inputs.not_measurable:
        return "\n".join(overview(report))
    champion = report.scores[0]
    lines = headline(report, champion)
    name = f"{printable(champion.summary.name)}: " * (len(report.scores) > 1)
    blocks = [[*overview(report), name + ranking(champion.summary)], _side_by_side(lines[:2])]
    tables = [*details(report)]
    if champion.choices or champion.amounts:
        tables.insert(0, TextTable("Choices", lines))
    return "\n\n".join("\n".join(block) for block in [*blocks, *map(_table, tables)])


def _side_by_side(outcomes: list[dict[str, str]]) -> list[str]:
    columns = [[*_FIGURES, "", "", "negative", "positive"]]
    for line in outcomes:
        matrix = [["passed", line["tn"], line["fn"]], ["flagged", line["fp"], line["tp"]]]
        columns.append([*(line[name] for name in _FIGURES), "", *_align(matrix, str.rjust)])
    return _align(columns, str.ljust, gap=4)


def _table(table: TextTable) -> list[str]:
    names, *columns = ([name, *(line[name] for line in table.lines)] for name in table.lines[0])
    lines = _align([names, _align(columns, str.rjust)], str.ljust)
    return [table.title, *lines, *filter(None, [table.note])]


def _align(columns: list[list[str]], pad: Callable[[str, int], str], gap: int = 2) -> list[str]:
    widths = [max(map(len, column)) for column in columns]
    lines = zip(*columns, strict=True)
    return [(" " * gap).join(map(pad, line, widths)).rstrip() for line in lines]
