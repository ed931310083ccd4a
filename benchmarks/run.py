"""Times the compiled build beside its peers: `run.py [SUITE ...]`. A missed target fails it."""

import importlib
import sys

from harness import SEED

import streamf1

SUITES = [
    "arrivals",
    "batches",
    "interfaces",
    "command",
    "modes",
    "river_metrics",
    "tuning",
    "choosing",
    "queries",
    "joining",
    "monitoring",
    "scaling",
]

assert streamf1.COMPILED, f"{streamf1.__file__} is not the compiled build"
print(f"seed {SEED}")
missed = 0
for suite in sys.argv[1:] or SUITES:
    print(f"\n## {suite}\n\n| work | result | target |\n|---|---|---|")
    for figure in importlib.import_module(suite).figures():
        print(figure, flush=True)
        missed += not figure.is_met
sys.exit(f"{missed} targets missed" if missed else 0)
