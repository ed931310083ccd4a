"""Times and durations, as whole microseconds held in floats, which keeps their sums exact."""

import math
from datetime import UTC, datetime, timedelta
from typing import Any, Final

import numpy as np

from streamf1._rows.columns import as_column, check_each
from streamf1._rows.values import as_number
from streamf1._types import Floats

SECOND: Final = 1e6
# Floats hold every microsecond within 285 years of 1970.
MAX_TIME: Final = 9e15

_EPOCH: Final = datetime(1970, 1, 1)
_UTC_EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)
_NUMPY_EPOCH: Final = np.datetime64(0, "us")
_MICROSECOND: Final = timedelta(microseconds=1)


def check_time(value: Any) -> float:
    if isinstance(value, datetime):
        since: Any = value - (_EPOCH if value.tzinfo is None else _UTC_EPOCH)
        if type(since) is not timedelta:  # pandas has finer times, and NaT
            return check_time(value.to_datetime64())  # type: ignore[attr-defined]
        time = _whole(since.total_seconds() * SECOND)
    elif not isinstance(value, float) and isinstance(value, np.datetime64):
        time = float(_numpy_times(value))
    else:
        time = _whole(as_number(value, "a time that is not a datetime") * SECOND)
        if MAX_TIME <= time < math.inf:
            raise ValueError(
                f"the time {value!r} is past the year 2255 in epoch seconds: "
                "if it is in epoch milliseconds, divide it by 1000 (microseconds, by 1e6)"
            )
    if not abs(time) < MAX_TIME:
        raise ValueError(f"a time must lie between the years 1685 and 2255, not {value!r}")
    return time


def time_column(values: object, length: int) -> Floats:
    column = as_column(values, "time", length)
    if column.dtype.kind == "M":
        times = _numpy_times(column)
    elif column.dtype.kind in "iuf":
        times = np.floor(column.astype(np.float64) * SECOND + 0.5)
    else:
        return np.array(check_each(column, "time", check_time), dtype=np.float64)
    check_each(column, "time", check_time, ~(np.abs(times) < MAX_TIME))
    return times


def microseconds(duration: timedelta) -> int:
    return duration // _MICROSECOND


def _numpy_times(times: Any) -> Floats:
    since: Floats = (times.astype("datetime64[us]") - _NUMPY_EPOCH) / np.timedelta64(1, "us")
    return since


def _whole(time: float) -> float:
    return float(math.floor(time + 0.5)) if abs(time) < 2.0**52 else time
