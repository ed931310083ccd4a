"""The page that reports and the monitor share. It only shows text that is made in Python."""

import base64
import io
import json
from collections.abc import Callable, Iterable
from functools import partial
from html import escape
from importlib.resources import files
from string import Template

from streamf1 import plot  # first, so that a missing extra is named

# isort: split
import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from streamf1._landmarks import landmarks
from streamf1.confusion import Confusion
from streamf1.curve import Curve
from streamf1.plot.curves import SIZE
from streamf1.report.summary import Summary
from streamf1.report.wording import TextTable

_PLOTS = [plot.f1, plot.precision_recall, plot.roc, plot.ks, plot.gains, plot.scores]
_MAX_TABLE_LINES = 3000  # over all tables, to keep the page small


def render(
    title: str,
    sentences: list[str],
    slider: dict[str, object] | None,
    choices: list[dict[str, str]],
    images: list[str],
    tables: list[TextTable],
    is_live: bool = False,
) -> str:
    page = Template((files(__package__) / "page.html").read_text(encoding="utf-8"))
    return page.substitute(
        title=escape(title),
        connect="'self'" if is_live else "'none'",
        overview="".join(f"<p>{escape(sentence)}</p>" for sentence in sentences),
        data=json.dumps({"slider": slider, "isLive": is_live}).replace("<", "\\u003c"),
        choices=_table(TextTable("Choices", choices), _MAX_TABLE_LINES) if choices else "",
        plots="".join(images),
        tables="".join(_table(table, _MAX_TABLE_LINES // len(tables)) for table in tables),
    )


def slider(
    curve: Curve,
    summary: Summary,
    describe: Callable[[Confusion], dict[str, str]],
    chosen: Iterable[Confusion] = (),
) -> dict[str, object]:
    marks = {"best": summary.best, "deployed": summary.deployed}
    lines = landmarks(curve, 125)
    columns = [getattr(curve, name)[lines] for name in ("threshold", "tp", "fp", "fn", "tn")]
    outcomes = [*map(Confusion, *columns), *marks.values(), *chosen]
    by_threshold = {outcome.threshold: outcome for outcome in outcomes}
    stops = sorted(by_threshold)
    return {
        "stops": [describe(by_threshold[stop]) for stop in stops],
        "marks": {name: stops.index(outcome.threshold) for name, outcome in marks.items()},
    }


def curve_images(curve: Curve) -> list[str]:
    return [image(partial(draw, curve)) for draw in _PLOTS if len(curve)]


def image(draw: Callable[[Axes], Axes]) -> str:
    figure, svg = Figure(figsize=SIZE, layout="constrained"), io.BytesIO()
    title = draw(figure.add_subplot()).get_title()
    with mpl.rc_context({"svg.hashsalt": "streamf1"}):
        figure.savefig(svg, format="svg", metadata={"Date": None})
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
    return f'<img alt="{escape(title)}" src="{source}">'


def _table(table: TextTable, limit: int) -> str:
    def row(cells: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    head = row(list(table.lines[0]), "th")
    body = "".join(row(list(line.values()), "td") for line in table.lines[:limit])
    notes = [table.note]
    if len(table.lines) > limit:
        notes.append(f"These are the first {limit} of {len(table.lines)}. The JSON has them all.")
    return (
        f'<h2>{escape(table.title)}</h2><div class="scroll"><table>{head}{body}</table></div>'
        + "".join(f'<p class="note">{escape(note)}</p>' for note in notes if note)
    )
