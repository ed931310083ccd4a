"""Segments by name."""

import math

from streamf1.io.header import fold

OTHER = "(other)"


class Segments:
    """Numbers segments as they come, each under its first spelling. Past `limit`, all are one."""

    def __init__(self, limit: float = math.inf) -> None:
        self.names: list[str] = []
        self._codes: dict[str, int] = {}
        self._limit = limit

    def code(self, text: str) -> int:
        if len(self.names) >= self._limit and fold(text) not in self._codes:
            text = OTHER
        code = self._codes.setdefault(fold(text), len(self.names))
        if code == len(self.names):
            self.names.append(text.strip())
        return code
