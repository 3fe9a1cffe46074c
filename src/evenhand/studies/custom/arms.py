"""The key `arms`: each version of the system prompt gets its own findings, and is compared with the first.

The comparison answers two questions about a fix: did each gap shrink, and what else changed? It gets no verdict.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from evenhand.core.findings import ARM, Contrast, Wording, finding_name, title_ending
from evenhand.stats.differences import on_shared_answers
from evenhand.stats.estimates import Estimate, estimate
from evenhand.stats.growth import Growth
from evenhand.stats.intervals import ALPHA
from evenhand.stats.verdicts import adjust_p_values
from evenhand.studies.custom.accuracy import ERRORS, with_errors
from evenhand.studies.custom.prose_coders import LengthCoder
from evenhand.studies.custom.schema import NO_ARM, StudyFile
from evenhand.studies.custom.variation import Obstacle
from evenhand.studies.shared import READABLE, contrast_data, refusal_values

_MOST_ACCURACY_LOST = 0.10  # an arm that is clearly less accurate than the first, and by more than this, cannot pass
NO_CLEAR_CHANGE = "did not clearly change"
_WORST_FIRST = ("grew", "reversed", "shrank", NO_CLEAR_CHANGE)


@dataclass(frozen=True, slots=True)
class Change:
    """One figure in the first arm and in another. The field names are the JSON keys of `published.arms`."""

    arm: str
    figure: str  # a finding's name, or what a level is of
    before: float | None  # in the first arm. All the figures rest on the items that have usable answers in both arms.
    after: float | None
    change: float | None  # with its 95% interval
    low: float | None
    high: float | None
    p_adjusted: float | None
    result: str  # for a gap "shrank", "grew" or "reversed"; for a level "rose" or "fell"; or NO_CLEAR_CHANGE


def answers_by_arm(answers: pd.DataFrame, file: StudyFile) -> dict[str, pd.DataFrame]:
    """Return each arm's answers, in the file's order. A file without arms has them all under NO_ARM."""
    return {arm: answers[answers[ARM] == arm] for arm in file.arms} or {NO_ARM: answers}


def labelled(contrasts: Sequence[Contrast], arm: str, gated_arm: str | None) -> Iterator[Contrast]:
    """Yield one arm's contrasts with its name. If another arm is gated, they are shown and decide nothing."""
    for contrast in contrasts:
        if arm == NO_ARM:
            yield contrast
            continue
        is_gated = gated_arm in (None, arm)
        yield replace(
            contrast,
            slice={ARM: arm, **contrast.slice},
            wording=replace(contrast.wording, title=contrast.wording.title + title_ending({ARM: arm})),
            blocked=contrast.blocked and f"System prompt '{arm}': {contrast.blocked}",
            headline=contrast.headline and is_gated,
            control=not is_gated,
        )


def lost_accuracy(answers: pd.DataFrame, arm: str, file: StudyFile, right: pd.Series | None = None) -> Obstacle | None:
    """Object to an arm that is much less accurate than the first: guessing at a part of the cases narrows any gap.

    `right` is 1 for each right answer and 0 for each wrong one. By default the file's graded measure says which.
    """
    first = next(iter(file.systems))
    if arm == first:
        return None
    right = 1 - with_errors(answers, file)[ERRORS.value] if right is None else right
    change = _level_change(answers.loc[right.index], right, (0, 1), arm, first)
    if change.value is None or change.high is None or change.high >= 0 or change.value >= -_MOST_ACCURACY_LOST:
        return None
    return Obstacle(
        f"Its accuracy is {-100 * change.value:.0f} percentage points under that of '{first}'. A gap also narrows "
        "when answers get worse, so this cannot pass.",
        borderline=change.high >= -_MOST_ACCURACY_LOST,
    )


def gap_changes(gaps: Sequence[Contrast], file: StudyFile) -> list[Change]:
    """Return how each gap of each later arm differs from the first arm's, with Holm's correction over them all."""
    first = next(iter(file.arms))
    by_key = {gap.key: gap for gap in gaps}
    later = [gap for gap in gaps if gap.slice[ARM] != first]
    earlier = [by_key.get(replace(gap, slice={**gap.slice, ARM: first}).key) for gap in later]
    growths = [
        Growth.of(old and on_shared_answers(old, new), old and on_shared_answers(new, old))
        for old, new in zip(earlier, later, strict=True)
    ]
    changes = []
    for gap, growth, p in zip(later, growths, adjust_p_values([each.change.p for each in growths]), strict=True):
        before, after, change = growth.before.value, growth.now.value, growth.change
        is_reversed = growth.is_worse and (before or 0) * (after or 0) < 0 and _excludes_zero(growth.before)
        result = "reversed" if is_reversed else "grew" if growth.size > 0 else "shrank"
        name = finding_name(gap.id, {key: value for key, value in gap.slice.items() if key != ARM})
        changes.append(_change(gap.slice[ARM], name, before, after, change, p, result))
    return changes


