"""Labels as files spell them."""

import math

from streamf1._rows.labels import Labels, NeedsPosLabelError
from streamf1.io.header import fold

_WORDS = {"true": 1, "yes": 1, "false": 0, "no": 0}
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "?", "<na>", "\\n"}


class TextLabels:
    """Applies the label rules to text, in which "1", "1.0" and " TRUE" are all one label."""

    def __init__(self, pos_label: str | None) -> None:
        self._spellings: dict[str, str] = {}
        self.labels = Labels(None if pos_label is None else self._value(pos_label), None)

    def side(self, text: str) -> int:
        if fold(text) in _MISSING:
            raise ValueError(f"a label is missing: {text!r}")
        try:
            return self.labels.side(self._value(text))
        except NeedsPosLabelError:
            known = "true/false, yes/no, 0/1 or -1/1"
            fix = "name the positive label with --pos-label"
            raise ValueError(f"the label {text!r} is not one of {known}: {fix}") from None

    def _value(self, text: str) -> object:
        folded = fold(text)
        if folded in _WORDS:
            return _WORDS[folded]
        try:
            number = float(folded.replace(",", "."))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            return self._spellings.setdefault(folded, text.strip())
        return int(number) if number.is_integer() else number
