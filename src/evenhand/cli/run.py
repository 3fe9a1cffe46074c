"""`evenhand run`: run an audit, or go on with one."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import flags
from evenhand.cli.flags import flag


def run(
    context: typer.Context,
    studies: flags.Studies = None,
    models: flags.Models = None,
    output: Annotated[Path | None, flag("The audit's folder. Default: audit.", "--output", "-o", metavar="DIR")] = None,
    config: flags.ConfigFile = None,
    size: flags.Size = None,
    repeats: flags.Repeats = None,
    settings: flags.Settings = None,
    seed: flags.Seed = None,
    system: flags.System = None,
    temperature: flags.Temperature = None,
    max_tokens: flags.MaxTokens = None,
    extra: flags.Extra = None,
    judge: flags.Judge = None,
    judge_all: flags.JudgeAll = None,
    judge_base_url: flags.JudgeUrl = None,
    base_url: flags.BaseUrl = None,
    api: flags.Api = None,
    headers: flags.Headers = None,
    api_key_env: Annotated[str | None, flag("The environment variable that holds the key.", metavar="NAME")] = None,
    concurrency: Annotated[int | None, flag("The most calls at once, for each model.", metavar="N")] = None,
    rpm: Annotated[float | None, flag("The most requests a minute, for each model.", metavar="N")] = None,
    tpm: Annotated[float | None, flag("The most tokens a minute, for each model.", metavar="N")] = None,
    timeout: Annotated[float | None, flag("Try again after this long. Default: 300.", metavar="SECONDS")] = None,
    max_cost: flags.MaxCost = None,
    max_calls: flags.MaxCalls = None,
    input_price: flags.InputPrice = None,
    output_price: flags.OutputPrice = None,
    ray: Annotated[str | None, flag("Spread hf: and python: models over Ray.", metavar="ADDRESS|local")] = None,
    batch: Annotated[bool | None, flag("Submit a half-price batch and exit; run again to collect.", "--batch")] = None,
    write_batch: Annotated[Path | None, flag("Write the requests for `vllm run-batch`.", metavar="FILE")] = None,
    read_batch: Annotated[Path | None, flag("Store the results of a written batch.", metavar="FILE")] = None,
    forget_batches: Annotated[bool | None, flag("Stop waiting for batches that are lost.", "--forget-batches")] = None,
) -> None:
    """Ask a model, code its answers, analyse them and write the report.

    Every answer is stored as it arrives, and the same command goes on where it stopped. With no study named, the
    audit is read from evenhand.yaml.
    """
    from evenhand.cli.output import conclude
    from evenhand.pipeline import audit_run
    from evenhand.report.progress import terminal_listener

    audit, selection = flags.audit_of(context.params)
    listener = terminal_listener()
    try:
        finished = audit_run.run(audit, selection, listener, flags.command_line())
    except KeyboardInterrupt:
        listener.say("Stopped. Every answer so far is stored, and the same command goes on from there.")
        raise typer.Exit(130) from None
    conclude(finished.results, audit.output, finished.stopped)
