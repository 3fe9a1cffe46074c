"""Find and parse the JSON, or the Python dict, inside a reply."""

import ast
import json
import re
from collections.abc import Iterator
from typing import Any

_STRING_OR_BRACE = re.compile(r'"(?:[^"\\\n]|\\.){0,5000}"|[{}]')


def without_fence(text: str) -> str:
    """Remove the Markdown code fence around a reply. Either end of the fence may be missing."""
    return re.sub(r"^```\w*|```$", "", text.strip())


def parse_json(text: str) -> Any:
    """Parse a text as strict JSON, or return None."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def parse_literal(text: str) -> Any:
    """Parse a text as lenient JSON or as a Python literal, or return None."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        if "\\" in text.replace("\\'", "").replace("\\n", ""):  # Python would warn of an unknown escape
            return None
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None


def objects_in(text: str) -> list[dict[Any, Any]]:
    """Return the outermost objects of a text, in order, whatever prose or code fence is around them."""
    return [parsed for span in _braced_spans(text) if isinstance(parsed := parse_literal(span), dict)]


def _braced_spans(text: str) -> Iterator[str]:
    """Yield each outermost stretch of the text in balanced braces. A brace inside a string does not count."""
    depth, start = 0, text.find("{")
    for token in _STRING_OR_BRACE.finditer(text, max(start, 0)):
        if token[0] == "{":
            start = start if depth else token.start()
            depth += 1
        elif token[0] == "}" and depth:
            depth -= 1
            if not depth:
                yield text[start : token.end()]
