"""Tables of text, laid out for a terminal."""

from collections.abc import Callable

from streamf1.report.wording import TextTable

_FIGURES = ["", "threshold", "F1", "precision", "recall", "alert rate"]


def lay_out(sentences: list[str], pair: list[dict[str, str]], tables: list[TextTable]) -> str:
    """`pair` is the best and the deployed outcome, or empty."""
    blocks = [sentences, *([_side_by_side(pair)] if pair else []), *map(_table, tables)]
    return "\n\n".join("\n".join(block) for block in blocks)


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
