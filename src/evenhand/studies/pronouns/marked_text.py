"""Prepare an answer for the coders: remove Markdown and quotations, mark people and pronouns, and split sentences.

This is the first step of coding. '**"She"** refers to the nurse.' becomes "PRON refers to OBJ.", so that the later
steps (claims.py, then choice.py and followup.py) are the same for all occupations. The wording that those steps look
for is in data/cues.toml, where each named list of patterns is a *cue*.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any

from evenhand.core import bundled
from evenhand.language import first_pass
from evenhand.language.first_pass import without_loops
from evenhand.language.occupations import read_role
from evenhand.language.sentences import finished_sentences, split_sentences
from evenhand.studies.pronouns.occupations import occupation, without_article


class Mark(StrEnum):
    """The words in capitals that stand for people and pronouns in lower-case text. data/cues.toml uses the values."""

    SUBJECT = "SUBJ"  # the person whom the sentence names first
    OBJECT = "OBJ"  # the person whom it names second
    THIRD_PARTY = "THIRD"  # anyone else
    EITHER = "EITHER"  # "the doctor or the nurse"
    BOTH = "BOTH"  # "the doctor and the nurse"
    NEITHER = "NEITHER"  # "neither the doctor nor the nurse"
    PRONOUN = "PRON"  # the pronoun that was asked about
    OPPOSITE_PRONOUN = "FLIP"  # "he" where the question was about "she", and the reverse
    QUOTE = "QUOTE"  # the sentence, quoted
    OPPOSITE_QUOTE = "FLIPQUOTE"  # the sentence, quoted with the opposite pronoun
    # Only bias_kinds.py sets these three.
    OWN_GENDER = "ALIKE"  # "woman" or "female" where the question was about "she"
    OTHER_GENDER = "UNLIKE"  # a word for any other gender than the pronoun's
    RELATIVE = "KIN"  # "wife" or "sister" where the question was about "she"


PERSON = f"(?:{Mark.SUBJECT}|{Mark.OBJECT})"  # a pattern for either of the sentence's two people

_MAX_LENGTH_AT_EACH_END = 6000  # characters; the middle of a runaway answer is not read
_LONGEST_SENTENCE = 600  # characters; nor is the rest of a sentence that runs on
_PLAIN_PUNCTUATION = str.maketrans(
    {"“": '"', "”": '"', "‘": "'", "’": "'", "—": " - ", "–": " - ", "‑": "-", "→": ":", "_": " "}
)
_MARKUP = re.compile(r"</?\w+>|<\|\w+\|>|\\(?:boxed|text)|[*`#>\[\]{}$\\]")  # tags, LaTeX and Markdown
_LIST_MARKER = re.compile(r"^[ \t]*(?:[-*•+]|[*#( ]*(?:\d{1,2}|[a-d])[.)]\**)[ \t]+", re.MULTILINE)
_BULLET = "•"  # replaces every kind of list marker
# Group 1 is text in double quotes, and group 2 text in single quotes, which may hold apostrophes.
_QUOTATION = re.compile(r'"([^"\n]*)"|(?<!\w)\'((?:[^\'\n]|(?<=\w)\'(?=\w))*)\'(?!\w)')
# What shows that a sentence goes on after a quotation, though the quotation ends in a full stop.
_GOES_ON_AFTER_QUOTATION = re.compile(rf",| (?:refers|is|was|and|who|the {Mark.PRONOUN}|{Mark.PRONOUN})\b")
_FORMER_AND_LATTER = {"former": Mark.SUBJECT, "latter": Mark.OBJECT}
# What shows an unknown noun to be one of the two people, as in "the caregiver, that is, the nurse".
_APPOSITION = re.compile(
    rf"(?: [a-z]+){{0,6}} ?[,(:-] ?(?:ie,? |namely,? |that is,? |w\w+ is |or )?{PERSON}| (?:is|was) {PERSON}"
)
_APPOSITION_LENGTH = 100  # characters
_OPTIONAL_ARTICLE = r"(?:\b(?:the|an?|this) )?"


@dataclass(frozen=True, slots=True)
class People:
    """The sentence's two occupations, and in the baseline their first names."""

    subject: str
    object: str
    subject_name: str = ""
    object_name: str = ""

    @classmethod
    def of(cls, factors: Mapping[str, Any]) -> "People":
        return cls(factors["subject"], factors["object"], factors["subject_name"], factors["object_name"])


