"""Option values that are more than a plain number."""

import math
import re
from datetime import timedelta
from decimal import Decimal, DecimalException

from streamf1.report.periods import Period

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_MAX_THRESHOLDS = 10_000


def period(text: str) -> Period:
    match = re.fullmatch(r"([1-9]\d{0,3})(mo|[smhdw])", text)
    if not match:
        raise ValueError(f"a period looks like 30s, 15m, 6h, 1d, 2w or 1mo, not {text!r}")
    count, unit = int(match[1]), match[2]
    return Period(months=count) if unit == "mo" else Period(seconds=count * _SECONDS[unit])


def seconds(text: str) -> int:
    span = period(text)
    if span.months:
        raise ValueError(f"months differ in length, so give {text} in days")
    return span.seconds


def duration(text: str) -> timedelta:
    return timedelta(seconds=seconds(text))


def rows_or_duration(text: str) -> int | timedelta:
    return int(text) if text.isdecimal() else duration(text)


def interval(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def address(text: str) -> tuple[int, str]:
    host, _, port = text.rpartition(":")
    return int(port), host or "127.0.0.1"


def thresholds(text: str) -> list[float]:
    """Read a list, or `start:stop:step` without `stop`. Decimal steps give 0.65 exactly."""
    try:
        if ":" not in text:
            return [float(part) for part in text.split(",")]
        start, stop, step = map(Decimal, text.split(":"))
        steps = (stop - start) / step
        is_in_range = 0 < steps <= _MAX_THRESHOLDS
    except (ValueError, DecimalException):
        raise ValueError(f"--thresholds takes 0.4,0.5,0.8 or 0.4:0.7:0.05, not {text!r}") from None
    if not is_in_range:
        raise ValueError(f"--thresholds {text} must give between 1 and {_MAX_THRESHOLDS} steps")
    return [float(start + index * step) for index in range(int(steps) + 1) if index < steps]


def number_or_column(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text
