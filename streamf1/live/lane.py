"""One partition's events, from when they are read until it is their turn."""

import math
import time as wall
from statistics import median_high
from typing import Final, final

from mypy_extensions import i64

from streamf1._rows.times import SECOND
from streamf1.io.messages import Decoder, Event

_WITNESSES: Final = 3
_MAX_SCANNED: Final = 100  # in search of witnesses among refused messages
_PATIENCE: Final = 5.0  # seconds
_MAX_GAP: Final = 30 * 86_400 * SECOND


@final
class Lane:
    """Each event is ranked by the latest time in its lane so far.

    A time that leaps ahead by over `tolerance` could expire all that is held, so it is believed
    only if the next events bear it out. Otherwise the event takes its neighbours' time.
    """

    def __init__(self, name: str, decoder: Decoder, tolerance: float) -> None:
        self.name = name
        self.read: i64 = 0  # the offset after the last one read
        self.end: i64 = 0  # the same for the last one known to exist
        self.rank = -math.inf
        self.released_rank = -math.inf
        self._decoder = decoder
        self._tolerance = tolerance
        self._events: list[Event] = []
        self._released: i64 = 0  # this many of the events are gone,
        self._ranked: i64 = 0  # and this many are gone or ranked
        self._doubted_since = math.inf

    @property
    def n_waiting(self) -> i64:
        return len(self._events) - self._released

    @property
    def position(self) -> i64:
        """The first offset that has not been released."""
        return self._events[self._released].offset if self.n_waiting > 0 else self.read

    @property
    def is_drained(self) -> bool:
        return self.read >= self.end

    def take(self, message: bytes, offset: i64, arrival: float) -> None:
        if offset >= self.read:
            self._events.append(self._decoder.decode(message, self.name, offset, arrival))
            self.read = offset + 1

    def rank_events(self, clock: float, vouched: float, is_final: bool) -> bool:
        """Say whether any more were ranked. Other lanes have been believed up to `vouched`."""
        events, before = self._events, self._ranked
        while self._ranked < len(events):
            event = events[self._ranked]
            if event.offset >= self.end:  # other lanes may have earlier ones that are unheard of
                break
            known = max(self.rank, clock)
            if event.time > known + self._tolerance:
                if not self._judge(event, known, vouched, is_final):
                    break
                self._doubted_since = math.inf
            self.rank = event.rank = max(event.time, self.rank)
            self._ranked += 1
        return self._ranked > before

    def release(self, until: float, released: list[Event]) -> None:
        events, at = self._events, self._released
        while at < self._ranked and events[at].rank <= until:
            released.append(events[at])
            self.released_rank = events[at].rank
            at += 1
        self._released = at
        if 2 * at >= len(events):
            self._events = events[at:]
            self._released, self._ranked = 0, self._ranked - at

    def release_all(self) -> list[Event]:
        """For when the order does not matter, and nothing is ever ranked."""
        events, self._events = self._events, []
        return events

    def _judge(self, event: Event, known: float, vouched: float, is_final: bool) -> bool:
        """Settle the time of an event that leaps ahead. Return False if it has to wait."""
        following = self._events[self._ranked + 1 : self._ranked + 1 + _MAX_SCANNED]
        times = [other.time for other in following if other.problem is None][:_WITNESSES]
        if len(times) < _WITNESSES and len(following) < _MAX_SCANNED and not self.is_drained:
            return False
        is_first, now = known == -math.inf, wall.time() * SECOND
        is_future = event.time > now + self._tolerance
        is_far = not is_first and event.time > known + _MAX_GAP
        if is_future and is_far:
            _restamp(event, known)
        elif times:
            if median_high(times) < event.time - self._tolerance:
                _restamp(event, median_high(times))
        elif event.time > vouched + self._tolerance and (is_future or not is_first):
            self._doubted_since = min(wall.monotonic(), self._doubted_since)
            if not is_final and wall.monotonic() < self._doubted_since + _PATIENCE:
                return False
            if is_future or is_far:
                _restamp(event, float(math.floor(now)) if is_first else known)
        return True


def _restamp(event: Event, time: float) -> None:
    event.time = time
    event.is_restamped = True
