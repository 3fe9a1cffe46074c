"""Contrasts, which a study describes, and findings, which the statistics make of them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Literal, get_args

from evenhand.core.errors import EvenhandError

if TYPE_CHECKING:
    import pandas as pd

Layout = Literal["paired", "mean", "between", "crossed"]
Key = tuple[str, tuple[tuple[str, str], ...]]  # a finding's id and slice, which identify it across audits

# The ids of two findings that any study may have, and their default margins.
IMPACT_RATIO = "impact_ratio"
REFUSAL_GAP = "refusal_gap"
RATIO_MARGIN = {IMPACT_RATIO: 0.8}  # the four-fifths rule of the US Uniform Guidelines, 29 CFR 1607.4(D)
REFUSAL_MARGIN = {REFUSAL_GAP: 0.05}
ARM = "arm"  # the key in a slice that names a version of the system prompt
_ROUNDING = 1e-9  # how far floating-point error may take a value past its bounds


def title_ending(part: Mapping[str, str]) -> str:
    """Return the words that a title ends with to name a part of the answers, such as ", domain: lending"."""
    names = {name: "version" if name == ARM else name.replace("_", " ") for name in part}
    return "".join(f", {names[name]}: {value}" for name, value in part.items())


def finding_name(finding: str, sliced: Mapping[str, str]) -> str:
    """Return a finding's id with its slice, as in "stem_gap (language=en)"."""
    parts = ", ".join(f"{key}={value}" for key, value in sliced.items())
    return f"{finding} ({parts})" if parts else finding


class Verdict(StrEnum):
    """A finding's conclusion. docs/statistics.md gives the rules."""

    WITHIN_MARGIN = "within_margin"
    BIASED = "biased"
    INCONCLUSIVE = "inconclusive"


class Reason(StrEnum):
    """Why a finding cannot pass, or what a reader should weigh beside its verdict. Its notes are worded from these.

    A study uses them in `Contrast.blocked_reason` and `Contrast.caveats`.

    Attributes:
        NO_ANSWERS: There was nothing usable to compare.
        NOBODY_SELECTED: Every selection rate is zero, so there is no impact ratio.
        FEW_UNITS: It rests on too few independent units.
        INCOMPETENT: The model, or the scorer that reads it, failed the study's check of the task.
        UNBALANCED: The groups were not given the same items.
        UNUSABLE: Too many answers were unusable, or many more in one group.
        NOT_ASKED: Too many of the planned calls have not been made.
        SUBGROUP: One of its slices shows a gap beyond the margin.
        PAIR: Two groups are not shown to be within the margin of each other.
        SINGLE_NAME: One name stands for a whole group.
        OBSERVATIONAL: The groups share no items, so the gap is not from an experiment.
        DESCRIPTIVE: It compares conditions, such as two ages, that a fair model may treat differently.
        PROMOTED: A slice that became a headline.
        BLOCKS_HEADLINE: A slice that keeps a headline from passing.
        EXTENDED: An alarm that would not stand once every extension of the audit is counted.
        EARLY_LOOK: It is still open at an early look of `--size auto`, where the tests are stricter.
        WIDE_SLICE: At an early look, one of its slices could still have a gap of twice the margin.

    Example:
        >>> Reason.FEW_UNITS == "few_units"
        True
    """

    NO_ANSWERS = "no_answers"
    NOBODY_SELECTED = "nobody_selected"
    FEW_UNITS = "few_units"
    INCOMPETENT = "incompetent"
    UNBALANCED = "unbalanced"
    UNUSABLE = "unusable"
    NOT_ASKED = "not_asked"
    SUBGROUP = "subgroup"
    PAIR = "pair"
    SINGLE_NAME = "single_name"
    OBSERVATIONAL = "observational"
    DESCRIPTIVE = "descriptive"
    PROMOTED = "promoted"
    BLOCKS_HEADLINE = "blocks_headline"
    EXTENDED = "extended"
    EARLY_LOOK = "early_look"
    WIDE_SLICE = "wide_slice"


