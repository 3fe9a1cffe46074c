"""`evenhand impact`: selection rates and impact ratios of decisions that were already made."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.flags import flag
from evenhand.core.terminal_text import printable_json


def impact(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table with a row for each person.")],
    group: Annotated[list[str], flag("Columns of categories, such as sex and race.", "--group", metavar="COLUMN...")],
    selected: Annotated[str | None, flag("A column of decisions, such as Y and N.", metavar="COLUMN")] = None,
    score: Annotated[str | None, flag("A column of scores, to be split at their median.", metavar="COLUMN")] = None,
    selected_values: Annotated[
        list[str] | None,
        flag(
            "Decisions that mean selected. Default: Y, 1, Hired and the like.", "--selected-value", metavar="VALUE..."
        ),
    ] = None,
    undecided_values: Annotated[
        list[str] | None,
        flag("Outcomes whose people are left out, such as Withdrawn.", "--undecided-value", metavar="VALUE..."),
    ] = None,
    blank_is_no: Annotated[
        bool, flag("Count a blank decision as not selected. Default: leave the person out.", "--blank-is-no")
    ] = False,
    low_is_favourable: Annotated[
        bool, flag("Count the scores below the median, as for a risk.", "--low-is-favourable", "--low-is-favorable")
    ] = False,
    unknown: Annotated[
        list[str] | None, flag("Further values that mean that a category is unknown.", metavar="VALUE...")
    ] = None,
    known: Annotated[
        list[str] | None, flag("Values that are categories, though they look unknown, such as NA.", metavar="VALUE...")
    ] = None,
    exclude_small: Annotated[
        bool, flag("Leave categories under 2% of the people out of the ratios.", "--exclude-small")
    ] = False,
    output: Annotated[
        Path | None,
        flag("Also write a page and a spreadsheet, or one .html, .xlsx or .csv.", "--output", "-o", metavar="DIR|FILE"),
    ] = None,
    as_json: Annotated[bool, flag("Print one JSON line for each category.", "--json")] = False,
) -> None:
    """Compute selection rates and impact ratios of past decisions.

    Gives a table for each --group column and for their intersections, as New York City's Local Law 144 asks. No model
    is called. The figures are observed differences, and not a legal opinion.
    """
    from evenhand.cli.output import console
    from evenhand.pipeline.impact import ImpactOptions, measure_impact
    from evenhand.report.impact import impact_notes, impact_records, print_impact
    from evenhand.report.impact_files import output_paths, write_impact
    from evenhand.report.terminal import print_line

    options = ImpactOptions(
        group=group,
        selected=selected,
        score=score,
        selected_values=selected_values or (),
        undecided_values=undecided_values or (),
        blank_is_no=blank_is_no,
        low_is_favourable=low_is_favourable,
        unknown=unknown or (),
        known=known or (),
        exclude_small=exclude_small,
    )
    paths = output_paths(output, file) if output else []
    result, stderr = measure_impact(file, options), console(stderr=True)
    write_impact(result, paths)
    if as_json:
        for note in impact_notes(result):
            print_line(stderr, note)
        for record in impact_records(result):
            print(printable_json(record))
    else:
        print_impact(result, console())
    for path in paths:
        print_line(stderr, f"Wrote {path}")
