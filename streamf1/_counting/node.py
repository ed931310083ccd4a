"""One node of the tree: a sorted, packed array of cells."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from streamf1._counting.cells import with_room, zeros

# Arrays grow by this many cells. Doubling would waste a third of the memory.
_SPARE: Final = 8
_GROUP: Final = 6

NO_CHILDREN: Final[list[Node]] = []


@final
@mypyc_attr(acyclic=True)
class Node:
    """A leaf has a cell per score. A branch has a cell per child, which totals that child.

    A branch's cell starts with the lowest score that the child may hold, and ends with the
    search's bounds, so its `stride` is longer than a leaf's. A branch of leaves is a twig.
    """

    def __init__(self, cells: vec[float], stride: i64, children: list[Node]) -> None:
        self.cells = cells
        self.stride = stride
        self.size: i64 = len(cells) // stride
        self.children = children
        self.is_leaf = children is NO_CHILDREN
        self.is_twig: bool = not self.is_leaf and children[0].is_leaf
        # Rows that a twig has yet to pass to its leaves, as `score, weight`, with the weight
        # of a negative negated. The twig's parent has counted them already.
        self.queue = vec[float]()
        self.queued: i64 = 0  # floats in use

    def index_of(self, score: float) -> i64:
        """Find the last cell whose score is at most `score`, or -1."""
        # Comparisons are summed, not branched on: nothing is mispredicted, and loads overlap.
        cells = self.cells
        stride = self.stride
        size = self.size
        if size == 0:
            return -1
        groups: i64 = 0
        for index in range(i64(_GROUP - 1), size, _GROUP):
            groups += i64(cells[index * stride] <= score)
        start = count = groups * _GROUP
        for index in range(start, start + _GROUP - 1):
            inside = index if index < size else size - 1
            count += i64(cells[inside * stride] <= score)
        return (count if count < size else size) - 1

    def insert(self, index: i64, score: float) -> None:
        """Open an empty cell for `score`."""
        stride = self.stride
        end = self.size * stride
        if end == len(self.cells):
            self._reserve(self.size + _SPARE)
        cells = self.cells
        start = index * stride
        for at in range(end - 1, start - 1, -1):
            cells[at + stride] = cells[at]
        cells[start] = score
        for at in range(start + 1, start + stride):
            cells[at] = 0.0
        self.size += 1

    def delete(self, index: i64) -> None:
        cells = self.cells
        stride = self.stride
        self.size -= 1
        for at in range(index * stride, self.size * stride):
            cells[at] = cells[at + stride]
        self.trim()

    def trim(self) -> None:
        if len(self.cells) > (self.size + 2 * _SPARE) * self.stride:
            self._reserve(self.size + _SPARE)

    def split(self) -> Node:
        """Move the upper half into a new node. No rows may be waiting."""
        half = self.size // 2
        cells = self.cells[half * self.stride : self.size * self.stride]
        self.cells = self.cells[: half * self.stride]
        self.size = half
        if self.is_leaf:
            return Node(cells, self.stride, NO_CHILDREN)
        self.queue = zeros(len(self.queue) // 4 * 2)
        children = self.children[half:]
        del self.children[half:]
        return Node(cells, self.stride, children)

    def join(self, upper: Node) -> None:
        """Take over everything in the next node up."""
        if len(self.cells) < (self.size + upper.size) * self.stride:
            self._reserve(self.size + upper.size)
        _copy(self.cells, self.size * self.stride, upper.cells, 0, upper.size * self.stride)
        self.size += upper.size
        self.children.extend(upper.children)

    def lengthen_cells(self, extra: i64) -> None:
        """Append `extra` zeros to every cell."""
        stride = self.stride + extra
        cells = zeros(self.size * stride)
        for index in range(self.size):
            _copy(cells, index * stride, self.cells, index * self.stride, self.stride)
        self.cells = cells
        self.stride = stride

    def _reserve(self, capacity: i64) -> None:
        used = self.size * self.stride
        held = self.cells if used == len(self.cells) else self.cells[:used]
        self.cells = with_room(held, capacity * self.stride - used)


def _copy(target: vec[float], at: i64, source: vec[float], start: i64, length: i64) -> None:
    for offset in range(length):
        target[at + offset] = source[start + offset]
