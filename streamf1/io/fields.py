"""Columns of a file as NumPy arrays: the SQL that selects each, and the code that reads it."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import nanoarrow
import numpy as np
from numpy.typing import NDArray

from streamf1._rows.times import MAX_TIME, SECOND, check_time
from streamf1._types import Bools, Floats
from streamf1.io.local import InputError
from streamf1.io.table import Column, Table

Arrays = Iterator[nanoarrow.Array]
MAX_CATEGORIES = 50_000
_PREFIX_BITS = 16
_DOT, _COMMA, _COMMA_OR_THOUSANDS, _EMPTY = 1, 2, 4, 8


class Field:
    """One column. `read` takes a batch of what `sql` selects, and the rest describes that batch."""

    def __init__(self, table: Table, column: Column) -> None:
        self.column = column
        self.source = table.name
        self._as_text = f"CAST({column.sql} AS VARCHAR)"
        self._texts: nanoarrow.Array = None

    def sql(self) -> list[str]:
        raise NotImplementedError

    def read(self, arrays: Arrays) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Check what only the whole column shows."""

    def text(self, row: int) -> str:
        return self._texts[row].as_py() or ""

    def explain(self, row: int) -> str:
        """Say why a value cannot be used."""
        raise NotImplementedError


class Numbers(Field):
    """Real numbers, with a decimal point or a decimal comma. What is neither becomes NaN."""

    _EXPECTED = "a number"

    def __init__(self, table: Table, column: Column, check: Callable[[float], float]) -> None:
        super().__init__(table, column)
        self.values: Floats = np.zeros(0)
        self.is_empty: Bools = np.zeros(0, dtype=bool)
        self._check = check
        self._marks = 0

    def sql(self) -> list[str]:
        text, value = self._as_text, self._value()
        marks = "ELSE 0"
        if self.column.kind == "VARCHAR":
            marks = f"""WHEN contains({text}, '.') THEN {_DOT}
                WHEN NOT contains({text}, ',') THEN 0
                WHEN regexp_full_match({text}, '\\s*[-+]?[1-9]\\d{{0,2}},\\d{{3}}\\s*')
                    THEN {_COMMA_OR_THOUSANDS}
                ELSE {_COMMA}"""
        unread = f"CASE WHEN trim(coalesce({text}, '')) = '' THEN {_EMPTY} ELSE 0 END"
        return [
            f"coalesce({value}, 'nan'::DOUBLE)",
            f"CAST(CASE WHEN {value} IS NULL THEN {unread} {marks} END AS UTINYINT)",
            f"CASE WHEN NOT coalesce(isfinite({value}), false) THEN {text} END",
        ]

    def read(self, arrays: Arrays) -> None:
        self.values, marks = _as_numpy(next(arrays), np.float64), _as_numpy(next(arrays), np.uint8)
        self._texts = next(arrays)
        self.is_empty = marks == _EMPTY
        self._marks |= int(np.bitwise_or.reduce(marks)) & ~_EMPTY
        if self._marks & _DOT and self._marks != _DOT:
            raise self._ambiguous("has both decimal points and commas")

    def finish(self) -> None:
        if self._marks == _COMMA_OR_THOUSANDS:
            raise self._ambiguous("has numbers like 1,234, which may be decimals or thousands")

    def explain(self, row: int) -> str:
        if not math.isnan(self.values[row]):
            try:
                self._check(float(self.values[row]))
            except ValueError as error:
                return str(error)
        return f"{self.text(row)!r} is not {self._EXPECTED}"

    def _value(self) -> str:
        if self.column.kind in ("DOUBLE", "FLOAT"):
            return f"CAST({self.column.sql} AS DOUBLE)"
        text = self._as_text
        return f"""coalesce(
            TRY_CAST({text} AS DOUBLE),
            TRY_CAST(replace({text}, ',', '.') AS DOUBLE),
            CAST(TRY_CAST(trim({text}) AS BOOLEAN) AS DOUBLE))"""

    def _ambiguous(self, problem: str) -> InputError:
        fix = "save it with decimal points and no thousands separators"
        return InputError(f"{self.source}: the column {self.column.name!r} {problem}: {fix}")


class Times(Numbers):
    """ISO dates and times, in UTC unless they say otherwise, or epoch seconds."""

    _EXPECTED = "an ISO time such as 2026-03-02 14:30, or epoch seconds after 1973"

    def __init__(self, table: Table, column: Column) -> None:
        super().__init__(table, column, check_time)

    def sql(self) -> list[str]:
        values, _, texts = super().sql()
        return [values, "CAST(0 AS UTINYINT)", texts]

    def is_bad(self) -> Bools:
        return ~(np.abs(self.values) < MAX_TIME / SECOND)

    def _value(self) -> str:
        if self.column.kind.startswith(("TIMESTAMP", "DATE")):
            return f"epoch({self.column.sql})"
        text = self._as_text
        # The year must come first and in full: 01/02/24 could be any of three days. And a
        # small number is more likely a spreadsheet's count of days than a time before 1974.
        return f"""CASE
            WHEN regexp_matches({text}, '^\\s*\\d{{4}}[-/]')
                THEN epoch(TRY_CAST(trim({text}) AS TIMESTAMPTZ))
            WHEN regexp_full_match({text}, '(19|20)\\d\\d[01]\\d[0-3]\\d')
                THEN epoch(try_strptime({text}, '%Y%m%d'))
            WHEN TRY_CAST({text} AS DOUBLE) >= 1e8 THEN TRY_CAST({text} AS DOUBLE) END"""


