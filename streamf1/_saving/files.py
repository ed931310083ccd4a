"""Saved states on disk."""

import glob
import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from streamf1._saving.container import MAGIC, check_prefix

StrPath = str | os.PathLike[str]


def is_state_file(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def read_state(path: StrPath) -> bytes:
    with Path(path).open("rb") as file:
        # Some other file, however large, is refused before it is read.
        check_prefix(file.read(64), os.fstat(file.fileno()).st_size)
        file.seek(0)
        return file.read()


def remove_drafts(target: Path) -> None:
    """Delete what writers that were killed left beside the file."""
    for draft in target.parent.glob(f".{glob.escape(target.name)}.{'[0-9a-f]' * 8}.tmp"):
        draft.unlink()


def write_atomically(path: StrPath, parts: Iterable[bytes | memoryview]) -> None:
    """Write beside the file and then rename, so that it is always whole."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise ValueError(f"cannot save to {path}: it is not a regular file")
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
