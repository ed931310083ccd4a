"""The loops that put messages into lanes."""

import math
import time
from collections.abc import Iterable
from typing import Any, Final

from confluent_kafka import Message
from mypy_extensions import i64

from streamf1._rows.times import MAX_TIME, SECOND
from streamf1.live.lane import Lane

# Looked up once, and not for each record.
_error: Final[Any] = Message.error
_offset: Final[Any] = Message.offset
_partition: Final[Any] = Message.partition
_timestamp: Final[Any] = Message.timestamp
_topic: Final[Any] = Message.topic
_value: Final[Any] = Message.value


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
    lanes, is_one_topic = next(iter(topics.values())), len(topics) == 1
    for record in records:
        if _error(record) is not None:
            notices.append(record)
            continue
        if not is_one_topic:
            lanes = topics[_topic(record)]
        stamp: float = _timestamp(record)[1] * 1e3 if wants_times else -1.0
        arrival = stamp if 0.0 <= stamp < MAX_TIME else now
        partition: i64 = _partition(record)
        value: bytes | None = _value(record)
        lanes[partition].take(b"" if value is None else value, _offset(record), arrival)
    return notices


def _now() -> float:
    return float(math.floor(time.time() * SECOND))
