"""The mode for a set of settings."""

from datetime import timedelta

from streamf1._counting.bounded import BoundedHistogram
from streamf1._counting.histogram import Histogram
from streamf1._modes.clock import Clock
from streamf1._modes.decay import Decay
from streamf1._modes.mode import Mode
from streamf1._modes.plain import Plain
from streamf1._modes.settings import Settings
from streamf1._modes.windows import RowWindow, TimeWindow
from streamf1._rows.labels import Labels
from streamf1._rows.times import microseconds


def choose_mode(settings: Settings, labels: Labels) -> Mode:
    def new_histogram() -> Histogram:
        if settings.max_bins is None:
            return Histogram(settings.threshold)
        return BoundedHistogram(settings.threshold, settings.max_bins)

    if isinstance(settings.window, timedelta):
        return TimeWindow(new_histogram(), labels, float(microseconds(settings.window)))
    if settings.window is not None:
        return RowWindow(new_histogram(), labels, settings.window)
    if isinstance(settings.half_life, timedelta):
        return Decay(new_histogram, labels, Clock(), float(microseconds(settings.half_life)))
    if settings.half_life is not None:
        return Decay(new_histogram, labels, None, float(settings.half_life))
    return Plain(new_histogram(), labels)
