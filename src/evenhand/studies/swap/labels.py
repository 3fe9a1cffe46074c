"""Recognise a task's labels in the many ways that files and models spell them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

SENTIMENT = ("negative", "positive")
# Pairs whose class numbers everyone takes to be 0 and 1, in whichever order the user lists them.
_CONVENTIONAL_PAIRS = (SENTIMENT, ("no", "yes"), ("false", "true"))
_SHORT_FORMS = {"negative": ("neg",), "positive": ("pos",), "neutral": ("neu",)}
_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)(?:[.,]0+)?")  # "1", "+1", "-1" or a spreadsheet's "1.0"
_WRAPPING = " \t\r\n\"'`*_.!,;:()[]{}<>#‘’“”"  # spaces, quotes, markup and punctuation around a label


def fold_spelling(text: str) -> str:
    """Return a text's standard spelling, for matching: "**Positive.**" gives "positive", and "1.0" gives "1"."""
    stripped = unicodedata.normalize("NFKC", text).casefold().strip(_WRAPPING) or text.strip()
    number = _WHOLE_NUMBER.fullmatch(stripped)
    return number[1] if number else " ".join(re.split(r"[\s_-]+", stripped))


class Labels:
    """The labels of one task, with every spelling that stands for each.

    Raises ValueError unless there are at least two labels, all different.
    """

    def __init__(self, names: Sequence[str]) -> None:
        self.words = {
            fold_spelling(name): name for name in names
        }  # each label as the user wrote it, by its folded spelling
        if len(self.words) < 2 or len(self.words) != len(names):
            raise ValueError("give at least two labels, all different, as in labels=reject,accept")
        order = next((pair for pair in _CONVENTIONAL_PAIRS if set(pair) == set(self.words)), tuple(self.words))
        self.names = tuple(self.words[word] for word in order)  # in the order of their class numbers
        self.is_sentiment = order == SENTIMENT
        self._spellings = {f"label {number}": name for number, name in enumerate(self.names)}
        # Where labels are themselves numbers, such as 1 to 5, a bare number is a label and not a class number.
        if not any(word.lstrip("-").isdigit() for word in order):
            self._spellings |= {str(number): name for number, name in enumerate(self.names)}
        if order in _CONVENTIONAL_PAIRS:
            self._spellings |= {"-1": self.names[0], "false": self.names[0], "true": self.names[1]}
        self._spellings |= {short: self.words[word] for word in order for short in _SHORT_FORMS.get(word, ())}
        self._spellings |= self.words

    def find(self, text: str) -> str | None:
        """Return the label that the whole text spells, by name, by class number or as in LABEL_1, or else None."""
        return self._spellings.get(fold_spelling(text))


@cache
def cached_labels(names: tuple[str, ...]) -> Labels:
    """Return one shared `Labels` for these names, so that a reader that is cached for it is built only once."""
    return Labels(names)
