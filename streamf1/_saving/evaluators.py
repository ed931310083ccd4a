"""An evaluator as a state, and the checks that a state must pass to become one again."""

from datetime import timedelta
from typing import Any

import numpy as np

from streamf1._counting.cells import MARKED, NARROW, NEG, POS, WIDE
from streamf1._counting.grid import MAX_DROPPED_BITS
from streamf1._modes.choose import choose_mode
from streamf1._modes.mode import Mode
from streamf1._modes.queue import ROW, SIDE, WEIGHT
from streamf1._modes.settings import Settings, Span
from streamf1._rows.labels import Labels
from streamf1._rows.times import microseconds
from streamf1._types import Floats, State


def export(settings: Settings, mode: Mode) -> State:
    labels = mode.labels
    for label in (labels.positive, labels.negative):
        if not isinstance(label, str | int | float | None):
            raise TypeError(f"only text, number and bool labels can be saved, not {label!r}")
    return {
        "threshold": repr(settings.threshold),
        "threshold_assumed": settings.is_threshold_assumed,
        "window": export_span(settings.window),
        "half_life": export_span(settings.half_life),
        "max_bins": settings.max_bins,
        "pos_label": labels.positive if labels.is_named else None,
        "neg_label": labels.negative,
        "contents": mode.export(),
    }


def restore(state: State) -> tuple[Settings, Mode]:
    settings = Settings(
        float(state["threshold"]),
        restore_span(state["window"]),
        restore_span(state["half_life"]),
        state["max_bins"],
        bool(state["threshold_assumed"]),
    )
    mode = choose_mode(settings, Labels(state["pos_label"], state["neg_label"]))
    _check_contents(state["contents"])
    mode.absorb(state["contents"])
    return settings, mode


def export_span(span: Span) -> object:
    return {"microseconds": microseconds(span)} if isinstance(span, timedelta) else span


def restore_span(span: Any) -> Span:
    return timedelta(microseconds=span["microseconds"]) if isinstance(span, dict) else span


def _check_contents(contents: State) -> None:
    for name, value in contents.items():
        if isinstance(value, dict):
            _check_contents(value)
        elif name == "bins":
            _require(_are_bins(value), "its bins are not sorted counts")
        elif name == "rows":
            _require(_are_rows(value), "its rows are not valid")
        elif name in ("n", "n_late", "dropped_bits"):
            limit = MAX_DROPPED_BITS if name == "dropped_bits" else 2**62
            _require(isinstance(value, int) and 0 <= value <= limit, f"its {name} is {value!r}")


def _are_bins(table: Floats) -> bool:
    return bool(
        table.shape[1] in (NARROW, MARKED, WIDE)
        and np.isfinite(table[:, : max(NARROW, table.shape[1] - 1)]).all()
        and (table[1:, 0] > table[:-1, 0]).all()
        and all(table[:, side].min(initial=0) >= 0 for side in (POS, NEG))
    )


def _are_rows(table: Floats) -> bool:
    return bool(
        table.shape[1] == ROW
        and np.isfinite(table).all()
        and ((table[:, SIDE] == POS) | (table[:, SIDE] == NEG)).all()
        and (table[:, WEIGHT] >= 0).all()
    )


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise ValueError(problem)
