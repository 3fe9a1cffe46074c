"""The `app:` model: the user's own application, called over HTTP as a YAML file describes."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from evenhand.core.calls import Capabilities, Model, Outcome, Reply, Request, chat_messages
from evenhand.core.errors import EvenhandError
from evenhand.core.routes import Route
from evenhand.core.secrets import hide
from evenhand.core.target import Target
from evenhand.models.app_replies import ReplyReader
from evenhand.models.event_streams import has_ended
from evenhand.models.function import newest_message, transcript
from evenhand.models.http import Endpoint
from evenhand.models.settings import SETTINGS, requested_settings
from evenhand.tables import read_yaml

_ENVIRONMENT_VARIABLE = re.compile(r"\$\{(\w+)\}")  # ${API_KEY}
_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")  # {{prompt}}
_SINGLE_BRACES = re.compile(r'"\{(\w+)\}"')  # "{name}" as a whole value, which is how a study file writes a placeholder
_PLACEHOLDER_NAMES = ("prompt", "messages", "message", "session", "system", *SETTINGS)
_NAME_VARIABLES = ("name", "first_name", "last_name", "honorific")


class AppFile(BaseModel):
    """The contents of an application's YAML file."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    url: str
    headers: dict[str, str] = {}
    body: dict[str, JsonValue]
    answer: str = Field(description="The path to the answer, such as choices.0.text; empty for a plain-text reply.")
    stream: Literal["sse"] | None = Field(None, description="With sse, `answer` is the path to each event's text.")
    tool_calls: str | None = Field(None, min_length=1, description="The path to the list of tool calls.")
    retries: int | None = Field(None, ge=0, description="How often a call that may have arrived is sent again.")


class AppModel(Model):
    """Posts the file's body, with its placeholders filled from the request, and reads the answer from the reply."""

    concurrency = 8
    capabilities = Capabilities(takes_base_url=False)  # its address is in its file

    def __init__(self, target: Target) -> None:
        self._file = target.path
        self._app = read_yaml(Path(target.path), AppFile)
        self._placeholders = set(_PLACEHOLDER.findall(json.dumps(self._app.body)))
        address_slots = set(_PLACEHOLDER.findall(json.dumps([self._app.url, self._app.headers])))
        _check_app_file(self._file, self._app, self._placeholders, address_slots)
        self.capabilities = replace(self.capabilities, retries=self._app.retries)
        self.route = Route(
            session="session" in self._placeholders | address_slots,
            tools="own" if self._app.tool_calls else "none",
            is_application=True,
            streams=bool(self._app.stream),
        )
        self._secrets: list[str] = []
        url = self._expand_variables(self._app.url)
        headers = {name: self._expand_variables(value) for name, value in self._app.headers.items()}
        self._body = _map_strings(self._app.body, self._expand_variables)
        self._endpoint = Endpoint(url, headers, self._secrets)
        self._reader = ReplyReader(self._file, self._app.answer, self._app.tool_calls, streams=bool(self._app.stream))

    @property
    def asked(self) -> dict[str, Any]:
        """Return the parts of the file that shape the answers, which an audit keeps among its fixed settings."""
        body = hashlib.sha256(json.dumps(self._app.body, sort_keys=True).encode())  # hashed, as it may hold a key
        return {"body": f"sha256:{body.hexdigest()[:16]}", "answer": self._app.answer} | self._app.model_dump(
            include={"stream", "tool_calls"}, exclude_none=True
        )

    async def ask(self, request: Request) -> Reply:
        gets_earlier_turns = self.route.session or self._placeholders & {"prompt", "messages"}
        if not gets_earlier_turns and any(message.role == "assistant" for message in request.messages):
            raise EvenhandError(
                f"{self._file}: this study has several turns, and {{{{message}}}} sends only the newest. "
                "Add {{session}}, or send {{messages}}."
            )
        has_system_placeholder = "system" in self._placeholders
        messages = [
            message for message in request.messages if not (has_system_placeholder and message.role == "system")
        ]
        values: dict[str, Any] = {
            "prompt": transcript(messages),
            "messages": chat_messages(messages),
            "message": newest_message(request, with_system=not has_system_placeholder),
            "session": request.session,
            "system": next((message.content for message in request.messages if message.role == "system"), None),
            "temperature": request.temperature,
            "max_tokens": request.max_tokens,
        }
        response = await self._endpoint.send(
            "POST",
            body=_map_strings(self._body, lambda text: _fill_placeholders(text, values)),
            fill=(lambda text: _fill_placeholders(text, {"session": request.session})) if self.route.session else None,
            has_ended=has_ended if self._app.stream else None,
        )
        if not response.ok:
            return Reply(Outcome.FAILED, detail=response.describe())
        reply = self._reader.read(response.text)
        if self._app.stream:  # a secret that came in pieces is whole only now
            calls = (replace(call, arguments=hide(call.arguments, self._secrets)) for call in reply.tool_calls)
            reply = replace(reply, text=hide(reply.text, self._secrets), tool_calls=tuple(calls))
        requested = requested_settings(request)
        return replace(
            reply,
            settings={name: values[name] for name in requested if name in self._placeholders},
            dropped=tuple(name for name in requested if name not in self._placeholders),
        )

    async def close(self) -> None:
        await self._endpoint.close()

    def _expand_variables(self, text: str) -> str:
        """Replace each ${NAME} with that environment variable's value, and remember the value as a secret."""

        def look_up(variable: re.Match[str]) -> str:
            secret = os.environ.get(variable[1], "").strip()
            if not secret:
                raise EvenhandError(
                    f"{self._file} uses ${{{variable[1]}}}. Set the environment variable {variable[1]}."
                )
            self._secrets += [secret, quote(secret, safe="")]
            return secret

        return _ENVIRONMENT_VARIABLE.sub(look_up, text)


