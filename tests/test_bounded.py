"""What `max_bins` guarantees."""

import copy
import math
import sys

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from streams import STREAMS, generate

from streamf1 import StreamF1, best_f1
from streamf1._counting.grid import MAX_DROPPED_BITS, Grid

EXTREMES = [sys.float_info.max, 5e-324, 0.5, 1.0, 1 - 2**-53, 2.0]
scores = (
    st.floats(allow_nan=False, allow_infinity=False)
    | st.floats(0, 1)
    | st.sampled_from(EXTREMES + [-score for score in EXTREMES])
).map(lambda score: score + 0.0)


@given(st.lists(scores, min_size=2, max_size=9), scores)
def test_grids_nest_and_keep_order(values, deployed):
    edges = values = sorted(values)
    for bits in range(MAX_DROPPED_BITS + 1):
        grid = Grid(bits, deployed)
        finer, edges = edges, [grid.floor(value) for value in values]
        assert edges == sorted(edges) == [grid.floor(edge) for edge in finer]
        for value, edge in zip(values, edges, strict=True):
            above = grid.ceil(value)
            assert -math.inf < edge <= value <= above
            assert (edge >= deployed) == (value >= deployed)
            assert above == math.inf or grid.floor(above) == above
            assert above == value or grid.floor(math.nextafter(above, -math.inf)) == edge


@given(st.lists(st.tuples(st.booleans(), scores, st.just(1)), min_size=30, max_size=60))
def test_any_scores_fit_the_smallest_limit(rows):
    m = StreamF1(max_bins=16)
    for row in rows:
        m.update(*row)
    assert len(m.curve()) <= 16
    oracle.assert_counts(m.best(), rows)
    assert not float(oracle.best(rows)[1] or 0) > m.best().f1 + m.error_bound


def test_exact_until_the_limit():
    labels, values = generate("balanced", 101)
    m = StreamF1(max_bins=100)
    m.trace(np.tile(labels[:100], 3), np.tile(values[:100], 3))
    assert (m.curve().threshold.tolist(), m.error_bound) == (sorted(values[:100]), 0)
    m.update(labels[100], values[100])
    assert len(m.curve()) <= 100


@pytest.mark.parametrize("stream", STREAMS)
def test_neither_order_nor_sharding_matters(stream):
    labels, values = generate(stream, 4000)
    whole, by_row, merged = (StreamF1(max_bins=512) for _ in range(3))
    whole.update_many(labels, values)
    by_row.trace(labels[::-1], values[::-1])
    for part in np.split(np.random.default_rng(0).permutation(4000), [10, 600, 3000]):
        shard = StreamF1(max_bins=512)
        shard.update_many(labels[part], values[part])
        merged.merge(shard)
    assert whole.to_bytes() == by_row.to_bytes() == merged.to_bytes()
    assert 0 <= best_f1(labels, values).f1 - whole.best().f1 <= whole.error_bound < 0.1


def test_many_rows_with_one_score_cost_no_bound():
    m = StreamF1(max_bins=64)
    m.update_many([1, 0] * 500 + [0] * 300, [0.9] * 1000 + [*np.linspace(0, 0.1, 300)])
    assert (m.best().f1, m.error_bound) == (2 / 3, 0)
    m.update(1, 0.90001)
    assert m.error_bound > 0.3


def test_resolution_returns_after_a_burst_has_faded():
    rng = np.random.default_rng(0)
    m = StreamF1(half_life=10, max_bins=200)
    m.trace(rng.random(400) < 0.5, 10 ** rng.uniform(-200, 200, 400))
    values = rng.choice([0.61, 0.62, 0.63], 2000)
    for part in np.split(values, 20):
        restored = copy.deepcopy(m)
        for evaluator in (m, restored):
            evaluator.trace(part > 0.615, part)
        assert m.to_bytes() == restored.to_bytes()
    assert (m.best().threshold, m.best().f1, m.error_bound) == (0.62, 1, 0)
