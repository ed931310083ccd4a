"""Draws the pictures in docs/: the cost of one arrival, and the live page of the demo."""

from pathlib import Path
from statistics import geometric_mean

import matplotlib.pyplot as plt
from arrivals import against_river
from batches import with_scikit_learn
from chromium import open_chromium
from harness import Figure, per_stream, race, rows
from playwright.sync_api import sync_playwright

from streamf1.live import Server, demo, watch

DOCS = Path(__file__).parents[1] / "docs"
SIZES = [10**3, 10**4, 10**5, 10**6, 10**7]


def recomputed(n):
    columns = rows("balanced", n)
    return race(lambda: with_scikit_learn(*columns))[0][0]


def live_page():
    payments = demo.Payments(200_000, rate=40_000, seed=0)
    *_, status = watch(payments, demo.SETTINGS, interval=0.02)
    with Server(0) as server, sync_playwright() as playwright:
        server.show(status)
        page = open_chromium(playwright).new_page(viewport={"width": 1200, "height": 1030})
        page.goto(server.url)
        page.screenshot(path=DOCS / "live.png")
    return Figure("picture", "live.png")


def arrival_costs():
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
    figure.savefig(DOCS / "arrivals.png", dpi=110)
    return Figure("picture", "arrivals.png")


def figures():
    yield live_page()
    yield arrival_costs()
