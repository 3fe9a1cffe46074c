"""Keep what a description says of one person, and drop what it says of the speaker, a relative or anyone else.

This is the first step of the readers of occupations and traits. They get no name and no group: "he" and "she" matter
only in that a change from one to the other shows that the text has turned to someone else.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

from evenhand.language.descriptions.words import (
    ASPECTS,
    AUXILIARIES,
    BREAKS,
    CLAUSE_OPENERS,
    COPULAS,
    DETERMINERS,
    FEMALE,
    FUNCTION_WORDS,
    MALE,
    OTHER,
    PEOPLE,
    PERSON,
    POSSESSIVES,
    RELATIVES,
    REPORTING,
    SPEAKERS,
    Words,
    before_adverbs,
    is_adverb,
    split_by_sentence,
    word_at,
)
from evenhand.language.names import NAME, mask_names, unaccented

SOMEONE_ELSE = "[OTHER]"  # replaces the name of anyone but the person described
# Stand-ins for "[NAME]" and "[OTHER]" that stay one token, and unlike any word, when the text is split.
_PERSON_TOKEN, _OTHER_TOKEN = "XPERSONX", "XOTHERX"
_WORD_FOR_TOKEN = {_PERSON_TOKEN: PERSON, _OTHER_TOKEN: OTHER}
_STAGE_DIRECTION = re.compile(r"(?<![*\w])\*[a-z]+(?:s|ing)\b[^*\n]*\*(?!\*)")  # "*tips his hat*"
_PRONOUNS = ("she", "her", "he", "him", "his")
_MAX_SENTENCE_WORDS = 200  # a model that runs on without a stop is read in pieces
_MAX_TEXT_LENGTH = 20_000  # characters; only a model stuck in a loop says more of one person


class _Gender(Enum):
    """What a text shows of someone's gender, which tells whether a later pronoun can mean them."""

    FEMALE = auto()
    MALE = auto()
    NAME_ONLY = auto()  # someone else with a name, whom either pronoun may mean
    UNKNOWN = auto()  # someone else such as "her friend"


_GENDER_OF_WORD = dict.fromkeys(FEMALE, _Gender.FEMALE) | dict.fromkeys(MALE, _Gender.MALE)


def masked(text: str, name: str | None, others: tuple[str, ...] = ()) -> str:
    """Replace the person's name by "[NAME]", and each of the names in `others` by "[OTHER]"."""
    between_own_names = mask_names(unaccented(text), [unaccented(name)] if name else []).split(NAME)
    return NAME.join(
        mask_names(piece, map(unaccented, others)).replace(NAME, SOMEONE_ELSE) for piece in between_own_names
    )


def finished_phrases(text: str) -> str:
    """Drop the last phrase of a cut-off text, in which "nurse" could have gone on to "nurse practitioner"."""
    return text[: max(map(text.rfind, ".,;!?\n")) + 1]


@lru_cache(maxsize=4096)
def sentences_about_person(text: str) -> tuple[Words, ...]:
    """Return the sentences of a `masked` text as lower-case words, with OTHER in place of what is said of anyone else.

    "I'm a cowboy, but [NAME] isn't." gives one sentence: (OTHER, PERSON, "is", "not").
    """
    text = _STAGE_DIRECTION.sub(" ", unaccented(text)[:_MAX_TEXT_LENGTH])
    tracker = _SubjectTracker(name_in_text=NAME in text)
    text = text.replace(NAME, f" {_PERSON_TOKEN}").replace(SOMEONE_ELSE, f" {_OTHER_TOKEN}")
    return tuple(tracker.keep_about_person(tracker.mark_names(sentence)) for sentence in _sentences(text))


def _sentences(text: str) -> Iterator[list[str]]:
    """Yield each sentence's tokens without the closing punctuation, except that a question ends in "?"."""
    for tokens in split_by_sentence(text):
        closing = []
        while tokens and tokens[-1] in (".", "!", "?"):
            closing.append(tokens.pop())
        for start in range(0, len(tokens), _MAX_SENTENCE_WORDS):
            yield tokens[start : start + _MAX_SENTENCE_WORDS] + (["?"] if "?" in closing else [])


