"""Offsets committed to a consumer group, so that lag tools can see them."""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from typing import Any, cast

from confluent_kafka import ConsumerGroupTopicPartitions, KafkaError, KafkaException, TopicPartition
from confluent_kafka.admin import AdminClient

Partition = tuple[str, int]

# Usual while a broker starts or hands the group over. The admin client does not retry them.
_PASSING = {
    KafkaError.COORDINATOR_LOAD_IN_PROGRESS,
    KafkaError.COORDINATOR_NOT_AVAILABLE,
    KafkaError.NOT_COORDINATOR,
    KafkaError._TIMED_OUT,
    KafkaError._TRANSPORT,
}
# In seconds:
_ANSWER_TIMEOUT = 2
_PAUSE = 0.05
_PATIENCE = 30
_PATIENCE_AT_CLOSE = 5  # within the 10 that Docker allows after SIGTERM


class Group:
    """It uses an admin client: a consumer's commits keep it from closing while a broker is down."""

    def __init__(self, name: str, admin: AdminClient, note: Callable[[KafkaError], None]) -> None:
        self._name = name
        self._admin = admin
        self._note = note
        self._positions: Mapping[Partition, int] = {}
        self._answer: Future[Any] | None = None
        self._accepted_at = time.monotonic()

    def commit(self, positions: Mapping[Partition, int]) -> None:
        """Do not wait. While one commit is under way, these are kept for `close`."""
        self._positions = positions
        self._admin.poll(0)
        if self._answer is not None:
            if not self._answer.done():
                return
            refusal = _refusal(self._answer)
            if refusal is None:
                self._accepted_at = time.monotonic()
            elif not _may_pass(refusal, self._accepted_at + _PATIENCE):
                self._complain(refusal)
        self._answer = self._send()

    def close(self) -> None:
        """Commit the last positions, and wait for the group to take them."""
        if self._answer is None:
            return
        deadline = time.monotonic() + _PATIENCE_AT_CLOSE
        wait([self._answer], _ANSWER_TIMEOUT)  # or it might overwrite the last
        while (refusal := _refusal(self._send())) is not None:
            if not _may_pass(refusal, deadline):
                self._complain(refusal)
                return
            time.sleep(_PAUSE)

    def _send(self) -> Future[Any]:
        offsets = [TopicPartition(*partition, at) for partition, at in self._positions.items()]
        request = [ConsumerGroupTopicPartitions(self._name, offsets)]
        answers = self._admin.alter_consumer_group_offsets(request, request_timeout=_ANSWER_TIMEOUT)
        return answers[self._name]

    def _complain(self, refusal: KafkaError) -> None:
        self._note(KafkaError(refusal.code(), f"cannot commit to {self._name}: {refusal.str()}"))


def _refusal(answer: Future[Any]) -> KafkaError | None:
    try:
        partitions = answer.result(_ANSWER_TIMEOUT).topic_partitions
    except TimeoutError:
        return KafkaError(KafkaError._TIMED_OUT)
    except KafkaException as failure:
        return cast(KafkaError, failure.args[0])
    return next((partition.error for partition in partitions if partition.error), None)


def _may_pass(refusal: KafkaError, deadline: float) -> bool:
    return refusal.code() in _PASSING and time.monotonic() < deadline
