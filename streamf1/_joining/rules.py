"""A join's settings, checked."""

from datetime import timedelta
from typing import Any, Final, final

from streamf1._modes.settings import check_span
from streamf1._rows.times import microseconds
from streamf1._rows.values import MAX_INTEGER, check_count, check_share
from streamf1._types import State

MAX_PENDING: Final = 20_000_000
_MIN_SAMPLE: Final = 1e-6


@final
class JoinRules:
    def __init__(self, timeout: Any, unlabelled: Any, max_pending: object, sample: object) -> None:
        duration = None if isinstance(timeout, int | float) else check_span(timeout, "timeout")
        if not isinstance(duration, timedelta):
            raise TypeError(f"timeout must be a timedelta, not {timeout!r}")
        self.timeout = microseconds(duration)
        self.unlabelled = check_unlabelled(unlabelled)
        self.max_pending = check_count(max_pending, "max_pending", 1, MAX_INTEGER)
        self.sample = check_share(sample, "sample")
        if self.sample < _MIN_SAMPLE:
            raise ValueError(f"sample must be at least {_MIN_SAMPLE}, not {self.sample}")

    def export(self) -> State:
        names = "timeout", "unlabelled", "max_pending", "sample"
        return {name: getattr(self, name) for name in names}


def check_unlabelled(value: Any) -> str:
    if value not in ("drop", "negative"):
        raise ValueError(f'unlabelled must be "drop" or "negative", not {value!r}')
    return str(value)
