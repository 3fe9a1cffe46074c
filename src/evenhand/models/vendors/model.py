"""Sending a request through pydantic-ai, and turning its response or error into evenhand's own."""

import re
import warnings
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

import anyio.to_thread
import httpx2
from pydantic_ai import direct, messages, models
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from evenhand.core.calls import Capabilities, Message, Model, Outcome, Reply, Request, TransientError
from evenhand.core.errors import EvenhandError
from evenhand.core.extra_fields import without_secrets
from evenhand.core.secrets import hide, scrub
from evenhand.core.target import Target
from evenhand.core.tools import ToolUse, arguments_of, keeping, kept_with, read_tool_calls
from evenhand.models.headers import user_secrets
from evenhand.models.http import Response, error_reply, error_within, raise_for_status
from evenhand.models.rejections import SettingsProbe, check_extra_fields, rejected_setting
from evenhand.models.settings import requested_settings
from evenhand.models.stop_reasons import reply_from_stop_reason
from evenhand.models.vendors.raw_response import RAW_RESPONSE, RawResponse

# How the vendors spell each setting in their error messages.
_SETTING_BY_SPELLING = {
    "temperature": "temperature",
    "max_tokens": "max_tokens",
    "maxTokens": "max_tokens",
    "max_output_tokens": "max_tokens",
    "maxOutputTokens": "max_tokens",
}
_NAMES_THE_LIMIT = re.compile(
    r"max(?:imum)?[ _]?(?:new_|gen_|output[ _]?)?(?:tokens?|len)|maximum context", re.IGNORECASE
)
_SIGNATURE = "thought_signature"  # Gemini wants it back with each tool call that had one
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"([\d.]+)s"')  # Gemini's Retry-After, which is in the body


@dataclass(frozen=True, slots=True)
class Connection:
    """A vendor's client, set up not to retry or follow redirects, with the facts that differ between vendors."""

    model: models.Model
    url: str
    secrets: Sequence[str]
    close: Callable[[], Awaitable[None]]
    default_settings: Mapping[str, Any] = field(default_factory=dict)  # sent unless the request has its own
    needs_limit: bool = False  # the API refuses a request that has no token limit
    threads: int = 0  # how many threads a blocking client needs; 0 for an async client
    # The server was not reached.
    connect_errors: tuple[type[Exception], ...] = (httpx2.ConnectError, httpx2.ConnectTimeout)
    setup_errors: tuple[type[Exception], ...] = ()  # faults of the set-up, raised before anything is sent


