"""Results that have several named parts."""

from dataclasses import asdict, dataclass
from datetime import datetime

from streamf1._spelling import json_number
from streamf1._types import Floats
from streamf1.confusion import Confusion


@dataclass(frozen=True, eq=False)
class Trace:
    """The best F1 and its threshold after each row of a batch, from `StreamF1.trace()`."""

    f1: Floats
    threshold: Floats


@dataclass(frozen=True, eq=False)
class Gains:
    """What the top slices of the ranking hold together, from `Curve.gains()`.

    Attributes:
        share: The share of the rows asked for: 1/n, 2/n ... 1.
        threshold: The highest threshold that flags at least that share.
        alert_rate: The share that it really flags.
        precision: The share of positives among those rows.
        coverage: The share of all positives that are among them: the recall.
        lift: How many times as many positives they hold as random rows would.
    """

    share: Floats
    threshold: Floats
    alert_rate: Floats
    precision: Floats
    coverage: Floats
    lift: Floats

    def to_dict(self) -> dict[str, object]:
        """Return the arrays as lists, ready for JSON."""
        return json_columns(asdict(self))


@dataclass(frozen=True, eq=False)
class NearBest:
    """The thresholds that are almost as good as the best, from `Curve.near_best()`.

    Attributes:
        low, high: The lowest and the highest. Some between them may be worse.
        threshold, f1: All of them, ascending, and their F1.
    """

    low: float
    high: float
    threshold: Floats
    f1: Floats


@dataclass(frozen=True)
class Interval:
    """A range of values, from `low` to `high`."""

    low: float
    high: float


@dataclass(frozen=True)
class Bootstrap:
    """An `Interval` each for the best F1 and its threshold, from `Curve.bootstrap()`."""

    level: float
    f1: Interval
    threshold: Interval


@dataclass(frozen=True)
class JoinCounts:
    """Where the events given to a `DelayedLabels` are. Each is in exactly one count.

    Scores:
        matched: It has its label.
        pending: It waits for its label.
        expired: It got none within the timeout, and was dropped or became a negative.
        blocked: The same for a blocked row, which never becomes a negative.
        late: It was already older than the timeout when it came, and was not used.

    Labels:
        joined: It found a score.
        waiting: It waits for a score.
        orphaned: It found none within the timeout.
        corrected: It replaced another label.
        uncorrected: The same, but an evaluator could not take its row back.

    Either:
        duplicate: It was a repeat, or a label older than the one held.
        sampled_out: Its id is not in the sample.
        refused: It raised an error.
    """

    matched: int
    pending: int
    expired: int
    blocked: int
    late: int
    joined: int
    waiting: int
    orphaned: int
    corrected: int
    uncorrected: int
    duplicate: int
    sampled_out: int
    refused: int


@dataclass(frozen=True)
class JoinResult:
    """What one evaluator behind a `DelayedLabels` can truthfully say.

    Attributes:
        best, deployed: The outcomes, or None if they are not measurable.
        not_measurable: The reason why they are not, or None.
        up_to: The score time that they reach, or None before there is one.
    """

    best: Confusion | None
    deployed: Confusion | None
    not_measurable: str | None
    up_to: datetime | None


def json_columns(columns: dict[str, Floats]) -> dict[str, object]:
    return {name: list(map(json_number, column.tolist())) for name, column in columns.items()}
