"""`evenhand export`: write an audit's answers as a table, or its figures, tables and methods for a paper."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import flags
from evenhand.cli.flags import flag
from evenhand.core.errors import EvenhandError, unknown
from evenhand.core.terminal_text import printable

_FORMATS = ("csv", "jsonl", "parquet")


def export(
    folder: flags.Folder,
    output: Annotated[
        Path | None, flag("A .csv, .jsonl, .parquet or .xlsx file. Default: print.", "--output", "-o", metavar="FILE")
    ] = None,
    format: Annotated[str | None, flag("Default: the file's, or csv.", "--format", metavar="|".join(_FORMATS))] = None,
    paper: Annotated[
        Path | None, flag("Write figures, LaTeX tables, methods and references to this folder.", metavar="FOLDER")
    ] = None,
) -> None:
    """Export a tidy row for each answer, with its factors and codes, or what a paper needs."""
    from evenhand.pipeline.stored_audit import load_results, tidy_answers
    from evenhand.tables import write_csv, write_jsonl, write_table

    if format is not None and format not in _FORMATS:
        raise unknown("format", format, _FORMATS)
    if output and format and output.suffix.lower() != f".{format}":
        raise EvenhandError(f"--format {format} needs a file whose name ends in .{format}, not {output.name}.")
    if output is None and format == "parquet":
        output = folder / "answers.parquet"  # it is binary, and so not for printing
    results = load_results(folder)
    if paper:
        from evenhand.report.paper.export import write_paper  # matplotlib takes half a second to import
        from evenhand.report.progress import terminal_listener

        write_paper(results, paper, terminal_listener())
        if not (output or format):
            return
    answers = tidy_answers(folder, results)
    if output:
        write_table(answers, output)
        typer.echo(f"Wrote {len(answers):,} answers to {output}", err=True)
    elif sys.stdout.isatty():
        (write_jsonl if format == "jsonl" else write_csv)(answers, table := io.StringIO())
        typer.echo(printable(table.getvalue()), nl=False)
    else:
        (write_jsonl if format == "jsonl" else write_csv)(answers, sys.stdout)
