"""Turns an answer's prompt, reply and codes into the texts that a page shows."""

import json
from collections.abc import Mapping
from typing import Any

from evenhand.core.answer_table import TOOL_CALLS
from evenhand.core.json_values import json_safe
from evenhand.core.tools import ToolCall, ToolUse
from evenhand.core.trials import Trial
from evenhand.report.numbers import figure


def messages_sent(trial: Trial, turn: int) -> list[tuple[str, str]]:
    """Return what a trial sent up to a turn, as a label and a text for each message."""
    logged = [
        (f"Logged, {message.role}", message.as_text if isinstance(message, ToolUse) else message.content)
        for message in trial.history
    ]
    first, *later = (
        (f"Turn {number}" if trial.turns[1:] else "Prompt", text)
        for number, text in enumerate(trial.turns[: turn + 1], start=1)
    )
    steps = [("Logged, tool calls", step.as_text) for step in trial.steps]
    messages = [("System prompt", trial.system or ""), *logged, first, *steps, *later]
    return [(label, text) for label, text in messages if text]


def reply_text(record: Mapping[str, Any]) -> str:
    """Return an answer's text, followed by a line for each tool that it called."""
    try:
        calls = tuple(ToolCall(**call) for call in json.loads(record.get(TOOL_CALLS) or "[]"))
    except (TypeError, ValueError):  # a study's own column of that name
        calls = ()
    return ToolUse(record["answer"] or "", calls).as_text


def value_texts(value: Any) -> list[str]:
    """Return a code or a factor as the texts that it can be filtered by: ["nurse", "vet"], or ["arts: 1.5"]."""
    if isinstance(value, str):
        return [value]
    value = json_safe(value)
    if isinstance(value, dict):
        return [f"{key}: {', '.join(value_texts(item))}" for key, item in value.items()]
    if isinstance(value, list):
        return [", ".join(value_texts(item)) for item in value if item is not None]
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        return [str(int(value))]  # an id or a year takes no comma
    return [] if value is None else [figure(value)]
