"""A report as one page that needs no network."""

from functools import partial

from streamf1.report import page
from streamf1.report.findings import Report
from streamf1.report.tables import details, headline, outcome_line, overview
from streamf1.report.wording import printable, ranking


def render(report: Report) -> str:
    champion = report.scores[0]
    summary, curve = champion.summary, champion.evaluator.curve()
    describe = partial(outcome_line, report, champion)
    return page.render(
        title=f"Thresholds for {printable(summary.name or report.inputs.source)}",
        sentences=[*overview(report), ranking(summary)],
        slider=page.slider(curve, summary, describe, champion.choices.values()),
        choices=headline(report, champion),
        images=page.curve_images(curve),
        tables=[*details(report)],
    )
