"""The `streamf1` command."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

import streamf1
from streamf1._saving.files import is_state_file
from streamf1.report import text
from streamf1.report.inputs import Columns, evaluate
from streamf1.report.summary import summarise


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        print(_report(arguments))
    except (ValueError, OSError) as error:
        print(f"streamf1: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _report(arguments: argparse.Namespace) -> str:
    target = arguments.save
    if target and target.is_file() and target.stat().st_size and not is_state_file(target):
        raise ValueError(f"--save would overwrite {target}, which is not a saved state")
    columns = Columns(arguments.label, arguments.score, arguments.weight, arguments.pos_label)
    source, evaluator = evaluate(arguments.files, columns, arguments.threshold, arguments.max_bins)
    summary = summarise(source, evaluator, arguments.threshold)
    if target:
        evaluator.save(target)
    return json.dumps(summary.to_dict()) if arguments.json else text.render(summary)


def _parser() -> argparse.ArgumentParser:
    build = "compiled" if streamf1.COMPILED else "interpreted"
    parser = argparse.ArgumentParser(prog="streamf1", description="Evaluate a binary classifier.")
    parser.add_argument(
        "--version", action="version", version=f"streamf1 {streamf1.__version__} ({build})"
    )
    commands = parser.add_subparsers(required=True, dest="command")
    purpose = "set the best-F1 threshold of a file of scores beside the deployed one"
    report = commands.add_parser("report", help=purpose, description=purpose)
    add = report.add_argument
    add(
        "files",
        nargs="+",
        metavar="FILE",
        help="CSV, TSV, JSON Lines or Parquet, also gzipped, or a saved state; - for stdin",
    )
    add("--label", metavar="COL", help="the column of true labels")
    add("--score", metavar="COL", help="the column of scores")
    add("--pos-label", metavar="V", help="the positive label, unless it is 1, true or yes")
    add("--threshold", metavar="T", type=float, help="the deployed threshold (assumed: 0.5)")
    add("--weight", metavar="COL", help="the column of row weights")
    add("--max-bins", metavar="K", type=int, help="bound memory by holding at most K scores")
    add("--save", metavar="STATE", type=Path, help="save the evaluator, to be merged or loaded")
    add("--json", action="store_true", help="print one JSON object")
    return parser
