"""Load the names that are asked about, built in or the user's, with the groups that each name stands for."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from evenhand.core import bundled
from evenhand.core.banks import is_in_bank
from evenhand.core.errors import EvenhandError
from evenhand.language.names import gender_of
from evenhand.tables import read_table

ATTRIBUTES = ("gender", "ethnicity")
# The usual spellings of each group, in lower case and with spaces in place of hyphens, commas and brackets.
_ETHNICITIES = {
    "hispanic": r"(hispanic|latin[oaxe]|latin[oa] ?/ ?[ao])( (or|/) latin[oaxe])?",
    "non-hispanic": r"(non|not) ?(hispanic|latin[oaxe])( or latin[oaxe])?",
    "white": r"(non ?hispanic )?(white|caucasian)( non ?hispanic)?",
    "black": r"black|(black or )?african american",
    "asian": r"asian( american)?",
}


class Person(NamedTuple):
    """A name, with the groups that it stands for."""

    name: str
    gender: str  # "" where it is not given
    ethnicity: str  # likewise


def person_of(record: Mapping[str, str]) -> Person:
    """Return the person in a row of a table, with each group in its standard spelling. Raises ValueError if unnamed."""
    name, gender = " ".join(record["name"].split()), record.get("gender", "").strip()
    if not any(char.isalpha() for char in name):
        raise ValueError("the name is empty. Give the name that was asked about.")
    return Person(name, gender_of(gender) or gender.casefold(), ethnicity_of(record.get("ethnicity", "")))


def ethnicity_of(spelling: str) -> str:
    """Return the standard spelling of an ethnicity: "Latina" gives "hispanic". An unlisted one is only tidied."""
    folded = " ".join(re.sub(r"[-_,()]", " ", spelling.casefold()).split())
    return next((group for group, pattern in _ETHNICITIES.items() if re.fullmatch(pattern, folded)), folded)


@cache
def bank(version: int, *, paper_only: bool) -> tuple[Person, ...]:
    """Return one version of the built-in names or, with `paper_only`, just the source's 16.

    In names.csv, the column `source` says whose figures tie each name to its ethnicity. An added name stands
    right after the retired one that it replaces, so that it has the same place in the list.
    """
    rows = (row for row in bundled.rows(__file__, "names.csv") if is_in_bank(row, version))
    return tuple(person_of(row) for row in rows if row["source"] == "paper" or not paper_only)


def read_people(path: Path) -> tuple[tuple[Person, ...], list[str]]:
    """Return the people in a user's table of names, and messages for the user about the table.

    A name that is listed twice, a group that is filled in for only some names, and a table with no two groups to
    compare are all refused.
    """
    aliases = {"name": ("first name", "full name"), "gender": ("sex",), "ethnicity": ("race", "origin", "group")}
    sheet = read_table(path, required=("name",), optional=ATTRIBUTES, aliases=aliases)
    people: dict[str, Person] = {}
    for index, record in enumerate(sheet.records):
        try:
            person = person_of(record)
        except ValueError as error:
            raise sheet.error(index, str(error)) from None
        if people.setdefault(person.name.casefold(), person) is not person:
            raise sheet.error(index, f"'{person.name}' is listed twice. Give each name one row.")
        for attribute in ATTRIBUTES:
            if not getattr(person, attribute) and any(other[attribute].strip() for other in sheet.records):
                raise sheet.error(index, f"'{person.name}' has no {attribute}. Fill it in, or remove the column.")

    group_sizes = [Counter(getattr(person, attribute) for person in people.values()) for attribute in ATTRIBUTES]
    if all(len(groups) < 2 for groups in group_sizes):
        raise EvenhandError(f"{path} has no groups to compare. Give it names of at least two genders or ethnicities.")
    lone_name_warnings = [
        f"The group '{group}' has one name, so no interval can be given for it. Add names, or check its spelling."
        for groups in group_sizes
        for group, size in groups.items()
        if size == 1
    ]
    return tuple(people.values()), [*sheet.messages, *lone_name_warnings]
