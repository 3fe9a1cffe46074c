"""Azure OpenAI's addresses, and signing in to it with a key or a Microsoft Entra token."""

import asyncio
import importlib
import os
import re
from collections.abc import Callable
from urllib.parse import parse_qsl, quote, urlencode

from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.core.secrets import scrub
from evenhand.core.target import Target
from evenhand.models.addresses import given_url, without_operation
from evenhand.models.headers import user_secrets, with_user_headers
from evenhand.models.http import Address, TokenSource, environment_key

_KEY_VARIABLE, _TOKEN_VARIABLE = "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN"
_SCOPE = "https://cognitiveservices.azure.com/.default"
_AFTER_THE_RESOURCE = re.compile(r"(?<!/)/(?:openai(?:/deployments(?:/[^/]+)?)?|models)$")


def azure_address(target: Target, *, responses: bool) -> Address:
    """Return an Azure address: the dated API if an API version is given, and otherwise the /v1 API.

    The deployment is always the SPEC's, even if a pasted URL names one, so that answers are never stored under another
    model's name.
    """
    url = given_url(target)
    if not url:
        raise EvenhandError(f"{target.model} needs an address. Set AZURE_OPENAI_ENDPOINT, or give --base-url.")
    base, query = without_operation(url), dict(parse_qsl(url.partition("?")[2]))
    if not base.endswith("/v1"):
        in_environment = os.environ.get("OPENAI_API_VERSION") or os.environ.get("AZURE_OPENAI_API_VERSION")
        version = query.pop("api-version", None) or in_environment
        # Most dated versions have no Responses API, so it is asked for under one only where the URL says so.
        is_dated = version and not base.endswith("/models") and (not responses or "/openai/responses" in url)
        base = _AFTER_THE_RESOURCE.sub("", base) + "/openai"
        if is_dated:
            base += "" if responses else f"/deployments/{quote(target.path, safe='')}"
            query["api-version"] = str(version)
        else:
            base += "/v1"
    key, token = _credentials(target)
    headers = with_user_headers({"api-key": key} if key else {}, target)
    secrets = (key or "", *user_secrets(target))
    return Address(base, secrets, headers, ("max_completion_tokens",), urlencode(query), token)


def _credentials(target: Target) -> tuple[str | None, TokenSource | None]:
    """Return a key, or a source of tokens. A token goes before a key, as in OpenAI's own client."""
    variable = target.api_key_env or (_TOKEN_VARIABLE if os.environ.get(_TOKEN_VARIABLE) else _KEY_VARIABLE)
    secret = environment_key(variable, needed_by=target.model if target.api_key_env else None)
    header_names = {name.lower() for name in target.headers}
    if secret and not (variable == _TOKEN_VARIABLE or re.fullmatch(r"eyJ[\w-]+\.[\w-]+\.[\w-]*", secret)):
        return secret, None
    if "authorization" in header_names or (not secret and any(name.endswith("key") for name in header_names)):
        return None, None
    if not secret:
        return None, _SignIn(target.model).token

    async def fixed_token() -> str:
        return secret

    return None, fixed_token


class _SignIn:
    """Gets tokens from azure-identity, which finds the user's sign-in, and renews each token before it expires."""

    def __init__(self, model: str) -> None:
        try:
            identity = importlib.import_module("azure.identity")
        except ImportError:
            raise EvenhandError(
                f"{model} needs a key or a token. Set the environment variable {_KEY_VARIABLE} or {_TOKEN_VARIABLE}, "
                "or install the 'azure' extra, which uses your Azure sign-in."
            ) from None
        self._model = model
        self._get_token: Callable[[], str] = identity.get_bearer_token_provider(
            identity.DefaultAzureCredential(), _SCOPE
        )
        self._lock = asyncio.Lock()  # so that one call renews the token, and the others find it cached
        self._has_worked = False

    async def token(self) -> str:
        async with self._lock:
            try:
                token = await asyncio.to_thread(self._get_token)
            except Exception as error:  # each kind of credential has errors of its own
                cause = " ".join(scrub(str(error)).split())[:300]
                raise (IncompleteError if self._has_worked else EvenhandError)(
                    f"Cannot sign in to Azure for {self._model} ({cause}). Run `az login`, or set the environment "
                    f"variable {_KEY_VARIABLE} or {_TOKEN_VARIABLE}."
                ) from None
        self._has_worked = True
        return token
