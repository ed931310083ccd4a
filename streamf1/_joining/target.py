"""One evaluator that the join feeds."""

from __future__ import annotations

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
    """Coverage fades at the pace of `memory`: the evaluator's window or half-life.

    A segment hands its rows on to its `whole`. There can be thousands of segments, so only the
    whole's clock is kept current, and they catch up when they are used.
    """

    def __init__(self, mode: Mode, memory: float, whole: Target | None = None) -> None:
        self.mode = mode
        self.threshold = mode.histogram.deployed.threshold
        self.coverage = Coverage()
        self.latest_score_time = -math.inf
        self._whole = whole
        self._memory = memory
        self._rows = 0.0
        self._faded_at = -math.inf

    def note_score(self, entry: Entry) -> None:
        self.coverage.add_scored(self._is_flagged(entry), entry.is_blocked, 1.0, entry.weight)
        if self._whole is not None:
            self._whole.note_score(entry)

    def note_label(self, entry: Entry) -> None:
        self._cover(entry)
        if self._whole is not None:
            self._whole.note_label(entry)

    def enter(self, entry: Entry, side: i64, time: float) -> None:
        if self._whole is not None:
            self._whole.enter(entry, side, time)
            self.catch_up()
        self.mode.add(entry.score, side, entry.weight, time)
        self._cover(entry)
        self.latest_score_time = max(entry.time, self.latest_score_time)
        if self.mode.clock is None:
            self._rows += 1.0
            self._forget_until(self._rows)

    def correct(self, entry: Entry, side: i64, time: float) -> bool:
        """Return False if the evaluator cannot change a row's class."""
        if self._whole is not None:
            self._whole.correct(entry, side, time)
        return self.mode.relabel(entry.score, side, entry.weight, time)

    def forget_coverage(self) -> None:
        self.coverage = Coverage()

    def catch_up(self) -> None:
        clock = None if self._whole is None else self._whole.mode.clock
        if clock is not None:
            self.move_clock(clock.now)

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

    def _cover(self, entry: Entry) -> None:
        is_flagged, is_reported = self._is_flagged(entry), entry.label is not None
        self.coverage.add_labelled(is_flagged, entry.is_blocked, 1.0, entry.weight, is_reported)

    def _is_flagged(self, entry: Entry) -> bool:
        return entry.score >= self.threshold

    def _forget_until(self, now: float) -> None:
        if self._faded_at == -math.inf:
            self._faded_at = now
        elif now - self._faded_at >= self._memory:
            self.coverage.fade(math.pow(0.5, (now - self._faded_at) / self._memory))
            self._faded_at = now
