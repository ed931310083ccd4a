"""Reads a table as batches of usable rows, and accounts for the others."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from streamf1._counting.cells import NEG, POS
from streamf1._rows.columns import is_bad_weight
from streamf1._rows.values import check_score, check_weight
from streamf1._types import Bools, Floats
from streamf1.io.fields import Categories, Field, Numbers, Times
from streamf1.io.header import fold
from streamf1.io.labels import DOUBTFUL, EMPTY, UNUSABLE, TextLabels
from streamf1.io.layout import Layout
from streamf1.io.local import InputError
from streamf1.io.table import Table

# In fewer rows than this, the last can be the sum of the others by chance.
_MIN_ROWS_ABOVE_TOTALS = 8


@dataclass
class Rows:
    is_positive: Bools
    scores: list[Floats]
    amounts: list[Floats]
    weights: Floats | None
    segments: NDArray[np.int32] | None
    times: Floats | None  # in epoch seconds


class RowReader:
    """Reads one file or several, which share their labels and their segments."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.labels = TextLabels(layout.pos_label, layout.neg_label)
        self.score_names: list[str] = []
        self.segment_names: list[str] = []
        self.left_out = Counter({"empty_label": 0, "empty_score": 0, "unusable": 0})
        self._segment_codes: dict[str, int] = {}

    def read(self, table: Table) -> Iterator[Rows]:
        fields = _Fields(table, self)
        self.score_names = [field.column.name.strip() for field in fields.scores]
        rows_before, totals = 0, _TotalsCheck()
        for arrays in table.scan([sql for field in fields.all for sql in field.sql()]):
            for field in fields.all:
                field.read(arrays)
            is_used = self._sift(fields, rows_before)
            rows_before += len(is_used)
            rows = fields.rows(slice(None) if is_used.all() else is_used)
            totals.add(rows)
            yield rows
        for field in fields.all:
            field.finish()
        if not rows_before:
            raise InputError(f"{table.name} has no rows")
        if totals.is_last_row_a_total():
            raise InputError(f"{table.name} ends in a totals row: remove it")

    def encode_label(self, text: str) -> int:
        code = self.labels.classify(text)
        return NEG if code == EMPTY and self.layout.is_unlabelled_negative else code

    def encode_segment(self, text: str) -> int:
        code = self._segment_codes.setdefault(fold(text), len(self.segment_names))
        if code == len(self.segment_names):
            self.segment_names.append(text.strip())
        return code

    def _sift(self, fields: "_Fields", rows_before: int) -> Bools:
        """Return which rows to use. Count the others, or stop at the first that is unusable."""
        label = fields.label
        has_no_label = label.codes == EMPTY
        has_no_score = np.logical_or.reduce([field.is_empty for field in fields.scores])
        is_empty = has_no_label | has_no_score
        faults: list[tuple[Categories | Numbers, Bools]] = [(label, label.codes == DOUBTFUL)]
        unusable = [(label, label.codes == UNUSABLE), *fields.unusable_numbers()]
        if not self.layout.skips_bad:
            faults += [(field, is_bad & ~is_empty) for field, is_bad in unusable]
        firsts = [(int(is_bad.argmax()), field) for field, is_bad in faults if is_bad.any()]
        if firsts:
            row, field = min(firsts, key=lambda first: first[0])
            problems = self.labels.problems
            cause = field.explain(row) if isinstance(field, Numbers) else problems[field.text(row)]
            raise field.refuse(rows_before + row + 1, cause)
        is_unusable = np.logical_or.reduce([is_bad for _, is_bad in unusable]) & ~is_empty
        self.left_out.update(
            empty_label=int(np.count_nonzero(has_no_label & ~has_no_score)),
            empty_score=int(np.count_nonzero(has_no_score)),
            unusable=int(np.count_nonzero(is_unusable)),
        )
        is_used: Bools = ~(is_empty | is_unusable)
        return is_used


class _Fields:
    """The fields that a layout asks of one table."""

    def __init__(self, table: Table, reader: RowReader) -> None:
        layout = reader.layout
        self.label = Categories(table, layout.label_column(table), reader.encode_label)
        self.scores = [
            Numbers(table, column, check_score) for column in layout.score_columns(table)
        ]
        self.amounts = [Numbers(table, table.find(name), _check_amount) for name in layout.amounts]
        self.weight = self.segment = self.time = None
        if layout.weight is not None:
            self.weight = Numbers(table, table.find(layout.weight), check_weight)
        if layout.segment is not None:
            self.segment = Categories(table, table.find(layout.segment), reader.encode_segment)
        if layout.time is not None:
            self.time = Times(table, table.find(layout.time))
        optional = self.weight, self.segment, self.time
        self.all: list[Field] = [self.label, *self.scores, *self.amounts, *filter(None, optional)]

    def unusable_numbers(self) -> Iterator[tuple[Categories | Numbers, Bools]]:
        for field in self.scores:
            yield field, ~np.isfinite(field.values)
        for field in filter(None, [*self.amounts, self.weight]):
            yield field, is_bad_weight(field.values)
        if self.time:
            yield self.time, self.time.is_bad()

    def rows(self, used: Bools | slice) -> Rows:
        return Rows(
            self.label.codes[used] == POS,
            [field.values[used] + 0.0 for field in self.scores],
            [field.values[used] for field in self.amounts],
            None if self.weight is None else self.weight.values[used],
            None if self.segment is None else self.segment.codes[used],
            None if self.time is None else self.time.values[used],
        )


class _TotalsCheck:
    """A totals row is a third label, unless the rows above have one positive or none."""

    def __init__(self) -> None:
        self._rows = self._positives = 0
        self._sum = 0.0
        self._last = False, 0.0

    def add(self, rows: Rows) -> None:
        if len(rows.is_positive) and self._positives <= 2:
            self._rows += len(rows.is_positive)
            self._positives += int(np.count_nonzero(rows.is_positive))
            with np.errstate(over="ignore"):
                self._sum += float(rows.scores[0].sum())
            self._last = bool(rows.is_positive[-1]), float(rows.scores[0][-1])

    def is_last_row_a_total(self) -> bool:
        label, score = self._last
        is_sum = self._positives == 2 * label and math.isclose(2 * score, self._sum, rel_tol=1e-4)
        return is_sum and self._rows > _MIN_ROWS_ABOVE_TOTALS and score not in (0, 1)


def _check_amount(value: float) -> float:
    return check_weight(value, "an amount")
