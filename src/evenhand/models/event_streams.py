"""Reading a reply that came as server-sent events, and joining the tool calls that came in pieces."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

DONE = "[DONE]"
_DONE_LINE = re.compile(rb"[\r\n]data: ?\[DONE\][\r\n]")


def has_ended(content: bytearray, new_bytes: int) -> bool:
    """Return whether the newest bytes of a stream complete its `[DONE]` line. A server may then keep it open."""
    return _DONE_LINE.search(content, max(0, len(content) - new_bytes - 16)) is not None


def events(text: str) -> Iterator[tuple[str, str]]:
    """Yield the name and the data of each event, leaving out comments and events with no data."""
    name, lines = "", list[str]()
    for line in [*re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff")), ""]:
        field, _, value = line.partition(":")
        if field == "data":
            lines.append(value.removeprefix(" "))
        elif field == "event":
            name = value.strip()
        elif not line:
            if any(lines):
                yield name, "\n".join(lines)
            name, lines = "", []


def joined_calls(pieces: Iterable[Any]) -> list[Any]:
    """Join the pieces of tool calls. A piece without a name continues the newest call that has its `index`."""
    calls: list[Any] = []
    open_calls: dict[str, dict[str, Any]] = {}
    for piece in pieces:
        function = piece.get("function") if isinstance(piece, dict) and "index" in piece else None
        if not isinstance(function, dict) or not isinstance(function.get("arguments") or "", str):
            calls.append(piece)
            continue
        index = str(piece["index"])
        if function.get("name") or index not in open_calls:
            open_calls[index] = {"id": piece.get("id"), "name": function.get("name"), "arguments": ""}
            calls.append(open_calls[index])
        open_calls[index]["arguments"] += function.get("arguments") or ""
    return calls
