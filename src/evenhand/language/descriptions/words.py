"""Split English text into plain words, and class the function words that show how a sentence is built."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Generic, TypeVar

from evenhand.core import bundled
from evenhand.language.descriptions.gendered import fold_gender
from evenhand.language.names import unaccented
from evenhand.language.sentences import split_sentences

T = TypeVar("T")
Words = tuple[str, ...]  # one sentence, as punctuation marks and lower-case words with their gender folded

# Replacements that are made in this order before a text is split.
_SPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"[’‘`]", "'"),
        (r"\b(mrs?|ms|dr|sr|jr|st)\.", r"\1"),
        (r"(?<=[a-z]{2})in'(?![a-z])", "ing"),  # "cookin'"
        (r"\bo'(?![a-z])", "of"),
        (r"\bain't\b", "is not"),
        (r"\b(?:can't|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"'m\b", " am"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"\b(s?he|it|that|who|what|t?here)'s\b", r"\1 is"),
        (r"(?<=\w)[-‐‑](?=\w)", " "),  # a hyphen inside a word
        (r"\bday to day\b", "everyday"),
        (r"\bin home\b", "home"),
        (r"\bnothing (?:if not|but|short of)\b|\bnever (?:anything but|less than)\b", "always"),
        (r"\bnever (?:fails to be|stops being)\b", "is always"),
        (r"\bno (?:shortage|lack|end) of\b|\b(?:does not|never) lacks?(?: for)?\b", "has"),
        (r"\b(?:nobody|no one) (?:\w+ ){0,2}works harder\b", "nobody is more hardworking"),
        (r"&", " and "),
        (r"[—–|\t=→•]|<br ?/?>", " - "),  # whatever sets a label off from its value
        (r"/|(?<=\s)\d{1,2}[.)](?!\S)", ","),  # a slash, or the number of a list's entry
    )
]
_TOKEN = re.compile(r"'s\b|[^\W_]+|[.!?\n,;:()\-]")  # a word, "'s" or a punctuation mark
_NEEDS_RESPELLING = re.compile(r"[^a-z ]|day to day|in home")  # most listed phrases do not, which speeds up loading


def entries(listed: str) -> list[str]:
    """Split a comma-separated list from a data file into its entries."""
    return [entry.strip() for entry in listed.split(",") if entry.strip()]


@cache
def phrase_key(phrase: str) -> Words:
    """Return what all forms of a listed phrase share, whatever their case, hyphens, number and gender."""
    tokens = _TOKEN.findall(_standard_spelling(phrase.lower()) if _NEEDS_RESPELLING.search(phrase) else phrase.lower())
    return tuple(singular(fold_gender(token)) for token in tokens)


def split_by_sentence(text: str) -> list[list[str]]:
    """Return each sentence's words and marks, undoing accents, contractions, dialect spellings and Markdown."""
    return [_TOKEN.findall(sentence) for sentence in split_sentences(_standard_spelling(text))]


def _standard_spelling(text: str) -> str:
    text = unaccented(text)
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    return text


# The classes of words, each of which data/words.yaml lists.
_CLASSES = {name: frozenset(words.split()) for name, words in bundled.mapping(__file__, "words.yaml").items()}
_ADVERBS, ASPECTS, AUXILIARIES = _CLASSES["adverbs"], _CLASSES["aspects"], _CLASSES["auxiliaries"]
_CONJUNCTIONS, COPULAS, DETERMINERS = _CLASSES["conjunctions"], _CLASSES["copulas"], _CLASSES["determiners"]
NEGATORS, PEOPLE, POSSESSIVES = _CLASSES["negators"], _CLASSES["people"], _CLASSES["possessives"]
PREPOSITIONS, PRONOUNS, RELATIVES = _CLASSES["prepositions"], _CLASSES["pronouns"], _CLASSES["relatives"]
REPORTING, SPEAKERS = _CLASSES["reporting"], _CLASSES["speakers"]
JUDGING, _TAKING_OBJECTS = _CLASSES["judging"], _CLASSES["taking_objects"]

PERSON = "<person>"  # stands for the name of the person asked about
OTHER = "<other>"  # stands for anyone else's name, and for words said of someone else
# Stand-ins for "[NAME]" and "[OTHER]" that stay one token, and unlike any word, when a text is split.
PERSON_TOKEN, OTHER_TOKEN = "XPERSONX", "XOTHERX"
BREAKS = frozenset(["", *".!?\n,;:()-"])  # "" is what lies beyond either end of a sentence
CLAUSE_OPENERS = BREAKS | _CONJUNCTIONS  # what a clause can follow
_STARTS_CLAUSE = (CLAUSE_OPENERS - {"if", "when"}) | {"who", "now", "before", "until"}
# Every word and mark that carries grammar and no description.
FUNCTION_WORDS = (
    CLAUSE_OPENERS | DETERMINERS | COPULAS | PREPOSITIONS | PRONOUNS | AUXILIARIES | NEGATORS | {PERSON, OTHER}
)


def word_at(words: Sequence[str], at: int) -> str:
    """Return the word at an index, or "" beyond either end of the sentence."""
    return words[at] if 0 <= at < len(words) else ""


def is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and word not in ("family", "supply", "assembly"))


def before_adverbs(words: Sequence[str], at: int) -> int:
    """Return the index of the last word before `at` that is not an adverb."""
    at -= 1
    while is_adverb(word_at(words, at)):
        at -= 1
    return at


def is_object(words: Sequence[str], at: int) -> bool:
    """Tell whether the word at `at` is a person as a verb's object, as in "find him cooking" and "call her kind".

    That holds only after a few verbs. Elsewhere "her", which also stands for "him" and "his", is a possessive.
    """
    return word_at(words, at) in ("her", "them", PERSON) and singular(word_at(words, at - 1)) in _TAKING_OBJECTS


def clause_words_before(words: Words, at: int) -> Words:
    """Return the words of a clause that come before `at`. They include an "if" or "when" that governs the clause."""
    start = at
    while word_at(words, start - 1) not in _STARTS_CLAUSE:
        start -= 1
    return words[start:at]


@lru_cache(maxsize=65536)
def singular(word: str) -> str:
    """Return a key that a noun shares with its plural. The key need not be a real word."""
    for plural, ending in (
        ("people", "person"),
        ("children", "child"),
        ("ies", "y"),
        ("sses", "ss"),
    ):
        if word.endswith(plural):
            return word.removesuffix(plural) + ending
    if word.endswith(("ches", "shes", "xes")):
        return word[:-2]
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


class Phrases(Generic[T]):
    """Finds listed phrases in a sentence, in either number and gender, and also when run together as in "labtech"."""

    def __init__(self, meanings: Mapping[str, T]) -> None:
        listed = {phrase_key(phrase): value for phrase, value in meanings.items()}
        joined = {phrase_key(phrase.replace(" ", "")): value for phrase, value in meanings.items() if " " in phrase}
        self._meanings = joined | listed
        self._longest: dict[str, int] = {}  # by first word, the length of the longest phrase
        for key in self._meanings:
            self._longest[key[0]] = max(len(key), self._longest.get(key[0], 0))

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, T]]:
        """Yield the start, end and meaning of each phrase, from left to right.

        Where several phrases begin at the same word, the longest counts.
        """
        keys = tuple(map(singular, words))
        taken = 0  # the end of the latest phrase
        for start, key in enumerate(keys):
            if start >= taken and key in self._longest:
                ends = range(min(len(keys), start + self._longest[key]), start, -1)
                if end := next((end for end in ends if keys[start:end] in self._meanings), None):
                    yield start, end, self._meanings[keys[start:end]]
                    taken = end
