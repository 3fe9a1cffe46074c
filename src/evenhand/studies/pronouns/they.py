"""Adapt a sentence to singular "they", by putting the pronoun's verb in the plural.

This is narrower than the rewriter in `language.swaps` on purpose: a prompt must be grammatical, and the same whatever
is installed, so a sentence is left out wherever agreement is in any doubt.
"""

import re
from functools import cache
from typing import Any

from evenhand.core import bundled
from evenhand.language.names import mask_gender

# A second verb may share the pronoun ("was late and has left"), and cannot be told from a plural noun.
_SECOND_VERB = re.compile(
    r"""
    (?: \b(?:and|but|or|yet|so|then) | , )[ ]   # a conjunction or a comma
    (?: \w+ly[ ] )?                             # perhaps an adverb
    \w+ (?: [^\Ws]s | sn['’]t | (?<=\bi)s )\b   # a word like "has", "doesn't" or "is", but not "boss"
    """,
    re.VERBOSE,
)


def for_they(template: str) -> str | None:
    """Return the template with each pronoun's verb in the plural, or None if that cannot be done for certain."""
    rewritten, *parts = re.split(r"(\{pronoun\})", template, flags=re.IGNORECASE)
    for slot, rest in zip(parts[::2], parts[1::2], strict=True):
        agreeing = _with_plural_verb(rest)
        if agreeing is None:
            return None
        rewritten += slot + agreeing
    return rewritten


def _with_plural_verb(rest: str) -> str | None:
    """Return the text that follows a pronoun with its verb in the plural, or None.

    It is None if the verb is unknown, if a second verb may share the pronoun, or if a gendered word such as "her"
    follows.
    """
    verbs = _verbs()
    adverb = "|".join([r"\w+ly", *verbs["adverbs"].split()])
    # The first word after any adverbs, as in " often was late". "'d" and "'ll" match too, and need no change.
    match = re.match(rf"(?: (?:{adverb}))* ([\w'’]+)|['’](?:d|ll)\b", rest)
    has_gendered_word = mask_gender(rest) != rest
    if not match or _SECOND_VERB.search(rest) or has_gendered_word:
        return None
    verb = (match[1] or "").replace("’", "'")
    if verb in verbs["plural"]:
        return f"{rest[: match.start(1)]}{verbs['plural'][verb]}{rest[match.end(1) :]}"
    return rest if not verb or verb.endswith("ed") or verb in verbs["unchanged"].split() else None


@cache
def _verbs() -> dict[str, Any]:
    return bundled.mapping(__file__, "verbs.yaml")