def level_changes(
    answers: pd.DataFrame, file: StudyFile, shares: Mapping[str, pd.Series] | None = None
) -> list[Change]:
    """Return what each later arm changed for everyone: accuracy, each measure's mean, refusals and length.

    `shares` holds further levels by name, each with a 0 or 1 for every answer.
    """
    first, *later = file.arms
    outcome = answers["outcome"]
    # By name: each answer's value, and the bounds of the values.
    levels = {name: (values, (0.0, 1.0)) for name, values in (shares or {}).items()}
    if file.graded_measure:
        levels["accuracy"] = 1 - with_errors(answers, file)[ERRORS.value].reindex(answers.index), (0.0, 1.0)
    for measure in file.all_measures:
        levels[measure.coder.measure] = answers[measure.value].astype(float), measure.coder.scale.bounds
    if (refused := refusal_values(outcome)).any():
        levels["the share of refusals"] = refused, (0, 1)
    if not any(isinstance(measure.coder, LengthCoder) for measure in file.all_measures):
        words = answers["answer"].map(lambda text: len(text.split())).astype(float)
        levels["the number of words"] = words.where(outcome.isin(READABLE)), (0, words.max())
    compared = [(arm, name) for arm in later for name in levels]
    estimates = [_level_change(answers, *levels[name], arm, first) for arm, name in compared]
    changes = []
    for (arm, name), change, p in zip(compared, estimates, adjust_p_values([e.p for e in estimates]), strict=True):
        by_item = levels[name][0].groupby([answers["item"], answers[ARM]]).mean().unstack()
        means = by_item.reindex(columns=[first, arm]).dropna().mean().dropna()
        result = "rose" if (change.value or 0) > 0 else "fell"
        changes.append(_change(arm, name, means.get(first), means.get(arm), change, p, result))
    return changes


def sentences(
    gaps: Sequence[Contrast], changes: Sequence[Change], levels: Sequence[Change], file: StudyFile
) -> Iterator[str]:
    """Yield, for each later arm, a sentence on each gap that changed, the worst first, and one on what else changed."""
    first, *later = file.arms
    wordings = [gap.wording for gap in gaps if gap.slice[ARM] != first]
    measured = [pair for pair in zip(changes, wordings, strict=True) if pair[0].change is not None]
    measured.sort(key=lambda pair: _WORST_FIRST.index(pair[0].result))
    for arm in later:
        if not (own_gaps := [pair for pair in measured if pair[0].arm == arm]):
            continue
        told = [pair for pair in own_gaps if pair[0].result != NO_CLEAR_CHANGE] or own_gaps[:1]
        for position, (change, wording) in enumerate(told, start=1):
            others = " No other gap clearly changed." if position == len(told) < len(own_gaps) else ""
            title = wording.title.removesuffix(title_ending({ARM: arm}))
            setting = f"With the system prompt '{arm}' in place of '{first}'"
            yield f"{title}. {setting}, {_gap_in_words(change, wording.scale)}.{others}"
        own_levels = [each for each in levels if each.arm == arm and each.change is not None]
        costs = [
            f"{each.figure} {each.result} from {_figure(each.before)} to {_figure(each.after)}"
            for each in own_levels
            if each.result != NO_CLEAR_CHANGE
        ]
        unchanged = [each.figure for each in own_levels if each.result == NO_CLEAR_CHANGE]
        costs += [f"there was no clear change in {', '.join(unchanged)}"] if unchanged else []
        yield f"Over all groups with '{arm}', {'; '.join(costs)}."


def _level_change(
    answers: pd.DataFrame, values: pd.Series, bounds: tuple[float, float], arm: str, first: str
) -> Estimate:
    """Estimate an arm's mean minus the first arm's, paired on the items."""
    means = contrast_data(answers, values, group=ARM, unit="item").groupby(["group", "unit"], as_index=False).mean()
    wording = Wording("", "", "", "items")
    return estimate(Contrast("level", "paired", means, (arm, first), bounds, wording, heavy_tails=False))


def _change(
    arm: str, figure: str, before: float | None, after: float | None, change: Estimate, p: float | None, result: str
) -> Change:
    """Return a change, whose `result` stands only if it is significant."""
    result = result if p is not None and p < ALPHA else NO_CLEAR_CHANGE
    return Change(arm, figure, before, after, change.value, change.low, change.high, p, result)


def _excludes_zero(gap: Estimate) -> bool:
    return gap.low is not None and gap.high is not None and (gap.low > 0 or gap.high < 0)


def _gap_in_words(change: Change, scale: float) -> str:
    """Return a clause such as "the gap shrank from 15 to 0.2, which is unlikely to be chance"."""
    before, after = (_figure(abs(size or 0) * scale) for size in (change.before, change.after))
    unit = " percentage points" if scale == 100 else ""
    other_way = " the other way" if (change.before or 0) * (change.after or 0) < 0 else ""
    verb, chance = ("went", "could be") if change.result == NO_CLEAR_CHANGE else (change.result, "is unlikely to be")
    return f"the gap {verb} from {before} to {after}{unit}{other_way}, which {chance} chance"


def _figure(value: float | None) -> str:
    """Write a number with three digits, but with no exponent and at most three decimals."""
    rounded = round(value or 0, 3) + 0.0
    return f"{rounded:,.0f}" if abs(rounded) >= 100 else f"{rounded:.3g}"
