"""The `streamf1` command."""

import argparse
import os
import sys
from collections.abc import Sequence

import streamf1
from streamf1.cli import monitor, report

_COMMANDS = {
    "report": (
        "choose a threshold from a file of labels and scores",
        report.add_arguments,
        report.run,
    ),
    "monitor": (
        "follow live JSON events from standard input or Kafka",
        monitor.add_arguments,
        monitor.run,
    ),
    "demo": (
        "show the monitor on simulated payments with a drift",
        monitor.add_demo_arguments,
        monitor.run_demo,
    ),
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        arguments.run(arguments)
    except BrokenPipeError:  # a reader such as `head` has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError, ModuleNotFoundError) as error:
        print(f"streamf1: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    build = "compiled" if streamf1.COMPILED else "interpreted"
    parser = argparse.ArgumentParser(prog="streamf1", description="Evaluate a binary classifier.")
    version = f"streamf1 {streamf1.__version__} ({build})"
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(required=True, dest="command")
    for name, (purpose, add_arguments, run) in _COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        add_arguments(command)
        command.set_defaults(run=run)
    return parser
