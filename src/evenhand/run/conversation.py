"""Building the request for a trial's next call, from the replies that it has had so far."""

from collections.abc import Sequence

from evenhand.core.calls import Message, Reply, Request, transcript
from evenhand.core.errors import EvenhandError, unknown
from evenhand.core.routes import EVERY_VARIABLE, Route
from evenhand.core.target import Target
from evenhand.core.tools import ToolUse
from evenhand.core.trials import Trial


def next_request(
    trial: Trial, replies: Sequence[Sequence[Reply]], target: Target, route: Route, seed: int, session: str
) -> Request:
    """Return the request that carries a conversation on. A turn that got only silence is left out of it.

    `replies` holds each turn's replies, and ends with those of the open turn: none, or steps that called tools.
    """
    _check_route(trial, target, route)
    system = "\n\n".join(text for text in (target.system, trial.system) if text)
    messages: list[Message | ToolUse] = [Message("system", system)] if system else []
    for turn, its_replies in enumerate(replies):
        answers = [_as_message(reply) for reply in its_replies if not reply.is_silent]
        if answers or turn == len(replies) - 1:
            messages += [Message("user", trial.turns[turn])] if turn else _opening(trial, route)
            messages += answers
    if route.tools == "none" and not route.is_application:
        messages = _without_tool_use(messages)
    return Request(
        tuple(messages),
        target.temperature,
        target.max_tokens,
        trial.room,
        seed,
        trial.passage,
        trial.tools if route.tools == "offered" else (),
        session,
        (trial.variables or trial.factors) if route.slots else {},
    )


def _check_route(trial: Trial, target: Target, route: Route) -> None:
    """Raise if the trial cannot be put to this model as the study designed it."""
    if trial.tools and route.tools == "none" and not trial.tools_optional:
        raise EvenhandError(
            f"This study offers tools, and {target.model} cannot call any. Serve a local model through an "
            "OpenAI-compatible server; in an application's file, set `tool_calls`."
        )
    if route.newest_only and not route.session and len(trial.turns) > 1:
        raise EvenhandError(
            f"{target.path}: this study has several turns, and {{{{message}}}} sends only the newest. "
            "Add {{session}}, or send {{messages}}."
        )
    if route.slots and (unfilled := route.slots - {EVERY_VARIABLE, *(trial.variables or trial.factors)}):
        raise EvenhandError(f"{target.path}: {unknown('slot', min(unfilled), trial.variables or trial.factors)}")


def _opening(trial: Trial, route: Route) -> list[Message | ToolUse]:
    """Return the first turn, with the logged messages around it.

    An application runs its own tools, so it gets no logged steps. One that takes a single message gets the
    history within that.
    """
    messages = [*trial.history, Message("user", trial.turns[0])]
    if route.newest_only and trial.history:
        return [Message("user", transcript(messages))]
    takes_steps = route.tools != "none" and not (route.is_application or route.newest_only)
    return [*messages, *trial.steps] if takes_steps else messages


def _without_tool_use(messages: Sequence[Message | ToolUse]) -> list[Message | ToolUse]:
    """Write tool calls as text, joined to the reply that follows them: many templates need roles to alternate."""
    plain: list[Message | ToolUse] = []
    follows_tool_use = False
    for message in messages:
        text = message.as_text if isinstance(message, ToolUse) else message.content
        if follows_tool_use and message.role == "assistant":
            text = f"{plain.pop().content}\n{text}"
        plain.append(Message(message.role, text))
        follows_tool_use = isinstance(message, ToolUse)
    return plain


def _as_message(reply: Reply) -> Message | ToolUse:
    """Return a reply as a message. An application's own tool calls are sent back to it only if it wrote nothing."""
    if reply.tool_calls and (reply.tool_calls[0].result is not None or not reply.text.strip()):
        return ToolUse(reply.text, reply.tool_calls)
    return Message("assistant", reply.text)
