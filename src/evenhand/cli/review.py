"""`evenhand review`: have people check the coding."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import flags
from evenhand.cli.flags import flag
from evenhand.core.errors import EvenhandError


def review(
    folder: flags.Folder,
    sample: Annotated[int, typer.Option(min=1, metavar="N", help="Answers to draw for each study and model.")] = 200,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides which answers are drawn.")] = 0,
    output: Annotated[
        Path | None, flag("An .xlsx or .csv file. Default: DIR/review.xlsx.", "--output", "-o", metavar="FILE")
    ] = None,
    read: Annotated[
        list[Path] | None, flag("Read a filled-in sheet back; repeat for each rater.", metavar="FILE")
    ] = None,
    rater: Annotated[list[str] | None, flag("Whose sheet it is. Default: the file's name.", metavar="NAME")] = None,
) -> None:
    """Have people check the coding: draw a blind sample, then read their labels back.

    The sheet hides group, model and automatic code. Once it is read back, the report gives agreement and error by
    group, and corrects the headline findings for the coder's errors.
    """
    from evenhand.cli.output import conclude
    from evenhand.pipeline.audit_run import redraw
    from evenhand.pipeline.config import Config
    from evenhand.pipeline.review_sheets import SHEET_NAME, draw_sample, read_labels
    from evenhand.report.progress import terminal_listener

    listener = terminal_listener()
    if not read:
        sheet = output or folder / SHEET_NAME
        rows = draw_sample(folder, sheet, sample, seed)
        listener.say(
            f"Fill in the column `label` of these {rows:,} rows, then: evenhand review {folder} --read {sheet}"
        )
        typer.echo(sheet)
        return
    if rater and len(rater) != len(read):
        raise EvenhandError("Give one --rater for each --read, in the same order.")
    for message in read_labels(folder, list(zip(rater or [path.stem for path in read], read, strict=True))):
        listener.say(message)
    finished = redraw(Config(output=folder), {}, listener)
    conclude(finished.results, folder, finished.stopped)
