"""Seeded JSON events, and what they add up to. Shared by the tests and the benchmarks."""

import numpy as np
from streams import generate

START = 1_700_000_000


def self_labelled(labels, scores, first=0):
    for number, (label, score) in enumerate(
        zip(labels.tolist(), scores.tolist(), strict=True), first
    ):
        yield b'{"id": %d, "score": %r, "label": %d, "time": %d}' % (
            number,
            score,
            label,
            START + number // 100,
        )


def send(cluster, topic, messages, partitions):
    producer = cluster.producer(**{"linger.ms": 50})
    for number, message in enumerate(messages):
        producer.produce(topic, message, partition=number % partitions)
        if number % 500_000 == 0:
            producer.flush()
    assert producer.flush(300) == 0


class TwoTopics:
    """A hundred scores a second. Most get a label, up to 90 s later, and some get it twice."""

    def __init__(self, events, seed, stream="fraud"):
        n, rng = events // 2, np.random.default_rng(seed)
        self.labels, scores = generate(stream, n, seed)
        self.scores = scores.round(4)
        self.times = START + np.arange(n) // 100
        self.label_times = self.times + rng.integers(-5, 90, n)
        self.is_labelled = rng.random(n) < 0.95
        labelled = np.flatnonzero(self.is_labelled)
        self.repeated = rng.choice(labelled, events - n - len(labelled), replace=False)
        sent = np.concatenate((labelled, self.repeated))
        self._label_order = sent[np.argsort(self.label_times[sent], kind="stable")]

    def score_messages(self):
        rows = zip(self.scores.tolist(), self.times.tolist(), strict=True)
        for number, (score, time) in enumerate(rows):
            yield b'{"id": "p%d", "score": %r, "time": %d}' % (number, score, time)

    def label_messages(self):
        order = self._label_order
        columns = order, self.labels[order], self.label_times[order]
        for row in zip(*(column.tolist() for column in columns), strict=True):
            yield b'{"id": "p%d", "label": %d, "time": %d}' % row

    def publish(self, cluster):
        topics = cluster.topic(4), cluster.topic(3)
        send(cluster, topics[0], self.score_messages(), 4)
        send(cluster, topics[1], self.label_messages(), 3)
        return topics

    def matched(self, timeout):
        """Say which scores get their label within so many seconds."""
        return self.is_labelled & (self.label_times - self.times < timeout)
