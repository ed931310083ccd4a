"""The counts at every threshold, and the ways to choose one."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from streamf1._bootstrap import resample_best
from streamf1._counting.cells import NEG, POS
from streamf1._counting.sweep import Sweep
from streamf1._rows.values import check_count, check_share, check_weight
from streamf1._types import Bools, Floats
from streamf1.confusion import Confusion
from streamf1.results import Bootstrap, Gains, Interval, NearBest, json_columns

# Costs and shares that agree this closely differ only by rounding.
_ROUNDING = 1e-15
_ARRAYS = ("threshold", "tp", "fp", "fn", "tn", "precision", "recall", "f1")


@dataclass(frozen=True, eq=False, repr=False)
class Curve:
    """The outcome at every distinct score: an immutable snapshot from `StreamF1.curve()`.

    All arrays have one length and are read-only, with thresholds ascending. Entry `i`
    describes flagging the rows with `score >= threshold[i]`. Each method is O(n).

    >>> from streamf1 import StreamF1
    >>> m = StreamF1()
    >>> m.update_many([1, 0, 1, 0], [0.9, 0.8, 0.4, 0.1])
    >>> curve = m.curve()
    >>> curve.roc_auc(), curve.at_recall(0.5).threshold, curve.cheapest(1, 10).threshold
    (0.75, 0.9, 0.4)
    """

    _bins: Floats
    _unit: float  # what the bins hold for a weight of 1
    _best: Confusion

    @cached_property
    def threshold(self) -> Floats:
        """The distinct scores."""
        return _freeze(self._bins[:, 0].copy())

    @cached_property
    def tp(self) -> Floats:
        """The true positives at each threshold."""
        return self._flagged(POS)

    @cached_property
    def fp(self) -> Floats:
        """The false positives at each threshold."""
        return self._flagged(NEG)

    @cached_property
    def fn(self) -> Floats:
        """The false negatives at each threshold."""
        return self._passed(POS)

    @cached_property
    def tn(self) -> Floats:
        """The true negatives at each threshold."""
        return self._passed(NEG)

    @cached_property
    def precision(self) -> Floats:
        """`tp / (tp + fp)` at each threshold."""
        return _ratio(self.tp, self.tp + self.fp)

    @cached_property
    def recall(self) -> Floats:
        """`tp / (tp + fn)` at each threshold; NaN if there are no positives."""
        return _ratio(self.tp, self.tp + self.fn)

    @cached_property
    def f1(self) -> Floats:
        """`2 tp / (2 tp + fp + fn)` at each threshold."""
        hits = 2 * self.tp
        return _ratio(hits, hits + self.fp + self.fn)

    @cached_property
    def fpr(self) -> Floats:
        """`fp / (fp + tn)` at each threshold; NaN if there are no negatives."""
        return _ratio(self.fp, self.fp + self.tn)

    @cached_property
    def alert_rate(self) -> Floats:
        """The share of rows flagged at each threshold."""
        flagged = self.tp + self.fp
        return _ratio(flagged, flagged[:1])

    def best(self) -> Confusion:
        """Return the outcome with the highest F1, as `StreamF1.best()` did."""
        return self._best

    def roc_auc(self) -> float:
        """Return the area under the ROC curve; NaN unless both classes are present."""
        return self._sweep.roc_auc()

    def average_precision(self) -> float:
        """Return the mean precision over the positives; NaN if there are none."""
        return self._sweep.average_precision()

    def ks(self) -> Confusion:
        """Return the outcome whose `ks`, or `recall - fpr`, is highest. The lowest tie wins."""
        return self._outcome(int(self.threshold.searchsorted(self._sweep.ks_threshold())))

    def at_precision(self, floor: float) -> Confusion:
        """Return the most recall with at least this precision; the threshold `inf` if none has."""
        return self._most_recall(self.precision >= check_share(floor, "a precision"))

    def at_recall(self, floor: float) -> Confusion:
        """Return the most precision with at least this recall."""
        reaching = np.count_nonzero(self.recall >= check_share(floor, "a recall"))
        return self._outcome(int(self.precision[:reaching].argmax()) if reaching else len(self))

    def at_fpr(self, budget: float) -> Confusion:
        """Return the most recall with at most this false positive rate."""
        return self._most_recall(~(self.fpr > check_share(budget, "a false positive rate")))

    def at_alert_rate(self, budget: float) -> Confusion:
        """Return the most recall that flags at most this share of the rows."""
        return self._most_recall(self.alert_rate <= check_share(budget, "an alert rate"))

    def cheapest(self, fp_cost: float, fn_cost: float) -> Confusion:
        """Return the outcome with the lowest `fp * fp_cost + fn * fn_cost`. The lowest tie wins."""
        missed = np.append(self.fn, self._total(POS))
        return self._cheapest(fp_cost, missed * check_weight(fn_cost, "a cost"))

    def gains(self, n: int = 100) -> Gains:
        """Cut the ranking into `n` equal slices, and describe the top 1, 2 ... n of them.

        Equal scores are never split, so a slice may end later than its share says.
        """
        n = check_count(n, "n", 1, 10**7)
        share = np.arange(1, n + 1 if len(self) else 1) / n
        lines = len(self) - 1 - self.alert_rate[::-1].searchsorted(share * (1 - _ROUNDING))
        coverage, alert_rate = self.recall[lines], self.alert_rate[lines]
        precision, lift = self.precision[lines], coverage / alert_rate
        return Gains(share, self.threshold[lines], alert_rate, precision, coverage, lift)

    def near_best(self, tolerance: float = 0.01) -> NearBest:
        """Return the thresholds whose F1 is within `tolerance` of the best."""
        floor = self._best.f1 - check_share(tolerance, "a tolerance")
        is_near = self.f1 >= floor - 10 * _ROUNDING
        near = self.threshold[is_near]
        low, high = near[[0, -1]].tolist() if len(near) else (math.inf, math.inf)
        return NearBest(low, high, near, self.f1[is_near])

    def bootstrap(self, n: int = 1000, level: float = 0.95, seed: int = 0) -> Bootstrap:
        """Return percentile intervals for the best F1 and its threshold, from `n` resamples."""
        n, level = check_count(n, "n", 1, 10**6), check_share(level, "a level")
        ends = [(1 - level) / 2, (1 + level) / 2]
        f1, threshold = (
            Interval(*np.quantile(values, ends, method="inverted_cdf").tolist())
            if len(values)
            else Interval(math.nan, math.nan)
            for values in resample_best(self._bins, n, seed)
        )
        return Bootstrap(level, f1, threshold)

    def to_dict(self) -> dict[str, object]:
        """Return the thresholds, counts, precision, recall and F1 as lists, ready for JSON."""
        return json_columns({name: getattr(self, name) for name in _ARRAYS})

    def __len__(self) -> int:
        return len(self._bins)

    def __repr__(self) -> str:
        return f"<Curve of {len(self):,} thresholds>"

    def __reduce__(self) -> tuple[object, ...]:
        return Curve, (self._bins, self._unit, self._best)

    @cached_property
    def _sweep(self) -> Sweep:
        sweep = Sweep(self._total(POS) * self._unit, self._total(NEG) * self._unit)
        sweep.take_table(self._bins)
        return sweep

    def _total(self, side: int) -> float:
        best = self._best
        return best.tp + best.fn if side == POS else best.fp + best.tn

    def _flagged(self, side: int) -> Floats:
        sums = np.empty(len(self))
        np.cumsum(self._bins[::-1, side], out=sums[::-1])
        return _freeze(np.divide(sums, self._unit, out=sums))

    def _passed(self, side: int) -> Floats:
        # Summed from the bottom, because `total - flagged` would lose a small remainder.
        sums = np.zeros(len(self))
        np.cumsum(self._bins[:-1, side], out=sums[1:])
        return _freeze(np.divide(sums, self._unit, out=sums))

    def _outcome(self, line: int) -> Confusion:
        """Return the outcome at one line, or just past the last, that of flagging nothing."""
        parts = self._bins[line:], self._bins[:line]
        counts = (part[:, side].sum() / self._unit for part in parts for side in (POS, NEG))
        return Confusion(self._bins[line, 0] if line < len(self) else math.inf, *counts)

    def _most_recall(self, is_allowed: Bools) -> Confusion:
        # A threshold at a score without positives only adds false alarms to the next one up.
        is_useful = is_allowed & (self._bins[:, POS] > 0)
        return self._outcome(int(is_useful.argmax()) if is_useful.any() else len(self))

    def _cheapest(self, fp_cost: float, cost_of_misses: Floats) -> Confusion:
        """`cost_of_misses` has one more entry than the arrays, for flagging nothing."""
        costs = np.append(self.fp, 0) * check_weight(fp_cost, "a cost") + cost_of_misses
        is_cheapest = costs <= costs.min() * (1 + _ROUNDING)
        return self._outcome(int(is_cheapest.argmax()) if self._total(POS) else len(self))


def _ratio(part: Floats, whole: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return _freeze(part / whole)


def _freeze(column: Floats) -> Floats:
    column.flags.writeable = False
    return column
