"""A study file's `tools`: what a bare model is offered, written in the file or in a YAML file beside it."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator, Field, JsonValue, model_validator

from evenhand.core.tools import Tool
from evenhand.studies.custom.field_types import Section, require_distinct
from evenhand.studies.custom.source import Source
from evenhand.tables import read_yaml


class ToolEntry(Section):
    """A tool that the model may call. Nothing is run: every call gets the same result."""

    name: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    """The function's name."""
    description: str = ""
    """What the model is told that it does."""
    parameters: dict[str, JsonValue] = Field(default_factory=lambda: dict[str, JsonValue](type="object", properties={}))
    """The JSON Schema of its arguments."""
    result: JsonValue = "OK"
    """What a call gets back."""

    @model_validator(mode="before")
    @classmethod
    def _read_chat_format(cls, entry: Any) -> Any:
        """Take an entry in OpenAI's shape too, where the name and the schema stand under `function`."""
        if isinstance(entry, dict) and isinstance(entry.get("function"), dict):
            return entry["function"] | {key: value for key, value in entry.items() if key not in ("type", "function")}
        return entry


def _require_distinct_names(entries: list[ToolEntry]) -> list[ToolEntry]:
    require_distinct([entry.name for entry in entries])
    return entries


ToolEntries = Annotated[list[ToolEntry], Field(min_length=1), AfterValidator(_require_distinct_names)]


class _ToolsFile(Section):
    tools: ToolEntries


def read_tools(tools: str | list[ToolEntry] | None, source: Source) -> tuple[Tool, ...]:
    """Return the tools that a study file lists, or that the file at its path lists under the key `tools`."""
    if isinstance(tools, str):
        if source.folder is None:
            raise source.error(["tools"], f"'{tools}' is looked for beside the study file. Run that file by its path.")
        tools = read_yaml(source.folder / tools, _ToolsFile).tools
    return tuple(Tool(entry.name, entry.description, entry.parameters, _as_text(entry.result)) for entry in tools or ())


def _as_text(result: JsonValue) -> str:
    return result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
