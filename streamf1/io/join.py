"""Joins a score file with a label file, by the rules of `DelayedLabels`."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from streamf1._types import Bools, Floats
from streamf1.io.fields import Categories, Field, Ids, Times, scan_fields, stop_at_first
from streamf1.io.header import fold
from streamf1.io.labels import DOUBTFUL, EMPTY, UNUSABLE, TextLabels
from streamf1.io.layout import Layout
from streamf1.io.local import InputError
from streamf1.io.table import Table

Hashes = NDArray[np.uint64]
Places = NDArray[np.intp]


class LabelIndex:
    """A label file by id. Of an id's labels the latest counts, or without times, the last."""

    def __init__(self, table: Table, layout: Layout, labels: TextLabels) -> None:
        self.name = table.name
        self.counts = Counter({"unusable": 0})
        ids = Ids(table, table.find(str(layout.id)))
        label = Categories(table, layout.label_column(table), labels.classify, labels.problems)
        has_times = layout.time and any(fold(c.name) == fold(layout.time) for c in table.columns)
        time = Times(table, table.find(str(layout.time))) if has_times else None
        fields: list[Field] = [ids, label, *filter(None, [time])]

        parts: list[tuple[NDArray[Any], ...]] = [(ids.hashes, label.codes, np.zeros(0))]
        for rows_before in scan_fields(table, fields):
            faults: list[tuple[Field, Bools]] = [
                (label, label.codes == UNUSABLE),
                (ids, ids.is_empty),
            ]
            if time:
                faults.append((time, time.is_bad()))
            is_given = label.codes != EMPTY
            fatal = [] if layout.skips_bad else [(field, bad & is_given) for field, bad in faults]
            stop_at_first([(label, label.codes == DOUBTFUL), *fatal], rows_before)
            is_used = is_given & ~np.logical_or.reduce([is_bad for _, is_bad in faults])
            self.counts["unusable"] += int(np.count_nonzero(~is_used))
            times = time.values[is_used] if time else np.zeros(0)
            parts.append((ids.hashes[is_used], label.codes[is_used], times))

        hashes, codes, times = map(np.concatenate, zip(*parts, strict=True))
        parts.clear()
        order = _order(hashes, times if time else None)
        self._hashes, self._codes = hashes[order], codes[order]
        self._times = times[order] if time else None
        self._is_found = np.zeros(len(order), dtype=bool)
        self.latest_time = float(times.max(initial=-np.inf))

    def locate(self, hashes: Hashes) -> Places:
        """Return where each id's last label would be. Sorted ids are found many times faster."""
        return self._hashes.searchsorted(hashes, side="right") - 1

    def look_up(
        self, hashes: Hashes, places: Places, deadlines: Floats | None
    ) -> NDArray[np.int32]:
        """Return each id's label, of those given before its deadline, or EMPTY."""
        places = places.copy()
        codes = np.full(len(hashes), EMPTY, dtype=np.int32)
        rows = np.flatnonzero(places >= 0)
        while len(rows):
            rows = rows[self._hashes[places[rows]] == hashes[rows]]
            is_late = np.zeros(len(rows), dtype=bool)
            if deadlines is not None and self._times is not None:
                is_late = self._times[places[rows]] >= deadlines[rows]
            found = rows[~is_late]
            codes[found] = self._codes[places[found]]
            self._is_found[places[found]] = True
            rows = rows[is_late]
            places[rows] -= 1
            rows = rows[places[rows] >= 0]
        return codes

    def account(self) -> dict[str, int]:
        """Count what became of the labels, once every score has been looked up."""
        if len(self._hashes) and not self._is_found.any():
            raise InputError(f"no label in {self.name} belongs to any score: are the ids the same?")
        repeats = np.flatnonzero(self._hashes[1:] == self._hashes[:-1]) + 1
        # An id's labels were in time, up to the one that was found.
        found = repeats[self._is_found[repeats]]
        repeats = repeats[repeats <= found.max(initial=0)]
        used = repeats[self._hashes[found[found.searchsorted(repeats)]] == self._hashes[repeats]]
        is_used = self._is_found.copy()
        is_used[used] = is_used[used - 1] = True
        n_used = int(np.count_nonzero(is_used))
        corrected = int(np.count_nonzero(self._codes[used] != self._codes[used - 1]))
        return {
            "joined": n_used - len(used),
            "duplicate": len(used) - corrected,
            "corrected": corrected,
            "orphaned": len(is_used) - n_used,
        } | self.counts


class Preview:
    """What the rules need to know of a whole score file beforehand."""

    def __init__(self, table: Table, layout: Layout, index: LabelIndex | None) -> None:
        ids = None if layout.id is None else Ids(table, table.find(layout.id))
        time = None if layout.mature is None else Times(table, table.find(str(layout.time)))
        hashes: list[Hashes] = [np.zeros(0, np.uint64)]
        self.latest_time = index.latest_time if index else -np.inf
        for _ in scan_fields(table, [field for field in (ids, time) if field]):
            if ids:
                hashes.append(ids.hashes)
            if time:
                self.latest_time = time.values.max(where=~time.is_bad(), initial=self.latest_time)
        every_id = np.concatenate(hashes)
        order = _order(every_id)
        every_id = every_id[order]
        self.is_repeat = np.zeros(len(order), dtype=bool)
        self.is_repeat[order[1:][every_id[1:] == every_id[:-1]]] = True
        self.places = np.empty_like(order)
        if index:
            self.places[order] = index.locate(every_id)


def _order(hashes: Hashes, times: Floats | None = None) -> Places:
    """Sort by id, then time, then place in the file. Only repeated ids need the slow sort."""
    # Sorting values is several times faster than sorting indices, so each hash gives up its
    # last bits to carry its place. The few that then look alike are sorted again too.
    bits = len(hashes).bit_length()
    packed = hashes >> bits << bits
    packed |= np.arange(len(hashes), dtype=np.uint64)
    packed.sort()
    order: Places = (packed & (2**bits - 1)).view(np.intp)
    packed >>= bits
    is_tied = np.zeros(len(order), dtype=bool)
    is_tied[1:] = packed[1:] == packed[:-1]
    is_tied[:-1] |= is_tied[1:]
    tied = order[is_tied]
    order[is_tied] = tied[np.lexsort((tied, tied if times is None else times[tied], hashes[tied]))]
    return order
