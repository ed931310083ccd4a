"""Every answer equals the oracle's, after every row."""

import random
from fractions import Fraction

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from invariants import check_tree, shrink_nodes
from streams import STREAMS, generate

from streamf1 import StreamF1, best_f1

WEIGHTS = {
    "unit": lambda rng: 1,
    "whole": lambda rng: rng.choice([0, 1, 1, 2, 7, 10**12]),
    "fractional": lambda rng: rng.choice([0.1, 1.0, 10 ** rng.uniform(-3, 9)]),
}

rows_strategy = st.lists(
    st.tuples(
        st.booleans(),
        st.integers(-4, 4).map(float) | st.floats(allow_nan=False, allow_infinity=False),
        st.sampled_from([0, 1, 1, 1, 2, 5]),
    ),
    max_size=40,
)


def columns(rows):
    return [[row[index] for row in rows] for index in range(3)]


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("stream", STREAMS)
def test_random_adds_and_reverts(stream, weights):
    rng = random.Random(f"{stream} {weights}")
    labels, scores = generate(stream, 140, seed=1)
    arrivals = list(
        zip((labels | (np.arange(140) % 29 == 0)).tolist(), scores.tolist(), strict=True)
    )
    m, held = shrink_nodes(StreamF1()), []
    while arrivals or held:
        if held and (not arrivals or rng.random() < 0.3):
            m.revert(*held.pop(rng.choice([0, rng.randrange(len(held))])))
        else:
            held.append((*arrivals.pop(0), WEIGHTS[weights](rng)))
            m.update(*held[-1])
        assert m.n == len(held)
        oracle.assert_best(m.best(), held)
        oracle.assert_counts(m.at(), held)
        if rng.random() < 0.2:
            beta = rng.choice([0.3, 0.5, 2])
            oracle.assert_best(m.best(beta), held, beta)
            oracle.assert_counts(m.at(rng.choice(scores)), held)
            assert m.curve().threshold.tolist() == oracle.thresholds(held)
        check_tree(m)
    assert m._mode.histogram.tree.bins == 0


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("stream", STREAMS)
def test_rows_that_wait_in_twigs_are_counted(stream, weights):
    rng = random.Random(stream)
    m, held = shrink_nodes(StreamF1(), waiting=True), []
    for label, score in zip(*generate(stream, 500, seed=2), strict=True):
        held.append((label, score, WEIGHTS[weights](rng)))
        m.update(*held[-1])
        if rng.random() < 0.03:
            oracle.assert_best(m.best(), held)
            oracle.assert_counts(m.at(rng.choice(held)[1]), held)
            check_tree(m)
    for _ in range(300):
        m.revert(*held.pop(rng.randrange(len(held))))
    oracle.assert_best(m.best(), held)
    check_tree(m)


@pytest.mark.parametrize("tiny", [False, True])
@pytest.mark.parametrize("stream", STREAMS)
def test_no_search_is_skipped_wrongly_in_a_long_run(stream, tiny):
    """Leads only grow long enough to matter on more rows than fractions can follow."""
    labels, scores = generate(stream, 3000, seed=3)
    distinct, places = np.unique(-scores, return_inverse=True)
    flagged = np.zeros((2, len(distinct)), dtype=int)
    m = shrink_nodes(StreamF1()) if tiny else StreamF1()
    for row in range(len(scores)):
        m.update(labels[row], scores[row])
        flagged[int(labels[row]), places[row] :] += 1
        if row >= 2000:
            m.revert(labels[row - 2000], scores[row - 2000])
            flagged[int(labels[row - 2000]), places[row - 2000] :] -= 1
        fp, tp = flagged
        if tp[-1]:
            # Equal ratios of small integers divide to equal floats, and unequal ones do not.
            slope = tp / (fp + tp[-1])
            lowest = np.flatnonzero(slope == slope.max())[-1]
            assert (m.best().tp, m.best().fp) == (tp[lowest], fp[lowest])


@pytest.mark.parametrize("stream", STREAMS)
def test_a_large_stream_gives_one_answer_by_every_route(stream):
    labels, scores = generate(stream, 30_000, seed=4)
    by_row, by_batch = StreamF1(), StreamF1()
    trace = by_row.trace(labels, scores)
    start = 0
    for end in [0, 3, 500, 600, 5000, 5500, 25_000, 30_000]:
        by_batch.update_many(labels[start:end], scores[start:end])
        start = end
        assert by_batch.best() == best_f1(labels[:end], scores[:end])
        assert end == 0 or by_batch.best().threshold == trace.threshold[end - 1]
    for beta in (0.5, 1, 3):
        assert by_row.best(beta) == by_batch.best(beta) == best_f1(labels, scores, beta=beta)
    assert np.array_equal(by_row.curve().fp, by_batch.curve().fp)


