"""Simulated card payments, whose model decays halfway through."""

import time
from datetime import UTC, datetime, timedelta

import msgspec
import numpy as np

from streamf1.live.monitor import Monitor
from streamf1.live.settings import Settings
from streamf1.live.source import Source

SETTINGS = Settings(
    threshold=[0.6], window=20_000, timeout=timedelta(hours=6), unlabelled="drop", by="channel"
)
_START = datetime(2026, 1, 1, tzinfo=UTC).timestamp()  # one payment follows each second
_BATCH = 250
_LABEL_DELAY = 10  # in batches
_CHANNELS = np.array(["shop", "web", "app"])
_FRAUD_RATES = np.array([0.01, 0.05, 0.03])


class Payments(Source):
    """`rate` is in payments for each second of real time."""

    name = "simulated payments"

    def __init__(self, count: int, rate: float, seed: int) -> None:
        self._count, self._rate = count, rate
        self._random = np.random.default_rng(seed)
        self._sent = 0
        self._unlabelled: list[list[tuple[int, bool]]] = []
        self._began: float | None = None

    def _read(self, monitor: Monitor) -> bool:
        self._began = self._began or time.monotonic()
        wait = self._began + self._sent / self._rate - time.monotonic()
        if wait > 0:
            time.sleep(min(wait, 0.1))
            return True
        events = self._payments(np.arange(self._sent, min(self._sent + _BATCH, self._count)))
        self._sent += len(events)
        if len(self._unlabelled) > _LABEL_DELAY:
            now = _START + self._sent
            events += [
                {"id": n, "label": fraud, "time": now} for n, fraud in self._unlabelled.pop(0)
            ]
        monitor.feed(map(msgspec.json.encode, events))
        return self._sent < self._count

    def _payments(self, numbers: np.ndarray) -> list[dict[str, object]]:
        channels = self._random.choice(len(_CHANNELS), len(numbers), p=[0.5, 0.3, 0.2])
        is_fraud = self._random.random(len(numbers)) < _FRAUD_RATES[channels]
        # From 40% to 60% of the run, all scores sink, and those of fraud sink further.
        drift = np.clip((numbers / self._count - 0.4) / 0.2, 0, 1)
        logits = self._random.normal(-3.5 - 1.3 * drift + (4.8 - 0.6 * drift) * is_fraud, 1.3)
        scores = (1 / (1 + np.exp(-logits))).round(4)
        self._unlabelled.append(list(zip(numbers.tolist(), is_fraud.tolist(), strict=True)))
        rows = zip(numbers.tolist(), scores.tolist(), _CHANNELS[channels].tolist(), strict=True)
        return [{"id": n, "score": score, "channel": c, "time": _START + n} for n, score, c in rows]
