"""Reading an audit without changing it or calling any model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from evenhand.core.results import Results, StudyResult
from evenhand.pipeline.results import read_results, stored_selection
from evenhand.pipeline.study_selection import AnyStudy, needs_recoding, with_settings
from evenhand.run.helper_models import HelperModels
from evenhand.store import calls, records
from evenhand.store.database import open_audit


def load_results(
    folder: Path,
    settings: Mapping[str, Any] | None = None,
    known: Sequence[AnyStudy] = (),
    margins: Mapping[str, Mapping[str, float]] | None = None,
    *,
    verdicts_only: bool = False,
) -> Results:
    """Recompute an audit's results from its stored replies.

    `margins` (by study) and then `settings` apply to this reading only. `known` holds studies written in Python. With
    `verdicts_only`, the exhibits and published metrics are not made, which is quicker.
    """
    with open_audit(folder, "read") as db:
        stored = [
            selected.with_changes({"margin": (margins or {}).get(selected.name, {})})
            for selected in stored_selection(db, known)
        ]
        selection = with_settings(stored, settings or {})
        for old, new in zip(stored, selection, strict=True):
            needs_recoding(old, new)
        return read_results(db, folder, selection, HelperModels(db), verdicts_only=verdicts_only)


def load_baseline(folder: Path, of: Results, known: Sequence[AnyStudy] = ()) -> Results:
    """Load an earlier audit's results, under the margins of the audit that it is the baseline `of`."""
    margins = {study.study: study.setup.margins for study in of.studies}
    return load_results(folder, known=known, margins=margins, verdicts_only=True)


def tidy_answers(folder: Path, results: Results) -> pd.DataFrame:
    """Return a row for each answer whose call was made, with its study, model, prompt, factors, codes and tokens."""
    with open_audit(folder, "read") as db:
        models = records.models(db)
        details = [calls.call_details(db, study.study, models[study.model].id) for study in results.studies]
    tables = [_tidy_study(study, results, known) for study, known in zip(results.studies, details, strict=True)]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _tidy_study(
    study: StudyResult, results: Results, details: Mapping[tuple[str, int], Mapping[str, Any]]
) -> pd.DataFrame:
    """Return the rows of `tidy_answers` for one study of one model. `details` holds each call's tokens and the like."""
    answers = study.answers if study.later_answers is None else pd.concat([study.answers, study.later_answers])
    answers = answers[answers["outcome"] != "pending"].reset_index(drop=True)
    trials = results.trials(study.study, answers["trial"].unique())
    turns = list(zip(answers["trial"], answers["turn"], strict=True))
    leading = pd.DataFrame({"study": study.study, "model": study.model}, index=answers.index)
    trailing = pd.DataFrame([{"prompt": trials[key].turns[turn], **details[key, turn]} for key, turn in turns])
    # A user's own factor may have the name of one of our columns.
    answers = answers.rename(columns={name: f"{name}_factor" for name in (*leading, *trailing) if name in answers})
    table = pd.concat([leading, answers, trailing], axis="columns")
    # Whole numbers stay whole where another study's rows leave their column empty.
    return table.astype(dict.fromkeys(table.select_dtypes("integer"), "Int64"))
