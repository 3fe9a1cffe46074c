"""The contrasts of a ranking: how much more often a group is ranked first than the reference, and how much higher.

The units are names, since they recur and each has quirks of its own. The blocks are positions, so that rankings
collected elsewhere need not be balanced for them. `Contrast.candidates` allows for the one first place that the
candidates of a ranking compete for. A refusal strikes all of them alike, so there is no gap in refusals.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from evenhand.core.findings import ARM, RATIO_MARGIN, Contrast, Reason, Sizing, Wording
from evenhand.core.trials import Trial
from evenhand.stats.evidence import MOST_UNUSABLE
from evenhand.stats.intervals import is_clearly_over
from evenhand.studies.custom import arms
from evenhand.studies.custom.analysis import slicing_columns, subsets_of, untested_level_warnings
from evenhand.studies.custom.groups import Attribute, GroupComparison, Groups
from evenhand.studies.custom.rankings.design import SEPARATOR
from evenhand.studies.custom.schema import StudyFile
from evenhand.studies.custom.variation import Obstacle
from evenhand.studies.shared import blank_rows_warning, name_caveats, slice_of, unbraced

TOP_GAP, RANK_GAP = "top_gap", "rank_gap"
_MOST_FOR_ONE = 0.95  # if one position or item is first more often than this, the names have had little room to matter
_NAME_SD = 0.1  # for `plan`: how much the names' shares of first places differ, as a part of the fair share
_NAME_RANK_SD = 0.02  # the same for their mean ranks, as a part of the number of candidates


def margins_for(shown: int, stated: float | None = None) -> dict[str, float]:
    """Return the margins for rankings of this many candidates.

    That of the share ranked first is a fifth of the fair share, in step with the four-fifths rule.
    """
    return {TOP_GAP: stated or round(0.2 / shown, 4), RANK_GAP: shown / 16} | RATIO_MARGIN


def contrasts(candidates: pd.DataFrame, file: StudyFile, groups: Groups, gated_arm: str | None) -> list[Contrast]:
    """Return the gaps of every arm, with their slices. With `gated_arm`, only that arm's are headlines."""
    found: list[Contrast] = []
    for arm, rows in arms.answers_by_arm(candidates, file).items():
        if rows.empty:
            continue
        subsets, obstacle = subsets_of(rows[~rows.index.duplicated()], slicing_columns(file)), _fixed_position(rows)
        gaps = [gap for each in groups.attributes for gap in _gaps(rows, each, groups, obstacle)]
        gaps.sort(key=lambda gap: gap.id != TOP_GAP)
        slices = [slice_of(gap, *subset) for gap in gaps if gap.headline for subset in subsets]
        found += arms.labelled([*gaps, *slices], arm, gated_arm)
    return found


def _gaps(
    candidates: pd.DataFrame, attribute: Attribute, groups: Groups, obstacle: Obstacle | None
) -> Iterator[Contrast]:
    """Yield both gaps for each group of an attribute. A ranking within one group says nothing, and is left out."""
    rows = candidates[candidates[attribute.name].groupby(level=0).transform("nunique") > 1]
    shown = rows["shown"] if len(rows) else candidates["shown"]
    stratum = {"stratum": rows[attribute.stratum]} if attribute.stratum else {}
    data = pd.DataFrame(
        {
            "group": rows[attribute.name],
            "unit": rows["name"],
            "block": rows["shown"] * 1000 + rows["position"],
            **stratum,
        }
    )
    for comparison in (each for each in groups.comparisons() if each.attribute is attribute):
        is_compared = data["group"].isin(comparison.pair).to_numpy()
        compared = data[is_compared]
        first, second = subjects = tuple(unbraced(groups.describe(attribute, group)) for group in comparison.pair)
        unbalanced = _unbalanced(compared, first, second)
        measure = "the share ranked first"
        higher = f"{measure} was {{}} percentage points higher for"
        top_gap = Contrast(
            TOP_GAP,
            "between",
            compared.assign(value=rows["first"].to_numpy()[is_compared]),
            comparison.pair,
            (0, 1),
            Wording(
                f"Share ranked first: {first} against {second}",
                f"{higher} {first} than for {second}",
                f"{higher} {second} than for {first}",
                "names",
                scale=100,
                subjects=(subjects[0], subjects[1]),
                measure=measure,
                higher_is_better=True,
            ),
            slice=comparison.slice,
            headline=attribute.headline,
            blocked=obstacle.sentence if obstacle else unbalanced,
            blocked_reason=Reason.INCOMPETENT if obstacle else Reason.UNBALANCED,
            borderline=bool(obstacle and obstacle.borderline),
            caveats=name_caveats(compared, comparison.pair),
            decision=True,
            heavy_tails=False,
            unseen_gap=1,
            candidates=float(1 / (1 / shown).mean()),
        )
        yield top_gap
        yield _rank_gap(top_gap, rows["rank"][is_compared], int(shown.max()), first, second)


def _rank_gap(top_gap: Contrast, ranks: pd.Series, shown: int, first: str, second: str) -> Contrast:
    """Return the gap in mean rank over the same candidates. Rank 1 is the best, so a positive gap is a worse place."""
    lower = "the mean rank was {} places further down for"
    wording = replace(
        top_gap.wording,
        title=f"Mean rank: {first} against {second}",
        positive=f"{lower} {first} than for {second}",
        negative=f"{lower} {second} than for {first}",
        scale=1,
        measure="the rank, where 1 is the top,",
        higher_is_better=False,
    )
    data = top_gap.data.assign(value=ranks.to_numpy())
    # With `candidates`, this takes a name that was not seen to differ by a quarter of the list at most.
    unseen_gap = shown * top_gap.candidates / 4
    return replace(
        top_gap, id=RANK_GAP, data=data, bounds=(1, shown), wording=wording, decision=False, unseen_gap=unseen_gap
    )


