"""Follow the best threshold while payments arrive, beside the one that is deployed."""

import csv
from pathlib import Path

from streamf1 import StreamF1

monitor = StreamF1(threshold=0.5)
with Path(__file__).with_name("payments.csv").open() as file:
    for payment in csv.DictReader(file):
        monitor.update(int(payment["label"]), float(payment["score"]))
        if monitor.n % 250 == 0:
            best = monitor.best()
            print(
                f"{monitor.n:5} rows: F1 {monitor.at().f1:.3f} as deployed, "
                f"{best.f1:.3f} at {best.threshold}"
            )
