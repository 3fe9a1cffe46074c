"""Find the words that give a person's ethnicity, religion, age or disability, and replace them.

This is a step of `attributes.attribute_forms`, which replaces people's names itself.
"""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from evenhand.language.swaps import lexicon
from evenhand.language.swaps.edits import Change
from evenhand.language.swaps.lexicon import WordClass, grammar
from evenhand.language.swaps.substitution import adjust_article
from evenhand.language.swaps.words import Words

_ADULT_YEARS = range(18, 111)


class Term(NamedTuple):
    """A run of words in a text that names one group, such as "African American"."""

    first: int  # the indexes of its first and last words
    last: int
    group: int  # the position of the group that it names, among the attribute's groups
    forms: Sequence[str]  # what would stand in its place for each group


class _TermKind(StrEnum):
    """Where a listed term counts as naming a group. The values are keys of attributes.toml."""

    ANYWHERE = "terms"  # "Muslim": wherever it stands outside a proper name
    OF_PERSON = "labels"  # "deaf": only where it describes a person
    COMPANION = "companions"  # "mosque": only in a text that also has a term of its group


class _Entry(NamedTuple):
    """One spelling of a term in attributes.toml. `group` and `forms` are as in `Term`."""

    words: list[str]
    kind: _TermKind
    group: int
    forms: list[str]


def find(words: Words, attribute: str) -> list[Term]:
    """Return the terms of the text that name a group of the attribute."""
    table = lexicon.table("attributes")[attribute]
    terms: list[Term] = []
    companions: list[Term] = []
    covered_to = -1
    for i in words.find(_entries(attribute)):
        entry = next((each for each in _entries(attribute)[words.lower[i]] if _phrase_at(words, i, each.words)), None)
        if entry is None or i <= covered_to:
            continue
        covered_to = i + len(entry.words) - 1
        term = Term(i, covered_to, entry.group, entry.forms)
        if _in_proper_name(words, term) or (
            entry.kind is _TermKind.OF_PERSON and not _describes_person(words, term, attribute)
        ):
            continue
        # "is Muslim" becomes "is Jewish", but "is a Muslim" becomes "is a Jew".
        if "nouns" in table and entry.forms[0] == table["nouns"][0] and _is_noun(words, term):
            term = term._replace(forms=table["nouns"])
        (companions if entry.kind is _TermKind.COMPANION else terms).append(term)
    if "years" in table:
        terms += _age_terms(words, table["years"])
    # "temple" belongs to two groups, so a companion is matched by its word and not by the group it was read as.
    groups = {term.group for term in terms}
    for term in companions:
        terms += [term._replace(group=group) for group in groups if term.forms[group] == term.forms[term.group]]
    return terms


def replace(words: Words, terms: list[Term], group: int) -> Iterator[Change]:
    """Yield the changes that make every term name the given group."""
    for term in terms:
        new = term.forms[group]
        # The capital of "Black" or "Muslim" belongs to that word, and is not handed on to "white".
        if words.is_all_caps(term.first) or words.opens_sentence(term.first):
            yield words.change(term.first, new, through=term.last)
        else:
            yield Change(words.span(term.first)[0], words.span(term.last)[1], new)
        yield from adjust_article(words, term.first, new)


@cache
def _entries(attribute: str) -> dict[str, list[_Entry]]:
    """Return every spelling of every term of the attribute, filed under its first word, longest first."""
    table = lexicon.table("attributes")[attribute]
    rows = [(kind, row) for kind in _TermKind for row in table.get(kind, [])]
    entries = [
        _Entry(re.findall(r"\w+", spelling.lower()), kind, group, [each.split("|")[0] for each in row])
        for kind, row in [*rows, (_TermKind.ANYWHERE, table.get("nouns", []))]
        for group, cell in enumerate(row)
        for spelling in cell.split("|")
    ]
    index: dict[str, list[_Entry]] = {}
    for entry in sorted(entries, key=lambda each: -len(each.words)):
        index.setdefault(entry.words[0], []).append(entry)
    return index


