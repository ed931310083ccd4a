"""Which label is positive, which is negative, and what is neither."""

from __future__ import annotations

import operator
from typing import Any, Final, final

import numpy as np
from mypy_extensions import i64, mypyc_attr

from streamf1._counting.cells import NEG, POS

_NOTHING: Final = object()
_SCALARS: Final = (str, float, np.integer)


class NeedsPosLabelError(ValueError):
    """The labels are not of a kind that shows which of them is positive."""


@final
@mypyc_attr(acyclic=True)
class Labels:
    def __init__(self, pos_label: object, neg_label: object) -> None:
        self.is_named = pos_label is not None
        self.positive: object = 1 if pos_label is None else plain_label(pos_label)
        self.negative: object = None if neg_label is None else plain_label(neg_label)
        if self.negative == self.positive:
            raise ValueError(f"the positive and the negative label are both {self.positive!r}")
        # A stream mostly repeats the same two objects, which need no second look.
        self._last_positive: object = _NOTHING
        self._last_negative: object = _NOTHING

    def on_trial(self) -> Labels:
        """Return labels that can be tried on rows which may yet be refused."""
        if self.negative is not None:
            return self  # there is nothing left to learn
        return Labels(self.positive if self.is_named else None, None)

    def merged(self, other: Labels) -> Labels:
        negatives = {self.negative, other.negative} - {None}
        if self.positive != other.positive or len(negatives) > 1:
            raise ValueError(
                f"cannot merge: the positive and negative labels differ, {self.positive!r} and "
                f"{self.negative!r} against {other.positive!r} and {other.negative!r}"
            )
        is_named = self.is_named or other.is_named
        return Labels(self.positive if is_named else None, next(iter(negatives), None))

    def side(self, label: Any) -> i64:
        """Return POS or NEG. The first label that is not positive becomes the negative one."""
        if label is self._last_negative:
            return NEG
        if label is self._last_positive:
            return POS
        if self.negative is not None and isinstance(label, _SCALARS):
            if label == self.negative:
                return NEG
            if label == self.positive:
                return POS
        plain = plain_label(label)
        lasting = label if label.__hash__ is not None else _NOTHING  # an array can be refilled
        if plain == self.positive:
            self._last_positive = lasting
            return POS
        if self.negative is None:
            if not self.is_named and plain not in (0, -1):
                raise NeedsPosLabelError(
                    f"the label {plain!r} is not a bool, 0, 1 or -1: "
                    "name the positive label with pos_label"
                )
            self.negative = plain
        elif plain != self.negative:
            raise ValueError(
                f"a third label, {plain!r}: the positive label is {self.positive!r} "
                f"and the negative one is {self.negative!r}"
            )
        self._last_negative = lasting
        return NEG


def plain_label(label: Any) -> object:
    """Return the label as a plain Python value, and refuse a missing one."""
    if getattr(label, "shape", None) == ():
        label = label.item()
    if label.__hash__ is None:
        raise TypeError(f"a label must be a single value, not {label!r}")
    # NaN is unequal to itself, and pandas' NA compares as NA.
    if label is None or operator.eq(label, label) is not True:
        raise ValueError(f"a label is missing: {label!r}")
    return label