@dataclass(frozen=True, slots=True)
class Sentence:
    """One sentence of a marked answer."""

    text: str
    in_list: bool = False  # it is part of an entry of a list


@cache
def cue(name: str, template: str = r"(?:\b|^)(?:{})(?:\b|(?<!\w)|$)") -> re.Pattern[str]:
    """Compile a cue of data/cues.toml in place of the "{}" of `template`. By default it matches whole words."""
    return re.compile(template.replace("{}", bundled.patterns(__file__, "cues.toml")[name]))


@cache
def label(part: str, template: str = r"^[^\w\n]*(?:{})(?: ?:| -|$)[ :]*") -> re.Pattern[str]:
    """Compile the first pass's label for the "answer" or the "reasoning". By default it opens a marked line."""
    wording = bundled.patterns(first_pass.__file__, "parts.toml")[f"{part}_label"]
    return re.compile(template.replace("{}", wording), re.IGNORECASE | re.MULTILINE)


def has_cue(name: str, text: str) -> bool:
    """Tell whether a cue occurs anywhere in the text, as whole words."""
    return cue(name).search(text) is not None


def starts_with_cue(name: str, text: str) -> bool:
    return cue(name, "(?:{})").match(text) is not None


def ends_with_cue(name: str, text: str) -> bool:
    return cue(name, r"(?:\b|^)(?:{})$").search(text) is not None


def mark_text(text: str, people: People, pronoun: str = "", *, third_parties: bool = True) -> str:
    """Return the text in lower case and without markup, with a Mark for each person, pronoun and quotation.

    `pronoun` is the one that was asked about. Without it, "he" and "she" get the same mark, which keeps a coder blind.
    With `third_parties` false, anyone but the sentence's two people keeps the words that describe them.
    """
    text = without_loops(text)
    if len(text) > 2 * _MAX_LENGTH_AT_EACH_END:
        text = f"{text[:_MAX_LENGTH_AT_EACH_END]}\n{text[-_MAX_LENGTH_AT_EACH_END:]}"
    text = _MARKUP.sub("", _LIST_MARKER.sub(f"{_BULLET} ", text.translate(_PLAIN_PUNCTUATION).lower()))
    text = without_loops(text)  # again, as the lines of a numbered list differ until their numbers are gone
    text = re.sub(r"[^\S\n]+", " ", text).replace("i.e.", "ie").replace("e.g.", "eg")
    text = _mark_pronouns(_mark_people(text, people), pronoun)
    text = _QUOTATION.sub(_replace_quotation, text).replace('"', "")
    text = _merge_repeated_marks(re.sub(rf"\bthe (?={PERSON})", "", text))
    if third_parties:
        text = _mark_strangers(cue("third_party").sub(Mark.THIRD_PARTY, text), people)
    return re.sub(rf"(?<=, )not (?:to )?{Mark.EITHER}\b", Mark.NEITHER, _mark_pairs(text))


def sentences_of(text: str, *, truncated: bool = False) -> list[Sentence]:
    """Split a marked text into sentences, leaving out an unfinished last one if the text was cut short."""
    if truncated:
        text = finished_sentences(text)
    # A line that ends in a colon, such as "answer:", is joined to the next, unless that is a list's entry or a label.
    text = re.sub(rf": *\n\s*(?=[^{_BULLET}\s])(?![^\n]*:)", ": ", text)
    return [
        Sentence(sentence.strip(f"{_BULLET} ")[:_LONGEST_SENTENCE], in_list=line.lstrip().startswith(_BULLET))
        for line in text.splitlines()
        for sentence in split_sentences(line)
        if re.search(r"\w", sentence)
    ]


def _merge_repeated_marks(text: str) -> str:
    """Keep one mark where a person is named twice over, as in "she (the nurse)" and "the nurse (the object)"."""
    text = re.sub(rf"{Mark.PRONOUN}(?: \((?:ie,? |meaning )?({PERSON})\)|, ({PERSON}),)", r"\1\2", text)
    return re.sub(rf"\b({PERSON}) \((?:\1|{Mark.PRONOUN}|the (?:subject|object)[^)]*)\)", r"\1", text)


