"""Recording the HTTP response that a vendor's client received, so that statuses mean the same for every provider."""

import json
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx2

from evenhand.core.extra_fields import merged
from evenhand.core.target import Target
from evenhand.models.headers import with_user_headers
from evenhand.models.network import CONNECT_SECONDS, proxy_for, tls_context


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


class _Transport(httpx2.AsyncHTTPTransport):
    """Adds a target's extra fields and headers to each request, after the vendor's client has had its say."""

    def __init__(self, url: str, target: Target) -> None:
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=None)
        super().__init__(limits=limits, proxy=proxy_for(url), verify=tls_context(url) or True)
        self._extra, self._headers = target.extra, with_user_headers({}, target)

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        request.headers.update(self._headers)
        if self._extra:
            content = json.dumps(merged(json.loads(await request.aread()), self._extra)).encode()
            request.headers["content-length"] = str(len(content))
            request = httpx2.Request(
                request.method, request.url, headers=request.headers, content=content, extensions=request.extensions
            )
        return await super().handle_async_request(request)


def http_client(url: str, target: Target) -> httpx2.AsyncClient:
    """Return an HTTP client, for a vendor's library to use, that records every response."""

    async def record(response: httpx2.Response) -> None:
        record_response(response.status_code, response.headers, await response.aread())

    return httpx2.AsyncClient(
        transport=_Transport(url, target),
        timeout=httpx2.Timeout(target.timeout, connect=CONNECT_SECONDS),
        follow_redirects=False,  # a redirect would hand on the key
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),  # a cookie would tie one trial to the next
        event_hooks={"response": [record]},
    )
