"""Models that speak OpenAI's formats: OpenAI itself, Azure and any compatible server."""

from dataclasses import replace
from typing import Any

from evenhand.core.calls import Capabilities, Model, Outcome, Reply, Request
from evenhand.core.target import Target
from evenhand.models.addresses import asks_for_responses, given_url, is_vendors_own, without_operation
from evenhand.models.azure import azure_address
from evenhand.models.chat_api import LIMIT_NAMES, chat_body, read_chat_completion, settings_in
from evenhand.models.headers import user_secrets, with_user_headers
from evenhand.models.http import Address, environment_key
from evenhand.models.rejections import SettingsProbe, check_extra_fields, rejected_setting
from evenhand.models.responses_api import needs_responses, read_response, responses_body

_ALL_LIMIT_NAMES = (*LIMIT_NAMES, "max_output_tokens")


def find_address(target: Target, *, responses: bool = False) -> Address:
    """Return where a model's chat completions are, or its Responses API, and how to authenticate there."""
    if target.scheme == "azure":
        return azure_address(target, responses=responses)
    url, variable = given_url(target), "OPENAI_API_KEY"
    base = without_operation(url)
    if target.scheme == "ollama":
        if "://" not in base:
            base = f"http://{base}" if ":" in base else f"http://{base}:11434"
        base, variable = base.removesuffix("/v1") + "/v1", "OLLAMA_API_KEY"
    is_openai_itself = target.scheme == "openai" and is_vendors_own(target)
    needs_key = target.api_key_env or (is_openai_itself and "authorization" not in map(str.lower, target.headers))
    key = environment_key(target.api_key_env or variable, needed_by=target.model if needs_key else None)
    # aiohttp turns a user name in the address into the Authorization header, and refuses a second one.
    headers = with_user_headers({"Authorization": f"Bearer {key}"} if key and "@" not in base else {}, target)
    # Other servers may know only one of the limit's two names, and ignore the other without a word.
    limit_names = LIMIT_NAMES[:1] if is_openai_itself else LIMIT_NAMES
    return Address(base, (key or "", *user_secrets(target)), headers, limit_names, url.partition("?")[2])


class OpenAIModel(Model):
    """A model behind chat completions or the Responses API.

    It learns from the server's errors which of the two it needs and which settings it rejects, and omits those.
    """

    capabilities = Capabilities(takes_tools=True, takes_extra=True)

    def __init__(self, target: Target) -> None:
        self._target = target
        self._address = find_address(target)
        self._chat = self._address.endpoint("chat/completions")
        responses = replace(find_address(target, responses=True), token=self._address.token)
        self._responses = responses.endpoint("responses")
        # Whether a request goes to the Responses API, by whether it offers tools: some models need it only for those.
        self._uses_responses = dict.fromkeys((False, True), asks_for_responses(target))
        self._rejected_settings: set[str] = set()
        self._probe = SettingsProbe(self._ask_adapting)

    async def ask(self, request: Request) -> Reply:
        return await self._probe.ask(request)

    async def close(self) -> None:
        await self._chat.close()
        await self._responses.close()

    async def _ask_adapting(self, request: Request) -> Reply:
        """Send a request, and again after each error that says how to mend it. The reply lists the settings dropped."""
        while True:
            uses_responses = self._uses_responses[bool(request.tools)]
            endpoint, read = (self._responses, read_response) if uses_responses else (self._chat, read_chat_completion)
            may_switch = not (uses_responses or self._target.api)
            body = self._body(request, uses_responses=uses_responses)
            response = await endpoint.send("POST", body=body, is_expected=needs_responses if may_switch else None)
            reply = read(response, endpoint.safe_url, request.max_tokens)
            if response.ok or reply.outcome is Outcome.FILTERED:
                break
            droppable = [name for name in ("temperature", *_ALL_LIMIT_NAMES) if name in body]
            if may_switch and needs_responses(response.text):
                self._uses_responses[bool(request.tools)] = True
            elif rejected := rejected_setting(response.text, droppable):
                self._rejected_settings.add(rejected)
            else:
                check_extra_fields(self._target, response)
                break
        dropped = []
        if request.temperature is not None and "temperature" not in body:
            dropped.append("temperature")
        if request.max_tokens is not None and body.keys().isdisjoint(_ALL_LIMIT_NAMES):
            dropped.append("max_tokens")
        settings = ({"api": "responses"} if uses_responses else {}) | settings_in(body)
        return replace(reply, settings=settings, dropped=tuple(dropped)) if settings or dropped else reply

    def _body(self, request: Request, *, uses_responses: bool) -> dict[str, Any]:
        """Return a request's body, without the settings that the server has rejected."""
        name, extra = self._target.path, self._target.extra
        if uses_responses:
            body = responses_body(name, request, extra)
        else:
            has_a_name_left = not self._rejected_settings.issuperset(self._address.limit_names)
            body = chat_body(name, request, self._address.limit_names if has_a_name_left else LIMIT_NAMES, extra)
        for rejected in self._rejected_settings:
            body.pop(rejected, None)
        return body
