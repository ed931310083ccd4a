"""The connection to Kafka: its settings, its errors, and questions about topics and offsets."""

import logging
import time
from collections.abc import Iterable, Mapping
from typing import Any

from confluent_kafka import Consumer, KafkaError, KafkaException, TopicCollection, TopicPartition
from confluent_kafka.admin import AdminClient

from streamf1.live.complaints import log
from streamf1.live.group import Group, Partition
from streamf1.live.properties import redact

_DEFAULTS = {
    "client.id": "streamf1",
    # Both default to long naps whenever the client's queue is full or a partition is idle.
    "fetch.queue.backoff.ms": 10,
    "fetch.wait.max.ms": 10,
    "reconnect.backoff.max.ms": 2000,
}
# Counting every event once depends on these, so a properties file cannot change them.
_FIXED = {
    "isolation.level": "read_committed",
    "auto.offset.reset": "error",
    "enable.auto.commit": False,
    "enable.partition.eof": True,
    "allow.auto.create.topics": False,
}
_START_TIMEOUT = 15
_SECONDS_PER_COMPLAINT = 10
_SILENT = logging.Logger("librdkafka", logging.CRITICAL + 1)  # its errors come by callback too


class Cluster:
    def __init__(self, address: str, group: str, properties: Mapping[str, object]) -> None:
        self.address = address
        self._properties = properties
        self._last_error = "it does not answer"
        self._quiet_until = 0.0
        self._common: dict[str, Any] = {
            **properties,
            "bootstrap.servers": address,
            "error_cb": self.note,
            "logger": _SILENT,
            "log_level": 0,
        }
        settings = _DEFAULTS | self._common | _FIXED | {"group.id": group}
        try:
            self.consumer = Consumer(settings)
        except KafkaException as error:
            cause = redact(error.args[0].str(), properties)
            raise ValueError(f"the Kafka settings are not usable: {cause}") from None
        self.group = Group(group, Consumer(settings), self.note)

    def note(self, error: KafkaError) -> None:
        """Log an error that the client recovers from by itself."""
        if error.code() == KafkaError._ALL_BROKERS_DOWN:  # it follows the one with the cause
            return
        self._last_error = redact(error.str(), self._properties)
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _SECONDS_PER_COMPLAINT
            log.warning("Kafka: %s", self._last_error)

    def describe(self, names: list[str]) -> dict[str, tuple[str, int]]:
        """Return each topic's id, which a namesake made later lacks, and its partitions."""
        admin = AdminClient(self._common)
        answers = admin.describe_topics(TopicCollection(names), request_timeout=_START_TIMEOUT)
        while not all(answer.done() for answer in answers.values()):
            admin.poll(0.005)
        found = {}
        for name, answer in answers.items():
            try:
                found[name] = str(answer.result().topic_id), len(answer.result().partitions)
            except KafkaException as error:
                is_timeout = error.args[0].code() == KafkaError._TIMED_OUT
                cause = self._last_error if is_timeout else error.args[0].str()
                raise ConnectionError(f"cannot read {name} at {self.address}: {cause}") from None
        return found

    def close(self) -> None:
        self.group.close()
        self.consumer.close()

    def count_partitions(self, topic: str, timeout: float) -> int:
        return len(self.consumer.list_topics(topic, timeout).topics[topic].partitions)

    def offsets(
        self, partitions: Iterable[Partition], which: int, timeout: float = _START_TIMEOUT
    ) -> dict[Partition, int]:
        """Ask for the first offsets or the ends. An end stops short of any open transaction."""
        asked = [TopicPartition(*partition, which) for partition in partitions]
        answers = self.consumer.offsets_for_times(asked, timeout)
        for answer in answers:
            if answer.error is not None or answer.offset < 0:
                raise KafkaException(answer.error or KafkaError(KafkaError.OFFSET_NOT_AVAILABLE))
        return {(answer.topic, answer.partition): answer.offset for answer in answers}
