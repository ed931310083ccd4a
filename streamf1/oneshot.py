"""Answers for rows that are all at hand."""

import numpy as np
from numpy.typing import ArrayLike

from streamf1._counting.histogram import Histogram
from streamf1._counting.shortlist import lump_hopeless, shortlist
from streamf1._rows.batch import check_batch
from streamf1._rows.columns import as_column, label_column, weight_column
from streamf1._rows.labels import Labels
from streamf1._rows.values import as_number, check_beta
from streamf1.confusion import Confusion


def best_f1(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    beta: float = 1.0,
    pos_label: object = None,
    sample_weight: ArrayLike | None = None,
) -> Confusion:
    """Return the outcome at the threshold with the highest F-beta. It costs about one sort.

    The answer is that of `StreamF1.best` after the same rows, and the arguments mean the same.

    >>> best_f1([0, 1, 1, 0], [0.95, 0.7, 0.6, 0.2])
    Confusion(threshold=0.6, tp=2, fp=1, fn=0, tn=1, precision=0.6667, recall=1.0000, f1=0.8000)
    """
    beta = check_beta(beta)
    labels = Labels(pos_label, None)
    batch = check_batch(labels, y_true, y_score, sample_weight, "sample_weight").with_weight()
    histogram = Histogram(np.inf)
    if batch.weights is None:
        histogram.load(shortlist(batch.is_positive, batch.scores, beta))
    else:
        scores = lump_hopeless(batch.is_positive, batch.scores, batch.weights, beta)
        histogram.add_rows(batch.is_positive, scores, batch.weights)
    return histogram.best(beta).confusion(1.0)


def f1_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    pos_label: object = None,
    sample_weight: ArrayLike | None = None,
    zero_division: float = 0.0,
) -> float:
    """Return the F1 of predicted labels, as scikit-learn does in the binary case. O(rows).

    `zero_division` is the answer when neither `y_true` nor `y_pred` has a positive.

    >>> f1_score(["fraud", "ok", "fraud"], ["fraud", "ok", "ok"], pos_label="fraud")
    0.6666666666666666
    """
    fallback = as_number(zero_division, "zero_division")
    labels = Labels(pos_label, None)
    truth = label_column(as_column(y_true, "y_true"), "y_true", labels)
    flagged = label_column(as_column(y_pred, "y_pred", len(truth)), "y_pred", labels)
    weights = weight_column(sample_weight, "sample_weight", len(truth))
    tp, fp, fn = (
        float(np.count_nonzero(rows) if weights is None else (weights * rows).sum())
        for rows in (truth & flagged, ~truth & flagged, truth & ~flagged)
    )
    return Confusion(1.0, tp, fp, fn, 0.0).f1 if tp + fp + fn else fallback