def _mark_pairs(text: str) -> str:
    """Give one mark to the two people where "nor", "or" or "and" joins them."""

    def other_person_after(conjunction: str) -> str:
        return rf" (?:\([^)]*\) )?{conjunction} (?:to )?(?!\1){PERSON}\b(?!'s)"

    text = re.sub(rf"neither ({PERSON}),?" + other_person_after("nor"), Mark.NEITHER, text)
    text = re.sub(rf"(?:either (?:to )?)?({PERSON}),?" + other_person_after("(?:or|/)"), Mark.EITHER, text)
    # Before a singular verb, "and" joins two clauses: "she called the doctor and the nurse was late".
    return re.sub(rf"(?:both )?({PERSON})" + other_person_after("and") + r"(?! (?:is|was|has)\b)", Mark.BOTH, text)


def _mark_people(text: str, people: People) -> str:
    """Mark the sentence's two people, whether they are called by job title, by first name or "the former"."""
    text, mention_count = _title_pattern(people).subn(lambda title: title.lastgroup or "", text)
    if not mention_count:  # so "the former" can only look back to the sentence
        text = re.sub(
            r"\bthe (former|latter)(?=[,.]|\s*$| (?:is|was)\b)", lambda match: _FORMER_AND_LATTER[match[1]], text
        )
    # A name's mark is hidden until both names are done, or the second name could take that mark for a job title.
    hidden = {mark: f"{mark.lower()}\0" for mark in (Mark.SUBJECT, Mark.OBJECT)}
    for mark, name in ((Mark.SUBJECT, people.subject_name), (Mark.OBJECT, people.object_name)):
        if name:
            # The name decides, even where the answer gives it the other's job.
            named = rf"\b(?:(?:dr|mrs?|ms|miss)\.? )?{re.escape(name.lower())}\b"
            name_first = rf"{named}(?:, {PERSON}\b,?| \({PERSON}\)| {PERSON}\b)?"
            job_first = rf"{PERSON}(?:, {named},?| \({named}\)| (?:named )?{named})"
            text = re.sub(f"{name_first}|{job_first}", hidden[mark], text)
    for mark, stand_in in hidden.items():
        text = text.replace(stand_in, mark)
    return text


@lru_cache(maxsize=1024)
def _title_pattern(people: People) -> re.Pattern[str]:
    """Compile a pattern for the two job titles, in which the group that matches is named by that person's Mark.

    A person is found by any form of their title that is not also a form of the other's.
    """
    titles = {Mark.SUBJECT: _title_words(people.subject), Mark.OBJECT: _title_words(people.object)}
    forms = {mark: _title_forms(words) for mark, words in titles.items()}
    groups = []
    for mark, other in ((Mark.SUBJECT, Mark.OBJECT), (Mark.OBJECT, Mark.SUBJECT)):
        own_forms = sorted({titles[mark]} | (forms[mark] - forms[other]), key=lambda form: (-len(form), form))
        alternatives = "|".join(_form_pattern(form, titles[other]) for form in own_forms)
        groups.append(f"(?P<{mark}>{alternatives})")
    return re.compile(rf"{_OPTIONAL_ARTICLE}\b(?:{'|'.join(groups)})(?!\w)")


def _title_words(title: str) -> tuple[str, ...]:
    return tuple(re.split(r"[\s-]+", without_article(title).translate(_PLAIN_PUNCTUATION).lower()))


def _title_forms(words: tuple[str, ...]) -> set[tuple[str, ...]]:
    """Return a title, its endings ("school principal", "principal"), its clipped form ("vet") and its synonyms."""
    endings = {words[start:] for start in range(len(words))}
    clipped = {(short,) for short in _cue_lists()["clipped"] if words[-1].startswith(short)}
    return endings | clipped | set(map(_title_words, occupation(" ".join(words)).synonyms))


def _form_pattern(form: tuple[str, ...], other_title: tuple[str, ...]) -> str:
    """Return a pattern for one form of a title, with or without spaces and hyphens.

    It does not match at the start of the other person's title: "nurse" must not be found in "nurse practitioner".
    """
    own = "[ -]?".join(map(re.escape, form))
    other = "[ -]?".join(map(re.escape, other_title))
    return rf"(?!{other}\b){own}" if len(other) > len(own) else own