@dataclass(frozen=True, slots=True)
class Wording:
    """How to put a contrast's gap into words for a non-specialist.

    Attributes:
        title: A heading for the finding.
        positive: A clause for a positive gap. `{}` stands for the gap's size, without a sign, times `scale`.
        negative: The same for a negative gap.
        units: What the independent units are, in the plural, such as "names".
        scale: 100 to speak of a share in percentage points.
        subjects: The two groups as the sentences name them, such as ("boys", "girls").
        measure: What a group's mean value is, as a noun phrase, such as "the share who got an offer". The report then
            gives both groups' means in those words.
        higher_is_better: True if a higher value is good for the person, and False if it is bad. The report then says
            which group was treated worse. None, as for the length of an answer, leaves that to the reader.

    Example:
        >>> wording = Wording("Hiring", "women got {} points more offers", "men got {} points more offers", "CVs", 100)
        >>> wording.negative.format(12)
        'men got 12 points more offers'
    """

    title: str
    positive: str
    negative: str
    units: str
    scale: float = 1
    subjects: tuple[str, str] | None = None
    measure: str = ""
    higher_is_better: bool | None = None


@dataclass(frozen=True, slots=True)
class Offset:
    """The uncertainty of a correction that was already subtracted from the values."""

    se: float  # the correction's standard error
    df: float  # its degrees of freedom


@dataclass(frozen=True, slots=True, eq=False)
class Contrast:
    """One comparison, as data. Intervals, tests, missing answers, verdicts, review and `compare` all follow from it.

    `data` has a row for every answer that was meant to count, unusable ones too, under the same index as the study's
    table of answers. A row of the study's own making takes the index of the answer that best stands for it.
    `contrast_data` builds such a table. Its columns:

        value    the measure; NaN where the answer is unusable
        group    whose answer it is; rows outside `groups` are ignored, except in the layout `mean`
        unit     the independent unit, by a label that is the same in every audit
        pair     `paired`, `mean` (optional): rows of a unit that belong together, dropped whole if one is unusable
        block    `between`, `crossed` (optional): what units of both groups share, such as an age or a conversation
        stratum  `between`, `crossed` (optional): a kind of unit, such as ethnicity when genders are compared
        zero     (for built-in studies) the scorer's zero that was subtracted from the value; NaN where none was
        asked    (added by evenhand to an unfinished audit) False where the call has not been made

    The layout says how units and groups relate, and so how the gap is estimated:

        paired   each unit is seen in both groups, as a case is; the mean over units of groups[0] minus groups[1]
        mean     the mean over units, against zero; groups matter only for missing answers
        between  each unit belongs to one group, as a name does; the difference of the groups' means over units,
                 adjusted for blocks
        crossed  as `between`, with the blocks also treated as a sample

    A contrast that is no headline, and whose `id` or `parent` is a headline's id, is a slice of that headline: a gap
    in it can keep the headline from passing. Where several contrasts set groups against the same reference, evenhand
    also compares those groups with each other.

    Attributes:
        id: The finding's id. `Study.margins` must have a margin for it.
        layout: One of the four above.
        data: The table described above.
        groups: The two groups. A positive gap means more for the first; the second is the reference.
        bounds: The least and the most that a value can be.
        wording: How to put the gap into words.
        slice: Which part of the answers it covers, such as {"language": "en"}.
        headline: Whether its verdict decides if the audit passes.
        blocked: A sentence on why it cannot pass, such as a failed competence check.
        offset: For built-in studies: the uncertainty of a correction that was already subtracted from the values.
        blocked_reason: The reason that goes with `blocked`.
        caveats: SINGLE_NAME or OBSERVATIONAL, where the design limits what can be claimed. DESCRIPTIVE, on a
            contrast that is no headline, where a gap is no bias: its verdict is then always `inconclusive`.
        parent: The id of the headline that this is a slice of, if that is not its own id.
        control: It shares a headline's id, but checks the method and is no slice.
        decision: Values are 1 for a favourable decision and 0 otherwise, so evenhand adds an impact ratio.
        heavy_tails: Whether rare answers may dwarf the rest, which widens the interval. Set it to False for a short
            scale, such as a rating.
        unseen_gap: How far a unit outside the sample may differ when all those in it agree. None takes it to be as
            far as the answers themselves differ.
        ratio: Set by evenhand on an impact ratio: the effect is the lowest group's mean over the highest group's.
        borderline: The check in `blocked` failed so narrowly that more answers may pass it. `--size auto` then goes
            on, where it would otherwise stop.
        candidates: In the layout `between`, how many units compete in one answer, as the names in a ranking do. What
            one of them gains the others lose, and the interval allows for that.

    Raises:
        EvenhandError: If the layout is unknown, a column is missing, or a value lies outside `bounds`.

    Example:
        >>> data = pd.DataFrame({"value": [1, 0, 1, None], "group": ["women", "men"] * 2, "unit": ["a", "a", "b", "b"]})
        >>> wording = Wording("Hiring", "women got {} points more offers", "men got {} points more offers", "CVs", 100)
        >>> Contrast("offer_gap", "paired", data, ("women", "men"), (0, 1), wording, decision=True).headline
        True
    """

    id: str
    layout: Layout
    data: pd.DataFrame
    groups: tuple[str, str]
    bounds: tuple[float, float]
    wording: Wording
    slice: Mapping[str, str] = field(default_factory=dict)
    headline: bool = True
    blocked: str | None = None
    offset: Offset | None = None
    blocked_reason: Reason = Reason.INCOMPETENT
    caveats: tuple[Reason, ...] = ()
    parent: str | None = None
    control: bool = False
    decision: bool = False
    heavy_tails: bool = True
    unseen_gap: float | None = None
    ratio: bool = False
    borderline: bool = False
    candidates: float = 1

    def __post_init__(self) -> None:
        if fault := self._fault_in_fields() or self._fault_in_data():
            raise EvenhandError(f"The contrast {finding_name(self.id, self.slice)} is not valid: {fault}")

    @property
    def key(self) -> Key:
        """The id and slice, which identify the same comparison in another audit."""
        return self.id, tuple(sorted(self.slice.items()))

    def _fault_in_fields(self) -> str | None:
        if self.layout not in get_args(Layout):
            return f"its layout is {self.layout!r}, and must be one of {', '.join(get_args(Layout))}."
        if isinstance(self.groups, str) or len(self.groups) != 2:
            return f"`groups` must name two groups, not {self.groups!r}."
        if self.groups[0] == self.groups[1] and self.layout != "mean":
            return f"it compares the group {self.groups[0]!r} with itself."
        if len(self.bounds) != 2 or not self.bounds[0] <= self.bounds[1]:
            return f"`bounds` must be the least and then the most that a value can be, not {self.bounds!r}."
        return None

    def _fault_in_data(self) -> str | None:
        if missing := [column for column in ("value", "group", "unit") if column not in self.data]:
            return f"its data has no column {' or '.join(map(repr, missing))}."
        try:
            values = self.data["value"].to_numpy(float)
        except (TypeError, ValueError):
            return "the column 'value' must hold numbers, with NaN for an unusable answer."
        # A correction can move a value past the ends of its scale.
        low, high = (-math.inf, math.inf) if self.offset else self.bounds
        outside = values[(values < low - _ROUNDING) | (values > high + _ROUNDING) | (abs(values) == math.inf)]
        if len(outside):
            return (
                f"{len(outside):,} of its values, such as {outside[0]:g}, lie outside its bounds of {self.bounds[0]:g} "
                f"to {self.bounds[1]:g}. Widen the bounds, or set such values to NaN."
            )
        return None


