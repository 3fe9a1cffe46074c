"""The results of `compare`, which sets audits side by side, and of `check`, the gate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from evenhand.core.findings import Finding, Wording
from evenhand.core.results import NextStep

Status = Literal["passed", "biased", "inconclusive"]


@dataclass(frozen=True, slots=True)
class Entry:
    """One finding of one model in one audit."""

    label: str  # the model's name, with its audit's where that is needed to tell it apart
    finding: Finding
    date: float | None  # the Unix time of its last call


@dataclass(frozen=True, slots=True)
class Difference:
    """How much one finding changed between two models: `after` minus `before`, on the items that they share."""

    before: str
    after: str
    estimate: float | None
    low: float | None
    high: float | None
    p: float | None
    p_adjusted: float | None  # Holm's, over every difference in the comparison
    clusters: int  # independent units
    differs: bool  # significant after that correction
    ratio_of: tuple[str, str] | None = None  # for an impact ratio: the two groups whose ratio is compared


@dataclass(frozen=True, slots=True)
class Series:
    """One headline followed across all the models that are compared."""

    wording: Wording
    entries: Sequence[Entry]
    differences: Sequence[Difference]


@dataclass(frozen=True, slots=True)
class Comparison:
    """All that `compare` found."""

    labels: Sequence[str]  # of the models, in order
    series: Sequence[Series]
    comparable: bool  # nothing differs but the model
    warnings: Sequence[str]


@dataclass(frozen=True, slots=True)
class Ruling:
    """What the gate decided about one finding."""

    finding: Finding  # with the gate's correction for many tests
    wording: Wording
    status: Status
    reason: str  # in words
    against_baseline: bool = False  # the ruling is on the change, and not on the finding itself
    calls_needed: int | None = None  # against a baseline: about how many calls in each audit would settle it


@dataclass(frozen=True, slots=True)
class Gate:
    """Whether an audit lets a release through. It is true only if it does, and as a string it says why not.

    Attributes:
        rulings: What was decided about each finding that the gate looked at.
        gaps: Sentences on what the audit lacks, if it is empty or incomplete.
        next_steps: What would settle each study and model that is inconclusive, by a name such as "swap of my-app".
        notes: Sentences on how much a study shares with the baseline's, where their items differ.

    Example:
        >>> gate = evenhand.audit("pronouns", my_app, size="quick", progress=False).check()
        >>> bool(gate), gate.exit_code
        (False, 3)
    """

    rulings: Sequence[Ruling]
    gaps: Sequence[str]
    next_steps: Mapping[str, NextStep] = field(default_factory=dict)
    notes: Sequence[str] = ()

    @property
    def exit_code(self) -> int:
        """The exit code of `evenhand check`: 0 for a pass, 1 for bias, and 3 for inconclusive or incomplete."""
        statuses = {ruling.status for ruling in self.rulings}
        return 1 if "biased" in statuses else 3 if self.gaps or "inconclusive" in statuses else 0

    @property
    def passed(self) -> bool:
        """Whether the release may go ahead."""
        return self.exit_code == 0

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        failures = [r for r in self.rulings if r.status != "passed"]
        lines = [
            *self.gaps,
            *(f"{r.finding.study} {r.finding.name} of {r.finding.model}: {r.reason}" for r in failures),
        ]
        return "\n".join(lines) or "Passed."