class Categories(Field):
    """Few distinct texts, each turned into a small integer the first time that it is seen."""

    def __init__(
        self, table: Table, column: Column, encode: Callable[[str], int], problems: dict[str, str]
    ) -> None:
        super().__init__(table, column)
        self.codes: NDArray[np.int32] = np.zeros(0, np.int32)
        self._encode = encode
        self._problems = problems  # by text; `encode` adds to them
        # Comparing hashes keeps the rows' texts out of Python.
        self._hashes = np.zeros(0, np.uint64)
        self._known_codes = np.zeros(0, np.int32)
        self._guesses = np.zeros(2**_PREFIX_BITS, np.intp)  # places, by a hash's first bits

    def sql(self) -> list[str]:
        return [f"hash({self._as_text})", self._as_text]

    def read(self, arrays: Arrays) -> None:
        hashes, self._texts = _as_numpy(next(arrays), np.uint64), next(arrays)
        places, new_rows = self._find(hashes)
        if len(new_rows):
            firsts = np.sort(new_rows[np.unique(hashes[new_rows], return_index=True)[1]])
            if len(self._hashes) + len(firsts) > MAX_CATEGORIES:
                problem = f"has more than {MAX_CATEGORIES} different values"
                raise InputError(f"{self.source}: the column {self.column.name!r} {problem}")
            codes = [self._encode(self.text(row)) for row in firsts.tolist()]
            known = np.append(self._hashes, hashes[firsts])
            order = known.argsort()
            self._hashes = known[order]
            self._known_codes = np.append(self._known_codes, np.array(codes, np.int32))[order]
            self._guesses[self._hashes >> (64 - _PREFIX_BITS)] = np.arange(len(known))
            places, _ = self._find(hashes)
        self.codes = self._known_codes[places]

    def explain(self, row: int) -> str:
        return self._problems[self.text(row)]

    def _find(self, hashes: NDArray[np.uint64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Return the place of each hash, and the rows whose hash is new. A search is slow."""
        known = np.append(self._hashes, np.uint64(0))
        places = self._guesses.take((hashes >> (64 - _PREFIX_BITS)).view(np.intp))
        missed = np.flatnonzero(known.take(places) != hashes)
        places[missed] = self._hashes.searchsorted(hashes[missed])
        return places, missed[known[places[missed]] != hashes[missed]]


class Ids(Field):
    """Ids as 64-bit hashes of their text, in which 17 and 17.0 are the same."""

    def __init__(self, table: Table, column: Column) -> None:
        super().__init__(table, column)
        self.hashes: NDArray[np.uint64] = np.zeros(0, np.uint64)
        self.is_empty: Bools = np.zeros(0, dtype=bool)

    def sql(self) -> list[str]:
        text = f"trim(coalesce({self._as_text}, ''))"
        whole = f"""CASE WHEN suffix({text}, '.0')
            THEN regexp_replace({text}, '^(\\d+)\\.0$', '\\1') ELSE {text} END"""
        return [f"hash({whole})", f"CAST({text} = '' AS UTINYINT)"]

    def read(self, arrays: Arrays) -> None:
        self.hashes = _as_numpy(next(arrays), np.uint64)
        self.is_empty = _as_numpy(next(arrays), np.bool_)

    def explain(self, row: int) -> str:
        return "the id is empty"


def scan_fields(table: Table, fields: list[Field]) -> Iterator[int]:
    """Read each batch into the fields, and yield the number of rows before it."""
    rows_before = 0
    for rows, arrays in table.scan([sql for field in fields for sql in field.sql()]):
        for field in fields:
            field.read(arrays)
        yield rows_before
        rows_before += rows
    for field in fields:
        field.finish()
    if not rows_before:
        raise InputError(f"{table.name} has no rows")


def stop_at_first(faults: list[tuple[Field, Bools]], rows_before: int) -> None:
    """Refuse the first row that any field's mask marks."""
    firsts = [(int(is_bad.argmax()), field) for field, is_bad in faults if is_bad.any()]
    if firsts:
        row, field = min(firsts, key=lambda first: first[0])
        place = f"{field.source}, row {rows_before + row + 1}, column {field.column.name!r}"
        raise InputError(f"{place}: {field.explain(row)}")


def _as_numpy(array: nanoarrow.Array, dtype: type[Any]) -> NDArray[Any]:
    return np.frombuffer(array.buffer(1), dtype, count=len(array)).copy()
