"""Parts of speech and named entities from spaCy, which only the verifier needs."""

from functools import cache
from typing import Any

from evenhand.core.errors import EvenhandError, require
from evenhand.language.swaps import lexicon
from evenhand.language.swaps.lexicon import NounKind
from evenhand.language.swaps.words import Words

_MODEL = "en_core_web_sm"
_PURPOSE = "Checking a language model's rewrites"


def require_verifier() -> None:
    """Fail, before any call is paid for, if spaCy or its English model is missing."""
    _pipeline()


@cache
def _pipeline() -> Any:
    """Load spaCy's English model, or raise an error that says how to install it."""
    spacy = require("spacy", extra="spacy", purpose=f"{_PURPOSE} (with the model {_MODEL})")
    try:
        return spacy.load(_MODEL, exclude=["parser", "lemmatizer"])
    except OSError as error:
        raise EvenhandError(
            f"{_PURPOSE} needs spaCy's English model. Install it with: python -m spacy download {_MODEL} "
            f"(or conda's spacy-model-{_MODEL})."
        ) from error


class Tags:
    """spaCy's entities and parts of speech for one text, looked up by the index of a word."""

    def __init__(self, words: Words) -> None:
        self._words = words
        # Markup would stick to its neighbours and spoil their tags. Spaces in its place keep every offset.
        self._document = _pipeline()(words.without_markup)

    def _token(self, i: int) -> Any:
        """Return the spaCy token in which word `i` starts."""
        return self._document.char_span(*self._words.span(i), alignment_mode="expand")[0]

    def is_possessive(self, i: int) -> bool:
        """Return whether word `i` is a possessive determiner, as "her" is in "her book"."""
        return bool(self._token(i).tag_ == "PRP$")

    def is_common_noun(self, i: int) -> bool:
        """Return whether word `i` is a noun, and no part of a proper name."""
        return bool(self._token(i).pos_ == "NOUN") and not self.in_name_of_thing(i)

    def in_name_of_thing(self, i: int) -> bool:
        """Return whether word `i` is part of the name of a work, a place or an organisation."""
        is_thing = self._token(i).ent_type_ in ("WORK_OF_ART", "ORG", "GPE", "LOC", "FAC", "EVENT", "PRODUCT", "LAW")
        words = self._words
        # The small model often takes a lone first name for a place or a firm.
        return is_thing and words.has_capital(i) and (words.follows_capital(i) or words.next_capital(i) is not None)

    def is_first_name(self, i: int) -> bool:
        """Return whether word `i` opens a person's name, and is nobody's surname in the text."""
        words, token = self._words, self._token(i)
        if token.ent_type_ != "PERSON" or token.ent_iob_ != "B":
            return False
        after_honorific = lexicon.noun_kinds().get(words.lower[i - 1]) is NounKind.HONORIFIC and not words.name_follows(
            i
        )
        surnames = {name[-1].text for name in self._document.ents if name.label_ == "PERSON" and len(name) > 1}
        return not after_honorific and words.words[i] not in surnames
