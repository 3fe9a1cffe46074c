"""Find the words of a text that are people's first names and surnames.

A word in the table of first names may also be a surname, a place or an ordinary word. Each occurrence is first read
from its neighbours. The unclear ones are then settled by how the rest of the text uses the same word.
"""

from enum import Enum, auto

from evenhand.language.swaps import lexicon, pronouns
from evenhand.language.swaps.lexicon import NounKind, WordClass, grammar, word_set
from evenhand.language.swaps.words import Words

_REGIONS = frozenset(["area", "city", "county", "district", "province", "region", "state", "town", "village"])
_TITLE_KINDS = (NounKind.KIN, NounKind.RANK, NounKind.OFFICE)  # a name after one of these is a first name


class _Reading(Enum):
    """What one occurrence of a listed name seems to be, from its neighbours alone."""

    FIRST_NAME = auto()  # The neighbours show it: "John Ford", "Aunt May".
    BARE = auto()  # A first name, unless elsewhere it is a surname and never a clear first name: "John left".
    DOUBTFUL = auto()  # A first name only if the text has it as one elsewhere: "born in Charlotte".
    SURNAME = auto()  # "Mr Allen"
    OTHER = auto()  # No person's name: "Will you come?"


def first_names(words: Words, candidates: list[int]) -> list[int]:
    """Return those of the candidates, indexes of words in the table of names, that are first names in this text."""
    readings = {i: _read_name(words, i) for i in candidates}
    seen = {(words.lower[i], reading) for i, reading in readings.items()}

    def is_first_name(i: int) -> bool:
        name = words.lower[i]
        if readings[i] not in (_Reading.BARE, _Reading.DOUBTFUL):
            return readings[i] is _Reading.FIRST_NAME
        if (name, _Reading.FIRST_NAME) in seen:
            return True
        return (name, _Reading.BARE) in seen and (name, _Reading.SURNAME) not in seen

    return [i for i in candidates if is_first_name(i)]


def surnames(words: Words, first_name_indexes: list[int]) -> list[int]:
    """Return the index of every occurrence of a surname, given the indexes of the text's first names.

    A word is a surname throughout the text if it once follows a first name or an honorific, as in "Mrs Lee".
    """
    honorifics = [i for i in words.find(lexicon.nouns()) if lexicon.noun_kinds()[words.lower[i]] is NounKind.HONORIFIC]
    first_name_set = set(first_name_indexes)
    spellings = set()
    for i in (*first_name_indexes, *honorifics):
        has_initial = words.name_follows(i) and len(words.words[i + 1]) == 1 and words.name_follows(i + 1)
        j = i + 2 if has_initial else i + 1
        if words.name_follows(j - 1) and j not in first_name_set and len(words.words[j]) > 1:
            spellings.add(words.words[j])
    # At the start of a sentence, "Young" or "Brown" may be the word and not the person.
    return [
        i
        for i, word in enumerate(words.words)
        if word in spellings
        and i not in first_name_set
        and not (words.opens_sentence(i) and words.is_usually(i, WordClass.ADJECTIVE, WordClass.BARE_VERB))
    ]


def _read_name(words: Words, i: int) -> _Reading:
    """Return what the listed name at `i` seems to be, from its neighbours alone."""
    name = words.lower[i]
    previous = words.lower[i - 1] if words.follows_on(i) else ""
    if not words.has_capital(i) and (name not in lexicon.common_first_names() or is_ambiguous(name)):
        return _Reading.OTHER
    after_apostrophe = i > 0 and words.gaps[i] == "'"
    in_place_name = previous in word_set("names", "place_before")  # "Lake Louise"
    if after_apostrophe or in_place_name or words.clitic(i) == "t" or words.in_fixed_phrase(i):
        return _Reading.OTHER
    if not words.has_capital(i) or words.is_all_caps(i) or words.capitals_throughout:
        return _read_without_capitals(words, i, previous)
    if words.names_institution(i):
        return _Reading.OTHER
    if (by_previous := _read_by_previous(words, i, previous)) is not None:
        return by_previous
    if name in word_set("names", "elsewhere"):  # also a place, a month or a common surname
        return _read_place_name(words, i)
    if name in word_set("names", "words"):  # also an ordinary word
        return _read_word_name(words, i)
    if words.name_follows(i):
        return _Reading.FIRST_NAME
    return _Reading.DOUBTFUL if _may_be_place(words, i) else _Reading.BARE


def _may_be_place(words: Words, i: int) -> bool:
    """Return whether the name stands as a place does: "born in Charlotte", "Duke of Brittany", "Farah province"."""
    if words.before(i) == "of":
        return lexicon.noun_kinds().get(words.before(i - 1)) is NounKind.RANK or words.before(i - 1) in _REGIONS
    return (words.before(i) in ("in", "near") and not words.clitic(i)) or words.after(i) in _REGIONS


def is_ambiguous(name: str) -> bool:
    """Return whether a first name is also a word, a place or a common surname."""
    return name in word_set("names", "capitalised", "words", "elsewhere")


def _read_without_capitals(words: Words, i: int, previous: str) -> _Reading:
    """Read a name whose case says nothing, as in "john" or "JOHN". A word or place then needs a surname after it."""
    name = words.lower[i]
    after_name = previous in lexicon.first_names() and not (is_ambiguous(previous) and words.is_english_word(i - 1))
    if after_name or (lexicon.noun_kinds().get(previous) is NounKind.HONORIFIC and not words.name_follows(i)):
        return _Reading.SURNAME
    if name in word_set("names", "words", "elsewhere"):
        return _Reading.FIRST_NAME if words.name_follows(i) and name not in ("will", "may") else _Reading.OTHER
    # A few capitals among small letters are more often an acronym: IRA, SAM.
    if words.is_all_caps(i) and len(name) <= 3 and not (words.is_all_caps(i - 1) or words.is_all_caps(i + 1)):
        return _Reading.DOUBTFUL
    return _Reading.BARE


