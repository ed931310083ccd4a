"""Keeps a recurring chore from taking much of the consumer's time."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_REST_PER_WORK = 19


class Pace:
    """A chore is due every `interval` seconds, or more rarely if it would take over 5% of them."""

    def __init__(self, interval: float, first: float = 0.0) -> None:
        self._interval = interval
        self._next = time.monotonic() + first

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._next

    @contextmanager
    def working(self) -> Iterator[None]:
        start = time.monotonic()
        yield
        end = time.monotonic()
        self._next = max(start + self._interval, end + _REST_PER_WORK * (end - start))
