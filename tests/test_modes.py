"""One harness: every mode beside the oracle after every row, saved and merged along the way."""

import copy
import math
import pickle
import random

import numpy as np
import oracle
import pytest
from invariants import check_tree, shrink_nodes
from modes import MODES, Model
from streams import STREAMS, generate

from streamf1 import StreamF1

RESTORERS = [
    lambda m: StreamF1.from_bytes(m.to_bytes()),
    lambda m: pickle.loads(pickle.dumps(m)),
    copy.deepcopy,
]


def assert_matches(m, model, rng):
    rows = model.rows()
    assert (m.n, m.n_late) == (len(rows), model.n_late)
    # Decay may drop a share of a class that no longer matters.
    lost = 1e-9 if model.half_life else 0
    threshold = rng.choice(rows)[1] if rows else 0
    assert (m.at().threshold, m.at(threshold).threshold >= threshold) == (m.threshold, True)
    for outcome in (m.best(), m.at(), m.at(threshold), m.at(threshold, strict=True)):
        oracle.assert_counts(outcome, rows, lost)
    curve = m.curve()
    if len(curve):
        index = rng.randrange(len(curve))
        assert curve.tp[index] == pytest.approx(m.at(curve.threshold[index]).tp, rel=1e-12, abs=0)
    if model.max_bins:
        assert len(curve) <= model.max_bins
        best = oracle.best(rows)[1]
        assert best is None or -1e-9 <= best - m.best().f1 <= m.error_bound + 1e-9
    else:
        oracle.assert_best(m.best(), rows, lost=lost)
        assert m.error_bound == 0


def arrivals(stream, n, weights, rng):
    """Rows with times that repeat, come late, and come too late."""
    labels, scores = generate(stream, n, seed=5)
    for row in range(n):
        time = row // 2 - rng.choice([0, 0, 0, 0, 3, 11, 19, 20, 45])
        yield bool(labels[row]) or row % 17 == 0, float(scores[row]), rng.choice(weights), time


def with_time(model, row):
    return row if model.is_timed else row[:3]


def feed(evaluators, model, rows):
    for m in evaluators:
        if len(rows) == 1:
            m.update(*with_time(model, rows[0]))
        else:
            m.update_many(*with_time(model, list(zip(*rows, strict=True))))
    for row in rows:
        model.update(*row)


@pytest.mark.parametrize("weights", [[1], [0, 1, 3, 0.1, 1e-3, 1e6]], ids=["unit", "mixed"])
@pytest.mark.parametrize("stream", STREAMS)
@pytest.mark.parametrize("mode", MODES)
def test_every_row(mode, stream, weights):
    rng = random.Random(f"{mode} {stream} {weights}")
    settings = {**MODES[mode], "threshold": 0.37}
    model, original, restored = Model(**MODES[mode]), StreamF1(**settings), StreamF1(**settings)
    both = [shrink_nodes(original), restored]
    pending = list(arrivals(stream, 130, weights, rng))
    while pending:
        chance = rng.random()
        if chance < 0.06:
            both[1] = rng.choice(RESTORERS)(both[1])
        elif chance < 0.1 and model.can_merge:
            other, other_model = StreamF1(**settings), Model(**MODES[mode])
            feed([other], other_model, [pending.pop(rng.randrange(len(pending)))])
            before = other.to_bytes()
            for m in both:
                m.merge(other)
            model.merge(other_model)
            assert other.to_bytes() == before
        elif chance < 0.12 and model.is_timed:
            model.advance(pending[0][3] + 5)
            for m in both:
                m.advance(pending[0][3] + 5)
        elif chance < 0.22 and model.can_revert and model.seen:
            row = rng.choice(model.seen[-20:])
            for m in both:
                m.revert(*with_time(model, row))
            if model.is_timed:
                model.seen.remove(row)
            else:
                model.seen = [seen for seen in model.seen if seen is not row]
        else:
            count = rng.choice([1] * 9 + [6])
            feed(both, model, pending[:count])
            del pending[:count]
        assert_matches(original, model, rng)
        assert (original.best(), original.at()) == (both[1].best(), both[1].at())
    check_tree(original)


@pytest.mark.parametrize("weights", [[1], [0, 1, 0.1, 1e6]], ids=["unit", "mixed"])
@pytest.mark.parametrize("mode", MODES)
def test_large_batches_and_trace(mode, weights):
    rng = random.Random(mode)
    model, m, traced = Model(**MODES[mode]), StreamF1(**MODES[mode]), StreamF1(**MODES[mode])
    rows = [(y, s, w, time / 8) for y, s, w, time in arrivals("balanced", 1000, weights, rng)]
    if not model.is_timed and model.half_life:
        rows = rows[:440]  # beyond this, the oldest weights are too small for floats
    for start, end in [(0, 10), (10, 430), (430, 431), (431, 1000)]:
        feed([m], model, rows[start:end])
        assert_matches(m, model, rng)
    trace = traced.trace(*with_time(model, list(zip(*rows, strict=True))))
    assert_matches(traced, model, rng)
    assert (trace.f1[-1], trace.threshold[-1]) == (traced.best().f1, traced.best().threshold)


@pytest.mark.parametrize("mode", [mode for mode in MODES if Model(**MODES[mode]).can_merge])
def test_shards_merge_in_any_order(mode):
    rng = random.Random(mode)
    rows = list(arrivals("drift", 400, [1, 2], rng))
    for _ in range(4):
        shards = []
        for part in np.split(np.arange(400), sorted(rng.sample(range(1, 400), 3))):
            shards.append((StreamF1(**MODES[mode]), Model(**MODES[mode])))
            feed([shards[-1][0]], shards[-1][1], [rows[row] for row in part])
        rng.shuffle(shards)
        m, model = StreamF1(**MODES[mode]), Model(**MODES[mode])
        for shard, shard_model in shards:
            m.merge(shard)
            model.merge(shard_model)
        assert_matches(m, model, rng)
    n = m.n
    m.merge(m)
    assert m.n == 2 * n


@pytest.mark.parametrize("stream", STREAMS)
@pytest.mark.parametrize("settings", [{"window": 300}, {"half_life": 20}], ids=str)
def test_a_long_run_stays_exact_and_restores_bit_for_bit(settings, stream):
    labels, scores = generate(stream, 3000, seed=6)
    weights = 10 ** np.random.default_rng(0).uniform(-3, 9, 3000)
    m, model = StreamF1(**settings), Model(**settings)
    for part in np.split(np.arange(3000), 6):
        restored = copy.deepcopy(m)
        ours, theirs = (e.trace(labels[part], scores[part], weights[part]) for e in (m, restored))
        np.testing.assert_array_equal([ours.threshold, ours.f1], [theirs.threshold, theirs.f1])
        feed([], model, [(labels[row], scores[row], weights[row], 0) for row in part])
    assert_matches(m, model, random.Random(0))


def test_weights_that_keep_shrinking_through_a_window():
    labels, scores = generate("ties", 900)
    m, model = StreamF1(window=60), Model(window=60)
    for row in range(900):
        feed([m], model, [(labels[row], round(scores[row], 1), math.pi * 0.8**row, 0)])
    assert_matches(m, model, random.Random(0))
