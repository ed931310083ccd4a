"""The monitor's whole state: its lanes, its evaluators, and how far it has read."""

import math
import time
from collections.abc import Iterable

from streamf1._rows.times import SECOND
from streamf1._saving.saveable import Saveable
from streamf1._types import State
from streamf1.io.labels import TextLabels
from streamf1.io.messages import BOTH, Decoder
from streamf1.live import history
from streamf1.live.board import Board
from streamf1.live.complaints import Complaints
from streamf1.live.intake import take_lines
from streamf1.live.lane import Lane
from streamf1.live.ordering import in_any_order, in_time_order
from streamf1.live.settings import Settings
from streamf1.live.snapshot import label_coverage, models, problems
from streamf1.live.status import Status

# A step in time needs witnesses if it is over this share of the shortest span, or else an hour.
_LEAP_SHARE = 0.1
_HOUR = 3600 * SECOND


class Monitor(Saveable):
    """Counts JSON messages. A bad one is counted, logged to "streamf1" and passed over.

    >>> monitor = Monitor(Settings(threshold=[0.5]))
    >>> monitor.feed([b'{"score": 0.9, "label": 1}', b'{"score": 0.6, "label": 0}'])
    >>> status = monitor.status()
    >>> status.rows, status.best.threshold, status.deployed.precision
    (2, 0.9, 0.5)
    """

    _KIND = "Monitor"
    _SAVED_ATTRIBUTES = (
        *("_settings", "_labels", "_complaints", "_board"),
        *("_lanes", "_bookmarks", "_origin", "_history"),
    )

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._labels = TextLabels(settings.pos_label, settings.neg_label)
        self._complaints = Complaints()
        self._board = Board(settings, self._complaints.add)
        self._lanes: dict[str, Lane] = {}
        self._bookmarks: State = {}  # by lane: where it stood when the state was saved
        self._origin: State | None = None  # the topics that the bookmarks belong to
        self._history = history.EMPTY

    def feed(self, messages: Iterable[bytes | None]) -> None:
        """Count messages, in the order given. A last one that leaps ahead in time has to wait."""
        if "line" not in self._lanes:
            self._open_lane("line", BOTH).read = 1
        take_lines(self._lanes["line"], messages)
        self._settle()

    def flush(self) -> None:
        """Count what still waits, because no more messages will come."""
        self._settle(is_final=True)

    def status(self) -> Status:
        """Return the figures as they are now. O(n) for n distinct scores held."""
        board, now = self._board, time.time()
        board.flush()
        found = models(board, self._settings)
        overall, join = found[0].overall, board.join
        reach = board.targets[0].latest_score_time if join is None else join.reach(0)
        up_to = reach / SECOND if self._goes_by_time and reach > -math.inf else None
        if overall.summary.rows and not overall.not_measurable:
            best, deployed = overall.summary.best, overall.summary.deployed
            moment = now if up_to is None else up_to
            self._history = history.extended(self._history, moment, best, deployed)
        return Status(
            time=now,
            up_to=up_to,
            models=found,
            is_threshold_assumed=not self._settings.threshold,
            counters=board.arrivals.counts(),
            join=join and join.tallies.counts(),
            label_coverage=label_coverage(board),
            problems=problems(board),
            last_refusal=self._complaints.last_refusal,
            curve=board.evaluators[0].curve(),
            history=self._history,
        )

    @property
    def _goes_by_time(self) -> bool:
        return self._settings.shortest_duration < math.inf

    def _open_lane(self, name: str, role: str) -> Lane:
        settings, by_time = self._settings, self._goes_by_time
        decoder = Decoder(settings, role, self._labels, settings.timeout is not None, by_time)
        lane = Lane(name, decoder, _LEAP_SHARE * settings.shortest_duration if by_time else _HOUR)
        if bookmark := self._bookmarks.get(name):
            lane.read = bookmark["position"]
            lane.rank = lane.released_rank = float(bookmark["rank"])
        self._lanes[name] = lane
        return lane

    def _settle(self, is_final: bool = False) -> None:
        lanes = list(self._lanes.values())
        if self._settings.is_order_irrelevant or not lanes:
            self._board.apply(in_any_order(lanes))
        else:
            self._board.apply(in_time_order(lanes, is_final))

    def _export(self) -> State:
        if "line" in self._lanes:  # what was fed cannot be read again
            self.flush()
        bookmarks = {
            name: {"position": int(lane.position), "rank": repr(lane.released_rank)}
            for name, lane in self._lanes.items()
        }
        return {
            "kind": self._KIND,
            "settings": self._settings.export(),
            "negative": self._labels.labels.negative,
            "origin": self._origin,
            "bookmarks": self._bookmarks | bookmarks,
            "history": self._history,
            **self._board.export(),
        }

    def _restore(self, state: State) -> None:
        Monitor.__init__(self, Settings.restore(state["settings"]))
        self._labels.labels.negative = state["negative"]
        self._origin, self._bookmarks = state["origin"], state["bookmarks"]
        self._history = state["history"]
        self._board.restore(state)

    @classmethod
    def _resume(cls, state: State, settings: Settings) -> "Monitor":
        """Restore under settings that may differ in the ways allowed."""
        if state["kind"] != cls._KIND:
            return cls._from_state(state)
        old = Settings.restore(state["settings"])
        old.check_successor(settings)
        monitor = cls._from_state(state | {"settings": settings.export()})
        if list(old.deployed) != list(settings.deployed):
            monitor._board.forget_flags()
        return monitor
