"""Making users' and models' text safe to print: a terminal takes some characters for commands."""

import json
import re
from typing import Any

from evenhand.core.json_values import json_safe

# Control characters, those that change the direction of text, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Show each control character as its escape sequence, or as a space if it is whitespace. Line breaks are kept."""
    return _UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else ascii(match[0])[1:-1], text)


def printable_json(value: Any, indent: int | None = None) -> str:
    """Return a value as JSON in which every control character is escaped, and other scripts stay readable."""
    text = json.dumps(json_safe(value), indent=indent, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
