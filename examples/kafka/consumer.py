"""A consumer of your own: `python consumer.py HOST:PORT SCORES_TOPIC LABELS_TOPIC`."""

import sys
from datetime import timedelta

from streamf1.live import Kafka, Settings, watch

address, scores, labels = sys.argv[1:]
settings = Settings(threshold=[0.5], window=20_000, timeout=timedelta(days=1), unlabelled="drop")

for status in watch(Kafka(address, scores, labels), settings, state="consumer.sf1"):
    print(f"{status.rows} rows: best {status.best}, deployed {status.deployed}", flush=True)
