"""The events that the join holds, and the order in which they expire."""

from __future__ import annotations

import math
from collections import deque
from operator import attrgetter
from typing import Any, Final, final

from mypy_extensions import i32, i64, mypyc_attr
from sortedcontainers import SortedKeyList

# In place of a model's number:
LONE_LABEL: Final = -1  # a label that waits for its first score
ANSWERED: Final = -2  # the same, once that score has come


@final
@mypyc_attr(acyclic=True)
class Label:
    """One id's label, shared by all its scores."""

    __slots__ = ("first_time", "latest_time", "side")

    def __init__(self, side: i64, first_time: float, latest_time: float) -> None:
        self.side = side
        self.first_time = first_time
        self.latest_time = latest_time


@final
@mypyc_attr(acyclic=True)
class Entry:
    """One model's score for an id. There can be many millions, so every field counts."""

    __slots__ = ("id", "is_blocked", "label", "model", "next", "score", "time", "weight")

    def __init__(
        self, key: str, time: float, score: float, weight: float, model: i32, is_blocked: bool
    ) -> None:
        self.id = key
        self.time = time
        self.score = score
        self.weight = weight
        self.label: Label | None = None
        self.next: Entry | None = None  # another model's score for the same id
        self.model = model
        self.is_blocked = is_blocked


@final
class Expiry:
    """Entries by time. Those that come in order skip the much dearer sorted list."""

    def __init__(self) -> None:
        self._in_order: deque[Entry] = deque()
        self._stragglers: Any = SortedKeyList(key=attrgetter("time"))
        self._newest = -math.inf
        self._oldest_straggler = math.inf
        self.oldest = math.inf

    def push(self, entry: Entry) -> None:
        if entry.time >= self._newest:
            self._newest = entry.time
            self._in_order.append(entry)
        else:
            self._stragglers.add(entry)
            self._oldest_straggler = min(entry.time, self._oldest_straggler)
        self.oldest = min(entry.time, self.oldest)

    def pop(self) -> Entry:
        in_order = self._in_order
        entry: Entry
        if in_order and in_order[0].time == self.oldest:
            entry = in_order.popleft()
        else:
            entry = self._stragglers.pop(0)
            self._oldest_straggler = self._stragglers[0].time if self._stragglers else math.inf
        self.oldest = min(in_order[0].time if in_order else math.inf, self._oldest_straggler)
        return entry

    def entries(self) -> list[Entry]:
        """List them in the order in which they would be popped."""
        entries = [*self._in_order, *self._stragglers]
        return sorted(entries, key=attrgetter("time")) if self._stragglers else entries
