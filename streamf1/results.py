"""Results that have several named parts."""

from dataclasses import asdict, dataclass

from streamf1._types import Floats
from streamf1.confusion import json_number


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


def json_columns(columns: dict[str, Floats]) -> dict[str, object]:
    return {name: list(map(json_number, column.tolist())) for name, column in columns.items()}
