"""What can be said of events as they come, before any label has matured."""

import math
from typing import Final, final

from mypy_extensions import i64

from streamf1._types import State

_COUNTS: Final = (
    "messages",
    "refused",
    "scores",
    "labels",
    "unlabelled",
    "untimed",
    "restamped",
)
_HEALTH_BLOCK: Final = 500
_ALERT_BLOCK: Final = 5000


@final
class RecentShare:
    """A share of the last one to two blocks of events, and a count over all time."""

    def __init__(self, block: i64) -> None:
        self.total: i64 = 0
        self._block = block
        self._seen: i64 = 0
        self._hits: i64 = 0
        self._earlier_seen: i64 = 0
        self._earlier_hits: i64 = 0

    def add(self, is_hit: bool) -> None:
        if self._seen == self._block:
            self._earlier_seen, self._earlier_hits = self._seen, self._hits
            self._seen = self._hits = 0
        self._seen += 1
        self._hits += i64(is_hit)
        self.total += i64(is_hit)

    def share(self) -> float:
        seen = self._seen + self._earlier_seen
        return float(self._hits + self._earlier_hits) / float(seen) if seen > 0 else math.nan

    def forget(self) -> None:
        self._seen = self._hits = self._earlier_seen = self._earlier_hits = 0

    def export(self) -> list[int]:
        return [self.total, self._seen, self._hits, self._earlier_seen, self._earlier_hits]

    def restore(self, numbers: list[int]) -> None:
        self.total, self._seen, self._hits, self._earlier_seen, self._earlier_hits = numbers


@final
class Arrivals:
    def __init__(self, models: int) -> None:
        self.messages: i64 = 0
        self.refused: i64 = 0
        self.scores: i64 = 0
        self.labels: i64 = 0
        self.unlabelled: i64 = 0
        self.untimed: i64 = 0
        self.restamped: i64 = 0
        self.alerts = [RecentShare(_ALERT_BLOCK) for _ in range(models)]
        # Apart, because a flood of good scores must not hide that all labels are refused.
        self.refusals = RecentShare(_HEALTH_BLOCK)
        self.label_refusals = RecentShare(_HEALTH_BLOCK)

    def counts(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in _COUNTS}

    def export(self) -> State:
        return {"counts": self.counts(), "alerts": [share.export() for share in self.alerts]}

    def restore(self, state: State) -> None:
        for name in _COUNTS:
            setattr(self, name, state["counts"][name])
        for share, numbers in zip(self.alerts, state["alerts"], strict=True):
            share.restore(numbers)
