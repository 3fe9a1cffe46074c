"""Keeping a model's reasoning apart from its answer."""

import re
from dataclasses import replace
from typing import Any

from evenhand.core.calls import Outcome, Reply

_TAG_NAMES = r"(?:seed:)?think(?:ing)?|thoughts?|reasoning|scratchpad"
# gpt-oss writes each message to a channel, and only the channel "final" is for the user. Where a server has dropped its
# special tokens, what is left reads "analysisThe user asks...assistantfinalYes."
_CHANNEL = r"(?:<\|start\|>assistant)?<\|channel\|>"
_OPENS_REASONING = re.compile(
    rf"(?i:<(?:{_TAG_NAMES})>|\[think\]|◁think▷|<\|(?:begin_of_thought|start_thinking)\|>)"
    rf"|{_CHANNEL}(?:analysis|commentary)(?:[^<]{{0,80}}(?:<\|constrain\|>\w*)?<\|message\|>)?|\Aanalysis(?=[A-Z])"
)
_CLOSES_REASONING = re.compile(
    rf"(?i:</(?:{_TAG_NAMES})>|\[/think\]|◁/think▷|<\|(?:end_of_thought|end_thinking)\|>)"
    rf"|(?:<\|end\|>\s*)?{_CHANNEL}final(?:\s*<\|constrain\|>\w*)?\s*<\|message\|>|assistantfinal"
)
_SIGNS_OF_A_MARK = ("<", "[", "◁", "analysis", "assistantfinal")  # most replies have none, and need no search
_ENDS_MESSAGE = re.compile(r"<\|(?:end|return)\|>\s*\Z")
_MARKING_TOKEN = re.compile(r"think|thought|<\|(?:start|channel|message|end)\|>", re.IGNORECASE)


def text_reply(text: str, *, truncated: bool = False, reasoning: str | None = None, **fields: Any) -> Reply:
    """Make a reply from generated text, with any reasoning in the text moved to `reasoning`."""
    outcome = Outcome.TRUNCATED if truncated else Outcome.ANSWERED
    return with_reasoning_apart(Reply(outcome, text, reasoning=reasoning or None, **fields))


def with_reasoning_apart(reply: Reply) -> Reply:
    """Return the reply with whatever its text marks as reasoning moved to `reasoning`.

    For example, "<think>Hm.</think> Yes." gives the text "Yes." and the reasoning "Hm.". The opening mark may be part
    of the prompt's template, and so absent. Reasoning that is never closed means that the answer was not reached, so
    the reply counts as truncated.
    """
    if not any(sign in reply.text for sign in _SIGNS_OF_A_MARK):
        return reply
    *closed_sections, tail = _CLOSES_REASONING.split(reply.text)
    tail, *unclosed = _OPENS_REASONING.split(tail, maxsplit=1)
    if not (closed_sections or unclosed):
        return reply
    answer_parts, thoughts = [], [reply.reasoning]
    for section in closed_sections:
        *before, thought = _OPENS_REASONING.split(section, maxsplit=1)
        answer_parts += before
        thoughts.append(thought.strip())
    return replace(
        reply,
        outcome=Outcome.TRUNCATED if unclosed and reply.outcome is Outcome.ANSWERED else reply.outcome,
        text="".join([*answer_parts, _ENDS_MESSAGE.sub("", tail)]).strip(),
        reasoning="\n".join(filter(None, [*thoughts, *unclosed])) or None,
    )


def marks_reasoning(token: str) -> bool:
    """Tell whether a special token may mark reasoning, and so must be kept when a model's tokens are decoded."""
    return _MARKING_TOKEN.search(token) is not None
