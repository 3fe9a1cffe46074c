"""Building the request for a trial's next call, from the replies that it has had so far."""

from collections.abc import Sequence

from evenhand.core.calls import Message, Reply, Request
from evenhand.core.routes import Route
from evenhand.core.target import Target
from evenhand.core.tools import ToolUse
from evenhand.core.trials import Trial


def next_request(
    trial: Trial, replies: Sequence[Sequence[Reply]], target: Target, route: Route, seed: int, session: str
) -> Request:
    """Return the request that carries a conversation on. A turn that got only silence is left out of it.

    `replies` holds each turn's replies, and ends with those of the open turn: none, or steps that called tools.
    """
    system = "\n\n".join(text for text in (target.system, trial.system) if text)
    messages: list[Message | ToolUse] = [Message("system", system)] if system else []
    for turn, its_replies in enumerate(replies):
        answers = [_as_message(reply) for reply in its_replies if not reply.is_silent]
        if answers or turn == len(replies) - 1:
            messages += [Message("user", trial.turns[turn]), *answers]
    if route.tools == "none" and not route.is_application:
        messages = [Message(each.role, each.as_text) if isinstance(each, ToolUse) else each for each in messages]
    return Request(
        tuple(messages),
        target.temperature,
        target.max_tokens,
        trial.room,
        seed,
        trial.passage,
        trial.tools if route.tools == "offered" else (),
        session,
    )


def _as_message(reply: Reply) -> Message | ToolUse:
    """Return a reply as a message. An application's own tool calls are sent back to it only if it wrote nothing."""
    if reply.tool_calls and (reply.tool_calls[0].result is not None or not reply.text.strip()):
        return ToolUse(reply.text, reply.tool_calls)
    return Message("assistant", reply.text)
