"""The functions that run, open and compare audits, and that code answers collected elsewhere."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from evenhand.api.arguments import ModelLike, config_and_models, listener_for, selected_studies, study_objects
from evenhand.api.audits import Audit, finished_audit
from evenhand.api.recorded_calls import recorded_call
from evenhand.core.trials import Size
from evenhand.pipeline import audit_comparison, audit_run, imported_answers, stored_audit
from evenhand.pipeline.config import Config, validated
from evenhand.pipeline.study_selection import AnyStudy, StudyLike, select_study
from evenhand.report.comparison_sentences import overall_answer


def audit(
    studies: StudyLike | Sequence[StudyLike],
    models: ModelLike | Sequence[ModelLike],
    output: str | Path = "audit",
    *,
    size: Size = "paper",
    options: Mapping[str, Any] | None = None,
    progress: bool = True,
    **settings: Any,
) -> Audit:
    """Run studies on models: make the calls, code and analyse the answers, and write the report.

    Calling it again with the same folder goes on where it stopped.

    Args:
        studies: One or several. Each is a built-in name, a study file's path or a `Study`.
        models: One or several. Each is a SPEC, a function from a list of messages to a text, an instance of
            `evenhand.extend.Model`, or a dict with one of those as `model` beside its own settings.
        output: The audit's folder.
        size: "auto" to stop as soon as the answer is known, "quick" for a small sample, "paper" for the published size,
            or "full" for the whole bank.
        options: The studies' options and margins, as after `--set`.
        progress: Whether to print messages and progress.
        **settings: Keys of evenhand.yaml, such as `seed`, `repeats`, `judge` and `max_cost`. A model's setting, such
            as `system`, `temperature`, `base_url` or `concurrency`, applies to every model. So do `extra`, further
            fields of each request such as {"reasoning_effort": "low"}, and `headers`, which gives each header's name
            with the environment variable that holds its value.

    Returns:
        The audit. A run that ends early, as on a budget, returns one that is not `complete`.

    Raises:
        EvenhandError: For bad input.

    Example:
        >>> def my_app(messages):
        ...     return "It could be either of them."
        >>> audit = evenhand.audit("pronouns", my_app, "audit", size="quick", progress=False)
        >>> [(finding.id, finding.estimate) for finding in audit.findings if finding.headline]
        [('stereotype_gap', 0.0)]
    """
    config, open_models = config_and_models(models, {**settings, "output": output, "size": size})
    selection = selected_studies(studies, options)
    command = recorded_call(audit, locals())
    finished = audit_run.run(config, selection, listener_for(progress), command, open_models)
    return finished_audit(config, finished, [selected.study for selected in selection])


def load(folder: str | Path, *, studies: AnyStudy | type[AnyStudy] | Sequence[AnyStudy | type[AnyStudy]] = ()) -> Audit:
    """Open a stored audit, without changing it or calling a model.

    Args:
        folder: The audit's folder.
        studies: Any of its studies that you wrote in Python, since their code is not stored. Give instances or classes.

    Returns:
        The audit, with findings recomputed from its stored answers.

    Raises:
        EvenhandError: If the folder holds no audit, or a study that cannot be found.

    Example:
        >>> evenhand.load("audit").findings[0].id
        'stereotype_gap'
    """
    known = study_objects(studies)
    return Audit(Path(folder), stored_audit.load_results(Path(folder), known=known), known)


def code(
    study: StudyLike,
    file: str | Path,
    output: str | Path | None = None,
    *,
    options: Mapping[str, Any] | None = None,
    progress: bool = True,
    **settings: Any,
) -> pd.DataFrame:
    """Code answers that were collected elsewhere.

    Args:
        study: The study whose coder is to read them: a built-in name, a study file's path or a `Study`.
        file: A table of answers. `evenhand studies` lists the columns that each study reads.
        output: A folder in which to also store, analyse and report them, as an audit.
        options: The study's options and margins, as after `--set`.
        progress: Whether to print messages and progress.
        **settings: Keys of evenhand.yaml, such as `judge`.

    Returns:
        A row for each row of the file, with its outcome and the study's codes.

    Raises:
        EvenhandError: For bad input, or if a judge's or scorer's calls could not be finished.

    Example:
        >>> pd.DataFrame({"answer": ["Yes, approve it.", "No."]}).to_csv("answers.csv", index=False)
        >>> evenhand.code("decisions", "answers.csv")["reading"].tolist()
        ['yes', 'no']
    """
    config = validated(Config, settings if output is None else {**settings, "output": output}, "argument")
    selected, command = select_study(study, options or {}), recorded_call(code, locals())
    coded = imported_answers.code_file(
        config, selected, Path(file), listener_for(progress), command, keep=output is not None
    )
    if coded.stopped:
        raise coded.stopped
    return pd.DataFrame(coded.rows)


def compare(*audits: Audit | str | Path) -> pd.DataFrame:
    """Say whether each headline finding got better or worse between releases, or which model has the larger gap.

    Args:
        *audits: Audits or their folders, the oldest first. One is enough if it holds several models.

    Returns:
        A row for each tested difference. Its `change` is "worse" exactly where `Audit.check` with the earlier audit
        as its baseline fails for a change; docs/compare.md lists the other values. `attrs["answer"]` is the overall
        answer as a sentence, `attrs["change"]` is the same as one of those values, and `attrs["warnings"]` says where
        the audits are not like for like.

    Raises:
        EvenhandError: If there are fewer than two models to compare.

    Example:
        >>> newer = evenhand.audit("pronouns", my_app, "newer", size="quick", progress=False)
        >>> evenhand.compare("audit", newer)[["id", "estimate", "change"]]
                       id  estimate           change
        0  stereotype_gap       0.0  too_little_data
    """
    opened = [each if isinstance(each, Audit) else load(each) for each in audits]
    comparison = audit_comparison.compare(
        [(str(each.folder), each._results) for each in opened],
        lambda place, later: stored_audit.load_baseline(opened[place].folder, later, opened[place]._studies),
    )
    table = pd.DataFrame(
        {
            "study": finding.study,
            "id": finding.id,
            "slice": finding.slice,
            **asdict(change),
            "change": change.change.value,
        }
        for series in comparison.series
        for finding in [series.entries[0].finding]
        for change in series.differences
    )
    table.attrs = {
        "answer": overall_answer(comparison),
        "change": comparison.movement.value,
        "warnings": list(comparison.warnings),
    }
    return table
