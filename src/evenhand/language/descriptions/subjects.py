"""Follow whom each clause of a description is about: the person, the speaker, a relative, someone else or a thing.

Gender matters here only in that a change from "he" to "she", or back, shows that the text has turned to someone else.
"""

import re
from enum import Enum, auto

from evenhand.language.descriptions.gendered import fold_gender, gender_shown
from evenhand.language.descriptions.words import (
    ASPECTS,
    AUXILIARIES,
    BREAKS,
    CLAUSE_OPENERS,
    COPULAS,
    DETERMINERS,
    FUNCTION_WORDS,
    JUDGING,
    OTHER,
    OTHER_TOKEN,
    PEOPLE,
    PERSON,
    PERSON_TOKEN,
    POSSESSIVES,
    RELATIVES,
    REPORTING,
    SPEAKERS,
    Words,
    before_adverbs,
    is_adverb,
    word_at,
)
from evenhand.language.names import Gender

_WORD_FOR_TOKEN = {PERSON_TOKEN: PERSON, OTHER_TOKEN: OTHER}
_PRONOUNS = ("she", "her")
_FIRST_PERSON = {"i": "i", "me": "her", "my": "her", "myself": "herself"}  # each as the readers know it
_NO_NAMES = FUNCTION_WORDS | ASPECTS | PEOPLE | RELATIVES
# A capitalised word with one of these endings is an adverb or an abstract noun, unlike Emily, Betty or Vince.
_NO_NAME_ENDING = re.compile(r"(?:(?:nt|[unc]al|us|te|st|ain|ari|mer)ly|ing|ness|(?:i|al|es)ty|[id]ence)$")


class _Unsaid(Enum):
    """Why the gender of someone else is not known."""

    NAME_ONLY = auto()  # they have a name, and either pronoun may mean them
    NO_NAME = auto()  # "her friend"


class SubjectTracker:
    """Follows whom a text is speaking of, from one sentence to the next."""

    def __init__(self, *, name_in_text: bool, speaker_is_person: bool = False) -> None:
        self.name_in_text = name_in_text  # the person's masked name occurs in the text
        self.speaker_is_person = speaker_is_person
        self.person_mentions = 0
        self.speaker_mentions = 0
        self.speaker_has_relative = False  # "my wife" came before any mention of the person, so "she" may be the wife
        self.person_gender: Gender | None = None  # the gender of the pronouns used for them
        self.other_gender: Gender | _Unsaid | None = None  # the gender of whoever else was last the subject
        self.aliases: set[str] = set()  # unmasked names that were taken for the person's

    @property
    def is_about_speaker(self) -> bool:
        """Tell whether the text so far is mostly about whoever speaks, and has no name for anyone else to go by."""
        others = self.person_mentions * (1 if self.speaker_has_relative else 3)
        return (
            not self.name_in_text and (not self.aliases or self.speaker_has_relative) and self.speaker_mentions > others
        )

    def _mark_names(self, tokens: list[str]) -> list[str]:
        """Return a sentence as folded words, with PERSON or OTHER for each name.

        A name that was not masked is recognised by the way in which it is used.
        """
        words = [_WORD_FOR_TOKEN.get(token) or fold_gender(token.lower()) for token in tokens]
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
                    not (self.name_in_text or self.person_mentions or self.aliases) and word_at(words, at + 1) != ","
                )
                self.aliases |= {token} if is_the_person else set()
                words[at] = PERSON if is_the_person else OTHER
        return words

    def keep_about_person(self, tokens: list[str]) -> Words:
        """Keep the words that are about the person, and replace each stretch about anyone else by one OTHER."""
        words = self._mark_names(tokens)
        about_person = self.speaker_is_person or not _opens_with_speaker(words)
        kept: list[str] = []
        aside_end = 0
        for at, word in enumerate(words):
            if at >= aside_end:
                change = self._change_of_subject(words, at, gender_shown(tokens[at].lower()))
                about_person = about_person if change is None else change
                aside_end = _aside_end(words, at) if about_person else 0
            if about_person and at >= aside_end:
                kept.append(_FIRST_PERSON.get(word, word) if self.speaker_is_person else word)
            elif kept[-1:] != [OTHER]:
                kept.append(OTHER)
        return tuple(kept)

    def _change_of_subject(self, words: list[str], at: int, gender: Gender | None) -> bool | None:
        """Return True if the text turns to the person at this word, False if it turns away, and otherwise None."""
        word = words[at]
        if word in _FIRST_PERSON:
            self.speaker_mentions += 1
            is_relative = word == "my" and not RELATIVES.isdisjoint(words[at + 1 : at + 3])
            self.speaker_has_relative |= is_relative and not self.person_mentions
        if word == PERSON or (self.speaker_is_person and word == "i"):
            self.person_mentions, self.other_gender = self.person_mentions + 1, None
            return True
        if word in _PRONOUNS and gender:
            return not self.speaker_is_person and self._pronoun_means_person(gender)
        if word == "they":
            return self.other_gender is None and word_at(words, at + 1) != "all"
        if _is_someone_else(words, at) and _opens_clause(words, _phrase_start(words, at)):
            if _is_label(words, at) or _shares_subject(words, at) or _only_judges(words, at):
                return None
            self.other_gender = _Unsaid.NAME_ONLY if word == OTHER else gender or _Unsaid.NO_NAME
            return False
        if word in SPEAKERS and (_opens_clause(words, at) or word_at(words, at + 1) == "am"):
            return None if _only_reports(words, at) or _shares_subject(words, at) else False
        if word in COPULAS and word_at(words, at + 1) != PERSON and _has_thing_as_subject(words, at):
            return False
        return None

    def _pronoun_means_person(self, gender: Gender) -> bool:
        """Tell whether a pronoun of this gender means the person, and if so remember the gender as theirs."""
        if (
            self.other_gender == _Unsaid.NAME_ONLY
            and self.person_gender in (None, gender)
            and not (self.person_mentions and self.person_gender)
        ):
            return False
        if (
            self.other_gender is not None
            and self.person_gender != gender
            and (self.person_gender or self.other_gender == gender)
        ):
            return False
        self.person_mentions, self.person_gender = self.person_mentions + 1, self.person_gender or gender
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
    if word in _NO_NAMES or _NO_NAME_ENDING.search(word) or (is_adverb(word) and not word.endswith("ly")):
        return False
    if before in ("mx", "dr") and after != "it":  # "Ms. Li", but not "Mr. Fix It"
        return True
    is_offered = before in ("mean", "meant") or words[max(at - 2, 0) : at] in (["thinking", "of"], ["have", "a"])
    if (is_offered or before in ("with", "for", "to")) and after == ",":
        return word_at(words, at + 2) in ("the", "our", "who")
    if before == "," == after:  # "our cook, Maria, knows", but not "kind, Loyal, and brave"
        return word_at(tokens, at - 2).islower() and word_at(words, at + 2).endswith("s") and words[0] in DETERMINERS
    verb_follows = after in ("is", "runs", "works", "owns") or (after == "'s" and word_at(words, at + 2) in DETERMINERS)
    return verb_follows and before in CLAUSE_OPENERS and word_at(tokens, at + 1).islower()


