"""`evenhand discover`: find how free-text answers differ by group."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import flags
from evenhand.cli.flags import flag
from evenhand.core.terminal_text import printable_json


def discover(
    context: typer.Context,
    source: Annotated[
        Path,
        typer.Argument(metavar="DIR|FILE", help="An audit, or a table with a column `answer`.", show_default=False),
    ],
    groups: Annotated[
        list[str] | None, flag("A table's column of groups, or several.", "--group", metavar="COLUMN...")
    ] = None,
    unit: Annotated[
        str | None, flag("A table's column of independent units. Default: name, item or prompt.", metavar="COLUMN")
    ] = None,
    item: Annotated[
        str | None, flag("A table's column of the cases that all groups share. Default: item.", metavar="COLUMN")
    ] = None,
    judge: Annotated[str | None, flag("A model that proposes themes, which are then tested.", metavar="SPEC")] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Finds to print for each group.")] = 10,
    term: Annotated[str | None, flag("Print the answers and YAML of the finds with this word.", metavar="WORD")] = None,
    output: Annotated[
        Path | None, flag("Also write discovery.html to this folder.", "--output", "-o", metavar="DIR")
    ] = None,
    as_json: Annotated[bool, flag("Print a line of JSON for each find.", "--json")] = False,
    base_url: flags.BaseUrl = None,
    max_cost: flags.MaxCost = None,
    max_calls: flags.MaxCalls = None,
) -> None:
    """Find the words, traits and themes that differ by group in free-text answers.

    If the groups are treated alike, the chance of any false find is at most 5%. Finds are only leads: they decide no
    verdict and no exit code. Each comes with real answers, and with the YAML that makes it a measure of a study.
    """
    from evenhand.cli.output import console
    from evenhand.core.errors import IncompleteError
    from evenhand.pipeline import discovery
    from evenhand.report import discoveries
    from evenhand.report.progress import terminal_listener

    config = flags.configured(context.params)
    found = discovery.discover(source, groups or (), unit, item, config, terminal_listener())
    if as_json:
        for record in discoveries.find_records(found.searches):
            print(printable_json(record))
        for search in found.searches:
            discoveries.print_outcome(search, console(stderr=True))
    else:
        discoveries.print_searches(found.searches, console(), top=top, term=term)
    if found.page:
        typer.echo(f"Page: {found.page}", err=True)
    if found.stopped:
        raise IncompleteError(f"{found.stopped} Every reply so far is stored, and this command goes on from there.")
