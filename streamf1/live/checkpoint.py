"""A monitor's state file, which only one monitor may use at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from streamf1._saving import container
from streamf1._saving.files import StrPath, read_state, remove_drafts
from streamf1.live.monitor import Monitor
from streamf1.live.settings import Settings


@contextmanager
def resumed(state: StrPath, settings: Settings) -> Iterator[Monitor]:
    """Lock the file, and give the monitor that it holds, or else a new one."""
    path = Path(state).resolve()
    if not path.parent.is_dir():
        raise ValueError(f"cannot keep a state in {state}: there is no folder {path.parent}")
    # The system frees the lock when its holder dies, however that happens.
    lock = FileLock(path.with_name(f"{path.name}.lock"), blocking=False, thread_local=False)
    try:
        held = lock.acquire()
    except Timeout:
        raise ValueError(f"another monitor is using {state}") from None
    with held:
        remove_drafts(path)
        yield _load(path, settings) if path.exists() else Monitor(settings)


def _load(path: Path, settings: Settings) -> Monitor:
    try:
        return Monitor._resume(container.unpack(memoryview(read_state(path))), settings)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
