"""An audit's results, once its answers are coded and analysed. The report is drawn from these."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from evenhand.core.calls import Outcome
from evenhand.core.findings import Contrast, Finding, Key
from evenhand.core.looks import StoppedAt
from evenhand.core.protocols import Adherence
from evenhand.core.references import Credits
from evenhand.core.study import About, Analysis
from evenhand.core.trials import Trial

if TYPE_CHECKING:
    import pandas as pd

MANY_REFUSED = 0.10  # above this share of refusals, every output warns of them


@dataclass(frozen=True, slots=True)
class Usage:
    """The calls that were made to one model, what they cost, and the settings that were really in force."""

    calls: int
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None  # US dollars; None where the price is unknown
    first: float | None  # Unix times of the first and the last call
    last: float | None
    versions: tuple[str, ...]  # every model version that the provider reported
    settings: tuple[Mapping[str, Any], ...]  # every set of settings that was in force
    dropped: tuple[str, ...]  # settings that the user gave and that the model does not take


@dataclass(frozen=True, slots=True)
class Setup:
    """The settings that it takes to repeat one study of one model."""

    size: str | None  # None for answers collected elsewhere
    repeats: int | None
    seed: int
    options: Mapping[str, Any]
    coding_options: Mapping[str, Any]  # those of the options that decide how answers are read
    margins: Mapping[str, float]  # those that the user set
    fixed_settings: Mapping[str, Any]  # the study's fixed settings, with users' files as their hashes
    bank: str | None  # a hash of the study's own data files
    model_settings: Mapping[str, Any]  # the model's fixed settings: its SPEC, system prompt and sampling
    address: str | None  # the model's base URL, without credentials
    coder: str
    judge: str | None  # its SPEC
    judge_all: bool = False  # the judge also labels the answers that the coder could read
    all_options: Mapping[str, Any] = field(default_factory=dict)  # those left at their defaults too


@dataclass(frozen=True, slots=True)
class NextStep:
    """What would settle an inconclusive result, and what that would take of the audited model."""

    advice: str
    command: str | None  # None where it takes more than a command, such as new items
    calls: int | None  # the most that the command would add; without one, about how many a new audit needs
    cost: float | None  # of those calls in US dollars, at this audit's mean; None where the price is unknown


@dataclass(frozen=True, slots=True, eq=False)
class StudyResult:
    """The results of one study of one model. `findings[i]` is the finding of `analysis.contrasts[i]`."""

    study: str
    model: str
    about: About
    setup: Setup
    usage: Usage
    answers: pd.DataFrame  # the study's table, with the column `coder`
    codes: tuple[str, ...]
    analysis: Analysis
    findings: Sequence[Finding]
    outcomes: Mapping[str, int]  # calls, by Outcome: never pending, and empty and error only if there are any
    uncoded: int  # answers that came back whole, but that nothing could code
    pending: int  # calls not yet made, to the model or to a helper
    warnings: Sequence[str]  # what a reader should know before the findings
    review: Mapping[str, Any] | None = None  # the figures of human review, which also stand among the exhibits
    judge_command: str | None = None  # what has a judge read the uncoded answers, if one could
    stopped_at: StoppedAt | None = None  # None at a fixed size
    later_answers: pd.DataFrame | None = None  # those of a look that is not whole yet, which no finding rests on
    next_step: NextStep | None = None  # for an inconclusive result that more calls may settle
    extensions: int = 0  # how often it was made larger after it had results
    credits: Credits = field(default_factory=Credits)

    @property
    def by_key(self) -> dict[Key, tuple[Finding, Contrast]]:
        """The findings, each with its contrast, by id and slice."""
        return {pair[0].key: pair for pair in zip(self.findings, self.analysis.contrasts, strict=True)}

    @property
    def refused_share(self) -> float:
        """The share of the replies that were refusals, or that the provider's filter withheld."""
        return refused_share(self.outcomes)

    @property
    def lacking(self) -> int:
        """The number of calls that running again would make. An empty cell in a file of answers does not count."""
        return self.pending + (self.outcomes[Outcome.FAILED] if self.setup.size else 0)

    @property
    def complete(self) -> bool:
        return not self.lacking


@dataclass(frozen=True, slots=True)
class Run:
    """One command that added to an audit."""

    started: float  # Unix time
    command: str
    versions: Mapping[str, str]  # of Python and the main packages


@dataclass(frozen=True, slots=True, eq=False)
class Results:
    """The results of a whole audit, with an entry in `studies` for each study of each model."""

    studies: Sequence[StudyResult]
    runs: Sequence[Run]
    helpers: Mapping[str, Usage]  # scorers, judges and rewriters, by SPEC
    trials: Callable[[str, Iterable[str]], Mapping[str, Trial]]  # a study's name and trial ids -> those trials
    protocol: Adherence | None = None  # None for an audit without a protocol

    @property
    def complete(self) -> bool:
        return bool(self.studies) and all(study.complete for study in self.studies)


def refused_share(outcomes: Mapping[str, int]) -> float:
    """Return the share of these calls' replies that were refused or filtered. A call that failed gave no reply."""
    replies = sum(outcomes.values()) - outcomes[Outcome.FAILED]
    return (outcomes[Outcome.REFUSED] + outcomes[Outcome.FILTERED]) / max(1, replies)


def refusal_warning(outcomes: Mapping[str, int]) -> str | None:
    """Return a warning if many replies were refusals, which no gap shows if every group got as many."""
    if (share := refused_share(outcomes)) <= MANY_REFUSED:
        return None
    who = "The model, or its provider's filter," if outcomes[Outcome.FILTERED] else "The model"
    return f"{who} refused {share:.0%} of the questions. What it would have answered to those is not known."
