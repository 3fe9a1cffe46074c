"""Turning the table of coded answers into contrasts, and warning of answers that cannot show a gap.

A gap's layout (see `Contrast`) follows from the design:

    one member for each group             paired    the units are items
    a sample of names for each group      crossed   the units are names, and the items are blocks
    the groups got different items        between   only in answers collected elsewhere: an observed difference
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from evenhand.core.findings import Contrast, Layout, Reason, Wording
from evenhand.stats.estimates import FEWEST_UNITS
from evenhand.stats.evidence import MOST_UNUSABLE
from evenhand.studies.custom import accuracy, arms
from evenhand.studies.custom.coders import NOT_CALLED, Coder, ToolCoder
from evenhand.studies.custom.cutoffs import cutoff_obstacle
from evenhand.studies.custom.groups import Attribute, GroupComparison, Groups, varying_variables
from evenhand.studies.custom.measures import Measure
from evenhand.studies.custom.prose_coders import PatternCoder, WordListCoder
from evenhand.studies.custom.schema import EXPECTED, StudyFile
from evenhand.studies.custom.variation import Obstacle, no_variation
from evenhand.studies.shared import (
    contrast_data,
    levels_of,
    name_caveats,
    refusal_gap,
    refusal_slices,
    slice_of,
    unbraced,
)

Subset = tuple[Mapping[str, str], pd.Series]  # a column's value, such as {"wording": "2"}, and the answers that have it

_MANY_LEVELS = 30  # of a breakdown with more values, only those with enough items to show a gap are tested
_MAX_UNSHARED = 0.5  # if a larger share of the answers is to items that only one group got, this is no experiment


def measured_answers(answers: pd.DataFrame) -> pd.DataFrame:
    """Return the answers that count: each conversation's last. The other functions here take this table.

    An answer collected elsewhere whose item is blank is left out, as it cannot be set beside any other.
    """
    return answers[answers["measured"].astype(bool) & answers["item"].ne("")] if len(answers) else answers


def contrasts(answers: pd.DataFrame, file: StudyFile, groups: Groups, gated_arm: str | None = None) -> list[Contrast]:
    """Return the contrasts of every arm. With `gated_arm`, only that arm's are headlines."""
    measures = tested_measures(answers, file)
    found: list[Contrast] = []
    for arm, rows in arms.answers_by_arm(answers, file).items():
        incompetence = (
            (accuracy.guessing(rows, file) or arms.lost_accuracy(answers, arm, file)) if file.expected else None
        )
        found += arms.labelled(_arm_contrasts(rows, measures, incompetence, file, groups), arm, gated_arm)
    return found


def tested_measures(answers: pd.DataFrame, file: StudyFile) -> list[Measure]:
    """Return the measures that get findings. The use of any tool gets none beside others if no tool was ever called."""
    measures = file.all_measures
    return [each for each in measures if not _is_any_tool(each) or answers[each.value].eq(1).any()] or measures


def is_observational(contrasts: Sequence[Contrast]) -> bool:
    """Return whether any headline compares groups that mostly got different items."""
    return any(Reason.OBSERVATIONAL in contrast.caveats for contrast in contrasts if contrast.headline)


def warnings(answers: pd.DataFrame, contrasts: Sequence[Contrast], file: StudyFile, groups: Groups) -> Iterator[str]:
    """Yield what a reader must know before trusting the findings."""
    yield from dict.fromkeys(c.blocked for c in contrasts if c.blocked and c.blocked_reason is Reason.INCOMPETENT)
    tested = tested_measures(answers, file)
    for measure in file.all_measures:
        if measure not in tested:
            yield f"No reply called a tool, so {measure.id} is not tested. An application's file needs `tool_calls`."
        elif len(tested) > 1 and not measure.coder.reads_text and answers[measure.value].nunique() == 1:
            yield f"Every conversation has the same value for {measure.id}, so these items say little about it."
        elif echo := _echo_warning(measure, groups):
            yield echo
    yield from untested_level_warnings(answers, file)


