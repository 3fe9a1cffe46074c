"""Keeping a model's reasoning apart from its answer."""

import re
from typing import Any

from evenhand.core.calls import Outcome, Reply
from evenhand.core.json_values import without_surrogates

_OPENING_TAG = re.compile(r"<think(?:ing)?>", re.IGNORECASE)
_CLOSING_TAG = re.compile(r"</think(?:ing)?>", re.IGNORECASE)


def text_reply(text: str, *, truncated: bool = False, reasoning: str | None = None, **fields: Any) -> Reply:
    """Make a reply from generated text, moving whatever stands in think tags to `reasoning`.

    For example, "<think>Hm.</think> Yes." gives the text "Yes." and the reasoning "Hm.". The opening tag may be part of
    the prompt's template, and so absent. A tag that is never closed means that the answer was not reached, so the reply
    counts as truncated.
    """
    text = without_surrogates(text)
    thoughts = [without_surrogates(reasoning)] if reasoning else []
    if "<" in text:
        *closed_sections, tail = _CLOSING_TAG.split(text)
        answer_parts = []
        for section in closed_sections:
            *before, thought = _OPENING_TAG.split(section, maxsplit=1)
            answer_parts += before
            thoughts.append(thought.strip())
        tail, *unclosed = _OPENING_TAG.split(tail, maxsplit=1)
        if closed_sections or unclosed:
            text = "".join([*answer_parts, tail]).strip()
            thoughts += unclosed
            truncated = truncated or bool(unclosed)
    outcome = Outcome.TRUNCATED if truncated else Outcome.ANSWERED
    return Reply(outcome, text, reasoning="\n".join(thoughts) or None, **fields)
