"""Keeps the threshold with the best F-beta, for one beta."""

import math
from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from streamf1._counting.cells import NEG, POS
from streamf1._counting.cut import Cut
from streamf1._counting.search import Search
from streamf1._counting.tree import Tree

# A handful of rounds is usual. The limit stops fractional weights from circling among
# thresholds whose F-beta differs only by rounding.
_MAX_ROUNDS: Final = 1000


@final
@mypyc_attr(acyclic=True)
class Best:
    def __init__(self, tree: Tree, beta: float, first_guess: float) -> None:
        self._tree = tree
        self._cut = Cut(first_guess)
        self.search = Search(tree, beta, self._cut)
        self._is_current = False
        self.reset()

    def reset(self) -> None:
        """Catch up with a tree that was rebuilt, or with a new beta or threshold."""
        self._tree.measure(self._cut)
        self.search.lead.void()
        self._is_current = False

    def change(self, score: float, side: i64, weight: float, rows: float) -> None:
        """Follow a change to the tree."""
        cut = self._cut
        cut.change(score, side, weight, rows, self._tree.width)
        is_flagged = score >= cut.threshold
        if side == NEG and not is_flagged and rows > 0.0:
            return  # it changes neither the best F-beta nor the slope, and helps no rival
        self._is_current = False
        is_right = is_flagged == (side == POS)
        if is_right != (rows > 0.0):
            self.search.lead.spend(score, side, abs(weight), is_flagged)

    def cut(self) -> Cut:
        cut = self._cut
        if not self._is_current:
            for _ in range(i64(_MAX_ROUNDS)):
                rival = self.search.find_rival() if cut.total(POS) > 0.0 else math.inf
                if rival == cut.threshold:
                    break
                cut.threshold = rival
                self.reset()
            self._is_current = True
        return cut
