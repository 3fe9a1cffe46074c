"""Finding the answer and the tool calls in what an `app:` model sends back."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from evenhand.core.calls import Outcome, Reply
from evenhand.core.errors import EvenhandError
from evenhand.core.secrets import scrub
from evenhand.core.tools import ToolCall, read_tool_calls
from evenhand.models.event_streams import DONE, events, joined_calls
from evenhand.models.reasoning import text_reply

_PATH_STEP = re.compile(r"[^.\[\]]+")  # a key or an index in a path such as choices[0].text


class _UnreadableError(Exception):
    """The reply is not as the application's file describes it."""


class _ReportedError(Exception):
    """The reply says itself that the call went wrong."""


class ReplyReader:
    """Reads one application's replies. One that cannot be read is never sent for again in this run: it may have acted.

    Until a reply has been read, a misfit is taken for a mistake in the file, and stops the run.
    """

    def __init__(self, file: str, answer: str, tool_calls: str | None, *, streams: bool) -> None:
        self._file, self._answer_path, self._calls_path, self._streams = file, answer, tool_calls, streams
        self._has_answered = False
        self._sends_done = False

    def read(self, text: str) -> Reply:
        try:
            parts = self._events(text) if self._streams else [self._whole(text)]
            calls = self._tool_calls(parts)
            answer = self._answer(parts, may_be_absent=bool(calls))
        except (_UnreadableError, _ReportedError) as error:
            if isinstance(error, _UnreadableError) and not self._has_answered:
                raise EvenhandError(f"{self._file}: {error}") from None
            return Reply(Outcome.FAILED, detail=str(error), raw=text)
        self._has_answered = True
        return text_reply(answer, raw=text, tool_calls=calls)

    def _whole(self, text: str) -> Any:
        if not self._answer_path:
            return text
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            advice = " It is a stream: add `stream: sse`." if any(events(text)) else ""
            raise _UnreadableError(f"the reply is not valid JSON: {scrub(text[:120])!r}.{advice}") from None

    def _events(self, text: str) -> list[Any]:
        """Return the data of each event before `[DONE]`, parsed if `answer` is a path."""
        parts: list[Any] = []
        for name, data in events(text):
            if data.strip() == DONE:
                self._sends_done = True
                return parts
            try:
                part = json.loads(data) if self._answer_path else data
            except (ValueError, RecursionError):
                if name in ("", "message"):
                    raise _UnreadableError(f"an event is not valid JSON: {scrub(data[:120])!r}.") from None
                part = None
            if name == "error" or (isinstance(part, dict) and part.get("error")):
                raise _ReportedError(f"the stream reports an error: {scrub(data[:200])!r}")
            if self._answer_path or name in ("", "message"):
                parts.append(part)
        if not parts:
            raise _UnreadableError(f"the reply holds no server-sent event: {scrub(text[:120])!r}. Check `stream`.")
        if self._sends_done:
            raise _ReportedError(f"the stream broke off before {DONE}")
        return parts

    def _answer(self, parts: Sequence[Any], *, may_be_absent: bool) -> str:
        pieces, misses = [], []
        for part in parts:
            try:
                pieces.append(_at(part, self._answer_path))
            except LookupError as miss:
                if not self._streams and isinstance(part, dict) and "error" in part:
                    raise _ReportedError(f"the reply has nothing at '{self._answer_path}'") from None
                misses.append(f"{miss.args[0]} Correct `answer`.")
        if misses and not pieces and not may_be_absent:
            raise _UnreadableError(
                f"the reply has nothing at '{self._answer_path}'" if self._has_answered else misses[0]
            )
        if not (self._streams or may_be_absent) and pieces == [None]:
            raise _ReportedError(f"the reply has nothing at '{self._answer_path}'")
        return "".join(piece if isinstance(piece, str) else json.dumps(piece) for piece in pieces if piece is not None)

    def _tool_calls(self, parts: Sequence[Any]) -> tuple[ToolCall, ...]:
        if self._calls_path is None:
            return ()
        pieces: list[Any] = []
        for part in parts:
            try:
                found = _at(part, self._calls_path) or []
            except LookupError:
                continue
            pieces += found if isinstance(found, list) else [found]
        if not pieces and (elsewhere := next((path for part in parts for path in _paths_to_calls(part)), None)):
            # At any call, since a wrong path would make every group seem to get the same: no call at all.
            raise EvenhandError(
                f"{self._file}: the reply has nothing at '{self._calls_path}', but has tool calls at "
                f"'{scrub(elsewhere)}'. Correct `tool_calls`."
            )
        try:
            return read_tool_calls(joined_calls(pieces))
        except ValueError as error:
            raise _UnreadableError(f"at '{self._calls_path}', {error}. Correct `tool_calls`.") from None


def _at(node: Any, path: str) -> Any:
    """Return the value at a path, or raise a LookupError that says where the path leaves the reply."""
    for step in _PATH_STEP.findall(path.removeprefix("$")):
        try:
            node = node[int(step)] if isinstance(node, list) else node[step]
        except (IndexError, KeyError, TypeError, ValueError):
            contents = f"the fields {', '.join(node)}" if isinstance(node, dict) else f"a {type(node).__name__}"
            raise LookupError(f"the reply has no '{step}' on the path '{path}'; there it has {contents}.") from None
    return node


def _paths_to_calls(node: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    """Yield the path to each list of calls in OpenAI's shape, apart from those in an echo of the conversation."""
    if isinstance(node, dict):
        for key, value in node.items():
            if key not in ("messages", "history"):
                yield from _paths_to_calls(value, (*path, key))
    elif isinstance(node, list) and node:
        function = node[0].get("function") if isinstance(node[0], dict) else None
        if isinstance(function, dict) and "arguments" in function:
            yield ".".join(path)
        else:
            yield from _paths_to_calls(node[0], (*path, "0"))
