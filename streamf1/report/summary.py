"""What a report finds."""

import math
from dataclasses import dataclass

from streamf1.confusion import Confusion, json_number
from streamf1.evaluator import StreamF1


@dataclass(frozen=True)
class Summary:
    source: str
    rows: int
    best: Confusion
    deployed: Confusion
    is_assumed: bool  # the user named no deployed threshold
    error_bound: float

    def to_dict(self) -> dict[str, object]:
        return {
            "rows": self.rows,
            "positives": self.positives,
            "positive_share": json_number(self.positive_share),
            "best": self.best.to_dict(),
            "deployed": self.deployed.to_dict(),
            "deployed_assumed": self.is_assumed,
            "error_bound": self.error_bound,
        }

    @property
    def positives(self) -> float:
        return self.best.tp + self.best.fn

    @property
    def positive_share(self) -> float:
        total = self.positives + self.best.fp + self.best.tn
        return self.positives / total if total else math.nan


def summarise(source: str, evaluator: StreamF1, threshold: float | None) -> Summary:
    is_assumed = threshold is None and evaluator._settings.is_threshold_assumed
    best, deployed = evaluator.best(), evaluator.at(threshold)
    return Summary(source, evaluator.n, best, deployed, is_assumed, evaluator.error_bound)