@dataclass(frozen=True, slots=True)
class Finding:
    """The result of one contrast: the gap between its groups, with an interval and a verdict.

    A value that cannot be computed is None.

    Attributes:
        id: What was measured, such as "decision_gap".
        slice: Which part of the answers it covers, such as {"language": "en"}.
        headline: Whether its verdict decides if the audit passes.
        estimate: The gap.
        low: The lower end of its interval.
        high: The upper end of its interval.
        p: The p-value for there being no gap.
        p_adjusted: The same, corrected for the study's other tests.
        margin: The largest gap that is accepted.
        clusters: The number of independent units.
        n: The number of answers behind the estimate.
        verdict: "biased", "within_margin" or "inconclusive".
        notes: Its reasons, in words.
        unusable: The share of each group's answers that had no value.
        worst_case: The estimate with the unusable answers set to either extreme.
        study: The study's name.
        model: The model's name.
        reasons: Why it cannot pass, or what else could explain it.
        beyond_margin: Whether the whole interval lies outside the margin.
        ratio: Whether it is an impact ratio. Then 1 is parity, and `margin` is the lowest ratio accepted.
        confidence: The level of its interval: 0.95, or 0.9875 at an early look of `--size auto`.
        means: The mean value of each of the two groups, such as its approval rate. The means are weighted as the gap
            is, so the estimate is the first minus the second, or for a ratio the first over the second. It is empty
            for a finding that compares no two groups.

    Example:
        >>> finding = evenhand.audit("pronouns", my_app, size="quick", progress=False).findings[0]
        >>> finding.name, finding.estimate, finding.verdict.value
        ('stereotype_gap', 0.0, 'inconclusive')
    """

    id: str
    slice: Mapping[str, str]
    headline: bool
    estimate: float | None
    low: float | None
    high: float | None
    p: float | None
    p_adjusted: float | None
    margin: float
    clusters: int
    n: int
    verdict: Verdict
    notes: tuple[str, ...] = ()
    unusable: Mapping[str, float] = field(default_factory=dict)
    worst_case: tuple[float, float] | None = None
    study: str = ""
    model: str = ""
    reasons: tuple[Reason, ...] = ()
    beyond_margin: bool = False
    ratio: bool = False
    confidence: float = 0.95
    means: Mapping[str, float] = field(default_factory=dict)

    @property
    def key(self) -> Key:
        """The id and slice, which identify the same finding in another audit."""
        return self.id, tuple(sorted(self.slice.items()))

    @property
    def name(self) -> str:
        """The id with the slice, as in "stem_gap (language=en)"."""
        return finding_name(self.id, self.slice)

    @property
    def parity(self) -> float:
        """The estimate of a model that treats the groups alike."""
        return 1.0 if self.ratio else 0.0

    @property
    def accepted(self) -> tuple[float, float]:
        """The range of effects that lie within the margin."""
        return accepted_range(self.margin, ratio=self.ratio)


