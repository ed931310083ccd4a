"""The modes, each with a model of the rows that it should hold."""

from datetime import timedelta

SPAN = timedelta(seconds=20)
MODES = {
    "plain": {},
    "window": {"window": 25},
    "time-window": {"window": SPAN},
    "half-life": {"half_life": 2},
    "timed-half-life": {"half_life": SPAN / 10},
    "bounded": {"max_bins": 24},
    "bounded-half-life": {"half_life": 1, "max_bins": 24},
    "bounded-timed-half-life": {"half_life": SPAN / 10, "max_bins": 24},
}


class Model:
    """Remembers every (label, score, weight, time), and works out which count, and how much."""

    def __init__(self, window=None, half_life=None, max_bins=None):
        self.window, self.half_life, self.max_bins = window, half_life, max_bins
        span = window or half_life
        self.is_timed = isinstance(span, timedelta)
        self.can_merge = self.is_timed or span is None
        self.can_revert = self.can_merge and not half_life and not max_bins
        self.seen, self.clock, self.n_late = [], float("-inf"), 0

    def advance(self, time):
        self.clock = max(self.clock, time)

    def update(self, label, score, weight, time):
        time = time if self.is_timed else len(self.seen)
        self.advance(time)
        self.seen.append((label, score, weight, time))
        self.n_late += self.is_expired(time)

    def merge(self, other):
        self.seen += other.seen
        self.n_late += other.n_late
        self.advance(other.clock)

    def is_expired(self, time):
        return self.window is not None and time <= self.clock - _number(self.window)

    def rows(self):
        def left(time):
            return 0.5 ** ((self.clock - time) / _number(self.half_life)) if self.half_life else 1

        return [(y, s, w * left(time)) for y, s, w, time in self.seen if not self.is_expired(time)]


def _number(span):
    return span.total_seconds() if isinstance(span, timedelta) else span