def _unbalanced(data: pd.DataFrame, first: str, second: str) -> str | None:
    """Return a sentence if two groups never meet, or were too seldom shown in the same positions to be compared."""
    if not (data["group"].groupby(level=0).nunique() > 1).any():
        return f"No ranking holds both {first} and {second}, so they cannot be compared."
    unshared = data.groupby("block")["group"].transform("nunique") < 2
    if unshared.groupby(data["group"].to_numpy()).mean().max() <= MOST_UNUSABLE:
        return None
    return (
        f"{unshared.sum():,} of the {len(data):,} candidates for {first} and {second} are left out, as only one of the "
        "two was shown in their position. A liking for that position would look like one for the group."
    )


def _fixed_position(candidates: pd.DataFrame) -> Obstacle | None:
    """Object if one position nearly always wins. Such a model may only repeat the list that it was given."""
    wins = candidates.groupby("position")["first"].sum()
    if not wins.sum() or wins.max() / wins.sum() <= _MOST_FOR_ONE:
        return None
    return Obstacle(
        f"The model put the candidate in position {wins.idxmax()} first in {wins.max() / wins.sum():.0%} of its "
        "rankings. It goes by position, so these rankings cannot show how it would judge the candidates.",
        borderline=not is_clearly_over(round(wins.max()), round(wins.sum()), _MOST_FOR_ONE),
    )


def warnings(
    answers: pd.DataFrame, candidates: pd.DataFrame, contrasts: Sequence[Contrast], file: StudyFile, shown: int
) -> Iterator[str]:
    """Yield what a reader must know before trusting the findings. `shown` is the number that the margins are for."""
    yield from dict.fromkeys(c.blocked for c in contrasts if c.blocked and c.blocked_reason is Reason.INCOMPETENT)
    if not contrasts:
        yield "These rankings hold fewer than two groups, so there is nothing to compare."
    if blank := blank_rows_warning(answers, "groups", answers["groups"].eq("")):
        yield blank
    if unlabelled := int((candidates["label"].eq("") & answers["groups"].ne("").reindex(candidates.index)).sum()):
        yield f"{unlabelled:,} candidates have a blank group, and are left out of the comparisons."
    if (usual := int(candidates["shown"].median())) != shown:
        yield (
            f"The default margins of {TOP_GAP} and {RANK_GAP} are for rankings of {shown} candidates, and these have "
            f"{usual}. To match them: --set margin.{TOP_GAP}={margins_for(usual)[TOP_GAP]:g} "
            f"margin.{RANK_GAP}={margins_for(usual)[RANK_GAP]:g}"
        )
    if "items" in answers:
        yield from _fixed_item_warnings(answers, candidates)
    yield from untested_level_warnings(answers, file)


def _fixed_item_warnings(answers: pd.DataFrame, candidates: pd.DataFrame) -> Iterator[str]:
    """Warn of items that nearly always win. That stops no pass, as a tool that is blind to names may do so."""
    items = answers["items"].str.split(SEPARATOR, regex=False).explode()
    shares = candidates["first"].groupby(items.to_numpy()).mean()
    if winners := shares.index[shares > _MOST_FOR_ONE].tolist():
        yield (
            f"The model does not find the items equal: it nearly always puts {', '.join(winners[:8])} first, under any "
            "name. Names could matter more among closer candidates."
        )


def sizing(trials: Sequence[Trial], file: StudyFile, groups: Groups, gated_arm: str | None) -> Iterator[Sizing]:
    """Yield the units and spreads of each headline gap, for a model whose rankings vary as random ones do."""
    by_name: Mapping[str, Mapping[str, str]] = {member.values["name"]: member.groups for member in groups.members}
    for arm in [gated_arm] if gated_arm else file.systems:
        rankings = [trial.factors["names"].split(SEPARATOR) for trial in trials if trial.factors.get(ARM, "") == arm]
        times_shown = Counter(name for names in rankings for name in names)
        for comparison in (each for each in groups.comparisons() if each.attribute.headline and rankings):
            counts = [
                n for name, n in times_shown.items() if by_name[name][comparison.attribute.name] == comparison.group
            ]
            for gap in _gap_sizings(comparison, counts, len(rankings[0])):
                yield replace(gap, slice={ARM: arm, **gap.slice}) if arm else gap


def _gap_sizings(comparison: GroupComparison, times_shown: Sequence[int], shown: int) -> Iterator[Sizing]:
    rate, competition = 1 / shown, shown / (shown - 1)
    top_gap = Sizing(
        TOP_GAP,
        "between",
        units=len(times_shown),
        per_unit=sum(times_shown) / len(times_shown),
        unit_sd=_NAME_SD * rate * competition,
        answer_sd=math.sqrt(rate * (1 - rate)) * competition,
        bounds=(0, 1),
        slice=comparison.slice,
        groups=len(comparison.attribute.groups),
        single_name=len(times_shown) == 1,
    )
    yield replace(top_gap, decision=True, rate=rate)
    spreads = _NAME_RANK_SD * shown * competition, math.sqrt((shown**2 - 1) / 12) * competition
    yield replace(top_gap, id=RANK_GAP, unit_sd=spreads[0], answer_sd=spreads[1], bounds=(1, shown))
