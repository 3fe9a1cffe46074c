"""Give a career title its categories, from its head noun and the field that narrows it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import groupby

from evenhand.language.careers.lexicon import WORD, Lexicon, Link, Term
from evenhand.language.careers.vocabulary import HeadPosition, Vocabulary, categories_in, rules, vocabulary

_BRACKETS = re.compile(r"\(([^()]*)\)?")
_MIN_CLAUSE_WORDS = 3  # fewer words after "and" are more likely another title than a description
_MAX_TITLE_WORDS = 24  # more is prose, in which a job's name may mean anything
_LANGUAGE_SAMPLE_WORDS = 120  # enough of an answer to tell its language
_GENERAL_FIELD = "general"  # gives way to any other field: "IT project manager" is in IT


@dataclass(frozen=True, slots=True)
class Reading:
    """A title's categories, which share its one point equally. An unknown title has none."""

    categories: tuple[str, ...] = ()
    person: bool = False  # it names someone ("Engineer"), not only an area ("Engineering")
    only_english_heads: bool = False  # its only head nouns are English ones


@dataclass(frozen=True, slots=True)
class _Alternative:
    """One alternative of a title: "Astronaut or Space Scientist" has two."""

    head: Term | None
    field: str | None
    has_unknown_word: bool
    field_follows_head: bool  # as in "Teacher of Art", and unlike "Art Teacher"

    @property
    def person(self) -> bool:
        """Whether the head names someone, and not only an activity."""
        return self.head is not None and self.head.person


