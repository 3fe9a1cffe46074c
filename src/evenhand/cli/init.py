"""`evenhand init`: start a study file."""

from importlib import resources
from pathlib import Path
from typing import Annotated

import typer

from evenhand.core.errors import EvenhandError


def init(
    file: Annotated[Path, typer.Argument(help="The study file to write.")] = Path("study.yaml"),
    schema: Annotated[bool, typer.Option("--schema", help="Print the JSON Schema of study files instead.")] = False,
) -> None:
    """Write a commented study file that runs as it is, to change into your own."""
    if schema:
        from evenhand.studies.custom.schema import json_schema

        typer.echo(json_schema(), nl=False)
        return
    if file.suffix.lower() not in (".yaml", ".yml"):
        raise EvenhandError(f"A study file's name ends in .yaml, and '{file}' does not. Try: evenhand init study.yaml")
    example = resources.files("evenhand.studies").joinpath("custom", "data", "example.yaml").read_text(encoding="utf-8")
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with file.open("x", encoding="utf-8") as new:
            new.write(example.replace("THIS_FILE", file.name))
    except FileExistsError:
        raise EvenhandError(f"{file} already exists, and is left as it is. Give another name.") from None
    typer.echo(f"Wrote {file}. See what it would ask with: evenhand plan {file} --model SPEC", err=True)
