"""Finds the header of a delimited file, which may stand below a title."""

import csv
import io
import unicodedata
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

_DELIMITERS = ",;\t|"
_MAX_TITLE_LINES = 100


class Header(NamedTuple):
    delimiter: str
    records: int  # up to and including the header; a quoted line break does not end one
    names: list[str]


def fold(text: str) -> str:
    """Drop what does not tell two names or labels apart: case, outer spaces, Unicode form."""
    return unicodedata.normalize("NFKC", text).strip().casefold()


def find_header(head: str, expected: Collection[str]) -> Header:
    """Return the first line with the most of the `expected` names, or else the most fields."""
    wanted = set(map(fold, expected))
    candidates = []
    for delimiter in _DELIMITERS:
        reader = csv.reader(
            io.StringIO(head, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        for records, names in enumerate(islice(reader, _MAX_TITLE_LINES), 1):
            candidates.append(Header(delimiter, records, names))

    def likeness(header: Header) -> tuple[int, bool, int, int]:
        matches = len(wanted.intersection(map(fold, header.names)))
        filled = sum(map(bool, header.names))
        return matches, filled > 1, -header.records, filled

    return max(candidates, key=likeness)
