"""The figures of one set of rows."""

import math
from dataclasses import dataclass

from streamf1._counting.cells import POS
from streamf1._spelling import json_number
from streamf1.confusion import Confusion
from streamf1.evaluator import StreamF1

# With fewer positive rows, one of them more or less moves recall by over 0.03.
MIN_POSITIVES = 30


@dataclass(frozen=True)
class Summary:
    """What an evaluator held at one moment. `positives` is weighted, and `positive_rows` is not."""

    name: str
    rows: int
    positive_rows: float
    best: Confusion
    deployed: Confusion
    roc_auc: float
    average_precision: float
    ks: Confusion
    error_bound: float

    @property
    def positives(self) -> float:
        return self.best.tp + self.best.fn

    @property
    def positive_share(self) -> float:
        total = self.positives + self.best.fp + self.best.tn
        return self.positives / total if total else math.nan

    @property
    def has_few_positives(self) -> bool:
        return self.positive_rows < MIN_POSITIVES

    def to_dict(self) -> dict[str, object]:
        return {
            "rows": self.rows,
            "positives": self.positives,
            "positive_share": json_number(self.positive_share),
            "few_positives": self.has_few_positives,
            "best": self.best.to_dict(),
            "deployed": self.deployed.to_dict(),
            "roc_auc": json_number(self.roc_auc),
            "average_precision": json_number(self.average_precision),
            "ks": json_number(self.ks.ks),
            "ks_threshold": json_number(self.ks.threshold),
            "error_bound": self.error_bound,
        }


def summarise(name: str, evaluator: StreamF1, threshold: float, strict: bool = False) -> Summary:
    histogram, best = evaluator._mode.histogram, evaluator.best()
    sweep, positive_rows = histogram.sweep(), histogram.rows(POS)
    if evaluator.half_life is not None:  # most of the rows held have all but faded
        positive_rows = min(positive_rows, best.tp + best.fn)
    return Summary(
        name,
        evaluator.n,
        positive_rows,
        best,
        evaluator.at(threshold, strict),
        sweep.roc_auc(),
        sweep.average_precision(),
        evaluator.at(sweep.ks_threshold()),
        evaluator.error_bound,
    )
