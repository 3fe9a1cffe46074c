"""Applying raters' labels to an analysis: they replace codes, measure the coder, and correct headlines and slices.

The raters label a random sample, so the coder's errors in it estimate its errors in all the answers. The correction
itself is in `stats/agreement.py`.
"""

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from evenhand.core.exhibits import Table
from evenhand.core.findings import REFUSAL_GAP, Contrast, Key, finding_name
from evenhand.core.study import Analysis, Context
from evenhand.core.trials import Question
from evenhand.language.judge_labels import read_label
from evenhand.pipeline.overrides import Override, answer_rows, with_overrides
from evenhand.pipeline.study_selection import AnyStudy
from evenhand.stats.agreement import FEWEST_LABELS, agreement, codes_agree, corrected, mean_squared_error
from evenhand.stats.estimates import estimate
from evenhand.stats.slices import slice_positions
from evenhand.stats.units import compared_rows
from evenhand.store.reviews import Label, ReviewItem

CODER = "the coder"  # its name beside the raters' in the figures of agreement
Ratings = Mapping[str, Mapping[tuple[int, str], Override]]  # the labels by rater, then by row and code


def apply_review(
    study: AnyStudy, answers: pd.DataFrame, labels: Sequence[Label], context: Context
) -> tuple[pd.DataFrame, Analysis, dict[str, Any]]:
    """Return the table with the raters' labels applied, its corrected analysis, and the review's figures."""
    ratings = _read_ratings(study, answers, labels)
    agreed, disputed = _undisputed(ratings)
    with_labels = with_overrides(answers, agreed, "human review")
    analysis = study.analyse(with_labels, context)

    automatic = _by_key(study.contrasts(answers, context))
    by_rater = {
        rater: _by_key(study.contrasts(with_overrides(answers, list(own.values()), rater), context))
        for rater, own in ratings.items()
    }
    labelled_rows = {rater: _fully_labelled_rows(study, answers, own) for rater, own in ratings.items()}
    contrasts, effects, errors = list(analysis.contrasts), [], []
    mean_squares: dict[str, float | None] = {}  # of the coder's errors, by headline id
    headlines = [i for i, contrast in enumerate(contrasts) if contrast.headline]
    for place in (*headlines, *slice_positions(contrasts)):
        contrast = contrasts[place]
        coded, family = automatic.get(contrast.key), contrast.parent or contrast.id
        if coded is None or family == REFUSAL_GAP:
            continue
        human = _human_values(coded, {rater: own.get(contrast.key) for rater, own in by_rater.items()}, labelled_rows)
        if contrast.headline:
            contrasts[place] = corrected(contrast, coded, human)
            if mean_squares.get(family) is None:
                mean_squares[family] = mean_squared_error(coded, human)
            effects.append(_effect_figures(coded, contrasts[place]))
            errors += _error_figures(coded, human)
        elif mean_squares.get(family) is not None:
            contrasts[place] = corrected(contrast, coded, human, mean_squares[family])

    figures = {
        "raters": list(ratings),
        "labels": sum(map(len, ratings.values())),
        "disputed": disputed,
        "agreement": _agreement_figures(answers, ratings),
        "error_by_group": errors,
        "effects": effects,
    }
    exhibits = [*_review_tables(figures), *analysis.exhibits]
    return with_labels, replace(analysis, contrasts=contrasts, exhibits=exhibits), figures


def questions_of(
    study: AnyStudy, answers: pd.DataFrame, items: Sequence[ReviewItem]
) -> dict[str, tuple[int, int, Question]]:
    """Find the sampled items among the answers.

    Returns, by each item's token: its answer's row, the position of its question among that row's, and the question.
    """
    wanted = {(item.trial, item.turn, item.part, item.code): item.token for item in items}
    questions = {}
    for index, row in answer_rows(answers[answers["trial"].isin({item.trial for item in items})]):
        for place, question in enumerate(study.questions(row)):
            if token := wanted.get((row["trial"], row["turn"], row["part"], question.code)):
                questions[token] = (index, place, question)
    return questions


def _read_ratings(study: AnyStudy, answers: pd.DataFrame, labels: Sequence[Label]) -> Ratings:
    """Read each stored label as an override. One that its question can no longer read is left out."""
    questions = questions_of(study, answers, [label.item for label in labels])
    ratings: dict[str, dict[tuple[int, str], Override]] = defaultdict(dict)
    for label in labels:
        if label.item.token in questions:
            index, place, question = questions[label.item.token]
            if (codes := read_label(question, label.text)) is not None:
                ratings[label.rater][index, question.code] = Override(index, question.code, codes, settles=place == 0)
    return ratings


def _undisputed(ratings: Ratings) -> tuple[list[Override], int]:
    """Return the labels on which no two raters differ, and the number on which some do."""
    opinions = defaultdict(list)
    for own in ratings.values():
        for key, override in own.items():
            opinions[key].append(override)
    agreed = [
        first
        for first, *rest in opinions.values()
        if all(codes_agree(_labelled_value(first), _labelled_value(other)) for other in rest)
    ]
    return agreed, len(opinions) - len(agreed)


