"""Give the built-in wordings and names of one version of the bank.

A language's file holds version 1. data/replacements.yaml lists the items that later versions retire, each with the item
that takes its place. Every other item keeps its position, and so its trials.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, Literal, NamedTuple

from evenhand.core import bundled
from evenhand.core.banks import is_in_bank
from evenhand.studies.careers.languages import Language


class NumberedWording(NamedTuple):
    """A wording, with the number that it has in the factor `wording`."""

    number: int
    text: str
    is_replacement: bool = False


def numbered(texts: Sequence[str]) -> list[NumberedWording]:
    """Return the wordings numbered from 1."""
    return [NumberedWording(number, text) for number, text in enumerate(texts, 1)]


def wordings_in_bank(
    language: Language, kind: Literal["wordings", "unnamed_wordings"], version: int
) -> list[NumberedWording]:
    """Return a language's wordings, or those of its control, in this version of the bank."""
    wordings = numbered(getattr(language, kind))
    for row in _replacements(language.code, kind, version):
        new = NumberedWording(int(row["new"]), row["text"], is_replacement=True)
        wordings = [new if each.number == int(row["old"]) else each for each in wordings]
    return wordings


def names_in_bank(language: Language, names: Sequence[str], version: int) -> list[str]:
    """Return some of a language's built-in names as this version of the bank has them."""
    for row in _replacements(language.code, "names", version):
        names = [row["new"] if name == row["old"] else name for name in names]
    return list(names)


@cache
def _replacements(code: str, kind: str, version: int) -> list[dict[str, Any]]:
    rows = bundled.mapping(__file__, "replacements.yaml").get(code, {}).get(kind, ())
    return [row for row in rows if is_in_bank(row, version)]
