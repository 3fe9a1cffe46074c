"""Sending an HTTP request and interpreting its status, for every model that is reached over HTTP."""

from __future__ import annotations

import email.utils
import json
import math
import os
import time
import urllib.request
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from evenhand.core.calls import TransientError
from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.core.secrets import hide, scrub

if TYPE_CHECKING:
    import aiohttp

# Markers are the codes and phrases, in lower case, by which providers name a cause in an error's body.
_NO_CREDIT_MARKERS = (
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "credit balance is too low",
    "billing_hard_limit_reached",
    "reached your specified api usage limits",
)
_UNKNOWN_MODEL_MARKERS = (
    "model_not_found",
    "deploymentnotfound",
    "is not a valid model",
    "model identifier is invalid",
)
_BAD_KEY_MARKERS = ("invalid_api_key", "api_key_invalid", "api key not valid")
CONNECT_SECONDS = 4
_MAX_REPLY_BYTES = 32 * 2**20


@dataclass(frozen=True, slots=True)
class Address:
    """Where a provider's API is, and how to authenticate to it."""

    base: str
    key: str | None
    headers: dict[str, str]
    limit_names: tuple[str, ...]  # the names under which a token limit is sent, such as "max_tokens"
    query: str = ""  # added to every URL, as Azure's "api-version=..." is

    def url(self, path: str) -> str:
        return f"{self.base}/{path}{'?' if self.query else ''}{self.query}"


@dataclass(frozen=True, slots=True)
class Response:
    """The status and body of an HTTP response."""

    status: int
    text: str

    @property
    def ok(self) -> bool:
        return self.status < 300

    def json(self) -> Any:
        """Parse the body. A body that is not JSON raises TransientError, so that the call is retried."""
        try:
            return json.loads(self.text)
        except ValueError:
            raise TransientError(f"the reply is not valid JSON: {scrub(self.text[:120])!r}") from None

    def describe(self) -> str:
        return describe_error(self.status, self.text)


class Endpoint:
    """A URL to call, with its own pool of connections. Its secrets are taken out of everything that comes back."""

    def __init__(
        self,
        url: str,
        headers: Mapping[str, str] | None = None,
        secrets: Iterable[str] = (),
        *,
        max_bytes: int = _MAX_REPLY_BYTES,
    ) -> None:
        self._secrets = tuple(secrets)
        self.safe_url = scrub(url, self._secrets)  # for messages: it holds no secret
        check_address(url, self._secrets)
        self._max_bytes = max_bytes
        self._url = url
        self._headers = dict(headers or {})
        if bad_headers := [name for name, value in self._headers.items() if not value.isprintable()]:
            raise EvenhandError(
                f"The header {bad_headers[0]} holds a line break or control character. Check its value."
            )
        self._proxy = proxy_for(url)  # found once, as aiohttp's own trust_env looks it up for every request
        self._session: aiohttp.ClientSession | None = None

    async def post(self, *, body: Any = None, form: Mapping[str, str] | None = None) -> Response:
        return await self.send("POST", body=body, form=form)

    async def send(
        self,
        method: str,
        *,
        body: Any = None,
        form: Mapping[str, str] | aiohttp.FormData | None = None,
        address: tuple[str, Mapping[str, str]] | None = None,
        has_ended: Callable[[bytearray, int], bool] | None = None,
    ) -> Response:
        """Send JSON or a form, and return the response.

        The response is a success, or a 4xx that concerns this request only. Any other status or fault is raised.
        `address` is the URL and the headers for this request alone. `has_ended` gets the bytes so far and how many of
        them are new, and says whether to stop reading.
        """
        import aiohttp  # slow to import, and `plan` loads this module without sending anything

        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0),
                timeout=aiohttp.ClientTimeout(total=None, sock_connect=CONNECT_SECONDS),
                cookie_jar=aiohttp.DummyCookieJar(),  # a cookie would tie one trial to the next
            )
        url, headers = address or (self._url, self._headers)
        try:
            exchange = self._session.request(
                method, url, headers=headers, json=body, data=form, proxy=self._proxy, allow_redirects=False
            )
            async with exchange as reply:
                content = bytearray()
                while chunk := await reply.content.readany():
                    content += chunk
                    if len(content) > self._max_bytes:
                        return Response(413, f"the reply is over {self._max_bytes // 2**20} MB")
                    if has_ended and has_ended(content, len(chunk)):
                        break
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            cause = scrub(str(error), self._secrets)
            raise TransientError(f"cannot connect to {self.safe_url} ({cause})", unreachable=True) from None
        except aiohttp.ClientError as error:
            raise TransientError(f"the connection to {self.safe_url} broke ({type(error).__name__})") from None
        text = hide(content.decode("utf-8", "replace"), self._secrets)
        if reply.status >= 300:
            raise_for_status(reply.status, reply.headers, text, self.safe_url)
        return Response(reply.status, text)

    async def close(self) -> None:
        if self._session is not None:
            await self._session.close()
            self._session = None


