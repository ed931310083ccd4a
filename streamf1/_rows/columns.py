"""Checks on whole columns. They find the first bad value, and the single checks word it."""

from collections.abc import Callable
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from streamf1._counting.cells import POS
from streamf1._rows.labels import Labels
from streamf1._rows.values import MAX_INTEGER, MAX_WEIGHT, MIN_WEIGHT, check_score, check_weight
from streamf1._types import Bools, Floats

_NUMERIC_KINDS: Final = "biuf"


def as_column(values: Any, name: str, length: int | None = None) -> NDArray[Any]:
    """Return a list, or any library's array, as one NumPy column of the given length."""
    if (
        isinstance(values, np.ndarray)
        and type(values) is not np.ndarray
        and hasattr(values, "mask")
    ):
        values = values.tolist()  # masked values become None, and are refused as missing
    column = np.asarray(values)
    if column.dtype.kind in "US" and not isinstance(values, np.ndarray):
        column = np.asarray(values, dtype=object)  # or a NaN among words would become "nan"
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim == 0:
        raise TypeError(f"{name} must be a list or an array, not {type(values).__name__}")
    if column.ndim > 1:
        raise ValueError(f"{name} must be one column, but has the shape {column.shape}")
    if length is not None and len(column) != length:
        raise ValueError(f"{name} has {len(column)} rows, but y_true has {length}")
    return column


def score_column(column: NDArray[Any], name: str) -> Floats:
    if column.dtype.kind not in _NUMERIC_KINDS:
        return np.array(check_each(column, name, check_score), dtype=np.float64)
    scores: Floats = np.add(column, 0.0, dtype=np.float64)  # a copy, without -0.0
    is_usual = np.abs(scores) < MAX_INTEGER if column.dtype.kind in "iu" else np.isfinite(scores)
    if np.count_nonzero(is_usual) < len(scores):
        check_each(column, name, check_score, ~is_usual)
    return scores


def weight_column(values: object, name: str, length: int) -> Floats | None:
    """Return checked weights, or None if they are all 1."""
    if values is None:
        return None
    column = as_column(values, name, length)
    if column.dtype.kind in _NUMERIC_KINDS:
        weights = np.array(column, dtype=np.float64)
        check_each(column, name, check_weight, is_bad_weight(weights))
    else:
        weights = np.array(check_each(column, name, check_weight), dtype=np.float64)
    return None if (weights == 1).all() else weights


def is_bad_weight(weights: Floats) -> Bools:
    is_good: Bools = (weights >= MIN_WEIGHT) & (weights <= MAX_WEIGHT) | (weights == 0)
    return ~is_good


def label_column(column: NDArray[Any], name: str, labels: Labels) -> Bools:
    """Return which rows are positive. `labels` may learn its negative label."""
    if column.dtype.kind not in _NUMERIC_KINDS + "U":
        sides = check_each(column, name, labels.side)
        return np.array([side == POS for side in sides], dtype=bool)
    if not len(column):
        return np.zeros(0, dtype=bool)
    # A clean column has two values, so two looks settle it, and a third look refuses it.
    is_first: Bools = column == column[0]
    first_is_positive = _check_at(column.item(0), 0, name, labels.side) == POS
    is_seen = is_first
    is_positive = is_first if first_is_positive else np.zeros(len(column), dtype=bool)
    while not is_seen[row := int(is_seen.argmin())]:
        is_same = column == column[row]
        if _check_at(column.item(row), row, name, labels.side) == POS:
            is_positive = is_same
        is_seen = is_seen | is_same
    return is_positive


def check_each(
    column: NDArray[Any], name: str, check: Callable[[Any], Any], where: Bools | None = None
) -> list[Any]:
    """Run `check` on every value, or on those that `where` marks."""
    if where is None:
        values = column.tolist() if column.dtype.kind not in "mM" else list(column)
        return [_check_at(value, position, name, check) for position, value in enumerate(values)]
    positions = np.flatnonzero(where).tolist()
    return [_check_at(column[position], position, name, check) for position in positions]


def _check_at(value: object, position: int, name: str, check: Callable[[Any], Any]) -> Any:
    try:
        return check(value)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name}[{position}]: {error}") from None
