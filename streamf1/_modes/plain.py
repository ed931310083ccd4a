"""Every row counts, until it is reverted."""

from typing import final

from mypy_extensions import i64, mypyc_attr

from streamf1._counting.bounded import BoundedHistogram
from streamf1._counting.cells import NEG, POS
from streamf1._counting.histogram import Histogram
from streamf1._modes.mode import Mode
from streamf1._rows.batch import Batch
from streamf1._rows.labels import Labels
from streamf1._types import State


@final
@mypyc_attr(acyclic=True)
class Plain(Mode):
    def __init__(self, histogram: Histogram, labels: Labels) -> None:
        super().__init__(histogram, labels, None)
        self._can_revert = not isinstance(histogram, BoundedHistogram)
        # Rows of weight 0 make no threshold, and are kept only so that they can be reverted.
        self._weightless = Histogram(0.0)

    def add(self, score: float, side: i64, weight: float, time: float) -> None:
        self.n += 1
        if weight > 0.0:
            self.histogram.add(score, side, weight)
        elif self._can_revert:
            self._weightless.add(score, side, 1.0)

    def add_batch(self, batch: Batch) -> None:
        self.n += len(batch.scores)
        if batch.weights is not None and self._can_revert:
            weightless = batch.select(batch.weights == 0)
            self._weightless.add_rows(weightless.is_positive, weightless.scores, None)
        batch = batch.with_weight()
        self.histogram.add_rows(batch.is_positive, batch.scores, batch.weights)

    def remove(self, score: float, side: i64, weight: float, time: object) -> bool:
        if not self._can_revert:
            raise ValueError("cannot revert with max_bins: rounding has merged rows for good")
        return self._take(score, side, weight)

    def relabel(self, score: float, side: i64, weight: float, time: float) -> bool:
        # Rounding is no obstacle, because the row is known to be held, and stays in its bin.
        if self._take(self.histogram.bin_of(score), POS + NEG - side, weight):
            self.add(score, side, weight, time)
        return True

    def _take(self, score: float, side: i64, weight: float) -> bool:
        histogram = self.histogram if weight > 0.0 else self._weightless
        held = histogram.weight_to_remove(score, side, weight if weight > 0.0 else 1.0)
        if held == 0.0:
            return False
        histogram.remove(score, side, held)
        if histogram.needs_recount:
            histogram.load(histogram.table())
        self.n -= 1
        return True

    def export(self) -> State:
        histograms = {"histogram": self.histogram.export(), "weightless": self._weightless.export()}
        return {**super().export(), **histograms}

    def absorb(self, state: State) -> None:
        self.n += state["n"]
        self.histogram.absorb(state["histogram"])
        self._weightless.absorb(state["weightless"])

    def _handle_unused_time(self) -> None:
        """Time plays no part here, and is allowed so that one caller can feed any mode."""
