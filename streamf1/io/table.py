"""A file as a table that DuckDB reads in batches."""

import glob
import gzip
import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import nanoarrow

from streamf1.io.header import Header, find_header, fold
from streamf1.io.local import InputError, LocalFile, spool
from streamf1.io.progress import progress_bar

_GZIP, _PARQUET = b"\x1f\x8b", b"PAR1"
_HEAD_BYTES = 2**17
_UNREADABLE = {
    b"PK\x03\x04": "it is a spreadsheet or a zip archive: save it as CSV",
    b"\xff\xfe": "it is UTF-16 text: save it as UTF-8",
    b"\xfe\xff": "it is UTF-16 text: save it as UTF-8",
}
_OFFLINE: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
_SETTINGS = """
    SET TimeZone = 'UTC';
    SET enable_external_file_cache = false;
    SET enable_progress_bar = true;
    SET enable_progress_bar_print = false;
    SET progress_bar_time = 0;
"""


class Column(NamedTuple):
    name: str
    sql: str
    kind: str = "VARCHAR"


class Table:
    """The columns of one file. Those of text files stay text, so no type is guessed."""

    def __init__(self, file: LocalFile, expected: Collection[str]) -> None:
        """Open CSV, TSV, JSON Lines or Parquet. A header is known by the `expected` names."""
        self.name, path, scratch = file
        self._connection = duckdb.connect(config={**_OFFLINE, "temp_directory": str(scratch)})
        self._connection.execute(_SETTINGS)
        with self._explaining():
            self._reader, self.columns = self._open(path, scratch, expected)

    def close(self) -> None:
        self._connection.close()

    def find(self, wanted: str) -> Column:
        """Return the column called `wanted`, if need be in another letter case or with spaces."""
        found = [column for column in self.columns if column.name == wanted] or [
            column for column in self.columns if fold(column.name) == fold(wanted)
        ]
        if len(found) != 1:
            amount = "more than one" if found else "no"
            raise InputError(f"{self.name} has {amount} column {wanted!r}. {self.list_columns()}")
        return found[0]

    def list_columns(self) -> str:
        return f"Its columns are {', '.join(repr(column.name) for column in self.columns)}"

    def scan(self, expressions: list[str]) -> Iterator[tuple[int, Iterator[nanoarrow.Array]]]:
        """Yield batches in file order: their length, and the values of each SQL expression."""
        with self._explaining():
            relation = self._connection.sql(f"SELECT {', '.join(expressions)} FROM {self._reader}")
            with nanoarrow.ArrayStream(relation) as batches, progress_bar(self.name) as show:
                for batch in batches:
                    show(self._connection.query_progress())
                    yield len(batch), batch.iter_children()

    def _open(
        self, path: Path, scratch: Path, expected: Collection[str]
    ) -> tuple[str, list[Column]]:
        with path.open("rb") as file:
            is_gzipped = file.read(2) == _GZIP
        with gzip.open(path) if is_gzipped else path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
            if head.startswith(_PARQUET) and is_gzipped:
                file.seek(0)
                path = spool(file, scratch / "unzipped")
        for signature, problem in _UNREADABLE.items():
            if head.startswith(signature):
                raise InputError(f"cannot read {self.name}: {problem}")
        source = f"{_quote_text(glob.escape(str(path.absolute())))}, hive_partitioning = false"
        if head.startswith(_PARQUET):
            return self._open_parquet(source)
        source += f", compression = '{'gzip' if is_gzipped else 'uncompressed'}'"
        text = head.decode("utf-8-sig", errors="replace")
        if not text.strip():
            raise InputError(f"{self.name} is empty")
        if re.match(r"\s*(\[\s*)?\{", text):
            return self._open_json(source)
        return self._open_delimited(source, find_header(text, expected))

    def _open_delimited(self, source: str, header: Header) -> tuple[str, list[Column]]:
        # DuckDB's own guesses can skip rows, or take one that begins with "#" for a comment.
        columns = [Column(name, f"c{index}") for index, name in enumerate(header.names)]
        options = (
            f"{source}, auto_detect = false, header = false, delim = '{header.delimiter}', "
            f"quote = '\"', escape = '\"', {_text_columns(column.sql for column in columns)}"
        )
        if header.records > 1:
            # If the two readers disagreed on where the title ends, rows would go missing.
            query = f"FROM read_csv({options}, skip = {header.records - 1}) LIMIT 1"
            found = [name for row in self._connection.sql(query).fetchall() for name in row]
            if [fold(name or "") for name in found] != [*map(fold, header.names)]:
                raise InputError(f"{self.name} has stray quotes in its title: remove the title")
        return f"read_csv({options}, skip = {header.records})", columns

    def _open_parquet(self, source: str) -> tuple[str, list[Column]]:
        reader = f"read_parquet({source})"
        relation = self._connection.sql(f"FROM {reader}")
        return reader, [
            Column(name, _quote_name(name), str(kind))
            for name, kind in zip(relation.columns, relation.types, strict=True)
        ]

    def _open_json(self, source: str) -> tuple[str, list[Column]]:
        sample = f"FROM read_json({source}, map_inference_threshold = -1, maximum_depth = 1)"
        keys = self._connection.sql(sample).columns
        reader = f"read_json({source}, format = 'auto', {_text_columns(keys)})"
        return reader, [Column(key, _quote_name(key)) for key in keys]

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (duckdb.Error, RuntimeError, EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"cannot read {self.name}: {_cause(error)}") from None


def _text_columns(names: Iterable[str]) -> str:
    return "columns = {" + ", ".join(f"{_quote_text(name)}: 'VARCHAR'" for name in names) + "}"


def _quote_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _quote_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _cause(error: Exception) -> str:
    """Keep the part of DuckDB's message that is about the file, not about DuckDB's options."""
    message = re.sub(r"^.*?(Invalid Input|IO|Binder) Error: ", "", str(error), count=1)
    if "state machine reached an invalid state" in message:
        return "it mixes two kinds of line end, or has a stray quote"
    message = re.split(r"\n\s*\n|\nPossible|Try auto-detecting", message)[0]
    return "; ".join(line[:200] for line in message.strip().splitlines())
