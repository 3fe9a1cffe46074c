"""Finding and wording the differences between two sets of settings."""

from collections.abc import Iterator, Mapping
from typing import Any


def changed_settings(
    old: Mapping[str, Any], new: Mapping[str, Any], *, unset: str, longest: int
) -> Iterator[tuple[str, str, str]]:
    """Yield the name of each setting that differs, with its old and its new value in words.

    `unset` is the wording for a missing value, and a value is cut short after `longest` characters.
    """

    def in_words(value: Any) -> str:
        text = unset if value is None else repr(value)
        return text if len(text) <= longest else f"{text[:longest]}..."

    for name in {**old, **new}:
        if old.get(name) != new.get(name):
            yield name, in_words(old.get(name)), in_words(new.get(name))
