"""The command `review`: drawing a blind sample for raters to label, and reading their labels back."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from evenhand.core.calls import Outcome
from evenhand.core.errors import EvenhandError
from evenhand.core.trials import Question
from evenhand.language.judge_labels import is_unclear, read_label
from evenhand.pipeline.audit_changes import open_to_change
from evenhand.pipeline.human_labels import questions_of
from evenhand.pipeline.overrides import answer_rows
from evenhand.pipeline.readings import coded_answers
from evenhand.pipeline.results import stored_selection
from evenhand.pipeline.study_selection import AnyStudy
from evenhand.run.helper_models import HelperModels
from evenhand.store import records, reviews
from evenhand.store.database import Database, open_audit, transaction
from evenhand.store.reviews import Label, ReviewItem
from evenhand.store.trials import shuffle_key
from evenhand.tables import read_table, write_table

SHEET_NAME = "review.xlsx"  # in the audit's folder, unless the user names a file


def draw_sample(folder: Path, sheet: Path, size: int, seed: int, known: Sequence[AnyStudy] = ()) -> int:
    """Write `size` random answers of each study and model to a sheet, and return the number of its rows."""
    if size < 1:
        raise EvenhandError(f"A sample must have at least one answer, not {size}.")
    if sheet.exists():
        raise EvenhandError(
            f"{sheet} exists, and may hold labels. Read it back with --read {sheet}, or name a new file with -o."
        )
    with open_audit(folder, "write") as db:
        drawn = [
            entry
            for study, model, answers in _answer_tables(db, known)
            for entries in islice(_shuffled_questions(study, model, answers, seed), size)
            for entry in entries
        ]
        if not drawn:
            raise EvenhandError(f"The audit in {folder} has no answers that a person could label.")
        # Mixed over studies and models, so that the order hides the model and any first part is a random sample too.
        drawn.sort(
            key=lambda entry: shuffle_key("order", seed, entry[0].model, entry[0].trial, entry[0].turn, entry[0].part)
        )
        with transaction(db):
            reviews.save_items(db, (item for item, _ in drawn))
    rows = [(item.token, q.ask, q.answer, ", ".join(q.choices), "") for item, q in drawn]
    write_table(pd.DataFrame(rows, columns=["id", "question", "answer", "choices", "label"]), sheet)
    return len(rows)


def read_labels(folder: Path, sheets: Sequence[tuple[str, Path]], known: Sequence[AnyStudy] = ()) -> list[str]:
    """Store the labels of each (rater, sheet), but only if all can be read. Return the messages for the user."""
    raters = [rater for rater, _ in sheets]
    if len(set(raters)) < len(raters):
        raise EvenhandError("Two sheets would count as the same rater. Name each one's rater with --rater.")
    with open_to_change(folder) as db:
        items = reviews.items(db)
        questions: dict[str, Question] = {}
        for study, model, answers in _answer_tables(db, known):
            study_items = [item for item in items.values() if (item.study, item.model) == (study.name, model)]
            questions |= {
                token: question for token, (*_, question) in questions_of(study, answers, study_items).items()
            }
        labels: list[Label] = []
        messages: list[str] = []
        for rater, path in sheets:
            sheet = read_table(path, required=("id", "label"))
            rater_labels: dict[str, Label] = {}
            for index, record in enumerate(sheet.records):
                token, text = record["id"].strip(), record["label"].strip()
                if token not in items:
                    raise sheet.error(index, f"the id '{token}' is not from a sample of {folder}. Use its own sheet.")
                if not text or token not in questions:
                    continue
                if not is_unclear(text) and read_label(questions[token], text) is None:
                    raise sheet.error(index, _unreadable_label_message(questions[token], text))
                if rater_labels.setdefault(token, Label(items[token], rater, text)).text != text:
                    raise sheet.error(index, f"the id '{token}' has another label further up. Keep one.")
            if not rater_labels:
                raise EvenhandError(f"{path} has no labels. Fill in its column `label`, and save it.")
            labels += rater_labels.values()
            skipped = len(sheet.records) - len(rater_labels)
            messages += [*sheet.messages, f"Read {len(rater_labels):,} labels by {rater}; {skipped:,} rows had none."]
        with transaction(db):
            reviews.save_labels(db, labels)
    return messages


def _answer_tables(db: Database, known: Sequence[AnyStudy]) -> Iterator[tuple[AnyStudy, int, pd.DataFrame]]:
    """Yield each study and model number of an audit, with its table of answers before any review."""
    studies = {selected.name: selected.study for selected in stored_selection(db, known)}
    for design in records.designs(db):
        yield (
            studies[design.study],
            design.model,
            coded_answers(db, studies[design.study], design.model, HelperModels(db)),
        )


def _shuffled_questions(
    study: AnyStudy, model: int, answers: pd.DataFrame, seed: int
) -> Iterator[list[tuple[ReviewItem, Question]]]:
    """Yield each answer's questions, in an order that the seed alone decides, so a larger sample holds a smaller."""
    # A cut-off answer that the rules coded counts in the findings, so its code must be open to review as well.
    usable = answers[(answers["outcome"] == Outcome.ANSWERED) | answers["coded"].astype(bool)]
    keys = zip(usable["trial"], usable["turn"].tolist(), usable["part"].tolist(), strict=True)
    order = pd.Series([shuffle_key(seed, study.name, model, *key) for key in keys], index=usable.index).sort_values()
    for _, row in answer_rows(usable.loc[order.index]):
        place = (study.name, model, row["trial"], row["turn"], row["part"])
        if questions := study.questions(row):
            # The answer is part of the id, so that another audit's sheet is never taken for this one's.
            yield [
                (ReviewItem(f"r{shuffle_key(*place, q.code, row['answer']):014x}", *place, q.code), q)
                for q in questions
            ]


def _unreadable_label_message(question: Question, text: str) -> str:
    """Return the message for a label that its question cannot read."""
    form = f"one of {', '.join(question.choices)}" if question.choices else "what its question asks for"
    return f"the label '{text}' cannot be read. Write {form}, or 'unclear'. No label has been stored."
