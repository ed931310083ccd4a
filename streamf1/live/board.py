"""Hands each event to the evaluators that it concerns: every model's, overall and by segment."""

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i32, i64

from streamf1._counting.cells import NEG
from streamf1._joining.entries import Entry, Label
from streamf1._joining.held import export_join, restore_join
from streamf1._joining.join import Join
from streamf1._joining.target import Target
from streamf1._modes.plain import Plain
from streamf1._rows.labels import Labels
from streamf1._types import State
from streamf1.evaluator import StreamF1
from streamf1.io.messages import Event
from streamf1.io.segments import Segments
from streamf1.live.arrivals import Arrivals
from streamf1.live.buffered import Buffered
from streamf1.live.settings import Settings

_MAX_SPELLINGS: Final = 50_000
_MAX_UNFLUSHED: Final = 250_000
_REPORTED: Final = Label(0, 0.0, 0.0)  # marks a label that was given, and not assumed


@final
class Board:
    """Evaluators and targets come in rounds of one for each model: overall, then each segment."""

    def __init__(self, settings: Settings, complain: Callable[[Event], None]) -> None:
        self.evaluators: list[StreamF1] = []
        self.targets: list[Target] = []
        self.segments = Segments(settings.max_segments)
        self.arrivals = Arrivals(len(settings.score))
        self._settings = settings
        self._complain = complain
        self._models: i32 = len(settings.score)
        self._has_segments = settings.by is not None
        self._is_unlabelled_negative = settings.unlabelled == "negative"
        self._first_targets: dict[str, int] = {}
        self._buffers: list[Buffered] = []
        self._unflushed: i64 = 0
        self._add_round()
        self.join = self._new_join()

    def apply(self, events: list[Event]) -> None:
        arrivals, join = self.arrivals, self.join
        for event in events:
            is_refused = event.problem is not None
            arrivals.messages += 1
            refusals = arrivals.label_refusals if event.is_on_labels_topic else arrivals.refusals
            refusals.add(is_refused)
            if is_refused or event.is_restamped:
                self._complain(event)
            if is_refused:
                arrivals.refused += 1
                continue
            arrivals.untimed += i64(event.is_untimed)
            arrivals.restamped += i64(event.is_restamped)
            if event.has_score:
                self._score(event)
            if event.side != 0:
                arrivals.labels += 1
                if join is not None:
                    join.add_label(event.key, event.side, event.time)
            elif join is None:
                arrivals.unlabelled += 1
        self._unflushed += len(events) * i64(self._models)
        if self._unflushed >= _MAX_UNFLUSHED:
            self.flush()

    def flush(self) -> None:
        """Bring the evaluators up to date."""
        self._unflushed = 0
        for buffer in self._buffers:
            buffer.flush()

    def export(self) -> State:
        self.flush()
        return {
            "segments": self.segments.names,
            "evaluators": [evaluator._export() for evaluator in self.evaluators],
            "targets": [target.export() for target in self.targets],
            "arrivals": self.arrivals.export(),
            "join": None if self.join is None else export_join(self.join),
        }

    def restore(self, state: State) -> None:
        self.evaluators, self.targets, self._buffers = [], [], []
        for at, (saved, sums) in enumerate(zip(state["evaluators"], state["targets"], strict=True)):
            self._add(StreamF1._from_state(saved)).restore(sums)
            if at + 1 == self._models:
                self.join = self._new_join()
        for name in state["segments"]:
            self.segments.code(name)
        if len(self.targets) != self._models * (1 + len(self.segments.names)):
            raise ValueError("its segments and evaluators differ in number")
        self.arrivals.restore(state["arrivals"])
        if self.join is not None:
            restore_join(self.join, state["join"])

    def forget_flags(self) -> None:
        """Drop what was counted about flagged rows, because the thresholds have changed."""
        for share in self.arrivals.alerts:
            share.forget()
        for target in self.targets:
            target.forget_coverage()
        if self.join is not None:
            self.join.recount_coverage()

    def _score(self, event: Event) -> None:
        first: i32 = self._first_target(event.segment) if self._has_segments else 0
        join = self.join
        for model in range(self._models):
            score = event.score if model == 0 else event.challengers[model - 1]
            if join is None:
                self._enter(event, score, first + model)
            else:
                repeats = join.tallies.duplicate
                join.add_score(
                    event.key, score, event.time, event.weight, event.is_blocked, first + model
                )
                if join.tallies.duplicate > repeats:
                    continue
            self.arrivals.scores += i64(model == 0)
            self.arrivals.alerts[model].add(score >= self.targets[model].threshold)

    def _enter(self, event: Event, score: float, number: i32) -> None:
        target = self.targets[number]
        entry = Entry("", event.time, score, event.weight, number, event.is_blocked)
        target.note_score(entry)
        if event.side != 0:
            entry.label = _REPORTED
            target.enter(entry, event.side, event.time)
        elif self._is_unlabelled_negative and not event.is_blocked:
            target.enter(entry, NEG, event.time)
        if target.mode.clock is not None:
            self.targets[number % self._models].move_clock(event.time)

    def _first_target(self, segment: str) -> i32:
        first = self._first_targets.get(segment)
        if first is None:
            first = (1 + self.segments.code(segment.strip() or "(empty)")) * int(self._models)
            if first == len(self.targets):
                self._add_round()
            if len(self._first_targets) < _MAX_SPELLINGS:
                self._first_targets[segment] = first
        return first

    def _add_round(self) -> None:
        for model in range(int(self._models)):
            self._add(self._settings.new_evaluator(model))

    def _add(self, evaluator: StreamF1) -> Target:
        model = len(self.targets) % int(self._models)
        whole = self.targets[model] if len(self.targets) >= self._models else None
        mode = evaluator._mode
        if isinstance(mode, Plain):
            mode = Buffered(mode)
            self._buffers.append(mode)
        target = Target(mode, evaluator._settings.memory, whole)
        # A restored evaluator may have been made for another threshold.
        target.threshold = self._settings.deployed[model]
        self.evaluators.append(evaluator)
        self.targets.append(target)
        return target

    def _new_join(self) -> Join | None:
        rules = self._settings.join_rules()
        return None if rules is None else Join(self.targets, Labels(None, None), rules)
