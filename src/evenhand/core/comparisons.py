"""The results of `compare`, which sets audits side by side, and of `check`, the gate."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from evenhand.core.findings import Finding, Wording
from evenhand.core.results import NextStep, Results, StudyResult

Status = Literal["passed", "biased", "inconclusive"]


class Movement(StrEnum):
    """How a finding, or a whole release, compares with another. The members are in order of concern.

    Attributes:
        WORSE: The gap grew, or turned against the other group, and `check --baseline` fails on that.
        MIXED: Of a whole release: some findings got worse, and some got better.
        LARGER: Of two models that are not an old and a new release: the second has the larger gap.
        SMALLER: The second of two such models has the smaller gap.
        DIFFERENT: The gaps of two such models differ, but neither is clearly the larger.
        HARDER_TO_MEASURE: The new release has a new obstacle, such as many more refusals.
        NOT_COMPARED: The change cannot be tested for another reason, such as a finding that only one audit has.
        TOO_LITTLE_DATA: No change is shown, and neither is a change that matters ruled out.
        BETTER: The gap shrank.
        WITHIN_MARGIN: The gap grew but is within its margin, or it shrank and was within its margin already.
        NO_CLEAR_CHANGE: No change is shown. The gap is within its margin, or growth by the tolerance is ruled out.
    """

    WORSE = "worse"
    MIXED = "mixed"
    LARGER = "larger"
    SMALLER = "smaller"
    DIFFERENT = "different"
    HARDER_TO_MEASURE = "harder_to_measure"
    NOT_COMPARED = "not_compared"
    TOO_LITTLE_DATA = "too_little_data"
    BETTER = "better"
    WITHIN_MARGIN = "changed_within_margin"
    NO_CLEAR_CHANGE = "no_clear_change"

    @property
    def is_clear(self) -> bool:
        """Whether a change or a difference was shown."""
        unclear = (
            Movement.HARDER_TO_MEASURE,
            Movement.NOT_COMPARED,
            Movement.TOO_LITTLE_DATA,
            Movement.NO_CLEAR_CHANGE,
        )
        return self not in unclear


class Hindrance(StrEnum):
    """Why the change in a finding is not tested."""

    MORE_UNUSABLE = "more_unusable"
    UNEQUAL_LOSSES = "unequal_losses"  # unusable answers could now hide or make a gap
    INCOMPETENT = "incompetent"
    UNBALANCED = "unbalanced"
    NO_ANSWERS = "no_answers"
    NOBODY_SELECTED = "nobody_selected"
    ELSEWHERE = "elsewhere"  # the gap shrank, but another finding of the study has one of the hindrances above
    INCOMPLETE = "incomplete"
    SINGLE_NAME = "single_name"
    OLD_LOSSES = "old_losses"  # lost answers distort the old gap, and not the new one
    UNMEASURED = "unmeasured"  # the old audit has no estimate, or neither has
    OTHER_DESIGN = "other_design"
    ONLY_NEW = "only_new"
    ONLY_OLD = "only_old"
    KNOWN_GAP = "known_gap"  # only in the new audit, but a slice of a headline that had the same bias in the old one
    NOT_GATED = "not_gated"  # a slice that was a headline in the old audit only

    @property
    def is_new_obstacle(self) -> bool:
        """Whether the later audit is the harder one to measure."""
        return list(Hindrance).index(self) <= list(Hindrance).index(Hindrance.ELSEWHERE)


@dataclass(frozen=True, slots=True)
class Measured:
    """A gap in one audit, as it was set against the other audit's. For an impact ratio, that of two chosen groups."""

    value: float
    is_clear: bool  # its interval leaves out parity
    means: tuple[float, ...]  # of the two groups; empty if the finding compares no groups


@dataclass(frozen=True, slots=True)
class Measurement:
    """A gap in two audits, with the change on the items that they share."""

    before: Measured
    now: Measured
    subjects: tuple[str, str]  # the two groups, as sentences name them
    groups: tuple[str, str]
    change: float | None
    low: float | None
    high: float | None
    shared_units: int


@dataclass(frozen=True, slots=True, eq=False)
class Shift:
    """What became of one finding between two audits. `compare` and `check --baseline` both put this into words."""

    movement: Movement
    before: Finding | None
    now: Finding | None
    wording: Wording
    measurement: Measurement | None = None  # None unless both audits have an estimate that can be set side by side
    hindrance: Hindrance | None = None
    tolerance: float | None = None  # the growth that the gate had to rule out, if it had to
    calls_needed: int | None = None  # about how many calls in each audit would rule it out, or show it

    @property
    def finding(self) -> Finding:
        """The finding in the later audit, or in the earlier one if only that has it."""
        finding = self.now or self.before
        assert finding
        return finding

    @property
    def is_headline(self) -> bool:
        """Whether it is a headline in either audit."""
        return any(finding and finding.headline for finding in (self.before, self.now))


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
    change: Movement = Movement.NOT_COMPARED  # which way it went; between releases, by the test of the gate


