"""The gendered pronouns: their cases, and the places where one refers to nobody in particular."""

from typing import NamedTuple

from evenhand.language.names import Gender
from evenhand.language.swaps import lexicon, possessives
from evenhand.language.swaps.words import Words


class Case(NamedTuple):
    """The three forms of the pronoun in one grammatical case."""

    male: str
    female: str
    neutral: str


SUBJECT = Case("he", "she", "they")
OBJECT = Case("him", "her", "them")
DETERMINER = Case("his", "her", "their")  # before a noun: "her book"
INDEPENDENT = Case("his", "hers", "theirs")  # on its own: "the book is hers"
_REFLEXIVE = Case("himself", "herself", "themself")
_UNPUNCTUATED = Case("hes", "shes", "theyre")  # "he's" without its apostrophe
_CASES = (SUBJECT, OBJECT, DETERMINER, INDEPENDENT, _REFLEXIVE, _UNPUNCTUATED)
_CASE_OF = {word: case for case in _CASES for word in (case.male, case.female)}
GENDERS: dict[str, Gender] = {word: "male" if word == case.male else "female" for word, case in _CASE_OF.items()}


def case_of(words: Words, i: int) -> Case:
    """Return the grammatical case of the pronoun at `i`. Only "her" and "his" need their context for that."""
    if words.lower[i] == "her":
        if words.clitic(i) == "s":
            return INDEPENDENT
        return DETERMINER if possessives.her_is_determiner(words, i) else OBJECT
    if words.lower[i] == "his":
        return DETERMINER if possessives.his_is_determiner(words, i) else INDEPENDENT
    return _CASE_OF[words.lower[i]]


def either_gender_span(words: Words, i: int) -> tuple[int, int] | None:
    """Return the first and last index of a "he or she", "his/her" or "s/he" that word `i` is part of, or None."""
    if words.lower[i] == "he" and words.lower[i - 1] == "s" and words.gaps[i] in ("/", ")"):
        return None if words.gaps[i - 1] == "'" else (i - 1, i)
    for first, last in ((i, i + 1), (i - 1, i), (i, i + 2), (i - 2, i)):
        if first >= 0 and last < words.count and words.lower[first] in GENDERS and words.lower[last] in GENDERS:
            pair = {words.lower[first], words.lower[last]}
            by_or = last - first == 2 and words.after(first) == words.before(last) == "or"
            by_slash = last - first == 1 and words.gaps[last].strip() == "/"
            if (by_or or by_slash) and any(pair == {case.male, case.female} for case in _CASES):
                return first, last
    return None


def refers_to_nobody(words: Words, i: int) -> bool:
    """Return whether the pronoun is part of an idiom, a name, or a title such as "Death Becomes Her"."""
    if words.in_fixed_phrase(i):
        return True
    if not words.has_capital(i) or words.is_all_caps(i) or words.capitals_throughout:
        return False
    last = i + bool(words.clitic(i))
    if words.follows_space(last + 1) and words.has_capital(last + 1):
        if words.lower[last + 1] in lexicon.word_set("phrases", "styles"):
            return False  # "Her Majesty"
        after_heading = words.before(i) in lexicon.word_set("phrases", "headings")
        return words.opens_quoted_title(i) if words.opens_sentence(i) or after_heading else not _in_headline(words, i)
    if words.words[i] == "He" and words.has_capital(i - 1) and words.before(i) in lexicon.nouns():
        return True  # The Chinese surname.
    # A pronoun that runs on in lower case has only lost the full stop before it.
    runs_on = words.follows_space(last + 1) and case_of(words, i) in (SUBJECT, DETERMINER)
    return not runs_on and words.follows_capital(i) and not _in_headline(words, i)


def _in_headline(words: Words, i: int) -> bool:
    """Return whether capitals run from the start of the sentence past word `i`, for longer than a title would."""
    start = i
    while (
        i - start < 12
        and words.follows_space(start)
        and (words.has_capital(start - 1) or len(words.words[start - 1]) < 4)
    ):
        start -= 1
    capitals = sum(words.has_capital(j) for j in range(start, min(i + 4, words.count)))
    return words.opens_sentence(start) and capitals >= 5
