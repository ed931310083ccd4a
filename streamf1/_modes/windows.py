"""Only the latest rows count: a number of them, or those of a duration."""

import math
from typing import Any, final

import numpy as np
from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr
from sortedcontainers import SortedList

from streamf1._counting import table as tables
from streamf1._counting.cells import NEG, POS
from streamf1._counting.histogram import MIN_BULK_ROWS, Histogram
from streamf1._modes.clock import Clock
from streamf1._modes.mode import Mode
from streamf1._modes.queue import REVERTED, ROW, SCORE, SIDE, TIME, WEIGHT, RowQueue
from streamf1._rows.batch import Batch
from streamf1._rows.labels import Labels
from streamf1._rows.times import check_time
from streamf1._types import Floats, State


@mypyc_attr(acyclic=True)
class Window(Mode):
    """Keeps its rows, to take each out of the histogram when its turn comes."""

    def __init__(self, histogram: Histogram, labels: Labels, clock: Clock | None) -> None:
        super().__init__(histogram, labels, clock)
        self.queue = RowQueue(vec[float]())

    def add_batch(self, batch: Batch) -> None:
        if len(batch.scores) < MIN_BULK_ROWS + self.n // 2:
            super().add_batch(batch)
        else:
            self._add_table(_as_rows(batch))

    def export(self) -> State:
        return {**super().export(), "rows": self._rows()}

    def absorb(self, state: State) -> None:
        super().absorb(state)
        self._hold(np.concatenate((self._rows(), state["rows"])))

    def _rows(self) -> Floats:
        return self.queue.table()

    def _add_table(self, rows: Floats) -> None:
        self._hold(np.concatenate((self._rows(), rows)))

    def _hold(self, rows: Floats) -> None:
        """Start afresh with these rows, oldest first. A subclass first drops what is too old."""
        self.queue = RowQueue(vec[float](rows.ravel()))
        self.n = len(rows)
        rows = rows.compress(rows[:, WEIGHT] > 0, axis=0)
        weights = None if (rows[:, WEIGHT] == 1).all() else rows[:, WEIGHT]
        self.histogram.load(tables.from_rows(rows[:, SIDE] == POS, rows[:, SCORE], weights))

    def _count(self, score: float, side: i64, weight: float) -> None:
        self.n += 1
        if weight > 0.0:
            self.histogram.add(score, side, weight)

    def _uncount(self, score: float, side: i64, weight: float) -> None:
        """Take out a row that is no longer among `_rows`."""
        self.n -= 1
        if weight > 0.0:
            self.histogram.remove(score, side, weight)
            if self.histogram.needs_recount:
                self._hold(self._rows())

    def _expire_oldest(self) -> None:
        queue = self.queue
        rows = queue.rows
        at = queue.start
        queue.drop_oldest()
        if rows[at + SIDE] != REVERTED:
            self._uncount(rows[at + SCORE], int(rows[at + SIDE]), rows[at + WEIGHT])


@final
@mypyc_attr(acyclic=True)
class RowWindow(Window):
    def __init__(self, histogram: Histogram, labels: Labels, size: i64) -> None:
        super().__init__(histogram, labels, None)
        self._size = size

    def add(self, score: float, side: i64, weight: float, time: float) -> None:
        if self.n == self._size:
            self._expire_oldest()
        self.queue.push(0.0, score, side, weight)
        self._count(score, side, weight)

    def remove(self, score: float, side: i64, weight: float, time: object) -> bool:
        raise ValueError("cannot revert in a window of rows: the row that it pushed out is gone")

    def _hold(self, rows: Floats) -> None:
        super()._hold(rows[-int(self._size) :])


@final
@mypyc_attr(acyclic=True)
class TimeWindow(Window):
    def __init__(self, histogram: Histogram, labels: Labels, duration: float) -> None:
        clock = Clock()
        super().__init__(histogram, labels, clock)
        self._clock = clock
        self._duration = duration
        # Rows that come in order go in the queue, which is far cheaper than a sorted list.
        self._stragglers: Any = SortedList()
        self._oldest_straggler = math.inf

    def add(self, score: float, side: i64, weight: float, time: float) -> None:
        if time >= self._clock.now:
            self.move_clock(time)
            self.queue.push(time, score, side, weight)
        elif time > self._cutoff():
            self._stragglers.add((time, score, int(side), weight))
            self._oldest_straggler = min(time, self._oldest_straggler)
        else:
            self.n_late += 1
            return
        self._count(score, side, weight)

    def remove(self, score: float, side: i64, weight: float, time: object) -> bool:
        if time is None:
            raise ValueError("reverting in a time window needs the row's time")
        stamp = check_time(time)
        return stamp <= self._cutoff() or self._take(score, side, weight, stamp)

    def relabel(self, score: float, side: i64, weight: float, time: float) -> bool:
        if time > self._cutoff() and self._take(score, POS + NEG - side, weight, time):
            self.add(score, side, weight, time)
        return True

    def _take(self, score: float, side: i64, weight: float, time: float) -> bool:
        if not self.queue.mark_reverted(time, score, side, weight):
            row = time, score, int(side), weight
            if row not in self._stragglers:
                return False
            self._stragglers.remove(row)
            self._find_oldest_straggler()
        self._uncount(score, side, weight)
        return True

    def move_clock(self, time: float) -> None:
        if time <= self._clock.now:
            return
        self._clock.now = time
        cutoff = self._cutoff()
        while self.queue.start < self.queue.end and self.queue.rows[self.queue.start] <= cutoff:
            self._expire_oldest()
        while self._oldest_straggler <= cutoff:
            _, score, side, weight = self._stragglers.pop(0)
            self._find_oldest_straggler()
            self._uncount(score, side, weight)

    def _cutoff(self) -> float:
        return self._clock.now - self._duration

    def _find_oldest_straggler(self) -> None:
        self._oldest_straggler = next(iter(self._stragglers), (math.inf,))[TIME]

    def _rows(self) -> Floats:
        return np.concatenate((super()._rows(), np.reshape(list(self._stragglers), (-1, ROW))))

    def _add_table(self, rows: Floats) -> None:
        clocks = np.maximum.accumulate(np.maximum(rows[:, TIME], self._clock.now))
        self.n_late += int(np.count_nonzero(rows[:, TIME] <= clocks - self._duration))
        self._clock.now = float(clocks[-1])
        super()._add_table(rows)

    def _hold(self, rows: Floats) -> None:
        self._stragglers.clear()
        self._oldest_straggler = math.inf
        rows = rows.compress(rows[:, TIME] > self._cutoff(), axis=0)
        super()._hold(rows.take(np.argsort(rows[:, TIME], kind="stable"), axis=0))


def _as_rows(batch: Batch) -> Floats:
    rows = np.empty((len(batch.scores), ROW))
    rows[:, TIME] = 0.0 if batch.times is None else batch.times
    rows[:, SCORE] = batch.scores
    rows[:, SIDE] = NEG - batch.is_positive
    rows[:, WEIGHT] = 1.0 if batch.weights is None else batch.weights
    return rows
