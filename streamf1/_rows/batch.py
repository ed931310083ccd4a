"""A batch of rows that passed every check."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from streamf1._arrays import Bools, Floats
from streamf1._rows.columns import as_column, label_column, score_column, weight_column
from streamf1._rows.labels import Labels


class Batch(NamedTuple):
    is_positive: Bools
    scores: Floats
    weights: Floats | None  # None when they are all 1

    def select(self, rows: Bools | slice) -> Batch:
        weights = None if self.weights is None else self.weights[rows]
        return Batch(self.is_positive[rows], self.scores[rows], weights)


def concatenate(batches: list[Batch]) -> Batch:
    """Join batches that either all have weights, or all have none."""
    weights = [batch.weights for batch in batches if batch.weights is not None]
    return Batch(
        np.concatenate([batch.is_positive for batch in batches]),
        np.concatenate([batch.scores for batch in batches]),
        np.concatenate(weights) if weights else None,
    )


def check_batch(
    labels: Labels, y_true: object, y_score: object, weight: object, weight_name: str = "weight"
) -> Batch:
    truth = as_column(y_true, "y_true")
    scores = score_column(as_column(y_score, "y_score", len(truth)), "y_score")
    weights = weight_column(weight, weight_name, len(truth))
    return Batch(label_column(truth, "y_true", labels), scores, weights)
