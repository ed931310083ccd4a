"""river metrics over one evaluator."""

import traceback
from abc import abstractmethod
from typing import Any

from river import base, utils
from river.base.estimator import unwrap_estimator
from river.metrics.base import BinaryMetric

from streamf1._modes.mode import Mode
from streamf1._rows.values import check_beta
from streamf1.confusion import Confusion
from streamf1.evaluator import StreamF1
from streamf1.river.rows import feed


class _OutOfStep:
    """Stands in for an evaluator that `utils.Rolling` has lost track of.

    Rolling reverts its oldest row first, and keeps that row if the new one is then refused.
    """

    @property
    def _mode(self) -> Mode:
        raise ValueError(
            "a row was refused inside utils.Rolling, whose window no longer matches the metric: "
            "use the metric's own window_size instead"
        )


class _ScoreMetric(BinaryMetric):
    def __init__(
        self,
        pos_val: Any = True,
        window_size: int | None = None,
        half_life: int | None = None,
        max_bins: int | None = None,
    ) -> None:
        self.pos_val = pos_val
        self.window_size = window_size
        self.half_life = half_life
        self.max_bins = max_bins
        self._evaluator: StreamF1 | _OutOfStep = StreamF1(
            threshold=self._deployed_threshold(),
            window=window_size,
            half_life=half_life,
            max_bins=max_bins,
        )
        self._has_reverted = False

    @property
    def requires_labels(self) -> bool:
        """False: the metric takes scores."""
        return False

    def works_with(self, model: base.Estimator) -> bool:
        """Classifiers, anomaly detectors and anomaly filters all give scores."""
        kinds = base.Classifier, base.AnomalyDetector, base.AnomalyFilter
        return isinstance(model, kinds) or isinstance(unwrap_estimator(model), kinds)

    def update(self, y_true: Any, y_pred: Any, w: float = 1.0) -> None:
        """Add a row. `y_pred` is a score, or probabilities by label; `{}` is passed over."""
        try:
            feed(self._evaluator._mode, self.pos_val, y_true, y_pred, w, False)
        except (TypeError, ValueError):
            if self._has_reverted and _is_inside_rolling():
                self._evaluator = _OutOfStep()
            raise

    def revert(self, y_true: Any, y_pred: Any, w: float = 1.0) -> None:
        """Take a row back. A metric with a window, a half-life or `max_bins` cannot."""
        feed(self._evaluator._mode, self.pos_val, y_true, y_pred, w, True)
        self._has_reverted = True

    def _deployed_threshold(self) -> float:
        return 0.5


class _OutcomeMetric(_ScoreMetric):
    @property
    @abstractmethod
    def confusion(self) -> Confusion:
        """The outcome that the value comes from."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}: {self.get():.2%} at threshold {self.confusion.threshold!r}"


class BestF1(_OutcomeMetric):
    """The highest F-beta that any threshold would have given.

    Args:
        beta: How many times as important as precision recall is.
        pos_val: The positive label. All others are negative.
        window_size: Count only the last so many rows. Unlike `utils.Rolling`, it survives `clone`.
        half_life: Halve each row's weight every so many rows.
        max_bins: Bound the memory, as `StreamF1` does.

    >>> metric = BestF1()
    >>> for label, score in [(False, 0.95), (True, 0.7), (True, 0.4), (False, 0.2)]:
    ...     metric.update(label, {False: 1 - score, True: score})
    >>> metric
    BestF1: 80.00% at threshold 0.4
    """

    def __init__(
        self,
        beta: float = 1.0,
        pos_val: Any = True,
        window_size: int | None = None,
        half_life: int | None = None,
        max_bins: int | None = None,
    ) -> None:
        self.beta = check_beta(beta)
        super().__init__(pos_val, window_size, half_life, max_bins)

    @property
    def confusion(self) -> Confusion:
        """The outcome at the best threshold."""
        return self._evaluator._mode.best(self.beta)

    @property
    def threshold(self) -> float:
        """The best threshold: `inf` while there are no positives."""
        return self.confusion.threshold

    def get(self) -> float:
        """Return the best F-beta, or 0.0 while there are no positives."""
        value = self._evaluator._mode.best(self.beta).fbeta(self.beta)
        return value if value > 0.0 else 0.0


class ThresholdF1(_OutcomeMetric):
    """The F-beta of flagging the rows with `score >= threshold`. See `BestF1` for the rest.

    >>> metric = ThresholdF1(threshold=0.3)
    >>> metric.update(True, 0.4)
    >>> metric.get()
    1.0
    """

    def __init__(
        self,
        threshold: float = 0.5,
        beta: float = 1.0,
        pos_val: Any = True,
        window_size: int | None = None,
        half_life: int | None = None,
        max_bins: int | None = None,
    ) -> None:
        self.threshold = threshold
        self.beta = check_beta(beta)
        super().__init__(pos_val, window_size, half_life, max_bins)

    @property
    def confusion(self) -> Confusion:
        """The outcome at the threshold."""
        return self._evaluator._mode.at(None, False)

    def get(self) -> float:
        """Return the F-beta, or 0.0 while it is undefined."""
        value = self._evaluator._mode.at(None, False).fbeta(self.beta)
        return value if value > 0.0 else 0.0

    def _deployed_threshold(self) -> float:
        return self.threshold


class AveragePrecision(_ScoreMetric):
    """The mean precision over the positives, as in scikit-learn. `get` is one pass over the scores.

    See `BestF1` for the arguments.
    """

    def get(self) -> float:
        """Return the average precision, or 0.0 while there are no positives."""
        value = self._evaluator._mode.histogram.sweep().average_precision()
        return value if value > 0.0 else 0.0


class KS(_OutcomeMetric):
    """The highest `recall - fpr` of any threshold. `get` reads only the scores that could win.

    See `BestF1` for the arguments.
    """

    @property
    def confusion(self) -> Confusion:
        """The outcome at the threshold that separates the classes most."""
        mode = self._evaluator._mode
        return mode.at(mode.histogram.ks_threshold(), False)

    @property
    def threshold(self) -> float:
        """The threshold that separates the classes most."""
        return self.confusion.threshold

    def get(self) -> float:
        """Return the Kolmogorov-Smirnov statistic, or 0.0 until both classes have been seen."""
        value = self.confusion.ks
        return value if value > 0.0 else 0.0


def _is_inside_rolling() -> bool:
    rolling = utils.Rolling.update.__code__
    return any(frame.f_code is rolling for frame, _ in traceback.walk_stack(None))
