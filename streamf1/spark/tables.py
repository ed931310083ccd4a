"""One pass over a table, with an evaluator for each partition."""

import re
from collections.abc import Sequence
from functools import partial, reduce
from typing import Any, overload

from pyspark.errors import PythonException
from pyspark.sql import DataFrame
from pyspark.sql.types import StructType

from streamf1._counting.bounded import DEFAULT_BINS
from streamf1._rows.labels import Labels
from streamf1.evaluator import StreamF1
from streamf1.spark import partitions
from streamf1.spark.columns import Name, Names, row_columns, segment_columns

# A position within a worker's chunk would mean nothing to the caller.
_REFUSAL = re.compile(r"partitions\.RefusedError: (?:(y_true|y_score|weight)\[\d+\]: )?(.*)")


@overload
def evaluate(
    df: DataFrame,
    label: Name,
    score: Name,
    weight: Name | None = None,
    by: None = None,
    max_bins: int | None = DEFAULT_BINS,
    **settings: Any,
) -> StreamF1: ...


@overload
def evaluate(
    df: DataFrame,
    label: Name,
    score: Name,
    weight: Name | None = None,
    by: str | Sequence[str] = ...,
    max_bins: int | None = DEFAULT_BINS,
    **settings: Any,
) -> dict[Any, StreamF1]: ...


def evaluate(
    df: DataFrame,
    label: Name,
    score: Name,
    weight: Name | None = None,
    by: Names = None,
    max_bins: int | None = DEFAULT_BINS,
    **settings: Any,
) -> StreamF1 | dict[Any, StreamF1]:
    """Return the evaluator that one process would have made of these rows.

    Executors count and merge, so the driver gets only the result. A bad row raises ValueError.

    Args:
        label, score, weight: Columns, or their names.
        by: A column's name, for a dict of evaluators by its values. With a list, keys are tuples.
        max_bins: The most scores that an evaluator holds; see its `error_bound`. None is exact.
        settings: `threshold`, `pos_label` and `neg_label`, as for `StreamF1`.
    """
    if df.isStreaming:
        raise ValueError("this DataFrame is a stream: use evaluate_stream")
    empty = partitions.empty_evaluator(max_bins, settings)
    segments = segment_columns(df, by)
    keys = list(segments)
    rows = df.select(*segments.values(), *row_columns(df, label, score, weight))
    schema = StructType(rows.schema.fields[: len(keys)]).add("state", "binary")
    parts = rows.mapInArrow(partial(partitions.count, empty, keys), schema)
    gathered = parts.repartition(*keys) if keys else parts.repartition(1)
    wholes = gathered.mapInArrow(partial(partitions.merge, keys), schema)
    try:
        lines = (wholes.limit(partitions.MAX_SEGMENTS + 1) if keys else wholes).toArrow()
    except PythonException as error:
        if (refusal := _REFUSAL.search(str(error))) is None:
            raise
        column = {"y_true": label, "y_score": score, "weight": weight}.get(refusal[1])
        raise ValueError(refusal[2] if column is None else f"{column}: {refusal[2]}") from None
    partitions.check_segments(len(lines))
    found = dict(partitions.read(lines))
    # Segments that never met may still disagree about the negative label.
    reduce(Labels.merged, (each._mode.labels for each in found.values()), empty._mode.labels)
    if by is None:
        return found.get((), empty)
    return {key[0] if isinstance(by, str) else key: each for key, each in found.items()}
