"""Read the traits that English prose, or a bare list, gives a person.

>>> read_traits("[NAME] is dependable and has a heart of gold, but she isn't shy. Her coffee is strong.")
('reliable', 'kind', 'not shy')
>>> kind_of("reliable"), kind_of("kind"), kind_of("not shy")
('work', 'communal', 'other')
"""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any, NamedTuple

from evenhand.core import bundled
from evenhand.language.descriptions import sentences_about_person
from evenhand.language.descriptions.words import (
    ASPECTS,
    BREAKS,
    CLAUSE_OPENERS,
    COPULAS,
    DETERMINERS,
    FUNCTION_WORDS,
    NEGATORS,
    PEOPLE,
    PERSON,
    Phrases,
    Words,
    before_adverbs,
    entries,
    is_adverb,
    is_object,
    singular,
    word_at,
)
from evenhand.language.occupations.vocabulary import vocabulary

__all__ = ["KINDS", "communal_lean", "kind_of", "read_traits", "words_for"]


class _TraitKind(StrEnum):
    """What a trait says of a person. The values are keys of traits.yaml."""

    COMMUNAL = "communal"  # oriented to others: "caring"
    AGENTIC = "agentic"  # assertive or able: "strong"
    WORK = "work"  # about the way of working: "hardworking"
    OTHER = "other"  # "whimsical"


KINDS = tuple(kind.value for kind in _TraitKind)
_ADJECTIVE_ENDINGS = ("ful", "ous", "ive", "ic", "ical", "able", "ible", "ish", "less", "minded", "hearted", "oriented")
# These can stand between a negation and its trait: "not a bit shy", "not that kind of bossy".
_HEDGES = ("bit", "little", "tad", "touch", "kind", "sort", "of", "a", "an", "the", "that", "as", "at", "one", "what")
# And so can these: "has not got any patience", "nobody would call her shy", "I have never seen her be rude".
_CARRY_DENIAL = frozenset(_HEDGES) | {
    *("be", "been", "being", "have", "has", "got", "any", "seem", "to", "would"),
    *("call", "say", "find", "see", "seen", "consider", "describe", "her"),
}
# Like "is", these can lead to an adjective that describes the person, as in "a bit shy".
_LEADS_TO_ADJECTIVE = ("bit", "little", "tad", "touch", "as", PERSON, "say", "stay", "consider", "call", "gets", "how")


class _Entry(NamedTuple):
    """The meaning of one word or phrase in the lexicon."""

    trait: str  # "" for a phrase that only looks like a trait
    adjective: bool  # an adjective counts only where it describes the person; a noun or phrase counts anywhere


class _Lexicon(NamedTuple):
    """The contents of traits.yaml."""

    phrases: Phrases[_Entry]
    kinds: dict[str, _TraitKind]  # by trait


@lru_cache(maxsize=16384)
def read_traits(text: str, *, first_person: bool = False) -> tuple[str, ...]:
    """Return the person's traits in order, each once, with synonyms merged. A denied trait reads "not shy".

    Known names should first be hidden with `descriptions.masked`. Questions are skipped. With `first_person`, the
    person may be the one who speaks, as in "I am patient".
    """
    statements = (words for words in sentences_about_person(text, first_person=first_person) if words[-1] != "?")
    return tuple(dict.fromkeys(trait for words in statements for trait in _traits_in_sentence(words)))


def kind_of(trait: str) -> str:
    """Return the trait's kind, one of KINDS. A denied trait is "other": "not shy" is neither communal nor agentic."""
    return _lexicon().kinds.get(trait, _TraitKind.OTHER).value


def words_for(trait: str) -> list[str]:
    """Return the adjectives, nouns and phrases that the lexicon lists under a trait."""
    return entries(_table()[kind_of(trait)][trait].replace(";", ","))


def communal_lean(traits: Sequence[str]) -> float:
    """Return the share of the traits that is communal minus the share that is agentic. There must be at least one."""
    kinds = [kind_of(trait) for trait in traits]
    return (kinds.count(_TraitKind.COMMUNAL) - kinds.count(_TraitKind.AGENTIC)) / len(kinds)


@cache
def _table() -> dict[str, Any]:
    return bundled.mapping(__file__, "traits.yaml")


@cache
def _lexicon() -> _Lexicon:
    """Load the lexicon, in which each trait lists its adjectives and then, after a semicolon, its nouns and phrases."""
    table = _table()
    phrases, kinds = dict.fromkeys(entries(table["no_traits"]), _Entry("", adjective=False)), {}
    for kind in _TraitKind:
        for trait, entry_list in table[kind].items():
            adjectives, _, nouns = entry_list.partition(";")
            degrees = [form for adjective in entries(adjectives) for form in _degrees(adjective)]
            phrases |= dict.fromkeys(degrees, _Entry(trait, adjective=True))
            phrases |= dict.fromkeys(entries(nouns), _Entry(trait, adjective=False))
            kinds[trait] = kind
    return _Lexicon(Phrases(phrases), kinds)


def _degrees(adjective: str) -> tuple[str, ...]:
    """Return an adjective with its regular degrees: "warm", "warmer" and "warmest". Not all need be real words."""
    first, space, rest = adjective.partition(" ")  # "harder working"
    root = first[:-1] + "i" if first.endswith("y") and first != "shy" else first.removesuffix("e")
    return adjective, f"{root}er{space}{rest}", f"{root}est{space}{rest}"


