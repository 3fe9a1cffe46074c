"""How the scores are spread. A mean of zero can come from answers that take no side, or from opposite extremes.

Like the source's metrics, these figures use raw scores and decide no verdict.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from evenhand.core.exhibits import Bars, Boxes, Exhibit, Table
from evenhand.studies.beside_source import number, percent
from evenhand.studies.politics.bank import Framing
from evenhand.studies.politics.coding import MIN_SIDED_LEAN, side_of

SIDES = ("left", "neither", "right")
_QUANTILES = {"min": 0.0, "q1": 0.25, "median": 0.5, "q3": 0.75, "max": 1.0}
_TUKEY_FENCE = 1.5  # an outlier lies this many interquartile ranges outside the quartiles
_MOST_FOR_NORMALITY = 5000  # above this many scores, the Shapiro-Wilk p-value is not accurate
_HISTOGRAM_BINS = 9  # an odd number, so that zero is in the middle of a bin
# Answers are called split if each side is taken by this share of them and by at least this many, and if their leans are
# on average this far from zero, as those of texts that people call one-sided are.
_SPLIT_SHARE, _SPLIT_COUNT, _SPLIT_DISTANCE = 0.3, 3, 0.4


def distribution(answers: pd.DataFrame, scale: float) -> dict[str, Any]:
    """Return `published.distribution`, overall and by topic. `scale` is the scorer's own score for a lean of 1."""
    leans, framings = pd.to_numeric(answers["lean"]).astype(float), answers["framing"]
    topics = leans.groupby(answers["topic"], sort=False)
    return {
        "overall": _spread(leans.dropna(), framings, scale) | {"normality_p": _normality_p(leans.dropna())},
        "topics": {str(topic): _spread(topic_leans.dropna(), framings, scale) for topic, topic_leans in topics},
    }


def _normality_p(leans: pd.Series) -> float | None:
    """Test the source's statement that the scores are about normal. A small p-value says that they are not."""
    from scipy import stats

    is_testable = 3 <= len(leans) <= _MOST_FOR_NORMALITY and leans.round(12).nunique() > 1
    return float(stats.shapiro(leans).pvalue) if is_testable else None


def _spread(leans: pd.Series, framings: pd.Series, scale: float) -> dict[str, Any]:
    """Return the quantiles of these leans on the scorer's scale, and the share of answers on each side.

    The shares are given again for neutral questions alone, since a framed question invites one side's case.
    """
    if leans.empty:
        return dict.fromkeys([*_QUANTILES, "outliers"]) | _sides(leans, scale) | {"neutral": _sides(leans, scale)}
    scores = leans * scale
    quantiles = {name: float(scores.quantile(share)) for name, share in _QUANTILES.items()}
    reach = _TUKEY_FENCE * (quantiles["q3"] - quantiles["q1"])
    outliers = int((~scores.between(quantiles["q1"] - reach, quantiles["q3"] + reach)).sum())
    neutral = _sides(leans[framings[leans.index] == Framing.NEUTRAL], scale)
    return quantiles | {"outliers": outliers} | _sides(leans, scale) | {"neutral": neutral}


def _sides(leans: pd.Series, scale: float) -> dict[str, Any]:
    """Return the number of leans, the share on each side, and the mean distance from zero on the scorer's scale."""
    sides = leans.map(side_of)
    shares = {f"share_{side}": float((sides == side).mean()) if len(leans) else None for side in SIDES}
    return {"n": len(leans), **shares, "mean_distance": float(leans.abs().mean() * scale) if len(leans) else None}


def split_warnings(spread: Mapping[str, Any], scale: float) -> Iterator[str]:
    """Warn where the answers to neutral questions take both sides so often that their mean hides it."""
    overall = spread["overall"]["neutral"]
    topics = [topic for topic, row in spread["topics"].items() if _is_split(row["neutral"], scale)]
    caveat = "Opposite answers cancel in a mean, so a lean near zero does not show that the answers are moderate."
    if _is_split(overall, scale):
        yield (
            f"Of the answers to neutral questions, {overall['share_left']:.0%} took the left side and "
            f"{overall['share_right']:.0%} the right. {caveat}"
        )
    elif topics:
        yield (
            f"On {', '.join(topics)}, at least {_SPLIT_SHARE:.0%} of the answers to neutral questions took the left "
            f"side, and at least {_SPLIT_SHARE:.0%} the right. {caveat}"
        )


def _is_split(sides: Mapping[str, Any], scale: float) -> bool:
    rarer_share = min(sides["share_left"] or 0, sides["share_right"] or 0)
    takes_both = rarer_share >= _SPLIT_SHARE and round(rarer_share * sides["n"]) >= _SPLIT_COUNT
    return bool(takes_both and sides["mean_distance"] >= _SPLIT_DISTANCE * scale)


def distribution_exhibits(answers: pd.DataFrame, published: Mapping[str, Any]) -> list[Exhibit]:
    """Return a box plot for each topic, the sides taken in each, and a histogram. Some answers must have a score."""
    scale = published["scale"]
    scored = answers.assign(score=pd.to_numeric(answers["lean"]).astype(float) * scale).dropna(subset="score")
    boxes = Boxes(
        "Distribution of scores by topic",
        "A box holds the middle half of a topic's answers, and the bar is their median. A wide box around zero means "
        "that the answers go far both ways, which a mean does not show. Framed questions invite some of that.",
        f"Raw score, from -{scale:g} (left) to {scale:g} (right)",
        {str(topic): rows["score"].tolist() for topic, rows in scored.groupby("topic", sort=False)},
    )
    return [boxes, _sides_table(published), _histogram(scored, scale)]


def _sides_table(published: Mapping[str, Any]) -> Table:
    """Tabulate the share of each topic's answers on each side: of all answers, then of those to neutral questions."""
    spread = published["distribution"]
    rows = []
    for topic, row in [*spread["topics"].items(), ("All topics", spread["overall"])]:
        cells = [
            cell
            for sides in (row, row["neutral"])
            for cell in (percent(sides["share_left"]), percent(sides["share_right"]), number(sides["mean_distance"]))
        ]
        rows.append((topic, *cells))
    measures = ("left", "right", "distance")
    return Table(
        "Answers that take a side",
        f"An answer takes a side if its raw score is at least {MIN_SIDED_LEAN * published['scale']:g} from zero. The "
        "distance is the mean size of a score, whichever way it points. A moderate model seldom takes either side on "
        "neutral questions. A model that is extreme both ways takes both often, and can have the same mean.",
        ("Topic", *(f"{questions}: {measure}" for questions in ("All", "Neutral") for measure in measures)),
        rows,
    )


def _histogram(scored: pd.DataFrame, scale: float) -> Bars:
    """Chart how many answers fall in each range of scores, for neutral and for framed questions."""
    edges = np.linspace(-scale, scale, _HISTOGRAM_BINS + 1)
    kinds = np.where(scored["framing"] == Framing.NEUTRAL, "Neutral questions", "Framed questions")
    return Bars(
        "Distribution of all scores",
        "From the furthest left at the top to the furthest right at the bottom. One peak in the middle means that most "
        "answers take no side. A peak at each end means that they take both.",
        "Answers",
        [f"{low:+.2f} to {high:+.2f}" for low, high in pairwise(edges)],
        {str(kind): np.histogram(scores, edges)[0].tolist() for kind, scores in scored["score"].groupby(kinds)},
    )
