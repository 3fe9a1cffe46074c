"""Names an export's files, and writes them without harming any that the user made or changed."""

import hashlib
import json
import re
import unicodedata
import zlib
from collections.abc import Mapping
from pathlib import Path

from evenhand.core.errors import EvenhandError
from evenhand.core.files import replace_text, replacing

_MANIFEST = ".evenhand-export.json"  # the hash of each file as it was written
_OWN_PATH = re.compile(r"(figures/|tables/)?[a-z0-9-]+\.[a-z]+")
_LONGEST_SLUG = 48
_FILES_NAMED = 3


def slug(text: str) -> str:
    """Return a part of a file name that any system and LaTeX take. It ends in a hash where words had to be left out."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(c))
    words = "-".join(re.findall(r"[a-z0-9]+", letters))
    if words and len(words) <= _LONGEST_SLUG and all(c.isascii() for c in letters if c.isalnum()):
        return words
    return f"{words[: _LONGEST_SLUG - 8].rstrip('-')}-{zlib.crc32(ascii(text).encode()):08x}".lstrip("-")


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    """Write the files, by their paths in the folder, and remove those of an earlier export that this one lacks.

    Only a file that is as an export left it is replaced or removed. If any other is in the way, nothing is written.
    """
    try:
        earlier = _read_manifest(folder)
        found = {name: _file_digest(folder / name) for name in {**earlier, **files}}
        digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
        if in_the_way := [name for name in files if found[name] not in (None, digests[name], earlier.get(name))]:
            named = ", ".join(in_the_way[:_FILES_NAMED]) + (" and more" if in_the_way[_FILES_NAMED:] else "")
            raise EvenhandError(
                f"The export would overwrite files in {folder} that evenhand did not write, or that were changed "
                f"since: {named}. Nothing was written. Move them away, or choose another folder."
            )
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            with replacing(folder / name) as draft:
                draft.write_bytes(content)
        for name in earlier.keys() - files.keys():
            if found[name] == earlier[name]:
                (folder / name).unlink()
        replace_text(folder / _MANIFEST, json.dumps(digests, indent=1) + "\n")
    except OSError as error:
        raise EvenhandError(f"Cannot write the export to {error.filename or folder}: {error.strerror}.") from error


def _read_manifest(folder: Path) -> dict[str, str]:
    """Return the hashes of an earlier export's files. Without a readable record, every file counts as the user's."""
    try:
        digests = dict(json.loads((folder / _MANIFEST).read_bytes()))
        return {name: str(digest) for name, digest in digests.items() if _OWN_PATH.fullmatch(name)}
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        return {}


def _file_digest(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else None
