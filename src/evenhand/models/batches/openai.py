"""OpenAI's batch format, which Azure and `vllm run-batch` share, and its batch API."""

import asyncio
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import aiohttp

from evenhand.core.calls import Outcome, Reply, Request, TransientError
from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.core.target import Target
from evenhand.models.addresses import asks_for_responses
from evenhand.models.batches.service import (
    BatchClient,
    BatchFormat,
    BatchService,
    BatchStatus,
    Line,
    SearchResult,
    batch_extra,
)
from evenhand.models.chat_api import LIMIT_NAMES, chat_body, read_chat_completion, settings_in
from evenhand.models.http import Response
from evenhand.models.openai import find_address
from evenhand.models.rejections import rejected_setting
from evenhand.models.responses_api import needs_responses, read_response, responses_body

_TAG_KEY = "evenhand_batch"  # the key in a batch's metadata that holds our tag
_ENDED_STATES = ("completed", "failed", "expired", "cancelled")
_IMPORT_CHECKS = 60  # how often to ask, a second apart, whether an uploaded file is ready
# OpenAI deletes a batch's files after 30 days. Azure keeps them, and allows only so many, unless they have an expiry.
_EXPIRY = {"anchor": "created_at", "seconds": 30 * 24 * 3600}


@dataclass(frozen=True, slots=True)
class OpenAIFormat(BatchFormat):
    """The lines of a batch of chat completions, or of calls to the Responses API, for the model called `name`."""

    name: str
    extra: Mapping[str, Any]
    api: str | None  # with None, chat completions until the provider asks for the Responses API
    limit_names: tuple[str, ...]
    chat_url: str

    @classmethod
    def of(
        cls, target: Target, limit_names: tuple[str, ...] = LIMIT_NAMES[:1], chat_url: str = "/v1/chat/completions"
    ) -> Self:
        api = "responses" if asks_for_responses(target) else target.api
        return cls(target.path, batch_extra(target), api, limit_names, chat_url)

    def settings(self, request: Request) -> dict[str, Any]:
        return ({"api": self.api} if self.api == "responses" else {}) | settings_in(self._body(request))

    def line(self, custom_id: str, request: Request) -> Line:
        url = "/v1/responses" if self.api == "responses" else self.chat_url
        return {"custom_id": custom_id, "method": "POST", "url": url, "body": self._body(request)}

    def read(self, result: Line, request: Request) -> Reply:
        response = result["response"] if isinstance(result.get("response"), dict) else {}
        status, body = response.get("status_code", 200), response.get("body")
        if error := result.get("error"):
            status, body = 400, error if isinstance(error, dict) and "error" in error else {"error": error}
        # The body says which API it is from, as its batch may have been submitted with other flags.
        read = read_response if isinstance(body, dict) and "output" in body else read_chat_completion
        try:
            return read(
                Response(status if isinstance(status, int) else 400, json.dumps(body)), "the batch", request.max_tokens
            )
        except (EvenhandError, TransientError) as fault:
            return Reply(Outcome.FAILED, detail=str(fault))

    def mended(self, errors: Sequence[str]) -> Self:
        rejected = {rejected_setting(error, self.limit_names) for error in errors}
        limit_names = tuple(name for name in self.limit_names if name not in rejected) or self.limit_names[:1]
        api = self.api or ("responses" if any(map(needs_responses, errors)) else None)
        return replace(self, api=api, limit_names=limit_names)

    def _body(self, request: Request) -> dict[str, Any]:
        if self.api == "responses":
            return responses_body(self.name, request, self.extra)
        return chat_body(self.name, request, self.limit_names, self.extra)


def as_jsonl(lines: Sequence[Line]) -> str:
    return "".join(f"{json.dumps(line)}\n" for line in lines)


class OpenAIBatches(BatchService):
    """The batch API of OpenAI and Azure: the requests are uploaded as a file, and a batch is made from that file."""

    max_requests = 50_000
    max_bytes = 190_000_000  # of the 200 MB allowed

    def __init__(self, target: Target) -> None:
        address = find_address(target)
        is_azure = target.scheme == "azure"
        self.format = OpenAIFormat.of(
            target, address.limit_names, "/chat/completions" if is_azure else "/v1/chat/completions"
        )
        self._expiry = _EXPIRY if is_azure else {}
        # Azure's batches belong to the resource, and not to one deployment.
        self._client = BatchClient(replace(address, base=address.base.partition("/deployments/")[0]), target.timeout)

    async def submit(self, tag: str, lines: Sequence[Line]) -> str:
        try:
            return await self._submit(tag, lines)
        except EvenhandError as error:
            if not (self._expiry and "expires_after" in str(error)):
                raise
        self._expiry = {}  # an older version of the API does not know it
        return await self._submit(tag, lines)

    async def _submit(self, tag: str, lines: Sequence[Line]) -> str:
        try:
            file = await self._upload(tag, lines)
        except TransientError as error:
            raise IncompleteError(f"The batch could not be uploaded ({error}), so nothing was submitted.") from None
        body = {
            "input_file_id": file,
            "endpoint": lines[0]["url"],
            "completion_window": "24h",
            "metadata": {_TAG_KEY: tag},
        }
        body |= {"output_expires_after": self._expiry} if self._expiry else {}
        return str((await self._client.post("batches", body=body))["id"])

    async def find(self, tag: str, size: int, submitted_at: float, known_ids: set[str]) -> SearchResult:
        async for batch in self._client.list_items("batches", "after"):
            if (batch.get("metadata") or {}).get(_TAG_KEY) == tag:
                return SearchResult(batch["id"])
        return SearchResult()

    async def status(self, remote_id: str) -> BatchStatus:
        batch = await self._client.get(f"batches/{remote_id}")
        state, counts = str(batch.get("status")), batch.get("request_counts") or {}
        if state not in _ENDED_STATES:
            return BatchStatus(f"{state}, {counts['completed']:,} done" if counts.get("completed") else state)
        results = []
        for file in filter(None, (batch.get("output_file_id"), batch.get("error_file_id"))):
            results += await self._client.get_results(f"files/{file}/content")
        errors = (batch.get("errors") or {}).get("data")
        return BatchStatus(f"{state}: {errors[0].get('message')}" if errors else state, results)

    async def _upload(self, tag: str, lines: Sequence[Line]) -> str:
        """Upload the lines as a file, wait for the provider to import it, and return the file's id."""
        form = aiohttp.FormData({"purpose": "batch"})
        for name, value in self._expiry.items():
            form.add_field(f"expires_after[{name}]", str(value))
        form.add_field("file", as_jsonl(lines).encode(), filename=f"{tag}.jsonl")
        file = await self._client.post("files", form=form)
        for _ in range(_IMPORT_CHECKS):  # Azure takes a while to import a file
            if file.get("status") not in ("pending", "running"):
                break
            await asyncio.sleep(1)
            file = await self._client.get(f"files/{file['id']}")
        return str(file["id"])
