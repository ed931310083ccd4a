"""Reads a table's labels, scores and weights as checked batches."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from streamf1._counting.cells import POS
from streamf1._rows.batch import Batch
from streamf1._rows.columns import is_bad_weight
from streamf1._rows.values import check_score, check_weight
from streamf1._types import Bools, Floats
from streamf1.io.fields import Categories, Numbers
from streamf1.io.labels import TextLabels
from streamf1.io.local import InputError
from streamf1.io.table import Table


class RowReader:
    def __init__(
        self, table: Table, labels: TextLabels, label: str, score: str, weight: str | None
    ) -> None:
        self._table = table
        self._labels = labels
        self._label = Categories(table, label)
        self._score = Numbers(table, score)
        self._weight = None if weight is None else Numbers(table, weight)
        self._rows = 0

    def __iter__(self) -> Iterator[Batch]:
        numbers = [self._score] if self._weight is None else [self._score, self._weight]
        expressions = self._label.sql() + [sql for field in numbers for sql in field.sql()]
        for arrays in self._table.scan(expressions):
            sides = self._label.read(arrays, self._side)
            scores = self._score.read(arrays)
            self._check(self._score, scores, ~np.isfinite(scores), check_score)
            weights = None
            if self._weight is not None:
                weights = self._weight.read(arrays)
                self._check(self._weight, weights, is_bad_weight(weights), check_weight)
            self._rows += len(scores)
            yield Batch(sides == POS, scores, weights)
        for field in numbers:
            field.finish()
        if not self._rows:
            raise InputError(f"{self._table.name} has no rows")

    def _side(self, row: int) -> int:
        try:
            return self._labels.side(self._label.text(row))
        except ValueError as error:
            raise self._label.refuse(row, self._rows, error) from None

    def _check(
        self, field: Numbers, values: Floats, is_bad: Bools, check: Callable[[float], float]
    ) -> None:
        if not is_bad.any():
            return
        row = int(is_bad.argmax())
        if math.isnan(values[row]):
            raise field.refuse(row, self._rows, f"{field.text(row)!r} is not a number")
        try:
            check(float(values[row]))
        except ValueError as error:
            raise field.refuse(row, self._rows, error) from None
