"""Reads score files and saved states into tallies."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import Any

from streamf1._saving.files import is_state_file
from streamf1.evaluator import StreamF1
from streamf1.io.join import LabelIndex
from streamf1.io.local import InputError, LocalFile, local_file
from streamf1.io.reader import RowReader
from streamf1.io.rows import gather
from streamf1.io.table import Table
from streamf1.report.request import Request
from streamf1.report.tally import Tally

_ROWS_AT_ONCE = 2**24
_BOUNDED_ROWS_AT_ONCE = 2**20


@dataclass(frozen=True)
class Inputs:
    source: str
    tallies: list[Tally]  # one for each score column
    segment_names: list[str]
    left_out: dict[str, int]
    label_counts: dict[str, int]  # for a separate file of labels
    mature_until: float | None
    not_measurable: str | None


def read_inputs(request: Request) -> Inputs:
    with ExitStack() as stack:
        files = [stack.enter_context(local_file(name)) for name in request.files]
        source = ", ".join(file.name for file in files)
        states = [file for file in files if is_state_file(file.path)]
        tables = [file for file in files if file not in states]
        saved = _merge_states(states, request) if states else None
        tallies = [
            Tally(request, index, _settings(request, index, saved))
            for index in range(max(1, len(request.layout.scores)))
        ]
        reader = RowReader(request.layout)
        if request.labels_file is not None:
            file = stack.enter_context(local_file(request.labels_file))
            with closing(Table(file, request.layout.header_names())) as table:
                reader.index = LabelIndex(table, request.layout, reader.labels)
        for file in tables:
            _read_table(file, reader, tallies)

    label_counts = reader.index.account() if reader.index else {}
    problem = next(filter(None, (tally.coverage.problem() for tally in tallies)), None)
    if saved is None:
        _check_usable(source, tallies[0].overall, reader)
    else:
        if tables:
            with _naming(source):
                saved.merge(tallies[0].overall)
        tallies[0].overall = saved
    return Inputs(
        source,
        tallies,
        reader.segments.names,
        dict(reader.left_out),
        label_counts,
        reader.mature_until,
        problem,
    )


def _settings(request: Request, score_index: int, saved: StreamF1 | None) -> dict[str, Any]:
    threshold = request.deployed_for(score_index)
    if saved is not None:
        threshold = None if saved._settings.is_threshold_assumed else saved.threshold
    settings: dict[str, Any] = {"max_bins": request.max_bins if saved is None else saved.max_bins}
    return settings if threshold is None else {**settings, "threshold": threshold}


def _merge_states(files: list[LocalFile], request: Request) -> StreamF1:
    layout = request.layout
    with _naming(files[0].name):
        merged = StreamF1.load(files[0].path)
        if request.max_bins not in (None, merged.max_bins):
            raise ValueError(f"it was saved with max_bins={merged.max_bins}, which cannot change")
        needs_rows = (
            layout.segment or layout.time or layout.id or layout.amounts or len(layout.scores) > 1
        )
        if needs_rows or request.negative_rate != 1:
            raise ValueError(
                "a saved state has one score and no other columns, so it cannot be "
                "joined, split, priced or weighted again"
            )
    for file in files[1:]:
        with _naming(file.name):
            merged.merge(StreamF1.load(file.path))
    return merged


def _read_table(file: LocalFile, reader: RowReader, tallies: list[Tally]) -> None:
    size = _BOUNDED_ROWS_AT_ONCE if tallies[0].overall.max_bins else _ROWS_AT_ONCE
    with closing(Table(file, reader.layout.header_names())) as table:
        for rows in gather(reader.read(table), size):
            for tally in tallies:
                tally.add(rows)
    for tally, name in zip(tallies, reader.score_names, strict=True):
        tally.name = name
        tally.overall._mode.labels = reader.labels.labels


def _check_usable(source: str, evaluator: StreamF1, reader: RowReader) -> None:
    deployed = evaluator.at()
    if not evaluator.n:
        counts = ", ".join(
            f"{n} {cause.replace('_', ' ')}" for cause, n in reader.left_out.items() if n
        )
        causes = [*reader.labels.problems.values(), counts]
        raise InputError(f"{source} has no usable rows: {causes[0]}")
    if deployed.tp + deployed.fn and not deployed.fp + deployed.tn:
        raise InputError(
            f"{source}: every labelled row is positive, so any model would look perfect. If the "
            "labels come from a join against chargebacks, keep the unmatched rows, and count them "
            "with --unlabelled negative"
        )


@contextmanager
def _naming(source: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"{source}: {error}") from None
