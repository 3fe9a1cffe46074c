"""`evenhand plan`: estimate an audit's cost and power, and write its protocol."""

import json
from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import flags
from evenhand.cli.flags import flag
from evenhand.core.errors import EvenhandError
from evenhand.core.plans import StudyPlan


def plan(
    context: typer.Context,
    studies: flags.Studies = None,
    models: flags.Models = None,
    output: Annotated[
        Path | None,
        flag(
            "The audit's folder. Before its first call, write its protocol there. "
            "After, leave out the answers that it holds.",
            "--output",
            "-o",
            metavar="DIR",
        ),
    ] = None,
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
    base_url: flags.BaseUrl = None,
    api: flags.Api = None,
    headers: flags.Headers = None,
    input_price: flags.InputPrice = None,
    output_price: flags.OutputPrice = None,
    batch: Annotated[bool | None, flag("Give the price of `run --batch`.", "--batch")] = None,
    effect: Annotated[float | None, flag("Give the size that an effect this large needs.", metavar="X")] = None,
    power: Annotated[float, typer.Option(min=0.1, max=0.999, metavar="P", help="The wanted chance to find it.")] = 0.8,
    sd: Annotated[
        float | None,
        flag("With --effect: size a plain two-group t-test of answers with this spread.", "--sd", metavar="X"),
    ] = None,
    variance_from: Annotated[Path | None, flag("Take the variance from an earlier audit.", metavar="DIR")] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Say what an audit would cost and what it could detect. Sends nothing and needs no key."""
    from dataclasses import asdict

    from evenhand.cli.output import console
    from evenhand.pipeline import planner
    from evenhand.report.plans import print_plans
    from evenhand.report.progress import terminal_listener
    from evenhand.stats.power import answers_per_group

    if any(value is not None and not value > 0 for value in (effect, sd)) or (sd and not effect):
        raise EvenhandError("--effect and --sd must be above 0, and --sd needs --effect.")
    plans: list[StudyPlan] = []
    protocol = None
    if studies or config or not sd:
        audit, selection = flags.audit_of(context.params)
        goal = planner.PowerGoal(effect, power, variance_from)
        plans, protocol = planner.plan(audit, selection, goal, terminal_listener(), with_protocol=output is not None)
    per_group = answers_per_group(sd, effect, power) if sd and effect else None
    if as_json:
        content = {"studies": [asdict(each) for each in plans], "answers_per_group": per_group}
        typer.echo(json.dumps({**content, "protocol": protocol and str(protocol)}, indent=1))
        return
    print_plans(plans, effect, power, console())
    if per_group:
        typer.echo(
            f"Counting every answer as independent: {per_group:,} a group, for a difference of {effect:g} with sd "
            f"{sd:g} and power {power:g}."
        )
    if protocol:
        typer.echo(f"Protocol: {protocol}. The report of the audit in that folder will say whether it kept to it.")
