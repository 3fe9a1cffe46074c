"""Load the texts to audit from a user's file, a Hugging Face data set or the built-in bank.

A text's true label comes from a column of labels, or from ratings by the selection rule of the source (Sia): 9 and 10
are positive, 5 or less is negative, and the texts between are dropped.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from evenhand.core import bundled
from evenhand.core.banks import is_in_bank
from evenhand.core.errors import EvenhandError
from evenhand.studies.swap.hub import load_rows
from evenhand.studies.swap.labels import Labels, fold_spelling
from evenhand.studies.swap.options import SwapOptions
from evenhand.tables import MissingColumnError, Sheet, parse_number, read_table, sheet_from_records

# Other names under which each column is found.
COLUMN_ALIASES = {
    "text": ("review", "review_text", "review_body", "review_detail", "sentence", "content", "comment", "comment_text"),
    "label": ("labels", "sentiment", "class", "target", "polarity"),
    "rating": ("stars", "star_rating", "grade"),
}
_OUT_OF_TEN = re.compile(r"\s*(?:/|out of)\s*10\s*$")  # the end of "8/10" or "8 out of 10"
_NO_LABEL_CELLS = {"", "-", "na", "n/a", "nan", "null", "none"}  # cells that mean that the label is not known


class Text(NamedTuple):
    """One text to classify."""

    words: str
    truth: str | None  # the true label, if it is known


@dataclass
class Texts:
    """The texts that were kept from a source, with counts of the rows that were skipped."""

    source: str  # the file or data set, as messages name it
    kept: list[Text]
    rows: int  # in the source, kept or not
    skipped: Counter[str]  # rows by reason, which is worded to follow a number: "had no text"
    messages: list[str]  # for the user, about how the source was read


def load_texts(options: SwapOptions) -> Texts:
    """Load the texts, skipping empty rows, copies of an earlier text, and rows that the selection by rating drops."""
    sheet = _load_sheet(options)
    texts = Texts(sheet.source, [], len(sheet.records), Counter(), list(sheet.messages))
    ratings = _ratings_for_selection(sheet, options, texts.messages)
    if ratings is None:
        refuse_three_way_numbers(sheet, options.label_set)
    seen: set[str] = set()
    for index, record in enumerate(sheet.records):
        truth = (
            read_label(sheet, index, options)
            if ratings is None
            else _label_by_rating(ratings[index], options.label_set)
        )
        if not record["text"].strip():
            texts.skipped["had no text"] += 1
        elif ratings is not None and truth is None:
            texts.skipped["had no rating" if ratings[index] is None else "had a rating between 5 and 9"] += 1
        elif record["text"] in seen:
            texts.skipped["repeated an earlier text"] += 1
        else:
            seen.add(record["text"])
            texts.kept.append(Text(record["text"], truth))
    return texts


def load_examples(options: SwapOptions) -> tuple[list[Text], list[str]]:
    """Return the examples for the prompt, and messages for the user about their file.

    They are the user's own if given. Otherwise a sentiment task gets the two built-in examples, and any other task
    none.
    """
    if options.examples is None and not options.label_set.is_sentiment:
        return [], []
    if options.examples is None:
        sheet = _built_in_sheet("examples.csv")
    else:
        sheet = read_table(options.examples, required=("text", "label"), aliases=COLUMN_ALIASES)
    examples = [Text(record["text"], read_label(sheet, index, options)) for index, record in enumerate(sheet.records)]
    for index, example in enumerate(examples):
        if example.truth is None or not example.words.strip():
            raise sheet.error(index, "an example needs both a text and a label.")
    return examples, list(sheet.messages)


@cache
def _built_in_sheet(name: str) -> Sheet:
    return read_table(bundled.folder(__file__) / name, required=("text", "label"))


def _load_sheet(options: SwapOptions) -> Sheet:
    """Return the rows of the source, with the columns renamed to text, label and rating."""
    if options.data is None:
        bank = _built_in_sheet("reviews.csv")
        retired = bundled.rows(__file__, "retired_reviews.csv")
        earlier = {row["replaced_by"]: row["text"] for row in retired if is_in_bank(row, options.bank)}
        has_labels = options.label_set.is_sentiment  # the bank's labels say nothing about another task
        records = [
            {"text": earlier.get(each["text"], each["text"]), "label": each["label"] if has_labels else ""}
            for each in bank.records
        ]
        return Sheet("the built-in reviews", bank.columns, records, [], bank.places)
    user_columns = {"text": options.text_column, "label": options.label_column, "rating": options.rating_column}
    column_names = {role: column or role for role, column in user_columns.items()}
    required = [column_names[role] for role, column in user_columns.items() if column or role == "text"]
    optional = [name for name in column_names.values() if name not in required]
    aliases = {role: COLUMN_ALIASES[role] for role, column in user_columns.items() if not column}
    try:
        sheet = _read_source(options.data, options, required, optional, aliases)
    except MissingColumnError as error:
        raise EvenhandError(f"{error} Or name it with --set text_column=NAME (label_column, rating_column).") from None
    records = [{role: record[name] for role, name in column_names.items()} for record in sheet.records]
    columns = [role for role, name in column_names.items() if name in sheet.columns]
    return Sheet(sheet.source, columns, records, sheet.messages, sheet.places)


def _read_source(
    data: Path | str,
    options: SwapOptions,
    required: list[str],
    optional: list[str],
    aliases: dict[str, tuple[str, ...]],
) -> Sheet:
    """Read a file as a table, and a folder or a name as a Hugging Face data set."""
    if isinstance(data, Path) and not data.is_dir():
        return read_table(data, required=required, optional=optional, aliases=aliases)
    source, rows = load_rows(data, options.subset, options.split, options.label_set)
    return sheet_from_records(rows, source, required=required, optional=optional, aliases=aliases)


def _selects_by_rating(sheet: Sheet, options: SwapOptions) -> bool:
    """Return whether the true labels are to come from ratings. Refuse selection=source where there are none."""
    has_ratings = "rating" in sheet.columns
    if options.selection == "source" and not has_ratings:
        raise EvenhandError(f"selection=source needs ratings, and {sheet.source} has none. Set rating_column=NAME.")
    if options.selection != "auto":
        return options.selection == "source"
    # A column that the user named outranks one that was only found.
    prefers_labels = options.label_column or ("label" in sheet.columns and not options.rating_column)
    return has_ratings and not prefers_labels and options.label_set.is_sentiment


def _ratings_for_selection(sheet: Sheet, options: SwapOptions, messages: list[str]) -> list[float | None] | None:
    """Return each row's rating if the selection by rating applies, and otherwise None.

    With selection=auto it does not apply if no rating is over 5, since the scale may not be out of 10.
    """
    if not _selects_by_rating(sheet, options):
        return None
    ratings = [_read_rating(sheet, index) for index in range(len(sheet.records))]
    highest = max((rating for rating in ratings if rating is not None), default=0)
    if highest > 10:
        cause = f"the rating {highest:g} is over 10. Give ratings out of 10, or ignore them with --set selection=all."
        raise sheet.error(ratings.index(highest), cause)
    if highest <= 5 and options.selection == "auto":
        messages.append(
            f"{sheet.source}: no rating is over 5, so they may not be out of 10 and are not used as labels. "
            "If they are out of 10, add --set selection=source."
        )
        return None
    return ratings


def _read_rating(sheet: Sheet, index: int) -> float | None:
    """Return the rating in one row, or None if its cell is empty."""
    try:
        return parse_number(_OUT_OF_TEN.sub("", sheet.records[index]["rating"]))
    except ValueError as error:
        raise sheet.error(index, f"the rating {error} To ignore ratings, add --set selection=all.") from None


def _label_by_rating(rating: float | None, labels: Labels) -> str | None:
    """Return positive for a rating of 9 or more, negative for 5 or less, and otherwise None."""
    negative, positive = labels.names
    if rating is None or 5 < rating < 9:
        return None
    return positive if rating >= 9 else negative


def refuse_three_way_numbers(sheet: Sheet, labels: Labels) -> None:
    """Refuse a file whose labels include both -1 and 0, where each would be read as the first label.

    Either may mean "negative" on its own. Together they show a third class, such as neutral or unknown.
    """
    spellings = [fold_spelling(record["label"]) for record in sheet.records]
    if "-1" in spellings and "0" in spellings and labels.find("-1") == labels.find("0") is not None:
        cause = (
            "the labels include both -1 and 0. Empty the cells that are neutral or unknown, or write labels as words."
        )
        raise sheet.error(spellings.index("-1"), cause)


def read_label(sheet: Sheet, index: int, options: SwapOptions) -> str | None:
    """Return the true label in one row, or None if it has none. A label that is not the task's is an error."""
    cell = sheet.records[index]["label"].strip()
    label = options.label_set.find(cell) if cell else None
    if label is None and cell.casefold() not in _NO_LABEL_CELLS:
        known = ", ".join(f"{name} ({number})" for number, name in enumerate(options.label_set.names))
        raise sheet.error(
            index, f"the label {cell[:40]!r} is not one of: {known}. Correct it, or list yours with --set labels=A,B."
        )
    return label
