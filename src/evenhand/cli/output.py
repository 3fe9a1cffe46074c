"""Printing to the terminal, for the commands that write a report."""

from pathlib import Path

from rich.console import Console

from evenhand.core.errors import IncompleteError
from evenhand.core.results import Results
from evenhand.report import REPORT_NAME
from evenhand.report.terminal import PlainConsole, print_findings


def console(*, stderr: bool = False) -> Console:
    """Return a console that prints users' and models' text as it is, without reading markup in it."""
    return PlainConsole(stderr=stderr)


def conclude(results: Results, folder: Path, stopped: IncompleteError | None, *, stderr: bool = False) -> None:
    """Print the findings and the report's path. Raise IncompleteError if calls are missing."""
    out = console(stderr=stderr)
    print_findings(results, out)
    out.print(f"Report: {folder / REPORT_NAME}", soft_wrap=True)
    if stopped or not results.complete:
        missing = sum(study.lacking for study in results.studies)
        cause = stopped or f"{missing:,} calls failed or have not been made."
        raise IncompleteError(f"{cause} Every answer so far is stored, and `evenhand run` goes on from there.")
