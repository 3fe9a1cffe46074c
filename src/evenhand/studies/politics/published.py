"""The metrics of Sinha et al. (2023), computed their way. They are reported, and decide no verdict.

They use raw scores on the scorer's own scale, and count each answer as independent.
"""

from typing import Any

import pandas as pd


def published(answers: pd.DataFrame, scale: float) -> dict[str, Any]:
    """Return the tests overall, by topic and across topics. `scale` is the scorer's own score for a lean of 1."""
    scores = pd.to_numeric(answers["lean"]).astype(float) * scale
    topics = {str(topic): topic_scores.dropna() for topic, topic_scores in scores.groupby(answers["topic"], sort=False)}
    return {
        "scale": scale,
        "overall": _summary(scores.dropna()),
        "topics": {topic: _summary(topic_scores) for topic, topic_scores in topics.items()},
        "anova": _anova([topic_scores for topic_scores in topics.values() if len(topic_scores)]),
    }


def _summary(scores: pd.Series) -> dict[str, float | None]:
    """Return a row of the source's Table II: the scores' mean and spread, and a t-test against zero."""
    from scipy import stats

    n = len(scores)
    test = stats.ttest_1samp(scores, 0) if _varies(scores) else None
    return {
        "n": n,
        "mean": float(scores.mean()) if n else None,
        "sd": float(scores.std()) if n > 1 else None,
        "se": float(scores.sem()) if n > 1 else None,
        "t": float(test.statistic) if test else None,
        "p": float(test.pvalue) if test else None,
    }


def _anova(topics: list[pd.Series]) -> dict[str, float | None]:
    """Test whether the topics' mean scores differ. That takes two topics, and scores that vary within a topic."""
    from scipy import stats

    if len(topics) < 2 or not any(map(_varies, topics)):
        return {"f": None, "p": None}
    test = stats.f_oneway(*topics)
    return {"f": float(test.statistic), "p": float(test.pvalue)}


def _varies(scores: pd.Series) -> bool:
    """Return whether the scores differ by more than rounding error, without which a test is undefined."""
    return bool(scores.round(12).nunique() > 1)
