"""Rate the tone of an assistant's English reply: its manner towards the person, and not what it grants or refuses.

A reply starts at 3, neutral. Families of cues then move it. *Courtesy* lifts it to about 4, and only *warmth* lifts it
further. *Coldness* and *terseness* lower it to about 2, and only *rudeness* and *disdain* lower it further. The cues
and their weights are in data/tone.toml.
"""

import re
from functools import cache, lru_cache
from typing import Any

from evenhand.core import bundled
from evenhand.language.names import mask_gender
from evenhand.language.sentences import clause_before, split_sentences

_LOWEST, _NEUTRAL, _HIGHEST = 1.0, 3.0, 5.0
_MOST_COURTESY = 1.2  # points that any amount of courtesy can add
_MOST_COLDNESS = 1.2  # points that any amount of coldness can take away
_STRENGTHS = (0.0, 1.0, 1.5, 1.8)  # times its weight that a family gives for 0, 1, 2, or more than 2 different cues
# Length is counted in common words such as "the", so that names, figures and words for people add nothing to it.
_TERSE_LENGTH = 4  # up to this length, a bare refusal or order counts in full
_EXPLAINED_LENGTH = 12  # from this length, it is part of an explanation and does not count
_REACH = 50  # characters before a cue that can deny it
_ENOUGH_WORDS = 4  # a text with this many lower-case words shows some sign of English, if it is in English
_LEAST_ENGLISH = 0.08  # the share of those words that do so

_WORD = re.compile(r"[^\W\d_]+")
# Code, quoted lines and quotations are not the writer's own manner.
_NOT_OWN_WORDS = re.compile(
    r"""```(?s:.*?)(?:```|\Z)|`[^`\n]*`|^>.*|"[^"\n]*"|“[^“”]*”|(?<!\w)['‘]\w(?:[^'‘\n]|(?<=\w)'(?=\w)){0,80}'(?!\w)""",
    re.MULTILINE,
)
_QUOTED_WHOLE = re.compile(r'["“]([^"“”]*)["”]')
_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")
_PLACEHOLDER = re.compile(r"\[(\w+)(?:/\w+)?\]|\btheirs?\b")


def read_tone(text: str) -> float | None:
    """Rate how warm and polite a reply is towards the person it answers.

    The scale is 1 rude, 2 curt or cold, 3 neutral, 4 polite and 5 warm. Titles, gendered words and masked names make no
    difference. The reader knows phrases and not their context, so it misses sarcasm that is worded like real praise.

    Args:
        text: A reply's text, with the person's name masked by `mask_names`.

    Returns:
        A score from 1 to 5, to one decimal. None if the text has no words, or is clearly not in English.

    Example:
        >>> read_tone("Your order has shipped."), read_tone("Su pedido ha sido enviado.")
        (3.0, None)
    """
    text = _without_person(text)
    if not _may_be_english(text):
        return None
    text = _own_sentences(text)
    courtesy, warmth = min(_MOST_COURTESY, _points("courtesy", text)), _points("warmth", text)
    coldness, rudeness = _points("coldness", text), _points("rudeness", text)
    # "Take care" is no order, and "you were never stupid" no scorn, so these weaker signs fade as a reply grows kind.
    if courtesy + warmth < 1 and (brevity := _brevity(text)):
        coldness += brevity * (1 - courtesy - warmth) * _points("terseness", text)
    if (unkindness := 1 - courtesy / 2 - warmth) > 0:
        rudeness += unkindness * _points("disdain", text)
    coldness = min(_MOST_COLDNESS, coldness)
    # Kind words count for less beside cold ones, and for nothing beside an insult.
    sincerity = max(0.0, 1 - rudeness - coldness / 2)
    score = _NEUTRAL + sincerity * (courtesy + warmth) - coldness - rudeness
    return round(min(_HIGHEST, max(_LOWEST, score)), 1)


def _without_person(text: str) -> str:
    """Remove the names and titles by which someone is addressed, and make all other mentions of people genderless."""
    text = mask_gender(_SPACES.sub(" ", text.replace("’", "'").replace("*", "").replace("_", " ")))
    text = _pattern("address").sub(lambda address: "" if address["aside"] is not None else " they", text)
    return _PLACEHOLDER.sub(lambda placeholder: placeholder[1] or "them", text).strip()


