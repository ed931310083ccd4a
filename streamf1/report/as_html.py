"""A report as one page that needs no network."""

from streamf1.report import page
from streamf1.report.findings import Report
from streamf1.report.tables import details, headline, outcome_line, overview
from streamf1.report.wording import printable, ranking


def render(report: Report) -> str:
    champion = report.scores[0]
    summary, curve = champion.summary, champion.evaluator.curve()

    def figures_at(threshold: float) -> dict[str, str]:
        return outcome_line(report, champion, champion.evaluator.at(threshold))

    chosen = [outcome.threshold for outcome in champion.choices.values()]
    return page.render(
        title=f"Thresholds for {printable(summary.name or report.inputs.source)}",
        sentences=[*overview(report), ranking(summary)],
        slider=page.slider(curve, summary, figures_at, chosen),
        choices=headline(report, champion),
        images=page.curve_images(curve),
        tables=[*details(report)],
    )
