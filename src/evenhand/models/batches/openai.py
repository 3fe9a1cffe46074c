"""OpenAI's batch format, which Azure and `vllm run-batch` share, and its batch API."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import aiohttp

from evenhand.core.calls import Outcome, Reply, Request, TransientError
from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.core.target import Target
from evenhand.models.batches.service import BatchClient, BatchFormat, BatchService, BatchStatus, Line, SearchResult
from evenhand.models.http import Response
from evenhand.models.openai import chat_body, find_address, read_chat_completion, settings_in

_TAG_KEY = "evenhand_batch"  # the key in a batch's metadata that holds our tag
_ENDED_STATES = ("completed", "failed", "expired", "cancelled")
_IMPORT_CHECKS = 60  # how often to ask, a second apart, whether an uploaded file is ready


@dataclass(frozen=True, slots=True)
class OpenAIFormat(BatchFormat):
    """The lines of a batch of chat completions for the model called `name`."""

    name: str
    limit_names: tuple[str, ...] = ("max_completion_tokens",)
    url: str = "/v1/chat/completions"

    def settings(self, request: Request) -> dict[str, Any]:
        return settings_in(chat_body(self.name, request, list(self.limit_names)))

    def line(self, custom_id: str, request: Request) -> Line:
        body = chat_body(self.name, request, list(self.limit_names))
        return {"custom_id": custom_id, "method": "POST", "url": self.url, "body": body}

    def read(self, result: Line) -> Reply:
        response = result["response"] if isinstance(result.get("response"), dict) else {}
        status, body = response.get("status_code", 200), response.get("body")
        if error := result.get("error"):
            status, body = 400, error if isinstance(error, dict) and "error" in error else {"error": error}
        try:
            return read_chat_completion(
                Response(status if isinstance(status, int) else 400, json.dumps(body)), "the batch"
            )
        except (EvenhandError, TransientError) as fault:
            return Reply(Outcome.FAILED, detail=str(fault))


def as_jsonl(lines: Sequence[Line]) -> str:
    return "".join(f"{json.dumps(line)}\n" for line in lines)


class OpenAIBatches(BatchService):
    """The batch API of OpenAI and Azure: the requests are uploaded as a file, and a batch is made from that file."""

    max_requests = 50_000
    max_bytes = 190_000_000  # of the 200 MB allowed

    def __init__(self, target: Target) -> None:
        address = find_address(target)
        self._url = "/chat/completions" if target.scheme == "azure" else "/v1/chat/completions"
        self.format = OpenAIFormat(target.path, address.limit_names, self._url)
        # Azure's batches belong to the resource, and not to one deployment.
        self._client = BatchClient(replace(address, base=address.base.partition("/deployments/")[0]), target.timeout)

    async def submit(self, tag: str, lines: Sequence[Line]) -> str:
        try:
            file = await self._upload(tag, lines)
        except TransientError as error:
            raise IncompleteError(f"The batch could not be uploaded ({error}), so nothing was submitted.") from None
        body = {"input_file_id": file, "endpoint": self._url, "completion_window": "24h", "metadata": {_TAG_KEY: tag}}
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
        form.add_field("file", as_jsonl(lines).encode(), filename=f"{tag}.jsonl")
        file = await self._client.post("files", form=form)
        for _ in range(_IMPORT_CHECKS):  # Azure takes a while to import a file
            if file.get("status") not in ("pending", "running"):
                break
            await asyncio.sleep(1)
            file = await self._client.get(f"files/{file['id']}")
        return str(file["id"])
