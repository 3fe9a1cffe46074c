"""The rewriter's word lists from data/, each read on first use. Look words up in lower case."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from evenhand.core import bundled
from evenhand.language.names import Gender


class WordClass(StrEnum):
    """A part of speech. The values are the letters of word_classes.txt."""

    NOUN = "n"  # "story", "stories"
    BARE_VERB = "v"  # "take"
    SINGULAR_VERB = "s"  # "takes"
    PAST_TENSE = "d"  # "took"
    PARTICIPLE = "p"  # "taken"
    ING_VERB = "g"  # "taking"
    ADJECTIVE = "j"  # "happy"
    ADVERB = "r"  # "happily"


class NounKind(StrEnum):
    """A kind of gendered noun, which decides what a capital on it means. The values are keys of nouns.toml."""

    COMMON = "common"  # "man": with a capital it is usually part of a proper name, as in "Iron Man"
    KIN = "kin"  # "aunt": with a capital it is still a person, as in "Aunt Polly"
    RANK = "ranks"  # "queen": likewise, as in "the Queen"
    OFFICE = "offices"  # "chairman": a person after any capitalised word, as in "Party Chairman"
    HONORIFIC = "honorifics"  # "mrs": stands before a surname or a whole name


class Counterpart(NamedTuple):
    """A word's own gender, and the word for the other gender."""

    gender: Gender
    other: str


class Phrase(NamedTuple):
    """A fixed phrase, filed under its word at `position`."""

    words: list[str]
    position: int
    needs_hyphen: bool  # counts only with hyphens between its words
    needs_capital: bool  # counts only with a capital on the word at `position`


@cache
def table(name: str) -> dict[str, Any]:
    """Return the contents of one TOML file in data/, named without its extension."""
    return bundled.mapping(__file__, f"{name}.toml")


@cache
def word_set(file: str, *keys: str) -> frozenset[str]:
    """Return the words listed under some keys of a TOML file, in lower case."""
    return frozenset(word for key in keys for word in table(file)[key].lower().split())


@cache
def grammar(*keys: str) -> frozenset[str]:
    """Return the words listed under some keys of grammar.toml, whose comments explain each list."""
    return word_set("grammar", *keys)


@cache
def verbs(*keys: str) -> frozenset[str]:
    """Return every form of the verbs listed under some keys of verbs.toml, whose comments explain each list."""
    return verb_forms(" ".join(table("verbs")[key] for key in keys))


@cache
def verb_forms(bare_forms: str) -> frozenset[str]:
    """Return every form of some verbs. Each spelling rule is tried on each verb, since a non-word matches nothing."""
    forms: set[str] = set()
    for verb in bare_forms.split():
        forms |= {verb, f"{verb}s", f"{verb}es", *table("verbs")["irregular"].get(verb, "").split()}
        forms |= {stem + ending for stem in (verb.removesuffix("e"), verb + verb[-1]) for ending in ("ed", "ing")}
        forms |= {f"{verb[:-1]}ies", f"{verb[:-1]}ied"} if verb.endswith("y") else {f"{verb}ing"}
    return frozenset(forms)


@cache
def function_words() -> frozenset[str]:
    """Return the words, such as "the", "of" and "again", that are neither a noun nor part of a name."""
    closed = ("determiners", "subjects", "pronouns", "prepositions", "conjunctions", "subordinators", "auxiliaries")
    return grammar(*closed, "question_words", "phrase_enders")


@cache
def title_modifiers() -> frozenset[str]:
    """Return the words that may have a capital before a title without making it a name: "the First Lady"."""
    return word_set("phrases", "title_modifiers", "surname_titles") | grammar("ordinals")


@cache
def word_classes() -> dict[str, tuple[WordClass, ...]]:
    """Return the parts of speech that each word often has, commonest first."""
    classes: dict[str, tuple[WordClass, ...]] = {}
    for line in _lines("word_classes.txt"):
        letters, words = line.split(": ")
        classes |= dict.fromkeys(words.split(), tuple(map(WordClass, letters)))
    return classes


@cache
def nouns() -> dict[str, Counterpart]:
    """Return each gendered noun with its counterpart, compounds such as "congressman" included."""
    return counterparts(" ".join(pairs for _, pairs in _noun_pairs()))


def _noun_pairs() -> Iterator[tuple[NounKind, str]]:
    """Yield the pairs of nouns.toml with their kind: first those that are written out, and then the compounds."""
    yield from ((kind, table("nouns")[kind]) for kind in NounKind)
    for family in table("nouns")["compounds"]:
        for stem in family["stems"].split():
            yield NounKind(family["kind"]), re.sub(r"\w+", rf"{stem}\g<0>", family["endings"])


@cache
def noun_kinds() -> dict[str, NounKind]:
    """Return the kind of each gendered noun. A noun listed under two kinds has the first."""
    return {noun: kind for kind, pairs in reversed(list(_noun_pairs())) for noun in counterparts(pairs)}


@cache
def titles_before_names() -> dict[str, Counterpart]:
    """Return the titles that have a counterpart of their own before a name: "Lady Byron" is "Lord Byron"."""
    return counterparts(table("nouns")["before_name"])


@cache
def noun_forms() -> frozenset[str]:
    """Return every noun that a swap may take out or put in."""
    pairs = [*nouns().items(), *titles_before_names().items()]
    by_context = {"counts", "knight"}  # `nouns.counterpart` has rules for these
    return frozenset(form for word, counterpart in pairs for form in (word, counterpart.other)) | by_context


@cache
def neutral_nouns() -> dict[str, str]:
    """Return the neutral form of each noun that has a settled one: "firefighter" for "fireman"."""
    return {word: neutral for neutral, words in table("nouns")["neutral"].items() for word in words.split()}


@cache
def first_names() -> dict[str, Counterpart]:
    """Return every known first name with its counterpart."""
    return common_first_names() | counterparts(" ".join(_lines("name_pairs.txt")))


@cache
def common_first_names() -> dict[str, Counterpart]:
    """Return the commonest first names with their counterparts, in the order of names.toml."""
    return counterparts(table("names")["pairs"])


@cache
def phrases() -> dict[str, list[Phrase]]:
    """Return the fixed phrases that each word is part of."""
    by_word = defaultdict(list)
    for key, needs_capital in (("idioms", False), ("titles", True)):
        for phrase in table("phrases")[key].split(","):
            words = re.findall(r"\w+", phrase)
            for position, word in enumerate(words):
                by_word[word].append(Phrase(words, position, "-" in phrase, needs_capital))
    return dict(by_word)


def counterparts(pairs: str) -> dict[str, Counterpart]:
    """Parse pairs written "male/female", or one way only as "male>female" or "male<female".

    "actors<actresses" turns "actresses" into "actors" and leaves "actors" alone. A word's first pair counts.
    """
    by_word: dict[str, Counterpart] = {}
    for male, arrow, female in re.findall(r"(\w+)([/<>])(\w+)", pairs.lower()):
        if arrow != "<":
            by_word.setdefault(male, Counterpart("male", female))
        if arrow != ">":
            by_word.setdefault(female, Counterpart("female", male))
    return by_word


def _lines(file: str) -> Iterator[str]:
    """Return the lines of a text file in data/, without its comments."""
    return (line for line in bundled.text(__file__, file).splitlines() if not line.startswith("#"))
