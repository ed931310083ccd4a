"""Picks the wanted fields out of a JSON message, and skips the rest unread."""

import re
from codecs import BOM_UTF8
from typing import Any, Final, final

import msgspec

MAX_MESSAGE_BYTES: Final = 2**20
ABSENT: Final[Any] = msgspec.UNSET


@final
class Field:
    def __init__(self, name: str, slots: dict[str, str]) -> None:
        """`slots` gathers the top-level keys that are wanted, each with an attribute name."""
        key, *steps = [step.replace("\\.", ".") for step in re.split(r"(?<!\\)\.", name)]
        self.name = name
        self._slot = slots.setdefault(key, f"slot{len(slots)}")
        self._steps: list[str] = steps

    def get(self, record: object) -> Any:
        value = getattr(record, self._slot)
        for step in self._steps:
            if isinstance(value, dict):
                value = value.get(step, ABSENT)
            elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
                value = value[int(step)]
            else:
                return ABSENT
        return value

    def require(self, record: object) -> Any:
        value = self.get(record)
        if value is ABSENT or value is None:
            raise ValueError(f"it has no {self.name!r}")
        return value


@final
class Parser:
    def __init__(self, slots: dict[str, str]) -> None:
        fields: list[Any] = [(slot, Any, ABSENT) for slot in slots.values()]
        keys = {slot: key for key, slot in slots.items()}
        record = msgspec.defstruct("Record", fields, rename=keys, gc=False)
        self._decode: Any = msgspec.json.Decoder(record).decode

    def parse(self, message: bytes) -> object:
        if len(message) > MAX_MESSAGE_BYTES:
            raise ValueError(f"it is over the limit of {MAX_MESSAGE_BYTES} bytes")
        if len(message) == 0:
            raise ValueError("it is empty")
        decode = self._decode
        try:
            return decode(message if message[0] != 0xEF else message.removeprefix(BOM_UTF8))
        except (ValueError, msgspec.DecodeError) as error:
            raise ValueError(f"it is not one JSON object in UTF-8 ({error})") from None
