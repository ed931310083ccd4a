"""The `streamf1` command."""

import argparse
import json
import sys
from collections.abc import Sequence

import streamf1
from streamf1.io.labels import TextLabels
from streamf1.io.rows import RowReader
from streamf1.io.source import open_table
from streamf1.report import text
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
    with open_table(arguments.file, [arguments.label, arguments.score]) as table:
        labels = TextLabels(arguments.pos_label)
        rows = RowReader(table, labels, arguments.label, arguments.score, arguments.weight)
        summary = summarise(table.name, rows, arguments.threshold)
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
    add("file", help="CSV, TSV, JSON Lines or Parquet, gzipped or not; - for standard input")
    add("--label", metavar="COL", required=True, help="the column of true labels")
    add("--score", metavar="COL", required=True, help="the column of scores")
    add("--pos-label", metavar="V", help="the positive label, unless it is 1, true or yes")
    add("--threshold", metavar="T", type=float, help="the deployed threshold (assumed: 0.5)")
    add("--weight", metavar="COL", help="the column of row weights")
    add("--json", action="store_true", help="print one JSON object")
    return parser
