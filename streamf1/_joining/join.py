"""Matches scores with labels by id, until a timeout."""

import zlib
from dataclasses import fields
from typing import Any, Final, final
from uuid import UUID

import numpy as np
from mypy_extensions import i32, i64

from streamf1._counting.cells import NEG
from streamf1._joining.entries import ANSWERED, LONE_LABEL, Entry, Expiry, Label
from streamf1._joining.rules import JoinRules
from streamf1._joining.target import Target
from streamf1._modes.clock import Clock
from streamf1._rows.labels import Labels
from streamf1._rows.times import check_time
from streamf1._rows.values import check_score, check_weight
from streamf1.errors import PendingLimitError
from streamf1.results import JoinCounts

_HASHES: Final = 2**32


@final
class Tallies:
    """See `streamf1.JoinCounts`."""

    def __init__(self) -> None:
        self.matched: i64 = 0
        self.pending: i64 = 0
        self.expired: i64 = 0
        self.blocked: i64 = 0
        self.late: i64 = 0
        self.joined: i64 = 0
        self.waiting: i64 = 0
        self.orphaned: i64 = 0
        self.corrected: i64 = 0
        self.uncorrected: i64 = 0
        self.duplicate: i64 = 0
        self.sampled_out: i64 = 0
        self.refused: i64 = 0

    def counts(self) -> JoinCounts:
        return JoinCounts(*[getattr(self, count.name) for count in fields(JoinCounts)])


