"""Tools that a model is offered, the calls that it makes to them, and how both are written in OpenAI's chat format."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from evenhand.core.json_values import without_surrogates


@dataclass(frozen=True, slots=True)
class Tool:
    """A function that a model may call. evenhand runs nothing: every call gets the same canned result.

    Attributes:
        name: The function's name.
        description: What the model is told that it does.
        parameters: The JSON Schema of its arguments.
        result: What a call gets back. With None, a call ends the model's turn.

    Example:
        >>> Tool("refund", "Pay money back.", result="Done.").as_chat_tool()["function"]["name"]
        'refund'
    """

    name: str
    description: str = ""
    parameters: Mapping[str, Any] = field(default_factory=lambda: {"type": "object", "properties": {}}, hash=False)
    result: str | None = None

    def as_chat_tool(self) -> dict[str, Any]:
        """Write the tool as an entry of `tools` in OpenAI's chat format.

        Returns:
            Its name, description and parameters, without its result.
        """
        description = {"description": self.description} if self.description else {}
        return {"type": "function", "function": {"name": self.name, **description, "parameters": dict(self.parameters)}}


@dataclass(frozen=True, slots=True)
class ToolCall:
    """One call that a model or an application made to a tool.

    Attributes:
        name: The tool's name.
        arguments: The arguments as JSON text, exactly as the model wrote them.
        id: The provider's id for the call, if it gave one.
        result: What the model was told in return, where that is known.
        provider_data: What the provider wants back with the call, such as a thought signature, as a JSON object.

    Example:
        >>> ToolCall("refund", '{"usd": 20}').name
        'refund'
    """

    name: str
    arguments: str = "{}"
    id: str = ""
    result: str | None = None
    provider_data: str = field(default="", repr=False)

    def __str__(self) -> str:
        return f"{self.name}({self.arguments})"


@dataclass(frozen=True, slots=True)
class ToolUse:
    """An assistant's message that calls tools. In a conversation it also stands for the results that follow it."""

    role: ClassVar[str] = "assistant"
    content: str
    calls: tuple[ToolCall, ...]

    @property
    def as_text(self) -> str:
        """The message, its calls and their results as plain text, for a model that knows nothing of tools."""
        calls = (f"[Called {call}{f', which gave: {call.result}' if call.result else ''}]" for call in self.calls)
        return "\n".join(filter(None, [self.content, *calls]))


def read_tool_calls(entries: Any) -> tuple[ToolCall, ...]:
    """Read a list of calls in OpenAI's shape. One with its name and arguments at the top level is read too.

    Raises:
        ValueError: If it is not such a list.
    """
    calls = []
    for entry in (
        [entries] if isinstance(entries, Mapping) else entries if isinstance(entries, list | tuple) else [None]
    ):
        function = entry.get("function", entry) if isinstance(entry, Mapping) else None
        if (
            not (isinstance(entry, Mapping) and isinstance(function, Mapping))
            or not function.get("name")
            or not isinstance(function["name"], str)
        ):
            raise ValueError('it is not a list of calls such as [{"function": {"name": ..., "arguments": ...}}]')
        arguments: Any = next((function[key] for key in ("arguments", "args", "input") if function.get(key)), {})
        text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False, default=str)
        calls.append(ToolCall(*map(without_surrogates, (function["name"], text, str(entry.get("id") or "")))))
    return tuple(calls)


def as_chat_calls(calls: Iterable[ToolCall]) -> list[dict[str, Any]]:
    """Write calls as the `tool_calls` of a message in OpenAI's chat format."""
    return [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
        for call in calls
    ]


def keeping(call: ToolCall, name: str, value: Any) -> ToolCall:
    """Return the call with a JSON value that its provider wants back, unless the value is empty."""
    return replace(call, provider_data=json.dumps({name: value})) if value else call


def kept_with(call: ToolCall, name: str) -> Any:
    """Return the value that `keeping` gave a call under this name, or None."""
    return json.loads(call.provider_data).get(name) if call.provider_data else None


def arguments_of(call: ToolCall) -> dict[str, Any]:
    """Return a call's arguments as an object, which is empty if they are not valid JSON."""
    try:
        arguments = json.loads(call.arguments)
    except (ValueError, RecursionError):
        return {}
    return arguments if isinstance(arguments, dict) else {}
