"""`streamf1 report` as a whole process, beside the script that it replaces."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from harness import check, race, rows, show_size, speedup

SCRIPT = """
import sys
import pandas as pd
from sklearn.metrics import confusion_matrix_at_thresholds

frame = pd.{read}
_, fp, fn, tp, _ = confusion_matrix_at_thresholds(frame["label"], frame["score"])
print((2 * tp / (2 * tp + fp + fn)).max())
"""
FORMATS = {
    "CSV": (pl.DataFrame.write_csv, "read_csv(sys.argv[1])"),
    "JSON Lines": (pl.DataFrame.write_ndjson, "read_json(sys.argv[1], lines=True)"),
    "Parquet": (pl.DataFrame.write_parquet, "read_parquet(sys.argv[1])"),
}


def run(path, *arguments):
    return subprocess.check_output([sys.executable, *arguments], cwd=path.parent)


def report(path, *options):
    columns = ["--label=label", "--score=score"]
    return json.loads(run(path, "-m", "streamf1", "report", path, *columns, "--json", *options))


def against_script(path, read):
    times, (ours, theirs) = race(
        lambda: report(path), lambda: run(path, "-c", SCRIPT.format(read=read), path), repeat=2
    )
    check(ours["best"]["f1"], float(theirs))
    return times


def figures():
    with TemporaryDirectory() as folder:
        path = Path(folder, "scores")
        for n in (10**3, 10**6, 10**7):
            for name, (write, read) in FORMATS.items():
                times = {}
                for stream in ("fraud", "margins"):
                    labels, scores = rows(stream, n)
                    write(pl.DataFrame({"label": labels.astype(int), "score": scores}), path)
                    times[stream] = against_script(path, read)
                work = f"`streamf1 report`, {name}, {show_size(n)} rows"
                yield speedup(work, "pandas + scikit-learn", times, 2)
