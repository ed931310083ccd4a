"""A monitor's figures at one moment. Nothing in it changes afterwards."""

from dataclasses import asdict, dataclass, field

from streamf1._spelling import json_number
from streamf1._types import Floats
from streamf1.confusion import Confusion
from streamf1.curve import Curve
from streamf1.report.periods import iso_time
from streamf1.report.summary import Summary
from streamf1.results import JoinCounts


@dataclass(frozen=True)
class Group:
    """The rows of one model, overall or in one segment."""

    summary: Summary
    not_measurable: str | None

    def to_dict(self) -> dict[str, object]:
        unknown = {"rows": self.summary.rows, "best": None, "deployed": None}
        figures = unknown if self.not_measurable else self.summary.to_dict()
        return {**figures, "not_measurable": self.not_measurable}


@dataclass(frozen=True)
class Model:
    overall: Group
    segments: list[Group]
    alerts: int
    alert_rate: float

    @property
    def name(self) -> str:
        return self.overall.summary.name

    def to_dict(self) -> dict[str, object]:
        segments = [{"segment": each.summary.name, **each.to_dict()} for each in self.segments]
        return {
            "score": self.name,
            **self.overall.to_dict(),
            "alerts": self.alerts,
            "alert_rate": json_number(self.alert_rate),
            **({"segments": segments} if segments else {}),
        }


@dataclass(frozen=True, eq=False)
class Status:
    """A monitor's figures at one moment. The properties speak of the first score.

    Attributes:
        time: When it was taken, in epoch seconds.
        up_to: The score time that the figures reach, if the monitor goes by event time.
        models: The figures for each score, overall and by segment.
        counters: What became of the messages so far.
        join: The join's counts, if there is one.
        label_coverage: The share of all scores so far that have a label.
        lag: The messages not yet counted, by Kafka topic and partition.
        problems: Why the monitor is unhealthy. It is empty if all is well.
        last_refusal: Where the latest refused message was, and what was wrong with it.
        curve: The first score's outcome at every threshold.
        is_final: Whether the run has ended.
    """

    time: float
    up_to: float | None
    models: list[Model]
    is_threshold_assumed: bool
    counters: dict[str, int]
    join: JoinCounts | None
    label_coverage: float
    problems: list[str]
    last_refusal: str | None
    curve: Curve = field(repr=False)
    history: Floats = field(repr=False)
    source: str = "events"
    lag: dict[tuple[str, int], int] = field(default_factory=dict)
    is_final: bool = False

    @property
    def rows(self) -> int:
        """The number of labelled rows that the figures rest on."""
        return self.models[0].overall.summary.rows

    @property
    def best(self) -> Confusion | None:
        """The outcome at the best threshold, or None if flagged rows largely lack labels."""
        overall = self.models[0].overall
        return None if overall.not_measurable else overall.summary.best

    @property
    def deployed(self) -> Confusion | None:
        """The same at the deployed threshold."""
        overall = self.models[0].overall
        return None if overall.not_measurable else overall.summary.deployed

    @property
    def alert_rate(self) -> float:
        """The share of the last 5,000 to 10,000 scores that were flagged, labelled or not."""
        return self.models[0].alert_rate

    def to_dict(self) -> dict[str, object]:
        """Return what the command prints as a line of JSON."""
        champion, *challengers = (model.to_dict() for model in self.models)
        return {
            "time": iso_time(self.time),
            **champion,
            **({"challengers": challengers} if challengers else {}),
            "deployed_assumed": self.is_threshold_assumed,
            "up_to": None if self.up_to is None else iso_time(self.up_to),
            "label_coverage": json_number(self.label_coverage),
            "counters": self.counters,
            "join": self.join and asdict(self.join),
            "lag": sum(self.lag.values()) if self.lag else None,
            "problems": self.problems,
            "last_refusal": self.last_refusal,
        }
