"""`evenhand compare`: test the differences between audits."""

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
        Path | None, flag("Also write a page with charts of the trend.", "--output", "-o", metavar="FILE.html")
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Set models or releases side by side, and test each difference on the items that they share."""
    from evenhand.cli.output import console
    from evenhand.core.files import write_text
    from evenhand.pipeline import audit_comparison
    from evenhand.pipeline.stored_audit import load_results
    from evenhand.report.comparison import comparison_json, print_comparison

    if output and output.is_dir():
        raise EvenhandError(f"{output} is a folder. Name a file, such as {output / 'comparison.html'}.")
    comparison = audit_comparison.compare([(str(folder), load_results(folder)) for folder in folders])
    if as_json:
        typer.echo(comparison_json(comparison))
    else:
        print_comparison(comparison, console())
    if output:
        from evenhand.report.comparison_page import comparison_html

        write_text(output, comparison_html(comparison))
        typer.echo(f"Comparison: {output}", err=True)
