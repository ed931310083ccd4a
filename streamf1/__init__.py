"""The exact best-F1 threshold of a binary classifier, after every arrival.

`StreamF1` takes (label, score) rows and answers with a `Confusion` or a `Curve`.
`DelayedLabels` feeds one with scores whose labels come later.
`best_f1` and `f1_score` answer once, for rows that are all at hand.
`COMPILED` is True if the core was compiled when it was installed. If not, it gives the same
results as plain Python, more slowly.
"""

from streamf1 import confusion as _confusion
from streamf1.confusion import Confusion
from streamf1.curve import Curve
from streamf1.delayed import DelayedLabels
from streamf1.errors import PendingLimitError
from streamf1.evaluator import StreamF1
from streamf1.oneshot import best_f1, f1_score
from streamf1.results import Bootstrap, Gains, Interval, JoinCounts, JoinResult, NearBest, Trace

__all__ = [
    "COMPILED",
    "Bootstrap",
    "Confusion",
    "Curve",
    "DelayedLabels",
    "Gains",
    "Interval",
    "JoinCounts",
    "JoinResult",
    "NearBest",
    "PendingLimitError",
    "StreamF1",
    "Trace",
    "best_f1",
    "f1_score",
]
__version__ = "0.1.0"

COMPILED: bool = not _confusion.__file__.endswith((".py", ".pyc"))
