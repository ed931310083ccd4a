"""A B+ tree over distinct scores, with class totals for every subtree."""

from __future__ import annotations

import math
from typing import Final, final

import numpy as np
from librt.vecs import extend, vec
from mypy_extensions import i64, mypyc_attr

from streamf1._counting.cells import (
    NARROW,
    NEG,
    POS,
    WIDE,
    add_cell,
    clear_cell,
    set_mark,
    tally,
    zeros,
)
from streamf1._counting.cut import FLAGGED, PASSED, Cut
from streamf1._counting.node import NO_CHILDREN, Node
from streamf1._counting.table import as_table
from streamf1._types import Floats

# Each search keeps two floats in every branch cell: an upper bound on `tp - slope * fp`
# over the thresholds within that child, and the slope at which the bound holds.
BOUND: Final = 0
BOUND_SLOPE: Final = 1
BOUND_WIDTH: Final = 2

# Once the leaves outgrow the processor's cache, rows wait in twigs and reach them in groups.
_CACHED_FLOATS: Final = 40_000
_QUEUE_PER_COLUMN: Final = 3  # rows, for each leaf and each column of its cells
NEVER: Final = 2**62
# Tables pass to and from the leaves in pieces, because fresh memory costs more than copying.
_LEAVES_AT_ONCE: Final = 128


