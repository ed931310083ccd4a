"""Draws docs/arrivals.png: the cost of one arrival, against the rows so far."""

from pathlib import Path
from statistics import geometric_mean

import matplotlib.pyplot as plt
from arrivals import against_river
from batches import with_scikit_learn
from harness import Figure, per_stream, race, rows

SIZES = [10**3, 10**4, 10**5, 10**6, 10**7]


def recomputed(n):
    columns = rows("balanced", n)
    return race(lambda: with_scikit_learn(*columns))[0][0]


def figures():
    costs = [list(zip(*per_stream(against_river, n).values(), strict=True)) for n in SIZES]
    ours, river = zip(*costs, strict=True)
    figure, axes = plt.subplots(figsize=(7, 3.8), layout="constrained")
    axes.loglog(SIZES, [*map(recomputed, SIZES)], "C7o-", label="scikit-learn, recomputed")
    axes.loglog(SIZES, [*map(geometric_mean, river)], "C1o-", label="river, one fixed threshold")
    axes.loglog(SIZES, [*map(geometric_mean, ours)], "C0o-", label="streamf1, best threshold")
    axes.fill_between(SIZES, [*map(min, ours)], [*map(max, ours)], alpha=0.25)
    axes.set(xlabel="rows in the stream", ylabel="seconds per arrival")
    axes.grid(alpha=0.3)
    axes.legend()
    path = Path(__file__).parents[1] / "docs" / "arrivals.png"
    figure.savefig(path, dpi=110)
    yield Figure("picture", path.name)
