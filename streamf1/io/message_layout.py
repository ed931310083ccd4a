"""Where JSON events keep their values."""

from collections.abc import Sequence
from dataclasses import dataclass

MICROSECONDS_PER_UNIT = {"s": 1e6, "ms": 1e3, "us": 1.0, "ns": 1e-3}


@dataclass(frozen=True, kw_only=True)
class MessageLayout:
    """Fields by name. `a.b` is nested, `a.1` is a list's second item, and `a\\.b` has a dot."""

    id: str = "id"
    score: Sequence[str] = ("score",)
    label: str | None = None
    time: str = "time"
    time_unit: str = "s"
    weight: str | None = None
    blocked: str | None = None
    by: str | None = None
    labels_id: str | None = None
    labels_time: str | None = None
    pos_label: str | None = None
    neg_label: str | None = None
    unlabelled: str | None = None
