"""The evaluators behind one score column: overall, by group, and weighted by money."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
        self.money = {name: StreamF1(**settings) for name in request.layout.amounts}
        self.segments: dict[int, StreamF1] = defaultdict(lambda: StreamF1(**settings))
        self.periods: dict[int, StreamF1] = defaultdict(lambda: StreamF1(**settings))

    def add(self, rows: Rows) -> None:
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


def gather(batches: Iterable[Rows], size: int) -> Iterator[Rows]:
    """Join batches, because an evaluator sorts a large one faster than it inserts small ones."""
    waiting: list[Rows] = []
    for batch in batches:
        waiting.append(batch)
        if sum(len(rows.is_positive) for rows in waiting) >= size:
            yield _drain(waiting)
    if waiting:
        yield _drain(waiting)


def _drain(batches: list[Rows]) -> Rows:
    def join(parts: list[Any]) -> Any:
        if isinstance(parts[0], list):
            return [np.concatenate(column) for column in zip(*parts, strict=True)]
        return None if parts[0] is None else np.concatenate(parts)

    joined = Rows(*(join([getattr(rows, f.name) for rows in batches]) for f in fields(Rows)))
    batches.clear()
    return joined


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
