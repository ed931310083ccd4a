"""A status as Prometheus metrics."""

from dataclasses import asdict

from prometheus_client import generate_latest
from prometheus_client.core import Metric

from streamf1.live.status import Group, Status

_COUNTERS = {
    "messages": "Messages read",
    "refused": "Messages passed over as unusable",
    "scores": "Events with a score, without repeats",
    "labels": "Events with a label",
    "unlabelled": "Scores that came without a label, where there is no join",
    "untimed": "Events that took the Kafka timestamp or the present time",
    "restamped": "Events whose time was not believed",
}
_OUTCOME = {
    "threshold": "The threshold",
    "f1": "F1",
    "precision": "Precision",
    "recall": "Recall",
    "tp": "Weight of flagged positives",
    "fp": "Weight of flagged negatives",
    "fn": "Weight of passed positives",
    "tn": "Weight of passed negatives",
}
_SUMMARY = {
    "positive_rows": "Positive rows that the figures rest on",
    "roc_auc": "Area under the ROC curve",
    "average_precision": "Average precision",
    "error_bound": "How far rounding may have lowered the best F1",
}


class _Families:
    def __init__(self) -> None:
        self._by_name: dict[str, Metric] = {}

    def collect(self) -> list[Metric]:
        return list(self._by_name.values())

    def add(self, name: str, meaning: str, value: float, **labels: str) -> None:
        family = f"streamf1_{name.removesuffix('_total')}"
        if family not in self._by_name:
            kind = "counter" if name.endswith("_total") else "gauge"
            self._by_name[family] = Metric(family, meaning, kind)
        self._by_name[family].add_sample(f"streamf1_{name}", labels, value)


def exposition(status: Status) -> bytes:
    families = _Families()
    add = families.add
    add("status_timestamp_seconds", "When these figures were taken", status.time)
    add("healthy", "Whether the health check passes", not status.problems)
    add("label_coverage", "Share of all scores that have a label", status.label_coverage)
    for name, count in status.counters.items():
        add(f"{name}_total", _COUNTERS[name], count)
    for name, count in asdict(status.join).items() if status.join else ():
        add("join_events", "Events in the join, by what became of them", count, fate=name)
    for (topic, partition), count in status.lag.items():
        add("lag_messages", "Offsets not yet counted", count, topic=topic, partition=str(partition))
    for model in status.models:
        add("alerts_total", "Scores that were flagged", model.alerts, score=model.name)
        add("alert_rate", "Share of the latest scores flagged", model.alert_rate, score=model.name)
        _add_group(families, "", model.overall, score=model.name)
        for group in model.segments:
            _add_group(families, "segment_", group, score=model.name, segment=group.summary.name)
    return generate_latest(families)


def _add_group(families: _Families, prefix: str, group: Group, **labels: str) -> None:
    summary, add = group.summary, families.add
    add(f"{prefix}rows", "Rows that the figures rest on", summary.rows, **labels)
    add(
        f"{prefix}measurable", "Whether flagged rows get labels", not group.not_measurable, **labels
    )
    if group.not_measurable:
        return
    for name, meaning in _SUMMARY.items():
        add(prefix + name, meaning, getattr(summary, name), **labels)
    for at, outcome in (("best", summary.best), ("deployed", summary.deployed)):
        for name, meaning in _OUTCOME.items():
            add(prefix + name, meaning, getattr(outcome, name), at=at, **labels)
