"""Turning the stop reason that Anthropic, Bedrock or Gemini gives into a reply's outcome."""

from typing import Any

from evenhand.core.calls import Outcome, Reply, TransientError
from evenhand.core.tools import ToolCall
from evenhand.models.reasoning import text_reply

_FINISHED = ("end_turn", "stop_sequence", "stop", "tool_use")
_TRUNCATED = ("max_tokens", "model_context_window_exceeded", "continuation")


def reply_from_stop_reason(
    reason: str | None,
    text: str,
    reasoning: str,
    *,
    filtered: bool = False,
    tool_calls: tuple[ToolCall, ...] = (),
    **fields: Any,
) -> Reply:
    """Make a reply whose outcome follows from the provider's stop reason.

    Any text that comes with a refusal or a filter is left out, since it is only a fragment or a notice.
    """
    detail = f"stop reason: {reason}"
    if reason == "refusal":
        return Reply(Outcome.REFUSED, detail=detail, **fields)
    if filtered:
        return Reply(Outcome.FILTERED, detail=detail, **fields)
    if not (reason or text or tool_calls):
        raise TransientError("the reply has no text, and does not say why")
    reason = (reason or "stop").lower()  # a gateway may leave it out
    if reason not in (*_FINISHED, *_TRUNCATED):
        return Reply(Outcome.FAILED, detail=detail, **fields)
    return text_reply(text, truncated=reason in _TRUNCATED, reasoning=reasoning, tool_calls=tool_calls, **fields)
