"""Structured Streaming: an evaluator for each segment and window, in Spark's state store."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from functools import partial
from typing import Any

import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.streaming.state import GroupState, GroupStateTimeout
from pyspark.sql.types import StructType

from streamf1._counting.bounded import DEFAULT_BINS
from streamf1.evaluator import StreamF1
from streamf1.spark.columns import Name, Names, row_columns, segment_columns, segment_names
from streamf1.spark.partitions import empty_evaluator

_WATERMARK = "spark.watermarkDelayMs"
_MILLISECOND = timedelta(milliseconds=1)
_OUTCOME = ("threshold", "f1", "precision", "recall", "tp", "fp", "fn", "tn")
_FIGURES = {
    "is_final": "boolean",
    "rows": "long",
    **{f"{at}_{name}": "double" for at in ("best", "deployed") for name in _OUTCOME},
    "error_bound": "double",
    "refused": "long",
    "last_refusal": "string",
}
# Users' checkpoints hold this layout.
_STATE = "evaluator binary, refused long, last_refusal string"


def evaluate_stream(
    df: DataFrame,
    label: Name,
    score: Name,
    weight: Name | None = None,
    by: Names = None,
    max_bins: int | None = DEFAULT_BINS,
    *,
    time: str,
    window: timedelta,
    updates: bool = False,
    **settings: Any,
) -> DataFrame:
    """Return a stream of figures, one row for each segment and window, to write in append mode.

    A bad row is passed over, and counted in `refused`. The other arguments are as for `evaluate`.

    Args:
        time: A column of event times that has a watermark. A window closes when the watermark
            passes its end, and Spark drops any rows that come for it later.
        window: The length of the windows, which are counted from the start of 1970 in UTC.
        updates: Also give a row, with `is_final` false, each time that an open window changes.
    """
    empty = empty_evaluator(max_bins, settings)
    if settings.get("pos_label") is not None and settings.get("neg_label") is None:
        raise ValueError("pos_label needs neg_label too, or a stray label could take its place")
    segments = segment_columns(df, by)
    rows = df.select(
        *segments.values(), *_bounds(df, time, window), *row_columns(df, label, score, weight)
    )
    keys = [*segments, "start", "end"]
    schema = StructType([rows.schema[key] for key in keys])
    for name, kind in _FIGURES.items():
        schema.add(name, kind)
    figures = rows.groupBy(*keys).applyInPandasWithState(
        partial(_update, empty.to_bytes(), schema.names, updates),
        schema,
        _STATE,
        "append",
        GroupStateTimeout.EventTimeTimeout,
    )
    return figures.select(
        *(sql.col(key).alias(name) for key, name in zip(segments, segment_names(by), strict=True)),
        *(sql.timestamp_millis(bound).alias(f"window_{bound}") for bound in ("start", "end")),
        *_FIGURES,
    )


def _bounds(df: DataFrame, time: str, window: timedelta) -> list[Any]:
    if not isinstance(window, timedelta) or window < _MILLISECOND or window % _MILLISECOND:
        raise ValueError(f"window must be a timedelta of whole milliseconds, not {window!r}")
    metadata = df.select(time).schema[0].metadata
    if not df.isStreaming or _WATERMARK not in metadata:
        raise ValueError(
            f"{time} needs a stream with a watermark, which says how late a row may be: "
            f'call withWatermark("{time}", ...) first'
        )
    # Spark's own window() would drop rows without a time in silence.
    millis, length = sql.unix_millis(time), window // _MILLISECOND
    start = millis - sql.pmod(millis, length)
    # The watermark moves to the window's end, so that a late row counts while its window is open.
    closing = sql.timestamp_millis(start + length).alias("closing", metadata=metadata)
    return [start.alias("start"), (start + length).alias("end"), closing]


def _update(
    empty: bytes,
    names: list[str],
    updates: bool,
    key: tuple[Any, ...],
    frames: Iterable[pd.DataFrame],
    state: GroupState,
) -> Iterator[pd.DataFrame]:
    saved, refused, refusal = state.get if state.exists else (empty, 0, None)
    evaluator = StreamF1.from_bytes(saved)
    end = key[-1]
    for frame in () if state.hasTimedOut else frames:
        problems = ["a time is missing"] * len(frame) if pd.isna(end) else _add(evaluator, frame)
        refused, refusal = refused + len(problems), problems[-1] if problems else refusal
    is_final = bool(pd.isna(end) or end < state.getCurrentWatermarkMs())
    if is_final:
        state.remove()
    else:
        state.update((evaluator.to_bytes(), refused, refusal))
        state.setTimeoutTimestamp(int(end))
    if is_final or updates:
        outcomes = [getattr(at, n) for at in (evaluator.best(), evaluator.at()) for n in _OUTCOME]
        line = [*key, is_final, evaluator.n, *outcomes, evaluator.error_bound, refused, refusal]
        yield pd.DataFrame([line], columns=names)


def _add(evaluator: StreamF1, frame: pd.DataFrame) -> list[str]:
    """Add the good rows, and say what is wrong with each of the others."""
    columns = [frame[name] for name in ("label", "score", "weight") if name in frame]
    problems = []
    try:
        evaluator.update_many(*columns)
    except (TypeError, ValueError):
        for row in zip(*columns, strict=True):
            try:
                evaluator.update(*row)
            except (TypeError, ValueError) as error:
                problems.append(str(error))
    return problems
