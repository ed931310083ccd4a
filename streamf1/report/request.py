"""What a report is asked for."""

from dataclasses import dataclass, field

from streamf1.io.layout import Layout
from streamf1.report.periods import Period


@dataclass(frozen=True)
class Request:
    files: list[str]
    layout: Layout
    deployed: list[float] = field(default_factory=list)  # one for each score, or none
    max_bins: int | None = None
    negative_rate: float = 1.0
    thresholds: list[float] = field(default_factory=list)
    strict: bool = False
    # Floors and budgets, by the name of the `Curve` method that meets them.
    limits: dict[str, float] = field(default_factory=dict)
    fp_cost: float | None = None
    fn_cost: float | str | None = None  # a number, or one of the layout's amounts
    amount: str | None = None
    period: Period | None = None
    labels_file: str | None = None
    reference: str | None = None
    reference_negative_rate: float = 1.0

    def deployed_for(self, score_index: int) -> float | None:
        return self.deployed[score_index] if self.deployed else None
