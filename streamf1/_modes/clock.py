"""The latest time seen, and where times come from."""

import math
import time as wall
from typing import Any, Final, final

import numpy as np
from mypy_extensions import mypyc_attr

from streamf1._rows.times import check_time, time_column
from streamf1._types import Floats, State

_MIXED: Final = "either every row has a time, or none has and the present time is used"


@final
@mypyc_attr(acyclic=True)
class Clock:
    def __init__(self) -> None:
        self.now = -math.inf
        # Both are false until the first row is accepted.
        self._takes_times = False
        self._stamps_rows = False

    def check(self, time: object) -> float:
        """Return a row's time in microseconds, and change nothing."""
        if self._takes_times if time is None else self._stamps_rows:
            raise ValueError(f"cannot mix given and omitted times: {_MIXED}")
        return check_time(wall.time() if time is None else time)

    def check_many(self, times: Any, length: int) -> Floats:
        if times is None or self._stamps_rows or np.ndim(times) == 0:
            return np.full(length, self.check(times))
        return time_column(times, length)

    def accept(self, time: object) -> None:
        self._stamps_rows = time is None
        self._takes_times = time is not None

    def export(self) -> State:
        now = None if self.now == -math.inf else int(self.now)
        return {"now": now, "takes_times": self._takes_times, "stamps_rows": self._stamps_rows}

    def absorb(self, state: State) -> float:
        """Agree with another clock on where times come from, and return its time."""
        takes_times = self._takes_times or bool(state["takes_times"])
        stamps_rows = self._stamps_rows or bool(state["stamps_rows"])
        if takes_times and stamps_rows:
            raise ValueError(f"cannot merge given and omitted times: {_MIXED}")
        self._takes_times, self._stamps_rows = takes_times, stamps_rows
        return -math.inf if state["now"] is None else float(state["now"])