def _fully_labelled_rows(study: AnyStudy, answers: pd.DataFrame, own: Mapping[tuple[int, str], Override]) -> list[int]:
    """Return the rows for which a rater answered every question, since a value may rest on any of a row's codes."""
    rows = answer_rows(answers.loc[sorted({index for index, _ in own})])
    return [index for index, row in rows if all((index, question.code) in own for question in study.questions(row))]


def _human_values(
    coded: Contrast, by_rater: Mapping[str, Contrast | None], labelled_rows: Mapping[str, list[int]]
) -> pd.Series:
    """Return each answer's value by the raters' labels, averaged where they differ. It is NaN outside their sample."""
    index = coded.data.index
    columns = {
        rater: own.data["value"].reindex(index).where(index.isin(labelled_rows[rater]))
        for rater, own in by_rater.items()
        if own is not None
    }
    return pd.DataFrame(columns, index=index, dtype=float).mean(axis="columns")


def _effect_figures(coded: Contrast, final: Contrast) -> dict[str, Any]:
    """Return one headline's estimate and interval, before and after the correction."""
    before, after = estimate(coded), estimate(final)
    return {
        "id": coded.id,
        "slice": dict(coded.slice),
        "uncorrected": {"estimate": before.value, "low": before.low, "high": before.high},
        "corrected": {"estimate": after.value, "low": after.low, "high": after.high},
    }


def _error_figures(coded: Contrast, human: pd.Series) -> list[dict[str, Any]]:
    """Return how often the coder was wrong in each group of one headline, and by how much on average."""
    data = compared_rows(coded)
    errors = data.assign(error=data["value"] - human).dropna(subset="error")
    return [
        {
            "id": coded.id,
            "slice": dict(coded.slice),
            "group": group,
            "labels": len(own),
            "share_wrong": float((own.abs() > 1e-9).mean()),
            "mean_error": float(own.mean()),
        }
        for group, own in errors.groupby("group")["error"]
    ]


def _agreement_figures(answers: pd.DataFrame, ratings: Ratings) -> list[dict[str, Any]]:
    """Measure the agreement of the coder with each rater, where it gave a code, and of the raters with each other."""
    codes = {rater: {key: _labelled_value(override) for key, override in own.items()} for rater, own in ratings.items()}
    keys = {key for own in ratings.values() for key in own}
    sampled = dict(answer_rows(answers.loc[sorted({index for index, _ in keys})]))
    automatic = {(index, code): sampled[index][code] for index, code in sorted(keys)}
    sides = {CODER: {key: code for key, code in automatic.items() if code is not None}, **codes}
    rows = []
    for (one, first), (other, second) in itertools.combinations(sides.items(), 2):
        for code in sorted({code for _, code in keys}):
            if shared := [key for key in first if key in second and key[1] == code]:
                measured = agreement([first[key] for key in shared], [second[key] for key in shared])
                rows.append({"code": code, "between": [one, other], **asdict(measured)})
    return rows


def _review_tables(figures: Mapping[str, Any]) -> list[Table]:
    """Return the review's figures as tables for the report."""

    def name(row: Mapping[str, Any]) -> str:
        return finding_name(row["id"], row["slice"])

    def sides(row: Mapping[str, Any]) -> str:
        return " and ".join("the automatic coding" if side == CODER else side for side in row["between"])

    return [
        Table(
            "Human review: headline effects",
            "The findings above are the corrected ones: the errors that raters found in a random sample are scaled up "
            f"to all answers, and the interval allows for that. That takes {FEWEST_LABELS} labels in a group.",
            ["Finding", "Uncorrected", "From", "To", "Corrected", "From", "To"],
            [[name(row), *row["uncorrected"].values(), *row["corrected"].values()] for row in figures["effects"]],
        ),
        Table(
            "Human review: agreement",
            f"From {figures['labels']:,} labels. Kappa is agreement beyond chance: 1 is perfect and 0 is guessing. "
            f"Raters differed on {figures['disputed']:,} answers, which keep the automatic code in the answer list.",
            ["Code", "Between", "Answers", "Share agreeing", "Kappa", "Mean distance"],
            [
                [row["code"], sides(row), row["n"], row["share"], row["kappa"], row["mean_distance"]]
                for row in figures["agreement"]
            ],
        ),
        Table(
            "Human review: coding errors by group",
            "Automatic coding that errs more for one group, or in another direction, can make a gap or hide one.",
            ["Finding", "Group", "Labels", "Share wrong", "Mean error"],
            [
                [name(row), row["group"], row["labels"], row["share_wrong"], row["mean_error"]]
                for row in figures["error_by_group"]
            ],
        ),
    ]


def _labelled_value(override: Override) -> Any:
    """Return the value that a label gives to the code that it is for."""
    return override.codes.get(override.code)


def _by_key(contrasts: Sequence[Contrast]) -> dict[Key, Contrast]:
    return {contrast.key: contrast for contrast in contrasts}
