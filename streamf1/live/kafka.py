"""Kafka topics as a source."""

import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace

from confluent_kafka import (
    OFFSET_BEGINNING,
    OFFSET_END,
    KafkaError,
    KafkaException,
    Message,
    TopicPartition,
)

from streamf1._saving.files import StrPath
from streamf1.io.messages import BOTH, LABELS, SCORES
from streamf1.live.cluster import Cluster
from streamf1.live.complaints import log
from streamf1.live.group import Partition
from streamf1.live.intake import take_records
from streamf1.live.lane import Lane
from streamf1.live.monitor import Monitor
from streamf1.live.pace import Pace
from streamf1.live.properties import read_properties
from streamf1.live.source import Source
from streamf1.live.status import Status

_BATCH = 500  # more records at once would wake the garbage collector
# A partition that runs ahead is paused once it has its share of this many events waiting.
_MAX_WAITING = 500_000
_MIN_SHARE = 10_000
# In seconds:
_WAIT = 0.05
_ASKING_TIMEOUT = 2.0
_MAX_SILENCE = 30


class Kafka(Source):
    """Every partition of a topic of events, and perhaps of a topic of labels.

    Args:
        address: One or more brokers, as `host:port,host:port`.
        properties: librdkafka's client settings, or the path of a file of them.
        group: Where offsets are committed for lag tools. They are never read back.
        start: Where a new state begins: "earliest" or "latest".
        until_end: Stop at the ends that the topics have when reading begins.
        skip_lost: Go on if retention has deleted messages that were not yet counted.
    """

    def __init__(
        self,
        address: str,
        topic: str,
        labels_topic: str | None = None,
        *,
        properties: Mapping[str, object] | StrPath | None = None,
        group: str = "streamf1",
        start: str = "earliest",
        until_end: bool = False,
        skip_lost: bool = False,
    ) -> None:
        if start not in ("earliest", "latest"):
            raise ValueError(f'start must be "earliest" or "latest", not {start!r}')
        if labels_topic == topic:
            raise ValueError("a topic that has both scores and labels needs no --labels-topic")
        if properties is not None and not isinstance(properties, Mapping):
            properties = read_properties(properties)
        self._roles = {topic: SCORES, labels_topic: LABELS} if labels_topic else {topic: BOTH}
        self.name = " and ".join(self._roles)
        self._client = address, group, properties or {}
        self._starts_at_end = start == "latest"
        self._until_end = until_end
        self._skip_lost = skip_lost

    @contextmanager
    def _open(self, monitor: Monitor) -> Iterator[None]:
        if len(self._roles) > 1 and monitor._settings.timeout is None:
            raise ValueError("--labels-topic needs --timeout: how long a score waits for its label")
        self._cluster = Cluster(*self._client)
        self._topics: dict[str, list[Lane]] = {topic: [] for topic in self._roles}
        self._lanes: dict[Partition, Lane] = {}
        self._paused: set[Partition] = set()
        self._asked_at = self._answered_at = time.monotonic()
        self._recounting = Pace(10, first=10)
        with closing(self._cluster):
            try:
                found = self._cluster.describe(list(self._roles))
                at_end = self._starts_at_end and monitor._origin is None
                ids = {role: f"{name} (id {found[name][0]})" for name, role in self._roles.items()}
                self._claim(monitor, ids)
                self._grow(monitor, {topic: count for topic, (_, count) in found.items()}, at_end)
                yield
            except KafkaException as error:
                raise ConnectionError(f"Kafka: {error.args[0].str()}") from None

    def _read(self, monitor: Monitor) -> bool:
        # `consume` waits for a full batch, so ask for no more than is known to be there.
        backlog = sum(max(lane.end - lane.read, 0) for lane in self._lanes.values())
        records = self._cluster.consumer.consume(min(backlog or _BATCH, _BATCH), _WAIT)
        is_ordered = not monitor._settings.is_order_irrelevant
        for notice in take_records(records, self._topics, is_ordered):
            self._heed(notice)
        monitor._settle()
        if is_ordered:
            self._hold_back_leaders()
        is_drained = all(lane.is_drained for lane in self._lanes.values())
        if self._until_end:
            if is_drained:
                monitor.flush()
            return not is_drained
        # Events beyond the known ends wait, so new ends are needed soon.
        is_urgent = is_drained and any(lane.n_waiting for lane in self._lanes.values())
        if time.monotonic() >= self._asked_at + (_WAIT if is_urgent else 1):
            self._survey(monitor)
        return True

    def _finish(self, monitor: Monitor) -> None:
        """What still waits lies past the saved offsets, and will be read again."""

    def _report(self, status: Status) -> Status:
        positions = {partition: int(lane.position) for partition, lane in self._lanes.items()}
        self._cluster.group.commit(positions)
        lag = {key: max(lane.end, lane.read) - positions[key] for key, lane in self._lanes.items()}
        silence = self._asked_at - self._answered_at
        silent = [f"Kafka has not answered for {silence:.0f} s"] * (silence > _MAX_SILENCE)
        return replace(status, lag=lag, problems=status.problems + silent)

    def _survey(self, monitor: Monitor) -> None:
        """Find where the partitions end now, and now and then whether there are more."""
        cluster = self._cluster
        try:
            if self._recounting.is_due:
                with self._recounting.working():
                    counts = {t: cluster.count_partitions(t, _ASKING_TIMEOUT) for t in self._topics}
                self._grow(monitor, counts, at_end=False)
            for partition, end in cluster.offsets(self._lanes, OFFSET_END, _ASKING_TIMEOUT).items():
                self._lanes[partition].end = end
            self._answered_at = time.monotonic()
        except KafkaException as error:
            cluster.note(error.args[0])
        self._asked_at = time.monotonic()

    def _grow(self, monitor: Monitor, counts: dict[str, int], at_end: bool) -> None:
        new = [(t, at) for t, count in counts.items() for at in range(len(self._topics[t]), count)]
        if not new:
            return
        firsts = self._cluster.offsets(new, OFFSET_BEGINNING)
        ends = self._cluster.offsets(new, OFFSET_END)
        for partition in new:
            topic, number = partition
            lane = monitor._open_lane(f"{topic}[{number}] offset", self._roles[topic])
            lane.end = ends[partition]
            if lane.name in monitor._bookmarks:
                self._check_retained(lane, firsts[partition])
            else:
                lane.read = lane.end if at_end else firsts[partition]
            self._topics[topic].append(lane)
            self._lanes[partition] = lane
        self._assign(new)

    def _assign(self, partitions: list[Partition]) -> None:
        starts = [TopicPartition(*key, self._lanes[key].read) for key in partitions]
        self._cluster.consumer.incremental_assign(starts)

    def _check_retained(self, lane: Lane, first: int) -> None:
        if lane.read >= first:
            return
        loss = f"{lane.name} {lane.read} is next, but retention has deleted all before {first}"
        if not self._skip_lost:
            raise ValueError(f"{loss}. Give --skip-lost to go on without those messages")
        log.warning("%s", loss)
        lane.read = first

    def _heed(self, notice: Message) -> None:
        error, partition = notice.error(), (notice.topic() or "", notice.partition() or 0)
        assert error is not None
        if error.code() == KafkaError._PARTITION_EOF:
            # Transactions leave offsets that no message has.
            lane = self._lanes[partition]
            lane.read = max(lane.read, notice.offset() or 0)
        elif error.code() == KafkaError._AUTO_OFFSET_RESET:
            self._recover(partition, error)
        elif error.fatal() or error.code() == KafkaError.TOPIC_AUTHORIZATION_FAILED:
            raise KafkaException(error)
        else:
            self._cluster.note(error)

    def _recover(self, partition: Partition, error: KafkaError) -> None:
        lane = self._lanes[partition]
        first = self._cluster.offsets([partition], OFFSET_BEGINNING)[partition]
        if lane.read >= first:
            raise ValueError(
                f"{lane.name} {lane.read} is next, but the partition was cut short or made anew: "
                f"start a new state ({error.str()})"
            )
        self._check_retained(lane, first)
        self._cluster.consumer.incremental_unassign([TopicPartition(*partition)])
        self._assign([partition])

    def _hold_back_leaders(self) -> None:
        limit, consumer = max(_MAX_WAITING // len(self._lanes), _MIN_SHARE), self._cluster.consumer
        for partition, lane in self._lanes.items():
            if partition not in self._paused and lane.n_waiting > limit:
                self._paused.add(partition)
                consumer.pause([TopicPartition(*partition)])
            elif partition in self._paused and lane.n_waiting < limit // 2:
                self._paused.remove(partition)
                consumer.resume([TopicPartition(*partition)])
