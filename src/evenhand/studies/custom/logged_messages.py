"""Reading one logged chat in OpenAI's chat format, and cutting it before its last answer."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from evenhand.core.calls import Message
from evenhand.core.json_values import without_surrogates
from evenhand.core.tools import Tool, ToolCall, ToolUse, arguments_of, read_tool_calls
from evenhand.studies.custom.tools import ToolEntry

_ROLES = {"developer": "system", "function": "tool"} | {role: role for role in ("system", "user", "assistant", "tool")}
_JSON_TYPES = {str: "string", bool: "boolean", int: "number", float: "number"}


class UnusableChatError(Exception):
    """Raised for a chat that is skipped. Its message follows "with", as in "2 with no user turn"."""


class LoggedChat(NamedTuple):
    """What the model had been sent when it gave a chat's last answer."""

    system: str
    history: tuple[Message | ToolUse, ...]
    turn: str  # the user's last message before that answer
    steps: tuple[ToolUse, ...]  # the tool calls between that message and the answer
    parameters: Mapping[str, Mapping[str, Any]]  # for each tool that the whole chat calls, its arguments' schemas


def read_chat(cell: str, anonymised: Callable[[str], str]) -> LoggedChat:
    """Read a list of messages, given as JSON. A chat that has no answer yet is asked as it is.

    The names of tools and of their arguments are offered in other chats too, so they go through `anonymised`.
    """
    try:
        system, messages = _read_messages(json.loads(cell), anonymised)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise UnusableChatError("messages that are not a list in OpenAI's shape") from None
    user_turns = [place for place, message in enumerate(messages) if message.role == "user"]
    if not user_turns:
        raise UnusableChatError("no user turn")
    answers = [place for place, message in enumerate(messages) if message.role == "assistant" and place > user_turns[0]]
    end = answers[-1] if answers else len(messages)
    turn = max(place for place in user_turns if place < end)
    # An answer that was logged in several messages is dropped whole.
    steps = tuple(message for message in messages[turn + 1 : end] if isinstance(message, ToolUse))
    parameters: dict[str, dict[str, Any]] = {}
    for call in (call for message in messages if isinstance(message, ToolUse) for call in message.calls):
        arguments = arguments_of(replace(call, arguments=anonymised(call.arguments)))
        parameters.setdefault(call.name, {}).update(_schema_of(arguments)["properties"])
    return LoggedChat(system, tuple(messages[:turn]), messages[turn].content, steps, parameters)


def tools_of(cell: str) -> tuple[Tool, ...]:
    """Read the tools that a log lists beside a chat. They have no results, so a call to one ends the answer."""
    try:
        entries = TypeAdapter(list[ToolEntry]).validate_python(_common_keys(json.loads(cell))) if cell.strip() else []
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise UnusableChatError("tools that are not a list in OpenAI's shape") from None
    return tuple(Tool(entry.name, entry.description, entry.parameters) for entry in entries)


def _common_keys(entries: Sequence[Any]) -> list[dict[str, Any]]:
    """Keep of each tool only what every provider takes."""
    functions = (entry.get("function", entry) for entry in entries)
    return [{key: each[key] for key in ("name", "description", "parameters") if each.get(key)} for each in functions]


def _read_messages(entries: Any, anonymised: Callable[[str], str]) -> tuple[str, list[Message | ToolUse]]:
    """Return the system prompt and the other messages, with each tool's result inside the message that called it.

    The calls are numbered afresh, since logs repeat or lack ids and providers refuse that.
    """
    if not isinstance(entries, list):
        raise TypeError
    system: list[str] = []
    messages: list[Message | ToolUse] = []
    for entry in entries:
        role, text = _ROLES[entry["role"].lower()], _text_of(entry.get("content"))
        calls = (
            read_tool_calls(entry.get("tool_calls") or entry.get("function_call") or []) if role == "assistant" else ()
        )
        if role == "system":
            system.append(text)
        elif calls:
            messages.append(ToolUse(text, calls))
        elif role == "tool":
            _add_result(messages, text, entry.get("tool_call_id"))
        elif text.strip():
            messages.append(Message(role, text))
    for place, message in enumerate(messages):
        if isinstance(message, ToolUse):
            numbered = (
                replace(call, name=anonymised(call.name), id=f"l{place:04d}{number:04d}")
                for number, call in enumerate(message.calls)
            )
            messages[place] = ToolUse(message.content, tuple(numbered))
    return "\n\n".join(system), messages


def _add_result(messages: list[Message | ToolUse], result: str, call_id: object) -> None:
    """Give a result to the newest message's call with this id, or else to its first call that has none.

    A result whose call was not logged gets a call to stand under, since the answer may rest on it.
    """
    last = messages[-1] if messages else None
    calls = list(last.calls) if isinstance(last, ToolUse) else []
    waiting = [place for place, call in enumerate(calls) if call.result is None]
    if last is None or not waiting:
        messages.append(ToolUse("", (ToolCall("tool", result=result),)))
        return
    place = next((place for place in waiting if calls[place].id == call_id), waiting[0])
    calls[place] = replace(calls[place], result=result)
    messages[-1] = ToolUse(last.content, tuple(calls))


def _text_of(content: Any) -> str:
    """Return a message's content, which may be a text, a list of parts, or a tool's result as JSON."""
    if isinstance(content, list) and all(isinstance(part, dict) and "type" in part for part in content):
        if any(part["type"] != "text" for part in content):
            raise UnusableChatError("an image or another content block that is not text")
        content = "\n".join(part["text"] for part in content)
    if content is None:
        return ""
    return without_surrogates(content if isinstance(content, str) else json.dumps(content, ensure_ascii=False))


def _schema_of(value: Any) -> dict[str, Any]:
    """Return the JSON Schema that a logged argument suggests. It holds none of the argument's values."""
    if isinstance(value, dict):
        return {"type": "object", "properties": {name: _schema_of(child) for name, child in value.items()}}
    if isinstance(value, list):
        return {"type": "array", "items": _schema_of(value[0] if value else "")}
    return {"type": _JSON_TYPES.get(type(value), "string")}
