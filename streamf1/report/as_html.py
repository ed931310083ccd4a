"""A report as one page that needs no network. The page only shows text that is made here."""

import base64
import io
import json
from html import escape
from importlib.resources import files
from string import Template

from streamf1 import plot  # first, so that a missing extra is named

# isort: split
import matplotlib as mpl
from matplotlib.figure import Figure

from streamf1._landmarks import landmarks
from streamf1.curve import Curve
from streamf1.plot.curves import SIZE
from streamf1.report.findings import Report
from streamf1.report.tables import (
    TextTable,
    details,
    headline,
    outcome_line,
    overview,
    printable,
    ranking,
)

_PLOTS = [plot.f1, plot.precision_recall, plot.roc, plot.ks, plot.gains, plot.scores]
_MAX_TABLE_LINES = 3000  # over all tables, to keep the page small


def render(report: Report) -> str:
    champion = report.scores[0]
    curve = champion.summary.evaluator.curve()
    tables = [*details(report)]
    sentences = [*overview(report), ranking(champion.summary)]
    page = Template((files(__package__) / "page.html").read_text(encoding="utf-8"))
    return page.substitute(
        title=escape(f"Thresholds for {printable(champion.summary.name or report.inputs.source)}"),
        overview="".join(f"<p>{escape(sentence)}</p>" for sentence in sentences),
        slider=json.dumps(_slider(report, curve)).replace("<", "\\u003c"),
        choices=_table(TextTable("Choices", headline(report, champion)), _MAX_TABLE_LINES),
        plots="".join(_plots(curve)),
        tables="".join(_table(table, _MAX_TABLE_LINES // len(tables)) for table in tables),
    )


def _slider(report: Report, curve: Curve) -> dict[str, object]:
    champion = report.scores[0]
    summary = champion.summary
    marks = {"best": summary.best.threshold, "deployed": summary.deployed.threshold}
    chosen = [outcome.threshold for outcome in champion.choices.values()]
    stops = sorted({*curve.threshold[landmarks(curve, 125)].tolist(), *marks.values(), *chosen})
    return {
        "stops": [outcome_line(report, champion, summary.evaluator.at(stop)) for stop in stops],
        "marks": {name: stops.index(threshold) for name, threshold in marks.items()},
    }


def _plots(curve: Curve) -> list[str]:
    images = []
    for draw in _PLOTS if len(curve) else []:
        figure, svg = Figure(figsize=SIZE, layout="constrained"), io.BytesIO()
        title = draw(curve, figure.add_subplot()).get_title()
        with mpl.rc_context({"svg.hashsalt": "streamf1"}):
            figure.savefig(svg, format="svg", metadata={"Date": None})
        source = f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
        images.append(f'<img alt="{escape(title)}" src="{source}">')
    return images


def _table(table: TextTable, limit: int) -> str:
    def row(cells: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    head = row(list(table.lines[0]), "th")
    body = "".join(row(list(line.values()), "td") for line in table.lines[:limit])
    notes = [table.note]
    if len(table.lines) > limit:
        notes.append(f"These are the first {limit} of {len(table.lines)}. --json gives them all.")
    return (
        f'<h2>{escape(table.title)}</h2><div class="scroll"><table>{head}{body}</table></div>'
        + "".join(f'<p class="note">{escape(note)}</p>' for note in notes if note)
    )
