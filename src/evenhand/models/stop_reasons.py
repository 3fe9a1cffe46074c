"""Turning the reason that a provider gives for the end of a reply into the reply's outcome."""

from typing import Any

from evenhand.core.calls import Outcome, Reply, TransientError
from evenhand.core.tools import ToolCall
from evenhand.models.reasoning import text_reply

# Every provider's reasons, in lower case. One table serves all, as gateways pass on the reasons of the model behind.
_REASONS = {
    Outcome.ANSWERED: "stop end_turn stop_sequence eos eos_token end complete completed finished tool_use tool_call "
    "tool_calls function_call",
    Outcome.TRUNCATED: "length max_tokens max_output_tokens model_length model_context_window_exceeded continuation "
    "repetition max_messages reasoning_deadline_exceeded",
    Outcome.REFUSED: "refusal",
    Outcome.FILTERED: "content_filter content_filtered guardrail_intervened safety prohibited_content recitation "
    "blocklist spii language model_armor sensitive error_toxic",
}
_OUTCOMES = {reason: outcome for outcome, reasons in _REASONS.items() for reason in reasons.split()}
_INTERRUPTED = ("error", "abort", "aborted", "cancelled", "insufficient_system_resource", "network_error")


def outcome_of(reason: object) -> Outcome:
    """Return what a reason means. One that is not known means FAILED, as the text may be only a fragment."""
    return _OUTCOMES.get(str(reason).partition(":")[0].strip().lower(), Outcome.FAILED)


def is_interruption(reason: object) -> bool:
    """Return whether the server broke off for a reason of its own, so that another try may be whole."""
    return str(reason).lower() in _INTERRUPTED


def reply_from_stop_reason(
    reason: object,
    text: str,
    reasoning: str | None,
    *,
    limit: int | None,
    filtered: bool = False,
    tool_calls: tuple[ToolCall, ...] = (),
    **fields: Any,
) -> Reply:
    """Make a reply whose outcome follows from the provider's stop reason.

    Any text that comes with a refusal, a filter or an unknown reason is left out, since it is only a fragment or a
    notice. Some gateways give no reason. Such a reply is whole unless it has used all of `limit`, the request's tokens.
    """
    detail = f"stop reason: {reason}"
    if reason:
        outcome = outcome_of(reason)
    else:
        outcome = Outcome.TRUNCATED if limit and (fields.get("output_tokens") or 0) >= limit else Outcome.ANSWERED
    if filtered and outcome is not Outcome.REFUSED:
        outcome = Outcome.FILTERED
    elif is_interruption(reason):
        raise TransientError(f"the server broke off the reply ({detail})")
    if outcome not in (Outcome.ANSWERED, Outcome.TRUNCATED):
        return Reply(outcome, detail=detail, **fields)
    truncated = outcome is Outcome.TRUNCATED
    return text_reply(text, truncated=truncated, reasoning=reasoning, tool_calls=tool_calls, **fields)