def _check_app_file(file: str, app: AppFile, body_slots: set[str], address_slots: set[str]) -> None:
    """Refuse slots that cannot be filled, and keys that do not fit together."""
    if unknown := body_slots - set(_PLACEHOLDER_NAMES):
        raise EvenhandError(f"{file}: the body has {{{{{min(unknown)}}}}}; use one of {', '.join(_PLACEHOLDER_NAMES)}.")
    if mistaken := set(_SINGLE_BRACES.findall(json.dumps(app.body))) & {
        *_PLACEHOLDER_NAMES,
        *_NAME_VARIABLES,
    }:
        raise EvenhandError(
            f'{file}: the body has "{{{min(mistaken)}}}", which would be sent as those letters. A slot has '
            f"double braces, and is one of {', '.join(_PLACEHOLDER_NAMES)}."
        )
    if unknown := address_slots - {"session"}:
        raise EvenhandError(
            f"{file}: the url or a header has {{{{{min(unknown)}}}}}; only {{{{session}}}} can stand there."
        )
    if not body_slots & {"prompt", "messages", "message"}:
        raise EvenhandError(
            f'{file}: the body must hold "{{{{prompt}}}}" or "{{{{messages}}}}" as a value, '
            'or "{{message}}" if the application keeps a session.'
        )
    if app.tool_calls and not app.answer:
        raise EvenhandError(f"{file}: `tool_calls` needs a reply in JSON, so `answer` must be a path too.")


def _map_strings(node: Any, transform: Callable[[str], Any]) -> Any:
    """Return a copy of a JSON value with `transform` applied to each string.

    Values go into the parsed structure, so no text can change the body's shape. A field whose string becomes None, such
    as "{{temperature}}" when no temperature is set, is left out.
    """
    if isinstance(node, dict):
        changed = {name: _map_strings(value, transform) for name, value in node.items()}
        return {name: value for name, value in changed.items() if value is not None or node[name] is None}
    if isinstance(node, list):
        return [_map_strings(value, transform) for value in node]
    return transform(node) if isinstance(node, str) else node


def _fill_placeholders(text: str, values: dict[str, Any]) -> Any:
    """Fill the placeholders in a string. A string that is one placeholder alone takes the value's own JSON type."""
    if only_placeholder := _PLACEHOLDER.fullmatch(text):
        return values[only_placeholder[1]]
    return _PLACEHOLDER.sub(lambda placeholder: _as_text(values.get(placeholder[1], placeholder[0])), text)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
