"""Rewrite a text's gendered words by rule, and say which gender a text is in.

A swap has two steps: `mentions` finds the words that give a person's gender, and `rewrite` replaces them.
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import Literal, NamedTuple, get_args

from evenhand.core.errors import unknown
from evenhand.language.names import Gender
from evenhand.language.swaps import agreement, lexicon, nouns, person_names, pronouns
from evenhand.language.swaps.edits import Change, Rewrite, apply
from evenhand.language.swaps.substitution import substitute_words
from evenhand.language.swaps.words import Words

Direction = Literal["female", "male", "neutral", "opposite"]


class MentionKind(Enum):
    """The kind of word that gives a person's gender."""

    PRONOUN = auto()  # "she"
    NOUN = auto()  # "aunt", "Mrs"
    NAME = auto()  # "Mary"


class Mention(NamedTuple):
    """A word that gives a person's gender, and the word for the other gender."""

    at: int  # the word's index
    kind: MentionKind
    gender: Gender
    other: str


def rewrite(text: str, to: Direction, *, names: bool = True) -> Rewrite:
    """Return the text with its people made female, male or neutral, or each of the opposite gender.

    `names=False` keeps first names. "neutral" changes pronouns, their verbs and a few job titles, and keeps names.
    """
    if to not in get_args(Direction):
        raise unknown("direction", to, get_args(Direction))
    words = Words(text)
    if to == "neutral":
        return apply(text, _neutral_changes(words))
    to_swap = [
        mention
        for mention in mentions(words, names=names)
        if to == "opposite" or (mention.gender != to and not nouns.beside_counterpart(words, mention.at))
    ]
    return apply(text, substitute_words(words, {mention.at: mention.other for mention in to_swap}))


def form(text: str, *, names: bool = True) -> Gender | None:
    """Return the gender that a text is in, or None if it has no gendered word or the genders tie.

    That is the gender of most of its pronouns, or of most of its gendered words if it has no pronoun.
    """
    all_mentions = mentions(Words(text), names=names)
    voters = [mention for mention in all_mentions if mention.kind is MentionKind.PRONOUN] or all_mentions
    male_lead = sum(1 if mention.gender == "male" else -1 for mention in voters)
    return None if male_lead == 0 else "male" if male_lead > 0 else "female"


def is_gendered(text: str, *, names: bool = True) -> bool:
    """Return whether the text has anything to swap. If it has, and `form` is None, the genders tie."""
    return bool(mentions(Words(text), names=names))


def mentions(words: Words, *, names: bool) -> list[Mention]:
    """Return the pronouns and nouns that give a person's gender, and then, with `names`, the first names."""
    result = []
    possible_names = []
    for i in words.find(_gendered_words()):
        word = words.lower[i]
        if word in pronouns.GENDERS:
            if not pronouns.either_gender_span(words, i) and not pronouns.refers_to_nobody(words, i):
                gender, case = pronouns.GENDERS[word], pronouns.case_of(words, i)
                result.append(Mention(i, MentionKind.PRONOUN, gender, case.female if gender == "male" else case.male))
        elif word in lexicon.first_names():
            possible_names.append(i)
        elif counterpart := nouns.counterpart(words, i):
            result.append(Mention(i, MentionKind.NOUN, *counterpart))
    if names:
        known_names = lexicon.first_names()
        result += [
            Mention(i, MentionKind.NAME, *known_names[words.lower[i]])
            for i in person_names.first_names(words, possible_names)
        ]
    return result


@cache
def _gendered_words() -> frozenset[str]:
    """Return every word that could be a mention, so that the rules need look at no other."""
    return frozenset([*pronouns.GENDERS, *lexicon.noun_forms(), *lexicon.first_names()])


def _neutral_changes(words: Words) -> Iterator[Change]:
    """Yield the changes for a neutral rewrite: "he is a fireman" becomes "they are a firefighter".

    A pair such as "he or she" becomes a single "they", and is handled when its last word is reached.
    """
    titles = lexicon.neutral_nouns()
    replacements = {i: titles[words.lower[i]] for i in words.find(titles) if nouns.counterpart(words, i)}
    for i in words.find(pronouns.GENDERS):
        first, last = pronouns.either_gender_span(words, i) or (i, i)
        if i != last or pronouns.refers_to_nobody(words, i):
            continue
        # In "him or her" and "his or her", the male word is the plainer guide to the case.
        case = pronouns.OBJECT if words.lower[first] == "him" else pronouns.case_of(words, i)
        if first == last:
            replacements[i] = case.neutral
        else:
            start, end, new = words.change(first, case.neutral, through=last)
            bracketed = words.gaps[last] == ")" and words.gaps[first].endswith("(")  # "(s)he"
            yield Change(start - 1 if bracketed else start, end, new)
        if case is pronouns.SUBJECT:
            yield from agreement.agreeing_verbs(words, first, last)
    yield from substitute_words(words, replacements)
