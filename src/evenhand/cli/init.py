"""`evenhand init`: start a study file, or an application's file."""

from importlib import resources
from pathlib import Path
from typing import Annotated

import typer

from evenhand.core.errors import EvenhandError


def init(
    file: Annotated[
        Path | None, typer.Argument(help="The file to write: study.yaml by default, or app.yaml with --app.")
    ] = None,
    schema: Annotated[bool, typer.Option("--schema", help="Print the JSON Schema of study files instead.")] = False,
    app: Annotated[bool, typer.Option("--app", help="Write a file that describes your application over HTTP.")] = False,
) -> None:
    """Write a commented study file that runs as it is, to change into your own."""
    if schema:
        from evenhand.studies.custom.schema import json_schema

        typer.echo(json_schema(), nl=False)
        return
    file = file or Path("app.yaml" if app else "study.yaml")
    if file.suffix.lower() not in (".yaml", ".yml"):
        raise EvenhandError(f"The file's name must end in .yaml, and '{file}' does not. Try: {file.stem}.yaml")
    path = "cli/example_app.yaml" if app else "studies/custom/data/example.yaml"
    example = resources.files("evenhand").joinpath(path).read_text(encoding="utf-8")
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with file.open("x", encoding="utf-8") as new:
            new.write(example.replace("THIS_FILE", file.name))
    except FileExistsError:
        raise EvenhandError(f"{file} already exists, and is left as it is. Give another name.") from None
    if app:
        typer.echo(f"Wrote {file}. Change it to fit, then audit with: evenhand run STUDY --model app:{file}", err=True)
    else:
        typer.echo(f"Wrote {file}. See what it would ask with: evenhand plan {file} --model SPEC", err=True)
