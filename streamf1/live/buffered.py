"""Saves up rows for an evaluator that keeps them all, because a large batch costs less a row."""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from streamf1._counting.cells import POS
from streamf1._counting.table import as_table
from streamf1._modes.mode import Mode
from streamf1._rows.batch import Batch


@final
@mypyc_attr(acyclic=True)
class Buffered(Mode):
    """Stands in for `mode`, which is current only after `flush`."""

    def __init__(self, mode: Mode) -> None:
        super().__init__(mode.histogram, mode.labels, None)
        self._mode = mode
        self._rows = vec[float]()

    def add(self, score: float, side: i64, weight: float, time: float) -> None:
        self._rows = append(append(append(self._rows, score), float(side)), weight)

    def relabel(self, score: float, side: i64, weight: float, time: float) -> bool:
        self.flush()
        return self._mode.relabel(score, side, weight, time)

    def flush(self) -> None:
        if len(self._rows) > 0:
            scores, sides, weights = as_table(self._rows, 3).T.copy()
            self._mode.add_batch(
                Batch(sides == POS, scores, None if (weights == 1).all() else weights)
            )
            self._rows = vec[float]()