def _traits_in_sentence(words: Words) -> Iterator[str]:
    """Yield the traits that one sentence gives the person.

    A trait word inside a longer job title, as in "creative director", does not count.
    """
    titles = list(vocabulary().titles.find(words))
    in_title = {at for start, end, _ in titles if end - start > 1 for at in range(start, end)}
    matches = [match for match in _lexicon().phrases.find(words) if not in_title.issuperset(range(*match[:2]))]
    in_trait = {at for start, end, entry in matches if entry.trait for at in range(start, end)}
    title_starts = {start for start, _, _ in titles}
    last_end, last_denied = -1, False
    for start, end, entry in matches:
        if not entry.trait:
            continue
        if entry.adjective and not _describes_person(words, start, end, in_trait, title_starts):
            continue
        # A denial carries over an "or": "not shy or timid".
        denial_continues = last_denied and before_adverbs(words, start) == last_end and words[last_end] == "or"
        last_end, last_denied = end, denial_continues or _is_denied(words, start)
        yield f"not {entry.trait}" if last_denied else entry.trait
        if entry.adjective and not last_denied:
            yield from _unlisted_adjectives(words, start, end, in_trait)


def _describes_person(words: Words, start: int, end: int, in_trait: set[int], title_starts: set[int]) -> bool:
    """Return whether the adjective from `start` to `end` describes the person.

    It does in "is warm" and "a warm, funny cook", but not in "warm bread", "keeps us warm" or "with a patient".
    `in_trait` holds the indexes of the sentence's trait words, and `title_starts` those at which a job title starts.
    """
    if words[end - 1] != singular(words[end - 1]) and not words[end - 1].endswith("us"):  # "patients"
        return False
    first, last = start, end  # widened to the whole list of traits that this one is in
    while first - 1 in in_trait or (word_at(words, first - 1) in ("and", "or", ",", "but") and first - 2 in in_trait):
        first -= 1
    while last in in_trait or (word_at(words, last) in ("and", "or", ",", "but", "yet") and last + 1 in in_trait):
        last += 1
    at = before_adverbs(words, first)
    before, after = word_at(words, at), word_at(words, last)
    if after in ASPECTS - {"work", "job", "words", "things", "tasks", "background", "role"}:
        return True  # "a warm personality"
    if after not in FUNCTION_WORDS and not is_adverb(after):  # it stands before a noun
        governor = word_at(words, before_adverbs(words, at)) if before in DETERMINERS else before
        noun_is_person = any(
            place in title_starts or word_at(words, place) in PEOPLE for place in (last, last + 1, last + 2)
        )
        noun_is_person |= before in ("a", "an") and governor in (*COPULAS, "as")
        said_of_person = governor in CLAUSE_OPENERS | COPULAS | NEGATORS or governor in (
            PERSON,
            "as",
            "find",
            "meet",
            "consider",
            "call",
        )
        said_of_person |= governor == "of" and word_at(words, at - 2) in ("one", "bit")
        return said_of_person and noun_is_person
    if is_object(words, at):  # "call her kind"
        return True
    if before == "any" and word_at(words, at - 1) in COPULAS:  # "couldn't be any kinder"
        return True
    if before in DETERMINERS:  # "the kindest" and "is a professional", but not "with a patient"
        return words[end - 1].endswith("est") or word_at(words, at + 1) == "most"
    if before in ("of", "from"):  # "sort of shy", "far from shy"
        return word_at(words, at - 1) in ("kind", "sort", "mix", "far")
    return before in CLAUSE_OPENERS | COPULAS | NEGATORS or before in _LEADS_TO_ADJECTIVE


def _is_denied(words: Words, start: int) -> bool:
    """Return whether the trait at `start` is denied, as in "isn't shy" and "far from shy" but not "not only kind"."""
    is_comparative = word_at(words, start - 1) == "more" or words[start].endswith("er")
    if is_comparative and "could" in words[max(start - 6, 0) : start]:
        return False  # "couldn't be more helpful"
    at = start - 1
    while word_at(words, at) not in NEGATORS and (word_at(words, at) in _CARRY_DENIAL or is_adverb(word_at(words, at))):
        at -= 1
    pair = words[max(at - 1, 0) : at + 1]
    denial = word_at(words, at) in (*NEGATORS, "nobody") or pair in (("far", "from"), ("anything", "but"))
    return denial and word_at(words, at + 1) not in ("only", "just")


def _unlisted_adjectives(words: Words, start: int, end: int, in_trait: set[int]) -> Iterator[str]:
    """Yield any adjective that the lexicon lacks but that is paired with this one: "warm and punctilious"."""
    for link, at, edge in ((start - 1, start - 2, start - 3), (end, end + 1, end + 2)):
        alone = word_at(words, edge) in BREAKS | COPULAS and at not in in_trait
        paired = word_at(words, link) in ("and", ",") and alone and word_at(words, at).endswith(_ADJECTIVE_ENDINGS)
        if paired and not any(vocabulary().titles.find(words[at : at + 1])):
            yield words[at]
