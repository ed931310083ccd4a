"""Joins scores with labels that come days later."""

import math
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from types import MappingProxyType
from typing import Any, Literal, SupportsFloat
from uuid import UUID

from streamf1._joining.held import export_join, restore_join
from streamf1._joining.join import Join
from streamf1._joining.rules import MAX_PENDING, JoinRules
from streamf1._joining.target import Target
from streamf1._rows.labels import Labels
from streamf1._saving.saveable import Saveable
from streamf1._types import State, Time
from streamf1.evaluator import StreamF1
from streamf1.results import JoinCounts, JoinResult

Id = str | int | UUID


class DelayedLabels(Saveable):
    """Feeds an evaluator with scores whose labels come later, twice, corrected or never.

    Times are as for `StreamF1`, and the clock is the latest one seen. A bad event raises
    ValueError or TypeError, and is counted as refused.

    Args:
        evaluator: A `StreamF1`, or several by name when several models score each id.
        timeout: How long a score and a label wait for each other, and repeats are recognised.
        unlabelled: What a score without a label is. With "drop" it is left out, and the others
            enter when they match. With "negative", for when only positives are reported, rows of
            both classes enter once the timeout has passed.
        max_pending: How many ids may be held, matched ones too. An event that would add another
            raises `PendingLimitError`.
        sample: The share of ids to keep, by a stable hash. Their weights are divided by it.

    >>> join = DelayedLabels(StreamF1(), timeout=timedelta(days=60), unlabelled="drop")
    >>> for payment, score in [("a", 0.9), ("b", 0.2), ("c", 0.95)]:
    ...     join.score(payment, score)
    >>> join.label("b", 0)
    >>> join.label("a", 1)
    >>> join.result().best.threshold, join.n_pending
    (0.9, 1)
    """

    _KIND = "DelayedLabels"
    _SAVED_ATTRIBUTES = ("_evaluators", "_numbers", "_settings", "_join")

    def __init__(
        self,
        evaluator: StreamF1 | Mapping[str, StreamF1],
        *,
        timeout: timedelta,
        unlabelled: Literal["drop", "negative"],
        max_pending: int = MAX_PENDING,
        sample: float = 1.0,
    ) -> None:
        rules = JoinRules(timeout, unlabelled, max_pending, sample)
        self._evaluators = _by_name(evaluator)
        self._numbers = {name: number for number, name in enumerate(self._evaluators)}
        self._settings = rules.export()
        evaluators = list(self._evaluators.values())
        targets = [Target(each._mode, each._settings.memory) for each in evaluators]
        self._join = Join(targets, _agree(evaluators), rules)

    @property
    def evaluator(self) -> StreamF1:
        """The evaluator, if there is just one. Its own answers do not check for missing labels."""
        return self._evaluator(None)

    @property
    def evaluators(self) -> Mapping[Any, StreamF1]:
        """The evaluators, by name."""
        return MappingProxyType(self._evaluators)

    @property
    def n_pending(self) -> int:
        """The number of scores that wait for a label."""
        return self._join.tallies.pending

    @property
    def counts(self) -> JoinCounts:
        """Where every event so far is."""
        return self._join.tallies.counts()

    def score(
        self,
        id: Id,
        y_score: SupportsFloat,
        time: Time | None = None,
        weight: float = 1.0,
        blocked: bool = False,
        *,
        model: str | None = None,
    ) -> None:
        """Add a score. Of repeats for one id and model, the first counts.

        `blocked` says that the row was stopped, so that no label is to be expected. `model`
        names the evaluator, if there are several.
        """
        try:
            number = self._numbers[model] if model in self._numbers else self._number(model)
            self._join.score(id, y_score, time, weight, blocked, number)
        except (TypeError, ValueError):
            self._join.tallies.refused += 1
            raise

    def label(self, id: Id, y_true: object, time: Time | None = None) -> None:
        """Add the label for all of an id's scores, before or after them. The latest one counts."""
        try:
            self._join.label(id, y_true, time)
        except (TypeError, ValueError):
            self._join.tallies.refused += 1
            raise

    def advance(self, time: Time) -> None:
        """Move the clock forward while no events come, so that rows mature or expire."""
        self._join.advance(time)

    def result(self, model: str | None = None) -> JoinResult:
        """Return the best and the deployed outcome, unless flagged rows largely lack labels."""
        evaluator, number = self._evaluator(model), self._number(model)
        target, reach = self._join.targets[number], self._join.reach(number)
        epoch = datetime.fromtimestamp(0, UTC)
        up_to = epoch + timedelta(microseconds=reach) if reach > -math.inf else None
        if problem := target.coverage.problem():
            return JoinResult(None, None, problem, up_to)
        return JoinResult(evaluator.best(), evaluator.at(), None, up_to)

    def __repr__(self) -> str:
        return f"<DelayedLabels with {self.counts!r}>"

    def _number(self, model: str | None) -> int:
        if model is None and len(self._numbers) == 1:
            return 0
        if model not in self._numbers:
            raise ValueError(f"model must be one of {list(self._numbers)}, not {model!r}")
        return self._numbers[model]

    def _evaluator(self, model: str | None) -> StreamF1:
        return list(self._evaluators.values())[self._number(model)]

    def _export(self) -> State:
        join = self._join
        models = [
            {"name": name, "evaluator": evaluator._export(), **target.export()}
            for (name, evaluator), target in zip(
                self._evaluators.items(), join.targets, strict=True
            )
        ]
        return {
            "kind": self._KIND,
            "settings": self._settings,
            "models": models,
            **export_join(join),
        }

    def _restore(self, state: State) -> None:
        named = {
            model["name"]: StreamF1._from_state(model["evaluator"]) for model in state["models"]
        }
        settings = state["settings"] | {
            "timeout": timedelta(microseconds=state["settings"]["timeout"])
        }
        DelayedLabels.__init__(self, named.get(None, named), **settings)
        for target, model in zip(self._join.targets, state["models"], strict=True):
            target.restore(model)
        restore_join(self._join, state)


def _by_name(given: object) -> dict[str | None, StreamF1]:
    if isinstance(given, StreamF1):
        return {None: given}
    if not isinstance(given, Mapping) or not all(
        isinstance(name, str) and isinstance(each, StreamF1) for name, each in given.items()
    ):
        raise TypeError(f"evaluator must be a StreamF1, or several by name, not {given!r}")
    if not given or len(set(map(id, given.values()))) < len(given):
        raise ValueError("give at least one evaluator, and a separate one for each name")
    return dict(given)


def _agree(evaluators: list[StreamF1]) -> Labels:
    """Give the evaluators one set of labels, and tell them that their rows will have times."""
    labels = evaluators[0]._mode.labels
    for evaluator in evaluators:
        labels = labels.merged(evaluator._mode.labels)
        if evaluator._mode.clock is not None:
            evaluator._mode.clock.check(0.0)
    for evaluator in evaluators:
        evaluator._mode.labels = labels
        if evaluator._mode.clock is not None:
            evaluator._mode.clock.accept(0.0)
    return labels
