"""`evenhand studies`: list the studies and their options."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from evenhand.core.study import Study


def studies(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[STUDY]...", help="Default: all.", show_default=False)
    ] = None,
) -> None:
    """List the studies, with each one's options and margins."""
    from evenhand import studies as catalogue
    from evenhand.pipeline.study_selection import select_studies

    chosen = select_studies([(name, {}) for name in names or catalogue.names()], {})
    typer.echo("\n\n".join(_describe(selected.study) for selected in chosen))


def _describe(study: Study[Any]) -> str:
    """Return a study's title, question, options, margins and columns, as text for the terminal."""
    from evenhand.core.study import Study

    lines = [f"{study.name}: {study.about.title}", _wrapped(study.about.question, 2)]
    defaults = study.options.model_dump(mode="json")
    for name, field in study.options_type.model_fields.items():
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
