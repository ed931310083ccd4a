"""An evaluator's settings, and which of them combine."""

import math
from dataclasses import dataclass, field, fields
from datetime import timedelta
from typing import Any

import numpy as np

from streamf1._counting.bounded import MIN_BINS
from streamf1._rows.times import MAX_TIME, microseconds
from streamf1._rows.values import MAX_INTEGER, check_count, check_threshold

Span = int | timedelta | None


@dataclass
class Settings:
    threshold: float
    window: Span = None
    half_life: Span = None
    max_bins: int | None = None
    is_threshold_assumed: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        self.threshold = check_threshold(self.threshold)
        self.window = check_span(self.window, "window")
        self.half_life = check_span(self.half_life, "half_life")
        if self.max_bins is not None:
            self.max_bins = check_count(self.max_bins, "max_bins", MIN_BINS, MAX_INTEGER)
        if self.window is not None and self.half_life is not None:
            raise ValueError("window and half_life are two ways to forget: give only one")
        if self.window is not None and self.max_bins is not None:
            raise ValueError("max_bins does not combine with window, which holds every row anyway")

    @property
    def memory(self) -> float:
        """The window or half-life, in rows or microseconds. Without one it is infinite."""
        span = self.window or self.half_life or math.inf
        return microseconds(span) if isinstance(span, timedelta) else span

    def check_merge(self, other: "Settings") -> None:
        for setting in fields(self):
            ours, theirs = getattr(self, setting.name), getattr(other, setting.name)
            if setting.compare and ours != theirs:
                raise ValueError(f"cannot merge: {setting.name} differs, {ours} and {theirs}")
        if isinstance(self.window or self.half_life, int):
            raise ValueError(
                "cannot merge with a window or half_life in rows: two streams' rows have no "
                "common order. Use a timedelta"
            )


def check_span(span: Any, name: str) -> Span:
    if isinstance(span, np.timedelta64):
        span = span.astype("timedelta64[us]").item() or timedelta(0)
    if isinstance(span, timedelta):
        if not 0 < microseconds(span) < MAX_TIME:
            raise ValueError(f"{name} must be between a microsecond and 285 years, not {span}")
        return timedelta(microseconds=microseconds(span))
    kind = "a number of rows or a timedelta"
    return None if span is None else check_count(span, name, 1, MAX_INTEGER, kind)
