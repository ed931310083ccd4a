"""Every row counts, until it is reverted."""

import math

import numpy as np
from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from streamf1._arrays import Floats
from streamf1._counting.cells import NEG, POS, zeros
from streamf1._counting.histogram import Histogram
from streamf1._rows.batch import Batch, check_batch
from streamf1._rows.labels import Labels
from streamf1._rows.values import check_beta, check_score, check_threshold, check_weight
from streamf1.confusion import Confusion


@mypyc_attr(acyclic=True)
class Plain:
    def __init__(self, threshold: float, labels: Labels) -> None:
        self.labels = labels
        self.histogram = Histogram(threshold)
        # Rows of weight 0 make no threshold, yet they can be reverted.
        self.weightless = Histogram(threshold)
        self.n: i64 = 0

    def update(self, y_true: object, y_score: object, weight: object) -> None:
        score = check_score(y_score)
        amount = check_weight(weight)
        # The label comes last, because a good one may be remembered as the negative label.
        self._add(score, self.labels.side(y_true), amount)

    def update_many(self, y_true: object, y_score: object, weight: object) -> None:
        self.add_batch(self._check(y_true, y_score, weight))

    def add_batch(self, batch: Batch) -> None:
        self.n += len(batch.scores)
        if batch.weights is not None and not batch.weights.all():
            unweighted = batch.select(batch.weights == 0)
            self.weightless.add_rows(unweighted.is_positive, unweighted.scores, None)
            batch = batch.select(batch.weights != 0)
        self.histogram.add_rows(batch.is_positive, batch.scores, batch.weights)

    def trace(self, y_true: object, y_score: object, weight: object) -> tuple[Floats, Floats]:
        batch = self._check(y_true, y_score, weight)
        flags = vec[float](batch.is_positive.astype(float))
        scores = vec[float](batch.scores)
        weights = vec[float]() if batch.weights is None else vec[float](batch.weights)
        f1 = zeros(len(scores))
        threshold = zeros(len(scores))
        for row in range(len(scores)):
            side: i64 = POS if flags[row] != 0.0 else NEG
            self._add(scores[row], side, weights[row] if len(weights) > 0 else 1.0)
            best = self.histogram.best(1.0).confusion()
            f1[row] = best.f1
            threshold[row] = best.threshold
        return np.array(memoryview(f1)), np.array(memoryview(threshold))

    def revert(self, y_true: object, y_score: object, weight: object) -> None:
        score = check_score(y_score)
        amount = check_weight(weight)
        labels = self.labels if self.labels.negative is not None else self.labels.copy()
        side = labels.side(y_true)
        histogram = self.histogram if amount > 0.0 else self.weightless
        held = histogram.weight_to_remove(score, side, amount if amount > 0.0 else 1.0)
        if held == 0.0:
            raise ValueError(
                f"cannot revert: no row has the label {y_true!r}, the score {score!r} "
                f"and the weight {amount!r}"
            )
        histogram.remove(score, side, held)
        self.n -= 1

    def best(self, beta: object) -> Confusion:
        return self.histogram.best(check_beta(beta)).confusion()

    def at(self, threshold: object, strict: object) -> Confusion:
        if threshold is None and not strict:
            return self.histogram.deployed.confusion()
        cut = self.histogram.deployed.threshold if threshold is None else check_threshold(threshold)
        return self.histogram.at(math.nextafter(cut, math.inf) if strict else cut).confusion()

    def _check(self, y_true: object, y_score: object, weight: object) -> Batch:
        labels = self.labels.copy()
        batch = check_batch(labels, y_true, y_score, weight)
        self.labels = labels
        return batch

    def _add(self, score: float, side: i64, weight: float) -> None:
        self.n += 1
        if weight > 0.0:
            self.histogram.add(score, side, weight)
        else:
            self.weightless.add(score, side, 1.0)
