"""The file join's quick sort, on hashes that differ only in the bits that it gives up."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from streamf1.io.join import _order


@given(st.lists(st.tuples(st.sampled_from([0, 2**40, 2**64 - 8]), *[st.integers(0, 7)] * 2)))
def test_the_order_is_by_hash_then_time_then_place(rows):
    hashes = np.array([high + low for high, low, _ in rows], dtype=np.uint64)
    times = np.array([time for *_, time in rows], dtype=float)
    assert _order(hashes, times).tolist() == np.lexsort((times, hashes)).tolist()
    assert _order(hashes).tolist() == hashes.argsort(kind="stable").tolist()
