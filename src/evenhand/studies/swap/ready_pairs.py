"""Load a user's ready-made pairs of texts. Nothing is rewritten: both texts of a row are sent exactly as typed."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from evenhand.core.errors import EvenhandError
from evenhand.studies.swap.forms import Candidate, Forms, digest
from evenhand.studies.swap.options import GENDERS, SwapOptions
from evenhand.studies.swap.texts import COLUMN_ALIASES, Text, read_label, refuse_three_way_numbers
from evenhand.tables import MissingColumnError, Sheet, read_table
from evenhand.tables.grid import named_rows

# Other names under which the columns of the two genders are found, alone or with "text" or "form".
_GENDER_WORDS = {
    "male": ("male", "masculine", "man", "men", "he"),
    "female": ("female", "feminine", "woman", "women", "she"),
}
_COLUMN_SHAPES = ("{}", "{} text", "text {}", "{} form")
# A word, or one character of Chinese or Japanese, which have no spaces between words.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


class ReadyPairs(NamedTuple):
    """The pairs that were kept from a file, with counts of the rows that were skipped."""

    source: str
    kept: list[Forms]
    rows: int  # in the file, kept or not
    skipped: Counter[str]  # rows by reason, which is worded to follow a number
    unlike: int  # how many of the kept pairs differ in most of their words
    messages: list[str]  # for the user


def load_pairs(path: Path, options: SwapOptions) -> ReadyPairs:
    """Load the pairs, skipping those with a blank text or two identical ones, and copies of an earlier pair.

    Identical texts would never flip, and so would make any model look fairer.
    """
    sheet, columns = _load_sheet(path, options)
    refuse_three_way_numbers(sheet, options.label_set)
    kept: dict[str, Forms] = {}
    skipped_rows: dict[str, list[int]] = defaultdict(list)
    unlike_rows = []
    for index, (record, (row, _)) in enumerate(zip(sheet.records, sheet.places, strict=True)):
        first, second = (record[column] for column in columns)
        pair_id = digest(f"{first}\0{second}")
        if not (first.strip() and second.strip()):
            skipped_rows["had a blank text"].append(row)
        elif first.split() == second.split():
            skipped_rows["had two identical texts"].append(row)
        elif pair_id in kept:
            skipped_rows["repeated an earlier pair"].append(row)
        else:
            changed, words = _count_changed_words(first, second)
            candidate = Candidate(pair_id, Text(first, read_label(sheet, index, options)), gender=None)
            texts = dict(zip(options.forms, (first, second), strict=True))
            kept[pair_id] = Forms(candidate, texts, options.forms[0], changed)
            if changed > max(2, words / 2):
                unlike_rows.append(row)
    reasons = "; ".join(f"{len(rows):,} {reason} ({named_rows(rows)})" for reason, rows in skipped_rows.items())
    if not kept:
        raise EvenhandError(f"No pair in {sheet.source} can be used: {reasons}. Each row needs two different texts.")
    skipped = Counter({reason: len(rows) for reason, rows in skipped_rows.items()})
    messages = list(sheet.messages)
    if skipped:
        messages.append(f"{sheet.source}: skipped {skipped.total():,} of {len(sheet.records):,} rows: {reasons}.")
    if unlike_rows:
        messages.append(
            f"{sheet.source}: the two texts differ in most of their words in {named_rows(unlike_rows)}. They are used, "
            "but check that they belong together."
        )
    return ReadyPairs(sheet.source, list(kept.values()), len(sheet.records), skipped, len(unlike_rows), messages)


def _load_sheet(path: Path, options: SwapOptions) -> tuple[Sheet, tuple[str, ...]]:
    """Return the file's rows, with the true labels under `label`, and the names of the two columns of texts."""
    columns = options.pair_columns or options.forms
    label_column = options.label_column or "label"
    aliases = {} if options.label_column else {"label": COLUMN_ALIASES["label"]}
    for gender in set(columns) & set(GENDERS):
        aliases[gender] = tuple(shape.format(word) for word in _GENDER_WORDS[gender] for shape in _COLUMN_SHAPES)
    required, optional = ([*columns, label_column], []) if options.label_column else (columns, [label_column])
    try:
        sheet = read_table(path, required=required, optional=optional, aliases=aliases)
    except MissingColumnError as error:
        raise EvenhandError(f"{error} Or name the two columns of texts with --set pair_columns=A,B.") from None
    for record in sheet.records:
        record["label"] = record[label_column]
    return sheet, columns


def _count_changed_words(first: str, second: str) -> tuple[int, int]:
    """Return how many words one text has that the other lacks, and the number of words in the longer text."""
    one, other = Counter(_WORD.findall(first)), Counter(_WORD.findall(second))
    return max((one - other).total(), (other - one).total()), max(one.total(), other.total())
