"""Every row counts, and its weight halves with each half-life."""

import math
from collections.abc import Callable
from typing import Final, final

import numpy as np
from mypy_extensions import i64, mypyc_attr

from streamf1._counting.histogram import MIN_BULK_ROWS, VANISHED, Histogram
from streamf1._modes.clock import Clock
from streamf1._modes.mode import Mode
from streamf1._rows.batch import Batch
from streamf1._rows.labels import Labels
from streamf1._types import State

# Old rows are not touched: new ones are stored heavier, and answers are divided by `unit`.
# Once an era, all weights are scaled back down, and what has faded is dropped.
_HALF_LIVES_PER_ERA: Final = 32


@final
@mypyc_attr(acyclic=True)
class Decay(Mode):
    """Without a clock, a row's time is its number."""

    def __init__(
        self,
        new_histogram: Callable[[], Histogram],
        labels: Labels,
        clock: Clock | None,
        half_life: float,
    ) -> None:
        super().__init__(new_histogram(), labels, clock)
        self._new_histogram = new_histogram
        self._half_life = half_life
        self._clock = Clock() if clock is None else clock
        self._era_start = -math.inf
        self._era_end = -math.inf

    def add(self, score: float, side: i64, weight: float, time: float) -> None:
        self.n += 1
        if self.clock is None:
            time = float(self.n)
        self.move_clock(time)
        weight *= self.unit if time == self._clock.now else self._growth(time)
        if weight > VANISHED:
            self.histogram.add(score, side, weight)

    def add_batch(self, batch: Batch) -> None:
        count = len(batch.scores)
        if count < MIN_BULK_ROWS:
            super().add_batch(batch)
            return
        times = float(self.n) + np.arange(1.0, count + 1) if batch.times is None else batch.times
        self.n += count
        era = self._era_start
        self.move_clock(float(times.max()))
        weights = np.exp2((times - self._era_start) / self._half_life)
        if batch.weights is not None:
            weights *= batch.weights
        kept = weights > VANISHED
        self.histogram.add_rows(batch.is_positive[kept], batch.scores[kept], weights[kept])
        if era != self._era_start:
            self.histogram.fade(1.0)

    def remove(self, score: float, side: i64, weight: float, time: object) -> bool:
        raise ValueError("cannot revert with half_life: faded rows are not kept apart")

    def move_clock(self, time: float) -> None:
        if time <= self._clock.now:
            return
        self._clock.now = time
        if time >= self._era_end:
            start = self._start_of_era(time)
            self.histogram.fade(self._fading(self._era_start, start))
            self._era_start = start
            self._era_end = start + _HALF_LIVES_PER_ERA * self._half_life
        self.unit = self._growth(time)

    def export(self) -> State:
        return {**super().export(), "histogram": self.histogram.export()}

    def absorb(self, state: State) -> None:
        super().absorb(state)
        self.n += state["n"]
        if state["n"] == 0:
            return
        their_time = float(state["n"] if self.clock is None else state["clock"]["now"])
        self.move_clock(their_time)
        theirs = state["histogram"]
        if their_time < self._era_start:
            faded = self._new_histogram()
            faded.absorb(theirs)
            faded.fade(self._fading(self._start_of_era(their_time), self._era_start))
            theirs = faded.export()
        self.histogram.absorb(theirs)

    def _start_of_era(self, time: float) -> float:
        # Eras are fixed in time, so all evaluators scale by the same powers of two.
        return time - time % (_HALF_LIVES_PER_ERA * self._half_life)

    def _fading(self, start: float, end: float) -> float:
        return math.pow(2.0, (start - end) / self._half_life)

    def _growth(self, time: float) -> float:
        return self._fading(time, self._era_start)
