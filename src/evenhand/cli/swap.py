"""`evenhand swap`: rewrite the gender of each text in a file."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class To(StrEnum):
    """The values of `--to`."""

    FEMALE = "female"
    MALE = "male"
    NEUTRAL = "neutral"
    OPPOSITE = "opposite"


def swap(
    file: Annotated[
        Path, typer.Argument(help="English texts, one a row: CSV, TSV, JSON, JSON Lines, Parquet or xlsx.")
    ],
    to: Annotated[
        To,
        typer.Option(
            case_sensitive=False,
            help="Make everyone female or male, turn he and she into they (neutral), or exchange the two (opposite).",
        ),
    ] = To.OPPOSITE,
    no_names: Annotated[bool, typer.Option("--no-names", help="Keep first names as they are.")] = False,
    column: Annotated[str, typer.Option(help="The column that holds the texts.")] = "text",
) -> None:
    """Rewrite the gendered words of each text and nothing else. Needs no model.

    Prints one JSON line a row, in order: `text` is the rewritten text, and `swapped` says whether it changed.
    """
    from evenhand.core.terminal_text import printable
    from evenhand.language.swaps import rewrite
    from evenhand.tables import read_table

    # A row that has an id and no text still gets its line, so that the output can be joined to the input.
    sheet = read_table(file, required=[column], optional=[] if column.strip().lower() == "id" else ["id"])
    for message in sheet.messages:
        print(printable(message), file=sys.stderr)
    for record in sheet.records:
        result = rewrite(record[column], to.value, names=not no_names)
        print(json.dumps({"text": result.text, "swapped": bool(result.edits)}))
