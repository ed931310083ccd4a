"""A join's clock, counts and held entries as a saved state."""

from dataclasses import asdict, fields
from typing import Final

import numpy as np
from librt.vecs import vec
from mypy_extensions import i64

from streamf1._counting.cells import NEG, POS, zeros
from streamf1._counting.table import as_table
from streamf1._joining.entries import ANSWERED, LONE_LABEL, Entry, Label
from streamf1._joining.join import Join
from streamf1._types import State
from streamf1.results import JoinCounts

# time, score, weight, model, blocked, and the label's side (0 for none), first and latest time
_WIDTH: Final = 8


def export_join(join: Join) -> State:
    entries = [entry for entry in join.expiry.entries() if entry.model != ANSWERED]
    cells = zeros(len(entries) * _WIDTH)
    at: i64 = 0
    for entry in entries:
        cells[at], cells[at + 1], cells[at + 2] = entry.time, entry.score, entry.weight
        cells[at + 3], cells[at + 4] = float(entry.model), float(entry.is_blocked)
        label = entry.label
        if label is not None:
            cells[at + 5] = float(label.side)
            cells[at + 6], cells[at + 7] = label.first_time, label.latest_time
        at += _WIDTH
    return {
        "clock": join.clock.export(),
        "counts": asdict(join.tallies.counts()),
        "ids": [entry.id for entry in entries],
        "entries": as_table(cells, _WIDTH),
    }


def restore_join(join: Join, state: State) -> None:
    join.clock.now = join.clock.absorb(state["clock"])
    for count in fields(JoinCounts):
        setattr(join.tallies, count.name, state["counts"][count.name])
    ids, table = state["ids"], state["entries"]
    if not (
        table.shape == (len(ids), _WIDTH)
        and np.isfinite(table).all()
        and np.isin(table[:, 3], range(LONE_LABEL, len(join.targets))).all()
        and np.isin(table[:, 5], (0, POS, NEG)).all()
    ):
        raise ValueError("its held ids are not valid")
    cells = vec[float](table.ravel())
    at: i64 = 0
    for key in ids:
        time, score, weight = cells[at], cells[at + 1], cells[at + 2]
        entry = Entry(key, time, score, weight, int(cells[at + 3]), cells[at + 4] != 0.0)
        label = join.label_of(key)
        if label is None and cells[at + 5] != 0.0:
            label = Label(int(cells[at + 5]), cells[at + 6], cells[at + 7])
        join.hold(entry, label)
        at += _WIDTH
