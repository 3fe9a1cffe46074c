"""Publications and data sets that an audit rests on, as entries of a bibliography."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Reference:
    """One entry of a bibliography. Its fields are plain text, under BibTeX's names."""

    key: str
    label: str  # how running text names it, as in "Holm 1979"
    kind: str  # BibTeX's type of entry
    authors: tuple[str, ...]  # a person as "Family, Given", and a body without a comma; "others" ends a partial list
    fields: Mapping[str, str]

    @classmethod
    def of(cls, key: str, entry: Mapping[str, Any]) -> "Reference":
        """Build a reference from its table in a TOML file, where every further key is a field."""
        fields = {name: str(value) for name, value in entry.items() if name not in ("label", "kind", "authors")}
        return cls(key, entry["label"], entry.get("kind", "misc"), tuple(entry["authors"]), fields)


@dataclass(frozen=True, slots=True)
class Credits:
    """The sources of one study."""

    design: Reference | None = None  # the publication that it follows
    data: tuple[Reference, ...] = ()  # what its built-in names and tables draw on
