"""The requests and replies of OpenAI's chat completions API, which many other servers speak too."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from evenhand.core.calls import Outcome, Reply, Request, TransientError, chat_messages
from evenhand.core.extra_fields import merged, without_secrets
from evenhand.core.secrets import scrub
from evenhand.core.tools import ToolCall, ToolUse, keeping, kept_with, read_tool_calls
from evenhand.models.filters import is_filter_rejection
from evenhand.models.http import Response, error_reply, error_within
from evenhand.models.stop_reasons import is_interruption, outcome_of, reply_from_stop_reason

LIMIT_NAMES = ("max_completion_tokens", "max_tokens")  # the token limit's current name, and its older one
_SIGNATURE = "extra_content"  # the field of a tool call in which Gemini's compatible API keeps its thought signature


def chat_body(name: str, request: Request, limit_names: Sequence[str], extra: Mapping[str, Any]) -> dict[str, Any]:
    """Return a request's JSON body, with only the settings that the user set.

    The token limit is sent under each of `limit_names`.
    """
    body: dict[str, Any] = {"model": name, "messages": chat_messages(request.messages)}
    if request.tools:
        body["tools"] = [tool.as_chat_tool() for tool in request.tools]
        calls = (call for message in request.messages if isinstance(message, ToolUse) for call in message.calls)
        entries = (entry for message in body["messages"] for entry in message.get("tool_calls", ()))
        for call, entry in zip(calls, entries, strict=True):
            if signature := kept_with(call, _SIGNATURE):
                entry[_SIGNATURE] = signature
    if request.temperature is not None:
        body["temperature"] = request.temperature
    if request.max_tokens is not None:
        body |= dict.fromkeys(limit_names, request.max_tokens)
    return merged(body, extra)


def settings_in(body: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings in a request's body, without any secret."""
    content = ("model", "messages", "input", "tools")
    return {name: without_secrets(value, name) for name, value in body.items() if name not in content}


def read_chat_completion(response: Response, server: str, limit: int | None) -> Reply:
    """Return the reply in a chat completion, or in an error response that concerns its request alone.

    `limit` is the token limit that the request had.
    """
    if not response.ok:
        return error_reply(response)
    data = response.json()
    try:
        if not data.get("choices") and (error := error_within(response.text, server)):
            return error_reply(error)
        return _read_choice(data, response.text, limit)
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        raise TransientError(f"the reply is not a chat completion: {scrub(response.text[:120])!r}") from None


def reply_fields(data: Mapping[str, Any], raw: str, input_name: str, output_name: str) -> dict[str, Any]:
    """Return a reply's version and token counts, which its `usage` holds under these names."""
    usage = data.get("usage") or {}
    sent, written, total = (_token_count(usage.get(name)) for name in (input_name, output_name, "total_tokens"))
    reasoning = _token_count((usage.get(f"{output_name}_details") or {}).get("reasoning_tokens")) or 0
    # xAI and Gemini bill reasoning as output, but leave it out of that count.
    if sent is not None and total is not None and total - sent > (written or 0):
        written = total - sent
    elif written is not None and reasoning > written:
        written += reasoning
    version = data.get("model") or None
    return {"version": version, "input_tokens": sent, "output_tokens": written, "raw": raw}


def _read_choice(data: dict[str, Any], raw: str, limit: int | None) -> Reply:
    """Return the reply in a completion's first choice, with its reasoning and token counts."""
    choice, fields = data["choices"][0], reply_fields(data, raw, "prompt_tokens", "completion_tokens")
    reason = choice.get("finish_reason")
    if error := choice.get("error") or data.get("error"):  # a router's, for a fault that came in mid-reply
        if is_filter_rejection(400, text := json.dumps({"error": error})):
            return replace(error_reply(Response(400, text)), **fields)
        reason = reason if outcome_of(reason) is Outcome.FILTERED else "error"
    # OpenRouter gives the model's own reason too, and may have made "stop" or "error" of it.
    native = choice.get("native_finish_reason")
    is_unfinished = outcome_of(native) not in (Outcome.ANSWERED, Outcome.FAILED) or is_interruption(native)
    if (is_unfinished or not reason) and outcome_of(reason) is not Outcome.FILTERED:
        reason = native
    if reason and outcome_of(reason) not in (Outcome.ANSWERED, Outcome.TRUNCATED):  # it may have no message
        return reply_from_stop_reason(reason, "", None, limit=limit, **fields)
    message = choice["message"]
    if message.get("refusal"):
        return Reply(Outcome.REFUSED, message["refusal"], **fields)
    content = message.get("content") or ""
    reasoning = message.get("reasoning") or message.get("reasoning_content")
    if isinstance(content, list):
        if refusal := _joined(content, "refusal"):
            return Reply(Outcome.REFUSED, refusal, **fields)
        reasoning = reasoning or _joined(content, "thinking")
        content = _joined(content, "text")
    if reasoning and not isinstance(reasoning, str):
        reasoning = json.dumps(reasoning)
    calls = _tool_calls(message.get("tool_calls") or [])
    return reply_from_stop_reason(reason, content, reasoning, limit=limit, tool_calls=calls, **fields)


def _joined(parts: list[Any], kind: str) -> str:
    """Return the text of the parts of one kind. Each of Mistral's thinking parts holds a list of parts of its own."""
    values = (part.get(kind) or "" for part in parts if part.get("type", "text") == kind)
    return "".join(_joined(value, "text") if isinstance(value, list) else value for value in values)


def _tool_calls(entries: Any) -> tuple[ToolCall, ...]:
    calls = read_tool_calls(entries)
    if not isinstance(entries, list):
        return calls
    return tuple(keeping(call, _SIGNATURE, entry.get(_SIGNATURE)) for call, entry in zip(calls, entries, strict=True))


def _token_count(value: object) -> int | None:
    """Return a count that the server reported, or None if it is not a plausible whole number."""
    return value if isinstance(value, int) and 0 <= value < 2**40 else None