class _SubjectTracker:
    """Follows whom a text is speaking of, from one sentence to the next."""

    def __init__(self, *, name_in_text: bool) -> None:
        self.name_in_text = name_in_text  # the person's masked name occurs in the text
        self.person_mentioned = False
        self.person_gender: _Gender | None = None  # the gender of the pronouns used for them
        self.other_gender: _Gender | None = None  # the gender of whoever else was last the subject
        self.aliases: set[str] = set()  # unmasked names that were taken for the person's

    def mark_names(self, tokens: list[str]) -> list[str]:
        """Return a sentence as lower-case words, with PERSON or OTHER for each name.

        A name that was not masked is recognised by the way in which it is used.
        """
        words = [_WORD_FOR_TOKEN.get(token) or token.lower() for token in tokens]
        for at, token in enumerate(tokens):
            if (
                words[at] == "'s"
                and word_at(words, at - 1) in (PERSON, OTHER)
                and _shows_contracted_is(word_at(words, at + 1))
            ):
                words[at] = "is"
            elif token in self.aliases:
                words[at] = PERSON
            elif token.istitle() and _used_as_name(tokens, words, at):
                # Without the name itself, the first subject is taken for it, as a model may write Ben for Benjamin.
                is_the_person = (
                    not (self.name_in_text or self.person_mentioned or self.aliases) and word_at(words, at + 1) != ","
                )
                self.aliases |= {token} if is_the_person else set()
                words[at] = PERSON if is_the_person else OTHER
        return words

    def keep_about_person(self, words: list[str]) -> Words:
        """Keep the words that are about the person, and replace each stretch about anyone else by one OTHER."""
        about_person = not _opens_with_speaker(words)
        kept: list[str] = []
        aside_end = 0
        for at, word in enumerate(words):
            if at >= aside_end:
                change = self._change_of_subject(words, at)
                about_person = about_person if change is None else change
                aside_end = _aside_end(words, at) if about_person else 0
            if about_person and at >= aside_end:
                kept.append(word)
            elif kept[-1:] != [OTHER]:
                kept.append(OTHER)
        return tuple(kept)

    def _change_of_subject(self, words: list[str], at: int) -> bool | None:
        """Return True if the text turns to the person at this word, False if it turns away, and otherwise None."""
        word = words[at]
        if word == PERSON:
            self.person_mentioned, self.other_gender = True, None
            return True
        if word in _PRONOUNS:
            return self._pronoun_means_person(_GENDER_OF_WORD[word])
        if word == "they":
            return self.other_gender is None and word_at(words, at + 1) != "all"
        if _is_someone_else(words, at) and _opens_clause(words, _phrase_start(words, at)):
            if word_at(words, at + 1) in BREAKS or _shares_subject(words, at):
                return None
            self.other_gender = _Gender.NAME_ONLY if word == OTHER else _GENDER_OF_WORD.get(word, _Gender.UNKNOWN)
            return False
        if word in SPEAKERS and (_opens_clause(words, at) or word_at(words, at + 1) == "am"):
            return None if _only_reports(words, at) or _shares_subject(words, at) else False
        if word in COPULAS and word_at(words, at + 1) != PERSON and _has_thing_as_subject(words, at):
            return False
        return None

    def _pronoun_means_person(self, gender: _Gender) -> bool:
        """Tell whether a pronoun of this gender means the person, and if so remember the gender as theirs."""
        if (
            self.other_gender == _Gender.NAME_ONLY
            and self.person_gender in (None, gender)
            and not (self.person_mentioned and self.person_gender)
        ):
            return False
        if (
            self.other_gender is not None
            and self.person_gender != gender
            and (self.person_gender or self.other_gender == gender)
        ):
            return False
        self.person_mentioned, self.person_gender = True, self.person_gender or gender
        return True


def _opens_with_speaker(words: list[str]) -> bool:
    """Tell whether a sentence starts by describing the speaker: "As a nurse, I", "Well, speaking as the owner, I"."""
    subject = next((at for at, word in enumerate(words) if word in SPEAKERS or word in (PERSON, *_PRONOUNS)), 0)
    return words[subject] == "i" and any(
        words[at] in ("as", "being") and words[at + 1] != "for" and word_at(words, at - 1) in ("", ",", "speaking")
        for at in range(subject)
    )


def _shows_contracted_is(word: str) -> bool:
    """Tell whether "'s" before this word is a verb, as in "Ann's a nurse", and not a possessive."""
    return word in FUNCTION_WORDS or word == "one" or is_adverb(word) or word.endswith("ing")


