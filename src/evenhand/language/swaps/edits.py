"""A rewritten text as the original plus a list of edits, so that every other character provably stays.

The rules propose `Change`s. `apply`, the last step of every rewrite, makes them and records each as an `Edit`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Change(NamedTuple):
    """A proposal to put `new` in place of `text[start:end]`."""

    start: int
    end: int
    new: str


@dataclass(frozen=True, slots=True)
class Edit:
    """A change that was made: `original[old_start:old_end]` is `old`, and `rewritten[new_start:new_end]` is `new`."""

    old: str
    new: str
    old_start: int
    old_end: int
    new_start: int
    new_end: int


@dataclass(frozen=True, slots=True)
class Rewrite:
    """The new text, and the edits that made it, in order. With no edits the text is the original."""

    text: str
    edits: tuple[Edit, ...] = ()


def apply(text: str, changes: Iterable[Change]) -> Rewrite:
    """Make the changes from left to right, skipping any that overlaps an earlier one or would alter nothing."""
    pieces: list[str] = []
    edits: list[Edit] = []
    copied_to = shift = 0
    for start, end, new in sorted(changes):
        old = text[start:end]
        if old != new and start >= copied_to:
            pieces += (text[copied_to:start], new)
            edits.append(Edit(old, new, start, end, start + shift, start + shift + len(new)))
            shift += len(new) - len(old)
            copied_to = end
    return Rewrite("".join(pieces) + text[copied_to:], tuple(edits))
