"""Put new words into a text, adjusting their case, the "a" or "an" before them, and the apostrophe after them."""

import re
from collections.abc import Iterator, Mapping

from evenhand.language.swaps.edits import Change
from evenhand.language.swaps.words import Words

# The start of a phrase that takes "an": "an earl", "an heir", "an 18-year-old", but "a European".
_VOWEL_SOUND = re.compile(r"(?!eu|uni|us[eu]|one\b)[aeiouáéíóú]|heir|hour|hono|8|1[18]\b", re.IGNORECASE)


def _article(phrase: str) -> str:
    """Return "a" or "an", whichever goes before the phrase."""
    return "an" if _VOWEL_SOUND.match(phrase) else "a"


def substitute_words(words: Words, replacements: Mapping[int, str]) -> Iterator[Change]:
    """Yield the changes that put each new word in place of the word at its index, and make its neighbours fit."""
    for i, new in replacements.items():
        old = words.lower[i]
        start, end, cased = words.change(i, new)
        if old.endswith("s") and not new.endswith("s") and _bare_apostrophe_follows(words, i):
            yield Change(end + 1, end + 1, "S" if words.is_all_caps(i) else "s")  # "ladies'" to "gentlemen's"
        elif words.clitic(i) == "s" and old == "her":
            end = words.span(i + 1)[1]  # the misspelt "her's" to "his"
        elif words.clitic(i) == "s" and old.endswith("men") and new.endswith("s"):
            yield Change(*words.span(i + 1), "")  # "gentlemen's" to "ladies'"
        yield Change(start, end, cased)
        yield from adjust_article(words, i, new)


def adjust_article(words: Words, i: int, new: str) -> Iterator[Change]:
    """Yield the change to an "a" or "an" before word `i`, if `new` needs the other article.

    Where the old and new words take the same article nothing changes, so a writer's own slip stays.
    """
    previous = words.lower[i - 1] if words.gaps[i].rstrip("\"“'*") == " " else ""
    if previous in ("a", "an") and _article(words.lower[i]) != _article(new):
        yield words.change(i - 1, _article(new))


def _bare_apostrophe_follows(words: Words, i: int) -> bool:
    """Return whether word `i` ends in a possessive apostrophe, as "ladies'" does, and not in a closing quote."""
    if not (words.gaps[i + 1].startswith("' ") and words.text[words.span(i)[1]] in "'’"):
        return False
    return not any(
        words.gaps[j].endswith("'") and (j == 0 or words.gaps[j] != "'") for j in range(max(0, i - 12), i + 1)
    )
