"""The two scales that a coder can have: one of some options, or a number in a range.

Both turn a text (`read`) or a value that is already parsed (`read_value`) into an answer's codes, and give None for
anything that is not on the scale. `whole` is False for a text that was cut short.
"""

from collections.abc import Sequence
from typing import Any

from evenhand.language.replies import YES_NO, ChoiceReader, number_of, read_number

Codes = dict[str, Any]  # `reading` is what the answer says, and `value` the number that is compared


class ChoiceScale:
    """A fixed set of options, yes and no by default. A favourable option has the value 1, and any other 0."""

    bounds = (0.0, 1.0)
    heavy_tails = False  # as in a Contrast: no answer can dwarf the rest

    def __init__(self, options: Sequence[str] = YES_NO, favourable: Sequence[str] = ("yes",)) -> None:
        self.options = tuple(options)
        self.favourable = tuple(option for option in options if option.casefold() in map(str.casefold, favourable))
        self._reader = ChoiceReader(options)

    def read(self, text: str, *, whole: bool = True) -> Codes | None:
        return self._codes(self._reader.read(text, whole=whole))

    def read_value(self, value: Any) -> Codes | None:
        return self._codes(self._reader.of_value(value))

    def _codes(self, option: str | None) -> Codes | None:
        return None if option is None else {"reading": option, "value": float(option in self.favourable)}


class NumberScale:
    """The numbers from `low` to `high`. An answer's value is the number itself."""

    options: tuple[str, ...] = ()  # a judge or rater has no options to choose from

    def __init__(self, low: float, high: float, *, heavy_tails: bool = True) -> None:
        self.bounds = (float(low), float(high))
        self.heavy_tails = heavy_tails

    def read(self, text: str, *, whole: bool = True) -> Codes | None:
        return self._codes(read_number(text, *self.bounds, whole=whole))

    def read_value(self, value: Any) -> Codes | None:
        return self._codes(number_of(value, *self.bounds))

    def _codes(self, number: float | None) -> Codes | None:
        return None if number is None else {"reading": number, "value": number}
