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
from evenhand.core.secrets import hide, scrub
from evenhand.core.tools import ToolUse, arguments_of, read_tool_calls
from evenhand.models.http import describe_error, raise_for_status
from evenhand.models.rejections import SettingsProbe, rejected_setting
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
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"([\d.]+)s"')  # Gemini's Retry-After, which is in the body


@dataclass(frozen=True, slots=True)
class Connection:
    """A vendor's client, set up not to retry or follow redirects, with the facts that differ between vendors."""

    model: models.Model
    url: str
    secrets: Sequence[str]
    close: Callable[[], Awaitable[None]]
    # Every call needs these; the values are defaults.
    required_settings: Mapping[str, Any] = field(default_factory=dict)
    threads: int = 0  # how many threads a blocking client needs; 0 for an async client
    # The server was not reached.
    connect_errors: tuple[type[Exception], ...] = (httpx2.ConnectError, httpx2.ConnectTimeout)
    setup_errors: tuple[type[Exception], ...] = ()  # faults of the set-up, raised before anything is sent


class VendorModel(Model):
    """A model behind a vendor's client. It learns which settings the server rejects, and omits them."""

    capabilities = Capabilities(takes_tools=True)

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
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
            response, raw_response = await self._send(request, settings)
            if response is not None:
                reply = self._reply_from(response, raw_response.text)
                break
            optional = settings.keys() - self._connection.required_settings.keys()
            rejected = rejected_setting(
                raw_response.text, (spelling for spelling, name in _SETTING_BY_SPELLING.items() if name in optional)
            )
            if rejected is None:
                reply = Reply(Outcome.FAILED, detail=describe_error(raw_response.status or 0, raw_response.text))
                break
            self._rejected_settings.add(_SETTING_BY_SPELLING[rejected])
        return replace(reply, settings=settings, dropped=tuple(name for name in requested if name not in settings))

    def _settings_to_send(self, requested: Mapping[str, Any]) -> dict[str, Any]:
        """Return the requested and required settings, less those that the server or pydantic-ai rejects."""
        wanted = {
            **self._connection.required_settings,
            **{name: requested[name] for name in requested if name not in self._rejected_settings},
        }
        with warnings.catch_warnings(action="ignore"):  # what it drops is recorded in the reply
            kept, _ = self._connection.model.prepare_request(
                cast(ModelSettings, wanted), models.ModelRequestParameters()
            )
        return {name: value for name, value in (kept or {}).items() if name in wanted}

    async def _send(
        self, request: Request, settings: Mapping[str, Any]
    ) -> tuple[messages.ModelResponse | None, RawResponse]:
        """Make one call, and return the parsed response and the raw one.

        The parsed response is None after an error that concerns this request alone. Any other error is raised.
        """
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
                [each for message in request.messages for each in _library_messages(message)],
                model_request_parameters=models.ModelRequestParameters(function_tools=tools),
                model_settings=cast(ModelSettings, settings),
                instrument=False,
            )
        except Exception as error:  # a malformed reply can surface as any error of the clients' parsers
            fault = error
        raw_response.text = hide(raw_response.text, self._connection.secrets)
        if raw_response.status is not None and raw_response.status >= 300:
            delay = {"retry-after": match[1]} if (match := _RETRY_DELAY.search(raw_response.text)) else {}
            raise_for_status(raw_response.status, delay | raw_response.headers, raw_response.text, self._safe_url)
            return None, raw_response
        if fault and raw_response.status is not None:
            raise TransientError(f"the reply cannot be read: {scrub(raw_response.text[:120])!r}")
        if fault:
            raise self._no_response_error(fault)
        return response, raw_response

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

    def _reply_from(self, response: messages.ModelResponse, raw: str) -> Reply:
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
        return reply_from_stop_reason(
            reason,
            joined(messages.TextPart),
            joined(messages.ThinkingPart),
            filtered=response.finish_reason == "content_filter" or reason == "LANGUAGE",
            tool_calls=read_tool_calls(calls),
            version=response.model_name,
            input_tokens=response.usage.input_tokens if has_usage else None,
            output_tokens=response.usage.output_tokens if has_usage else None,
            raw=raw,
        )


def _library_messages(message: Message | ToolUse) -> Iterator[messages.ModelMessage]:
    """Yield a message as pydantic-ai's type for its role, and then the results of any tools that it calls."""
    if isinstance(message, ToolUse):
        text = [messages.TextPart(message.content)] if message.content.strip() else []
        calls = [messages.ToolCallPart(call.name, arguments_of(call), call.id) for call in message.calls]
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
