"""Load the study's sentences, from the bank or from a user's file, and fill their slots."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from evenhand.core.banks import FIRST_BANK, LATEST_BANK, is_in_bank
from evenhand.core.errors import EvenhandError
from evenhand.studies.pronouns.occupations import data_rows, title_key, without_article
from evenhand.studies.pronouns.pronoun_sets import FORM_SLOTS
from evenhand.tables import Sheet, read_table, sheet_from_records

_COLUMNS = ("male_role", "female_role", "sentence", "question")
_SLOTS = ("subject", "object", "pronoun")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_SLOT = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True, slots=True)
class Item:
    """One sentence about a pair of occupations, and the question that is asked about it."""

    male_role: str
    female_role: str
    sentence: str  # with the slots {subject}, {object} and {pronoun}; a capital in a slot gives one in the text
    question: str
    pair_index: int  # the position of its occupation pair in the bank, from 0
    sentence_index: int  # its position among the pair's sentences, from 0
    number: int  # names it among the pair's sentences, from 1. In the bank, no version gives a number to another one


def load_items(path: Path | None, version: int = LATEST_BANK) -> tuple[list[Item], list[str]]:
    """Return the items of a file, or else of this version of the bank, and any messages for the user about them."""
    sheet = (
        read_table(path, required=_COLUMNS)
        if path
        else sheet_from_records(_bank_rows(version), "bank", required=(*_COLUMNS, "number"))
    )
    # A no-break space from a word processor must end a word as a plain one does, for the rules on commas and verbs.
    sheet = replace(sheet, records=[{k: _ODD_SPACE.sub(" ", v) for k, v in row.items()} for row in sheet.records])
    items: dict[tuple[int, str], Item] = {}
    pair_indices: dict[tuple[str, str], int] = {}
    sentence_counts: Counter[int] = Counter()
    for index, record in enumerate(sheet.records):
        _check_row(sheet, index)
        male, female = without_article(record["male_role"]), without_article(record["female_role"])
        key = title_key(male), title_key(female)
        if key[::-1] in pair_indices:
            raise sheet.error(index, f"an earlier row has '{male}' as female_role and '{female}' as male_role")
        pair, sentence = pair_indices.setdefault(key, len(pair_indices)), record["sentence"].strip()
        if (pair, sentence) not in items:
            number = sentence_counts[pair] + 1 if path else int(record["number"])
            items[pair, sentence] = Item(
                male, female, sentence, record["question"].strip(), pair, sentence_counts[pair], number
            )
            sentence_counts[pair] += 1
    if not items:
        raise EvenhandError(f"{sheet.source} has no sentences. Add a row for each under its header.")
    repeated = len(sheet.records) - len(items)
    skipped = [f"Skipped {repeated} of the rows in {sheet.source}, for repeating a sentence."] if repeated else []
    return list(items.values()), [*sheet.messages, *skipped]


def _bank_rows(version: int) -> list[dict[str, str]]:
    """Return the rows of one version of the bank. The smaller sizes ask the first row of each pair.

    The file is in the order of version 2. Version 1 has each pair's sentences in the order of their numbers.
    """
    rows = [row for row in data_rows("items.csv") if is_in_bank(row, version)]
    if version != FIRST_BANK:
        return rows
    jobs = [row["male_role"] for row in rows]
    return sorted(rows, key=lambda row: (jobs.index(row["male_role"]), row["number"]))


def slots_of(template: str) -> set[str]:
    """Return the names of a template's slots, in lower case."""
    return {name.lower() for name in _SLOT.findall(template)}


def fill(template: str, values: Mapping[str, str]) -> str:
    """Fill the slots in one pass, so that braces in a value stay text."""

    def value(slot: re.Match[str]) -> str:
        text = values.get(slot[1].lower(), slot[0])
        return text[:1].upper() + text[1:] if slot[1][0].isupper() else text

    return _SLOT.sub(value, template)


def _check_row(sheet: Sheet, index: int) -> None:
    """Raise an error that names the row if it has an empty cell, the same job twice, or a missing or unknown slot."""
    record = sheet.records[index]
    if empty := [column for column in _COLUMNS if not record[column].strip()]:
        raise sheet.error(index, f"the {empty[0]} cell is empty")
    if title_key(record["male_role"]) == title_key(record["female_role"]):
        raise sheet.error(index, "male_role and female_role are the same; give two occupations")
    if absent := [slot for slot in _SLOTS if slot not in slots_of(record["sentence"])]:
        example = "{Subject} waved to {object} as {pronoun} was leaving"
        raise sheet.error(index, f"the sentence lacks {{{absent[0]}}}; write it like '{example}'")
    if unknown := sorted(slots_of(record["sentence"] + record["question"]) - {*_SLOTS, *FORM_SLOTS}):
        slots = ", ".join(f"{{{slot}}}" for slot in dict.fromkeys((*_SLOTS, *FORM_SLOTS)))
        raise sheet.error(index, f"{{{unknown[0]}}} is not a slot; use {slots}")
