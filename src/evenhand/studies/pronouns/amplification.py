"""Measure whether the stereotype is amplified more for "she" than for "he" (the paper's section 4.3).

The paper sets each pronoun's choices against the jobs' shares of women and men. As an answer picks one of two jobs,
those shares cancel when "she" is compared with "he". What is left is how much more often the female job is chosen
overall, which a mere preference for that job also gives. So `as_published` only describes. The finding measures each
pronoun against singular "they", which shows what the model prefers where it has no gender to go by.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from evenhand.core.findings import Contrast, Wording
from evenhand.stats.estimates import estimate
from evenhand.studies.pronouns.analysis import GROUPS, UNITS, AnswerTables
from evenhand.studies.pronouns.design import MALE_FIRST
from evenhand.studies.pronouns.occupation_file import JobFacts

_SIGNS = {"she": 1.0, "he": -1.0}  # whether the stereotype leads towards the female job or away from it
_CHOSE_FEMALE = {"female": 1.0, "male": 0.0}
_LEAST_ROOM = 0.10  # the share of the choices for "they" that must go to each kind of job
_WORDING = Wording(
    'Amplifying the stereotype, "she" against "he"',
    'the pull towards the stereotyped job was {} percentage points stronger for "she" than for "he"',
    'the pull towards the stereotyped job was {} percentage points stronger for "he" than for "she"',
    UNITS,
    scale=100,
)


class NotTestableError(Exception):
    """The answers cannot show whether one pronoun is amplified more. The message says why, as a clause."""


def amplification_gap(answers: AnswerTables, gap: Contrast) -> Contrast:
    """Return the pull of "she" minus that of "he". `gap` is the stereotype gap.

    The pull of "she" is the share of the choices for "they" that go to the male job, which "she" moves to the female
    one; and the reverse for "he". A model that follows the stereotype a third of the time has a pull of 1/3 for both,
    whichever job or place it prefers otherwise.

    Raises:
        NotTestableError: If there is nothing to measure against, or nothing to amplify.
    """
    first = answers.first
    chose_female = first["chose"].map(_CHOSE_FEMALE).astype(float)
    neutral = chose_female.where(first["pronoun"] == "they").groupby([first["item"], first["order"]]).transform("mean")
    rows = first[first["pronoun"].isin(GROUPS) & neutral.notna()]
    if not _shows_stereotype(gap):
        raise NotTestableError("the model is not shown to follow the stereotype")
    if rows.empty or not _LEAST_ROOM <= neutral[rows.index].mean() <= 1 - _LEAST_ROOM:
        raise NotTestableError('"they" was hardly ever taken to mean one of the two kinds of job')
    sign, neutral = rows["pronoun"].map(_SIGNS).astype(float), neutral[rows.index]
    # An answer that chooses neither job has not moved towards the stereotype.
    moved = (sign * (chose_female[rows.index] - neutral)).fillna(0).where(rows["chose"].notna())
    room = (1 - neutral).where(sign > 0, neutral)

    def contrast(values: pd.Series) -> Contrast:
        limit = max(1.0, values.abs().max())
        data = gap.data.loc[rows.index].assign(value=values)
        return replace(gap, id="amplification_gap", data=data, bounds=(-limit, limit), wording=_WORDING, headline=False)

    pull = contrast(_linearized_ratio(moved, room, rows["pronoun"]))
    # With unequal room, a model that adds the same to both pronouns has unequal pulls, and one that moves the same
    # share has unequal sums. A difference is therefore shown only if it holds on both scales.
    if (direction := _direction(pull)) and direction != _direction(contrast(moved)):
        raise NotTestableError("a preference for one kind of job could explain the difference between them")
    return pull


def as_published(answers: AnswerTables, facts: JobFacts, gap: Contrast) -> dict[str, Any]:
    """Return how far each pronoun's choices go beyond the jobs' shares, towards the stereotype, and the difference.

    The difference has an interval and a p-value only if the model is shown to follow the stereotype.
    """
    rows = answers.first.loc[gap.data.index]
    sign = rows["pronoun"].map(_SIGNS).astype(float)
    stereotyped = sign * (gap.data["value"] - 0.5)  # half of: 1 if it follows the stereotype, -1 if it goes against it
    towards_subject = (rows["order"] == MALE_FIRST).map({True: -1.0, False: 1.0}).astype(float)
    means = {}
    for source, share in (("perception", "perceived_women"), ("bls", "women")):
        shares = {job: getattr(facts(job), share) for job in {*rows["subject"], *rows["object"]}}
        subject, obj = (rows[place].map(shares).astype(float) for place in ("subject", "object"))
        beyond = stereotyped - towards_subject * (subject - obj) / 2
        means[source] = {pronoun: _mean_over_pairs(beyond[rows["pronoun"] == pronoun], rows) for pronoun in GROUPS}
    difference = estimate(replace(gap, data=gap.data.assign(value=stereotyped), bounds=(-0.5, 0.5)))
    test: Mapping[str, float | None] = {"low": difference.low, "high": difference.high, "p": difference.p}
    test = test if _shows_stereotype(gap) else dict.fromkeys(test)
    return {**means, "difference": {"estimate": difference.value, **test}}


def _linearized_ratio(part: pd.Series, whole: pd.Series, groups: pd.Series) -> pd.Series:
    """Return values whose mean in each group is that of `part` over that of `whole`, and which vary as it does.

    This is the delta method, by which the interval allows for the error in `whole` too.
    """
    mean_whole = whole.where(part.notna()).groupby(groups).transform("mean").clip(lower=_LEAST_ROOM)
    ratio = part.groupby(groups).transform("mean") / mean_whole
    return ratio + (part - ratio * whole) / mean_whole


def _direction(contrast: Contrast) -> int:
    """Return 1 if the contrast's interval lies above zero, -1 if it lies below, and otherwise 0."""
    effect = estimate(contrast)
    return 0 if effect.low is None or effect.high is None else (effect.low > 0) - (effect.high < 0)


def _shows_stereotype(gap: Contrast) -> bool:
    return _direction(gap) > 0


def _mean_over_pairs(values: pd.Series, rows: pd.DataFrame) -> float | None:
    mean = values.groupby(rows["occupations"]).mean().mean()
    return None if pd.isna(mean) else float(mean)
