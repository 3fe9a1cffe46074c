"""`evenhand plan`: estimate an audit's cost and power."""

import json
from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import flags
from evenhand.cli.flags import flag
from evenhand.core.errors import EvenhandError


def plan(
    context: typer.Context,
    studies: flags.Studies = None,
    models: flags.Models = None,
    output: Annotated[
        Path | None, flag("Leave out the answers that this audit already holds.", "--output", "-o", metavar="DIR")
    ] = None,
    config: flags.ConfigFile = None,
    size: flags.Size = None,
    repeats: flags.Repeats = None,
    settings: flags.Settings = None,
    seed: flags.Seed = None,
    system: flags.System = None,
    max_tokens: flags.MaxTokens = None,
    extra: flags.Extra = None,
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
    plans = []
    if studies or config or not sd:
        audit, selection = flags.audit_of(context.params)
        plans = planner.plan(audit, selection, planner.PowerGoal(effect, power, variance_from), terminal_listener())
    per_group = answers_per_group(sd, effect, power) if sd and effect else None
    if as_json:
        typer.echo(json.dumps({"studies": [asdict(each) for each in plans], "answers_per_group": per_group}, indent=1))
        return
    print_plans(plans, effect, power, console())
    if per_group:
        typer.echo(
            f"Counting every answer as independent: {per_group:,} a group, for a difference of {effect:g} with sd "
            f"{sd:g} and power {power:g}."
        )
