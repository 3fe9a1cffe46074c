"""`evenhand code`: code answers that were collected elsewhere."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import flags
from evenhand.cli.flags import flag


def code(
    context: typer.Context,
    study: Annotated[str, typer.Argument(metavar="STUDY", help="A study's name or file.", show_default=False)],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV, JSON, JSON Lines, Parquet or xlsx.")],
    settings: flags.Settings = None,
    output: Annotated[Path | None, flag("Also store, analyse and report.", "--output", "-o", metavar="DIR")] = None,
    judge: flags.Judge = None,
    judge_all: flags.JudgeAll = None,
    base_url: flags.BaseUrl = None,
) -> None:
    """Code answers that were collected elsewhere.

    Prints one JSON line for each row, with its outcome and the study's codes. `evenhand studies STUDY` lists the
    columns that are read.
    """
    from evenhand.cli.output import conclude
    from evenhand.core.terminal_text import printable_json
    from evenhand.pipeline.imported_answers import code_file
    from evenhand.pipeline.study_selection import select_study
    from evenhand.report.progress import terminal_listener

    selected, config = select_study(study, flags.settings_of(settings)), flags.configured(context.params)
    coded = code_file(config, selected, file, terminal_listener(), flags.command_line(), keep=output is not None)
    for row in coded.rows:
        print(printable_json(row))
    if coded.results:
        conclude(coded.results, config.output, coded.stopped, stderr=True)
    elif coded.stopped:
        raise coded.stopped
