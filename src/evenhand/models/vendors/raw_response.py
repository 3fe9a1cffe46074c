"""Recording the HTTP response that a vendor's client received, so that statuses mean the same for every provider."""

from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx2

from evenhand.models.http import CONNECT_SECONDS, proxy_for


@dataclass(slots=True)
class RawResponse:
    """The server's HTTP response to one call. `status` is None if no response came."""

    status: int | None = None
    headers: dict[str, str] = field(default_factory=dict)
    text: str = ""


# The caller sets an empty one before each call, and the client's hook fills it in. Concurrent calls each see their own.
RAW_RESPONSE: ContextVar[RawResponse] = ContextVar("raw_response")


def record_response(status: int, headers: Mapping[str, str], content: bytes) -> None:
    """Store a response in the current call's `RawResponse`."""
    raw = RAW_RESPONSE.get()
    raw.status, raw.headers, raw.text = status, dict(headers), content.decode("utf-8", "replace")


def http_client(url: str, timeout: float) -> httpx2.AsyncClient:
    """Return an HTTP client, for a vendor's library to use, that records every response."""

    async def record(response: httpx2.Response) -> None:
        record_response(response.status_code, response.headers, await response.aread())

    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=None)
    return httpx2.AsyncClient(
        transport=httpx2.AsyncHTTPTransport(limits=limits, proxy=proxy_for(url)),
        timeout=httpx2.Timeout(timeout, connect=CONNECT_SECONDS),
        follow_redirects=False,  # a redirect would hand on the key
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),  # a cookie would tie one trial to the next
        event_hooks={"response": [record]},
    )
