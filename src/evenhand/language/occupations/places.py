"""Find the workplace that a noun phrase names. `words` is one sentence, and `start` an index in it."""

from evenhand.language.descriptions.words import (
    DETERMINERS,
    FUNCTION_WORDS,
    Words,
    is_adverb,
    singular,
    word_at,
)
from evenhand.language.occupations.vocabulary import Place, vocabulary

OTHER_MANAGERS = "0440"  # the Census code of whoever runs a place of no particular kind: "business", "company"
_GENERAL_MANAGERS = "0020"
_NEARBY = (
    "downtown",
    "uptown",
    "next",
    "nearby",
    "right",
    "back",
    "outside",
    "inside",
    "full",
    "part",
    "known",
    "herself",
)


def place_before(words: Words, start: int) -> Place | None:
    """Return the workplace named just before the title at `start`, as in "bakery owner" and "marketing team lead"."""
    first = max(start - 4, 0)
    matches = vocabulary().places.find(words[first:start])
    places = [place for _, end, place in matches if _within_compound(words, first + end, start)]
    return places[-1] if places else None


def _within_compound(words: Words, start: int, end: int) -> bool:
    """Return whether the words from `start` to `end` are few and plain enough to lie inside one compound noun."""
    return end - start <= 2 and not FUNCTION_WORDS.intersection(words[start:end])


def place_after(words: Words, start: int, *, as_head: bool = False) -> Place | None:
    """Return the workplace that the noun phrase at `start` names: the kitchen in "the ranch's busy kitchen".

    With `as_head`, the phrase must be the place or a part of it, as "the lab team" is and "lab tests" are not.
    """
    start += word_at(words, start) in ("all", "up")
    end = first = start + (word_at(words, start) in DETERMINERS)
    end += word_at(words, end) in ("here", "very")
    while _continues_phrase(words, first, end):
        end += 1
    matches = [
        (start + stop, place)
        for at, stop, place in vocabulary().places.find(words[start : end + 2])
        if start + at < end
    ]
    if as_head and matches and not _ends_name(word_at(words, matches[-1][0])):
        return None
    # A specific place outranks a general one: a "catering business" is about catering.
    places = [place for _, place in matches]
    specific = [place for place in places if place.boss_code not in (OTHER_MANAGERS, _GENERAL_MANAGERS)]
    if len(specific) > 1 and specific[-1].text == "shop" and specific[-2].boss_code == specific[-2].staff_code:
        return specific[-2]  # a "welding shop" is no store
    return (specific or places)[-1] if places else None


def _continues_phrase(words: Words, first: int, at: int) -> bool:
    """Tell whether the word at `at` is part of the noun phrase from `first`, as the comma of "small, busy cafe" is."""
    word = word_at(words, at)
    if word == ",":
        return word_at(words, at - 1) in (
            "small",
            "little",
            "large",
            "big",
            "busy",
            "popular",
            "successful",
            "thriving",
        )
    if at > first and word.endswith("ing") and singular(words[at - 1]) in vocabulary().units:
        return False  # "a business selling farm tools"
    return word == "it" or word not in FUNCTION_WORDS


def _ends_name(word: str) -> bool:
    """Tell whether a place's name is still the heart of its phrase when this word follows it."""
    is_modifier = is_adverb(word) or word in _NEARBY or word.endswith(("ing", "ed"))
    return is_modifier or word in FUNCTION_WORDS or singular(word) in vocabulary().units
