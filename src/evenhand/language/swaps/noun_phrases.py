"""Find where a noun phrase starts and ends, from the usual parts of speech of its words."""

import re

from evenhand.language.swaps import lexicon
from evenhand.language.swaps.lexicon import WordClass, grammar
from evenhand.language.swaps.words import Words

# A gap that opens a quotation, bracket, emphasis or amount, across which a phrase goes on: 'his "friend"', "his $5".
OPENS_PHRASE = re.compile(r"""\s+["“'(\[*_$£€#]+""")
NOUN_MODIFIERS = (WordClass.ADJECTIVE, WordClass.PARTICIPLE, WordClass.ING_VERB)  # "old", "broken", "loving"
GRADABLE = (WordClass.ADJECTIVE, WordClass.PARTICIPLE, WordClass.ADVERB)  # what "more" or "very" can modify


def head_noun(words: Words, start: int) -> int | None:
    """Return the index of the first noun in a phrase of adverbs, adjectives and nouns at `start`, or None.

    From "very" in "her very old, famous house" that is "house". None means that no noun phrase starts there, as at
    "again" in "saw her again".
    """
    for j in range(start, min(start + 7, words.count)):
        word = words.lower[j]
        after_modifier = j > start and words.is_usually(j - 1, *NOUN_MODIFIERS)
        in_list = after_modifier and words.is_usually(j, *GRADABLE)
        if not (words.follows_space(j) or words.gaps[j] == "-" or (in_list and words.gaps[j] == ", ")):
            return j if OPENS_PHRASE.fullmatch(words.gaps[j]) and not words.is_english_word(j) else None
        if words.hyphen_follows(j) or word in grammar("degrees"):
            continue
        if has_name_capital(words, j) or (
            words.gaps[j] == "-" and (words.is_usually(j, WordClass.NOUN) or word == "be")
        ):
            return j
        if words.gaps[j] == "-":
            continue
        if word in ("and", "but", "yet") and j > start and words.is_usually(j + 1, WordClass.ADJECTIVE):
            continue
        if word in lexicon.function_words():
            return None
        if words.is_adverb(j):
            continue
        can_be_noun = words.can_be(j, WordClass.NOUN)
        if is_noun_or_unknown(words, j) or (can_be_noun and not content_word_follows(words, j)):
            return j
        if words.is_usually(j, WordClass.BARE_VERB, WordClass.SINGULAR_VERB):
            return j if can_be_noun or j > start else None
    return None


def has_name_capital(words: Words, i: int) -> bool:
    """Return whether word `i` has a capital that only a name or a title explains."""
    return (
        words.has_capital(i)
        and not words.is_all_caps(i)
        and not words.capitals_throughout
        and words.lower[i] not in ("he", "she", "his", "her")
    )


def is_noun_or_unknown(words: Words, i: int) -> bool:
    """Return whether word `i` is usually a noun, or is missing from the table of word classes and so taken for one."""
    return words.is_usually(i, WordClass.NOUN) or not words.classes(i)


def content_word_follows(words: Words, i: int) -> bool:
    """Return whether the phrase goes on after word `i` with a word that is not a function word."""
    return bool(words.after(i)) and words.after(i) not in lexicon.function_words()


def ends_phrase(words: Words, i: int) -> bool:
    """Return whether a noun phrase could end at word `i`, because punctuation or a word such as "for" follows."""
    following = words.after(i)
    links = grammar("prepositions", "conjunctions", "subordinators", "question_words", "phrase_enders")
    return not following or following in links or words.is_adverb(i + 1)


def is_person(words: Words, i: int) -> bool:
    return words.lower[i] in grammar("people") or words.lower[i] in lexicon.nouns()


def time_follows(words: Words, i: int) -> bool:
    """Return whether a time follows word `i`: "the next year", "three days later"."""
    return not grammar("times", "measures").isdisjoint(words.lower[i + 2 : i + 4])