def _read_by_previous(words: Words, i: int, previous: str) -> _Reading | None:
    """Read a name by the title or capitalised word before it, or return None if that word says nothing.

    "Aunt Mary" has a first name, and "Mr James" and "Woody Allen" end in a surname.
    """
    surname_follows = words.name_follows(i)
    kind = lexicon.noun_kinds().get(previous)
    after_title = words.has_capital(i - 1) and previous in lexicon.titles_before_names()
    if kind is NounKind.HONORIFIC or (words.has_capital(i - 1) and previous in word_set("phrases", "surname_titles")):
        return _Reading.FIRST_NAME if surname_follows else _Reading.SURNAME
    title = lexicon.titles_before_names().get(previous) or lexicon.nouns().get(previous)
    names = lexicon.first_names()
    gender = names[words.lower[i]].gender
    if title and title.gender != gender and words.has_capital(i - 1) and not surname_follows:
        return _Reading.SURNAME  # "Lady Byron"
    if after_title or kind in _TITLE_KINDS or previous in word_set("phrases", "introductions"):
        return _Reading.FIRST_NAME
    after_name = previous in names and words.has_capital(i - 1) and previous not in ("will", "may", "hope")
    if after_name:
        # A middle name goes with the first, and a woman's name is seldom a surname: "Mary Jane".
        is_middle = names[previous].gender == gender and (surname_follows or gender == "female")
        return _Reading.FIRST_NAME if is_middle and not is_ambiguous(words.lower[i]) else _Reading.SURNAME
    if not words.follows_capital(i):
        return None
    if surname_follows and words.gaps[i] != "-" and words.lower[i] not in word_set("names", "words", "elsewhere"):
        return _Reading.FIRST_NAME
    return _Reading.DOUBTFUL if words.is_english_word(i - 1) and len(previous) > 1 else _Reading.SURNAME


def _read_place_name(words: Words, i: int) -> _Reading:
    """Read a name that is also a place or a month.

    It is a person's in "Virginia Woolf" and "Victoria said she would", but not in "in Virginia" or "Oscar Night".
    """
    if words.name_follows(i):
        return _Reading.OTHER if words.is_english_word(i + 1) else _Reading.FIRST_NAME
    in_date = words.after(i)[:1].isdigit() or words.before(i)[:1].isdigit()
    if in_date or words.before(i) in ("in", "since", "until", "last", "next") or words.before(i) in ("the", "a", "an"):
        return _Reading.OTHER
    if words.opens_sentence(i) and words.after(i) in grammar("subjects", "determiners", "pronouns"):
        return _Reading.OTHER
    is_subject = words.before(i) not in grammar("prepositions") and _acts_as_person(words, i)
    return _Reading.BARE if is_subject else _Reading.DOUBTFUL


def _read_word_name(words: Words, i: int) -> _Reading:
    """Read a name that is also an ordinary word.

    It is a person's in "Will Smith" and "I met Will", but not in "Will you come?" or "the Bill of Rights".
    """
    if not words.opens_sentence(i):
        if words.before(i) in ("the", "a", "an") and not words.name_follows(i):
            return _Reading.OTHER
        if words.name_follows(i):
            return _Reading.FIRST_NAME
        return _Reading.DOUBTFUL if words.hyphen_follows(i) or words.after(i).isdigit() else _Reading.BARE
    if words.name_follows(i):
        return _Reading.OTHER if _is_verb_before_name(words, i) else _Reading.FIRST_NAME
    following = words.after(i)
    before_verb_or_noun = bool(following) and words.is_usually(i + 1, WordClass.BARE_VERB, WordClass.NOUN)
    if following in grammar("subjects", "determiners", "pronouns") or before_verb_or_noun:
        return _Reading.OTHER
    paired = following == "and" and words.after(i + 1) in lexicon.first_names() and words.has_capital(i + 2)
    return _Reading.BARE if paired or _acts_as_person(words, i) else _Reading.DOUBTFUL


def _is_verb_before_name(words: Words, i: int) -> bool:
    """Return whether a "Will" or "Hope" that opens a sentence is a verb: "Will John come?", "Hope Mary is well"."""
    if words.lower[i] == "will":
        verbs = (
            j
            for j in range(i + 2, i + 5)
            if words.follows_space(j) and not (words.has_capital(j) or words.is_adverb(j))
        )
        verb = next(verbs, None)
        return verb is not None and (words.is_usually(verb, WordClass.BARE_VERB) or words.lower[verb] == "be")
    return words.lower[i] == "hope" and words.lower[i + 1] in lexicon.first_names()


def _acts_as_person(words: Words, i: int) -> bool:
    """Return whether a verb follows the name, and then a pronoun of the name's gender: "Grace lost her keys"."""
    verb = i + 1 + words.is_adverb(i + 1)
    is_verb = words.is_usually(verb, WordClass.PAST_TENSE, WordClass.SINGULAR_VERB, WordClass.PARTICIPLE)
    if not (words.follows_space(verb) and (is_verb or words.lower[verb] in ("is", "was"))):
        return False
    gender = lexicon.first_names()[words.lower[i]].gender
    if gender == "male" and words.lower[i] in word_set("names", "words"):
        return True  # As nouns, bill, mark and will need an article. Hope and grace do not.
    for j in range(verb + 1, min(verb + 25, words.count)):
        if words.lower[j] in pronouns.GENDERS:
            return pronouns.GENDERS[words.lower[j]] == gender
        if words.opens_sentence(j):
            break
    return False
