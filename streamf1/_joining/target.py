"""One evaluator that the join feeds."""

import math
from typing import final

import numpy as np
from mypy_extensions import i64, mypyc_attr

from streamf1._joining.coverage import Coverage
from streamf1._joining.entries import Entry
from streamf1._modes.mode import Mode
from streamf1._types import State


@final
@mypyc_attr(acyclic=True)
class Target:
    """Coverage fades at the pace of `memory`: the evaluator's window or half-life."""

    def __init__(self, mode: Mode, memory: float) -> None:
        self.mode = mode
        self.coverage = Coverage()
        self.latest_score_time = -math.inf
        self._memory = memory
        self._rows = 0.0
        self._faded_at = -math.inf

    def note_score(self, entry: Entry) -> None:
        self.coverage.add_scored(self._is_flagged(entry), entry.is_blocked, 1.0, entry.weight)

    def enter(self, entry: Entry, side: i64, time: float) -> None:
        self.mode.add(entry.score, side, entry.weight, time)
        is_flagged, is_reported = self._is_flagged(entry), entry.label is not None
        self.coverage.add_labelled(is_flagged, entry.is_blocked, 1.0, entry.weight, is_reported)
        self.latest_score_time = max(entry.time, self.latest_score_time)
        if self.mode.clock is None:
            self._rows += 1.0
            self._forget_until(self._rows)

    def correct(self, entry: Entry, old_side: i64, side: i64, time: float) -> bool:
        """Return False if the evaluator cannot take a row back."""
        mode = self.mode
        if not mode.can_revert:
            return False
        n = mode.n
        mode.remove(entry.score, old_side, entry.weight, np.datetime64(int(time), "us"))
        if mode.n < n:  # or else it has left the window
            mode.add(entry.score, side, entry.weight, time)
        return True

    def move_clock(self, time: float) -> None:
        self.mode.move_clock(time)
        self._forget_until(time)

    def export(self) -> State:
        numbers = [self.latest_score_time, self._rows, self._faded_at, *list(self.coverage.sums)]
        return {"sums": np.array(numbers).reshape(-1, 1)}

    def restore(self, state: State) -> None:
        self.latest_score_time, self._rows, self._faded_at, *sums = state["sums"].ravel().tolist()
        for at, value in enumerate(sums):
            self.coverage.sums[at] = value

    def _is_flagged(self, entry: Entry) -> bool:
        return entry.score >= self.mode.histogram.deployed.threshold

    def _forget_until(self, now: float) -> None:
        if self._faded_at == -math.inf:
            self._faded_at = now
        elif now - self._faded_at >= self._memory:
            self.coverage.fade(math.pow(0.5, (now - self._faded_at) / self._memory))
            self._faded_at = now
