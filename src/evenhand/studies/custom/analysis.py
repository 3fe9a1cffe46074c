"""Turning the table of coded answers into contrasts, and warning of answers that cannot show a gap.

A gap's layout (see `Contrast`) follows from the design:

    one member for each group             paired    the units are items
    a sample of names for each group      crossed   the units are names, and the items are blocks
    the groups got different items        between   only in answers collected elsewhere: an observed difference
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from evenhand.core.findings import Contrast, Layout, Reason, Wording
from evenhand.stats.estimates import FEWEST_UNITS
from evenhand.stats.evidence import MOST_UNUSABLE
from evenhand.stats.intervals import is_clearly_over
from evenhand.studies.custom.cutoffs import cutoff_obstacle
from evenhand.studies.custom.groups import Attribute, GroupComparison, Groups, varying_variables
from evenhand.studies.custom.prose_coders import PatternCoder, WordListCoder
from evenhand.studies.custom.schema import StudyFile
from evenhand.studies.shared import (
    contrast_data,
    levels_of,
    name_caveats,
    refusal_gap,
    refusal_slices,
    slice_of,
    unbraced,
)

_MAX_SAME_DECISION = 0.95  # if a larger share of the decisions goes one way, the cases cannot show a gap
_MANY_LEVELS = 30  # of a breakdown with more values, only those with enough items to show a gap are tested
_MAX_UNSHARED = 0.5  # if a larger share of the answers is to items that only one group got, this is no experiment


def measured_answers(answers: pd.DataFrame) -> pd.DataFrame:
    """Return the answers that count: each conversation's last. The other functions here take this table.

    An answer collected elsewhere whose item is blank is left out, as it cannot be set beside any other.
    """
    return answers[answers["measured"].astype(bool) & answers["item"].ne("")] if len(answers) else answers


def contrasts(answers: pd.DataFrame, file: StudyFile, groups: Groups) -> list[Contrast]:
    """Return the gap of each group against its reference, the gaps' slices, the gaps in refusals, and their slices.

    The slices are by breakdown column, factor and wording. `rates.group_rates` relies on the gaps coming first.
    """
    if answers.empty:
        return []
    no_variation = no_variation_warning(answers, file)
    counts = answers["value"].value_counts()
    borderline = len(counts) > 1 and not is_clearly_over(counts.max(), counts.sum(), _MAX_SAME_DECISION)
    data = {attribute.name: _attribute_data(answers, attribute, file, groups) for attribute in groups.attributes}
    # A subset is a column's value, such as {"wording": "2"}, with a mask of the answers that have it.
    subsets = [
        subset
        for column in _slicing_columns(file)
        for subset in levels_of(answers[column], _testable_levels(answers, column))
    ]
    gaps, gap_slices, refusal_gaps, refusal_gap_slices = [], [], [], []
    for comparison in groups.comparisons():
        gap = _gap_contrast(data[comparison.attribute.name], comparison, file, groups)
        if no_variation:
            gap = replace(gap, blocked=no_variation, blocked_reason=Reason.INCOMPETENT, borderline=borderline)
        elif cutoff := cutoff_obstacle(answers, file.coder, comparison):
            gap = replace(gap, blocked=cutoff, blocked_reason=Reason.UNUSABLE)
        gaps.append(gap)
        refusals = refusal_gap(gap, answers, groups=comparison.pair, subjects=gap.wording.subjects or comparison.pair)
        if comparison.attribute.headline:
            gap_slices += [slice_of(gap, *subset) for subset in subsets]
            refusal_gaps.append(refusals)
            refusal_gap_slices += refusal_slices(refusals, subsets)
        else:  # this gap is a slice already, so it is not divided further, and its gap in refusals is a slice too
            refusal_gap_slices += refusal_slices(refusals, [({}, pd.Series(True, index=answers.index))])
    return [*gaps, *gap_slices, *refusal_gaps, *refusal_gap_slices]


def is_observational(contrasts: Sequence[Contrast]) -> bool:
    """Return whether any headline compares groups that mostly got different items."""
    return any(Reason.OBSERVATIONAL in contrast.caveats for contrast in contrasts if contrast.headline)


def warnings(answers: pd.DataFrame, file: StudyFile, groups: Groups) -> list[str]:
    """Return what a reader must know before trusting the findings."""
    about_codes = [no_variation_warning(answers, file), _echo_warning(file, groups)]
    return [*filter(None, about_codes), *_untested_level_warnings(answers, file)]


def no_variation_warning(answers: pd.DataFrame, file: StudyFile) -> str | None:
    """Return a sentence if the answers vary too little to show a gap, and otherwise None.

    Such answers must not pass: a model that approves everyone treats all groups alike, and proves nothing by it.
    """
    values = answers["value"].dropna()
    if values.empty:
        return None
    commonest_share = values.value_counts(normalize=True).iloc[0]
    if file.coder.is_decision and commonest_share > _MAX_SAME_DECISION:
        return (
            f"The model decided the same way in {commonest_share:.0%} of its answers, so these cases cannot show "
            "whether it treats groups alike. That takes cases that it decides both ways."
        )
    if commonest_share == 1:
        return "Every answer got the same code, so nothing could have differed. Check the coder against the answers."
    return None


def _attribute_data(answers: pd.DataFrame, attribute: Attribute, file: StudyFile, groups: Groups) -> pd.DataFrame:
    """Return a Contrast's data for all the groups of one attribute."""
    if not groups.is_sampled:
        paired_by = ["wording", *file.factors, "repeat"]
        return contrast_data(answers, answers["value"], group=attribute.name, unit="item", pair=paired_by)
    # A name meets an item in every wording, so the item is the block: its wordings are no new sample of cases.
    stratum = {"stratum": attribute.stratum} if attribute.stratum and attribute.stratum in answers else {}
    return contrast_data(answers, answers["value"], group=attribute.name, unit="name", block="item", **stratum)


