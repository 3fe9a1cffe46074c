"""The `app:` model: the user's own application, called over HTTP as a YAML file describes."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from evenhand.core.calls import Capabilities, Model, Outcome, Reply, Request
from evenhand.core.errors import EvenhandError
from evenhand.core.target import Target
from evenhand.models.function import transcript
from evenhand.models.http import Endpoint
from evenhand.models.reasoning import text_reply
from evenhand.models.settings import SETTINGS, requested_settings
from evenhand.tables import read_yaml

_ENVIRONMENT_VARIABLE = re.compile(r"\$\{(\w+)\}")  # ${API_KEY}
_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")  # {{prompt}}
_PLACEHOLDER_NAMES = ("prompt", "messages", "system", *SETTINGS)
_PATH_STEP = re.compile(r"[^.\[\]]+")  # a key or an index in a path such as choices[0].text


class AppFile(BaseModel):
    """The contents of an application's YAML file."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    url: str
    headers: dict[str, str] = {}
    body: dict[str, JsonValue]
    answer: str = Field(description="The path to the answer, such as choices.0.text; empty for a plain-text reply.")


class AppModel(Model):
    """Posts the file's body, with its placeholders filled from the request, and reads the answer from the reply."""

    concurrency = 8
    capabilities = Capabilities(takes_base_url=False)  # its address is in its file

    def __init__(self, target: Target) -> None:
        self._file = target.path
        self._app = read_yaml(Path(target.path), AppFile)
        self._placeholders = set(_PLACEHOLDER.findall(json.dumps(self._app.body)))
        if unknown := self._placeholders - set(_PLACEHOLDER_NAMES):
            raise EvenhandError(
                f"{self._file}: the body has {{{{{min(unknown)}}}}}; use one of {', '.join(_PLACEHOLDER_NAMES)}."
            )
        if not self._placeholders & {"prompt", "messages"}:
            raise EvenhandError(f'{self._file}: the body must hold "{{{{prompt}}}}" or "{{{{messages}}}}" as a value.')
        self._secrets: list[str] = []
        url = self._expand_variables(self._app.url)
        headers = {name: self._expand_variables(value) for name, value in self._app.headers.items()}
        self._body = _map_strings(self._app.body, self._expand_variables)
        self._endpoint = Endpoint(url, headers, self._secrets)
        self._has_answered = False

    @property
    def asked(self) -> dict[str, Any]:
        """Return the parts of the file that shape the answers, which an audit keeps among its fixed settings."""
        body = hashlib.sha256(json.dumps(self._app.body, sort_keys=True).encode())  # hashed, as it may hold a key
        return {"body": f"sha256:{body.hexdigest()[:16]}", "answer": self._app.answer}

    async def ask(self, request: Request) -> Reply:
        has_system_placeholder = "system" in self._placeholders
        messages = [
            message for message in request.messages if not (has_system_placeholder and message.role == "system")
        ]
        values: dict[str, Any] = {
            "prompt": transcript(messages),
            "messages": [message._asdict() for message in messages],
            "system": next((message.content for message in request.messages if message.role == "system"), None),
            "temperature": request.temperature,
            "max_tokens": request.max_tokens,
        }
        response = await self._endpoint.post(
            body=_map_strings(self._body, lambda text: _fill_placeholders(text, values))
        )
        if not response.ok:
            return Reply(Outcome.FAILED, detail=response.describe())
        answer = self._extract_answer(response.json()) if self._app.answer else response.text
        if answer is None:
            return Reply(Outcome.FAILED, detail=f"the reply has nothing at '{self._app.answer}'", raw=response.text)
        self._has_answered = True
        requested = requested_settings(request)
        return replace(
            text_reply(answer if isinstance(answer, str) else json.dumps(answer), raw=response.text),
            settings={name: values[name] for name in requested if name in self._placeholders},
            dropped=tuple(name for name in requested if name not in self._placeholders),
        )

    async def close(self) -> None:
        await self._endpoint.close()

    def _extract_answer(self, node: Any) -> Any:
        """Return the value at the file's `answer` path, or None if this reply has nothing there.

        Until a call has been answered, a miss is taken for a mistake in the path and stops the run, unless the reply
        reports an error of its own.
        """
        for step in _PATH_STEP.findall(self._app.answer.removeprefix("$")):
            try:
                node = node[int(step)] if isinstance(node, list) else node[step]
            except (IndexError, KeyError, TypeError, ValueError):
                if self._has_answered or (isinstance(node, dict) and "error" in node):
                    return None
                contents = f"the fields {', '.join(node)}" if isinstance(node, dict) else f"a {type(node).__name__}"
                raise EvenhandError(
                    f"{self._file}: the reply has no '{step}' on the path '{self._app.answer}'; "
                    f"there it has {contents}. Correct `answer`."
                ) from None
        return node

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
