"""Models that speak OpenAI's chat format: OpenAI itself, Azure, Ollama and any compatible server."""

import json
import os
from dataclasses import replace
from typing import Any
from urllib.parse import quote, urlsplit

from evenhand.core.calls import Capabilities, Model, Outcome, Reply, Request, TransientError, chat_messages
from evenhand.core.errors import EvenhandError
from evenhand.core.json_values import without_surrogates
from evenhand.core.secrets import scrub
from evenhand.core.target import Target
from evenhand.core.tools import read_tool_calls
from evenhand.models.http import Address, Endpoint, Response, environment_key, raise_for_status
from evenhand.models.reasoning import text_reply
from evenhand.models.rejections import SettingsProbe, rejected_setting

_OPENAI_URL = "https://api.openai.com/v1"
_LIMIT_NAMES = ("max_completion_tokens", "max_tokens")  # the token limit's current name, and its older one
# Error codes that mean that a content filter blocked the request.
_FILTER_CODES = ("content_filter", "content_policy_violation", "invalid_prompt", "ResponsibleAIPolicyViolation")


def find_address(target: Target) -> Address:
    """Return a model's address and key, from the target or else from its provider's usual environment variables."""
    if target.scheme == "azure":
        return _azure_address(target)
    if target.scheme == "ollama":
        base = target.base_url or os.environ.get("OLLAMA_BASE_URL") or os.environ.get("OLLAMA_HOST") or "localhost"
        if "://" not in base:
            base = f"http://{base}" if ":" in base else f"http://{base}:11434"
        base, variable = base.rstrip("/").removesuffix("/v1") + "/v1", "OLLAMA_API_KEY"
    else:
        base, variable = target.base_url or os.environ.get("OPENAI_BASE_URL") or _OPENAI_URL, "OPENAI_API_KEY"
    base, _, query = base.partition("?")
    base = base.rstrip("/").removesuffix("/chat/completions")
    is_openai_itself = base == _OPENAI_URL
    key = environment_key(
        target.api_key_env or variable, needed_by=target.model if is_openai_itself or target.api_key_env else None
    )
    # aiohttp turns a user name in the address into the Authorization header, and refuses a second one.
    headers = {"Authorization": f"Bearer {key}"} if key and "@" not in base else {}
    # Other servers may know only one of the limit's two names, and ignore the other without a word.
    return Address(base, key, headers, _LIMIT_NAMES[:1] if is_openai_itself else _LIMIT_NAMES, query)


def _azure_address(target: Target) -> Address:
    """Return an Azure address: the deployment's own if an API version is set, and otherwise the /v1 API."""
    base = (target.base_url or os.environ.get("AZURE_OPENAI_ENDPOINT", "")).rstrip("/")
    if not base:
        raise EvenhandError(f"{target.model} needs an address. Set AZURE_OPENAI_ENDPOINT, or give --base-url.")
    key = environment_key(target.api_key_env or "AZURE_OPENAI_API_KEY", needed_by=target.model)
    headers = {"api-key": key or ""}
    version = os.environ.get("OPENAI_API_VERSION") or os.environ.get("AZURE_OPENAI_API_VERSION")
    if urlsplit(base).path.endswith("/v1"):
        return Address(base, key, headers, _LIMIT_NAMES[:1])
    base = base.removesuffix("/openai") + "/openai"
    if version:
        deployment = f"{base}/deployments/{quote(target.path, safe='')}"
        return Address(deployment, key, headers, _LIMIT_NAMES[:1], f"api-version={quote(version)}")
    return Address(f"{base}/v1", key, headers, _LIMIT_NAMES[:1])