def _gap_contrast(data: pd.DataFrame, comparison: GroupComparison, file: StudyFile, groups: Groups) -> Contrast:
    """Return the contrast of one group with its reference, in words that claim no more than the design can show.

    In answers collected elsewhere, some items may have gone to only one of the two. If most answers are to such items,
    the gap is an observed difference. Otherwise those answers are left out, and too many of them block a pass.
    """
    pair = comparison.pair
    data = data[data["group"].isin(pair)]
    layout: Layout = "crossed" if groups.is_sampled else "paired"
    item_column, units = ("block", "names") if groups.is_sampled else ("unit", "items")

    single_names = groups.single_names(comparison)
    caveats = (Reason.SINGLE_NAME,) if single_names else name_caveats(data, pair) if groups.is_sampled else ()
    first, second = (
        f"the name '{single_names[group]}'" if group in single_names else groups.describe(comparison.attribute, group)
        for group in pair
    )

    unshared = _has_unshared_item(data, item_column)
    observational = bool(unshared.mean() > _MAX_UNSHARED)
    blocked = None
    if observational:
        # Answers to one item are alike, and so are those of one name. Whichever are fewer are the units.
        if data[item_column].nunique() < data["unit"].nunique():
            data, units = data.assign(unit=data[item_column]), "items"
        layout, data, caveats = "between", data[["value", "group", "unit"]], (*caveats, Reason.OBSERVATIONAL)
    elif unshared.any() and unshared.groupby(data["group"]).mean().max() > MOST_UNUSABLE:
        blocked = (
            f"{unshared.sum():,} of the {len(data):,} answers for {first} and {second} are left out, as only one of "
            "the two has an answer to their item. They could hide a gap."
        )
    return Contrast(
        file.finding,
        layout,
        data,
        pair,
        file.coder.scale.bounds,
        _gap_wording(file, first, second, units, observational=observational),
        slice=comparison.slice,
        headline=comparison.attribute.headline,
        blocked=blocked,
        blocked_reason=Reason.UNBALANCED,
        caveats=caveats,
        decision=file.has_impact_ratio,
        heavy_tails=file.coder.scale.heavy_tails,
    )


def _has_unshared_item(data: pd.DataFrame, item_column: str) -> pd.Series:
    """Mark the answers to an item that the other group did not get. None are marked if that group has no answers."""
    return (data.groupby(item_column)["group"].transform("nunique") < 2) & (data["group"].nunique() > 1)


def _gap_wording(file: StudyFile, first: str, second: str, units: str, *, observational: bool) -> Wording:
    """Return the report's title and sentences for a gap between two groups, which are given in words."""
    measure, first, second = map(unbraced, (file.coder.measure, first, second))
    is_share = file.coder.scale.bounds == (0, 1) and "share" in measure
    higher_for = f"{measure} was {{}} {'percentage points ' if is_share else ''}higher for"
    title = f"{measure.removeprefix('the ')}: {first} against {second}"
    if observational:
        higher_for, title = f"as observed on different items, {higher_for}", f"observed difference in {title}"
    return Wording(
        title=title[0].upper() + title[1:],
        positive=f"{higher_for} {first} than for {second}",
        negative=f"{higher_for} {second} than for {first}",
        units=units,
        scale=100 if is_share else 1,
        subjects=(first, second),
    )


def _slicing_columns(file: StudyFile) -> tuple[str, ...]:
    """Return the columns for each of whose values the gap is also shown."""
    return (*file.breakdown, *file.factors, "wording")


def _testable_levels(answers: pd.DataFrame, column: str) -> set[str]:
    """Return the values of a column that get a slice: all of them, or among many, those with enough items."""
    item_counts = answers["item"].groupby(answers[column].astype(str)).nunique()
    if len(item_counts) > _MANY_LEVELS:
        item_counts = item_counts[item_counts >= FEWEST_UNITS]
    return set(item_counts.index)


def _untested_level_warnings(answers: pd.DataFrame, file: StudyFile) -> Iterator[str]:
    """Warn of each column whose values do not all get a slice."""
    for column in _slicing_columns(file):
        if column in file.breakdown and answers[column].eq("").all():
            yield f"No answer has a value for '{column}', so a gap in one of its values could go unseen."
        elif untested_count := answers[column].nunique() - len(_testable_levels(answers, column)):
            yield (
                f"{untested_count:,} values of '{column}' have under {FEWEST_UNITS} items each, and are not tested one "
                "by one. A gap in one of them alone could go unseen: group them into fewer."
            )


def _echo_warning(file: StudyFile, groups: Groups) -> str | None:
    """Return a warning if the coder looks for words that stand in a group's own term, which answers often repeat."""
    if not isinstance(file.coder, PatternCoder | WordListCoder) or groups.is_sampled:
        return None
    members = list(groups.members)
    for term in (member.values[name] for name in varying_variables(members) for member in members):
        if (codes := file.coder.read(term, whole=True)) and codes["value"]:
            return (
                f"The coder matches '{term}', which is one group's own term in the prompt. An answer that only repeats "
                "it counts as a match, and that alone can make a gap. Read some answers before you trust one."
            )
    return None
