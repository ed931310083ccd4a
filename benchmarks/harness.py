"""Timing, and the table that the benchmarks print."""

import gc
import statistics
import time
from dataclasses import dataclass

import numpy as np
from streams import STREAMS, generate

SEED = time.time_ns() % 2**32  # fresh on every run, so that nothing is tuned to the data
SIZES = 10**4, 10**6, 10**7  # small, usual, and ten times that


def rows(stream, n):
    return generate(stream, n, SEED)


def as_lists(columns):
    return [column.tolist() for column in columns]


def race(*contenders, repeat=3):
    """Run the contenders in turn; return each one's shortest time, and each one's answer."""
    times = [[] for _ in contenders]
    answers = [None] * len(contenders)
    for _ in range(repeat):
        for index, contender in enumerate(contenders):
            answers[index] = None
            gc.collect()
            start = time.perf_counter()
            answers[index] = contender()
            times[index].append(time.perf_counter() - start)
    return [min(taken) for taken in times], answers


def reference_f1(labels, scores, weights=1.0):
    """The best F1 by a full sort, with none of streamf1's code. With no positives it is NaN."""
    if not labels.any():
        return np.nan
    order = np.argsort(-scores)
    weights = np.broadcast_to(weights, len(order))[order]
    tp, flagged = np.cumsum(labels[order] * weights), np.cumsum(weights)
    is_last = np.append(np.diff(scores[order]) != 0, True)
    return (2 * tp / (flagged + tp[-1]))[is_last].max()


def check(actual, expected):
    is_right = np.isclose(actual, expected, rtol=0, atol=1e-9, equal_nan=True)
    assert is_right, f"wrong answer: {actual} and not {expected}"


def show_time(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-9:.3g} ns"


def show_size(n):
    return f"{n:.0e}".replace("e+0", "e") if n >= 1000 else str(n)


@dataclass
class Figure:
    work: str
    result: str
    target: str = ""
    is_met: bool = True

    def __str__(self):
        return f"| {self.work} | {self.result} | {self.target}{'' if self.is_met else ' MISSED'} |"


def speedup(work, peer, times, target=0, each=0):
    """Sum up {case: (our time, the peer's time)} by geometric means, and name the worst case.

    `target` is the speed-up that the mean must reach, and `each` the one for every case.
    """
    ours, theirs = map(statistics.geometric_mean, zip(*times.values(), strict=True))
    ratios = {case: their / our for case, (our, their) in times.items()}
    worst = min(ratios, key=ratios.get)
    result = f"{show_time(ours)}; {peer} {show_time(theirs)}: **{theirs / ours:.2f}x**"
    if len(times) > 1:
        result += f" ({worst}: {ratios[worst]:.2f}x)"
    goals = [f"{target:.3g}x"] * bool(target) + [f"each {each:.3g}x"] * bool(each)
    is_met = theirs / ours >= target and ratios[worst] >= each
    return Figure(work, result, ", ".join(goals), is_met)


def ceiling(work, values, limit=None, show="{:.3g}".format):
    """Sum up {case: value} by its highest."""
    worst = max(values, key=values.get)
    result = f"**{show(values[worst])}**" + f" ({worst})" * (len(values) > 1)
    target = "" if limit is None else f"at most {show(limit)}"
    return Figure(work, result, target, limit is None or values[worst] <= limit)


def by_size(measure, sizes=SIZES):
    """Time work that has no peer. `measure(n)` gives {work: seconds}.

    In the last step, time may grow with the rows to the power 1.3, which leaves room for a sort.
    """
    measured, limit = list(map(measure, sizes)), (sizes[-1] / sizes[-2]) ** 1.3
    for work in measured[0]:
        times = [taken[work] for taken in measured]
        growth = times[-1] / times[-2]
        yield Figure(
            f"{work}; {', '.join(map(show_size, sizes))} rows",
            f"{', '.join(map(show_time, times))}: **{growth:.1f}x**",
            f"at most {limit:.2g}x",
            growth <= limit,
        )


def per_stream(measure, *arguments):
    return {stream: measure(stream, *arguments) for stream in STREAMS}