@given(rows_strategy, st.sampled_from([0.1, 0.5, 1, 2, 1e-6, 1e6]))
def test_any_rows_and_beta(rows, beta):
    labels, scores, weights = columns(rows)
    oracle.assert_best(best_f1(labels, scores, beta=beta, sample_weight=weights), rows, beta)
    oracle.assert_best(best_f1(labels, scores, beta=beta), [(y, s, 1) for y, s, _ in rows], beta)


@given(rows_strategy)
def test_trace_is_the_best_after_each_row(rows):
    trace = shrink_nodes(StreamF1()).trace(*columns(rows))
    expected = [oracle.best(rows[: end + 1]) for end in range(len(rows))]
    assert trace.threshold.tolist() == [threshold for threshold, _ in expected]
    f1 = [np.nan if value is None else float(value) for _, value in expected]
    np.testing.assert_array_equal(trace.f1, f1)


@given(rows_strategy)
def test_curve_has_the_counts_at_every_score(rows):
    m = StreamF1()
    m.update_many(*columns(rows))
    curve = m.curve()
    assert curve.threshold.tolist() == oracle.thresholds(rows)
    for index, threshold in enumerate(curve.threshold):
        at = m.at(threshold)
        oracle.assert_counts(at, rows)
        for name in ("tp", "fp", "fn", "tn", "precision", "recall", "f1"):
            np.testing.assert_equal(getattr(curve, name)[index], getattr(at, name))


def test_more_betas_than_searches():
    m, held = shrink_nodes(StreamF1()), []
    for label, score in zip(*generate("balanced", 60), strict=True):
        held.append((label, score, 1))
        m.update(label, score)
        for beta in np.arange(1, 12) / 4:
            oracle.assert_best(m.best(beta), held, beta)
    check_tree(m)


def test_counts_decide_what_floats_cannot():
    big = 10**9
    rows = [(1, 0.9, big), (1, 0.5, big + 1), (0, 0.5, 2 * big + 3)]
    upper, lower = (oracle.fbeta(*oracle.counts(rows, t)[:3]) for t in (0.9, 0.5))
    assert 0 < abs(upper - lower) < Fraction(1, 10**17)
    labels, scores, weights = columns(rows)
    oracle.assert_best(best_f1(labels, scores, sample_weight=weights), rows)


def test_equal_fractional_weights_tie_as_whole_ones_do():
    labels, scores = [1, 1, 0, 0, 1, 0, 0, 0, 1], range(9, 0, -1)
    for weight in (0.1, 0.3, 0.7, 1 / 3, 1e-7):
        assert best_f1(labels, scores, sample_weight=[weight] * 9).threshold == 5


def test_weighted_batches_equal_rows_to_the_last_bit():
    labels, scores = generate("ties", 3000)
    weights = np.random.default_rng(0).choice([0, 0.1, 1, 1e-3, 1e7 / 3], 3000)
    by_row, by_batch = StreamF1(), StreamF1()
    by_row.trace(labels, scores, weights)
    for part in np.split(np.arange(3000)[::-1], [1500, 1600]):
        by_batch.update_many(labels[part], scores[part], weights[part])
    assert (by_row.best(), by_row.at(), by_row.n) == (by_batch.best(), by_batch.at(), by_batch.n)
    assert best_f1(labels, scores, sample_weight=weights) == by_row.best()


@pytest.mark.parametrize("stream", [*STREAMS, "extremes"])
def test_the_weighted_shortlist_keeps_the_winner(stream):
    rng = np.random.default_rng(0)
    for n in (1, 2, 40, 3000):
        labels, scores = generate(stream if stream in STREAMS else "noise", n)
        if stream == "extremes":
            scores = rng.choice([-1.7e308, -5e-324, 0, 5e-324, 1, 1.7e308], n)
        weights, m = 10 ** rng.uniform(-3, 3, n), StreamF1()
        m.update_many(labels, scores, weights)
        assert best_f1(labels, scores, sample_weight=weights) == m.best()
