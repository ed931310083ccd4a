"""Rows as river passes them: one class against the rest, with a score or probabilities."""

from typing import Any

from streamf1._modes.mode import Mode
from streamf1._rows.labels import plain_label


def check_label(label: Any, pos_val: Any) -> bool:
    """Say whether a label is positive. Refuse one that is missing, or never could be."""
    if not isinstance(label, int):
        label = plain_label(label)
    if isinstance(label, str) != isinstance(pos_val, str):
        raise ValueError(
            f"labels like {label!r} can never equal pos_val={pos_val!r}: "
            "set pos_val to the positive label"
        )
    return bool(label == pos_val)


def score_of(prediction: Any, pos_val: Any) -> Any:
    """Return None for the `{}` of a cold model: read as 0, it would count as a miss."""
    if isinstance(prediction, dict):
        return prediction.get(pos_val, 0.0) if len(prediction) > 0 else None
    return prediction


def feed(mode: Mode, pos_val: Any, y_true: Any, y_pred: Any, w: Any, is_revert: bool) -> None:
    score = score_of(y_pred, pos_val)
    if score is None:
        return
    if is_revert:
        mode.revert(check_label(y_true, pos_val), score, w, None)
    else:
        mode.update(check_label(y_true, pos_val), score, w, None)
