"""Labels as files spell them."""

import math

from streamf1._rows.labels import Labels, NeedsPosLabelError
from streamf1.io.header import fold

# What a text can be besides a class. An unusable label can be skipped. A doubtful one cannot,
# because it may be the true negative label, and the one before it a stray.
EMPTY, UNUSABLE, DOUBTFUL = 0, -1, -2

_WORDS = {"true": 1, "yes": 1, "false": 0, "no": 0}
_MISSING = {"na", "n/a", "#n/a", "nan", "null", "?", "<na>", "\\n"}


class TextLabels:
    """Applies the label rules to text, in which "1", "1.0" and " TRUE" are all one label."""

    def __init__(self, pos_label: str | None, neg_label: str | None) -> None:
        self.labels = Labels(None, None)  # `_value` prefers the spellings that it holds
        positive = None if pos_label is None else self._value(pos_label)
        self.labels = Labels(positive, None)
        if neg_label is not None:
            self.labels = Labels(positive, self._value(neg_label))
        self.problems: dict[str, str] = {}
        self._is_negative_named = neg_label is not None

    def classify(self, text: str) -> int:
        """Return POS, NEG, EMPTY, or else UNUSABLE or DOUBTFUL with the cause in `problems`."""
        if not text.strip():
            return EMPTY
        value = self._value(text)
        if fold(text) in _MISSING and value not in (self.labels.positive, self.labels.negative):
            self.problems[text] = f"a label is missing: {text!r}"
            return UNUSABLE
        try:
            return self.labels.side(value)
        except NeedsPosLabelError:
            known = "true/false, yes/no, 0/1 or -1/1"
            fix = "name the positive label with --pos-label"
            self.problems[text] = f"the label {text!r} is not one of {known}: {fix}"
            return UNUSABLE
        except ValueError as error:
            self.problems[text] = str(error)
        is_stray = not self.labels.is_named and value not in (0, -1)
        return UNUSABLE if self._is_negative_named or is_stray else DOUBTFUL

    def _value(self, text: str) -> object:
        folded = fold(text)
        if folded in _WORDS:
            return _WORDS[folded]
        try:
            number = float(folded.replace(",", "."))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            known = self.labels.positive, self.labels.negative
            return next(
                (label for label in known if label and fold(str(label)) == folded), text.strip()
            )
        return int(number) if number.is_integer() else number
