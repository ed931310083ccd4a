"""Whether enough flagged rows have labels for any figure to mean something."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from streamf1._counting.cells import zeros

# Sums, first for the rows that passed and then for those flagged or blocked:
_ROWS: Final = 0
_WEIGHT: Final = 1
_LABELLED: Final = 2  # the same two again, for the labelled rows among them
_REPORTED: Final = 4  # the weight whose label was given, and not assumed to be negative
_FLAGGED: Final = 5
_BLOCKED_ROWS: Final = 10

_MIN_MISSING_ROWS: Final = 10
_MIN_REPORTED_ROWS: Final = 5
_MIN_RELATIVE_COVERAGE: Final = 0.5


@final
@mypyc_attr(acyclic=True)
class Coverage:
    def __init__(self) -> None:
        self.sums = zeros(_BLOCKED_ROWS + 1)

    def add_scored(self, is_flagged: bool, is_blocked: bool, rows: float, weight: float) -> None:
        self._add(_FLAGGED * i64(is_flagged or is_blocked), rows, weight)
        if is_blocked:
            self.sums[_BLOCKED_ROWS] += rows

    def add_labelled(
        self, is_flagged: bool, is_blocked: bool, rows: float, weight: float, is_reported: bool
    ) -> None:
        """Note the labels of rows that were added as scored."""
        at = _FLAGGED * i64(is_flagged or is_blocked)
        self._add(at + _LABELLED, rows, weight)
        if is_reported:
            self.sums[at + _REPORTED] += weight

    def fade(self, factor: float) -> None:
        for at in range(len(self.sums)):
            self.sums[at] *= factor

    def problem(self) -> str | None:
        """Say why nothing can be measured, if so. Labels that miss evenly do no harm."""
        sums = self.sums
        labelled = sums[_FLAGGED + _LABELLED + _ROWS]
        is_all_blocked = labelled == 0.0 and sums[_BLOCKED_ROWS] > 0.0
        flagged, passed = self._share(_FLAGGED), self._share(0)
        is_lopsided = flagged < _MIN_RELATIVE_COVERAGE * passed
        if is_all_blocked or (is_lopsided and sums[_FLAGGED] - labelled >= _MIN_MISSING_ROWS):
            return (
                f"labels cover {flagged:.0%} of the rows that were flagged or blocked, against "
                f"{passed:.0%} of the others. Let a small random share through, and weight it"
            )
        flagged, passed = self._reported_share(_FLAGGED), self._reported_share(0)
        is_enough = passed * sums[_LABELLED + _ROWS] >= _MIN_REPORTED_ROWS
        is_lopsided = flagged < _MIN_RELATIVE_COVERAGE * passed
        if is_lopsided and is_enough and labelled >= _MIN_MISSING_ROWS:
            return (
                f"labels were reported for {flagged:.1%} of the flagged rows, against {passed:.1%} "
                "of the others. Either the scores run backwards, or flagged rows are blocked. "
                "Mark those as blocked, let a small random share through, and weight it"
            )
        return None

    def _add(self, at: i64, rows: float, weight: float) -> None:
        self.sums[at + _ROWS] += rows
        self.sums[at + _WEIGHT] += weight

    def _reported_share(self, at: i64) -> float:
        labelled = self.sums[at + _LABELLED + _WEIGHT]
        return self.sums[at + _REPORTED] / labelled if labelled > 0.0 else 1.0

    def _share(self, at: i64) -> float:
        """Estimate how many rows the labelled ones stand for, which their weights can raise."""
        sums = self.sums
        missing_rows = sums[at + _ROWS] - sums[at + _LABELLED + _ROWS]
        missing_weight = sums[at + _WEIGHT] - sums[at + _LABELLED + _WEIGHT]
        if missing_rows <= 0.0 or missing_weight <= 0.0:
            return 1.0
        usual_weight = missing_weight / missing_rows
        return min(sums[at + _LABELLED + _WEIGHT] / (usual_weight * sums[at + _ROWS]), 1.0)
