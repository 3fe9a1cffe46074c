"""An application's YAML file: its keys, its slots, and the HTTP request that it makes of a call. It needs no key."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from evenhand.core.calls import Request, chat_messages, transcript
from evenhand.core.errors import EvenhandError
from evenhand.core.routes import Route
from evenhand.models.function import newest_message
from evenhand.models.settings import SETTINGS
from evenhand.tables import read_yaml

ENVIRONMENT_VARIABLE = re.compile(r"\$\{(\w+)\}")  # ${API_KEY}
SLOT = re.compile(r"\{\{\s*(\w+)\s*\}\}")  # {{prompt}}
_CONVERSATION_SLOTS = {"prompt", "messages", "message"}
_BODY_ONLY_SLOTS = {*_CONVERSATION_SLOTS, "system", *SETTINGS}
_OWN_SLOTS = {*_BODY_ONLY_SLOTS, "session"}  # any other slot is one of the trial's variables
# A slot written as a study file writes a placeholder: a person's name anywhere, or one of our own as a whole value.
_SINGLE_BRACES = re.compile(
    rf'(?<![{{$])\{{(?:(?:first_|last_)?name|honorific)\}}|(?<=")\{{(?:{"|".join(sorted(_OWN_SLOTS))})\}}(?=")'
)
_SPACED_SLOT = re.compile(r"\{\{ *(\w+(?: +\w+)+) *\}\}")  # {{Order ID}}
_HOST = re.compile(r"(?:[^/?#]*//)?[^/?#]*")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f]+")


class AppFile(BaseModel):
    """The contents of an application's YAML file."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    url: str
    headers: dict[str, str] = {}
    body: dict[str, JsonValue]
    answer: str = Field(description="The path to the answer, such as choices.0.text; empty for a plain-text reply.")
    stream: Literal["sse"] | None = Field(None, description="With sse, `answer` is the path to each event's text.")
    tool_calls: str | None = Field(None, min_length=1, description="The path to the list of tool calls.")
    retries: int | None = Field(None, ge=0, description="How often a call that may have arrived is sent again.")

    @property
    def body_slots(self) -> set[str]:
        return _slots_in(self.body)

    @property
    def address_slots(self) -> set[str]:
        """The slots in the URL and the headers."""
        return _slots_in([self.url.partition("#")[0], self.headers])

    @property
    def route(self) -> Route:
        slots = self.body_slots | self.address_slots
        return Route(
            session="session" in slots,
            tools="own" if self.tool_calls else "none",
            is_application=True,
            streams=bool(self.stream),
            slots=frozenset(slots - _OWN_SLOTS),
            newest_only=not slots & {"prompt", "messages"},
        )

    @property
    def asked(self) -> dict[str, Any]:
        """The parts of the file that shape the answers, which an audit keeps among its fixed settings."""
        body = hashlib.sha256(json.dumps(self.body, sort_keys=True).encode())  # hashed, as it may hold a key
        asked: dict[str, Any] = {"body": f"sha256:{body.hexdigest()[:16]}", "answer": self.answer}
        if variables := self.address_slots & self.route.slots:
            asked["slots in the url and headers"] = sorted(variables)
        return asked | self.model_dump(include={"stream", "tool_calls"}, exclude_none=True)


def read_app_file(path: str) -> AppFile:
    """Read an application's file. Refuse slots that cannot be filled, and keys that do not fit together."""
    app = read_yaml(Path(path), AppFile)
    written = json.dumps([app.url, app.headers, app.body])
    if spaced := _SPACED_SLOT.search(written):
        cause = f"{spaced[0]} is no slot. For a column, write {{{{{'_'.join(spaced[1].lower().split())}}}}}."
    elif unfilled := set(SLOT.findall(written)) - app.body_slots - app.address_slots:
        cause = (
            f"{{{{{min(unfilled)}}}}} stands in a key or after the url's #, where it is not filled. Make it a value."
        )
    elif mistaken := _SINGLE_BRACES.search(written):
        cause = f"{mistaken[0]} would be sent as those letters. A slot has double braces: write {{{mistaken[0]}}}."
    elif misplaced := app.address_slots & _BODY_ONLY_SLOTS:
        cause = f"the url or a header has {{{{{min(misplaced)}}}}}, which can stand only in the body."
    elif any(SLOT.search(host) for host in _HOST.findall(app.url)[:1]):
        cause = "the url has a slot in its host, so a study's text could send a call anywhere. Move it to the path."
    elif not app.body_slots & _CONVERSATION_SLOTS:
        cause = (
            'the body must hold "{{prompt}}" or "{{messages}}" as a value, or "{{message}}" if the application keeps '
            "a session."
        )
    elif app.tool_calls and not app.answer:
        cause = "`tool_calls` needs a reply in JSON, so `answer` must be a path too."
    else:
        return app
    raise EvenhandError(f"{path}: {cause}")


def slot_values(request: Request, *, has_system_slot: bool) -> dict[str, Any]:
    """Return what each slot is filled with. The system prompt is among the messages unless it has a slot of its own."""
    messages = [message for message in request.messages if not (has_system_slot and message.role == "system")]
    return {
        **request.variables,
        "prompt": transcript(messages),
        "messages": chat_messages(messages),
        "message": newest_message(request, with_system=not has_system_slot),
        "session": request.session,
        "system": next((message.content for message in request.messages if message.role == "system"), None),
        "temperature": request.temperature,
        "max_tokens": request.max_tokens,
    }


def filled_url(url: str, values: Mapping[str, Any]) -> str:
    """Fill a URL's slots. Each value is percent-encoded, so it stays within its part of the path or the query."""
    return _filled_text(url, values, lambda text: quote(text, safe=""))


def filled_header(header: str, values: Mapping[str, Any]) -> str:
    """Fill a header's slots. A line break in a value becomes a space, so it cannot start another header."""
    return _filled_text(header, values, lambda text: _CONTROL_CHARACTERS.sub(" ", text))


def filled_body(body: Any, values: Mapping[str, Any]) -> Any:
    """Fill a body's slots. A string that is one slot alone takes the value's own JSON type."""

    def fill(text: str) -> Any:
        only_slot = SLOT.fullmatch(text)
        return values[only_slot[1]] if only_slot else _filled_text(text, values, str)

    return map_strings(body, fill)


def map_strings(node: Any, transform: Callable[[str], Any]) -> Any:
    """Return a copy of a JSON value with `transform` applied to each string.

    Values go into the parsed structure, so no text can change the body's shape. A field whose string becomes None, such
    as "{{temperature}}" when no temperature is set, is left out.
    """
    if isinstance(node, dict):
        changed = {name: map_strings(value, transform) for name, value in node.items()}
        return {name: value for name, value in changed.items() if value is not None or node[name] is None}
    if isinstance(node, list):
        return [map_strings(value, transform) for value in node]
    return transform(node) if isinstance(node, str) else node


def _slots_in(node: Any) -> set[str]:
    """Return the slots in the strings of a JSON value. Its keys are sent as they are."""
    strings: list[str] = []
    map_strings(node, strings.append)
    return {slot for text in strings for slot in SLOT.findall(text)}


def _filled_text(text: str, values: Mapping[str, Any], escape: Callable[[str], str]) -> str:
    return SLOT.sub(lambda slot: escape(_as_text(values.get(slot[1], slot[0]))), text)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
