"""The consumer's loop: read, report, checkpoint."""

from collections.abc import Callable, Generator
from contextlib import nullcontext
from dataclasses import replace

from streamf1._saving.files import StrPath
from streamf1.live.checkpoint import resumed
from streamf1.live.monitor import Monitor
from streamf1.live.pace import Pace
from streamf1.live.settings import Settings
from streamf1.live.source import Source
from streamf1.live.status import Status


def watch(
    source: Source,
    settings: Settings,
    *,
    state: StrPath | None = None,
    interval: float = 1.0,
    checkpoint_interval: float = 10.0,
    should_stop: Callable[[], bool] = lambda: False,
) -> Generator[Status, None, None]:
    """Count a source's events. Yield a status at the start, each `interval` seconds and the end.

    With `state`, it goes on from that file, and saves to it each `checkpoint_interval` seconds,
    at the end, and when you leave the loop. Either interval stretches if its chore would take
    over 5% of the time. An error leaves the last checkpoint as it is.
    """
    opened = nullcontext(Monitor(settings)) if state is None else resumed(state, settings)
    reporting, saving = Pace(interval), Pace(checkpoint_interval)
    with opened as monitor, source._open(monitor):

        def report(is_final: bool = False) -> Status:
            status = replace(monitor.status(), source=source.name, is_final=is_final)
            return source._report(status)

        def save() -> None:
            if state is not None:
                monitor.save(state)

        def finish() -> Status:
            source._finish(monitor)
            status = report(is_final=True)
            save()
            return status

        is_open = True
        while is_open and not should_stop():
            # The first save shows at once that the file can be written, and pins the offsets.
            if saving.is_due:
                with saving.working():
                    save()
            if reporting.is_due:
                with reporting.working():
                    status = report()
                try:
                    yield status
                except GeneratorExit:
                    finish()
                    raise
            is_open = source._read(monitor)
        last = finish()
    yield last