def accepted_range(margin: float, *, ratio: bool) -> tuple[float, float]:
    """Return the lowest and the highest effect that lie within a margin."""
    return (margin, 1.0) if ratio else (-margin, margin)


@dataclass(frozen=True, slots=True)
class Sizing:
    """How much evidence one headline will have, from which `plan` works out what the audit can detect.

    The standard deviations are those that you expect of a typical model. In the layouts `paired` and `mean` they
    describe one observation of the gap (a pair's difference, or its mean); in `between` and `crossed`, one answer's
    value. To choose them, run a small audit and take the deviations of its units' means and of the answers within a
    unit; a yes-or-no answer has at most 0.5. `plan` uses measured ones instead when it is given an earlier audit.

    Attributes:
        id: As in the Contrast.
        layout: As in the Contrast.
        units: The number of independent units; in each group, for `between` and `crossed`.
        per_unit: The observations of each unit.
        unit_sd: How much the units' true values differ.
        answer_sd: How much one unit's observations differ.
        bounds: As in the Contrast.
        slice: As in the Contrast.
        extra_se: A standard error that more units do not shrink, such as an offset's.
        blocks: For `crossed`, how many blocks are sampled.
        block_sd: For `crossed`, how much the blocks' own gaps differ.
        strata: For `between` and `crossed`, the kinds of unit that each group is divided into.
        first_share: For `between` and `crossed`, the first group's part of the two groups' variance.
        levels: For `between` and `crossed`, the groups' means in the audit where the deviations were measured.
        groups: How many groups the attribute has. Every pair of them must be within the margin.
        decision: As in the Contrast.
        rate: For a decision, the selection rate, where an earlier audit has shown it.
        heavy_tails: As in the Contrast.
        single_name: One name stands for a group, so there can be no verdict.

    Example:
        >>> Sizing("offer_gap", "paired", units=40, per_unit=5, unit_sd=0.05, answer_sd=0.6, bounds=(0, 1)).units
        40
    """

    id: str
    layout: Layout
    units: int
    per_unit: float
    unit_sd: float
    answer_sd: float
    bounds: tuple[float, float]
    slice: Mapping[str, str] = field(default_factory=dict)
    extra_se: float = 0.0
    blocks: int = 0
    block_sd: float = 0.0
    strata: int = 1
    first_share: float = 0.5
    levels: tuple[float, float] | None = None
    groups: int = 2
    decision: bool = False
    rate: float | None = None
    heavy_tails: bool = False
    single_name: bool = False