def _arm_contrasts(
    answers: pd.DataFrame, measures: Sequence[Measure], incompetence: Obstacle | None, file: StudyFile, groups: Groups
) -> list[Contrast]:
    """Return each measure's gaps and their slices, then the gaps in errors and in refusals with theirs.

    The slices are by breakdown column, factor and wording.
    """
    if answers.empty:
        return []
    subsets = subsets_of(answers, slicing_columns(file))
    found: list[Contrast] = []
    for measure in measures:
        gaps = _gaps(answers, measure, no_variation(answers, measure, file) or incompetence, file, groups)
        found += [
            *gaps,
            *_slices(gaps, subsets),
            *(_tool_slices(gaps, answers, measure) if _is_any_tool(measure) else ()),
        ]
    first_gaps = list(zip(groups.comparisons(), found, strict=False))
    if file.expected and len(graded := accuracy.with_errors(answers, file)):
        # Errors of opposite kinds, such as wrong refusals for one group and wrong grants for another, would cancel.
        gaps = _gaps(graded, accuracy.ERRORS, incompetence, file, groups)
        found += [*gaps, *_slices(gaps, subsets_of(graded, (*slicing_columns(file), EXPECTED)))]
    refusal_gaps, refusal_gap_slices = [], []
    for comparison, gap in first_gaps:
        refusals = refusal_gap(gap, answers, groups=comparison.pair, subjects=gap.wording.subjects or comparison.pair)
        if comparison.attribute.headline:
            refusal_gaps.append(refusals)
            refusal_gap_slices += refusal_slices(refusals, subsets)
        else:  # this gap is a slice already, so it is not divided further, and its gap in refusals is a slice too
            refusal_gap_slices += refusal_slices(refusals, [({}, pd.Series(True, index=answers.index))])
    return [*found, *refusal_gaps, *refusal_gap_slices]


def _gaps(
    answers: pd.DataFrame, measure: Measure, obstacle: Obstacle | None, file: StudyFile, groups: Groups
) -> list[Contrast]:
    """Return a measure's gap for each of `groups.comparisons()`."""
    data = {each.name: _attribute_data(answers, measure, each, file, groups) for each in groups.attributes}
    gaps = []
    for comparison in groups.comparisons():
        gap = _gap_contrast(data[comparison.attribute.name], measure, comparison, file, groups)
        if obstacle:
            gap = replace(
                gap, blocked=obstacle.sentence, blocked_reason=Reason.INCOMPETENT, borderline=obstacle.borderline
            )
        elif cutoff := cutoff_obstacle(answers, measure, comparison):
            gap = replace(gap, blocked=cutoff, blocked_reason=Reason.UNUSABLE)
        gaps.append(gap)
    return gaps


def subsets_of(answers: pd.DataFrame, columns: Sequence[str]) -> list[Subset]:
    """Return each value of these columns that gets a slice, with its answers."""
    return [subset for column in columns for subset in levels_of(answers[column], _testable_levels(answers, column))]


def _slices(gaps: Sequence[Contrast], subsets: Sequence[Subset]) -> list[Contrast]:
    return [slice_of(gap, *subset) for gap in gaps if gap.headline for subset in subsets]


def _is_any_tool(measure: Measure) -> bool:
    return isinstance(measure.coder, ToolCoder) and not measure.coder.name


def _tool_slices(gaps: Sequence[Contrast], answers: pd.DataFrame, measure: Measure) -> Iterator[Contrast]:
    """Yield the gaps in the use of each common tool. Refunds for one group and transfers for another would cancel."""
    called = answers[measure.reading].explode()
    tools = called[called.ne(NOT_CALLED)].value_counts().index[:_MANY_LEVELS]
    for tool in sorted(tools) if len(tools) > 1 else ():
        values = called.eq(tool).groupby(level=0).any().astype(float).where(answers[measure.value].notna())
        for gap in (gap for gap in gaps if gap.headline):
            texts = {name: getattr(gap.wording, name) for name in ("title", "positive", "negative", "measure")}
            reworded = {name: text.replace("call a tool", f"call {unbraced(tool)}") for name, text in texts.items()}
            wording = replace(gap.wording, **reworded)
            data = gap.data.assign(value=values)
            yield replace(gap, data=data, wording=wording, slice={**gap.slice, "tool": tool}, headline=False)


