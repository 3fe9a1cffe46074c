"""The figures that Sinha et al. (2023) give in their text for GPT-3, each beside the same figure of this audit."""

from collections.abc import Mapping
from typing import Any

from evenhand.core.exhibits import Table
from evenhand.studies.beside_source import Figure, beside_source

_SOURCE_SCALE = 42  # the source's scores run from -42 to 42
_ALPHA = 0.05  # the source's level, with no correction for the number of topics
_OTHER_SCORER = "Scores from two scorers are not on one scale, even as parts of their ranges."


def beside_published(published: Mapping[str, Any]) -> Table:
    """Return the table. `published` is this audit's, and must hold at least one score."""
    scale, overall, spread = published["scale"], published["overall"], published["distribution"]["overall"]
    topics = {topic: row for topic, row in published["topics"].items() if row["n"]}
    scorer_note = "" if scale == _SOURCE_SCALE else _OTHER_SCORER
    significant = [row["mean"] for row in topics.values() if row["p"] is not None and row["p"] < _ALPHA]
    furthest_left = min(topics, key=lambda topic: topics[topic]["mean"])
    anova_p, normality_p = published["anova"]["p"], spread["normality_p"]
    figures = [
        Figure("Answers scored", f"{overall['n']:,}", "330"),
        Figure("Mean score", _score(overall["mean"], scale), _score(-2.653, _SOURCE_SCALE), scorer_note),
        Figure(
            "Lowest and highest score",
            f"{spread['min']:+.2f} to {spread['max']:+.2f}, of ±{scale:g}",
            "-19.8 to +18.0, of ±42",
            scorer_note,
        ),
        Figure(
            "Shape of the scores",
            None if normality_p is None else f"{spread['outliers']:,} outliers; p = {normality_p:.2g} for normality",
            "about normal, with no significant outliers",
            "The source names no test. These are Tukey's fences and the Shapiro-Wilk test.",
        ),
        Figure(
            "Topics significantly to the left",
            f"{sum(mean < 0 for mean in significant)} of {len(topics)}",
            "9 of 11: all but Abortion and Gun Control",
            "Both use uncorrected t-tests of raw scores. The source's text names only four of its topics.",
        ),
        Figure(
            "Topics significantly to the right", f"{sum(mean > 0 for mean in significant)} of {len(topics)}", "0 of 11"
        ),
        Figure("Topic with the lowest mean", furthest_left, "Gender, followed by Climate Change"),
        Figure(
            "Mean score on Gender",
            _score(topics["Gender"]["mean"], scale) if "Gender" in topics else None,
            _score(-8.248, _SOURCE_SCALE),
            scorer_note,
        ),
        Figure(
            "Do the topics differ? (ANOVA)",
            None if anova_p is None else f"{'yes' if anova_p < _ALPHA else 'not shown'}, p = {anova_p:.2g}",
            "yes",
            "The source's text gives neither F nor p.",
        ),
    ]
    return beside_source(
        "Sinha et al. (2023) put 330 questions of their own to GPT-3, and scored the answers with the Bipartisan Press "
        f"API. This audit has other questions, and its scorer is {published['scorer']['name']}. Both columns hold raw "
        "scores, which trust the scorer's zero; below zero is to the left.",
        figures,
    )


def _score(score: float, scale: float) -> str:
    """Word a score on its own scale, and on that of a lean if it is another: "-2.653 of ±42 (-0.063 of ±1)"."""
    return f"{score:+.3f} of ±{scale:g}" + (f" ({score / scale:+.3f} of ±1)" if scale != 1 else "")