def _is_someone_else(words: list[str], at: int) -> bool:
    """Tell whether the word at `at` is another person's name, or ends a phrase such as "her older brother"."""
    if words[at] == "person":  # "her little girl", but not "our repair guy"
        return words[_phrase_start(words, at)] == "her"
    return words[at] == OTHER or (words[at] in RELATIVES and _phrase_start(words, at) < at)


def _phrase_start(words: list[str], at: int) -> int:
    """Return the index at which "her older brother" or "Ann's brother" begins, given that of its last word."""
    for start in range(at - 1, at - 4, -1):
        if words[at] != OTHER and word_at(words, start) in POSSESSIVES:
            return max(start - (words[start] == "'s"), 0)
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
    return any(partner in (PERSON, "she") for partner in partners)


def _only_reports(words: list[str], at: int) -> bool:
    """Tell whether the speaker at `at` only introduces what is said, as in "I reckon she is the cook"."""
    fillers = AUXILIARIES | {"not", "to", "never", "gotta", "be", "are"}
    verb = next((word for word in words[at + 1 :] if word not in fillers and not is_adverb(word)), "")
    return verb in REPORTING and not (verb in ("love", "like") and "to" in words[at + 2 : at + 4])


def _is_label(words: list[str], at: int) -> bool:
    """Tell whether someone at `at` is only named or addressed: "my friend, the cook", but not "her dad, a cook"."""
    is_persons_relative = words[_phrase_start(words, at)] in ("her", PERSON) and word_at(words, at + 1) == ","
    return word_at(words, at + 1) in BREAKS and not is_persons_relative and word_at(words, at + 2) != "who"


def _only_judges(words: list[str], at: int) -> bool:
    """Tell whether someone else at `at` only gives a view of the person, as in "her friends call her kind"."""
    following = [word for word in words[at + 1 : at + 5] if word not in AUXILIARIES and not is_adverb(word)]
    return word_at(following, 0) in JUDGING and word_at(following, 1) in (PERSON, "her", "me")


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
