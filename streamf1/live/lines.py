"""JSON Lines from a pipe or a file."""

import os
import select
from typing import IO, Any

from streamf1.io.message_fields import MAX_MESSAGE_BYTES
from streamf1.live.monitor import Monitor
from streamf1.live.source import Source

_CHUNK = 2**16
_WAIT = 0.1


class Lines(Source):
    """One JSON event a line, from an open file such as `sys.stdin`, until it ends."""

    name = "standard input"

    def __init__(self, file: IO[Any]) -> None:
        self._file = file
        self._unfinished = b""
        if file.fileno() != 0:
            self.name = str(file.name)

    def _read(self, monitor: Monitor) -> bool:
        if not select.select([self._file], [], [], _WAIT)[0]:
            monitor.feed([])
            return True
        chunk = os.read(self._file.fileno(), _CHUNK)
        *lines, rest = (self._unfinished + (chunk or b"\n")).split(b"\n")
        # An endless line is kept only as far as it takes to refuse it.
        self._unfinished = rest[: MAX_MESSAGE_BYTES + 1]
        monitor.feed(lines)
        return bool(chunk)
