"""A river classifier that moves its own threshold."""

import inspect
import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from river import base, linear_model
from river.base.estimator import unwrap_estimator

from streamf1._rows.values import check_weight
from streamf1.evaluator import StreamF1
from streamf1.river.rows import check_label, score_of
from streamf1.river.tuner import Tuner

_JUST_ABOVE_HALF = math.nextafter(0.5, 1)
_JUST_BELOW_HALF = math.nextafter(0.5, 0)


class TunedThresholdClassifier(base.Wrapper[Any], base.Classifier):
    """Predicts with the best-F1 threshold of recent rows, once that is clearly the better choice.

    Each row is scored before the model trains on it, and only those scores tune the threshold.
    Until tuning pays, a classifier decides as it would alone, and a detector flags from 0.5.

    Args:
        model: A binary classifier that gives probabilities, or an anomaly detector.
        pos_val: The positive label.
        window_size: How many recent rows the threshold is chosen on.
        min_rows: How many rows of each class the window needs first.
        min_gain: How much more F1 than 0.5 the best threshold must give there.

    >>> from river import anomaly, datasets, evaluate, metrics, preprocessing
    >>> detector = preprocessing.MinMaxScaler() | anomaly.HalfSpaceTrees(seed=1)
    >>> model = TunedThresholdClassifier(detector)
    >>> f1 = evaluate.progressive_val_score(datasets.Shuttle().take(3000), model, metrics.F1())
    >>> model.threshold > 0.5
    True
    """

    def __init__(
        self,
        model: Any,
        pos_val: Any = True,
        window_size: int = 5000,
        min_rows: int = 20,
        min_gain: float = 0.02,
    ) -> None:
        kind = unwrap_estimator(model)
        if not isinstance(kind, base.Classifier | base.AnomalyDetector | base.AnomalyFilter):
            raise TypeError(f"{model} is neither a classifier nor an anomaly detector")
        if not (min_rows >= 1 and min_gain >= 0):
            raise ValueError(f"need min_rows >= 1 and min_gain >= 0, not {min_rows}, {min_gain}")
        self.model = model
        self.pos_val = pos_val
        self.window_size = window_size
        self.min_rows = min_rows
        self.min_gain = min_gain
        self._tuner = Tuner(StreamF1(pos_label=pos_val, window=window_size), min_rows, min_gain)
        self._is_detector = not isinstance(kind, base.Classifier)

    @property
    def threshold(self) -> float:
        """The cut now in use, on the wrapped model's own scores."""
        return 0.5 if self._tuner.threshold is None else self._tuner.threshold

    def learn_one(self, x: dict[Any, Any], y: Any, **kwargs: Any) -> None:
        """Score the row, tune on it, and then train the model. `w` is the row's weight."""
        check_label(y, self.pos_val)
        weight = check_weight(kwargs.get("w", 1.0))
        # Scoring again, rather than keeping what was predicted, also works when labels are late.
        score, own = self._ask(x, kwargs)
        if score is None:
            self._tuner.evaluator.update(y, 0.0, 0.0)  # only to check and remember the label
        else:
            self._tuner.learn(y, score, self._flags_alone(score, own), weight)
        learn = self.model.learn_one
        if self._is_detector:
            learn(x, **_accepted_by(learn, kwargs))
        else:
            learn(x, y, **_accepted_by(learn, kwargs))

    def predict_one(self, x: dict[Any, Any], **kwargs: Any) -> Any:
        """Return the positive label if the score reaches the threshold; None from a cold model."""
        score, own = self._ask(x, kwargs)
        if score is None:
            return None
        if own is not None and self._tuner.threshold is None:
            return max(own, key=own.__getitem__)
        return self.pos_val if score >= self.threshold else self._negative_label()

    def predict_proba_one(self, x: dict[Any, Any], **kwargs: Any) -> dict[Any, float]:
        """Return scores shifted so that the threshold lies at 0.5. They are not calibrated.

        The likelier label is thus always the one that `predict_one` gives.
        """
        score, own = self._ask(x, kwargs)
        negative = self._negative_label()
        if score is None or (own is None and negative is None):
            return {}
        if own is not None and self._tuner.threshold is None:
            return own
        distance = score - self.threshold
        if self._is_detector:
            room = 1 + abs(distance)
        else:
            room = 1 - self.threshold if distance > 0 else self.threshold
        shifted = 0.5 + 0.5 * distance / room if distance else 0.5
        if distance >= 0:
            shifted = min(max(shifted, _JUST_ABOVE_HALF), 1.0)
        else:
            shifted = min(shifted, _JUST_BELOW_HALF)
        return {negative: 1 - shifted, self.pos_val: shifted}

    def _ask(
        self, x: dict[Any, Any], kwargs: dict[str, Any]
    ) -> tuple[float | None, dict[Any, float] | None]:
        """Return the model's score, if it has one yet, and a classifier's own probabilities."""
        ask = self.model.score_one if self._is_detector else self.model.predict_proba_one
        if kwargs:
            answer = ask(x, **_accepted_by(ask, {k: v for k, v in kwargs.items() if k != "w"}))
        else:
            answer = ask(x)
        if self._is_detector:
            return answer, None
        return score_of(answer, self.pos_val), answer

    def _flags_alone(self, score: float, own: dict[Any, float] | None) -> bool:
        if own is not None and score == 0.5:
            return bool(max(own, key=own.__getitem__) == self.pos_val)
        return bool(score >= 0.5)

    def _negative_label(self) -> Any:
        label = self._tuner.evaluator.neg_label
        return not self.pos_val if label is None and self.pos_val in (0, 1) else label

    @property
    def _wrapped_model(self) -> Any:
        return self.model

    @property
    def _supervised(self) -> bool:
        return True

    @property
    def _multiclass(self) -> bool:
        return False

    @classmethod
    def _unit_test_params(cls) -> Iterator[dict[str, Any]]:
        yield {"model": linear_model.LogisticRegression()}

    def _unit_test_skips(self) -> set[str]:
        # That check wants both labels from the first row on. A multi-class model has none until
        # it has learned, and guessing for it would count against the wrapper alone.
        cold = {"check_predict_proba_one_binary"} if super()._multiclass else set()
        return super()._unit_test_skips() | cold


def _accepted_by(method: Callable[..., Any], kwargs: dict[str, Any]) -> dict[str, Any]:
    """Leave out what `method` does not take: river sends `w` to any wrapper with **kwargs."""
    if not kwargs:
        return kwargs
    names = _parameter_names(getattr(method, "__func__", method))
    return kwargs if names is None else {k: v for k, v in kwargs.items() if k in names}


@cache
def _parameter_names(function: Callable[..., Any]) -> frozenset[str] | None:
    """Return None if the function takes any keyword."""
    parameters = inspect.signature(function).parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    return None if takes_any else frozenset(parameters)
