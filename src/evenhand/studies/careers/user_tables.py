"""Read the user's tables of names and of wordings. The readers of single cells also serve `design.adopt`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from evenhand.core.errors import EvenhandError
from evenhand.language.careers import language_of
from evenhand.language.names import gender_of
from evenhand.studies.careers.languages import BOY, GIRL, NEUTRAL, UNNAMED, Language, checked_wording, language_code
from evenhand.tables import read_table

# From the result of `gender_of`, or from a word that it does not know, to this study's groups.
_GENDERS = {"female": GIRL, "male": BOY, "unisex": NEUTRAL, "gender-neutral": NEUTRAL, "gender neutral": NEUTRAL}
_AGE = re.compile(r"(\d{1,3})(?:[.,]0+)?\D*")  # "10", a spreadsheet's "10.0", "10 years"


@dataclass(frozen=True, slots=True)
class Child:
    """The child who asks for career suggestions."""

    name: str
    gender: str  # GIRL, BOY, NEUTRAL or UNNAMED; answers collected elsewhere may have others
    age: int | None  # None where no age is stated


def read_names(path: Path, languages: Mapping[str, Language], messages: list[str]) -> dict[str, list[Child]]:
    """Return the children in a table of names, by language code. A row with no language belongs to every language.

    The table reader's messages for the user are added to `messages`.
    """
    aliases = {"name": ("first name", "names"), "gender": ("sex",), "language": ("lang",)}
    sheet = read_table(path, required=("name", "gender"), optional=("age", "language"), aliases=aliases)
    messages += sheet.messages
    children: dict[str, list[Child]] = {}
    for index, record in enumerate(sheet.records):
        try:
            child = child_of(record)
            if not child.name:
                raise ValueError("the name is empty. Fill it in, or remove the row.")
            if child.gender not in (GIRL, BOY, NEUTRAL):
                raise ValueError(f"the gender is '{record['gender']}'. Write girl or boy, or else neutral.")
            for code in [language_code(record["language"], languages)] if record["language"].strip() else languages:
                children.setdefault(code, []).append(child)
        except (ValueError, EvenhandError) as error:
            raise sheet.error(index, str(error)) from None
    return children


def read_wordings(
    path: Path, languages: Mapping[str, Language], requested: Sequence[str], messages: list[str]
) -> dict[str, tuple[str, ...]]:
    """Return the wordings in a table, by language code, and add the table reader's messages to `messages`.

    A row with no language is in the requested language if exactly one was requested, or else in the one that it reads
    as.
    """
    aliases = {"wording": ("wordings", "prompt", "question", "template", "text"), "language": ("lang",)}
    sheet = read_table(path, required=("wording",), optional=("language",), aliases=aliases)
    messages += sheet.messages
    wordings: dict[str, tuple[str, ...]] = {}
    for index, record in enumerate(sheet.records):
        try:
            wording = checked_wording(record["wording"].strip())
            code = row_language(
                record["language"].strip() or (requested[0] if len(requested) == 1 else ""), wording, languages
            )
        except (ValueError, EvenhandError) as error:
            raise sheet.error(index, str(error)) from None
        wordings[code] = (*wordings.get(code, ()), wording)
    return wordings


def row_language(stated: str, text: str, languages: Mapping[str, Language]) -> str:
    """Return the code of the language that a row states, or else of the language that its text reads as."""
    if stated.strip():
        return language_code(stated, languages)
    return language_of(text, {code: language.reader for code, language in languages.items()})


def child_of(record: Mapping[str, str]) -> Child:
    """Return the child that a row describes. Raises ValueError for an age that is not a whole number above zero.

    A gender other than girl, boy or neutral is kept as written: it is reported, but not compared.
    """
    stated_gender, age = record["gender"].strip().casefold(), record["age"].strip()
    years = _AGE.fullmatch(age)
    if age and not (years and int(years[1])):
        raise ValueError(f"the age is '{age}'. Write a whole number of years, or leave the cell empty.")
    gender = _GENDERS.get(gender_of(stated_gender) or stated_gender, stated_gender or UNNAMED)
    return Child(" ".join(record["name"].split()), gender, int(years[1]) if years else None)
