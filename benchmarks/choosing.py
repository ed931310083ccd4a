"""Summary figures, the bootstrap, plots, and the report's heavier options."""

import io
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
import rapidstats
from command import report
from harness import SEED, SIZES, by_size, ceiling, check, per_stream, race, rows, show_size, speedup
from matplotlib.figure import Figure
from modes import filled
from sklearn import metrics

from streamf1 import plot

PEAK_MEMORY = """
import re, sys
from streamf1.cli import main
assert main(["report", sys.argv[1], "--max-bins=65536"]) == 0
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def summary(stream, n):
    columns = rows(stream, n)

    def ours():
        curve = filled(columns).curve()
        return curve.best().f1, curve.roc_auc(), curve.average_precision(), curve.ks().ks

    def theirs():
        tn, fp, fn, tp, _ = metrics.confusion_matrix_at_thresholds(*columns)
        best, ks = (2 * tp / (2 * tp + fp + fn)).max(), (tp / (tp + fn) - fp / (fp + tn)).max()
        return best, metrics.roc_auc_score(*columns), metrics.average_precision_score(*columns), ks

    times, answers = race(ours, theirs, repeat=1 if n >= 10**6 else 5)
    for pair in zip(*answers, strict=True):
        check(*pair)
    return times


def bootstrap(stream, n=10**4, resamples=200):
    """rapidstats gives intervals at set thresholds, not for the best. It gets 20 of them."""
    columns = rows(stream, n)
    grid = np.linspace(0, 0.95, 20).tolist()
    peer = rapidstats.Bootstrap(resamples, seed=1, sampling_method="poisson")
    times, (ours, _) = race(
        lambda: filled(columns).curve().bootstrap(resamples),
        lambda: peer.confusion_matrix_at_thresholds(*columns, grid, metrics=["fbeta"]),
        repeat=1,
    )
    assert ours.f1.low <= filled(columns).best().f1 <= ours.f1.high
    return times


def plots(stream, n):
    """The two plots that scikit-learn has too, from rows to PNG."""
    columns = rows(stream, n)

    def ours():
        curve = filled(columns).curve()
        for draw in (plot.precision_recall, plot.roc):
            draw(curve, Figure().add_subplot()).figure.savefig(io.BytesIO())
        return curve.roc_auc()

    def theirs():
        for display in (metrics.PrecisionRecallDisplay, metrics.RocCurveDisplay):
            drawn = display.from_predictions(*columns, ax=Figure().add_subplot())
            drawn.figure_.savefig(io.BytesIO())
        return drawn.roc_auc

    times, answers = race(ours, theirs, repeat=1 if n > 10**6 else 2)
    check(*answers)
    return times


def heavy_work(n):
    curve = filled(rows("bursts", n)).curve()

    def draw_all():
        for draw in (plot.f1, plot.precision_recall, plot.roc, plot.ks, plot.gains, plot.scores):
            draw(curve, Figure().add_subplot()).figure.savefig(io.BytesIO())

    times, _ = race(draw_all, curve.bootstrap, repeat=1)
    return dict(zip(["six plots", "`bootstrap(1000)`"], times, strict=True))


def html_report(path, n):
    write(path, n)
    (taken,), _ = race(lambda: report(path, "--html", path.with_suffix(".html")), repeat=1)
    return {"`streamf1 report --html`, whole process": taken}


def write(path, n):
    labels, scores = rows("fraud", n)
    segments = np.random.default_rng(SEED).integers(0, 1000, n)
    pl.DataFrame({"label": labels, "score": scores, "shop": segments}).write_csv(path)


def peak_megabytes(path):
    command = [sys.executable, "-c", PEAK_MEMORY, path]
    return int(subprocess.check_output(command, cwd=path.parent).split()[-1]) / 1000


def figures():
    for n in SIZES:
        work = f"best F1, ROC AUC, average precision and KS, {show_size(n)} rows"
        yield speedup(work, "scikit-learn", per_stream(summary, n), 3)
    yield speedup(
        "`bootstrap(200)`, 1e4 rows", "rapidstats at 20 thresholds", per_stream(bootstrap)
    )
    for n in SIZES:
        times = {stream: plots(stream, n) for stream in ("fraud", "margins")}
        yield speedup(f"precision-recall and ROC plots, {show_size(n)} rows", "scikit-learn", times)
    yield from by_size(heavy_work)

    with TemporaryDirectory() as folder:
        path, page = Path(folder, "scores.csv"), Path(folder, "page.html")
        yield from by_size(partial(html_report, path))
        for n in (10**4, 10**7):
            write(path, n)
            (plain, split), (_, result) = race(
                lambda: report(path), lambda: report(path, "--by=shop")
            )
            assert sum(segment["rows"] for segment in result["segments"]) == n
            work = f"`--by` with 1,000 segments against the plain report, {show_size(n)} rows"
            yield ceiling(work, {"": split / plain}, 2, "{:.2f}x".format)
        report(path, "--by=shop", "--amount=shop", "--html", page)
        yield ceiling(
            "the page at 1e7 rows", {"": page.stat().st_size / 1e6}, 2, "{:.2f} MB".format
        )
        smaller = peak_megabytes(path)
        write(path, 4 * 10**7)
        work = f"peak memory with `--max-bins`, 4e7 rows against 1e7 ({smaller:.0f} MB)"
        yield ceiling(work, {"": peak_megabytes(path) / smaller}, 1.1, "{:.2f}x".format)