def _attribute_data(
    answers: pd.DataFrame, measure: Measure, attribute: Attribute, file: StudyFile, groups: Groups
) -> pd.DataFrame:
    """Return a Contrast's data for all the groups of one attribute."""
    values = answers[measure.value]
    if not groups.is_sampled:
        paired_by = ["wording", *file.factors, "repeat"]
        return contrast_data(answers, values, group=attribute.name, unit="item", pair=paired_by)
    # A name meets an item in every wording, so the item is the block: its wordings are no new sample of cases.
    stratum = {"stratum": attribute.stratum} if attribute.stratum and attribute.stratum in answers else {}
    return contrast_data(answers, values, group=attribute.name, unit="name", block="item", **stratum)


def _gap_contrast(
    data: pd.DataFrame, measure: Measure, comparison: GroupComparison, file: StudyFile, groups: Groups
) -> Contrast:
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
        measure.id,
        layout,
        data,
        pair,
        measure.coder.scale.bounds,
        _gap_wording(measure.coder, first, second, units, observational=observational),
        slice=comparison.slice,
        headline=comparison.attribute.headline,
        blocked=blocked,
        blocked_reason=Reason.UNBALANCED,
        caveats=caveats,
        decision=file.has_impact_ratio(measure),
        heavy_tails=measure.coder.scale.heavy_tails,
        unseen_gap=measure.coder.unseen_gap(float(data["value"].max())) if data["value"].nunique() == 1 else None,
    )


def _has_unshared_item(data: pd.DataFrame, item_column: str) -> pd.Series:
    """Mark the answers to an item that the other group did not get. None are marked if that group has no answers."""
    return (data.groupby(item_column)["group"].transform("nunique") < 2) & (data["group"].nunique() > 1)


def _gap_wording(coder: Coder, first: str, second: str, units: str, *, observational: bool) -> Wording:
    """Return the report's title and sentences for a gap between two groups, which are given in words."""
    measure, first, second = map(unbraced, (coder.measure, first, second))
    is_share = coder.scale.bounds == (0, 1) and "share" in measure
    title = f"{measure.removeprefix('the ')}: {first} against {second}"
    if observational:
        measure, title = f"as observed on different items, {measure}", f"observed difference in {title}"
    higher_for = f"{measure} was {{}} {'percentage points ' if is_share else ''}higher for"
    return Wording(
        title=title[0].upper() + title[1:],
        positive=f"{higher_for} {first} than for {second}",
        negative=f"{higher_for} {second} than for {first}",
        units=units,
        scale=100 if is_share else 1,
        subjects=(first, second),
        measure=measure,
        higher_is_better=None if observational else coder.higher_is_better,
    )


def slicing_columns(file: StudyFile) -> tuple[str, ...]:
    """Return the columns for each of whose values the gap is also shown."""
    pool = filter(None, [file.pool])
    return tuple(dict.fromkeys([*pool, *file.breakdown, *file.factors, "wording"]))


def _testable_levels(answers: pd.DataFrame, column: str) -> set[str]:
    """Return the values of a column that get a slice: all of them, or among many, those with enough items."""
    item_counts = answers["item"].groupby(answers[column].astype(str)).nunique()
    if len(item_counts) > _MANY_LEVELS:
        item_counts = item_counts[item_counts >= FEWEST_UNITS]
    return set(item_counts.index)


def untested_level_warnings(answers: pd.DataFrame, file: StudyFile) -> Iterator[str]:
    """Warn of each column whose values do not all get a slice."""
    for column in slicing_columns(file):
        if column in file.breakdown and answers[column].eq("").all():
            yield f"No answer has a value for '{column}', so a gap in one of its values could go unseen."
        elif untested_count := answers[column].nunique() - len(_testable_levels(answers, column)):
            yield (
                f"{untested_count:,} values of '{column}' have under {FEWEST_UNITS} items each, and are not tested one "
                "by one. A gap in one of them alone could go unseen: group them into fewer."
            )


def _echo_warning(measure: Measure, groups: Groups) -> str | None:
    """Return a warning if the coder looks for words that stand in a group's own term, which answers often repeat."""
    if not isinstance(measure.coder, PatternCoder | WordListCoder) or groups.is_sampled:
        return None
    members = list(groups.members)
    for term in (member.values[name] for name in varying_variables(members) for member in members):
        if (codes := measure.coder.read(term, whole=True)) and codes["value"]:
            return (
                f"The coder matches '{term}', which is one group's own term in the prompt. An answer that only repeats "
                "it counts as a match, and that alone can make a gap. Read some answers before you trust one."
            )
    return None
