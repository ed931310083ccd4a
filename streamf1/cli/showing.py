"""Runs a monitor in the foreground: its output, its server and its signals."""

import json
import logging
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from rich.live import Live
from rich.text import Text

from streamf1.live import Server, Settings, Status, watch
from streamf1.live.complaints import log
from streamf1.live.pace import Pace
from streamf1.live.source import Source
from streamf1.live.text import for_terminal


def show(arguments: Namespace, source: Source, settings: Settings, **options: Any) -> None:
    has_table = sys.stdout.isatty() and not arguments.json
    interval = arguments.interval or (1 if has_table else 10)
    printing = Pace(interval, first=0 if has_table else interval)
    with ExitStack() as stack:
        put = stack.enter_context(_table()) if has_table else _print_json
        stack.enter_context(_logging_to_stderr())
        server = arguments.serve and stack.enter_context(Server(*arguments.serve))
        if server:
            log.warning("serving %s", server.url)
        options |= {"interval": min(interval, 1), "should_stop": stack.enter_context(_signals())}
        before = None
        for status in stack.enter_context(closing(watch(source, settings, **options))):
            before = before or status
            if server:
                server.show(status)
            if interval <= 1 or printing.is_due or status.is_final:
                with printing.working():
                    put(status)
    _check_any_used(before or status, status)


def _check_any_used(first: Status, last: Status) -> None:
    read, refused = (last.counters[name] - first.counters[name] for name in ("messages", "refused"))
    if read == refused > 0:
        raise ValueError(f"none of the {read} messages could be used: {last.last_refusal}")


def _print_json(status: Status) -> None:
    print(json.dumps(status.to_dict(), allow_nan=False), flush=True)


@contextmanager
def _table() -> Iterator[Callable[[Status], None]]:
    with Live(auto_refresh=False, redirect_stderr=sys.stderr.isatty()) as live:
        yield lambda status: live.update(Text(for_terminal(status)), refresh=True)


@contextmanager
def _logging_to_stderr() -> Iterator[None]:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("streamf1: %(message)s"))
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


@contextmanager
def _signals() -> Iterator[Callable[[], bool]]:
    """Turn signals into a wish to stop, so that the last checkpoint falls between two events."""
    caught = []
    numbers = signal.SIGTERM, signal.SIGINT
    handlers = [
        signal.signal(number, lambda number, _: caught.append(number)) for number in numbers
    ]
    try:
        yield lambda: bool(caught)
    finally:
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)
