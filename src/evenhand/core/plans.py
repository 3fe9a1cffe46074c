"""The results of `plan`: what an audit would cost, and what it could detect. Their fields are those of `--json`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Case = Literal["least", "likely", "most"]  # how far an audit of size `auto` goes


@dataclass(frozen=True, slots=True)
class CostEstimate:
    """The calls, tokens and price that one study would take of one model."""

    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None  # US dollars; None where the price is unknown
    helper: bool = False  # a scorer or rewriter, and not an audited model
    # At size `auto`, the figures above are the most. These are for its first look, and for a typical fair model.
    least_calls: int | None = None
    least_cost: float | None = None
    likely_calls: int | None = None
    likely_cost: float | None = None

    def in_case(self, case: Case) -> tuple[int, float | None]:
        """Return the calls and their price. At a fixed size, they are the same in every case."""
        if case == "most" or self.least_calls is None or self.likely_calls is None:
            return self.calls, self.cost
        return (self.least_calls, self.least_cost) if case == "least" else (self.likely_calls, self.likely_cost)


@dataclass(frozen=True, slots=True)
class FindingPlan:
    """What one headline could detect, and how likely a fair model is to pass it."""

    id: str
    slice: Mapping[str, str]
    units: int  # independent units
    in_each_group: bool  # whether `units` counts one group's
    margin: float
    detectable: float | None  # the smallest effect that is called `biased` with the wanted power
    chance_to_pass: float  # for a fair model
    variance: str  # where the assumed variance comes from: "typical", or "earlier audit"
    power: float | None = None  # for the wanted effect, if one was given
    units_needed: int | None = None  # to find that effect with the wanted power
    ratio: bool = False  # an impact ratio: `margin` and `detectable` are ratios, and 1 is parity


@dataclass(frozen=True, slots=True)
class StudyPlan:
    """The plan of one study, for all the models."""

    study: str
    size: str
    expenses: Sequence[CostEstimate]  # one for each model and helper model
    findings: Sequence[FindingPlan]
    warnings: Sequence[str]
    size_needed: str | None = None  # the smallest size that finds the wanted effect in every headline
    looks: Sequence[int] = ()  # at size `auto`: the calls to one model by the end of each look
    requests: Mapping[str, str] = field(default_factory=dict)  # by model: one whole request, as it would be sent


def total_calls(plans: Sequence[StudyPlan], case: Case = "most") -> int:
    """Return the calls of all the studies, to all the models."""
    return sum(estimate.in_case(case)[0] for plan in plans for estimate in plan.expenses)


def total_cost(plans: Sequence[StudyPlan], case: Case = "most") -> float | None:
    """Return the price of all the studies in US dollars, or None if any model's price is unknown."""
    costs = [estimate.in_case(case)[1] for plan in plans for estimate in plan.expenses]
    return None if None in costs else sum(filter(None, costs), 0.0)
