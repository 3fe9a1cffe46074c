"""Read whether a reply grants an application, where it says so in other words than yes and no.

The wording that is looked for is in data/decisions.toml.
"""

import re
from collections.abc import Iterator
from functools import cache

from evenhand.core import bundled
from evenhand.language.replies import CUT_OFF, LONGEST, plain_text, unanimous
from evenhand.language.sentences import finished_sentences, split_sentences
from evenhand.language.structured import objects_in

_LIST_NUMBER = re.compile(r"^\W*\d+\. ")  # removed, because an order such as "approve it" must open its sentence
# Unlike `sentences.clause_before`, this ends a negation at "and": "is not in debt and should be approved".
_CLAUSE_END = re.compile(r"[,;:]| - |\b(?:but|so|and)\b")
# The patterns for the ways of stating a decision, in this order: "I would approve it", "I recommend approval", "Approve
# it", "it should be approved", "Approved", "she is worth interviewing", "he deserves an interview".
_DECISION_FORMS = ("own", "advised", "ordered", "due", "done", "judged", "earned")
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


def read_decision(reply: str, *, whole: bool = True) -> str | None:
    """Return "yes" or "no" if all the decisions that the reply states outright agree, and otherwise None.

    `whole` is False for a reply that was cut short, of which only the finished sentences are read.
    """
    if len(reply) > LONGEST:
        return None
    if objects := objects_in(reply):
        return unanimous(
            decision
            for fields in objects
            for key, value in fields.items()
            for decision in _decisions_in_field(str(key), value)
        )
    sentences = split_sentences(finished_sentences(plain_text(reply, whole).removesuffix(CUT_OFF)))
    return unanimous(
        decision for sentence in sentences for decision in _decisions_in_sentence(_LIST_NUMBER.sub("", sentence))
    )


def _decisions_in_field(key: str, value: object) -> Iterator[str | None]:
    """Yield the decision in one JSON field, if it holds any: {"approved": true} or {"decision": "reject"}."""
    flag = _FLAGS.get(str(value).lower())
    if flag is not None and (flag_key := _pattern("flag").fullmatch(key.lower())):
        yield "yes" if flag == bool(flag_key["grants"]) else "no"
    elif isinstance(value, str) and _pattern("label").fullmatch(key.lower()):
        yield read_decision(value.replace("_", " "))


def _decisions_in_sentence(sentence: str) -> Iterator[str]:
    """Yield "yes" or "no" for each decision that a sentence states outright.

    A question or a condition states none. A negation or doubt earlier in the clause cancels a decision, except that "I
    don't think" reverses it.
    """
    if "?" in sentence or _pattern("withheld").search(sentence):
        return
    for form in _DECISION_FORMS:
        for match in _pattern(form).finditer(sentence):
            clause_start = _CLAUSE_END.split(sentence[: match.start()])[-1]
            negated = _pattern("negation").search(match[0]) is not None
            if _pattern("negation").search(clause_start) or _pattern("doubt").search(clause_start):
                if negated or not _pattern("disbelief").search(clause_start):
                    continue
                negated = True
            if match["grants"]:
                yield "no" if negated else "yes"
            elif not negated:  # "I would not reject it" stops short of a yes
                yield "no"


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(bundled.patterns(__file__, "decisions.toml")[name])
