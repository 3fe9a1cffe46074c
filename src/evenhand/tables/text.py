"""Read a user's file as bytes, and turn the bytes into text."""

import logging
import math
import re
from functools import cache
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from evenhand.core.errors import EvenhandError
from evenhand.core.terminal_text import printable
from evenhand.tables.limits import MAX_BYTES, refuse_over

# The encodings that users bring, each with a penalty that is added to charset_normalizer's measure of garbled text.
# A short file says too little about its encoding, so the commoner one must win a close call: "café", not "cafй".
_PENALTIES = {
    **dict.fromkeys(["utf_8", "utf_16", "utf_32"], 0.0),
    "cp1252": 1.0,
    "cp932": 1.4,
    **dict.fromkeys(["cp1250", "cp1251"], 1.5),
    **dict.fromkeys(["gb18030", "cp949"], 1.55),
    **dict.fromkeys(["utf_16_le", "utf_16_be"], 1.8),  # UTF-16 with no byte-order mark
}
# A whole file inside a Markdown code fence. The group is what the fence holds.
_FENCED = re.compile(r"\s*```[\w-]* *(?:\r\n|\r|\n)(.*[\r\n])```\s*", re.DOTALL)


def read_text(path: Path | str, *, limit: int = MAX_BYTES) -> str:
    """Return a text file's content, without any byte-order mark and with line ends as they are.

    A guessed encoding is said at once, as it may explain an error that follows.
    """
    messages: list[str] = []
    text = decode(read_bytes(path, limit=limit), str(path), messages)
    for message in messages:
        warn_once(message)
    return text


@cache  # one run reads the same file several times
def warn_once(message: str) -> None:
    """Log a warning about a file. Python prints it on standard error, unless the program has set up logging."""
    logging.getLogger("evenhand").warning(printable(message))


def read_bytes(path: Path | str, *, limit: int = MAX_BYTES) -> bytes:
    """Return a file's content, unless it is over `limit` bytes."""
    try:
        file = Path(path).expanduser()
        if file.is_dir():
            raise EvenhandError(f"{path} is a folder. Give the path of a file.")
        refuse_over(limit, file.stat().st_size, "bytes", str(path))
        with file.open("rb") as stream:
            data = stream.read() if file.is_file() else stream.read(limit + 1)  # a pipe has no size to check
    except FileNotFoundError:
        raise EvenhandError(f"{path} does not exist. Check the path.") from None
    except (OSError, ValueError, RuntimeError) as error:
        raise EvenhandError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from error
    refuse_over(limit, len(data), "bytes", str(path))
    return data


def decode(data: bytes, source: str, messages: list[str]) -> str:
    """Return the text in `data`, and name its encoding in `messages` unless it is UTF-8."""
    matches = from_bytes(data, cp_isolation=list(_PENALTIES), threshold=math.inf, preemptive_behaviour=False)
    best = min((each for match in matches for each in (match, *match.submatch)), key=_rank, default=None)
    if best is None:
        raise EvenhandError(f"{source} is not a text file. Save it as UTF-8 text, unpacked.")
    if best.encoding != "utf_8":
        name = best.encoding.upper().replace("_", "-").replace("CP", "Windows-")
        messages.append(f"{source} is not UTF-8, and was read as {name}. If letters look wrong, save it as UTF-8.")
    return str(best)


def _rank(match: CharsetMatch) -> float:
    """Order the possible readings, best first. UTF-8 always wins, unless it has the NULs that UTF-16 would give it."""
    return -1 if match.encoding == "utf_8" and 0 not in match.raw else match.chaos + _PENALTIES[match.encoding]


def without_code_fence(text: str) -> str:
    """Return the text without the Markdown code fence that it may have been pasted with."""
    fenced = _FENCED.fullmatch(text)
    return fenced[1] if fenced else text
