"""What `watch` needs of a source of messages."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext

from streamf1._types import State
from streamf1.live.monitor import Monitor
from streamf1.live.status import Status


class Source(ABC):
    name: str

    def _open(self, monitor: Monitor) -> AbstractContextManager[object]:
        self._claim(monitor, {})
        return nullcontext()

    @abstractmethod
    def _read(self, monitor: Monitor) -> bool:
        """Give the monitor what comes within a moment. Return False at the end."""

    def _finish(self, monitor: Monitor) -> None:
        """Hand over whatever has been read and could not be read again."""
        monitor.flush()

    def _report(self, status: Status) -> Status:
        """Add what only the source knows."""
        return status

    def _claim(self, monitor: Monitor, topics: State) -> None:
        """Refuse a state that was counted from anything else. `topics` is by role."""
        if monitor._origin not in (None, topics):
            old, new = (_describe(origin) for origin in (monitor._origin, topics))
            raise ValueError(
                f"the saved state was read from {old}, not from {new}: "
                "go back to that, or start a new state"
            )
        monitor._origin = topics


def _describe(topics: State | None) -> str:
    named = [f"{role} in {topic}" for role, topic in (topics or {}).items()]
    return " and ".join(named) or "lines of JSON"
