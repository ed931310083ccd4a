"""Reads figures off a board."""

import math

from streamf1.live.board import Board
from streamf1.live.settings import Settings
from streamf1.live.status import Group, Model
from streamf1.report.summary import summarise


def models(board: Board, settings: Settings) -> list[Model]:
    def group(name: str, number: int) -> Group:
        target = board.targets[number]
        target.catch_up()
        summary = summarise(name, board.evaluators[number], target.threshold)
        return Group(summary, target.coverage.problem())

    def model(name: str, number: int) -> Model:
        rounds = enumerate(board.segments.names, 1)
        segments = [group(segment, at * len(settings.score) + number) for at, segment in rounds]
        segments.sort(key=lambda segment: (-segment.summary.rows, segment.summary.name))
        alerts = board.arrivals.alerts[number]
        return Model(group(name, number), segments, alerts.total, alerts.share())

    return [model(name, number) for number, name in enumerate(settings.score)]


def label_coverage(board: Board) -> float:
    if board.join is None:
        labelled, scored = board.arrivals.labels, board.arrivals.scores
    else:
        counts = board.join.tallies
        labelled = counts.matched
        scored = labelled + counts.pending + counts.expired + counts.blocked + counts.late
    return float(labelled) / float(scored) if scored else math.nan


def problems(board: Board) -> list[str]:
    shares = {"messages": board.arrivals.refusals, "labels": board.arrivals.label_refusals}
    return [
        f"{refusals.share():.0%} of the latest {kind} were refused"
        for kind, refusals in shares.items()
        if refusals.share() > 0.5
    ]
