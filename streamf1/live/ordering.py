"""Merges lanes by time, so that a backlog is counted as it would have been live."""

import math
from operator import attrgetter

from streamf1.io.messages import Event
from streamf1.live.lane import Lane


def in_time_order(lanes: list[Lane], is_final: bool) -> list[Event]:
    """Release the events that no unread one can precede. A drained lane holds nothing back."""
    clock = max([lane.released_rank for lane in lanes])
    has_moved = True
    while has_moved:
        vouched = max([lane.rank for lane in lanes])
        has_moved = sum([lane.rank_events(clock, vouched, False) for lane in lanes]) > 0
    if is_final:
        for lane in lanes:
            lane.rank_events(clock, vouched, True)
    until = min([math.inf if lane.is_drained else lane.rank for lane in lanes])
    events: list[Event] = []
    for lane in lanes:
        lane.release(until, events)
    if len(lanes) > 1:
        events.sort(key=attrgetter("rank"))
    return events


def in_any_order(lanes: list[Lane]) -> list[Event]:
    events: list[Event] = []
    for lane in lanes:
        events.extend(lane.release_all())
    return events
