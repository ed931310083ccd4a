"""Logs bad messages, without flooding the log."""

import logging
import time

from streamf1.io.messages import Event
from streamf1.report.wording import printable

log = logging.getLogger("streamf1")

_BURST = 10
_SECONDS_PER_LINE = 10


class Complaints:
    def __init__(self) -> None:
        self._last_refused: Event | None = None
        self._free_at = -float("inf")
        self._unlogged = 0

    @property
    def last_refusal(self) -> str | None:
        return self._last_refused and _describe(self._last_refused)

    def add(self, event: Event) -> None:
        if event.problem is not None:
            self._last_refused = event
        now = time.monotonic()
        if now < self._free_at:
            self._unlogged += 1
            return
        self._free_at = max(self._free_at, now - (_BURST - 1) * _SECONDS_PER_LINE)
        self._free_at += _SECONDS_PER_LINE
        others = f" ({self._unlogged} more were not logged)" * bool(self._unlogged)
        log.warning("%s%s", _describe(event), others)
        self._unlogged = 0


def _describe(event: Event) -> str:
    if event.problem is None:
        return f"{event.origin} {event.offset} is far ahead in time, and took its neighbours' time"
    return f"{event.origin} {event.offset} was refused: {printable(event.problem)}"
