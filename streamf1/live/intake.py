"""The loops that put messages into lanes."""

import math
import time
from collections.abc import Iterable
from typing import Any

from streamf1._rows.times import MAX_TIME, SECOND
from streamf1.live.lane import Lane


def take_lines(lane: Lane, lines: Iterable[bytes | None]) -> None:
    now = _now()
    for line in lines:
        if line is not None and len(line) > 0 and not (line[0] <= 32 and line.isspace()):
            lane.take(line, lane.read, now)
        else:
            lane.read += 1
    lane.end = lane.read


def take_records(records: list[Any], topics: dict[str, list[Lane]], wants_times: bool) -> list[Any]:
    """Take what a Kafka consumer gave, and return the records that are errors or notices."""
    notices = []
    now = _now()
    for record in records:
        if record.error() is not None:
            notices.append(record)
            continue
        stamp: float = record.timestamp()[1] * 1e3 if wants_times else -1.0
        lane = topics[record.topic()][record.partition()]
        value: bytes | None = record.value()
        arrival = stamp if 0.0 <= stamp < MAX_TIME else now
        lane.take(b"" if value is None else value, record.offset(), arrival)
    return notices


def _now() -> float:
    return float(math.floor(time.time() * SECOND))