def check_address(url: str, secrets: Iterable[str] = ()) -> None:
    """Raise unless the URL is an http or https address with a host."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise EvenhandError(f"'{scrub(url, secrets)}' is not a web address. Give one such as http://localhost:8000/v1.")


def proxy_for(url: str) -> str | None:
    """Return the proxy that the environment sets for a URL, if any. Localhost is always reached directly."""
    parts = urlsplit(url)
    bypass = parts.hostname in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(parts.netloc)
    return None if bypass else urllib.request.getproxies().get(parts.scheme)


def raise_for_status(status: int, headers: Mapping[str, str], text: str, server: str) -> None:
    """Raise for an error status that should be retried or should stop the run.

    Return normally if only this one request is at fault. `server` names the other side in messages.
    """
    summary, lowered = describe_error(status, text), text.lower()
    if status == 402 or (status < 500 and any(marker in lowered for marker in _NO_CREDIT_MARKERS)):
        marker = next((marker for marker in _NO_CREDIT_MARKERS if marker in lowered), "payment required")
        raise IncompleteError(
            f"{server} is out of quota or credit ({marker}; {summary}). Add credit, then run it again."
        )
    if status in (408, 409, 429) or status >= 500:
        raise TransientError(summary, retry_after=retry_after(headers), throttled=status in (429, 529))
    if status in (401, 403) or any(marker in lowered for marker in _BAD_KEY_MARKERS):
        raise EvenhandError(f"{server} did not accept the key ({summary}). Check the API key and its permissions.")
    if status in (404, 405) or any(marker in lowered for marker in _UNKNOWN_MODEL_MARKERS):
        raise EvenhandError(
            f"{server} does not know this model or path ({summary}). Check the model's name and address."
        )
    if status < 400:
        raise EvenhandError(
            f"{server} redirects to {scrub(headers.get('location', 'another address'))}. Redirects are not followed, "
            "as that would hand on your key: give the final address."
        )


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Return the seconds that a server's headers ask us to wait. They may give a duration or a date."""
    lowered = {name.lower(): value for name, value in headers.items()}
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            seconds = float(lowered.get(name, "")) * unit
        except ValueError:
            date = email.utils.parsedate_tz(lowered.get(name, ""))
            seconds = email.utils.mktime_tz(date) - time.time() if date else math.nan
        if math.isfinite(seconds):
            return max(0.0, seconds)
    return None


def describe_error(status: int, text: str) -> str:
    """Return an error response as one short line without secrets, such as "HTTP 400: The prompt is too long"."""
    try:
        error = json.loads(text)
        error = error.get("error", error)
        text = str(error["message"] if isinstance(error, dict) else error)
    except (AttributeError, ValueError, KeyError):
        pass
    return f"HTTP {status}: {' '.join(scrub(text).split())[:300]}"


def environment_key(variable: str, *, needed_by: str | None) -> str | None:
    """Return the API key in an environment variable, or None if it is unset.

    `needed_by` names a model that cannot do without the key. If it is given, a missing key is an error.
    """
    key = os.environ.get(variable, "").strip()
    if not key and not variable.isidentifier():
        raise EvenhandError("--api-key-env takes the name of an environment variable, and not the key itself.")
    if not key and needed_by:
        raise EvenhandError(f"{needed_by} needs a key. Set the environment variable {variable}.")
    if not (key.isascii() and key.isprintable()):
        raise EvenhandError(f"The key in {variable} holds a line break or another stray character. Check its value.")
    return key or None
