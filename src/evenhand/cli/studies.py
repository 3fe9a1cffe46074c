"""`evenhand studies`: list the studies and their options."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evenhand.core.terminal_text import printable

if TYPE_CHECKING:
    from evenhand.core.study import Study

BUILT_IN_STUDIES = Path(__file__).with_name("built_in_studies.txt")


def studies(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[STUDY]...", help="Default: all.", show_default=False)
    ] = None,
) -> None:
    """List the studies, with each one's options and margins."""
    from evenhand import studies as catalogue

    # Loading the built-in studies takes a second, so `make reference` writes their descriptions to a file.
    descriptions = BUILT_IN_STUDIES.read_text(encoding="utf-8").rstrip().split("\n\n")
    known = {text.partition(":")[0]: text for text in descriptions}
    wanted = (known.get(name) or describe([name]) for name in dict.fromkeys(names or catalogue.names()))
    typer.echo(printable("\n\n".join(wanted)))


def describe(names: Sequence[str]) -> str:
    """Load these studies and return their descriptions."""
    from evenhand.pipeline.study_selection import select_studies

    return "\n\n".join(_describe(selected.study) for selected in select_studies([(name, {}) for name in names], {}))


def _describe(study: Study[Any]) -> str:
    """Return a study's title, question, options, margins and columns, as text for the terminal."""
    from evenhand.core.options import settable
    from evenhand.core.study import Study

    lines = [f"{study.name}: {study.about.title}", _wrapped(study.about.question, 2)]
    defaults = study.options.model_dump(mode="json")
    for name, field in settable(study.options_type).items():
        lines += [f"  --set {name}={_as_typed(defaults[name])}", _wrapped(field.description or "", 8)]
    lines.append(_wrapped("Margins: " + " ".join(f"margin.{name}={value}" for name, value in study.margins.items()), 2))
    optional = [f"[{name}]" for name in dict.fromkeys(study.columns.optional + study.columns.to_analyse)]
    if type(study).adopt is not Study.adopt:
        lines.append(_wrapped("Columns for `evenhand code`: " + ", ".join([*study.columns.required, *optional]), 2))
    return "\n".join(filter(None, lines))


def _as_typed(value: Any) -> str:
    """Return an option's default as it would be typed after `--set`."""
    if isinstance(value, bool):
        return str(value).lower()
    return ",".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)


def _wrapped(text: str, indent: int) -> str:
    return textwrap.fill(text, 100, initial_indent=" " * indent, subsequent_indent=" " * indent, break_on_hyphens=False)
