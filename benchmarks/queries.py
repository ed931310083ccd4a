"""Every other question and operation, on an evaluator that already holds the rows."""

import copy

import numpy as np
from harness import SIZES, as_lists, by_size, check, race, reference_f1, rows
from modes import filled

from streamf1 import StreamF1

CALLS = 2000


def single_calls(n):
    columns = rows("bursts", n)
    m = filled(columns)
    picked = np.random.default_rng(0).choice(n, CALLS, replace=False)
    labels, scores = as_lists(column[picked] for column in columns)

    def revert_and_update():
        for label, score in zip(labels, scores, strict=True):
            m.revert(label, score)
            m.update(label, score)
            f1 = m.best().f1
        return f1

    times, (outcomes, f1) = race(lambda: [m.at(score) for score in scores], revert_and_update)
    check(outcomes[0].tp, np.count_nonzero(columns[0] & (columns[1] >= scores[0])))
    check(f1, reference_f1(*columns))
    work = ["`at(threshold)`", "`revert` + `update` + `best()`"]
    return {name: taken / CALLS for name, taken in zip(work, times, strict=True)}


def whole_passes(n):
    m = filled(rows("bursts", n))
    data = m.to_bytes()
    # Each question goes to a fresh curve, which has cached nothing.
    questions = {
        "at_precision": [0.5],
        "at_recall": [0.5],
        "at_fpr": [0.01],
        "at_alert_rate": [0.01],
        "cheapest": [1, 20],
        "gains": [],
        "near_best": [0.01],
    }
    work = {
        f"`curve().{name}`": lambda name=name: getattr(m.curve(), name)(*questions[name])
        for name in questions
    } | {
        "`curve()`": m.curve,
        "`to_bytes`": m.to_bytes,
        "`from_bytes`": lambda: StreamF1.from_bytes(data),
        "`copy` + the first `best(beta)`": lambda: copy.copy(m).best(2),
    }
    times, (precise, sensitive, quiet, rare, *_, restored, best) = race(*work.values(), repeat=2)
    assert min(precise.precision, sensitive.recall) >= 0.5
    assert max(quiet.fpr, rare.alert_rate) <= 0.01
    assert (restored.best(), best) == (m.best(), m.best(2))
    return dict(zip(work, times, strict=True))


def as_json(n):
    curve = filled(rows("bursts", n)).curve()
    (taken,), (lists,) = race(curve.to_dict, repeat=1)
    check(max(lists["f1"]), curve.best().f1)
    return {"`Curve.to_dict`": taken}


def figures():
    yield from by_size(single_calls)
    # These run at the speed of memory. A table of 1e6 rows still fits the processor's cache.
    yield from by_size(whole_passes, (*SIZES, 3 * 10**7))
    yield from by_size(as_json)
