"""Checks on single numbers."""

import math
from collections.abc import Sized
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, Final

import numpy as np

# Products of two sums of weights must neither overflow nor vanish.
MIN_WEIGHT: Final = 1e-100
MAX_WEIGHT: Final = 1e100
# Above this, a float cannot tell neighbouring integers apart.
MAX_INTEGER: Final = 2**53

_MIN_BETA: Final = 1e-6
_MAX_BETA: Final = 1e6
_NUMBER_TYPES: Final = (np.floating, np.integer, np.bool_, Real, Decimal)


def check_score(value: object) -> float:
    score = float(value) if isinstance(value, float) else _other_score(value)
    if not abs(score) < math.inf:
        raise ValueError(f"a score must be finite, not {score!r}")
    return score + 0.0  # -0.0 and 0.0 are one score


def check_weight(value: object, what: str = "a weight") -> float:
    weight = float(value) if isinstance(value, float) else as_number(value, what)
    if MIN_WEIGHT <= weight <= MAX_WEIGHT or weight == 0.0:
        return weight
    if 0.0 < weight < math.inf:
        limits = f"between {MIN_WEIGHT:g} and {MAX_WEIGHT:g}"
        raise ValueError(f"{what} must be 0 or {limits}, not {weight!r}")
    raise ValueError(f"{what} must be finite and not negative, not {weight!r}")


def check_threshold(value: object) -> float:
    threshold = as_number(value, "a threshold")
    if math.isnan(threshold):
        raise ValueError("a threshold must be a number, not nan")
    return threshold + 0.0


def check_one_threshold_each(thresholds: Sized, scores: int) -> None:
    if len(thresholds) not in (0, scores):
        raise ValueError("give one --threshold for each --score, in the same order, or none")


def check_beta(value: object) -> float:
    beta = as_number(value, "beta")
    if not _MIN_BETA <= beta <= _MAX_BETA:
        raise ValueError(f"beta must be between {_MIN_BETA:g} and {_MAX_BETA:g}, not {value!r}")
    return beta


def check_share(value: object, what: str) -> float:
    share = as_number(value, what)
    if not 0.0 <= share <= 1.0:
        raise ValueError(f"{what} must be between 0 and 1, not {value!r}")
    return share


def check_count(value: Any, what: str, least: int, most: int, kind: str = "a whole number") -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise TypeError(f"{what} must be {kind}, not {value!r}")
    if not least <= int(value) <= most:
        raise ValueError(f"{what} must be between {least} and {most}, not {value}")
    return int(value)


def as_number(value: Any, what: str) -> float:
    if isinstance(value, float):
        return float(value)
    if not isinstance(value, int) and not isinstance(value, _NUMBER_TYPES):
        # Array libraries hand out single numbers as arrays without dimensions.
        if getattr(value, "shape", None) != () or isinstance(value, np.generic):
            raise TypeError(f"{what} must be a number, not {value!r}")
        return as_number(value.item(), what)
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{what} is too large for a float: {value!r}") from None


def _other_score(value: Any) -> float:
    score = as_number(value, "a score")
    if abs(score) >= MAX_INTEGER and isinstance(value, Integral) and int(score) != int(value):
        raise ValueError(f"the score {value!r} has more digits than a 64-bit float holds")
    return score
