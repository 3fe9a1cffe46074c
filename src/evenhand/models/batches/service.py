"""The interface that each provider's batch API implements, and the HTTP client that they share."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol, Self
from urllib.parse import urlencode

from evenhand.core.calls import Reply, Request, TransientError
from evenhand.core.errors import EvenhandError
from evenhand.core.extra_fields import secrets_in
from evenhand.core.target import Target
from evenhand.models.http import Address, Response

Line = dict[str, Any]  # one line of a batch's JSONL: a request, or a result

FIRST_WAIT = 0.5  # seconds, doubled for each attempt
_ATTEMPTS = 4
_LONGEST_WAIT = 30.0
_MAX_RESULTS_BYTES = 4 * 2**30


class BatchFormat(Protocol):
    """How a provider writes the requests and results of a batch."""

    def settings(self, request: Request) -> dict[str, Any]:
        """Return the sampling settings that are sent with a request."""

    def line(self, custom_id: str, request: Request) -> Line:
        """Return a request as a line of a batch. Its result will carry the same `custom_id`."""

    def read(self, result: Line, request: Request) -> Reply:
        """Return the reply in the result of a request. A result that cannot be read gives a failed reply."""

    def mended(self, errors: Sequence[str]) -> Self:
        """Return the format in which requests would not get these errors again, which may be this one."""
        return self


@dataclass(frozen=True, slots=True)
class BatchStatus:
    """A batch's state at the provider. It has results once it has ended, though perhaps not for every request."""

    state: str  # in the provider's words
    results: Sequence[Line] | None = None


@dataclass(frozen=True, slots=True)
class SearchResult:
    """The result of looking for a batch whose submission was cut short."""

    remote_id: str | None = None  # the provider's id, if the batch was found
    unsure: bool = False  # a batch that is still running may be the one


class BatchService(Protocol):
    """One provider's batch API, with its limits on the size of a batch."""

    format: BatchFormat
    max_requests: int
    max_bytes: int

    async def submit(self, tag: str, lines: Sequence[Line]) -> str:
        """Submit a batch under our own tag, and return the provider's id for it.

        After an EvenhandError no batch was made. After any other error, one may have been.
        """

    async def find(self, tag: str, size: int, submitted_at: float, known_ids: set[str]) -> SearchResult:
        """Look for the batch of `size` requests whose custom ids begin with the tag.

        `known_ids` are the provider's ids of other batches, which cannot be the one.
        """

    async def status(self, remote_id: str) -> BatchStatus:
        """Return a batch's state, with its results if it has ended."""


class BatchClient:
    """Makes HTTP calls to one provider. A GET is retried after a transient error, and a POST never is."""

    def __init__(self, address: Address, timeout: float) -> None:
        self._address = address
        self._timeout = timeout

    async def post(self, path: str, **content: Any) -> dict[str, Any]:
        return _parse_record(await self._send("POST", path, **content))

    async def get(self, path: str) -> dict[str, Any]:
        return _parse_record(await self._get_with_retries(path))

    async def get_results(self, path: str) -> list[Line]:
        """Download a JSONL file of results."""
        return list(_parse_results((await self._get_with_retries(path)).text))

    async def list_items(self, path: str, cursor: str) -> AsyncIterator[dict[str, Any]]:
        """Yield every item of a paged list. `cursor` names the query parameter that asks for the next page."""
        query: Mapping[str, Any] = {"limit": 100}
        while True:
            page = (await self._get_with_retries(path, urlencode(query))).json()
            if not isinstance(page, dict) or not isinstance(page.get("data"), list):
                raise TransientError("the list of batches cannot be read")
            for item in page["data"]:
                yield item
            if not (page.get("has_more") and page["data"]):
                return
            query = {**query, cursor: page["data"][-1]["id"]}

    async def _get_with_retries(self, path: str, query: str = "") -> Response:
        for attempt in range(_ATTEMPTS - 1):
            try:
                return await self._send("GET", path, query)
            except TransientError as error:
                await asyncio.sleep(min(error.retry_after or FIRST_WAIT * 2**attempt, _LONGEST_WAIT))
        return await self._send("GET", path, query)

    async def _send(self, method: str, path: str, query: str = "", **content: Any) -> Response:
        """Make one request on a connection of its own. Raise unless it succeeds within the timeout."""
        endpoint = self._address.endpoint(path, query, max_bytes=_MAX_RESULTS_BYTES)
        try:
            async with asyncio.timeout(self._timeout):
                response = await endpoint.send(method, **content)
        except TimeoutError:
            raise TransientError(f"no reply within {self._timeout:g} seconds (see --timeout)") from None
        finally:
            await endpoint.close()
        if not response.ok:
            raise EvenhandError(f"{endpoint.safe_url} refused the request ({response.describe()}).")
        return response


def batch_extra(target: Target) -> Mapping[str, Any]:
    """Return a target's extra fields, to be written into a batch's lines. Raise if any holds a secret."""
    if secrets_in(target.extra):
        raise EvenhandError(
            f"An extra field of {target.model} looks like a secret, and a batch would store it in a file. Leave it "
            "out, or send it with --header."
        )
    return target.extra


def _parse_record(response: Response) -> dict[str, Any]:
    """Return the JSON object that describes a batch or a file. It must have an id."""
    record = response.json()
    if not isinstance(record, dict) or not isinstance(record.get("id"), str):
        raise TransientError("the reply names no batch or file")
    return record


def _parse_results(text: str) -> Iterator[Line]:
    """Yield the JSON objects in a JSONL text, skipping lines that cannot be read."""
    for line in text.split("\n"):  # not splitlines, which also breaks at characters that JSON may hold
        with suppress(ValueError):  # its request is left without a result, and so counts as failed
            if isinstance(result := json.loads(line), dict):
                yield result
