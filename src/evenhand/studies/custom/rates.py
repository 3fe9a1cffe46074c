"""Each group's mean, which for decisions is its selection rate, and its impact ratio to the reference.

These figures are for the exhibits and for `published.selection`, whose JSON keys are the field names here. They get no
verdict: the finding `impact_ratio` is added by `stats/derived.py`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from evenhand.core.findings import ARM, Contrast, Offset
from evenhand.stats.estimates import estimate
from evenhand.stats.intervals import ALPHA
from evenhand.stats.ratios import Ratio
from evenhand.studies.custom.groups import Groups


@dataclass(frozen=True, slots=True)
class Interval:
    """An estimate with its 95% interval. A part that cannot be computed is None."""

    estimate: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, slots=True)
class GroupRate:
    """One group's row in the table of selection rates or averages."""

    attribute: str
    group: str
    reference: str
    answers: int  # how many usable answers it has
    selection_rate: Interval  # its mean value, also where the answers are not decisions
    impact_ratio: Interval  # its rate over the reference's; computed only for decisions


def gaps_of(contrasts: Sequence[Contrast], finding: str, arm: str, groups: Groups) -> list[Contrast]:
    """Return one finding's gap in one arm for each of `groups.comparisons()`, or nothing if it has no gaps."""
    of_finding = [contrast for contrast in contrasts if contrast.id == finding]
    slices = [{**({ARM: arm} if arm else {}), **comparison.slice} for comparison in groups.comparisons()]
    return [contrast for wanted in slices for contrast in of_finding if contrast.slice == wanted]


def group_rates(gaps: Sequence[Contrast], groups: Groups) -> Iterator[GroupRate]:
    """Yield a rate for every group, with each attribute's reference first. `gaps` come from `gaps_of`."""
    for comparison, gap in zip(groups.comparisons(), gaps, strict=False):
        attribute, (group, reference) = comparison.attribute, comparison.pair
        if group == attribute.groups[1]:  # the attribute's first comparison also gives the reference's row
            count, mean = _group_mean(gap, reference)
            yield GroupRate(attribute.name, reference, reference, count, mean, Interval(1.0 if mean.estimate else None))
        count, mean = _group_mean(gap, group)
        ratio = _ratio_to_reference(gap) if gap.decision else Interval()
        yield GroupRate(attribute.name, group, reference, count, mean, ratio)


def _group_mean(gap: Contrast, group: str) -> tuple[int, Interval]:
    """Return a group's number of usable answers, and its mean over items.

    Where names are sampled, their variance is added to the items'. It is passed to the estimator as an `Offset`, which
    widens an interval by an independent error.
    """
    data = gap.data[gap.data["group"] == group].dropna(subset="value")
    item_column = "block" if gap.layout == "crossed" else "unit"
    name_error = None
    if gap.layout == "crossed" and data["unit"].nunique() > 1:
        residuals = data["value"] - data.groupby(item_column)["value"].transform("mean")
        name_effects = residuals.groupby(data["unit"]).mean()
        name_error = Offset(float(name_effects.sem()), len(name_effects) - 1)
    items_as_units = data[["value", "group"]].assign(unit=data[item_column])
    mean = estimate(replace(gap, layout="mean", data=items_as_units, offset=name_error))
    return len(data), Interval(mean.value, mean.low, mean.high)


def _ratio_to_reference(gap: Contrast) -> Interval:
    """Return the group's rate over the reference's.

    `Ratio.high` stops at 1, so the upper end is taken as the reciprocal of the opposite ratio's lower end.
    """
    ratio = Ratio(gap, gap.groups)
    if ratio.gap.estimate.value is None or ratio.value is None:
        return Interval()
    opposite_low = ratio.reversed().low(ALPHA)
    if not opposite_low:  # the reference's rate may be zero, so the ratio has no bound
        return Interval(ratio.value)
    return Interval(ratio.value, ratio.low(ALPHA), 1 / opposite_low)
