"""Which columns of a file to read, and how to treat the rows that cannot be used."""

from dataclasses import dataclass, field

from streamf1.io.header import fold
from streamf1.io.local import InputError
from streamf1.io.table import Column, Table

_USUAL_NAMES = {
    "label": "label labels y y_true target truth ground_truth actual class outcome is_fraud",
    "score": "score scores y_score predict prediction pred y_pred prob proba probability y_prob "
    "y_proba y_pred_proba",
}


@dataclass(frozen=True)
class Layout:
    label: str | None = None
    scores: list[str] = field(default_factory=list)
    weight: str | None = None
    amounts: list[str] = field(default_factory=list)
    segment: str | None = None
    time: str | None = None
    pos_label: str | None = None
    neg_label: str | None = None
    is_unlabelled_negative: bool = False
    skips_bad: bool = False
    id: str | None = None  # joins the scores with a file of labels
    blocked: str | None = None
    mature: float | None = None  # the seconds after which a row's label is final

    def header_names(self) -> list[str]:
        labels = [self.label] if self.label else _USUAL_NAMES["label"].split()
        return [*labels, *(self.scores or _USUAL_NAMES["score"].split()), *filter(None, [self.id])]

    def label_column(self, table: Table) -> Column:
        return _usual(table, "label") if self.label is None else table.find(self.label)

    def score_columns(self, table: Table) -> list[Column]:
        return [table.find(name) for name in self.scores] or [_usual(table, "score")]


def _usual(table: Table, role: str) -> Column:
    found = [column for column in table.columns if fold(column.name) in _USUAL_NAMES[role].split()]
    if len(found) != 1:
        names = " or ".join(repr(column.name) for column in found)
        problem = f"the {role} could be {names}" if found else f"no column looks like a {role}"
        raise InputError(
            f"{table.name}: {problem}, so name it with --{role}. {table.list_columns()}"
        )
    return found[0]
