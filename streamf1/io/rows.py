"""A batch of a file's rows, by column."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from streamf1._types import Bools, Floats


@dataclass
class Rows:
    is_positive: Bools
    scores: list[Floats]
    amounts: list[Floats]
    weights: Floats | None
    segments: NDArray[np.int32] | None
    times: Floats | None  # in epoch seconds
    is_blocked: Bools
    is_labelled: Bools  # the other rows only show where labels are missing
    is_reported: Bools  # labelled in the file, and not just taken for a negative

    def select(self, is_kept: Bools) -> "Rows":
        return self if is_kept.all() else _column_by_column([self], lambda parts: parts[0][is_kept])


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
    joined = _column_by_column(batches, np.concatenate)
    batches.clear()
    return joined


def _column_by_column(batches: list[Rows], combine: Callable[[Any], Any]) -> Rows:
    def apply(parts: list[Any]) -> Any:
        if isinstance(parts[0], list):
            return [combine(column) for column in zip(*parts, strict=True)]
        return None if parts[0] is None else combine(parts)

    return Rows(*(apply([getattr(rows, f.name) for rows in batches]) for f in fields(Rows)))
