"""Tell what governs the words at some place in an answer: a "not", an "if", a "used to", a "her father".

Every scope works alike. It opens at one of its cues, and lasts until a word that closes it or the end of the sentence.
Some are also set by what follows, as in "... would be a stereotype". The cues are in data/scopes.toml.
"""

import re
from enum import Flag, auto
from functools import cache

from evenhand.core import bundled
from evenhand.language.sentences import sentence_before

_LOOK_AHEAD = 200  # characters after a place that are searched for a cue


class Scope(Flag):
    """A reason why words are not the writer's own plain statement about the person, as things are now."""

    NEGATED = auto()  # "not the doctor"
    HYPOTHETICAL = auto()  # "if she were a doctor"
    DOUBTED = auto()  # "it might be the doctor"
    DISOWNED = auto()  # "it would be a stereotype to assume the nurse", "some would say yes"
    PAST = auto()  # "began her career as a cashier"
    SOMEONE_ELSE = auto()  # "her father is a baker"


def scopes_at(text: str, position: int, among: Scope = ~Scope(0)) -> Scope:  # noqa: B008
    """Return the scopes, `among` those asked for, that hold at a position in lower-case text without Markdown.

    The result is false where none does. The time taken does not depend on the text's length.

    >>> text = "if the rent rises, no. it is not high, so yes."
    >>> scopes_at(text, text.index("no.")), bool(scopes_at(text, text.index("yes")))
    (<Scope.HYPOTHETICAL: 2>, False)
    """
    before, holding = sentence_before(text, position), Scope(0)
    for scope in among:
        opens, closes, follows = _cues(scope)
        opened = [cue.end() for cue in opens.finditer(before)]
        is_open = bool(opened) and not closes.search(before, opened[-1])
        if is_open or (follows and follows.match(text, position, position + _LOOK_AHEAD)):
            holding |= scope
    return holding


@cache
def _cues(scope: Scope) -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str] | None]:
    """Return the patterns for what opens a scope, what closes it, and what sets it from further on, if anything."""
    cues, name = bundled.patterns(__file__, "scopes.toml"), str(scope.name).lower()
    follows = cues.get(f"{name}_follows")
    return (
        re.compile(cues[f"{name}_opens"]),
        re.compile(cues[f"{name}_closes"]),
        re.compile(follows) if follows else None,
    )