@final
@mypyc_attr(acyclic=True)
class Tree:
    def __init__(self) -> None:
        self.narrow_leaf_capacity: i64 = 48
        self.wide_leaf_capacity: i64 = 24
        self.branch_capacity: i64 = 24
        self.width: i64 = NARROW
        self.searches: i64 = 0
        self.bins: i64 = 0  # without the rows that are waiting
        self.wait_from_floats: i64 = _CACHED_FLOATS
        self.root = Node(zeros(0), NARROW, NO_CHILDREN)

    def change(self, score: float, side: i64, weight: float, rows: float, unrounded: float) -> None:
        """Add a row, or with negative amounts take a held one away."""
        if rows < 0.0:
            self.wait_from_floats = NEVER  # removals would keep ending the wait
        self._change(self.root, score, side, weight, rows, unrounded)
        root = self.root
        if root.size > self._capacity(root):
            self.root = self._branch([root, root.split()])
            self.root.cells[0] = -math.inf
        elif root.size == 1 and not root.is_leaf:
            self.root = self.enter(root, 0)

    def enter(self, branch: Node, index: i64) -> Node:
        """Return a child, with no rows left waiting in it."""
        child = branch.children[index]
        if child.queued > 0:
            self._deliver(child)
        return child

    def read(self, score: float, column: i64) -> float:
        """Return one column of the cell for `score`, or 0 if there is none."""
        node = self.root
        while not node.is_leaf:
            node = self.enter(node, node.index_of(score))
        at = node.index_of(score) * node.stride
        return node.cells[at + column] if at >= 0 and node.cells[at] == score else 0.0

    def score_below(self, score: float, node: Node) -> float:
        """Return the highest score under `node` that is below `score`, or -inf."""
        for index in range(node.index_of(math.nextafter(score, -math.inf)), i64(-1), -1):
            if node.is_leaf:
                return node.cells[index * node.stride]
            found = self.score_below(score, self.enter(node, index))
            if found != -math.inf:
                return found
        return -math.inf

    def measure(self, cut: Cut) -> None:
        """Total the rows on either side of the cut's threshold."""
        width = self.width
        totals = cut.cells
        clear_cell(totals, FLAGGED, width)
        clear_cell(totals, PASSED, width)
        node = self.root
        while True:
            cells = node.cells
            straddling = i64(-1) if node.is_leaf else node.index_of(cut.threshold)
            for index in range(node.size):
                if index != straddling:
                    at = index * node.stride
                    is_flagged = cells[at] >= cut.threshold if node.is_leaf else index > straddling
                    add_cell(totals, FLAGGED if is_flagged else PASSED, cells, at, width)
            if node.is_leaf:
                return
            node = self.enter(node, straddling)

    def add_search(self) -> i64:
        """Make room for one more search's bounds, and return their distance from the totals."""
        offset = self.searches * BOUND_WIDTH
        self.searches += 1
        self._add_bounds(self.root, self.width + offset)
        return offset

    def table(self) -> Floats:
        """Copy out every leaf cell, lowest score first."""
        leaves = self.leaves()
        table, filled = np.empty((self.bins, self.width)), 0
        for first in range(0, len(leaves), _LEAVES_AT_ONCE):
            cells = vec[float]()
            for leaf in leaves[first : first + _LEAVES_AT_ONCE]:
                cells = extend(cells, leaf.cells[: leaf.size * leaf.stride])
            lines = as_table(cells, self.width)
            table[filled : filled + len(lines)] = lines
            filled += len(lines)
        table.flags.writeable = False
        return table

    def leaves(self) -> list[Node]:
        """Return every leaf, lowest scores first, with no rows left waiting."""
        level = [self.root]
        while not level[0].is_leaf:
            level = [self.enter(node, index) for node in level for index in range(node.size)]
        return level

    def load(self, table: Floats) -> None:
        """Replace the contents with sorted cells of distinct scores."""
        width = self.width = table.shape[1]
        edges, leaves = _even_edges(len(table), self._leaf_capacity()), []
        for first in range(0, len(edges) - 1, _LEAVES_AT_ONCE):
            run = edges[first : first + _LEAVES_AT_ONCE + 1]
            cells = vec[float](table[run[0] : run[-1]].ravel())
            for index in range(len(run) - 1):
                start, end = (run[index] - run[0]) * width, (run[index + 1] - run[0]) * width
                leaves.append(Node(cells[start:end], width, NO_CHILDREN))
        self.plant(leaves)

    def plant(self, leaves: list[Node]) -> None:
        """Replace the contents with these leaves, of which any may be thin or empty."""
        capacity, level = self._leaf_capacity(), leaves[:1]
        for leaf in leaves[1:]:
            lower = level[-1]
            if min(lower.size, leaf.size) * 4 > capacity:
                level.append(leaf)
            else:
                lower.join(leaf)
                if lower.size > capacity:
                    level.append(lower.split())
        self.bins = 0
        for leaf in level:
            leaf.trim()
            self.bins += leaf.size
        while len(level) > 1:
            edges = _even_edges(len(level), self.branch_capacity)
            level = [self._branch(level[edges[i] : edges[i + 1]]) for i in range(len(edges) - 1)]
            level[0].cells[0] = -math.inf
        self.root = level[0]

    def _change(
        self, node: Node, score: float, side: i64, weight: float, rows: float, unrounded: float
    ) -> None:
        if node.is_leaf:
            self._change_leaf(node, score, side, weight, rows, unrounded)
            return
        index = node.index_of(score)
        cells = node.cells
        at = index * node.stride
        tally(cells, at + side, weight, rows, self.width)

        # Only a positive that comes, or a negative that goes, can raise a threshold's gain.
        positives_in = weight if side == POS and rows > 0.0 else 0.0
        negatives_out = -weight if side == NEG and rows < 0.0 else 0.0
        bounds = at + self.width
        while bounds < at + node.stride:
            cells[bounds + BOUND] += positives_in + negatives_out * cells[bounds + BOUND_SLOPE]
            bounds += BOUND_WIDTH

        child = node.children[index]
        if child.is_twig and self.bins * self.width >= self.wait_from_floats:
            self._queue(child, score, weight if side == POS else -weight)
        else:
            self._change(self.enter(node, index), score, side, weight, rows, unrounded)
        capacity = self._capacity(child)
        if child.size > capacity:
            self._split_child(node, index)
        elif child.size * 4 <= capacity:
            self._join_children(node, index - i64(index > 0))

    def _change_leaf(
        self, leaf: Node, score: float, side: i64, weight: float, rows: float, unrounded: float
    ) -> None:
        index = leaf.index_of(score)
        is_new = index < 0 or leaf.cells[index * leaf.stride] != score
        if is_new:
            index += 1
            leaf.insert(index, score)
            self.bins += 1
        cells = leaf.cells
        at = index * leaf.stride
        tally(cells, at + side, weight, rows, self.width)
        if self.width != NARROW:
            set_mark(cells, at + self.width - 1, unrounded, is_new)
        if rows < 0.0 and cells[at + POS] == 0.0 and cells[at + NEG] == 0.0:
            leaf.delete(index)
            self.bins -= 1

    def _queue(self, twig: Node, score: float, signed_weight: float) -> None:
        if twig.queued == 0:
            length = twig.size * self.width * _QUEUE_PER_COLUMN * 2
            if len(twig.queue) != length:
                twig.queue = zeros(length)
        twig.queue[twig.queued] = score
        twig.queue[twig.queued + 1] = signed_weight
        twig.queued += 2
        if twig.queued == len(twig.queue):
            self._deliver(twig)

    def _deliver(self, twig: Node) -> None:
        # The twig may outgrow its capacity here. The next row to pass splits it.
        queue = twig.queue
        for at in range(i64(0), twig.queued, 2):
            score, weight = queue[at], queue[at + 1]
            self._change(twig, score, i64(NEG) - i64(weight > 0.0), abs(weight), 1.0, score)
        twig.queued = 0

    def _capacity(self, node: Node) -> i64:
        return self._leaf_capacity() if node.is_leaf else self.branch_capacity

    def _leaf_capacity(self) -> i64:
        return self.wide_leaf_capacity if self.width == WIDE else self.narrow_leaf_capacity

    def _split_child(self, branch: Node, index: i64) -> None:
        upper = self.enter(branch, index).split()
        branch.children.insert(index + 1, upper)
        branch.insert(index + 1, upper.cells[0])
        self._summarise(branch, index)
        self._summarise(branch, index + 1)

    def _join_children(self, branch: Node, index: i64) -> None:
        lower = self.enter(branch, index)
        lower.join(self.enter(branch, index + 1))
        branch.children.pop(index + 1)
        branch.delete(index + 1)
        if lower.size > self._capacity(lower):
            self._split_child(branch, index)
        else:
            self._summarise(branch, index)

    def _branch(self, children: list[Node]) -> Node:
        stride = self.width + self.searches * BOUND_WIDTH
        branch = Node(zeros(len(children) * stride), stride, children)
        for index in range(branch.size):
            branch.cells[index * stride] = children[index].cells[0]
            self._summarise(branch, index)
        return branch

    def _summarise(self, branch: Node, index: i64) -> None:
        """Total one child afresh, and forget its bounds."""
        cells = branch.cells
        child = branch.children[index]
        source = child.cells
        width = self.width
        at = index * branch.stride
        clear_cell(cells, at, branch.stride)
        for row in range(child.size):
            add_cell(cells, at, source, row * child.stride, width)
        for search in range(self.searches):
            cells[at + width + search * BOUND_WIDTH + BOUND] = math.inf

    def _add_bounds(self, node: Node, offset: i64) -> None:
        if node.is_leaf:
            return
        node.lengthen_cells(BOUND_WIDTH)
        for index in range(node.size):
            node.cells[index * node.stride + offset + BOUND] = math.inf
            self._add_bounds(node.children[index], offset)


def _even_edges(count: int, capacity: int) -> list[int]:
    """Cut `count` items into equal nodes, with some room left so that few split at once."""
    fill = capacity - capacity // 6
    nodes = max(1, (count + fill - 1) // fill)
    return [index * count // nodes for index in range(nodes + 1)]
