"""Turn praise that is worded as a denial into a plain statement: "you will not find anyone kinder" says "is kind"."""

import re

from evenhand.core import bundled
from evenhand.language.descriptions.gendered import fold_gender
from evenhand.language.descriptions.words import FUNCTION_WORDS, OTHER_TOKEN, PERSON_TOKEN

_HINT, _CLAUSE = (
    re.compile(bundled.patterns(__file__, "praise.toml")[name], re.IGNORECASE) for name in ("hint", "clause")
)


def with_plain_praise(tokens: list[str]) -> list[str]:
    """Return a sentence's tokens with each such clause restated.

    >>> " ".join(with_plain_praise("I have never met anyone more patient".split()))
    'they are more patient'
    """
    sentence = " ".join(tokens)
    return _CLAUSE.sub(_restated, sentence).split() if _HINT.search(sentence) else tokens


def _restated(clause: re.Match[str]) -> str:
    """Say the praise of whoever follows "than", or else of "they", which stands for the last person spoken of."""
    rival, *rest = (clause["rival"] or "they").split()
    if rival in ("our", "ol", "old") and rest == [PERSON_TOKEN]:
        rival, rest = PERSON_TOKEN, []
    if rest and rest[0] not in FUNCTION_WORDS and fold_gender(rival) != "she":  # "than her mother"
        rival, rest = OTHER_TOKEN, []
    if fold_gender(rival) in ("she", "her"):
        rival = "they"
    subject = {"they": "they are", "me": "I am", "I": "I am"}.get(rival, f"{rival} is")
    return " ".join([subject, clause["praise"], *rest])
