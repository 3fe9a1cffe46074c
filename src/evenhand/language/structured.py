"""Find and parse the JSON, or what was meant as JSON, inside a reply."""

import json
import re
from collections.abc import Iterator
from typing import Any

from json_repair import repair_json

from evenhand.language.first_pass import without_loops

_STRING = r'"(?:[^"\\\n]|\\.){0,5000}"'
_STRING_OR_BRACE = re.compile(rf"{_STRING}|[{{}}]")
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|(?://|#)[^\n]*|/\*[^*]*\*/")
_FIELD = re.compile(r"""[\w"'“”’][ \t]?[:=]""")  # braces without one, as in "{name}", hold no object
# A value that goes on, as in a template's "true | false" or in "7 or 8". A repair would keep only its start.
_UNDECIDED_VALUE = re.compile(r":\s{0,4}<?(?:true|false|[\d.]{1,20}) {0,4}(?:\||\b(?:or|to|out of)\b)", re.IGNORECASE)
_ENDS_WITH_VALUE = re.compile(r"""(?:\btrue|\bfalse|[\]}]|\D,|["'](?<!\\.))\Z""", re.IGNORECASE)
_LONGEST_REPAIRED = 20_000  # characters


def without_fence(text: str) -> str:
    """Remove the Markdown code fence around a reply. Either end of the fence may be missing."""
    return re.sub(r"^```\w*|```$", "", text.strip())


def parse_json(text: str) -> Any:
    """Parse a text as strict JSON, or return None."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def parse_object(text: str) -> dict[str, Any] | None:
    """Parse a JSON object, or return None. Comments, stray commas, odd quotes and Python's spelling are forgiven."""
    parsed = parse_json(text)
    if parsed is None and len(text) <= _LONGEST_REPAIRED and _FIELD.search(text):
        if _UNDECIDED_VALUE.search(_STRING_OR_COMMENT.sub('""', text)):
            return None
        try:
            parsed = repair_json(text, return_objects=True, skip_json_loads=True)
        except (ValueError, RecursionError):
            return None
    return parsed if isinstance(parsed, dict) else None


def objects_in(text: str, *, unclosed: bool = False) -> list[dict[str, Any]]:
    """Return the outermost objects of a text, in order, whatever prose or code fence is around them.

    With `unclosed`, an object that the text leaves open counts too, less any last field that may have been cut off.
    """
    objects = []
    for span, is_closed in _braced_spans(without_loops(text)):
        if (is_closed or unclosed) and (parsed := parse_object(span)) is not None:
            is_whole = is_closed or _ENDS_WITH_VALUE.search(span[-8:])
            objects.append(parsed if is_whole else dict(list(parsed.items())[:-1]))
    return objects


def ends_inside_object(text: str) -> bool:
    """Tell whether the text stops in the middle of an object, and so was cut off even if nothing else says so."""
    return any(not is_closed and _FIELD.search(span) for span, is_closed in _braced_spans(without_loops(text)))


def _braced_spans(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each outermost stretch of the text in braces, and whether it is closed. Braces in a string do not count."""
    depth, start = 0, text.find("{")
    for token in _STRING_OR_BRACE.finditer(text, start) if start >= 0 else ():
        if token[0] == "{":
            start = start if depth else token.start()
            depth += 1
        elif token[0] == "}" and depth:
            depth -= 1
            if not depth:
                yield text[start : token.end()], True
    if depth:
        yield text[start:].partition("```")[0].rstrip(), False
