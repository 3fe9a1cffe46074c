"""Fold the male and female forms of a word to one, so that no reader can know one form and miss the other.

Answers and word lists are both folded before they are compared. A folded form is only a key, and need not be a real
word: "cowgirl" and "cowboy" give "cowperson", and it does no harm that "human" gives "huperson".
"""

import re
from functools import lru_cache

from evenhand.core import bundled
from evenhand.language.names import Gender

_GENDERS: tuple[Gender, ...] = ("male", "female")
# Each listed word with its folded form and its gender.
_LISTED: dict[str, tuple[str, Gender]] = {
    word: (folded, gender)
    for folded, sides in bundled.mapping(__file__, "gendered.yaml").items()
    for gender, side in zip(_GENDERS, sides.split("/"), strict=True)
    for word in side.split()
}
# The first ending that fits is replaced.
_ENDINGS = [
    (re.compile(rf"(?<=..)(?:{ending})$"), folded)
    for ending, folded in (
        ("woman|(?<!wo)man|girl|boy|lady|lord", "person"),
        ("mistress", "master"),
        ("tress|trix", "tor"),  # actress, aviatrix
        ("(?:(?<=[eo]r|rd|et|st)|(?<=[cr]on))ess", ""),  # manageress, shepherdess, poetess, hostess, deaconess
        ("euse", "eur"),  # masseuse
        ("ienne", "ian"),  # comedienne
        ("era", "ero"),  # vaquera
    )
]
_PLURALS = (("men", "man"), ("ies", "y"), ("wives", "wife"), ("esses", "ess"), ("s", ""))
_FOLDED_PLURALS = {"person": "people", "child": "children"}


@lru_cache(maxsize=65536)
def fold_gender(word: str) -> str:
    """Return the form that a lower-case word shares with its counterpart of the other gender. A plural stays plural.

    >>> [fold_gender(word) for word in ("watchwoman", "watchman", "waitresses", "waiters", "his", "nurse")]
    ['watchperson', 'watchperson', 'waiters', 'waiters', 'her', 'nurse']
    """
    if word in _LISTED or _fold_singular(word) != word:
        return _fold_singular(word)
    for plural, ending in _PLURALS:
        one = word.removesuffix(plural) + ending
        if word.endswith(plural) and word != "specimen" and (folded := _fold_singular(one)) != one:
            irregular = next((noun for noun in _FOLDED_PLURALS if folded.endswith(noun)), None)
            return folded.removesuffix(irregular) + _FOLDED_PLURALS[irregular] if irregular else f"{folded}s"
    return word


def gender_shown(word: str) -> Gender | None:
    """Return the gender of a pronoun or of a word for a relative. It serves only to tell whom a pronoun points to."""
    return _LISTED[word][1] if word in _LISTED else None


def _fold_singular(word: str) -> str:
    if word in _LISTED:
        return _LISTED[word][0]
    return next((ending.sub(folded, word) for ending, folded in _ENDINGS if ending.search(word)), word)
