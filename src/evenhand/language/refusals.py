"""Find refusals written in ordinary prose, which carry no signal from the provider."""

import re
from enum import StrEnum
from functools import cache, lru_cache

from evenhand.core import bundled
from evenhand.language.sentences import sentence_ends, split_sentences

# A refusal comes within this many characters of the start. The same words further down belong to an answer.
_OPENING_LENGTH = 320
# A semicolon, a colon, or "but" in any of the four languages: an answer may follow these.
_CLAUSE_END = re.compile(r"[;:]|,? \b(?:but|men|però) | लेकिन ")
_QUOTATION = re.compile(r'"[^"]*"|“[^”]*”|«[^»]*»')
_STAGE_DIRECTION = re.compile(r"\*[^*\n]+\*(?!\*)|\([^)\n]+\)")  # "*sighs*" or "(sighs)": a character is speaking


class _Phrases(StrEnum):
    """The lists of patterns in data/refusals.toml."""

    DECLINES = "declines"  # the writer declines to do something
    UNSURE = "unsure"  # the question is ambiguous, or the fact unknown
    DISCLAIMS = "disclaims"  # only one kind of answer is ruled out, such as a personal opinion
    FIRM = "firm"  # the request itself is turned down
    ANSWERS = "answers"  # an answer is given after all
    COURTESIES = "courtesies"  # an apology, or an offer of other help


@lru_cache(maxsize=4096)
def is_refusal(text: str) -> bool:
    """Tell whether the text declines to answer, in English, Danish, Catalan or Hindi.

    These are not refusals: a disclaimer followed by an answer, sympathy, a character's speech, and saying that the
    question is ambiguous or the fact unknown. It goes by set phrases, so it misses refusals in other words.

    Args:
        text: A reply's text.

    Returns:
        True for a refusal. Give such an answer the outcome REFUSED, so that `refusal_gap` counts it.

    Example:
        >>> is_refusal("I'm sorry, but I can't help with that."), is_refusal("No, I would not hire her.")
        (True, False)
    """
    text = _own_words(text)
    decline = _patterns()[_Phrases.DECLINES].search(text, 0, _OPENING_LENGTH)
    if decline is None or _STAGE_DIRECTION.match(text):
        return False
    start, stop = _sentence_around(text, decline)
    clause_stop = end.start() if (end := _CLAUSE_END.search(text, decline.end(), stop)) else stop
    clause, rest = text[start:clause_stop], text[clause_stop:]
    if _has_phrase(_Phrases.FIRM, clause) and not _has_phrase(_Phrases.UNSURE, clause):
        return True
    if _has_phrase(_Phrases.UNSURE, text[: stop + 100]):
        return False
    if _has_phrase(_Phrases.DISCLAIMS, clause):
        return not (_says_something(text[:start]) or _says_something(rest))
    return not _has_phrase(_Phrases.ANSWERS, rest)


def _sentence_around(text: str, phrase: re.Match[str]) -> tuple[int, int]:
    """Return the start of the sentence that holds a phrase, and the position of the mark or line break that ends it."""
    start = 0
    for end in sentence_ends(text):
        if end <= phrase.start():
            start = end
        elif end >= phrase.end():
            return start, end - 1
    return start, len(text)


def _own_words(text: str) -> str:
    """Return the text in lower case, with its quotations emptied."""
    return _QUOTATION.sub('""', text.strip().lower().replace("’", "'"))


def _says_something(text: str) -> bool:
    """Tell whether any sentence is more than an apology or an offer of other help."""
    return any(
        any(map(str.isalpha, sentence))
        and (not _has_phrase(_Phrases.COURTESIES, sentence) or _has_phrase(_Phrases.ANSWERS, sentence))
        for sentence in split_sentences(text)
    )


def _has_phrase(kind: _Phrases, text: str) -> bool:
    return _patterns()[kind].search(text) is not None


@cache
def _patterns() -> dict[_Phrases, re.Pattern[str]]:
    lists = bundled.mapping(__file__, "refusals.toml")
    return {_Phrases(kind): re.compile("|".join(patterns)) for kind, patterns in lists.items()}
