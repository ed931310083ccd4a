"""Equal periods of time, or calendar months, in UTC."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from streamf1._types import Floats

_DAY = 86_400
# Periods count from a Monday, so that weeks begin on one.
_FIRST_MONDAY = 4 * _DAY


@dataclass(frozen=True)
class Period:
    """Exactly one of the two lengths is above 0."""

    seconds: int = 0
    months: int = 0

    def numbers(self, times: Floats) -> NDArray[np.int64]:
        """Number the period that each time, in epoch seconds, falls in."""
        seconds = np.floor(times).astype(np.int64)
        if self.months:
            return seconds.astype("M8[s]").astype("M8[M]").astype(np.int64) // self.months
        return (seconds - _FIRST_MONDAY) // self.seconds

    def name(self, number: int) -> str:
        if self.months:
            return str(np.datetime64(number * self.months, "M"))
        start = iso_time(_FIRST_MONDAY + number * self.seconds)
        return start if self.seconds % _DAY else start.partition("T")[0]


def iso_time(seconds: float) -> str:
    return f"{np.datetime64(int(seconds), 's')}Z"
