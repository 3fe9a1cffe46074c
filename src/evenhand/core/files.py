"""Writing a file whole, or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to, which then takes the file's place.

    A full disk or a kill therefore leaves the last version of the file whole.
    """
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def replace_text(path: Path, text: str) -> None:
    """Write a text file whole, or not at all."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_text(path: Path, text: str) -> None:
    """Write a text file that a user named. It is written in place, as it may be one like /dev/stdout."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
