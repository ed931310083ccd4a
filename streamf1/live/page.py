"""The live page: the report's, with F1 and thresholds over time."""

from functools import partial
from threading import Lock

from streamf1.report import page  # first, so that a missing extra is named

# isort: split
import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from streamf1._types import Floats
from streamf1.live import history, text
from streamf1.live.pace import Pace
from streamf1.live.status import Status
from streamf1.report.wording import figures, printable

_CHARTS = {
    "F1 over time": (history.BEST_F1, history.DEPLOYED_F1),
    "Threshold over time": (history.BEST_THRESHOLD, history.DEPLOYED_THRESHOLD),
}


class LivePage:
    """Drawing takes time from the consumer, so all viewers share plots that are drawn at a pace."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._latest: tuple[Status, str] | None = None
        self._charts: list[str] = []
        self._curves: list[str] = []
        self._charting, self._curving = Pace(0), Pace(0)
        self._curves_time = 0.0

    def render(self, status: Status) -> str:
        with self._lock:
            if self._latest is None or self._latest[0] is not status:
                self._latest = status, self._render(status)
            return self._latest[1]

    def _render(self, status: Status) -> str:
        summary, curve, slider = status.models[0].overall.summary, status.curve, None
        sentences = text.sentences(status)
        is_measured = status.best is not None and len(curve) > 0
        if is_measured:
            slider = page.slider(curve, summary, figures)
            self._draw(status)
            age = status.time - self._curves_time
            sentences.append(f"The curves are redrawn less often, and are {age:.0f} s old.")
        return page.render(
            title=f"Live thresholds for {printable(summary.name)}",
            sentences=sentences,
            slider=slider,
            choices=text.pair(status),
            images=self._charts + self._curves * is_measured,
            tables=text.tables(status),
            is_live=True,
        )

    def _draw(self, status: Status) -> None:
        if self._charting.is_due:
            with self._charting.working():
                charts = [partial(_over_time, status.history, title) for title in _CHARTS]
                self._charts = list(map(page.image, charts))
        if self._curving.is_due:
            with self._curving.working():
                self._curves = page.curve_images(status.curve)
                self._curves_time = status.time


def _over_time(points: Floats, title: str, ax: Axes) -> Axes:
    times = (points[:, history.TIME] * 1e3).astype(np.int64).astype("datetime64[ms]")
    for name, column in zip(("best", "deployed"), _CHARTS[title], strict=True):
        ax.plot(times, points[:, column], label=name, marker="o", markevery=[-1])
    margin = max((times[-1] - times[0]) // 30, np.timedelta64(3, "s"))
    ax.set(title=title, xlabel="UTC", xlim=(times[0] - margin, times[-1] + margin))
    locator = AutoDateLocator(minticks=3, maxticks=8)  # type: ignore[no-untyped-call]
    ax.xaxis.set_major_locator(locator)
    ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    ax.grid(alpha=0.25)
    ax.legend(frameon=False)
    return ax
