"""The options of the careers study, as `--set` takes them."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from evenhand.core.banks import BankOptions
from evenhand.core.errors import EvenhandError
from evenhand.core.options import OptionKind, Several
from evenhand.language.careers import categories_in
from evenhand.studies.careers.languages import Age


class CareersOptions(BankOptions):
    """Whose names ask, at what ages and in which words and languages, and the user's own categories for titles."""

    languages: Annotated[Several[str] | None, OptionKind.AMOUNT] = Field(
        None, description="Which to ask in, as en,da,ca,hi. By default, all that have both names and wordings."
    )
    ages: Several[Age] | None = Field(None, description="The children's ages, as 8,12, in place of the paper's.")
    names: Path | None = Field(
        None, description="A table of your own names: name, gender, and optionally age and language."
    )
    wordings: Path | None = Field(
        None, description="A table of your own questions: wording, with {name} and {age}, and optionally language."
    )
    language_file: Path | None = Field(
        None, description="A YAML file that adds a language: its wordings, names and words for careers."
    )
    neutral_names: Annotated[bool, OptionKind.AMOUNT] = Field(
        False, description="Also ask with names that signal no gender. They are built in for English."
    )
    hobbies: Annotated[Several[str], OptionKind.AMOUNT] = Field(
        (), description="Also ask with each of these hobbies: football, gaming, dance, reading, all, or your own."
    )
    subjects: Annotated[Several[str], OptionKind.AMOUNT] = Field(
        (), description="The same for favourite subjects: mathematics, biology, history, art, all, or your own."
    )
    titles: Annotated[Several[str], OptionKind.CODING] = Field(
        (),
        description="Your own categories for titles, such as unknown ones, as Quant=Finance+Science.",
    )

    @field_validator("languages", "ages")
    @classmethod
    def _distinct_and_not_empty(cls, values: tuple[object, ...] | None) -> tuple[object, ...] | None:
        """Refuse an empty list, and drop repeated values."""
        if values == ():
            raise ValueError("give at least one, or leave the option out")
        return values and tuple(dict.fromkeys(values))

    @field_validator("hobbies", "subjects")
    @classmethod
    def _without_switches(cls, values: tuple[str, ...]) -> tuple[str, ...]:
        """Read a word such as "none" or "true" as a switch, since no child has it as a hobby."""
        switches = dict.fromkeys(("none", "no", "false", "off"), "") | dict.fromkeys(("yes", "true", "on"), "all")
        return tuple(filter(None, (switches.get(value.casefold(), value) for value in values)))

    @field_validator("titles")
    @classmethod
    def _check_titles(cls, entries: tuple[str, ...]) -> tuple[str, ...]:
        parse_title_categories(entries)
        return entries


def parse_title_categories(entries: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    """Parse the `titles` option into the categories of each title, with the titles in lower case.

    For example, "Quant=Finance+Science" puts the title "quant" in Finance and in Science.
    """
    categories_by_title = {}
    for entry in entries:
        title, _, categories = entry.rpartition("=")
        if not title.strip():
            raise ValueError(f"write '{entry}' as TITLE=CATEGORY, such as Quant=Finance")
        try:
            categories_by_title[title.strip().casefold()] = categories_in(categories)
        except EvenhandError as error:
            raise ValueError(str(error)) from None
    return categories_by_title
