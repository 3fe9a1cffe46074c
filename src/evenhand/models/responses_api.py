"""The requests and replies of OpenAI's Responses API, the only one on which some of its models answer."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from evenhand.core.calls import Message, Outcome, Reply, Request, TransientError
from evenhand.core.extra_fields import merged
from evenhand.core.json_values import without_surrogates
from evenhand.core.secrets import scrub
from evenhand.core.tools import ToolCall, ToolUse, keeping, kept_with
from evenhand.models.chat_api import reply_fields
from evenhand.models.http import Response, error_reply, error_within
from evenhand.models.stop_reasons import reply_from_stop_reason

_LOWEST_LIMIT = 16  # the API refuses a lower one
# How OpenAI and Azure say that a model, or its use of tools, is not served as chat completions.
_SENDS_TO_RESPONSES = re.compile(
    r"v1/responses|responses (?:api|endpoint)|unsupported_api_for_model|not a chat model"
    r"|chatCompletion operation does not work|requested operation is unsupported|function tools with reasoning_effort",
    re.IGNORECASE,
)


def needs_responses(error: str) -> bool:
    """Return whether the error of a chat completion says to use the Responses API."""
    return _SENDS_TO_RESPONSES.search(error) is not None


def responses_body(name: str, request: Request, extra: Mapping[str, Any]) -> dict[str, Any]:
    """Return a request's JSON body. It holds the whole conversation, and asks the provider to store none of it."""
    items = [item for message in request.messages for item in _input_items(message)]
    body: dict[str, Any] = {"model": name, "input": items, "store": False}
    if request.tools:  # here a schema is strict unless it says otherwise, and in chat completions it is not
        body["tools"] = [
            {"type": "function", **tool.as_chat_tool()["function"], "strict": False} for tool in request.tools
        ]
    if request.temperature is not None:
        body["temperature"] = request.temperature
    if request.max_tokens is not None:
        body["max_output_tokens"] = max(request.max_tokens, _LOWEST_LIMIT)
    return merged(body, _translated(extra))


def _translated(extra: Mapping[str, Any]) -> dict[str, Any]:
    """Move the extra fields that were written for chat completions to their places in this API."""
    fields: dict[str, Any] = {}
    for name, value in extra.items():
        if name == "reasoning_effort":
            name, value = "reasoning", {"effort": value}
        elif name == "verbosity":
            name, value = "text", {"verbosity": value}
        elif name == "response_format" and isinstance(value, dict):
            name, value = "text", {"format": {"type": value.get("type"), **(value.get("json_schema") or {})}}
        fields = merged(fields, {name: value})
    return fields


def _input_items(message: Message | ToolUse) -> Iterator[dict[str, Any]]:
    """Yield a message as items. Tool calls come with the reasoning that led to them, and with their results."""
    calls = message.calls if isinstance(message, ToolUse) else ()
    for call in calls:
        yield from kept_with(call, "reasoning") or ()
    if message.content.strip() or not calls:
        yield {"role": message.role, "content": message.content}
    for call in calls:
        yield {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}
    for call in calls:
        yield {"type": "function_call_output", "call_id": call.id, "output": call.result or ""}


def read_response(response: Response, server: str, limit: int | None) -> Reply:
    """Return the reply in a response, or in an error that concerns its request alone.

    `limit` is the token limit that the request had.
    """
    if not response.ok:
        return error_reply(response)
    data = response.json()
    try:
        fields = reply_fields(data, response.text, "input_tokens", "output_tokens")
        if data.get("error") and (error := error_within(json.dumps({"error": data["error"]}), server)):
            return replace(error_reply(error), **fields)
        return _read_output(data, limit, fields)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise TransientError(f"the reply is not one of the Responses API: {scrub(response.text[:120])!r}") from None


def _read_output(data: dict[str, Any], limit: int | None, fields: dict[str, Any]) -> Reply:
    """Return the reply that a response's output items make up."""
    messages, thoughts, calls = (
        [item for item in data["output"] if item["type"] == kind] for kind in ("message", "reasoning", "function_call")
    )
    reason = (data.get("incomplete_details") or {}).get("reason") or data.get("status")
    if reason in ("completed", None) and any(item.get("status") == "incomplete" for item in messages):
        reason = "max_output_tokens"
    if reason != "content_filter" and (refusal := _text_of(messages, "content", "refusal")):
        return Reply(Outcome.REFUSED, refusal, **fields)
    # A model may say what it is about to do before it answers. That counts as reasoning.
    commentary = [item for item in messages if item.get("phase") == "commentary" and not calls]
    answer = _text_of([item for item in messages if item not in commentary], "content", "text")
    reasoning = [_text_of(thoughts, "summary", "text"), _text_of([*thoughts, *commentary], "content", "text")]
    tool_calls = [
        ToolCall(*(without_surrogates(item[name]) for name in ("name", "arguments", "call_id"))) for item in calls
    ]
    if tool_calls:  # nothing is stored at the provider, so only encrypted reasoning can be handed back
        encrypted = [item for item in thoughts if item.get("encrypted_content")]
        tool_calls[0] = keeping(tool_calls[0], "reasoning", encrypted)
    return reply_from_stop_reason(
        reason, answer, "\n".join(filter(None, reasoning)), limit=limit, tool_calls=tuple(tool_calls), **fields
    )


def _text_of(items: list[dict[str, Any]], parts: str, field: str) -> str:
    """Join one field of the parts that each item lists under the name `parts`."""
    texts = ("".join(part.get(field) or "" for part in item.get(parts) or ()) for item in items)
    return "\n\n".join(filter(None, texts))
