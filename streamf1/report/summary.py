"""What a report finds."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from streamf1._rows.batch import Batch, concatenate
from streamf1.confusion import Confusion, json_number
from streamf1.evaluator import StreamF1

# The evaluator sorts a large batch several times faster than it inserts small ones.
_ROWS_AT_ONCE = 2**24


@dataclass(frozen=True)
class Summary:
    source: str
    rows: int
    best: Confusion
    deployed: Confusion
    is_assumed: bool  # the user named no deployed threshold

    def to_dict(self) -> dict[str, object]:
        return {
            "rows": self.rows,
            "positives": self.positives,
            "positive_share": json_number(self.positive_share),
            "best": self.best.to_dict(),
            "deployed": self.deployed.to_dict(),
            "deployed_assumed": self.is_assumed,
        }

    @property
    def positives(self) -> float:
        return self.best.tp + self.best.fn

    @property
    def positive_share(self) -> float:
        total = self.positives + self.best.fp + self.best.tn
        return self.positives / total if total else math.nan


def summarise(source: str, batches: Iterable[Batch], threshold: float | None) -> Summary:
    evaluator = StreamF1() if threshold is None else StreamF1(threshold=threshold)
    for batch in _gather(batches):
        evaluator.update_many(*batch)
    return Summary(source, evaluator.n, evaluator.best(), evaluator.at(), threshold is None)


def _gather(batches: Iterable[Batch]) -> Iterator[Batch]:
    waiting: list[Batch] = []
    for batch in batches:
        waiting.append(batch)
        if sum(len(held.scores) for held in waiting) >= _ROWS_AT_ONCE:
            yield concatenate(waiting)
            waiting.clear()
    if waiting:
        yield concatenate(waiting)
