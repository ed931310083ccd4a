"""Any input as a file on disk, which can be read twice and from its end."""

import gzip
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple


class InputError(ValueError):
    """A file cannot be used. The message is complete, and meant for the user."""


class LocalFile(NamedTuple):
    name: str  # for messages
    path: Path
    scratch: Path  # a private folder that goes when the file is closed


@contextmanager
def local_file(name: str) -> Iterator[LocalFile]:
    """Standard input, which is named "-", and pipes are copied to disk first."""
    with TemporaryDirectory(prefix="streamf1-") as folder:
        scratch, path = Path(folder), Path(name)
        if name == "-":
            name, path = "standard input", spool(sys.stdin.buffer, scratch / "input")
        elif not path.is_file():
            with path.open("rb") as pipe:
                path = spool(pipe, scratch / "input")
        yield LocalFile(name, path, scratch)


def spool(stream: IO[bytes] | gzip.GzipFile, path: Path) -> Path:
    with path.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return path