@final
class Join:
    """It starts with one target for each model. Any that are appended are segments of those, in
    rounds of one for each model.
    """

    def __init__(self, targets: list[Target], labels: Labels, rules: JoinRules) -> None:
        self.targets = targets
        self.labels = labels
        self.clock = Clock()
        self.tallies = Tallies()
        self.expiry = Expiry()
        self.timeout = float(rules.timeout)
        self.waits_for_maturity = rules.unlabelled == "negative"
        self._timed = [target for target in targets if target.mode.clock is not None]
        self._models: i32 = len(targets)
        self._max_pending: i64 = rules.max_pending
        self._sample = rules.sample
        self._held: dict[str, Entry] = {}

    def score(
        self,
        raw_id: object,
        y_score: object,
        time: object,
        weight: object,
        blocked: Any,
        model: i32,
    ) -> None:
        key, score = check_id(raw_id), check_score(y_score)
        amount, stamp = check_weight(weight), self.clock.check(time)
        if not isinstance(blocked, bool | np.bool_) and blocked not in {0, 1}:
            raise TypeError(f"blocked must be True or False, not {blocked!r}")
        self.clock.accept(time)
        self.add_score(key, score, stamp, amount, bool(blocked), model)

    def label(self, raw_id: object, y_true: object, time: object) -> None:
        key, stamp = check_id(raw_id), self.clock.check(time)
        labels = self.labels.on_trial()
        side = labels.side(y_true)
        self.clock.accept(time)
        self.add_label(key, side, stamp)
        if labels is not self.labels:
            self.labels.negative = labels.negative

    def add_score(
        self, key: str, score: float, stamp: float, weight: float, is_blocked: bool, model: i32
    ) -> None:
        if not self._begin(key, stamp):
            return
        if stamp <= self.clock.now - self.timeout:
            # Its label may have come and gone, so it is no more a negative than a positive.
            self.tallies.late += 1
            return
        first = self._held.get(key)
        other = first
        while other is not None:
            if other.model >= 0 and other.model % self._models == model % self._models:
                self.tallies.duplicate += 1
                return
            other = other.next
        if first is None:
            self._check_room()
        else:
            key = first.id  # so that the text is held only once
        entry = Entry(key, stamp, score, weight / self._sample, model, is_blocked)
        if first is not None and first.model == LONE_LABEL:
            self.tallies.waiting -= 1
            self.tallies.joined += 1
        self.hold(entry, None if first is None else first.label)
        self.tallies.pending += 1
        if not self.waits_for_maturity:
            self.targets[model].note_score(entry)
        if entry.label is not None:
            self._match(entry, entry.label)

    def add_label(self, key: str, side: i64, stamp: float) -> None:
        if self._begin(key, stamp):
            self._label(key, side, stamp)

    def advance(self, time: object) -> None:
        self._move_clock(check_time(time))

    def hold(self, entry: Entry, label: Label | None) -> None:
        first = self._held.get(entry.id)
        if first is not None and first.model == LONE_LABEL:
            first.model = ANSWERED
        else:
            entry.next = first
        entry.label = label
        self._held[entry.id] = entry
        self.expiry.push(entry)

    def recount_coverage(self) -> None:
        """Tell targets that have forgotten their coverage about the scores still held."""
        for entry in self.expiry.entries():
            if entry.model >= 0 and not self.waits_for_maturity:
                self.targets[entry.model].note_score(entry)
                if entry.label is not None:
                    self.targets[entry.model].note_label(entry)

    def reach(self, model: i32) -> float:
        """Return the score time that a target's figures reach."""
        if self.waits_for_maturity:
            return self.clock.now - self.timeout
        return self.targets[model].latest_score_time

    def label_of(self, key: str) -> Label | None:
        first = self._held.get(key)
        return None if first is None else first.label

    def _begin(self, key: str, stamp: float) -> bool:
        """Move the clock, and say whether the id is in the sample."""
        self._move_clock(stamp)
        if self._sample < 1.0 and _hash(key) >= self._sample:
            self.tallies.sampled_out += 1
            return False
        return True

    def _label(self, key: str, side: i64, stamp: float) -> None:
        entry = self._held.get(key)
        if entry is None:
            if stamp <= self.clock.now - self.timeout:
                self.tallies.orphaned += 1
                return
            self._check_room()
            self.hold(Entry(key, stamp, 0.0, 0.0, LONE_LABEL, False), Label(side, stamp, stamp))
            self.tallies.waiting += 1
        elif entry.label is not None:
            self._relabel(entry, entry.label, side, stamp)
        else:
            label = Label(side, stamp, stamp)
            self.tallies.joined += 1
            while entry is not None:
                entry.label = label
                self._match(entry, label)
                entry = entry.next

    def _relabel(self, first: Entry, label: Label, side: i64, stamp: float) -> None:
        # An older label, sent again, must not undo its correction.
        is_correction = side != label.side and stamp >= label.latest_time
        label.latest_time = max(stamp, label.latest_time)
        if not is_correction:
            self.tallies.duplicate += 1
            return
        is_applied = True
        entry: Entry | None = first
        while entry is not None and entry.model != LONE_LABEL and not self.waits_for_maturity:
            time = max(entry.time, label.first_time)
            if not self.targets[entry.model].correct(entry, side, time):
                is_applied = False
            entry = entry.next
        label.side = side
        self.tallies.corrected += i64(is_applied)
        self.tallies.uncorrected += i64(not is_applied)

    def _match(self, entry: Entry, label: Label) -> None:
        self.tallies.pending -= 1
        self.tallies.matched += 1
        if not self.waits_for_maturity:
            self.targets[entry.model].enter(entry, label.side, max(entry.time, label.first_time))

    def _move_clock(self, time: float) -> None:
        if time <= self.clock.now:
            return
        self.clock.now = time
        cutoff = time - self.timeout
        while self.expiry.oldest <= cutoff:
            self._expire(self.expiry.pop())
        for target in self._timed:
            target.move_clock(cutoff if self.waits_for_maturity else time)

    def _expire(self, entry: Entry) -> None:
        if entry.model == ANSWERED:
            return
        self._release(entry)
        tallies, label = self.tallies, entry.label
        if entry.model == LONE_LABEL:
            tallies.waiting -= 1
            tallies.orphaned += 1
            return
        if label is None:
            tallies.pending -= 1
            tallies.blocked += i64(entry.is_blocked)
            tallies.expired += i64(not entry.is_blocked)
        if self.waits_for_maturity:
            target = self.targets[entry.model]
            target.note_score(entry)
            if label is not None:
                target.enter(entry, label.side, entry.time)
            elif not entry.is_blocked:
                target.enter(entry, NEG, entry.time)

    def _release(self, entry: Entry) -> None:
        before = self._held.pop(entry.id)
        first = before.next if before is entry else before
        if first is not None:
            self._held[entry.id] = first
        while before is not entry and before.next is not None:
            if before.next is entry:
                before.next = entry.next
                return
            before = before.next

    def _check_room(self) -> None:
        if len(self._held) >= self._max_pending:
            raise PendingLimitError(
                f"the join already holds max_pending={self._max_pending} ids, and can take no "
                "more: raise max_pending, shorten the timeout, or keep a smaller sample"
            )


def check_id(value: Any) -> str:
    """Ids are compared as text, because one source may send 17 where another sends "17"."""
    if isinstance(value, str) and value:
        return str(value)
    if isinstance(value, bool) or not isinstance(value, int | np.integer | UUID):
        raise TypeError(
            f"an id must be an integer, a UUID or text that is not empty, not {value!r}"
        )
    return str(value)


def _hash(key: str) -> float:
    """Spread ids evenly from 0 to 1, the same way in every process and release."""
    # A checksum is linear, so similar ids need stirring.
    mixed = zlib.crc32(key.encode(errors="replace"))
    for _ in range(2):
        mixed = ((mixed ^ (mixed >> 16)) * 0x045D9F3B) % _HASHES
    return (mixed ^ (mixed >> 16)) / _HASHES