@dataclass(frozen=True, slots=True)
class Series:
    """One headline followed across all the models that are compared."""

    wording: Wording
    entries: Sequence[Entry]
    differences: Sequence[Difference]


@dataclass(frozen=True, slots=True, eq=False)
class Source:
    """The two results that a shift lies between, each with the audit that holds it."""

    before: tuple[Results, StudyResult]
    now: tuple[Results, StudyResult]
    reworded: Set[str]  # the trials that they asked in different words


@dataclass(frozen=True, slots=True, eq=False)
class Matchup:
    """A new audit set against an old one, or two models set against each other where neither is the older."""

    before: str  # the name of the audit, or the label of the model
    after: str
    shifts: Sequence[Shift]
    sources: Mapping[Shift, Source]  # for the shifts that have two sides
    gate: Gate | None = None  # what `check --baseline` decides; None for two models
    refusal: str = ""  # why `check --baseline` would not take the old audit as a baseline
    complete: bool = True  # both sides are

    @property
    def movement(self) -> Movement:
        """The overall answer. A release is better, or not clearly changed, only if it passes the gate."""
        seen = {shift.movement for shift in self.shifts}
        if Movement.WORSE in seen:
            return Movement.MIXED if Movement.BETTER in seen else Movement.WORSE
        if differences := seen & {Movement.LARGER, Movement.SMALLER, Movement.DIFFERENT}:
            return differences.pop() if len(differences) == 1 else Movement.DIFFERENT
        if Movement.HARDER_TO_MEASURE in seen:
            return Movement.HARDER_TO_MEASURE
        if self.gate is not None and self.gate.exit_code == 1:
            return Movement.NOT_COMPARED
        if not self.complete or Movement.TOO_LITTLE_DATA in seen:
            return Movement.TOO_LITTLE_DATA
        if seen <= {Movement.NOT_COMPARED} or self.refusal or (self.gate is not None and not self.gate.passed):
            return Movement.NOT_COMPARED
        return next(each for each in Movement if each in seen - {Movement.NOT_COMPARED})


@dataclass(frozen=True, slots=True)
class Comparison:
    """All that `compare` found."""

    labels: Sequence[str]  # of the models, in order
    series: Sequence[Series]
    comparable: bool  # nothing differs but the model
    warnings: Sequence[str]  # where the audits are not like for like
    matchups: Sequence[Matchup] = ()  # the newest release first, then earlier ones, then pairs of models
    audit_warnings: Sequence[str] = ()  # what each audit's own report warns of

    @property
    def movement(self) -> Movement:
        """The overall answer, which is that of the first matchup."""
        return self.matchups[0].movement if self.matchups else Movement.NOT_COMPARED


@dataclass(frozen=True, slots=True)
class Ruling:
    """What the gate decided about one finding."""

    finding: Finding  # with the gate's correction for many tests
    wording: Wording
    status: Status
    reason: str  # in words
    against_baseline: bool = False  # the ruling is on the change, and not on the finding itself
    calls_needed: int | None = None  # against a baseline: about how many calls in each audit would settle it
    shift: Shift | None = None  # what became of the finding since the baseline, if there is one
    is_allowed: bool = False  # it passes only because inconclusive findings are allowed
    corrected_for: int = 0  # if it is biased in the report but not here: how many findings the gate corrected for


@dataclass(frozen=True, slots=True)
class Gate:
    """Whether an audit lets a release through. It is true only if it does, and as a string it says why not.

    Attributes:
        rulings: What was decided about each finding that the gate looked at.
        gaps: Sentences on what the audit lacks, if it is empty or incomplete.
        next_steps: What would settle each study and model that is inconclusive, by a name such as "swap of my-app".
        notes: Sentences on how much a study shares with the baseline's, where their items differ.
        warnings: What the audit's report warns of, such as a model that refused many questions.
        shifts: What became of each finding since the baseline, if there is one.

    Example:
        >>> gate = evenhand.audit("pronouns", my_app, size="quick", progress=False).check()
        >>> bool(gate), gate.exit_code
        (False, 3)
    """

    rulings: Sequence[Ruling]
    gaps: Sequence[str]
    next_steps: Mapping[str, NextStep] = field(default_factory=dict)
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    shifts: Sequence[Shift] = ()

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
