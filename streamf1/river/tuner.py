"""Decides when the best threshold in hindsight is safe to act on."""

from typing import Final

from mypy_extensions import mypyc_attr

from streamf1._counting.cells import NEG, POS
from streamf1._counting.tree import Tree
from streamf1.evaluator import StreamF1

# Credit is counted in rows. Its range is narrow, so that a change of fortune shows soon.
_MIN_CREDIT: Final = -2.0
_TRUSTED_CREDIT: Final = 4.0
_MAX_CREDIT: Final = 6.0
# A young model may yet become good, and the false alarms of its first rows would then cost
# more F1 than they seem to now. That caution fades over this many rows.
_YOUTH: Final = 2500.0


@mypyc_attr(serializable=True)
class Tuner:
    """The best threshold of a window overfits it, so it must also win on rows that came later."""

    def __init__(self, evaluator: StreamF1, min_rows: float, min_gain: float) -> None:
        self.evaluator = evaluator
        self.threshold: float | None = None  # None leaves decisions to the model
        self._min_rows = min_rows
        self._min_gain = min_gain
        self._candidate: float | None = None
        self._credit = 0.0
        self._rows = 0.0

    def learn(self, label: object, score: float, model_flags: bool, weight: float) -> None:
        mode, candidate = self.evaluator._mode, self._candidate
        mode.update(label, score, weight, None)
        self._rows += 1.0
        best, untuned = mode.best(1.0), mode.histogram.deployed
        positives, negatives = untuned.total(POS), untuned.total(NEG)
        mean_weight = (positives + negatives) / float(mode.n)
        self.threshold = self._candidate = None
        if not min(positives, negatives) >= self._min_rows * mean_weight > 0:
            return

        if candidate is not None and (score >= candidate) != model_flags:
            worth = self._worth(mode.labels.side(label) == POS, model_flags, best.f1)
            credit = self._credit + worth * weight / mean_weight
            self._credit = min(max(credit, _MIN_CREDIT), _MAX_CREDIT)
        self._candidate = _midway_below(best.threshold, mode.histogram.tree)
        if self._credit > _TRUSTED_CREDIT and best.f1 > untuned.confusion(1.0).f1 + self._min_gain:
            self.threshold = self._candidate

    def _worth(self, is_positive: bool, model_flags: bool, f1: float) -> float:
        """What overruling the model earns. A flag raises F1 by the label, less half of F1."""
        if model_flags:
            return f1 / 2 - float(is_positive)
        hoped_for = f1 + (1 - f1) * max(1 - self._rows / _YOUTH, 0.0)
        return float(is_positive) - hoped_for / 2


def _midway_below(score: float, tree: Tree) -> float:
    """Any cut above the next lower score is as good so far, and the middle is the safest."""
    below = tree.score_below(score, tree.root)
    middle = below / 2 + score / 2
    return middle if middle > below else score
