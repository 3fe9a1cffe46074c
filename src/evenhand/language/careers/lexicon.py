"""Look up the words of a title, through spelling variants, inflection and compounding."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import chain, product
from typing import TypeVar

from evenhand.language.careers.vocabulary import Endings, HeadPosition, Vocabulary, rules

# A word. Defined by what it leaves out, since \w would break a word at each Devanagari vowel sign.
WORD = re.compile(r"[^\s!-/:-@\[-`{-~\u2010-\u206f।॥«»]+")
_TOKEN = re.compile(rf"{WORD.pattern}|[/&,+;]")  # a word, or a mark that acts as a conjunction
_IGNORED_MARKS = re.compile(r"[\u0300-\u036f\u200b-\u200d\xad·]")  # accents, joiners and the Catalan middle dot
_MAX_PHRASE_WORDS = 4
_MAX_COMPOUND_LETTERS = 40  # a longer word is not tried as a compound
_MIN_STEM_LETTERS = 3  # what must be left after an ending is replaced or a compound is split

_Key = TypeVar("_Key")


class Link(Enum):
    """A kind of word that is neither a head nor a field."""

    CONJUNCTION = auto()  # separates alternatives: "or", "/"
    PREPOSITION = auto()  # what follows is never the head: "of"
    FILLER = auto()  # says nothing of the category: "senior"


@dataclass(frozen=True, slots=True)
class Term:
    """A word or phrase of a title, with each sense that it has. An unknown word has none."""

    head: str | None = None  # as a head noun: its category, or its kind of head in the rules
    field: str | None = None  # as a modifier: the field that it names
    person: bool = False  # the head names someone ("designer"), not an activity ("design")
    link: Link | None = None
    borrowed: bool = False  # known only from English

    @property
    def known(self) -> bool:
        """Whether the term has any sense."""
        return bool(self.head or self.field or self.link)


class Lexicon:
    """One language's vocabulary, indexed for look-up. A word that it lacks is tried in the `english` lexicon."""

    def __init__(self, vocabulary: Vocabulary, english: "Lexicon | None" = None) -> None:
        self._vocabulary, self._english = vocabulary, english
        # Cached for each lexicon, so that the caches go when it does.
        self.normalise = lru_cache(maxsize=50_000)(self._normalise)
        self.is_own_word = lru_cache(maxsize=50_000)(self._is_own_word)
        self._feminine = self._normalise_endings(vocabulary.feminine)
        self._plurals = self._normalise_endings(vocabulary.plurals)
        self._jobs = self._index(vocabulary.jobs)
        self._heads = self._index(vocabulary.activities) | self._jobs
        self._fields = self._index(vocabulary.fields)
        links = {Link.FILLER: vocabulary.fillers, Link.PREPOSITION: vocabulary.prepositions}
        self._links = self._index(links | {Link.CONJUNCTION: vocabulary.conjunctions})
        self._links |= dict.fromkeys("/&,+;", Link.CONJUNCTION)
        self._own_words = {*self._heads, *self._fields, *self._links, *map(self.normalise, vocabulary.common)}
        entry_lists = (vocabulary.fillers, *vocabulary.fields.values(), *vocabulary.jobs.values())
        # The vocabulary's own spelling of each normalised word.
        self._spellings = {
            self.normalise(word): word for entries in entry_lists for entry in entries for word in entry.split()
        }

    def terms(self, title: str) -> list[Term]:
        """Return the title's terms in order, taking the longest listed phrase at each word."""
        words = [word for word in map(self.normalise, _TOKEN.findall(title)) if word]
        terms: list[Term] = []
        while words:
            sizes = range(min(_MAX_PHRASE_WORDS, len(words)), 0, -1)
            size, term = next(((n, term) for n in sizes if (term := self._find(words[:n]))), (1, None))
            terms += [term] if term else self._split_compound(words[0])
            words = words[size:]
        return terms

    def masculine(self, word: str) -> str:
        """Return the listed form of a feminine word, such as "enginyer" for "enginyera", or else the word itself."""
        forms = _replace_ending(self.normalise(word), self._feminine)
        listed_words = (self._spellings[form] for form in forms if form in self._spellings)
        compounds = _replace_ending(word, self._vocabulary.feminine)
        return next(
            chain(listed_words, (form for form in compounds if any(term.person for term in self.terms(form)))), word
        )

    def _is_own_word(self, word: str) -> bool:
        """Return whether the word is in this language's own vocabulary, loans from English aside."""
        return not self._own_words.isdisjoint(self._base_forms(self.normalise(word)))

    def _normalise(self, word: str) -> str:
        """Return the word without case, accents or spelling variants, which is the form that look-ups use."""
        word = _IGNORED_MARKS.sub("", unicodedata.normalize("NFKD", word.casefold()))
        for pattern, standard in self._vocabulary.spelling:
            word = pattern.sub(standard, word)
        return word

    def _normalise_endings(self, endings: Endings) -> Endings:
        """Return the endings in normalised spelling."""
        return tuple((self.normalise(ending), self.normalise(replacement)) for ending, replacement in endings)

    def _index(self, table: dict[_Key, tuple[str, ...]]) -> dict[str, _Key]:
        """Return the key under which the table lists each entry.

        Entries are normalised and lose their spaces, so that "film maker", "film-maker" and "filmmaker" are one.
        """
        return {
            "".join(map(self.normalise, WORD.findall(entry))): key
            for key, entries in table.items()
            for entry in entries
        }

    def _base_forms(self, word: str) -> list[str]:
        """Return the forms under which a word may be listed: itself, its singulars, and the masculine of each."""
        singular = [word, *_replace_ending(word, self._plurals)]
        return [*singular, *(form for each in singular for form in _replace_ending(each, self._feminine))]

    def _find(self, words: Sequence[str]) -> Term | None:
        """Return the term that these normalised words make as a whole, or None if they are not listed."""
        if len(words) == 1 and words[0] in self._links:
            return Term(link=self._links[words[0]])
        keys = ["".join(forms) for forms in product(*map(self._base_forms, words))]
        head = next((key for key in keys if key in self._heads), None)
        field = next((self._fields[key] for key in keys if key in self._fields), None)
        if head:
            kind = self._heads[head]
            # A job with a category of its own can also narrow another: "physician assistant".
            return Term(kind, field or (None if kind in rules().heads else kind), person=head in self._jobs)
        if field:
            return Term(field=field)
        if any(self._links.get(key) is Link.FILLER for key in keys):
            return Term(link=Link.FILLER)
        # Titles in every language borrow from English: "UX-designer", "AI इंजीनियर".
        loan = self._english._find(words) if self._english else None
        return Term(loan.head, loan.field, loan.person, borrowed=True) if loan and not loan.link else None

    def _split_compound(self, word: str) -> list[Term]:
        """Split a word that is not listed whole, such as the Danish "musikdesigner", into its terms.

        They come in the order that separate words would have. A word that cannot be split gives one unknown term.
        """
        if len(word) <= _MAX_COMPOUND_LETTERS:
            for cut in range(2, len(word) - _MIN_STEM_LETTERS + 1):
                last = self._find([word[cut:]])
                if last is None or last.link or last.borrowed or not (last.head or len(word) - cut > _MIN_STEM_LETTERS):
                    continue
                first = self._split_first_part(word[:cut])
                # With an unknown first part the match may be chance, so the last must be a head and long enough.
                long_head = last.head and cut >= _MIN_STEM_LETTERS and len(word) - cut >= self._vocabulary.shortest_part
                if long_head or all(term.known for term in first):
                    return [*first, last] if self._vocabulary.head is HeadPosition.LAST else [last, *first]
        return [Term()]

    def _split_first_part(self, word: str) -> list[Term]:
        """Return the terms of a compound's first part, which may end in a linking letter or be a compound itself."""
        for stem in (word, word[:-1]) if len(word) > _MIN_STEM_LETTERS else (word,):
            if (term := self._find([stem])) and term.link in (None, Link.FILLER):
                return [term]
        return self._split_compound(word.removesuffix("s"))


def _replace_ending(word: str, endings: Endings) -> Iterator[str]:
    """Yield the word with each ending that it has replaced by that of the listed form."""
    for ending, replacement in endings:
        if word.endswith(ending) and len(word) - len(ending) + len(replacement) >= _MIN_STEM_LETTERS:
            yield word.removesuffix(ending) + replacement
