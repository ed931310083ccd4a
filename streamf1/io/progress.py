"""A progress bar for long files, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_DELAY = 0.5  # seconds, so that short files show none


@contextmanager
def progress_bar(name: str) -> Iterator[Callable[[float], object]]:
    """Give a function that takes the percentage done."""
    if not sys.stderr.isatty():
        yield lambda percent: None
        return
    from tqdm import tqdm  # it would slow every other start

    layout = "{desc} {percentage:3.0f}%|{bar}| {remaining} left"
    with tqdm(desc=name, total=100, bar_format=layout, delay=_DELAY, leave=False) as bar:
        yield lambda percent: bar.update(max(percent - bar.n, 0))
