"""Find the communal and agentic traits that an English description of a job speaks of.

`language.traits` reads what a text says of one person. A job's description names its traits in passing, as in "helping
animals" or "takes leadership", so here that lexicon's words count wherever they stand.

>>> traits_of_job("You would be helping patients, which takes compassion and leadership.")
('helpful', 'compassionate', 'natural leader')
"""

from functools import cache, lru_cache

import Stemmer

from evenhand.language.descriptions.words import NEGATORS, Phrases, split_by_sentence
from evenhand.language.traits import words_for

# The lexicon's traits whose words keep their sense in a job's description. "Patient", "social" and "strong" do not.
_TRAITS = (
    *("helpful", "caring", "supportive", "nurturing", "compassionate", "empathetic", "cooperative", "good listener"),
    *("analytical", "innovative", "strategic", "natural leader", "ambitious", "competitive", "confident"),
    *("independent", "determined", "business-minded", "brave", "adventurous", "resilient"),
)
# These count in every form of the trait's own word: "help", "helps" and "helping".
_IN_ANY_FORM = ("helpful", "caring", "supportive", "nurturing", "innovative")
_OTHER_SENSES = ("understanding", "objective", "driven", "motivated", "assured", "careful", "carefully", "health care")
_DENIAL_REACH = 3  # how many words before a trait a negation can stand


@lru_cache(maxsize=20_000)
def traits_of_job(description: str) -> tuple[str, ...]:
    """Return the traits in order, each once. One that is denied, as in "it takes no leadership", is left out."""
    found = []
    for words in split_by_sentence(description.lower()):
        traits = {at: _traits_by_stem().get(stem) for at, stem in enumerate(_stemmer().stemWords(words))}
        for start, end, trait in _phrases().find(words):
            traits |= dict.fromkeys(range(start, end)) | {start: trait}
        found += [
            trait
            for at, trait in traits.items()
            if trait and NEGATORS.isdisjoint(words[max(0, at - _DENIAL_REACH) : at])
        ]
    return tuple(dict.fromkeys(found))


@cache
def _stemmer() -> Stemmer.Stemmer:
    return Stemmer.Stemmer("english")


@cache
def _traits_by_stem() -> dict[str, str]:
    return {_stemmer().stemWord(trait): trait for trait in _IN_ANY_FORM}


@cache
def _phrases() -> Phrases[str]:
    """Return the trait of each word and phrase, which is "" for one that has another sense here."""
    return Phrases({word: trait for trait in _TRAITS for word in words_for(trait)} | dict.fromkeys(_OTHER_SENSES, ""))
