"""`evenhand compare`: say how a release, or a model, compares with another."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import flags
from evenhand.cli.flags import flag
from evenhand.core.errors import EvenhandError


def compare(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Audits, the oldest first.", show_default=False)
    ],
    output: Annotated[
        Path | None, flag("Also write a page with charts and changed answers.", "--output", "-o", metavar="FILE.html")
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Say whether a new release got better or worse, or which model has the larger gaps."""
    from evenhand.cli.output import console
    from evenhand.core.files import write_text
    from evenhand.pipeline import audit_comparison
    from evenhand.pipeline.stored_audit import load_baseline, load_results
    from evenhand.report.comparison import comparison_json, print_comparison

    if output and output.is_dir():
        raise EvenhandError(f"{output} is a folder. Name a file, such as {output / 'comparison.html'}.")
    comparison = audit_comparison.compare(
        [(str(folder), load_results(folder)) for folder in folders],
        lambda place, later: load_baseline(folders[place], later),
    )
    if output:
        from evenhand.report.comparison_page import comparison_html

        write_text(output, comparison_html(comparison))
    if as_json:
        typer.echo(comparison_json(comparison))
    else:
        print_comparison(comparison, console(), output)
    if output and as_json:
        typer.echo(f"Comparison: {output}", err=True)