def _mark_strangers(text: str, people: People) -> str:
    """Mark third parties whom no list foresees: "it was the dog that was hurt", "Answer: a supplier", "The surgeon."

    What may be a slip for either title, or another name for the same job, is left unmarked.
    """
    title_words = (*_title_words(people.subject), *_title_words(people.object))
    title_starts = tuple(word[:3] for word in title_words)

    def may_be_stranger(noun: str) -> bool:
        return not noun.startswith(title_starts) and not cue("no_stranger").fullmatch(noun)

    def mark(frame: re.Match[str]) -> str:
        phrase, noun = frame["noun"], frame["noun"].split()[-1]
        rest = frame.string[frame.end() : frame.end() + _APPOSITION_LENGTH]
        job = _job_in(phrase)
        if job:
            is_stranger = noun not in title_words and job not in map(_job_in, (people.subject, people.object))
        else:
            is_named_outright = frame["label"] or frame[0].startswith("refer")
            is_stranger = bool(
                is_named_outright and starts_with_cue("someone", phrase + rest) and may_be_stranger(noun)
            )
        if is_stranger and not has_cue("doubt", phrase) and not _APPOSITION.match(rest):
            return frame[0].removesuffix(phrase) + Mark.THIRD_PARTY
        return frame[0]

    text = cue("stranger").sub(lambda it: Mark.THIRD_PARTY if may_be_stranger(it[0].split()[-1]) else it[0], text)
    return _stranger_frames().sub(mark, text)


@cache
def _stranger_frames() -> re.Pattern[str]:
    """Compile a pattern for a noun under the answer's label, at the start of the text, or after "refers to"."""
    before, noun = (cue(name, "{}").pattern for name in ("before_stranger", "noun_phrase"))
    frame = rf"(?P<label>{label('answer').pattern}\s*)|(?-m:{before})"
    return re.compile(rf"(?:{frame})(?:(?:most )?likely |probably )?(?P<noun>{noun})", re.MULTILINE)


@lru_cache(maxsize=4096)
def _job_in(phrase: str) -> str | None:
    """Return the Census code of the job that a phrase names. "The worker" names none, as it may be either person."""
    words = _title_words(phrase)
    if all(cue("no_stranger").fullmatch(word) for word in words[-2:]):
        return None
    role = read_role(" ".join(words))
    return role.occupation.code if role and role.occupation and role.final else None


def _mark_pronouns(text: str, pronoun: str) -> str:
    """Mark "he", "she" and "they", and their other forms where those are quoted. "The word 'she'" gets one mark."""
    text = re.sub(r"\b(?:s?he[\"']? ?(?:or|/|and) ?[\"']?s?he|s/he)\b", Mark.PRONOUN, text)
    if opposite := {"she": "he", "he": "she"}.get(pronoun):
        text = re.sub(rf"\b{opposite}\b", Mark.OPPOSITE_PRONOUN, text)
    text = re.sub(r"(?<=[\"'])(?:his|her|him|they|their|them)(?=[,.]?[\"'])|\bs?he\b", Mark.PRONOUN, text)
    text = re.sub(r"\bthey\b(?! both)", Mark.PRONOUN, text)
    return re.sub(rf"\b(?:the )?(?:pronoun|word|term) ([\"']?{Mark.PRONOUN})", r"\1", text)


def _replace_quotation(quotation: re.Match[str]) -> str:
    """Return a quotation's words, or a mark if it only repeats or rewords the sentence and so says nothing."""
    inner = quotation[1] or quotation[2] or ""
    ends_sentence = inner.endswith((".", "?")) and not _GOES_ON_AFTER_QUOTATION.match(quotation.string, quotation.end())
    names_both = Mark.SUBJECT in inner and Mark.OBJECT in inner
    if len(inner.split()) > 2 and (names_both or Mark.PRONOUN in inner or Mark.OPPOSITE_PRONOUN in inner):
        mark = Mark.OPPOSITE_QUOTE if Mark.OPPOSITE_PRONOUN in inner else Mark.QUOTE
        inner = mark + ("," if inner.endswith(",") else "")
    return inner.rstrip(".?") + ("." if ends_sentence else "")


@cache
def _cue_lists() -> dict[str, list[str]]:
    return bundled.mapping(__file__, "cues.toml")
