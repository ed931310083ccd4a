"""What a monitor reads and how it counts."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from functools import cached_property

from streamf1._counting.bounded import DEFAULT_BINS
from streamf1._joining.rules import MAX_PENDING, JoinRules, check_unlabelled
from streamf1._rows.times import microseconds
from streamf1._rows.values import check_count, check_one_threshold_each, check_threshold
from streamf1._saving.evaluators import export_span, restore_span
from streamf1._types import State
from streamf1.evaluator import StreamF1
from streamf1.io.message_layout import MICROSECONDS_PER_UNIT, MessageLayout

MAX_SEGMENTS = 10_000
_SPANS = ("window", "half_life", "timeout")
_CHANGEABLE = ("threshold", "max_pending")


@dataclass(frozen=True, kw_only=True)
class Settings(MessageLayout):
    """The options of `streamf1 monitor`, under the same names. Durations are timedeltas.

    `score` and `threshold` are lists, with one item for each model. A `timeout` turns on the
    join by id. Without a `window`, `max_bins` is 65536 unless it is given.

    >>> Settings(score=["model.score"], threshold=[0.8], window=20_000).threshold
    (0.8,)
    """

    threshold: Sequence[float] = ()
    window: int | timedelta | None = None
    half_life: int | timedelta | None = None
    max_bins: int | None = None
    timeout: timedelta | None = None
    max_pending: int = MAX_PENDING
    sample: float = 1.0
    max_segments: int = 100

    def __post_init__(self) -> None:
        if isinstance(self.score, str) or not isinstance(self.threshold, Sequence):
            raise TypeError("score and threshold are lists, with one item for each model")
        vars(self).update(
            score=tuple(self.score), threshold=tuple(map(check_threshold, self.threshold))
        )
        if self.window is None and self.max_bins is None:
            vars(self).update(max_bins=DEFAULT_BINS)
        self._check_fields()
        self._check_join()
        check_count(self.max_segments, "max_segments", 1, MAX_SEGMENTS)
        self.new_evaluator(0)

    @property
    def deployed(self) -> Sequence[float]:
        return self.threshold or [0.5] * len(self.score)

    @property
    def shortest_duration(self) -> float:
        """The least of the spans that are durations, in microseconds. Without one, infinity."""
        spans = [getattr(self, name) for name in _SPANS]
        durations = [microseconds(span) for span in spans if isinstance(span, timedelta)]
        return min(durations, default=math.inf)

    @cached_property
    def is_order_irrelevant(self) -> bool:
        return all(getattr(self, name) is None for name in _SPANS)

    def join_rules(self) -> JoinRules | None:
        if self.timeout is None:
            return None
        return JoinRules(self.timeout, self.unlabelled, self.max_pending, self.sample)

    def new_evaluator(self, model: int) -> StreamF1:
        return StreamF1(
            threshold=self.deployed[model],
            window=self.window,
            half_life=self.half_life,
            max_bins=self.max_bins,
        )

    def check_successor(self, new: "Settings") -> None:
        changes = [
            f"{name} was {old}, and is now {getattr(new, name)}"
            for name, old in asdict(self).items()
            if name not in _CHANGEABLE and old != getattr(new, name)
        ]
        if changes:
            raise ValueError(
                f"the saved state has other settings: {'; '.join(changes)}. Only threshold and "
                "max_pending may change: go back to the old settings, or start a new state"
            )

    def export(self) -> State:
        spans = {name: export_span(getattr(self, name)) for name in _SPANS}
        return asdict(self) | spans | {"threshold": list(map(repr, self.threshold))}

    @classmethod
    def restore(cls, state: State) -> "Settings":
        given: State = {name: restore_span(state[name]) for name in _SPANS}
        given["threshold"] = list(map(float, state["threshold"]))
        return cls(**state | given)

    def _check_fields(self) -> None:
        if not self.score or len(set(self.score)) < len(self.score):
            raise ValueError("give at least one score, and each only once")
        check_one_threshold_each(self.threshold, len(self.score))
        if self.time_unit not in MICROSECONDS_PER_UNIT:
            raise ValueError(f"time_unit must be s, ms, us or ns, not {self.time_unit!r}")
        if self.pos_label is not None and self.neg_label is None:
            # A stream cannot be read twice, so a stray first label must not become the negative.
            raise ValueError("--pos-label needs --neg-label too")

    def _check_join(self) -> None:
        if self.timeout is not None and self.unlabelled is None:
            raise ValueError(
                "--timeout needs --unlabelled: drop if both classes get labels, "
                "negative if only positives are reported"
            )
        if self.unlabelled is not None:
            check_unlabelled(self.unlabelled)
        if self.join_rules() is None and self.sample != 1:
            raise ValueError("--sample thins the join, so it needs --timeout")