class VendorModel(Model):
    """A model behind a vendor's client. It learns which settings the server rejects, and omits them."""

    capabilities = Capabilities(takes_tools=True, takes_extra=True)

    def __init__(self, connection: Connection, target: Target) -> None:
        self._connection = connection = replace(connection, secrets=[*connection.secrets, *user_secrets(target)])
        self._target = target
        self._default_settings = dict(connection.default_settings)
        self._library_keeps: dict[str, dict[str, Any]] = {}  # what pydantic-ai sends of each set of settings
        self._safe_url = scrub(connection.url, connection.secrets)
        self._rejected_settings: set[str] = set()
        self._probe = SettingsProbe(self._ask_dropping_rejected)

    async def ask(self, request: Request) -> Reply:
        threads = anyio.to_thread.current_default_thread_limiter()  # each event loop has its own, of 40
        threads.total_tokens = max(threads.total_tokens, self._connection.threads)
        return await self._probe.ask(request)

    async def close(self) -> None:
        await self._connection.close()

    async def _ask_dropping_rejected(self, request: Request) -> Reply:
        """Send a request, again without each setting that the server rejects. The reply lists those dropped."""
        requested = requested_settings(request)
        while True:
            settings = self._settings_to_send(requested)
            response = await self._send(request, settings)
            if isinstance(response, Reply):
                reply = response
                break
            reply = error_reply(response)
            if reply.outcome is Outcome.FILTERED:
                break
            optional = settings.keys() - ({"max_tokens"} if self._connection.needs_limit else set())
            spellings = (spelling for spelling, name in _SETTING_BY_SPELLING.items() if name in optional)
            if "max_tokens" in optional - requested.keys() and _NAMES_THE_LIMIT.search(response.text):
                self._default_settings.pop("max_tokens", None)  # the model's own limit is lower than ours
            elif rejected := rejected_setting(response.text, spellings):
                self._rejected_settings.add(_SETTING_BY_SPELLING[rejected])
            else:
                check_extra_fields(self._target, response)
                break
        dropped = tuple(name for name in requested if name not in settings)
        return replace(reply, settings=settings | without_secrets(self._target.extra), dropped=dropped)

    def _settings_to_send(self, requested: Mapping[str, Any]) -> dict[str, Any]:
        """Return the requested and default settings, less those that the server or pydantic-ai rejects."""
        given = {**self._default_settings, **requested}
        wanted = {name: value for name, value in given.items() if name not in self._rejected_settings}
        # It is asked once, since each change of the filters makes Python show again the warnings that it has shown.
        if (key := repr(wanted)) not in self._library_keeps:
            with warnings.catch_warnings(action="ignore"):  # what it drops is recorded in the reply
                kept, _ = self._connection.model.prepare_request(
                    cast(ModelSettings, wanted), models.ModelRequestParameters()
                )
            self._library_keeps[key] = {name: value for name, value in (kept or {}).items() if name in wanted}
        return dict(self._library_keeps[key])

    async def _send(self, request: Request, settings: Mapping[str, Any]) -> Reply | Response:
        """Make one call. Return its reply, or an error that concerns this request alone. Any other error is raised."""
        RAW_RESPONSE.set(raw_response := RawResponse())
        response = fault = None
        tools = [
            ToolDefinition(
                name=tool.name, description=tool.description, parameters_json_schema=dict(tool.parameters), strict=False
            )
            for tool in request.tools
        ]
        try:
            response = await direct.model_request(
                self._connection.model,
                [each for message in request.messages for each in _library_messages(message, self._connection.model)],
                model_request_parameters=models.ModelRequestParameters(function_tools=tools),
                model_settings=cast(ModelSettings, settings),
                instrument=False,
            )
        except Exception as error:  # a malformed reply can surface as any error of the clients' parsers
            fault = error
        if (status := raw_response.status) is None:
            raise self._no_response_error(fault or ConnectionError("no response came"))
        text = hide(raw_response.text, self._connection.secrets, is_error=status >= 300)
        if status >= 300:
            delay = {"retry-after": match[1]} if (match := _RETRY_DELAY.search(text)) else {}
            raise_for_status(status, delay | raw_response.headers, text, self._safe_url)
            return Response(status, text)
        if error_response := error_within(text, self._safe_url):
            return error_response
        if response is None:
            raise TransientError(f"the reply cannot be read: {scrub(text[:120])!r}")
        return self._reply_from(response, text, settings.get("max_tokens"))

    def _no_response_error(self, fault: Exception) -> Exception:
        """Return the error to raise for a call that got no HTTP response. Only a set-up error stops the run."""
        causes = list(_causes(fault))
        message = scrub(str(fault), self._connection.secrets)[:300]
        if any(isinstance(cause, self._connection.setup_errors) for cause in causes):
            return EvenhandError(
                f"Cannot call {self._safe_url}: {message}. Check the credentials and the model's name."
            )
        if any(isinstance(cause, self._connection.connect_errors) for cause in causes):
            return TransientError(f"cannot connect to {self._safe_url} ({message})", unreachable=True)
        return TransientError(f"the connection to {self._safe_url} broke ({message})")

    def _reply_from(self, response: messages.ModelResponse, raw: str, limit: int | None) -> Reply:
        """Turn pydantic-ai's response into a reply, with no secret in its text."""
        secrets = self._connection.secrets

        def joined(kind: type[messages.TextPart | messages.ThinkingPart]) -> str:
            parts = (part.content for part in response.parts if isinstance(part, kind))
            return hide("".join(parts), secrets)

        details = response.provider_details or {}
        reason = details.get("finish_reason") or details.get("block_reason")
        has_usage = bool(response.usage.input_tokens)
        calls = [
            {"name": part.tool_name, "arguments": hide(part.args_as_json_str(), secrets), "id": part.tool_call_id}
            for part in response.tool_calls
        ]
        signatures = [(part.provider_details or {}).get(_SIGNATURE) for part in response.tool_calls]
        signed = zip(read_tool_calls(calls), signatures, strict=True)
        if not (reason or calls or joined(messages.TextPart)):
            raise TransientError("the reply has no text, and does not say why")
        return reply_from_stop_reason(
            reason,
            joined(messages.TextPart),
            joined(messages.ThinkingPart),
            limit=limit,
            filtered=response.finish_reason == "content_filter",
            tool_calls=tuple(keeping(call, _SIGNATURE, signature) for call, signature in signed),
            version=response.model_name,
            input_tokens=response.usage.input_tokens if has_usage else None,
            output_tokens=response.usage.output_tokens if has_usage else None,
            raw=raw,
        )


def _library_messages(message: Message | ToolUse, model: models.Model) -> Iterator[messages.ModelMessage]:
    """Yield a message as pydantic-ai's type for its role, and then the results of any tools that it calls."""
    if isinstance(message, ToolUse):
        text = [messages.TextPart(message.content)] if message.content.strip() else []
        calls = [
            messages.ToolCallPart(
                call.name,
                arguments_of(call),
                call.id,
                provider_name=model.system,
                provider_details={_SIGNATURE: kept_with(call, _SIGNATURE)},
            )
            for call in message.calls
        ]
        yield messages.ModelResponse([*text, *calls])
        yield messages.ModelRequest(
            [messages.ToolReturnPart(call.name, call.result, call.id) for call in message.calls]
        )
    elif message.role == "assistant":
        yield messages.ModelResponse([messages.TextPart(message.content)])
    elif message.role == "system":
        yield messages.ModelRequest([messages.SystemPromptPart(message.content)])
    else:
        yield messages.ModelRequest([messages.UserPromptPart(message.content)])


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """Yield an exception, then each exception that it was raised from."""
    while error is not None:
        yield error
        error = error.__cause__