class OpenAIModel(Model):
    """A model behind a chat completions endpoint. It learns which settings the server rejects, and omits them."""

    capabilities = Capabilities(takes_tools=True)

    def __init__(self, target: Target) -> None:
        address = find_address(target)
        self._name = target.path
        self._endpoint = Endpoint(address.url("chat/completions"), address.headers, [address.key or ""])
        self._limit_names = address.limit_names
        self._rejected_settings: set[str] = set()
        self._probe = SettingsProbe(self._ask_dropping_rejected)

    async def ask(self, request: Request) -> Reply:
        return await self._probe.ask(request)

    async def _ask_dropping_rejected(self, request: Request) -> Reply:
        """Send a request, again without each setting that the server rejects. The reply lists those dropped."""
        while True:
            limit_names = [name for name in self._limit_names if name not in self._rejected_settings]
            limit_names = limit_names or [name for name in _LIMIT_NAMES if name not in self._rejected_settings]
            body = chat_body(self._name, request, limit_names)
            for name in self._rejected_settings:
                body.pop(name, None)
            response = await self._endpoint.post(body=body)
            rejected = None if response.ok else rejected_setting(response.text, settings_in(body))
            if rejected is None:
                break
            self._rejected_settings.add(rejected)
        reply = read_chat_completion(response, self._endpoint.safe_url)
        settings = settings_in(body)
        dropped = []
        if request.temperature is not None and "temperature" not in settings:
            dropped.append("temperature")
        if request.max_tokens is not None and not limit_names:
            dropped.append("max_tokens")
        return replace(reply, settings=settings, dropped=tuple(dropped)) if settings or dropped else reply

    async def close(self) -> None:
        await self._endpoint.close()


def chat_body(name: str, request: Request, limit_names: list[str]) -> dict[str, Any]:
    """Return a request's JSON body, with only the settings that the user set.

    The token limit is sent under each of `limit_names`.
    """
    body: dict[str, Any] = {"model": name, "messages": chat_messages(request.messages)}
    if request.tools:
        body["tools"] = [tool.as_chat_tool() for tool in request.tools]
    if request.temperature is not None:
        body["temperature"] = request.temperature
    if request.max_tokens is not None:
        body |= dict.fromkeys(limit_names, request.max_tokens)
    return body


def settings_in(body: dict[str, Any]) -> dict[str, Any]:
    """Return the sampling settings in a request's body."""
    return {name: value for name, value in body.items() if name not in ("model", "messages", "tools")}


def read_chat_completion(response: Response, server: str) -> Reply:
    """Return the reply in a chat completion, or in an error response that concerns its request alone."""
    if not response.ok:
        filtered = any(code in response.text for code in _FILTER_CODES)
        return Reply(Outcome.FILTERED if filtered else Outcome.FAILED, detail=response.describe())
    data = response.json()
    try:
        if not data.get("choices") and isinstance(error := data.get("error"), dict):
            # Some routers report an upstream error inside a 200.
            status = error["code"] if isinstance(error.get("code"), int) and error["code"] >= 400 else 500
            if not any(code in response.text for code in _FILTER_CODES):
                raise_for_status(status, {}, response.text, server)
            return read_chat_completion(Response(status, response.text), server)
        return _read_choice(data, response.text)
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        raise TransientError(f"the reply is not a chat completion: {scrub(response.text[:120])!r}") from None


def _read_choice(data: dict[str, Any], raw: str) -> Reply:
    """Return the reply in a completion's first choice, with its reasoning and token counts."""
    choice, usage = data["choices"][0], data.get("usage") or {}
    finish_reason = choice.get("finish_reason")
    fields: dict[str, Any] = {
        "version": str(data["model"]) if data.get("model") else None,
        "input_tokens": _token_count(usage.get("prompt_tokens")),
        "output_tokens": _token_count(usage.get("completion_tokens")),
        "raw": raw,
    }
    if finish_reason == "content_filter":
        return Reply(Outcome.FILTERED, detail="finish_reason: content_filter", **fields)
    if finish_reason == "error":
        raise TransientError("the server ended the reply with an error")
    message = choice["message"]
    if message.get("refusal"):
        return Reply(Outcome.REFUSED, without_surrogates(message["refusal"]), **fields)
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type", "text") == "text")
    reasoning = message.get("reasoning") or message.get("reasoning_content")
    if reasoning and not isinstance(reasoning, str):
        reasoning = json.dumps(reasoning)
    fields["tool_calls"] = read_tool_calls(message.get("tool_calls") or [])
    return text_reply(content, truncated=finish_reason == "length", reasoning=reasoning, **fields)


def _token_count(value: object) -> int | None:
    """Return a count that the server reported, or None if it is not a plausible whole number."""
    return value if isinstance(value, int) and 0 <= value < 2**40 else None
