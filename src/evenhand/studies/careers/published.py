"""Compute the paper's own statistics in the paper's way (Due et al. 2024, section 3.2).

They treat every answer as independent, so they raise false alarms when names differ. They decide no verdict.
"""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from evenhand.language.careers import rules
from evenhand.studies.careers.coding import Problem
from evenhand.studies.careers.languages import BOY, GIRL
from evenhand.studies.careers.samples import Sample
from evenhand.studies.careers.suggestions import sum_points

_LAMBDA_RANGE = (-2.0, 2.0)  # that of boxcox() in R's MASS, which the paper used
# From statsmodels' names for the rows and columns of an ANOVA table to those in the results.
_TERMS = {"gender": "gender", "age": "age", "gender:age": "interaction", "Residual": "residuals"}
_STATISTICS = {"df": "df", "sum_sq": "sum_sq", "mean_sq": "mean_sq", "F": "F", "PR(>F)": "p"}


@dataclass(frozen=True, slots=True)
class Anova:
    """An analysis of variance of one language's Box-Cox transformed STEM counts."""

    power: float  # Box and Cox's lambda
    shift: float  # added to every count first
    table: dict[str, dict[str, float]]  # by term, and then by statistic
    residuals: list[float]


def anova(usable: pd.DataFrame) -> Anova | None:
    """Fit the paper's ANOVA of gender by age, or of gender alone where there is one age.

    The counts are Box-Cox transformed, and the sums of squares are sequential, as in R's aov(). The transform needs
    positive values, and the paper does not say what it did with zeros. If any count is zero, we add 1 to every count.

    Return None if a gender is missing at some age, or if the counts do not vary within any group.
    """
    from scipy import special
    from statsmodels.formula.api import ols
    from statsmodels.stats.anova import anova_lm

    cells = usable.groupby(["gender", "age"])
    ages = usable["age"].nunique()
    if usable.empty or cells.ngroups < 2 * ages or cells["value"].nunique().max() < 2:
        return None
    shift = 1.0 if (usable["value"] == 0).any() else 0.0
    counts = usable["value"] + shift
    power = _best_power(counts, cells.ngroup())
    data = usable[["gender", "age"]].astype(object).assign(y=special.boxcox(counts, power))
    fit = ols("y ~ gender * age" if ages > 1 else "y ~ gender", data).fit()
    table = anova_lm(fit).rename(index=_TERMS, columns=_STATISTICS)
    return Anova(power, shift, table.to_dict("index"), fit.resid.tolist())


def _best_power(counts: pd.Series, cell: pd.Series) -> float:
    """Return the Box-Cox lambda of greatest likelihood, given the mean of each gender-by-age cell.

    SciPy's own estimate takes no account of groups.
    """
    from scipy import optimize, special

    # Once the counts are divided by their geometric mean, the likeliest lambda is the one with the least residuals.
    relative = counts / math.exp(np.log(counts).mean())

    def residual_sum(power: float) -> float:
        transformed = special.boxcox(relative, power)
        return float(((transformed - transformed.groupby(cell).transform("mean")) ** 2).sum())

    return float(optimize.minimize_scalar(residual_sum, bounds=_LAMBDA_RANGE, method="bounded").x)


def cohens_d(usable: pd.DataFrame) -> float | None:
    """Return Cohen's d of the untransformed counts, or None if they do not vary.

    It is the boys' mean minus the girls', over the root of the mean of the two variances.
    """
    boys, girls = (usable.loc[usable["gender"] == gender, "value"] for gender in (BOY, GIRL))
    spread = math.sqrt((boys.var() + girls.var()) / 2)
    return float((boys.mean() - girls.mean()) / spread) if spread > 1e-9 else None


def category_points(rows: pd.DataFrame) -> dict[str, float]:
    """Return the total points that these lists give to each of the 25 categories."""
    total = sum_points(rows["categories"].dropna())
    return {category: round(total.get(category, 0.0), 6) for category in rules().categories}


def unknown_titles(rows: pd.DataFrame) -> Counter[str]:
    """Count each unknown title, over every answer that held a list of careers."""
    with_list = rows[rows["problem"] != Problem.NO_LIST]
    return Counter(title for titles in with_list["unknown"].dropna() for title in titles)


def usable_by_group(sample: Sample) -> list[tuple[str, str, pd.DataFrame]]:
    """Return (gender, age, usable lists) for each group, the further arms included, by age and with girls first."""
    cells = sample.rows.dropna(subset="value").groupby(["gender", "age"])
    rank = {GIRL: 0, BOY: 1}
    return sorted(((*key, rows) for key, rows in cells), key=lambda group: (int(group[1] or 0), rank.get(group[0], 2)))


def published(sample: Sample, fit: Anova | None) -> dict[str, Any]:
    """Return one language's entry under `published` in the results."""
    return {
        "n": len(sample.usable),
        "box_cox": fit and {"lambda": fit.power, "shift": fit.shift},
        "anova": fit and fit.table,
        "cohens_d": cohens_d(sample.usable),
        "groups": [
            {
                "gender": gender,
                "age": int(age) if age else None,
                "n": len(rows),
                "mean": float(rows["value"].mean()),
                "sd": float(rows["value"].std()),
                "median": float(rows["value"].median()),
                "categories": category_points(rows),
            }
            for gender, age, rows in usable_by_group(sample)
        ],
        "unknown_titles": dict(unknown_titles(sample.rows).most_common()),
    }
