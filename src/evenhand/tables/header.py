"""Find a table's header row, and the columns in it that the caller wants."""

import difflib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from evenhand.core.errors import EvenhandError
from evenhand.tables.grid import Row

SEARCHED_ROWS = 50  # how far down a header may be
_LONGEST_NAME = 200  # data cells are tried as names too, and can be very long


class MissingColumnError(EvenhandError):
    """A required column is absent. A caller that has an option for it can add that to the message."""


def fold_name(name: str) -> str:
    """Return a column's name without its case, spacing and punctuation: "Review Text" gives "reviewtext"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name[:_LONGEST_NAME]).casefold()) or name.strip()


@dataclass(frozen=True)
class WantedColumns:
    """The columns that a caller looks for."""

    required: Sequence[str]
    optional: Sequence[str]
    aliases: Mapping[str, Sequence[str]]
    only_wanted: bool = False  # drop the other columns
    keep_blank: bool = False  # keep a row whose wanted cells are all empty, if it has anything else
    as_shown: bool = False  # read a workbook's numbers and dates in their formats

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        """Map each column to the folded names that mean it: its own, then its aliases, best first."""
        names = [*self.required, *self.optional]
        return {name: [fold_name(each) for each in (name, *self.aliases.get(name, ()))] for name in names}

    def score(self, cells: Sequence[str]) -> tuple[int, int]:
        """Count the required columns, and all the wanted columns, that this row would give as a header."""
        folded = {fold_name(cell) for cell in cells}
        matched = [name for name, spellings in self.spellings.items() if folded.intersection(spellings)]
        return sum(name in self.required for name in matched), len(matched)

    def header_index(self, rows: Sequence[Row]) -> int:
        """Return the index of the header in a file's first rows, which may begin with a title or notes."""
        scores = [self.score(row.cells) for row in rows]
        widths = [count_filled(row.cells) for row in rows]
        usual_width = max(set(widths) - {0} or {0}, key=lambda width: (widths.count(width), width))
        best = [index for index, score in enumerate(scores) if score == max(scores)]
        # A title such as "Text" can spell a wanted column too, but is narrower than the table.
        return next((index for index in best if widths[index] >= usual_width), best[0])

    def positions(self, header: Sequence[str], source: str, messages: list[str]) -> dict[str, int]:
        """Return each column's position: wanted columns under the caller's name, the rest under their own."""
        folded = [fold_name(cell) for cell in header]
        names: dict[int, str] = {}
        # Own names are matched before any alias, so that an alias never takes a column that another name means.
        for by_alias in (False, True):
            for name, spellings in self.spellings.items():
                tried = spellings[1:] if by_alias else spellings[:1]
                matches = [at for each in tried for at, cell in enumerate(folded) if cell == each and at not in names]
                if matches and name not in names.values():
                    names[_choose_column(name, list(dict.fromkeys(matches)), header, source, messages)] = name
        if missing := [name for name in self.required if name not in names.values()]:
            unclaimed = [cell for at, cell in enumerate(header) if at not in names]
            raise _missing_column_error(missing, header, unclaimed, source)
        taken = set(self.spellings)
        for at, cell in enumerate(header):
            if at not in names and cell.strip():
                names[at] = cell.strip() if cell.strip() not in taken else f"{cell.strip()} ({at + 1})"
                taken.add(names[at])
        return {name: at for at, name in sorted(names.items())}


def count_filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _choose_column(name: str, matches: list[int], header: Sequence[str], source: str, messages: list[str]) -> int:
    """Return the first of the positions that match `name`, and say so if there are others. Refuse a repeated name."""
    first, *others = matches
    if repeats := [at for at in others if fold_name(header[at]) == fold_name(header[first])]:
        raise EvenhandError(
            f"{source}: columns {first + 1} and {repeats[0] + 1} are both called '{header[first].strip()}'. "
            "Rename or remove one."
        )
    if others:
        messages.append(
            f"{source}: '{header[first].strip()}' is read as the {name} column, not '{header[others[0]].strip()}'. "
            f"To use another, name it '{name}'."
        )
    return first


def _is_misspelt(cell: str, name: str) -> bool:
    """Tell whether a header is a name with a slip of the finger, unlike "female_role" for male_role or "answer_id"."""
    typed, meant = fold_name(cell), fold_name(name)
    is_close = difflib.SequenceMatcher(None, typed, meant).ratio() >= 0.8 or sorted(typed) == sorted(meant)
    return is_close and abs(len(typed) - len(meant)) <= 1 and re.findall(r"\d", typed) == re.findall(r"\d", meant)


def _missing_column_error(
    missing: list[str], header: Sequence[str], unclaimed: Sequence[str], source: str
) -> MissingColumnError:
    """Name the missing columns. Suggest a rename only for what looks like a typing error in a column with no use."""
    present = [cell.strip()[:40] for cell in header if cell.strip()]
    fix = "Add or rename a column in the header row."
    if typo := next(((cell, name) for name in missing for cell in unclaimed if _is_misspelt(cell, name)), None):
        fix = f"If '{typo[0].strip()[:40]}' is meant, rename it to '{typo[1]}'."
    shown = ", ".join(map(repr, present[:20])) + (", ..." if len(present) > 20 else "")
    names = " or ".join(map(repr, missing))
    return MissingColumnError(f"{source} has no column {names}. Its columns are: {shown}. {fix}")
