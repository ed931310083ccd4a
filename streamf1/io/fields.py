"""Columns of a file as NumPy arrays: the SQL that selects each, and the code that reads it."""

from collections.abc import Callable, Iterator
from typing import Any

import nanoarrow
import numpy as np
from numpy.typing import NDArray

from streamf1._types import Floats
from streamf1.io.local import InputError
from streamf1.io.table import Table

_DOT, _COMMA, _COMMA_OR_THOUSANDS = 1, 2, 4


class Field:
    """One column. After `read`, `text` shows any value of that batch as the file has it."""

    def __init__(self, table: Table, name: str) -> None:
        self.table = table
        self.column = table.find(name)
        self._as_text = f"CAST({self.column.sql} AS VARCHAR)"
        self._texts: nanoarrow.Array = None

    def text(self, row: int) -> str:
        return self._texts[row].as_py() or ""

    def refuse(self, row: int, rows_before: int, cause: object) -> InputError:
        place = f"{self.table.name}, row {rows_before + row + 1}, column {self.column.name!r}"
        return InputError(f"{place}: {cause}")


class Numbers(Field):
    """Real numbers, with a decimal point or a decimal comma. What is neither becomes NaN."""

    def __init__(self, table: Table, name: str) -> None:
        super().__init__(table, name)
        self._marks = 0

    def sql(self) -> list[str]:
        text = self._as_text
        if self.column.is_float:
            value, marks = f"CAST({self.column.sql} AS DOUBLE)", "0"
        else:
            with_comma = f"TRY_CAST(replace({text}, ',', '.') AS DOUBLE)"
            value = f"coalesce(TRY_CAST({text} AS DOUBLE), {with_comma})"
            marks = f"""CASE WHEN {value} IS NULL THEN 0
                WHEN contains({text}, '.') THEN {_DOT}
                WHEN NOT contains({text}, ',') THEN 0
                WHEN regexp_full_match({text}, '\\s*[-+]?[1-9]\\d{{0,2}},\\d{{3}}\\s*')
                    THEN {_COMMA_OR_THOUSANDS}
                ELSE {_COMMA} END"""
        return [
            f"coalesce({value}, 'nan'::DOUBLE)",
            f"CAST({marks} AS UTINYINT)",
            f"CASE WHEN NOT coalesce(isfinite({value}), false) THEN {text} END",
        ]

    def read(self, arrays: Iterator[nanoarrow.Array]) -> Floats:
        values, marks, self._texts = next(arrays), next(arrays), next(arrays)
        self._marks |= int(np.bitwise_or.reduce(_as_numpy(marks, np.uint8)))
        if self._marks & _DOT and self._marks != _DOT:
            raise self._ambiguous("has both decimal points and commas")
        return _as_numpy(values, np.float64)

    def finish(self) -> None:
        """Refuse a column that never showed what its commas mean."""
        if self._marks == _COMMA_OR_THOUSANDS:
            raise self._ambiguous("has numbers like 1,234, which may be decimals or thousands")

    def _ambiguous(self, problem: str) -> InputError:
        fix = "save it with decimal points and no thousands separators"
        return InputError(f"{self.table.name}: the column {self.column.name!r} {problem}: {fix}")


class Categories(Field):
    """Few distinct texts, each turned into a small integer the first time that it is seen."""

    def __init__(self, table: Table, name: str) -> None:
        super().__init__(table, name)
        # Comparing hashes keeps the rows' texts out of Python.
        self._hashes = np.empty(0, np.uint64)
        self._codes = np.empty(0, np.int32)

    def sql(self) -> list[str]:
        return [f"hash({self._as_text})", self._as_text]

    def read(
        self, arrays: Iterator[nanoarrow.Array], encode: Callable[[int], int]
    ) -> NDArray[np.int32]:
        """Return each row's code. `encode` is given the row of each new text, in file order."""
        hashes, self._texts = _as_numpy(next(arrays), np.uint64), next(arrays)
        places = self._hashes.searchsorted(hashes)
        is_new = np.append(self._hashes, np.uint64(0))[places] != hashes
        if is_new.any():
            new_rows = np.flatnonzero(is_new)
            firsts = np.sort(new_rows[np.unique(hashes[new_rows], return_index=True)[1]])
            codes = np.append(self._codes, np.array([encode(row) for row in firsts.tolist()]))
            known = np.append(self._hashes, hashes[firsts])
            order = known.argsort()
            self._hashes, self._codes = known[order], codes[order].astype(np.int32)
            places = self._hashes.searchsorted(hashes)
        return self._codes[places]


def _as_numpy(array: nanoarrow.Array, dtype: type[Any]) -> NDArray[Any]:
    return np.frombuffer(array.buffer(1), dtype, count=len(array)).copy()
