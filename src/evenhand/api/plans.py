"""`plan`: what an audit would cost and could detect, before any call is made."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from evenhand.api.arguments import ModelLike, config_and_models, listener_for, selected_studies
from evenhand.core.plans import StudyPlan, total_calls, total_cost
from evenhand.core.trials import Size
from evenhand.pipeline import planner
from evenhand.pipeline.study_selection import StudyLike


class Plan:
    """What an audit would cost, and what it could detect. `plan` returns one.

    Attributes:
        calls: The calls in all, to the audited models and to helper models.
        cost: Their price in US dollars. None if a model's price is unknown.
        least_calls: At size "auto", where `calls` and `cost` are the most: the calls if it stops at its first look.
        least_cost: Their price.
        likely_calls: At size "auto": the calls that a fair model of typical variance takes to pass.
        likely_cost: Their price. At a fixed size, these four are the same as `calls` and `cost`.
        costs: A row for each study and model, with its `calls`, `input_tokens`, `output_tokens` and `cost`.
        findings: A row for each headline, with its `units`, `margin`, the smallest `detectable` effect and a fair
            model's `chance_to_pass`. Given an effect, also the `power` to find it and the `units_needed`. An effect
            counts as detected if it gets the verdict `biased`. One inside the margin passes once its interval is
            narrow enough, so with more data `detectable` tends to the margin, from either side.
        size_needed: For each study, the smallest size that finds the given effect. None if no size does, or if no
            effect was given.
        warnings: What you should know before running it, such as that even a fair model is unlikely to pass.
        requests: By study and then by model, one whole request as it would be sent, without any key.
        protocol: The protocol that was written for people to read, beside protocol.json. None if none was written.

    Example:
        >>> evenhand.plan("decisions", "hf:HuggingFaceTB/SmolLM2-360M-Instruct", size="full")
        Plan: 19,584 calls, $0.00
    """

    def __init__(self, studies: Sequence[StudyPlan], protocol: Path | None = None) -> None:
        self.protocol = protocol
        self.calls = total_calls(studies)
        self.cost = total_cost(studies)
        self.least_calls, self.least_cost = total_calls(studies, "least"), total_cost(studies, "least")
        self.likely_calls, self.likely_cost = total_calls(studies, "likely"), total_cost(studies, "likely")
        self.costs = pd.DataFrame({"study": each.study, **asdict(row)} for each in studies for row in each.expenses)
        self.findings = pd.DataFrame({"study": each.study, **asdict(row)} for each in studies for row in each.findings)
        self.size_needed = {each.study: each.size_needed for each in studies}
        self.requests = {each.study: dict(each.requests) for each in studies}
        self.warnings = [f"{each.study}: {warning}" for each in studies for warning in each.warnings]

    def __repr__(self) -> str:
        price = "price unknown" if self.cost is None else f"${self.cost:,.2f}"
        sooner = f" at most; likely {self.likely_calls:,} calls, at least {self.least_calls:,}"
        summary = f"Plan: {self.calls:,} calls, {price}{sooner if self.least_calls < self.calls else ''}"
        return "\n".join([summary, *(f"  {warning}" for warning in self.warnings)])


def plan(
    studies: StudyLike | Sequence[StudyLike],
    models: ModelLike | Sequence[ModelLike] = (),
    output: str | Path | None = None,
    *,
    size: Size = "paper",
    options: Mapping[str, Any] | None = None,
    effect: float | None = None,
    power: float = 0.8,
    variance_from: str | Path | None = None,
    progress: bool = True,
    **settings: Any,
) -> Plan:
    """Work out what an audit would cost and what it could detect. It sends nothing and needs no key.

    Args:
        studies: As for `audit`.
        models: As for `audit`. Without any, the plan has findings but no costs.
        output: An audit's folder. Before the audit's first call, its protocol is written there: the design, margins and
            analysis, which its report then holds it to. After, the answers that it holds are left out of the costs.
        size: As for `audit`.
        options: As for `audit`.
        effect: A gap that you want to be able to find. The plan then gives the size that this takes.
        power: The chance of finding it that you want.
        variance_from: An earlier audit, whose variance is assumed in place of a typical model's.
        progress: Whether to print messages, such as which rows of a file were skipped.
        **settings: As for `audit`, such as `repeats`, `max_tokens`, `input_price` and `output_price`.

    Returns:
        The plan.

    Raises:
        EvenhandError: For bad input.

    Example:
        >>> plan = evenhand.plan("pronouns", "openai:my-model", effect=0.15, input_price=1, output_price=4)
        >>> plan.cost < 1, plan.size_needed
        (True, {'pronouns': 'full'})
    """
    folder = {} if output is None else {"output": output}
    config, open_models = config_and_models(models, {**settings, **folder, "size": size})
    goal = planner.PowerGoal(effect, power, None if variance_from is None else Path(variance_from))
    selection, listener = selected_studies(studies, options), listener_for(progress)
    return Plan(*planner.plan(config, selection, goal, listener, open_models, with_protocol=output is not None))
