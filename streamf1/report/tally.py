"""The evaluators behind one score column: overall, by group, and weighted by money."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from streamf1._joining.coverage import Coverage
from streamf1._rows.batch import Batch
from streamf1.evaluator import StreamF1
from streamf1.io.fields import MAX_CATEGORIES
from streamf1.io.local import InputError
from streamf1.io.rows import Rows
from streamf1.report.request import Request


class Tally:
    def __init__(self, request: Request, score_index: int, settings: dict[str, Any]) -> None:
        self._request = request
        self._score_index = score_index
        self.name = ""
        self.overall = StreamF1(**settings)
        self.coverage = Coverage()
        self.money = {name: StreamF1(**settings) for name in request.layout.amounts}
        self.segments: dict[int, StreamF1] = defaultdict(lambda: StreamF1(**settings))
        self.periods: dict[int, StreamF1] = defaultdict(lambda: StreamF1(**settings))

    def add(self, rows: Rows) -> None:
        self._note_coverage(rows)
        rows = rows.select(rows.is_labelled)
        weights, rate = rows.weights, self._request.negative_rate
        if rate != 1:
            weights = np.where(rows.is_positive, 1, 1 / rate) * (1 if weights is None else weights)
        batch = Batch(rows.is_positive, rows.scores[self._score_index], weights)
        self.overall._mode.add_batch(batch)
        for evaluator, amounts in zip(self.money.values(), rows.amounts, strict=True):
            money = amounts if weights is None else amounts * weights
            evaluator._mode.add_batch(Batch(batch.is_positive, batch.scores, money).with_weight())
        if rows.segments is not None:
            _add_by_key(self.segments, rows.segments, batch)
        if rows.times is not None and self._request.period is not None:
            _add_by_key(self.periods, self._request.period.numbers(rows.times), batch)

    def _note_coverage(self, rows: Rows) -> None:
        is_flagged = rows.scores[self._score_index] >= self.overall.threshold
        kinds = is_flagged.view(np.uint8) + 2 * rows.is_blocked.view(np.uint8)
        kinds += 4 * rows.is_labelled.view(np.uint8) + 8 * rows.is_reported.view(np.uint8)
        counts = np.bincount(kinds)
        weights = counts if rows.weights is None else np.bincount(kinds, rows.weights)
        for kind in np.flatnonzero(counts).tolist():
            group = bool(kind & 1), bool(kind & 2), float(counts[kind]), float(weights[kind])
            self.coverage.add_scored(*group)
            if kind & 4:
                self.coverage.add_labelled(*group, bool(kind & 8))


def _add_by_key(groups: dict[int, StreamF1], keys: NDArray[Any], batch: Batch) -> None:
    if not len(keys):
        return
    lowest = keys.min()
    # NumPy sorts 16-bit keys by radix, several times faster than wider ones.
    offsets = (keys - lowest).astype(np.min_scalar_type(keys.max() - lowest))
    order = offsets.argsort(kind="stable")
    offsets, batch = offsets[order], batch.select(order)
    starts = np.flatnonzero(np.append(True, offsets[1:] != offsets[:-1])).tolist()
    present = [int(lowest) + offset for offset in offsets[starts].tolist()]
    if len(groups.keys() | present) > MAX_CATEGORIES:
        raise InputError(f"there are more than {MAX_CATEGORIES} periods or segments")
    for key, start, end in zip(present, starts, [*starts[1:], len(keys)], strict=True):
        groups[key]._mode.add_batch(batch.select(slice(start, end)))
