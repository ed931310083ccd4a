"""Offsets committed to a consumer group, so that lag tools can see them.

A commit can block for as long as a broker is down, and its consumer cannot close meanwhile. So
commits have a consumer and a thread of their own. The admin client's commits are no way out:
librdkafka can abort the process if the connection drops during one.
"""

import math
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from threading import Event, Thread

from confluent_kafka import Consumer, KafkaError, KafkaException, TopicPartition

Partition = tuple[str, int]
Positions = Mapping[Partition, int]

# Usual for a moment, while a broker starts or hands the group over.
_PASSING = {
    KafkaError.COORDINATOR_LOAD_IN_PROGRESS,
    KafkaError.COORDINATOR_NOT_AVAILABLE,
    KafkaError.NOT_COORDINATOR,
    KafkaError._TRANSPORT,
}
# In seconds:
_PAUSE = 0.1
_PATIENCE = 30
_PATIENCE_AT_CLOSE = 5  # Docker allows 10 after SIGTERM


class Group:
    def __init__(self, name: str, consumer: Consumer, note: Callable[[KafkaError], None]) -> None:
        self._name = name
        self._consumer = consumer
        self._note = note
        self._positions: Positions = {}
        self._deadline = math.inf
        self._has_news = Event()
        self._thread = Thread(target=self._run, name="streamf1-commits", daemon=True)
        self._thread.start()

    def commit(self, positions: Positions) -> None:
        """Return at once. These replace any positions that have not been sent yet."""
        self._positions = positions
        self._has_news.set()

    def close(self) -> None:
        """Wait a little for the group to take the last positions."""
        self._deadline = time.monotonic() + _PATIENCE_AT_CLOSE
        self._has_news.set()
        self._thread.join(_PATIENCE_AT_CLOSE)
        if self._thread.is_alive():
            self._complain(KafkaError(KafkaError._TIMED_OUT))

    def _run(self) -> None:
        sent, is_last = None, False
        with closing(self._consumer):
            while not is_last:
                self._has_news.wait()
                self._has_news.clear()
                is_last = self._deadline < math.inf
                if self._positions and self._positions is not sent:
                    sent = self._positions
                    self._deliver(sent)

    def _deliver(self, positions: Positions) -> None:
        deadline = time.monotonic() + _PATIENCE
        while (refusal := self._send(positions)) is not None:
            if refusal.code() not in _PASSING or time.monotonic() > min(deadline, self._deadline):
                self._complain(refusal)
                return
            time.sleep(_PAUSE)

    def _send(self, positions: Positions) -> KafkaError | None:
        self._consumer.poll(0)  # serves its callbacks
        offsets = [TopicPartition(*partition, at) for partition, at in positions.items()]
        try:
            answers = self._consumer.commit(offsets=offsets, asynchronous=False)
        except KafkaException as failure:
            refusal: KafkaError = failure.args[0]
            return refusal
        return next((answer.error for answer in answers if answer.error), None)

    def _complain(self, refusal: KafkaError) -> None:
        self._note(KafkaError(refusal.code(), f"cannot commit to {self._name}: {refusal.str()}"))
