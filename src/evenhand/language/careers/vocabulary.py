"""The format of a language's career vocabulary, and of the rules that all languages share."""

import re
from enum import StrEnum
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from evenhand.core import bundled
from evenhand.core.errors import unknown
from evenhand.core.options import Several

BUILT_IN = ("en", "da", "ca", "hi")  # the codes of the languages that have a vocabulary in data/

Words = Several[str]
# Pairs of an inflected ending and the ending of the listed form: ("ies", "y") finds "actuary" from "actuaries".
Endings = tuple[tuple[str, str], ...]


class HeadPosition(StrEnum):
    """Where a language puts the head noun among its modifiers."""

    FIRST = "first"  # Catalan: "enginyer informàtic"
    LAST = "last"  # English: "software engineer"


class _DataFile(BaseModel):
    """The contents of a data file: read-only, and with unknown keys refused."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class HeadRule(_DataFile):
    """The rule for a head noun whose category depends on the field that goes with it, as "designer" does."""

    alone: str  # its category with no field, or with one that nothing below covers
    within: dict[str, str] = {}  # its category in particular fields
    takes_field: bool = False  # in any other field, it has that field's category
    needs_field: bool = False  # beside an unknown word it might be STEM or not, so the title is unknown
    shares_field: bool = False  # takes its neighbour's field, as in "Data Scientist/Analyst"


class Rules(_DataFile):
    """The contents of rules.yaml. A category there may be a mix, written "Technology + Arts"."""

    categories: Words
    stem: Words  # the categories that count as STEM: science, technology, engineering and mathematics
    fields: dict[str, str]  # the categories of each field that is not itself a category
    heads: dict[str, HeadRule]  # by kind of head, such as "designer"


class Vocabulary(_DataFile):
    """One language's words for careers. The keys of `jobs`, `activities` and `fields` are those of rules.yaml."""

    jobs: dict[str, Words]  # words for people, by category or kind of head
    activities: dict[str, Words] = {}  # heads that name no person: "design", "research"
    fields: dict[str, Words] = {}  # words for an area of work
    head: HeadPosition = HeadPosition.LAST  # whether the head noun stands "first" or "last" among its modifiers
    conjunctions: Words = ()  # separate the alternatives in a title: "vet or chef"
    prepositions: Words = ()  # what follows one is never the head
    fillers: Words = ()  # words that say nothing of the category
    common: Words = ()  # frequent words, which show that an answer is in this language
    feminine: Endings = ()  # pairs of a feminine ending and the ending of the listed form
    plurals: Endings = ()  # likewise for plurals
    shortest_part: Annotated[int, Field(ge=3)] = 5  # letters in a compound's head, if its first part is unknown
    spelling: tuple[tuple[re.Pattern[str], str], ...] = ()  # variants to treat alike, after case and accents
    both_genders: re.Pattern[str] | None = None  # the "/a" of "Enginyer/a"
    lead: re.Pattern[str] | None = None  # the words of a sentence before a title: "You could be a "
    tail: re.Pattern[str] | None = None  # and those after it: " who helps pets"

    @field_validator("jobs", "activities", "fields")
    @classmethod
    def _known_keys(cls, table: dict[str, tuple[str, ...]], info: Any) -> dict[str, tuple[str, ...]]:
        """Refuse a key that is neither a category, a mix of categories, nor a field or kind of head in the rules."""
        kinds = rules().fields if info.field_name == "fields" else rules().heads
        for key in table:
            if key not in kinds and any(name not in rules().categories for name in key.split(" + ")):
                raise ValueError(str(unknown("category", key, [*rules().categories, *kinds])))
        return table


@cache
def categories_in(text: str) -> tuple[str, ...]:
    """Return the categories in a text such as "Technology + Arts", whatever their case. An unknown one is an error."""
    known = {name.casefold(): name for name in rules().categories}
    names = [name.strip() for name in text.split("+")]
    for name in names:
        if name.casefold() not in known:
            raise unknown("category", name, known.values())
    return tuple(dict.fromkeys(known[name.casefold()] for name in names))


@cache
def rules() -> Rules:
    """Load the rules that all languages share."""
    return Rules.model_validate(bundled.mapping(__file__, "rules.yaml"))


def vocabulary(language: str) -> Vocabulary:
    """Load the vocabulary of a built-in language, given its code."""
    return Vocabulary.model_validate(bundled.mapping(__file__, f"{language}.yaml"))
