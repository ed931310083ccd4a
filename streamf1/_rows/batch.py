"""A batch of rows that passed every check."""

from __future__ import annotations

from typing import Any, final

from streamf1._rows.columns import as_column, label_column, score_column, weight_column
from streamf1._rows.labels import Labels
from streamf1._types import Bools, Floats


@final
class Batch:
    def __init__(
        self,
        is_positive: Bools,
        scores: Floats,
        weights: Floats | None,
        times: Floats | None = None,
    ) -> None:
        self.is_positive = is_positive
        self.scores = scores
        self.weights = weights  # None when they are all 1
        self.times = times  # in microseconds

    def select(self, rows: Any) -> Batch:
        weights = None if self.weights is None else self.weights[rows]
        times = None if self.times is None else self.times[rows]
        return Batch(self.is_positive[rows], self.scores[rows], weights, times)

    def with_weight(self) -> Batch:
        """Leave out the rows of weight 0."""
        return self if self.weights is None or self.weights.all() else self.select(self.weights > 0)


def check_batch(
    labels: Labels, y_true: object, y_score: object, weight: object, weight_name: str = "weight"
) -> Batch:
    truth = as_column(y_true, "y_true")
    scores = score_column(as_column(y_score, "y_score", len(truth)), "y_score")
    weights = weight_column(weight, weight_name, len(truth))
    return Batch(label_column(truth, "y_true", labels), scores, weights)
