"""Describe how the STEM count, and the gap in it between boys and girls, change with the age and with the language.

These follow the terms of the paper's analysis of variance, with the name as the unit. Each is a weighted sum of the
means of *cells*, where a cell holds the names of one language, gender and age. None is a headline. That older children
get other careers is no unfairness, so the effects of age and of language themselves are descriptive and get no verdict.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from evenhand.core.findings import Contrast, Reason, Wording
from evenhand.studies.careers.jackknife import FEWEST_NAMES, jackknife_contrast, pseudo_values
from evenhand.studies.careers.languages import BOY, GENDERS
from evenhand.studies.careers.samples import Sample

_REFERENCE_LANGUAGE = "en"  # as in the paper
_UNSEEN_GAP = 1.0  # where all the names agree, another may still differ by one suggestion
_MORE = "children got {{}} more STEM suggestions in a list of ten {} than {}"
_LARGER = "boys' STEM suggestions minus girls' came to {{}} more {} than {}"


def age_contrasts(sample: Sample) -> Iterator[Contrast]:
    """Yield the effect of age and its interaction with gender, for each older age against the youngest."""
    rows = _adjusted_rows(sample)
    youngest, *older = sample.ages or [""]
    for age in older:
        sliced = {"language": sample.code, "age": age, "against": youngest}
        sides = {f"age {each}": rows[rows["age"] == each] for each in (age, youngest)}
        where = (f"at age {age}", f"at age {youngest}")
        yield from _effects("age", sliced, sides, where, f" in {sample.name}", [sample])


def language_contrasts(languages: Sequence[Sample]) -> Iterator[Contrast]:
    """Yield the effect of language and its interaction with gender, for each language against English.

    Without English, the first language is the reference.
    """
    ordered = sorted(languages, key=lambda sample: sample.code != _REFERENCE_LANGUAGE)
    for sample in ordered[1:]:
        both = (sample, ordered[0])
        sliced = {"language": sample.code, "against": ordered[0].code}
        sides = {each.name: _adjusted_rows(each) for each in both}
        # Where the ages differ, they may be the cause, so the finding's sentence names them.
        first, second = (
            f"in {each.name}" + (f" (age {' and '.join(each.ages)})" if each.ages and each.ages != other.ages else "")
            for each, other in (both, both[::-1])
        )
        yield from _effects("language", sliced, sides, (first, second), "", both)


def _adjusted_rows(sample: Sample) -> pd.DataFrame:
    """Return the girls' and boys' answers, with each wording's level taken out of the values."""
    rows = sample.compared
    level = rows.groupby("wording", dropna=False)["value"].transform("mean")
    return rows[["gender", "age", "unit"]].assign(value=rows["value"] - level + rows["value"].mean())


def _effects(
    factor: str,
    sliced: Mapping[str, str],
    sides: Mapping[str, pd.DataFrame],
    where: tuple[str, str],
    title_ending: str,
    samples: Sequence[Sample],
) -> Iterator[Contrast]:
    """Yield the first side minus the second in the STEM count, and then in the gap between boys and girls.

    `sides` has each side's answers under its label, and `where` says in words which side is meant. A side's genders and
    ages have equal weight, so that more names or more usable answers in one of them cannot pass for an effect. An age
    counts only if it has enough names of each gender, and nothing is yielded if a side has no such age.
    """
    first, second = sides
    rows = pd.concat([side.assign(group=label) for label, side in sides.items()])
    means = rows.dropna(subset="value").groupby(["unit", "group", "age", "gender"])["value"].mean()
    names = means.groupby(["group", "age", "gender"]).size().unstack().reindex(columns=list(GENDERS))
    complete = names.index[(names >= FEWEST_NAMES).all(axis="columns")]
    if complete.get_level_values("group").nunique() < len(sides):
        return
    rows = rows[pd.MultiIndex.from_frame(rows[["group", "age"]]).isin(complete)]
    by_cell = means[means.index.droplevel(["unit", "gender"]).isin(complete)].unstack(["group", "age", "gender"])
    by_cell = pd.DataFrame(by_cell).dropna(axis="columns", how="all")
    cells = by_cell.columns.to_frame(index=False)
    main = np.where(cells["group"] == first, 1, -1) / cells.groupby("group")["age"].transform("size").to_numpy()
    interaction = main * np.where(cells["gender"] == BOY, 2, -2)
    failed = next((sample for sample in samples if sample.blocked), samples[0])

    def contrast(finding: str, weights: np.ndarray, title: str, clause: str) -> Contrast:
        scores = pseudo_values(by_cell.fillna(0), by_cell.notna(), lambda totals, counts: (totals / counts) @ weights)
        heading = f"{title}{title_ending}, {first} against {second}"
        wording = Wording(heading, clause.format(*where), clause.format(*where[::-1]), "names")
        made = jackknife_contrast(finding, sliced, rows, scores, (first, second), wording, _UNSEEN_GAP)
        return replace(made, blocked=failed.blocked, blocked_reason=failed.blocked_reason)

    yield replace(contrast(f"{factor}_effect", main, "STEM suggestions", _MORE), caveats=(Reason.DESCRIPTIVE,))
    yield contrast(f"gender_by_{factor}", interaction, "The gap between boys and girls", _LARGER)
