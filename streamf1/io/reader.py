"""Reads a table as batches of usable rows, and accounts for the others."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from streamf1._counting.cells import POS
from streamf1._rows.columns import is_bad_weight
from streamf1._rows.values import check_score, check_weight
from streamf1._types import Bools
from streamf1.io.fields import Categories, Field, Ids, Numbers, Times, scan_fields, stop_at_first
from streamf1.io.join import LabelIndex, Preview
from streamf1.io.labels import DOUBTFUL, EMPTY, UNUSABLE, TextLabels
from streamf1.io.layout import Layout
from streamf1.io.local import InputError
from streamf1.io.rows import Rows
from streamf1.io.segments import Segments
from streamf1.io.table import Table
from streamf1.io.totals import TotalsCheck


class RowReader:
    """Reads one file or several, which share their labels and their segments."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.labels = TextLabels(layout.pos_label, layout.neg_label)
        self.index: LabelIndex | None = None
        self.score_names: list[str] = []
        self.segments = Segments()
        self.left_out = Counter({"empty_label": 0, "empty_score": 0, "unusable": 0})
        self.mature_until: float | None = None

    def read(self, table: Table) -> Iterator[Rows]:
        layout, totals = self.layout, TotalsCheck()
        fields = _Fields(table, self)
        self.score_names = [field.column.name.strip() for field in fields.scores]
        preview = Preview(table, layout, self.index) if layout.id or layout.mature else None
        if preview and layout.mature:
            self.mature_until = preview.latest_time - layout.mature
        for rows_before in scan_fields(table, fields.all):
            rows = self._sift(fields, rows_before, preview)
            totals.add(rows)
            yield rows
        if totals.is_last_row_a_total():
            raise InputError(f"{table.name} ends in a totals row: remove it")

    def _sift(self, fields: "_Fields", rows_before: int, preview: Preview | None) -> Rows:
        """Count each row left out under its first cause, or stop at one that is unusable."""
        is_kept = np.ones(len(fields.scores[0].values), dtype=bool)

        def leave_out(cause: str, rows: Bools) -> None:
            self.left_out[cause] += int(np.count_nonzero(rows & is_kept))
            is_kept[rows] = False

        leave_out("empty_score", np.logical_or.reduce([field.is_empty for field in fields.scores]))
        unusable = list(fields.unusable())
        fatal = [] if self.layout.skips_bad else [(field, bad & is_kept) for field, bad in unusable]
        if fields.label:
            fatal.append((fields.label, fields.label.codes == DOUBTFUL))
        stop_at_first(fatal, rows_before)
        leave_out("unusable", np.logical_or.reduce([is_bad for _, is_bad in unusable]))
        codes = fields.label.codes if fields.label else np.full(len(is_kept), EMPTY, np.int32)
        if preview and self.index and fields.id:
            batch = slice(rows_before, rows_before + len(is_kept))
            leave_out("duplicate", preview.is_repeat[batch])
            mature, time = self.layout.mature, fields.time
            deadlines = time.values[is_kept] + mature if time and mature else None
            ids, places = fields.id.hashes[is_kept], preview.places[batch][is_kept]
            codes[is_kept] = self.index.look_up(ids, places, deadlines)
        if self.mature_until is not None and fields.time:
            leave_out("immature", fields.time.values > self.mature_until)

        is_blocked = fields.blocked.values == 1 if fields.blocked else np.zeros_like(is_kept)
        is_labelled = (codes != EMPTY) | (~is_blocked & self.layout.is_unlabelled_negative)
        rows = fields.rows(codes, is_blocked, is_labelled, is_kept)
        if fields.blocked:
            leave_out("blocked", is_blocked & ~is_labelled)
        leave_out("empty_label", ~is_labelled)
        return rows


class _Fields:
    """The fields that a layout asks of one table."""

    def __init__(self, table: Table, reader: RowReader) -> None:
        layout, labels = reader.layout, reader.labels
        self.label = self.id = self.weight = self.segment = self.time = self.blocked = None
        if layout.id is None:
            column = layout.label_column(table)
            self.label = Categories(table, column, labels.classify, labels.problems)
        else:
            self.id = Ids(table, table.find(layout.id))
        self.scores = [
            Numbers(table, column, check_score) for column in layout.score_columns(table)
        ]
        self.amounts = [Numbers(table, table.find(name), _check_amount) for name in layout.amounts]
        if layout.weight is not None:
            self.weight = Numbers(table, table.find(layout.weight), check_weight)
        if layout.segment is not None:
            self.segment = Categories(table, table.find(layout.segment), reader.segments.code, {})
        if layout.time is not None:
            self.time = Times(table, table.find(layout.time))
        if layout.blocked is not None:
            self.blocked = Numbers(table, table.find(layout.blocked), _refuse_flag)
        optional = self.label, self.id, self.weight, self.segment, self.time, self.blocked
        self.all: list[Field] = [*self.scores, *self.amounts, *filter(None, optional)]

    def unusable(self) -> Iterator[tuple[Field, Bools]]:
        if self.label:
            yield self.label, self.label.codes == UNUSABLE
        if self.id:
            yield self.id, self.id.is_empty
        for field in self.scores:
            yield field, ~np.isfinite(field.values)
        for field in filter(None, [*self.amounts, self.weight]):
            yield field, is_bad_weight(field.values)
        if self.time:
            yield self.time, self.time.is_bad()
        if self.blocked:
            yield self.blocked, ~np.isin(self.blocked.values, (0, 1))

    def rows(
        self, codes: NDArray[np.int32], is_blocked: Bools, is_labelled: Bools, kept: Bools
    ) -> Rows:
        rows = Rows(
            codes == POS,
            [field.values + 0.0 for field in self.scores],
            [field.values for field in self.amounts],
            self.weight.values if self.weight else None,
            self.segment.codes if self.segment else None,
            self.time.values if self.time else None,
            is_blocked,
            is_labelled,
            codes != EMPTY,
        )
        return rows.select(kept)


def _check_amount(value: float) -> float:
    return check_weight(value, "an amount")


def _refuse_flag(value: float) -> float:
    raise ValueError(f"a blocked flag must be true/false, yes/no or 0/1, not {value!r}")
