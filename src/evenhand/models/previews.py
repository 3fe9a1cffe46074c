"""Showing a request as a model would be sent it, for `evenhand plan`. No key is needed or shown."""

import inspect
import json
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from evenhand.core.calls import Model, Request, capabilities_of
from evenhand.core.errors import EvenhandError
from evenhand.core.extra_fields import without_secrets
from evenhand.core.routes import EVERY_VARIABLE, Route, route_of
from evenhand.core.secrets import HIDDEN
from evenhand.core.target import Target
from evenhand.models import app_file, check_request_options, find_kind
from evenhand.models.addresses import asks_for_responses
from evenhand.models.chat_api import chat_body
from evenhand.models.function import FunctionModel, ImportedFunction
from evenhand.models.responses_api import responses_body

_SECRET_FIELD = re.compile(r"key|token|secret|passw|credential|auth|cookie|signature", re.IGNORECASE)
_URL_PARAMETER = re.compile(r"(?<=[?&])([^=&]+)=([^&]*)")
_URL_USER = re.compile(r"(?<=://)[^/]*@")


class Preview(NamedTuple):
    """What can be known of a model without a key: its route, how it writes a request, and its own settings."""

    route: Route
    written: Callable[[Request], str]
    asked: Mapping[str, Any] = {}  # its own fixed settings, as far as they are known without opening it


def preview_of(target: Target, model: Model | None = None) -> Preview:
    """Return the preview of a target, or of its `model` if that was given as a Python object."""
    kind = model or find_kind(target).load()
    if not inspect.isfunction(kind):  # a kind that a function opens says nothing until it is open
        check_request_options(target, capabilities_of(kind))
    if model is None and target.scheme == "app":
        app = app_file.read_app_file(target.path)
        return Preview(app.route, partial(_http_request, app), app.asked)
    if model is None and target.scheme == "python":
        try:
            model = ImportedFunction(target)
        except EvenhandError:  # its module may need a key in order to load. `run` checks what it takes.
            return Preview(Route(tools="own", slots=frozenset([EVERY_VARIABLE])), partial(_chat_request, target))
    if isinstance(model, FunctionModel):
        return Preview(model.route, partial(_function_call, model))
    route = Route() if inspect.isfunction(kind) else route_of(kind)
    return Preview(route, partial(_chat_request, target), model.asked if model else {})


def _http_request(app: app_file.AppFile, request: Request) -> str:
    """Write an application's request. Each ${NAME} is left as it is."""
    values = app_file.slot_values(request, has_system_slot="system" in app.body_slots)
    url = _URL_PARAMETER.sub(lambda match: f"{match[1]}={_unless_secret(match[2], match[1])}", app.url)
    lines = ["POST " + app_file.filled_url(_URL_USER.sub(f"{HIDDEN}@", url), values)]
    lines += [f"{name}: {app_file.filled_header(text, values)}" for name, text in _unless_secret(app.headers).items()]
    return "\n".join([*lines, "", _as_json(app_file.filled_body(_unless_secret(app.body), values))])


def _unless_secret(value: Any, field: str = "") -> Any:
    """Hide each text that is written out under a name such as api_key, anywhere in a JSON value."""
    if isinstance(value, dict):
        return {name: _unless_secret(child, name) for name, child in value.items()}
    if isinstance(value, list):
        return [_unless_secret(child, field) for child in value]
    if not (isinstance(value, str) and _SECRET_FIELD.search(field)):
        return value
    return value if app_file.ENVIRONMENT_VARIABLE.search(value) or app_file.SLOT.fullmatch(value) else HIDDEN


def _function_call(model: FunctionModel, request: Request) -> str:
    first, named = model.arguments(request)
    return "\n".join([_as_json(first), *(f"{name}={_as_json(value)}" for name, value in named.items())])


def _chat_request(target: Target, request: Request) -> str:
    """Write a bare model's request in OpenAI's format, which other providers get in their own, below any headers."""
    extra = without_secrets(target.extra)
    if asks_for_responses(target):
        body = responses_body(target.path, request, extra)
    else:
        body = chat_body(target.path, request, ["max_tokens"], extra)
    return "\n".join([*(f"{name}: ${{{variable}}}" for name, variable in target.headers.items()), _as_json(body)])


def _as_json(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)
