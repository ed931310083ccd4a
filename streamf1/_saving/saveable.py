"""Saving, loading, pickling and copying, for any object that can export a state."""

from typing import Any, ClassVar, Self

from streamf1._saving import container
from streamf1._saving.files import StrPath, read_state, write_atomically
from streamf1._types import State


class Saveable:
    _KIND: ClassVar[str]
    _SAVED_ATTRIBUTES: ClassVar[tuple[str, ...]]

    def to_bytes(self) -> bytes:
        """Return the whole state, in a versioned and checksummed format."""
        return b"".join(container.pack(self._export()))

    @classmethod
    def from_bytes(cls, data: bytes | bytearray | memoryview) -> Self:
        """Restore what `to_bytes` gave. No code is run; damaged or newer data raises ValueError."""
        return cls._from_state(container.unpack(memoryview(data)))

    def save(self, path: StrPath) -> None:
        """Write `to_bytes()` to a file, atomically: after any failure the old file is whole."""
        write_atomically(path, container.pack(self._export()))

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Restore from a file that `save` wrote."""
        return cls.from_bytes(read_state(path))

    def __getstate__(self) -> tuple[bytes, dict[str, Any]]:
        others = {k: v for k, v in vars(self).items() if k not in self._SAVED_ATTRIBUTES}
        return self.to_bytes(), others

    def __setstate__(self, state: tuple[bytes, dict[str, Any]]) -> None:
        data, others = state
        restored = self.from_bytes(data)
        for name in self._SAVED_ATTRIBUTES:  # a compiled one is not among `vars`
            setattr(self, name, getattr(restored, name))
        vars(self).update(others)

    @classmethod
    def _from_state(cls, state: State) -> Self:
        restored = cls.__new__(cls)
        try:
            kind = state["kind"]
            if kind == cls._KIND:
                restored._restore(state)
                return restored
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
            raise container.DamagedStateError(repr(error)) from None
        raise ValueError(f"the saved state holds a {kind}, not a {cls._KIND}")

    def _export(self) -> State:
        raise NotImplementedError

    def _restore(self, state: State) -> None:
        raise NotImplementedError
