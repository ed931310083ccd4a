"""JSON messages as checked events."""

import math
from datetime import datetime
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from streamf1._counting.cells import NEG, POS
from streamf1._joining.join import check_id
from streamf1._rows.times import MAX_TIME, SECOND, check_time
from streamf1._rows.values import as_number, check_score, check_weight
from streamf1.io.labels import EMPTY, TextLabels
from streamf1.io.message_fields import ABSENT, Field, Parser
from streamf1.io.message_layout import MICROSECONDS_PER_UNIT, MessageLayout

# What a topic carries.
SCORES: Final = "scores"
LABELS: Final = "labels"
BOTH: Final = "events"

MAX_TEXT: Final = 256  # characters in an id or a segment's name
_NO_LABEL: Final = 0
_MAX_SPELLINGS: Final = 1000
_FIRST_YEAR: Final = 365 * 86_400 * SECOND
_NO_CHALLENGERS: Final[list[float]] = []


@final
@mypyc_attr(acyclic=True)
class Event:
    """A score, a label or both. One with a `problem` is neither, and only has to be counted."""

    def __init__(self, origin: str, offset: i64, time: float, is_on_labels_topic: bool) -> None:
        self.origin = origin
        self.offset = offset
        self.is_on_labels_topic = is_on_labels_topic
        self.time = time  # in microseconds
        self.rank = time  # the latest time in its partition so far
        self.is_untimed = False
        self.is_restamped = False
        self.problem: str | None = None
        self.key = ""
        self.has_score = False
        self.score = 0.0
        self.challengers = _NO_CHALLENGERS
        self.side: i64 = _NO_LABEL
        self.weight = 1.0
        self.is_blocked = False
        self.segment = ""


@final
class Decoder:
    def __init__(
        self, layout: MessageLayout, role: str, labels: TextLabels, joins: bool, reads_time: bool
    ) -> None:
        slots: dict[str, str] = {}
        is_labels = self._is_labels = role == LABELS
        self._scores = [] if is_labels else [Field(name, slots) for name in layout.score]
        self._label = _field(layout.label or "label", role != SCORES, slots)
        self._id = _field(layout.labels_id or layout.id if is_labels else layout.id, joins, slots)
        time = layout.labels_time or layout.time if is_labels else layout.time
        self._time = _field(time, reads_time, slots)
        self._weight = _field(layout.weight, not is_labels, slots)
        self._blocked = _field(layout.blocked, not is_labels, slots)
        self._segment = _field(layout.by, not is_labels, slots)
        self._parser = Parser(slots)
        self._unit = layout.time_unit
        self._microseconds_per_unit = MICROSECONDS_PER_UNIT[layout.time_unit]
        self._labels = labels
        self._flags = TextLabels(None, "0")
        self._sides: dict[object, int] = {}
        self._is_report_positive = layout.unlabelled == "negative" and layout.label is None

    def decode(self, message: bytes, origin: str, offset: i64, arrival: float) -> Event:
        """`arrival` is the time of an event that does not state one."""
        event = Event(origin, offset, arrival, self._is_labels)
        try:
            self._fill(event, self._parser.parse(message))
        except (ValueError, TypeError, RecursionError) as error:
            event.problem = str(error)[: 2 * MAX_TEXT]
            event.time = -math.inf
        return event

    def _fill(self, event: Event, record: object) -> None:
        label = ABSENT if self._label is None else self._label.get(record)
        if not self._is_labels and not self._is_lone_label(record, label):
            self._fill_score(event, record)
        if self._id is not None:
            event.key = _short(check_id(self._id.require(record)), self._id)
        if self._time is not None:
            time = self._time.get(record)
            event.is_untimed = time is ABSENT or time is None
            if not event.is_untimed:
                event.time = self._read_time(time)
        # The label comes last, because a good one may be remembered as the negative label.
        if label is not ABSENT and label is not None:
            event.side = self._side(label)
        if not event.has_score and event.side == _NO_LABEL:
            if label is not ABSENT or not self._is_report_positive:
                raise ValueError(
                    "it has no label. If every message on this topic reports a positive, "
                    "give --unlabelled negative and no --label"
                )
            event.side = POS

    def _is_lone_label(self, record: object, label: object) -> bool:
        if self._id is None or label is ABSENT or label is None:
            return False
        return all(field.get(record) in (ABSENT, None) for field in self._scores)

    def _fill_score(self, event: Event, record: object) -> None:
        event.has_score = True
        event.score = check_score(_number(self._scores[0], record))
        if len(self._scores) > 1:
            event.challengers = [check_score(_number(each, record)) for each in self._scores[1:]]
        if self._weight is not None:
            event.weight = check_weight(_number(self._weight, record))
        if self._blocked is not None:
            event.is_blocked = self._is_set(self._blocked, record)
        if self._segment is not None:
            event.segment = _short(_text(self._segment.get(record)), self._segment)

    def _is_set(self, field: Field, record: object) -> bool:
        flag = field.get(record)
        if flag is True or flag is False or flag is ABSENT:
            return flag is True
        side = self._flags.classify(_text(flag))
        if side < EMPTY:
            self._flags.problems.clear()
            raise ValueError(f"{field.name!r} must be true or false, not {flag!r}")
        return side == POS

    def _side(self, label: Any) -> i64:
        side = None if isinstance(label, (dict, list)) else self._sides.get(label)
        if side is None:
            text = _text(label)
            side = self._labels.classify(text)
            if side not in (POS, NEG, EMPTY):
                raise ValueError(self._labels.problems.pop(text))
            if len(self._sides) < _MAX_SPELLINGS and len(text) <= MAX_TEXT:
                self._sides[label] = side
        return side

    def _read_time(self, value: Any) -> float:
        if isinstance(value, str):
            if not value.replace(".", "", 1).isdecimal():
                return check_time(datetime.fromisoformat(value.strip()))
            value = float(value)
        number = as_number(value, "a time")
        time = number * self._microseconds_per_unit
        # A number of ten digits that falls in 1970 is an epoch time in a larger unit.
        if not abs(time) < MAX_TIME or (number >= 1e9 and time < _FIRST_YEAR):
            raise ValueError(f"{value!r} is no epoch time in {self._unit}: see --time-unit")
        return float(math.floor(time + 0.5))


def _field(name: str | None, is_wanted: bool, slots: dict[str, str]) -> Field | None:
    return Field(name, slots) if is_wanted and name is not None else None


def _number(field: Field, record: object) -> object:
    value = field.require(record)
    return float(value) if isinstance(value, str) else value


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, dict | list):
        raise TypeError(f"a label, flag or segment must be a single value, not {value!r}")
    return "" if value is ABSENT or value is None else str(value).lower()


def _short(text: str, field: Field) -> str:
    if len(text) > MAX_TEXT:
        raise ValueError(f"{field.name!r} is over the limit of {MAX_TEXT} characters")
    return text
