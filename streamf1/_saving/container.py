"""A state as bytes: a JSON header, packed columns and a checksum. See docs/saved-state.md."""

import json
import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from streamf1._types import Floats, State

MAGIC = b"\x89SF1\r\n\x1a\n"
VERSION = 1

_PREFIX = struct.Struct("<8sIIQ")  # magic, version, header length, total length
_CHECKSUM = struct.Struct("<I")
_WHOLE_TYPES = ("<u1", "<u2", "<u4")
_TYPES = {name: np.dtype(name) for name in (*_WHOLE_TYPES, "<f8")}


class DamagedStateError(ValueError):
    def __init__(self, cause: object) -> None:
        super().__init__(f"the saved state is damaged: {cause}")


def pack(state: State) -> list[bytes | memoryview]:
    """Return the parts of the file, in order. Tables may stand anywhere in `state`."""
    columns: list[NDArray[Any]] = []

    def describe(table: Floats) -> dict[str, object]:
        packed = [_shrink(column) for column in table.T]
        columns.extend(packed)
        return {"$table": [f"<{c.dtype.kind}{c.itemsize}" for c in packed], "lines": len(table)}

    header = json.dumps(state, default=describe, allow_nan=False).encode()
    length = _PREFIX.size + len(header) + sum(c.nbytes for c in columns) + _CHECKSUM.size
    parts: list[bytes | memoryview] = [_PREFIX.pack(MAGIC, VERSION, len(header), length), header]
    parts += [column.data for column in columns]
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    return [*parts, _CHECKSUM.pack(checksum)]


def check_prefix(head: bytes | memoryview, size: int) -> int:
    """Check the start of a file of `size` bytes, and return the length of its header."""
    if not MAGIC.startswith(bytes(head[: len(MAGIC)])):
        raise ValueError("this is not a streamf1 saved state")
    if size < _PREFIX.size + _CHECKSUM.size:
        raise DamagedStateError(f"it is truncated, at {size} bytes")
    _, version, header_length, length = _PREFIX.unpack_from(head)
    if version != VERSION:
        raise ValueError(
            f"the saved state has format version {version}, and this streamf1 reads version "
            f"{VERSION}: it needs a newer streamf1, or is damaged"
        )
    if size != length:
        cause = "truncated" if size < length else "too long"
        raise DamagedStateError(f"it is {cause}, at {size} bytes instead of {length}")
    return int(header_length)


def unpack(data: memoryview) -> State:
    offset = _PREFIX.size + check_prefix(data, len(data))
    body = data[: -_CHECKSUM.size]
    if (zlib.crc32(body),) != _CHECKSUM.unpack(data[len(body) :]):
        raise DamagedStateError("its checksum does not match")

    def read_table(entry: dict[str, Any]) -> object:
        nonlocal offset
        if "$table" not in entry:
            return entry
        columns = []
        for name in entry["$table"]:
            # A view, so a false length fails here before anything is allocated.
            columns.append(np.frombuffer(body, _TYPES[name], entry["lines"], offset))
            offset += columns[-1].nbytes
        return np.stack(columns, axis=1, dtype=np.float64)

    try:
        state: State = json.loads(bytes(body[_PREFIX.size : offset]), object_hook=read_table)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise DamagedStateError(repr(error)) from None
    return state


def _shrink(column: Floats) -> NDArray[Any]:
    """Most columns are small counts, which fit a narrower type."""
    column = np.ascontiguousarray(column, dtype="<f8")
    if len(column) and column[0].is_integer() and column.min() >= 0:
        highest = column.max()
        for name in _WHOLE_TYPES:
            if highest <= np.iinfo(name).max:
                whole = column.astype(name)
                return whole if np.array_equal(whole, column) else column
    return column