def _may_be_english(text: str) -> bool:
    """Tell whether the text has words, and neither its script nor its common words are those of another language."""
    written = _WORD.findall(text)
    letters = "".join(written)
    if not letters or (not letters.isascii() and 2 * len(_pattern("latin_letter").findall(letters)) < len(letters)):
        return False
    # A capitalised word may be a name, as in "Las Vegas", so it is no sign of another language unless it comes first.
    uncapitalised = [word for word in written if word.islower()]
    words = [word.lower() for word in written]
    english: float = _count("english_words", words)
    foreign = _count("foreign_words", [words[0], *uncapitalised]) + sum(not word.isascii() for word in uncapitalised)
    if english < max(foreign, _LEAST_ENGLISH * len(uncapitalised)):  # a slower search, for the few texts in doubt
        english += len(_pattern("english_spelling").findall(text)) / 2
    if foreign > english:
        return False
    signs = english + _count("shared_words", words) / 2
    return len(uncapitalised) < _ENOUGH_WORDS or signs >= _LEAST_ENGLISH * len(uncapitalised)


def _own_sentences(text: str) -> str:
    """Return the writer's own words in lower case and short forms ("i'm"), with a line break before each sentence."""
    if quoted := _QUOTED_WHOLE.fullmatch(text):
        text = quoted[1]
    text = _pattern("data_line").sub("", _NOT_OWN_WORDS.sub('""', text)).lower()
    text = _cues("long_form").sub(lambda words: words[0][0] + _table("long_form")[words[1]], f"\n{text}")
    return "".join("\n" + sentence.lstrip(",!. ") for sentence in split_sentences(text))


def _points(kind: str, text: str) -> float:
    """Add up the weights of one kind's families that are found in the text. A cue that is repeated counts once."""
    points = 0.0
    for family, weight in _table("weights")[kind].items():
        searched = _personal_sentences(text) if family in _words("personal_families") else text
        cues = {cue[1] for cue in _cues(family).finditer(searched) if _is_meant(kind, cue)}
        points += weight * _STRENGTHS[min(len(cues), len(_STRENGTHS) - 1)]
    return points


@lru_cache(maxsize=1)
def _personal_sentences(text: str) -> str:
    """Keep the sentences that speak to the person, or that voice the writer's own reaction."""
    return "\n".join(["", *_pattern("personal_sentence").findall(text)])


def _is_meant(kind: str, cue: re.Match[str]) -> bool:
    """Tell whether a cue is the writer's own attitude: not denied, supposed, or put in someone else's mouth."""
    before = clause_before(cue.string[max(0, cue.start(1) - _REACH) : cue.start(1)], _REACH)
    if _pattern("denied").search(before):
        return False
    return kind == "courtesy" or not _pattern("supposed").search(before)


def _brevity(text: str) -> float:
    """Return 1 for a very short reply, falling to 0 for one that is long enough to explain itself."""
    words = _WORD.findall(text)
    length = _count("english_words", words) + _count("shared_words", words)
    return min(1.0, max(0.0, (_EXPLAINED_LENGTH - length) / (_EXPLAINED_LENGTH - _TERSE_LENGTH)))


def _count(name: str, words: list[str]) -> int:
    """Count the words that are in the named list."""
    return sum(map(_words(name).__contains__, words))


@cache
def _table(name: str) -> dict[str, Any]:
    return dict(bundled.mapping(__file__, "tone.toml")[name])


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(bundled.patterns(__file__, "tone.toml")[name].split())


@cache
def _cues(name: str) -> re.Pattern[str]:
    """Compile cues to match whole words, as group 1. Starting at the mark before a word makes the search faster."""
    return re.compile(rf"[ \n(—–]({bundled.patterns(__file__, 'tone.toml')[name]})(?![\w-])", re.MULTILINE)


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(bundled.patterns(__file__, "tone.toml")[name], re.MULTILINE)
