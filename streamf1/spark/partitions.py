"""What executors run: rows to saved evaluators, and many saved evaluators to one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any

import numpy as np
import pyarrow as pa

from streamf1._rows.batch import check_batch
from streamf1.evaluator import StreamF1

MAX_SEGMENTS = 10_000
# Spark's batches of 10,000 rows are too small to be added in bulk.
_CHUNK_ROWS = 2**20
_EXACT_CHUNK_ROWS = 2**23  # each chunk rebuilds a tree that has no bound

Key = tuple[Any, ...]


class RefusedError(ValueError):
    """Its name lets the driver find the cause in a worker's traceback."""


def empty_evaluator(max_bins: int | None, settings: dict[str, Any]) -> StreamF1:
    """Check the settings on the driver. Workers copy what this returns."""
    if others := settings.keys() - {"threshold", "pos_label", "neg_label"}:
        raise TypeError(f"only threshold, pos_label and neg_label apply, not {min(others)}")
    return StreamF1(max_bins=max_bins, **settings)


def count(empty: StreamF1, keys: list[str], batches: Iterable[Any]) -> Iterator[Any]:
    evaluators: dict[Key, StreamF1] = defaultdict(lambda: copy(empty))
    labels = empty._mode.labels.on_trial()
    for chunk in _chunks(batches, _CHUNK_ROWS if empty.max_bins else _EXACT_CHUNK_ROWS):
        weight = chunk["weight"] if "weight" in chunk.column_names else None
        try:
            batch = check_batch(labels, chunk["label"], chunk["score"], weight)
        except (TypeError, ValueError) as error:
            raise RefusedError(error) from None
        for key, rows in _groups(chunk, keys):
            evaluators[key]._mode.add_batch(batch.select(rows))
            evaluators[key]._mode.labels = labels
            check_segments(len(evaluators))
    yield from (_line(chunk.schema, keys, *item) for item in evaluators.items())


def merge(keys: list[str], batches: Iterable[Any]) -> Iterator[Any]:
    evaluators: dict[Key, StreamF1] = {}
    for batch in batches:
        for key, part in read(batch):
            whole = evaluators.setdefault(key, part)
            check_segments(len(evaluators))
            try:
                if whole is not part:
                    whole.merge(part)
            except ValueError as error:
                raise RefusedError(error) from None
    yield from (_line(batch.schema, keys, *item) for item in evaluators.items())


def read(lines: Any) -> Iterator[tuple[Key, StreamF1]]:
    for *key, state in zip(*lines.columns, strict=True):
        yield tuple(value.as_py() for value in key), StreamF1.from_bytes(state.as_buffer())


def check_segments(number: int) -> None:
    if number > MAX_SEGMENTS:
        raise RefusedError(f"there are more than {MAX_SEGMENTS} segments")


def _chunks(batches: Iterable[Any], size: int) -> Iterator[Any]:
    held, rows = [], 0
    for batch in batches:
        held.append(batch)
        rows += len(batch)
        if rows >= size:
            yield pa.Table.from_batches(held)
            held, rows = [], 0
    if rows:
        yield pa.Table.from_batches(held)


def _groups(chunk: Any, keys: list[str]) -> Iterator[tuple[Key, Any]]:
    if not keys:
        yield (), slice(None)
        return
    numbered = chunk.select(keys).append_column("row", pa.array(np.arange(len(chunk))))
    groups = numbered.group_by(keys, use_threads=False).aggregate([("row", "list")])
    for *key, rows in zip(*groups.select([*keys, "row_list"]).columns, strict=True):
        yield tuple(value.as_py() for value in key), np.asarray(rows.values)


def _line(schema: Any, keys: list[str], key: Key, evaluator: StreamF1) -> Any:
    values = zip(keys, key, strict=True)
    columns = {name: pa.array([value], schema.field(name).type) for name, value in values}
    return pa.RecordBatch.from_pydict(columns | {"state": [evaluator.to_bytes()]})
