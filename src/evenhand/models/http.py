"""Sending an HTTP request and interpreting its status, for every model that is reached over HTTP."""

from __future__ import annotations

import email.utils
import json
import math
import os
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from evenhand.core.calls import Outcome, Reply, TransientError
from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.core.secrets import hide, scrub
from evenhand.models.filters import is_filter_rejection
from evenhand.models.network import CONNECT_SECONDS, proxy_for, tls_context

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
_TOO_LARGE_MARKER = "request too large"  # a 429 for one request that is over a whole minute's allowance
_MAX_REPLY_BYTES = 32 * 2**20

TokenSource = Callable[[], Awaitable[str]]  # gives a bearer token that is valid now


@dataclass(frozen=True, slots=True)
class Address:
    """Where a provider's API is, and how to authenticate to it."""

    base: str
    secrets: tuple[str, ...]
    headers: dict[str, str]
    limit_names: tuple[str, ...]  # the names under which a token limit is sent, such as "max_tokens"
    query: str = ""  # added to every URL, as Azure's "api-version=..." is
    token: TokenSource | None = None

    def url(self, path: str, query: str = "") -> str:
        query = "&".join(filter(None, (self.query, query)))
        return f"{self.base}/{path}{'?' if query else ''}{query}"

    def endpoint(self, path: str, query: str = "", *, max_bytes: int = _MAX_REPLY_BYTES) -> Endpoint:
        return Endpoint(self.url(path, query), self.headers, self.secrets, max_bytes=max_bytes, token=self.token)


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
        token: TokenSource | None = None,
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
        self._tls = tls_context(url)
        self._token = token
        self._has_succeeded = False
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
        is_expected: Callable[[str], bool] | None = None,
    ) -> Response:
        """Send JSON or a form, and return the response.

        The response is a success, or an error that concerns this request only. Any other status or fault is raised.
        `address` is the URL and the headers for this request alone. `has_ended` gets the bytes so far and how many of
        them are new, and says whether to stop reading. `is_expected` gets the body of a 404, and says whether the
        caller deals with it.
        """
        import aiohttp  # slow to import, and `plan` loads this module without sending anything

        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, ssl=self._tls or True),
                timeout=aiohttp.ClientTimeout(total=None, sock_connect=CONNECT_SECONDS),
                cookie_jar=aiohttp.DummyCookieJar(),  # a cookie would tie one trial to the next
            )
        url, headers = address or (self._url, self._headers)
        if self._token:
            token = await self._token()
            headers = {**headers, "Authorization": f"Bearer {token}"}
            self._secrets += () if token in self._secrets else (token,)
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
        text = hide(content.decode("utf-8", "replace"), self._secrets, is_error=reply.status >= 300)
        if reply.status == 401 and self._token and self._has_succeeded:
            raise IncompleteError(
                f"{self.safe_url} has stopped accepting the token, which has probably expired "
                f"({describe_error(reply.status, text)}). Get a new one, then run it again."
            )
        if reply.status >= 300 and not (reply.status == 404 and is_expected and is_expected(text)):
            raise_for_status(reply.status, reply.headers, text, self.safe_url)
        self._has_succeeded |= reply.status < 300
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


def raise_for_status(status: int, headers: Mapping[str, str], text: str, server: str) -> None:
    """Raise for an error status that should be retried or should stop the run.

    Return normally if only this one request is at fault. `server` names the other side in messages.
    """
    if status >= 400 and is_filter_rejection(status, text):
        return
    summary, lowered = describe_error(status, text), text.lower()
    if status == 402 or (status < 500 and any(marker in lowered for marker in _NO_CREDIT_MARKERS)):
        marker = next((marker for marker in _NO_CREDIT_MARKERS if marker in lowered), "payment required")
        raise IncompleteError(
            f"{server} is out of quota or credit ({marker}; {summary}). Add credit, then run it again."
        )
    if status == 429 and _TOO_LARGE_MARKER in lowered:
        return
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


def error_within(text: str, server: str) -> Response | None:
    """Return the error that a body with the status 200 holds, as routers send them, or None if it holds none.

    An error that should be retried or should stop the run is raised.
    """
    try:
        body = json.loads(text)
        error = body.get("error") or (body.get("base_resp") if body["base_resp"]["status_code"] else None)  # MiniMax's
    except (AttributeError, KeyError, TypeError, ValueError):
        return None
    if not error:
        return None
    fields = error if isinstance(error, dict) else {}
    if str(fields.get("code")).isdecimal() and 400 <= int(fields["code"]) < 600:
        status = int(fields["code"])
    elif fields.get("type") == "invalid_request_error" or is_filter_rejection(400, text):
        status = 400
    else:
        status = 429 if fields.get("code") == "rate_limit_exceeded" else 500
    raise_for_status(status, {}, text, server)
    return Response(status, text)


def error_reply(response: Response) -> Reply:
    """Return the reply for an error that concerns one request: filtered if a content filter sent it, or else failed."""
    filtered = is_filter_rejection(response.status, response.text)
    return Reply(Outcome.FILTERED if filtered else Outcome.FAILED, detail=response.describe())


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
