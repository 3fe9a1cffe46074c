"""`evenhand report`: recode an audit's stored answers and write its report again."""

import typer

from evenhand.cli import flags


def report(
    context: typer.Context,
    output: flags.Folder,
    settings: flags.Settings = None,
    judge: flags.Judge = None,
    judge_all: flags.JudgeAll = None,
    base_url: flags.BaseUrl = None,
    max_cost: flags.MaxCost = None,
    max_calls: flags.MaxCalls = None,
) -> None:
    """Recode and redraw an audit from its stored answers.

    The audited model is not asked again. --set changes margins and how answers are read, such as the scorer, and
    --judge adds a judge ('none' removes it). These changes are kept.
    """
    from evenhand.cli.output import conclude
    from evenhand.pipeline.audit_run import redraw
    from evenhand.report.progress import terminal_listener

    finished = redraw(flags.configured(context.params), flags.settings_of(settings), terminal_listener())
    conclude(finished.results, output, finished.stopped)
