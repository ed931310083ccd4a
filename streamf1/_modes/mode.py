"""What all modes share: checking rows, handing them on, and answering from the histogram."""

import math

import numpy as np
from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from streamf1._counting.cells import NEG, POS, zeros
from streamf1._counting.histogram import Histogram
from streamf1._modes.clock import Clock
from streamf1._rows.batch import Batch, check_batch
from streamf1._rows.labels import Labels
from streamf1._rows.times import check_time
from streamf1._rows.values import check_beta, check_score, check_threshold, check_weight
from streamf1._types import Floats, State
from streamf1.confusion import Confusion


@mypyc_attr(acyclic=True)
class Mode:
    """A mode decides which rows the histogram holds. One without a clock gets times of 0."""

    def __init__(self, histogram: Histogram, labels: Labels, clock: Clock | None) -> None:
        self.histogram = histogram
        self.labels = labels
        self.clock = clock
        self.n: i64 = 0
        self.n_late: i64 = 0
        self.unit = 1.0  # what the histogram holds for a weight of 1

    def update(self, y_true: object, y_score: object, weight: object, time: object) -> None:
        score = check_score(y_score)
        amount = check_weight(weight)
        clock = self.clock
        stamp = 0.0
        if clock is not None:
            stamp = clock.check(time)
        elif time is not None:
            self._handle_unused_time()
        # The label comes last, because a good one may be remembered as the negative label.
        side = self.labels.side(y_true)
        if clock is not None:
            clock.accept(time)
        self.add(score, side, amount, stamp)

    def update_many(self, y_true: object, y_score: object, weight: object, time: object) -> None:
        self.add_batch(self._accept(y_true, y_score, weight, time))

    def trace(
        self, y_true: object, y_score: object, weight: object, time: object
    ) -> tuple[Floats, Floats]:
        batch = self._accept(y_true, y_score, weight, time)
        f1, threshold = zeros(len(batch.scores)), zeros(len(batch.scores))
        self._add_each(batch, f1, threshold)
        return np.array(memoryview(f1)), np.array(memoryview(threshold))

    def revert(self, y_true: object, y_score: object, weight: object, time: object) -> None:
        score = check_score(y_score)
        amount = check_weight(weight)
        if self.clock is None and time is not None:
            self._handle_unused_time()
        if not self.remove(score, self.labels.on_trial().side(y_true), amount, time):
            when = "" if self.clock is None else f" at the time {time!r}"
            raise ValueError(
                f"cannot revert: no row has the label {y_true!r}, the score {score!r} "
                f"and the weight {amount!r}{when}"
            )

    def advance(self, time: object) -> None:
        if self.clock is None:
            self._handle_unused_time()
        else:
            self.move_clock(check_time(time))

    def best(self, beta: object) -> Confusion:
        return self.histogram.best(check_beta(beta)).confusion(self.unit)

    def at(self, threshold: object, strict: object) -> Confusion:
        histogram = self.histogram
        if threshold is None and not strict:
            return histogram.deployed.confusion(self.unit)
        cut = histogram.deployed.threshold if threshold is None else check_threshold(threshold)
        return histogram.at(math.nextafter(cut, math.inf) if strict else cut).confusion(self.unit)

    def add(self, score: float, side: i64, weight: float, time: float) -> None:
        raise NotImplementedError

    def add_batch(self, batch: Batch) -> None:
        self._add_each(batch, zeros(0), zeros(0))

    def remove(self, score: float, side: i64, weight: float, time: object) -> bool:
        """Take a row back. Return False if there is no such row."""
        raise NotImplementedError

    def relabel(self, score: float, side: i64, weight: float, time: float) -> bool:
        """Move a row that was added to the other class. Return False if this mode cannot."""
        return False

    def move_clock(self, time: float) -> None:
        raise NotImplementedError

    def export(self) -> State:
        state: State = {"n": int(self.n), "n_late": int(self.n_late)}
        return state if self.clock is None else {**state, "clock": self.clock.export()}

    def absorb(self, state: State) -> None:
        """Add an exported state. This is how evaluators are both merged and restored."""
        if self.clock is not None:
            self.move_clock(self.clock.absorb(state["clock"]))
        self.n_late += state["n_late"]

    def _handle_unused_time(self) -> None:
        raise ValueError(
            "a time has no place with a window or half_life in rows: "
            "for a duration, give a timedelta (3600 is a number of rows, not an hour)"
        )

    def _accept(self, y_true: object, y_score: object, weight: object, time: object) -> Batch:
        labels = self.labels.on_trial()
        batch = check_batch(labels, y_true, y_score, weight)
        if self.clock is not None:
            batch.times = self.clock.check_many(time, len(batch.scores))
            if len(batch.scores):
                self.clock.accept(time)
        elif time is not None:
            self._handle_unused_time()
        self.labels = labels
        return batch

    def _add_each(self, batch: Batch, f1: vec[float], threshold: vec[float]) -> None:
        """Add rows one by one, and note the best after each if there is room to."""
        flags = vec[float](batch.is_positive.astype(float))
        scores = vec[float](batch.scores)
        weights = zeros(0) if batch.weights is None else vec[float](batch.weights)
        times = zeros(0) if batch.times is None else vec[float](batch.times)
        for row in range(len(scores)):
            side: i64 = POS if flags[row] != 0.0 else NEG
            weight = weights[row] if len(weights) > 0 else 1.0
            self.add(scores[row], side, weight, times[row] if len(times) > 0 else 0.0)
            if len(f1) > 0:
                best = self.histogram.best(1.0).confusion(self.unit)
                f1[row] = best.f1
                threshold[row] = best.threshold
