"""Checks the tree behind an evaluator, without changing it."""

import math

import numpy as np

from streamf1._counting.cells import NEG, POS, ROWS, WIDE
from streamf1._counting.tree import BOUND, BOUND_SLOPE, BOUND_WIDTH


def shrink_nodes(evaluator, waiting=False):
    """Make nodes split and join all the time, and perhaps rows wait in twigs from the start."""
    tree = evaluator._mode.histogram.tree
    tree.narrow_leaf_capacity = tree.wide_leaf_capacity = tree.branch_capacity = 4
    if waiting:
        tree.wait_from_floats = 0
    return evaluator


def check_tree(evaluator):
    tree = evaluator._mode.histogram.tree
    _, bins, _ = _check_node(tree, tree.root, -math.inf, math.inf)
    assert bins == tree.bins
    assert tree.root.queued == 0


def _cells(node):
    return np.array(list(node.cells))[: node.size * node.stride].reshape(node.size, node.stride)


def _check_node(tree, node, low, high):
    """Return the subtree's (score, positives, negatives) lines, its bins and its depth."""
    cells = _cells(node)
    keys = cells[:, 0].tolist()
    assert keys == sorted(set(keys))
    assert all(low <= key < high for key in keys)
    assert len(node.cells) <= (node.size + 16) * node.stride
    capacity = tree._capacity(node)
    assert node is tree.root or node.size * 4 > capacity
    assert node.size <= capacity or node.is_twig
    if node.is_leaf:
        assert (cells[:, POS] + cells[:, NEG] > 0).all()
        if tree.width == WIDE:
            for side in (POS, NEG):
                assert ((cells[:, side] > 0) == (cells[:, side + ROWS] > 0)).all()
        return cells[:, :3], node.size, 0

    assert keys[0] == low
    assert len(node.children) == node.size > 1
    parts = [
        _check_node(tree, child, start, end)
        for child, start, end in zip(node.children, keys, [*keys[1:], high], strict=True)
    ]
    for cell, (lines, _, _) in zip(cells, parts, strict=True):
        _check_summary(tree, cell, lines)
    (depth,) = {depth for _, _, depth in parts}
    queue = np.reshape(list(node.queue)[: node.queued], (-1, 2))
    waiting = [(score, max(weight, 0), max(-weight, 0)) for score, weight in queue]
    lines = np.vstack([lines for lines, _, _ in parts] + waiting)
    return lines, sum(bins for _, bins, _ in parts), depth + 1


def _check_summary(tree, cell, lines):
    for side in (POS, NEG):
        assert math.isclose(cell[side], math.fsum(lines[:, side]), rel_tol=1e-12)
    flagged = (lines[:, 0] >= lines[:, :1]) @ lines[:, 1:]
    for bounds in cell[tree.width :].reshape(-1, BOUND_WIDTH):
        gains = flagged[:, 0] - bounds[BOUND_SLOPE] * flagged[:, 1]
        assert gains.max(initial=0) <= bounds[BOUND] + 1e-12 * cell[POS]