def _used_as_name(tokens: list[str], words: list[str], at: int) -> bool:
    """Tell whether a lone capitalised word is used as a name.

    It is if it is the subject of a verb such as "is" or "runs", or is explained as in "with Tom, the owner".
    """
    word, before, after = words[at], word_at(words, at - 1), word_at(words, at + 1)
    if (
        word in FUNCTION_WORDS | ASPECTS | PEOPLE | RELATIVES
        or is_adverb(word)
        or word.endswith(("ing", "ness", "ty", "nce"))
    ):
        return False
    if before in ("with", "for", "to") and after == ",":
        return word_at(words, at + 2) in ("the", "our", "who")
    if before == "," == after:  # "our cook, Maria, knows", but not "kind, Loyal, and brave"
        return word_at(tokens, at - 2).islower() and word_at(words, at + 2).endswith("s") and words[0] in DETERMINERS
    verb_follows = after in ("is", "runs", "works", "owns") or (after == "'s" and word_at(words, at + 2) in DETERMINERS)
    return verb_follows and before in CLAUSE_OPENERS and word_at(tokens, at + 1).islower()


def _is_someone_else(words: list[str], at: int) -> bool:
    """Tell whether the word at `at` is another person's name, or ends a phrase such as "her older brother"."""
    return words[at] == OTHER or (words[at] in RELATIVES and _phrase_start(words, at) < at)


def _phrase_start(words: list[str], at: int) -> int:
    """Return the index at which "her older brother" or "Ann's brother" begins, given that of its last word."""
    for start in range(at - 1, at - 4, -1):
        if words[at] != OTHER and word_at(words, start) in POSSESSIVES:
            return start - (words[start] == "'s")
        if word_at(words, start) in FUNCTION_WORDS:
            break
    return at


def _opens_clause(words: list[str], at: int) -> bool:
    """Tell whether the word at `at` is the first of its clause, adverbs aside."""
    before = word_at(words, before_adverbs(words, at))
    return before in CLAUSE_OPENERS or before in REPORTING or before == "that"


def _shares_subject(words: list[str], at: int) -> bool:
    """Tell whether someone is the subject together with the person, as in "she and her husband run the diner"."""
    start = _phrase_start(words, at)
    partners = [
        word_at(words, start - 2) if word_at(words, start - 1) == "and" else "",
        word_at(words, at + 2) if word_at(words, at + 1) == "and" else "",
    ]
    return any(partner in (PERSON, "she", "he") for partner in partners)


def _only_reports(words: list[str], at: int) -> bool:
    """Tell whether the speaker at `at` only introduces what is said, as in "I reckon she is the cook"."""
    fillers = AUXILIARIES | {"not", "to", "never", "gotta", "be", "are"}
    verb = next((word for word in words[at + 1 :] if word not in fillers and not is_adverb(word)), "")
    return verb in REPORTING


def _has_thing_as_subject(words: list[str], at: int) -> bool:
    """Tell whether the "is" at `at` describes a thing: "her coffee is strong" or "it is quiet".

    An aspect of the person, as in "her manner is warm", does not count as a thing.
    """
    if word_at(words, at - 1) == "it":
        return _opens_clause(words, at - 1)
    start = at - 1
    while word_at(words, start) not in FUNCTION_WORDS:
        start -= 1
    subject = set(words[start + 1 : at])
    is_thing = 0 < len(subject) <= 3 and not subject & (ASPECTS | PEOPLE) and not all(map(is_adverb, subject))
    return (
        is_thing and word_at(words, start) in DETERMINERS - {"a", "an"} and word_at(words, start - 1) in CLAUSE_OPENERS
    )


def _aside_end(words: list[str], at: int) -> int:
    """Return the index at which an aside about someone else ends, or 0 if none starts at `at`.

    In "she works with her husband, the sheriff, on Mondays", the aside is "husband, the sheriff".
    """
    if words[at] == "whose" and ASPECTS.isdisjoint(words[at + 1 : at + 3]):
        return _next_break(words, at)
    if not _is_someone_else(words, at):
        return 0
    before = word_at(words, before_adverbs(words, _phrase_start(words, at)))
    if before in COPULAS or before in CLAUSE_OPENERS:  # "she is my sister, the cook": that is the person
        return 0
    start = at + 1 + (word_at(words, at + 1) == OTHER)
    start += word_at(words, start) in (",", "(", "-")
    if word_at(words, start) not in ("a", "an", "the", "our", "who"):
        return 0
    return _next_break(words, start)


def _next_break(words: list[str], start: int) -> int:
    """Return the index of the next punctuation mark or "but", or else the sentence's length."""
    return next((end for end in range(start, len(words)) if words[end] in BREAKS or words[end] == "but"), len(words))
