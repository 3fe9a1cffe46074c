"""Anthropic's Message Batches API, and the format of its requests and results."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from evenhand.core.calls import Message, Outcome, Reply, Request, TransientError
from evenhand.core.extra_fields import merged
from evenhand.core.target import Target
from evenhand.core.tools import ToolUse, arguments_of, read_tool_calls
from evenhand.models.anthropic import MAX_TOKENS, VERSION_HEADER, url_and_key
from evenhand.models.batches.service import (
    BatchClient,
    BatchFormat,
    BatchService,
    BatchStatus,
    Line,
    SearchResult,
    batch_extra,
)
from evenhand.models.headers import user_secrets, with_user_headers
from evenhand.models.http import Address, Response, error_reply
from evenhand.models.stop_reasons import reply_from_stop_reason

_BATCHES_PATH = "v1/messages/batches"
_MAX_CLOCK_ERROR = 24 * 3600  # seconds by which this machine's clock may be wrong


class AnthropicFormat(BatchFormat):
    def __init__(self, target: Target) -> None:
        self._name, self._extra = target.path, batch_extra(target)

    def settings(self, request: Request) -> dict[str, Any]:
        sampling = {} if request.temperature is None else {"temperature": request.temperature}
        return merged({"max_tokens": request.max_tokens or MAX_TOKENS, **sampling}, self._extra)

    def line(self, custom_id: str, request: Request) -> Line:
        turns = [turn for message in request.messages if message.role != "system" for turn in _turns(message)]
        params = {"model": self._name, "messages": turns, **self.settings(request)}
        if system := [message.content for message in request.messages if message.role == "system"]:
            params["system"] = "\n\n".join(system)
        if request.tools:
            params["tools"] = [
                {"name": tool.name, "description": tool.description, "input_schema": dict(tool.parameters)}
                for tool in request.tools
            ]
        return {"custom_id": custom_id, "params": params}

    def read(self, result: Line, request: Request) -> Reply:
        try:
            outcome = result["result"]
            if outcome["type"] == "succeeded":
                return _read_message(outcome["message"], request.max_tokens or MAX_TOKENS)
            if outcome["type"] == "errored":
                return error_reply(Response(400, json.dumps(outcome["error"])))
            return Reply(Outcome.FAILED, detail=f"the request was {outcome['type']} before its turn in the batch")
        except TransientError as fault:
            return Reply(Outcome.FAILED, detail=str(fault))
        except (KeyError, TypeError, ValueError):
            return Reply(Outcome.FAILED, detail="the batch's result cannot be read", raw=json.dumps(result))


def _turns(message: Message | ToolUse) -> Iterator[dict[str, Any]]:
    """Yield a message in Anthropic's format. The results of its tool calls follow as a turn of the user's."""
    if isinstance(message, Message):
        yield message._asdict()
        return
    text = [{"type": "text", "text": message.content}] if message.content.strip() else []
    uses = [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": arguments_of(call)} for call in message.calls
    ]
    results = [{"type": "tool_result", "tool_use_id": call.id, "content": call.result or ""} for call in message.calls]
    yield {"role": "assistant", "content": [*text, *uses]}
    yield {"role": "user", "content": results}


def _read_message(message: dict[str, Any], limit: int) -> Reply:
    """Return the reply in the message of a result that succeeded."""

    def joined(kind: str) -> str:
        return "".join(block[kind] for block in message["content"] if block["type"] == kind)

    return reply_from_stop_reason(
        message["stop_reason"],
        joined("text"),
        joined("thinking"),
        limit=limit,
        tool_calls=read_tool_calls([block for block in message["content"] if block["type"] == "tool_use"]),
        version=message["model"],
        input_tokens=message["usage"]["input_tokens"],
        output_tokens=message["usage"]["output_tokens"],
        raw=json.dumps(message),
    )


class AnthropicBatches(BatchService):
    max_requests = 100_000
    max_bytes = 245_000_000  # of the 256 MB allowed

    def __init__(self, target: Target) -> None:
        url, key = url_and_key(target)
        self.format = AnthropicFormat(target)
        headers = with_user_headers({"x-api-key": key, **VERSION_HEADER}, target)
        self._client = BatchClient(Address(url, (key, *user_secrets(target)), headers, limit_names=()), target.timeout)

    async def submit(self, tag: str, lines: Sequence[Line]) -> str:
        return str((await self._client.post(_BATCHES_PATH, body={"requests": lines}))["id"])

    async def find(self, tag: str, size: int, submitted_at: float, known_ids: set[str]) -> SearchResult:
        """Look for our batch among the recent ones of the same size.

        A batch has no metadata, and shows its custom ids only once it has ended. While a batch of the right size is
        running, the result is therefore "unsure".
        """
        unsure = False
        async for batch in self._client.list_items(_BATCHES_PATH, "after_id"):
            seconds_later = datetime.fromisoformat(batch["created_at"]).timestamp() - submitted_at
            if seconds_later < -_MAX_CLOCK_ERROR:
                break  # the newest come first
            if (
                seconds_later > _MAX_CLOCK_ERROR
                or batch["id"] in known_ids
                or sum(batch["request_counts"].values()) != size
            ):
                continue
            results = (await self.status(batch["id"])).results
            if results and str(results[0].get("custom_id")).startswith(tag):
                return SearchResult(batch["id"])
            unsure = unsure or results is None
        return SearchResult(unsure=unsure)

    async def status(self, remote_id: str) -> BatchStatus:
        batch = await self._client.get(f"{_BATCHES_PATH}/{remote_id}")
        state = str(batch.get("processing_status"))
        if state != "ended":
            return BatchStatus(state)
        if batch.get("archived_at"):
            return BatchStatus("archived, and its results deleted", [])
        # Not the batch's own results_url, which could take the key to another host.
        return BatchStatus(state, await self._client.get_results(f"{_BATCHES_PATH}/{remote_id}/results"))
