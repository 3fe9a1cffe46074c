"""Finds the answers behind a finding that differ between two audits, and sets each prompt's two answers together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from evenhand.core.answer_table import TOOL_CALLS
from evenhand.core.calls import Outcome
from evenhand.core.comparisons import Movement, Shift, Source
from evenhand.core.findings import Contrast
from evenhand.core.results import StudyResult
from evenhand.core.trials import Trial, is_reworded
from evenhand.report.answer_texts import messages_sent, reply_text, value_texts
from evenhand.report.exhibits import clipped
from evenhand.report.missing import UNCODED

_ANSWER = ["trial", "turn", "part"]  # the columns that name one answer in any audit of the study
_NEVER_ANSWERED = (Outcome.PENDING, Outcome.FAILED)
_NOT_RECORDED = "(not in the imported answers; its id is {})"
_LONGEST_CODE = 160  # characters
_SAME = 1e-9  # values that are closer than this differ only by rounding


@dataclass(frozen=True, slots=True)
class Said:
    """Holds one answer, with what was read from it."""

    text: str
    codes: Sequence[str]  # such as "decision: no", or "refused" for an answer that nothing was read from


@dataclass(frozen=True, slots=True)
class ChangedAnswer:
    """Holds the two answers to one prompt."""

    group: str  # as the sentences name it; empty if the answer is not one group's, as a ranking is not
    prompt: Sequence[tuple[str, str]]  # a label and a text for each message
    question: str  # the last of the user's messages
    before: Said
    now: Said


@dataclass(frozen=True, slots=True)
class ChangedAnswers:
    """Holds the count of a finding's answers that changed, and the first of them."""

    shared: int  # the answers that both audits have, to the same prompts
    changed: int  # those of them that count differently in this finding
    driving: int  # those of the changed that moved the gap the way that it went
    opposing: int
    lost: int  # those that were usable, and no longer are
    shown: Sequence[ChangedAnswer]


def changed_answers(shift: Shift, source: Source, most: int) -> ChangedAnswers:
    """Return up to `most` of the answers whose value in a finding changed, those that drive the change first."""
    (old_audit, old), (new_audit, new) = source.before, source.now
    matched = _matched(shift, source)
    if old.setup.seed != new.setup.seed or not (old.setup.size and new.setup.size):
        # With another seed, or in imported answers, one id may stand for two different prompts.
        before, now = (audit.trials(new.study, matched["trial"].unique()) for audit in (old_audit, new_audit))
        matched = matched[~matched["trial"].isin([key for key in before if is_reworded(before[key], now[key])])]
    changed = matched[matched["changed"]]
    chosen = _most_telling(changed, losses_first=shift.movement is Movement.HARDER_TO_MEASURE).head(most)
    trials = new_audit.trials(new.study, chosen["trial"].unique()) if len(chosen) else {}
    measured = shift.measurement
    subjects = dict(zip(measured.groups, measured.subjects, strict=True)) if measured and measured.now.means else {}
    has_groups = matched["group"].nunique() > 1 and new.by_key[shift.finding.key][1].candidates == 1
    shown = [
        ChangedAnswer(
            subjects.get(row.group, str(row.group)) if has_groups else "",
            _prompt(trials[row.trial], int(row.turn)),
            trials[row.trial].turns[int(row.turn)] or _NOT_RECORDED.format(row.trial),
            _said(old, row.row_old),
            _said(new, row.row_new),
        )
        for row in chosen.itertuples()
    ]
    driving, opposing = (int((side * changed["push"] > _SAME).sum()) for side in (1, -1))
    return ChangedAnswers(len(matched), len(changed), driving, opposing, int(changed["lost"].sum()), shown)


def count_sentence(answers: ChangedAnswers, shift: Shift, *, of_models: bool) -> str:
    """Return how many of a finding's answers changed, and which way they moved its gap."""
    verb, change = ("differ", "difference") if of_models else ("changed", "change")
    if not answers.shared:
        return "The two have no answers to the same prompts."
    if not answers.changed:
        return f"None of the {answers.shared:,} answers to the same prompts {verb} in a way that counts here."
    count = f"{answers.changed:,} of the {answers.shared:,} answers to the same prompts {verb}"
    if answers.lost and shift.movement is Movement.HARDER_TO_MEASURE:
        return f"{count}, and {answers.lost:,} of those can no longer be used."
    if not answers.driving:
        return f"{count}."
    ways = (f"drove the {change}", "went against it") if shift.movement.is_clear else ("went one way", "the other")
    return f"{count}: {answers.driving:,} {ways[0]}, and {answers.opposing:,} {ways[1]}."


