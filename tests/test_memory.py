"""Memory follows the distinct scores held."""

import tracemalloc

import numpy as np
import pytest
from modes import MODES, Model
from streams import generate

from streamf1 import StreamF1


@pytest.fixture
def allocated():
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()


@pytest.mark.parametrize("stream", ["balanced", "rising"])
def test_repeats_are_free_and_reverted_scores_are_freed(stream, allocated):
    rows = list(zip(*(column.tolist() for column in generate(stream, 4000)), strict=True))
    m = StreamF1()
    sizes = [allocated()]
    for method in (m.update, m.update, m.revert, m.revert):
        for row in rows:
            method(*row)
        sizes.append(allocated())
    empty, once, twice, _, emptied = sizes
    assert once - empty > 24 * len(rows)
    assert twice - once < 2000
    assert emptied - empty < 0.05 * (once - empty)


@pytest.mark.parametrize("stream", ["balanced", "rising"])
@pytest.mark.parametrize("mode", sorted(set(MODES) - {"plain"}))
def test_memory_is_flat(mode, stream, allocated):
    labels, scores = generate(stream, 2560)
    weights, times = np.arange(2560) % 2, np.arange(2560) - np.arange(2560) % 3 * 2
    columns = [labels, scores, weights, times][: 3 + Model(**MODES[mode]).is_timed]
    m, sizes = StreamF1(**MODES[mode]), np.zeros(40)
    for step in range(40):
        m.trace(*(column[64 * step : 64 * (step + 1)] for column in columns))
        sizes[step] = allocated()
    assert sizes[30:].max() - sizes[:10].max() < 8 * 1000