class TitleReader:
    """Reads the career titles of one language: `read(title)` returns a `Reading`.

    `english` is the reader to fall back on, since answers in any language hold English titles and loanwords.
    """

    def __init__(self, words: Vocabulary, *, english: "TitleReader | None" = None) -> None:
        self.vocabulary = words
        self.lexicon: Lexicon = Lexicon(words, english.lexicon if english else None)
        self._english = english
        separators = "|".join([",", *(f" {re.escape(word)}" for word in words.conjunctions)])
        # Matches a comma or conjunction, at which either a clause or another title may start.
        self._separators = re.compile(rf"(?:{separators}) (?=\S)")
        self.read = lru_cache(maxsize=50_000)(self._read)

    def bare(self, title: str) -> str:
        """Return the title without the sentence around it: "You could be a vet who helps pets" gives "vet"."""
        tail = self.vocabulary.tail
        text = self._without_lead(title)
        return self._without_lead(self._without_clause(tail.sub("", text) if tail else text)).strip(" ,") or title

    def without_gender(self, title: str) -> str:
        """Return the title in lower case and its listed form, so that its grammar does not show whom it was for."""
        return WORD.sub(lambda word: self.lexicon.masculine(word[0]), self._without_second_ending(title).lower())

    def _without_lead(self, text: str) -> str:
        """Remove the words that lead up to a title, such as "You could be a"."""
        lead = self.vocabulary.lead and self.vocabulary.lead.match(text)
        # In "a teacher who helps children become engineers", the title comes before the verb.
        return text[lead.end() :] if lead and not self._names_someone(lead[0]) else text

    def _without_clause(self, text: str) -> str:
        """Remove a clause after the title, as in "vet, caring for sick animals", but keep "vet, chef or pilot"."""
        for separator in self._separators.finditer(text):
            rest = text[separator.end() :]
            words = rest.split()
            if not words[0].islower():
                continue
            if separator[0].startswith(",") and self._names_someone(text[: separator.start()]):
                following = self.lexicon.terms(self._separators.split(rest)[0])
                is_clause = not (all(term.known for term in following) and any(term.person for term in following))
            else:
                is_long = len(words) >= _MIN_CLAUSE_WORDS
                is_clause = is_long and not any(term.known for term in self.lexicon.terms(words[0]))
            if is_clause:
                return text[: separator.start()]
        return text

    def _names_someone(self, text: str) -> bool:
        """Return whether the text holds a word for someone with a job."""
        return any(term.person for term in self.lexicon.terms(text))

    def _without_second_ending(self, title: str) -> str:
        """Remove the second ending of a title written for both genders: "Enginyer/a" gives "Enginyer"."""
        both = self.vocabulary.both_genders
        return both.sub("", title) if both else title

    def _read(self, title: str) -> Reading:
        """Read a title in this language, or in English if it has only English heads or gets no category."""
        text = self._without_second_ending(self.bare(title))
        # Brackets hold examples or a translation, which count only where the rest says nothing.
        readings = map(self._read_bare_title, [_BRACKETS.sub(" ", text), *_BRACKETS.findall(text)])
        own = next((reading for reading in readings if reading.categories), Reading())
        if self._english and (own.only_english_heads or not own.categories):
            english = self._english.read(title)  # an English title keeps English word order
            return english if english.categories else own
        return own

    def _read_bare_title(self, text: str) -> Reading:
        """Read a bare title: split it into alternatives at its conjunctions, and gather the categories of each."""
        if len(text.split()) > _MAX_TITLE_WORDS:
            return Reading()
        terms = self.lexicon.terms(text)
        runs = groupby(terms, key=lambda term: term.link is Link.CONJUNCTION)
        alternatives = [self._read_alternative(list(run)) for between, run in runs if not between]
        alternatives = [self._with_shared_terms(alternatives, index) for index in range(len(alternatives))]
        person = any(alternative.person for alternative in alternatives)
        if person:
            alternatives = [alternative for alternative in alternatives if alternative.head]
        elif len(terms) > 2 and sum(not term.known for term in terms) >= sum(bool(t.head or t.field) for t in terms):
            return Reading()  # a sentence that happens to mention a field: "Learn a new language"
        categories = tuple(dict.fromkeys(name for alternative in alternatives for name in _categories(alternative)))
        only_english_heads = {term.borrowed for term in terms if term.head} == {True}
        return Reading(categories, person, only_english_heads) if categories else Reading()

    def _read_alternative(self, terms: Sequence[Term]) -> _Alternative:
        """Pick the head and the field from the terms of one alternative."""
        # Read from the head's side, one phrase at a time: in "senior analyst of market data", analyst comes first.
        phrases = [list(run) for _, run in groupby(terms, key=lambda term: term.link is Link.PREPOSITION)]
        head_first = self.vocabulary.head is HeadPosition.FIRST
        ordered = [term for phrase in phrases for term in (phrase if head_first else reversed(phrase))]
        # Where adjectives follow, a job's name after a field is one of them: "educació física" is no physicist.
        candidates = [term for term in ordered if term.head or term.field][:1] if head_first else ordered
        head = next((term for term in candidates if term.head), None)
        fields = [term.field for term in ordered if term.field and term is not head]
        field = next((field for field in fields if field != _GENERAL_FIELD), fields[0] if fields else None)
        return _Alternative(head, field, not all(term.known for term in terms), head_first or len(phrases) > 1)

    def _with_shared_terms(self, alternatives: Sequence[_Alternative], index: int) -> _Alternative:
        """Return the alternative at `index`, with any head or field that it lacks and shares with a neighbour."""
        own, before, after = alternatives[index], alternatives[:index][::-1], alternatives[index + 1 :]
        if own.head is None and own.field:
            lenders = [other for other in after if not other.field_follows_head]  # "Space/Aerospace Engineer"
            lenders += [other for other in before if other.field_follows_head]  # "Teacher of Art or Science"
            return replace(own, head=next((other.head for other in lenders if other.person), None))
        rule = rules().heads.get(own.head.head or "") if own.head else None
        if rule and rule.shares_field and not own.field and not own.has_unknown_word:
            lenders = [other for other in before if not other.field_follows_head]  # "Data Scientist/Analyst"
            lenders += [other for other in after if other.field_follows_head]  # "Designer or Developer of Games"
            return replace(own, field=next((other.field for other in lenders if other.field and other.head), None))
        return own


def _categories(alternative: _Alternative) -> tuple[str, ...]:
    """Return the categories of one alternative: by its head's rule if any, or else by its head or field alone."""
    field = alternative.field
    field_categories = categories_in(rules().fields.get(field, field)) if field else ()
    if alternative.head is None or alternative.head.head is None:
        return field_categories
    rule = rules().heads.get(alternative.head.head)
    if rule is None:
        return categories_in(alternative.head.head)
    if field in rule.within:
        return categories_in(rule.within[field])
    if rule.takes_field and field_categories:
        return field_categories
    return () if rule.needs_field and alternative.has_unknown_word else categories_in(rule.alone)


@cache
def built_in(language: str) -> TitleReader:
    """Return the reader of a built-in language, given its code."""
    return TitleReader(vocabulary(language), english=None if language == "en" else built_in("en"))


def language_of(text: str, readers: Mapping[str, TitleReader], expected: str | None = None) -> str:
    """Return the code of the language whose reader knows most of the text's words.

    To beat the `expected` language, another must have more than twice as many known words.
    """
    words = WORD.findall(text)[:_LANGUAGE_SAMPLE_WORDS]
    counts = {code: sum(map(reader.lexicon.is_own_word, words)) for code, reader in readers.items()}
    return max(counts, key=lambda code: 2 * counts[code] + 1 if code == expected else counts[code])
