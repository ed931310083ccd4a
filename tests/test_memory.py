"""Memory follows the distinct scores held."""

import tracemalloc

import pytest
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
