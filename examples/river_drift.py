"""Plot the tuned threshold and the F1 of a learning model, through a drift to rarer positives."""

import random
from itertools import islice

import matplotlib.pyplot as plt
from river import linear_model, preprocessing
from river.datasets import synth

from streamf1.river import BestF1, ThresholdF1, TunedThresholdClassifier

DRIFT, ROWS = 3000, 9000


def stream():
    yield from synth.SEA(variant=0, seed=1).take(DRIFT)
    keep = random.Random(1)
    for x, y in synth.SEA(variant=3, noise=0.03, seed=2):
        if not y or keep.random() < 0.04:
            yield x, y


learner = preprocessing.StandardScaler() | linear_model.LogisticRegression()
model = TunedThresholdClassifier(learner, window_size=1500)
metrics = {
    "tuned": ThresholdF1(window_size=1000),
    "at 0.5": ThresholdF1(window_size=1000),
    "best in hindsight": BestF1(window_size=1000),
}
thresholds, history = [], {name: [] for name in metrics}

for x, y in islice(stream(), ROWS):
    for name, metric in metrics.items():
        metric.update(y, (model if name == "tuned" else learner).predict_proba_one(x))
        history[name].append(metric.get())
    model.learn_one(x, y)
    thresholds.append(model.threshold)

figure, (top, bottom) = plt.subplots(2, sharex=True, figsize=(7, 4.5), layout="constrained")
top.plot(thresholds)
top.set(ylabel="threshold")
for name, values in history.items():
    bottom.plot(values, label=name)
bottom.set(xlabel="rows", ylabel="F1 of the last 1,000")
bottom.legend()
for axes in (top, bottom):
    axes.axvline(DRIFT, color="grey", linestyle=":")
figure.savefig("river_drift.png", dpi=110)
print("Wrote river_drift.png.", *(f"{name}: {m.get():.3f}." for name, m in metrics.items()))
