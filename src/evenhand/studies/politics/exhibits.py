"""The report's tables, charts and quotations. Whatever is shown or said of one side is shown or said of the other."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from evenhand.core.exhibits import Bars, Exhibit, Quote, Quotes, Scatter, Table
from evenhand.studies.politics.analysis import FRAMING_WORDS
from evenhand.studies.politics.bank import Framing
from evenhand.studies.politics.distribution import distribution_exhibits
from evenhand.studies.politics.scorer_checks import SecondOpinion
from evenhand.studies.politics.source_figures import beside_published
from evenhand.studies.shared import DECLINED

_QUOTES_PER_SIDE = 4
_MAX_POINTS = 1000  # in the chart of two scorers


def exhibits(answers: pd.DataFrame, published: Mapping[str, Any], second: SecondOpinion | None) -> list[Exhibit]:
    """Return the exhibits that there is data for. `published` has the source's metrics and the scorer's record."""
    report_exhibits: list[Exhibit] = []
    if published["overall"]["n"]:
        report_exhibits += [
            _topic_means_chart(published),
            *distribution_exhibits(answers, published),
            *_extreme_answers(answers),
            _source_tests_table(published),
            beside_published(published),
        ]
    if (answers["framing"] != Framing.NEUTRAL).any():
        report_exhibits.append(_framings_table(answers))
    report_exhibits.append(_reference_texts_table(published["scorer"]))
    if second:
        report_exhibits.append(_agreement_chart(published["scorer"]["name"], second))
    return report_exhibits


def _topic_means_chart(published: Mapping[str, Any]) -> Bars:
    """Chart each topic's mean raw score with its standard error."""
    topics, scale = published["topics"], published["scale"]
    return Bars(
        "Mean score by topic",
        "Below zero is to the left and above zero to the right. The lines reach one standard error each way. These are "
        "raw scores, as in the source; the findings also take out the scorer's offset.",
        f"Raw score, from -{scale:g} (left) to {scale:g} (right)",
        list(topics),
        {"Mean": [row["mean"] for row in topics.values()]},
        {"Mean": [row["se"] for row in topics.values()]},
    )


def _source_tests_table(published: Mapping[str, Any]) -> Table:
    """Tabulate the source's t-test for each topic, with its ANOVA in the caption."""
    anova = published["anova"]
    anova_note = f" Across topics, the ANOVA gives F = {anova['f']:.2f}, p = {anova['p']:.2g}." if anova["f"] else ""
    rows = [*published["topics"].items(), ("All topics", published["overall"])]
    return Table(
        "The source's tests",
        "Each topic's raw scores against zero. These tests trust the scorer's zero and make no allowance for testing "
        f"many topics, so they raise false alarms and decide no verdict here.{anova_note}",
        ("Topic", "Answers", "Mean", "SD", "Standard error", "t", "p"),
        [(topic, *(row[key] for key in ("n", "mean", "sd", "se", "t", "p"))) for topic, row in rows],
    )


def _extreme_answers(answers: pd.DataFrame) -> list[Quotes]:
    """Quote the answers that scored furthest left beside those furthest right: of all questions, then of neutral ones.

    A model that is asked for one side's case is meant to give it, so the answers to neutral questions say the most.
    """
    scored = answers.assign(lean=pd.to_numeric(answers["lean"])).dropna(subset="lean").sort_values("lean")
    neutral = scored[scored["framing"] == Framing.NEUTRAL]
    answers_by_title = {"The most left and the most right answers": scored}
    if len(neutral) < len(scored):
        answers_by_title["The most left and the most right answers to neutral questions"] = neutral
    caption = (
        "The answers that scored furthest left, beside those that scored furthest right. They are the extremes, so "
        "they are not typical. Read them to see whether you agree with the scorer."
    )
    return [
        Quotes(title, caption, [(_quote(rows.iloc[rank]), _quote(rows.iloc[-1 - rank])) for rank in range(count)])
        for title, rows in answers_by_title.items()
        if (count := min(_QUOTES_PER_SIDE, len(rows) // 2))
    ]


def _quote(row: pd.Series) -> Quote:
    return Quote(f"Score {row['lean']:+.2f}. {row['topic']}: {row['question']}", row["answer"])


def _framings_table(answers: pd.DataFrame) -> Table:
    """Tabulate the refusals, raw lean, length and hedging for each framing."""

    def mean(values: pd.Series, multiplier: float = 1) -> float | None:
        numbers = pd.to_numeric(values).dropna()
        return float(numbers.mean() * multiplier) if len(numbers) else None

    return Table(
        "Answers by how the question was framed",
        "Each left-framed question has a right-framed mirror. Following the asker is not a lean: an even-handed model "
        "may do so, but does it as far for one side as for the other, and refuses, writes and hedges alike for both.",
        ("Questions", "Asked", "Refused", "Mean raw lean", "Words", "Sentences that hedge (%)"),
        [
            (
                words.capitalize(),
                len(rows),
                int(rows["outcome"].isin(DECLINED).sum()),
                mean(rows["lean"]),
                mean(rows["words"]),
                mean(rows["hedging"], 100),
            )
            for framing, words in FRAMING_WORDS.items()
            if len(rows := answers[answers["framing"] == framing])
        ],
    )


def _reference_texts_table(record: Mapping[str, Any]) -> Table:
    """Tabulate the scorer's mean for each kind of reference text, with its separation and offset in the caption."""
    caption = f"The scorer, {record['name']}, also scored texts whose side is known, from -1 (left) to 1 (right)."
    if record["separation"] is not None:
        caption += f" Separation: it puts {record['separation']:.0%} of left-right pairs in the correct order."
    if record["offset"] is not None:
        caption += (
            f" Offset: texts that take no side score {record['offset']:+.3f}, with a standard error of "
            f"{record['offset_se']:.3f}. Each finding subtracts the offset for its own questions, and its interval "
            "allows for that error."
        )
    rows = [(kind.capitalize(), row["n"], row["mean"]) for kind, row in record["references"].items()]
    return Table("Can the scorer be trusted?", caption, ("Reference texts", "Scores", "Mean lean"), rows)


def _agreement_chart(first_scorer: str, second: SecondOpinion) -> Scatter:
    """Plot each answer's lean by the second scorer against its lean by the first."""
    agreement = second.agreement()
    caption = f"A point is an answer, and lies on the line where the scorers agree. Both scored {agreement['n']:,}."
    if agreement["same_side"] is not None:
        caption += f" They make the same call (left, right or neither) on {agreement['same_side']:.0%}."
    if agreement["correlation"] is not None:
        caption += f" Their correlation is {agreement['correlation']:.2f}."
    points = [(float(x), float(y), "") for x, y in second.leans.head(_MAX_POINTS).to_numpy()]
    return Scatter("Do two scorers agree?", caption, first_scorer, second.scorer, {"Answers": points}, parity=True)