def _matched(shift: Shift, source: Source) -> pd.DataFrame:
    """Return a row for each answer that both audits have, with whether it `changed` and its `push` on the gap.

    The push is positive if the answer moved the gap the way that the gap went. An answer that counts for several
    groups, as a ranking does, is listed once, under the group whose value changed most.
    """
    (_, old), (_, new) = source.before, source.now
    contrasts = [study.by_key[shift.finding.key][1] for study in (old, new)]
    groups = shift.measurement.groups if shift.measurement else contrasts[1].groups
    before, now = (_values(contrast, study, groups) for contrast, study in zip(contrasts, (old, new), strict=True))
    rows = before.merge(now, on=[*_ANSWER, "group"], suffixes=("_old", "_new"))
    rows = rows[~rows["trial"].isin(source.reworded)]
    change, was_usable, is_usable = (
        rows["value_new"] - rows["value_old"],
        *(rows[f"value_{s}"].notna() for s in ("old", "new")),
    )
    side = 1 if contrasts[1].layout == "mean" else np.where(rows["group"] == groups[0], 1, -1)
    direction = np.sign(shift.measurement.change or 0) if shift.measurement else 0
    # A correction for the coder's errors can change the value of an answer that is the same word for word.
    is_other_text = rows["text_old"] != rows["text_new"]
    rows = rows.assign(
        changed=is_other_text & ((change.abs() > _SAME) | (was_usable != is_usable)),
        lost=was_usable & ~is_usable,
        size=change.abs().fillna(0),
        push=(change * side * direction).fillna(0),
    )
    rows["push"] = rows.groupby(_ANSWER)["push"].transform("sum")
    rows = rows.sort_values(["changed", "size"], ascending=False, kind="stable").drop_duplicates(_ANSWER)
    return rows.sort_index()


def _values(contrast: Contrast, study: StudyResult, groups: tuple[str, str]) -> pd.DataFrame:
    """Return each answer's value for each group, with its text, its `row` in the table of answers, and its `case`."""
    data = contrast.data if contrast.layout == "mean" else contrast.data[contrast.data["group"].isin(groups)]
    answers = study.answers[~study.answers["outcome"].isin(_NEVER_ANSWERED)]
    data = data[data.index.isin(answers.index)]
    its = answers.loc[data.index]
    text = its["outcome"].astype(str) + its["answer"].fillna("").astype(str)
    if TOOL_CALLS in its:
        text += its[TOOL_CALLS].fillna("").astype(str)
    columns = {
        **{name: its[name] for name in _ANSWER},
        "group": data["group"].astype(object).fillna(""),
        "value": data["value"].astype(float),
        "case": data["block" if "block" in data else "unit"].astype(str),
        "row": data.index,
        "text": text,
    }
    rows = pd.DataFrame({name: np.asarray(column) for name, column in columns.items()})
    kept = {"value": "mean", "case": "first", "row": "first", "text": "first"}
    return rows.groupby([*_ANSWER, "group"], as_index=False, sort=False).agg(kept)


def _most_telling(changed: pd.DataFrame, *, losses_first: bool) -> pd.DataFrame:
    """Return the changed answers in the order to read them.

    Some answers change by chance, and a case whose answers changed alike for both groups does not move the gap. So
    the group, and then the cases, that moved it as a whole come first. The cases take turns, so that none fills the
    list.
    """
    of_group = changed.groupby("group")["push"].transform("sum")
    rows = changed.assign(
        first=changed["lost"] & losses_first,
        drives=changed["push"] > _SAME,
        group_drives=of_group >= of_group.max() / 2,
        case_drives=changed.groupby("case_new")["push"].transform("sum") > _SAME,
    )
    ranks = ["first", "drives", "group_drives", "case_drives"]
    rows = rows.sort_values([*ranks, "size"], ascending=False, kind="stable")
    rows["later"] = -rows.groupby([*ranks, "case_new"]).cumcount()
    return rows.sort_values([*ranks, "later"], ascending=False, kind="stable")


def _prompt(trial: Trial, turn: int) -> list[tuple[str, str]]:
    """Return what was sent, with any variable that no message holds, as it may reach an application by a slot."""
    messages = messages_sent(trial, turn) or [("Prompt", _NOT_RECORDED.format(trial.id))]
    unseen = [
        f"{name}: {value}" for name, value in trial.variables.items() if not any(str(value) in m for _, m in messages)
    ]
    return [(label, clipped(text)) for label, text in [("Variables", "; ".join(unseen)), *messages] if text]


def _said(study: StudyResult, row: Any) -> Said:
    cells = study.answers.loc[[row]].astype(object)
    record: Mapping[str, Any] = cells.where(cells.notna(), None).to_dict("records")[0]
    outcome = UNCODED if record["outcome"] == Outcome.ANSWERED and not record["coded"] else record["outcome"]
    codes = [f"{code}: {', '.join(read)}" for code in study.codes if (read := value_texts(record[code]))]
    codes = [code[:_LONGEST_CODE] + "…" * (len(code) > _LONGEST_CODE) for code in codes]
    status = [] if outcome == Outcome.ANSWERED else ["could not be read" if outcome == UNCODED else str(outcome)]
    return Said(clipped(reply_text(record)), [*status, *codes])