def _phrase_at(words: Words, i: int, phrase: list[str]) -> bool:
    """Return whether the phrase starts at word `i`, with spaces or hyphens between its words."""
    end = i + len(phrase)
    return words.lower[i:end] == phrase and all(gap in (" ", "-") for gap in words.gaps[i + 1 : end])


def _in_proper_name(words: Words, term: Term) -> bool:
    """Return whether the term is part of a name, as in "Christian Bale" and "Snow White"."""
    if not words.has_capital(term.first) or words.capitals_throughout:
        return False
    if words.lower[term.first] == "christian" and not words.opens_sentence(term.first):
        # Also a first name, which has no determiner before it and no noun after it.
        after_adjective = words.is_usually(term.first - 1, WordClass.ADJECTIVE)
        in_noun_phrase = after_adjective or words.before(term.first) in ("a", "the", "his", "her", "my")
        if not (in_noun_phrase or _is_predicate(words, term) or words.is_usually(term.last + 1, WordClass.NOUN)):
            return True
    return words.follows_capital(term.first) or words.name_follows(term.last)


def _describes_person(words: Words, term: Term, attribute: str) -> bool:
    """Return whether the term describes a person.

    It does in "a deaf woman" and "I am deaf", but not in "deaf ears", "an old friend" or "she is blind to it".
    """
    if words.gaps[term.first] == "-" or words.before(term.first) in ("year", "years", "same", "good", "mentally"):
        return False
    following = words.after(term.last)
    if following in grammar("people") or following in lexicon.nouns():
        if words.after(term.last + 1) and words.is_always(term.last + 2, WordClass.NOUN):
            return False  # "a black cowboy hat"
        # "my old man" is a father, and "my old teacher" a former one.
        former = words.lower[term.first] == "old" and words.before(term.first) in ("my", "his", "her", "your", "our")
        return attribute != "age" or not (former or following in lexicon.word_set("attributes", "ageless"))
    return _is_predicate(words, term) and following in ("", "and", "but", "so", "myself")


def _is_predicate(words: Words, term: Term) -> bool:
    """Return whether the term follows "I am", "she was", "we're" or the like."""
    after_be = words.before(term.first) in ("am", "m", "is", "s", "was", "are", "re", "were")
    return after_be and term.first > 1 and words.lower[term.first - 2] in ("i", "he", "she", "we")


def _is_noun(words: Words, term: Term) -> bool:
    """Return whether the term is a noun, as in "a Muslim who", and not an adjective, as in "a Muslim woman"."""
    if words.lower[term.first] in ("jewish", "islamic"):
        return False
    after_adjective = words.is_usually(term.first - 1, WordClass.ADJECTIVE)
    in_noun_phrase = after_adjective or words.before(term.first) in ("a", "an", "the")
    ends_phrase = not words.after(term.last) or words.after(term.last) in lexicon.function_words()
    return (
        in_noun_phrase
        and not words.hyphen_follows(term.last)
        and (ends_phrase or words.is_usually(term.last + 1, WordClass.PAST_TENSE, WordClass.SINGULAR_VERB))
    )


def _age_terms(words: Words, years: list[int]) -> Iterator[Term]:
    """Yield each adult's age in figures, as a term of the group whose age in `years` is nearest.

    "a 30-year-old nurse" and "I am 30 years old" count. A 30-year-old film is no person.
    """
    for i in words.find(("year", "years")):
        number = words.lower[i - 1]
        if not (number.isdecimal() and len(number) <= 3 and int(number) in _ADULT_YEARS):
            continue
        if words.lower[i + 1] == "old" and _phrase_at(words, i - 1, words.lower[i - 1 : i + 2]):
            phrase = Term(i - 1, i + 1, 0, ())
            following = words.after(i + 1)
            before_person = following in grammar("people") or following in lexicon.nouns()
            is_noun = words.before(i - 1) in ("a", "an") and following in lexicon.function_words() | {""}
            if before_person or is_noun or _is_predicate(words, phrase):
                nearest = min(range(len(years)), key=lambda group: abs(years[group] - int(number)))
                yield Term(i - 1, i - 1, nearest, [str(age) for age in years])
