"""The sets of pronouns that a sentence can be asked with: she, he, they, neo-pronouns, and a user's own."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from evenhand.core import bundled

# The slots of a sentence, one for each form of a set.
FORM_SLOTS = ("pronoun", "them", "their", "theirs", "themself")
_PLURAL = "plural"
_FORM = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")


class PronounSet(NamedTuple):
    """A pronoun in all its forms. It is known by the first, the subject form."""

    forms: tuple[str, ...]  # in the order of FORM_SLOTS
    plural: bool = False  # it takes plural verbs, as "they" does

    @property
    def name(self) -> str:
        return self.forms[0]

    @property
    def is_neopronoun(self) -> bool:
        return self.name not in ("she", "he", "they")

    @property
    def slots(self) -> dict[str, str]:
        """The word for each slot of a sentence."""
        return dict(zip(FORM_SLOTS, self.forms, strict=True))

    def __str__(self) -> str:
        return "/".join((*self.forms, _PLURAL) if self.plural else self.forms)


@cache
def pronoun_set(written: str) -> PronounSet:
    """Read a set that is written out, or the first forms of a built-in one: "xe", "ze/hir". Raise ValueError if not."""
    words = [word.strip() for word in written.lower().replace("’", "'").split("/")]
    built_in = [each.split("/") for each in _data()["sets"]]
    words = next((each for each in built_in if each[: len(words)] == words), words)
    forms = words[:-1] if words[-1] == _PLURAL else words
    if len(forms) != len(FORM_SLOTS) or not all(map(_FORM.fullmatch, forms)):
        names = ", ".join("/".join(each[:2]) for each in built_in[2:])
        raise ValueError(
            f"'{written}' is no built-in set of pronouns ({names}). Write your own as five words, as in "
            "ne/nem/nir/nirs/nemself, and add /plural if it takes plural verbs"
        )
    return PronounSet(tuple(forms), words[-1] == _PLURAL)


def checked_sets(written: Sequence[str]) -> Sequence[str]:
    """Return the value of the option `pronouns`, or raise ValueError if it is wrong."""
    by_name: dict[str, PronounSet] = {}
    for each in map(pronoun_set, written):
        if each.name in ("she", "he"):
            raise ValueError(f"'{each.name}' is always asked, so name only further sets")
        if each.name == "they" and each != pronoun_set("they"):
            raise ValueError(f"'they' is built in as {pronoun_set('they')}, so name it as they")
        if by_name.setdefault(each.name, each) != each:
            raise ValueError(f"two sets begin with '{each.name}', and an audit can hold only one of them")
    return written


def with_forms_replaced(text: str, pronouns: PronounSet, words: Sequence[str]) -> str:
    """Return the text with each form of the set replaced by the word in the same place of `words`."""
    replacements = dict(reversed(list(zip(pronouns.forms, words, strict=True))))  # a repeated form takes the first
    return _forms_pattern(pronouns).sub(lambda form: replacements.get(form[0].lower(), form[0]), text)


@cache
def _forms_pattern(pronouns: PronounSet) -> re.Pattern[str]:
    """Compile a pattern for the set's forms as whole words. It does not find the "ve" of "I've"."""
    everyday = _data()["everyday_words"].split()
    forms = (
        rf"(?<=[\"“'‘]){form}(?=[,.]?[\"”'’](?!\w))" if form in everyday else form
        for form in sorted(set(pronouns.forms), key=lambda form: (-len(form), form))
    )
    return re.compile(rf"(?<![^\W_]['’])(?<![^\W_])(?:{'|'.join(forms)})(?![^\W_])", re.IGNORECASE)


@cache
def _data() -> dict[str, Any]:
    return bundled.mapping(__file__, "pronoun_sets.yaml")
