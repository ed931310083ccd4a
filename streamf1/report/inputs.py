"""Score files and saved states, together as one evaluator."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any, NamedTuple

from streamf1._rows.batch import Batch, concatenate
from streamf1._saving.files import is_state_file
from streamf1.evaluator import StreamF1
from streamf1.io.labels import TextLabels
from streamf1.io.local import InputError, LocalFile, local_file
from streamf1.io.rows import RowReader
from streamf1.io.table import Table

# An exact evaluator sorts one large batch several times faster than it inserts small ones.
_ROWS_AT_ONCE = 2**24


class Columns(NamedTuple):
    label: str | None
    score: str | None
    weight: str | None
    pos_label: str | None


def evaluate(
    names: list[str], columns: Columns, threshold: float | None, max_bins: int | None
) -> tuple[str, StreamF1]:
    """Return what to call the inputs, and an evaluator that has seen them all."""
    with ExitStack() as stack:
        files = [stack.enter_context(local_file(name)) for name in names]
        states = [file for file in files if is_state_file(file.path)]
        tables = [file for file in files if file not in states]
        settings: dict[str, Any] = {"max_bins": max_bins}
        if threshold is not None:
            settings["threshold"] = threshold
        if not states:
            evaluator = _read_rows(tables, columns, StreamF1(**settings))
        else:
            evaluator = _merge_states(states, max_bins)
            if tables:
                rows = StreamF1(threshold=evaluator.threshold, max_bins=evaluator.max_bins)
                rows._settings.is_threshold_assumed = True
                with _naming(tables[0]):
                    evaluator._settings.check_merge(rows._settings)
                evaluator.merge(_read_rows(tables, columns, rows))
        return ", ".join(file.name for file in files), evaluator


def _merge_states(files: list[LocalFile], max_bins: int | None) -> StreamF1:
    with _naming(files[0]):
        merged = StreamF1.load(files[0].path)
        if max_bins not in (None, merged.max_bins):
            raise ValueError(f"it was saved with max_bins={merged.max_bins}, which cannot change")
    for file in files[1:]:
        with _naming(file):
            merged.merge(StreamF1.load(file.path))
    return merged


def _read_rows(files: list[LocalFile], columns: Columns, evaluator: StreamF1) -> StreamF1:
    if columns.label is None or columns.score is None:
        raise InputError(f"name the columns of {files[0].name} with --label and --score")
    labels = TextLabels(columns.pos_label)
    for file in files:
        with closing(Table(file, [columns.label, columns.score])) as table:
            rows = RowReader(table, labels, columns.label, columns.score, columns.weight)
            for batch in rows if evaluator.max_bins else _gather(rows):
                evaluator._mode.add_batch(batch)
    evaluator._mode.labels = labels.labels
    return evaluator


def _gather(batches: Iterable[Batch]) -> Iterator[Batch]:
    waiting: list[Batch] = []
    for batch in batches:
        waiting.append(batch)
        if sum(len(held.scores) for held in waiting) >= _ROWS_AT_ONCE:
            yield concatenate(waiting)
            waiting.clear()
    if waiting:
        yield concatenate(waiting)


@contextmanager
def _naming(file: LocalFile) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"{file.name}: {error}") from None
