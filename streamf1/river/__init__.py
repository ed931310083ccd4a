"""Metrics for river that work on scores, and a classifier that tunes its own threshold."""

from streamf1._extras import require

require("river", extra="river")

from streamf1.river.metrics import KS, AveragePrecision, BestF1, ThresholdF1
from streamf1.river.tuned import TunedThresholdClassifier

__all__ = ["KS", "AveragePrecision", "BestF1", "ThresholdF1", "TunedThresholdClassifier"]
