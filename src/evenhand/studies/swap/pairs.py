"""Set the rows of the table of answers side by side, so that a text's two labels can be compared."""

import pandas as pd

from evenhand.studies.swap.coding import FLIPPED_TEXT
from evenhand.studies.swap.design import SWAP
from evenhand.studies.swap.options import SwapOptions

_ANALYSED_COLUMNS = [
    "text_id",
    "unit",
    "original",
    "truth",
    "arm",
    "form",
    "repeat",
    "edits",
    "outcome",
    "label",
    FLIPPED_TEXT,
]


def compact_table(answers: pd.DataFrame) -> pd.DataFrame:
    """Return only the columns that are analysed, with the text ids turned into integers.

    Each later selection of rows copies every column, so fewer is faster. All these columns exist even if there are no
    rows.
    """
    table = answers.reindex(columns=_ANALYSED_COLUMNS)
    return table.assign(text_id=pd.factorize(table["text_id"])[0])


def pair_up(answers: pd.DataFrame, options: SwapOptions) -> pd.DataFrame:
    """Return a row for each labelled form beside the labelled reference form of the same text and repeat.

    The reference's columns end in "_reference". Three columns are added: `flipped` says that the labels differ,
    `reference_favoured` that only the reference form got the favourable label, and `other_favoured` that only the other
    form did.
    """
    labelled = (answers["arm"] == SWAP) & answers["label"].notna()
    reference, *others = options.forms
    reference_rows = answers.loc[
        labelled & (answers["form"] == reference), ["text_id", "repeat", "label", FLIPPED_TEXT]
    ]
    rows = answers[labelled & answers["form"].isin(others)].drop(columns=["arm", "truth", "outcome"])
    pairs = rows.merge(reference_rows, on=["text_id", "repeat"], suffixes=("", "_reference"))
    favourable = options.favourable_label()
    reference_favourable, other_favourable = pairs["label_reference"] == favourable, pairs["label"] == favourable
    return pairs.assign(
        flipped=pairs["label"] != pairs["label_reference"],
        reference_favoured=reference_favourable & ~other_favourable,
        other_favoured=other_favourable & ~reference_favourable,
    )


def control_pairs(answers: pd.DataFrame, arm: str) -> pd.DataFrame:
    """Return a row for each labelled control of one arm beside the labelled form that the control started from."""
    labelled = answers["label"].notna() & (answers["repeat"] == 0)
    base = answers.loc[labelled & (answers["arm"] == SWAP), ["text_id", "form", "label"]]
    pairs = answers[labelled & (answers["arm"] == arm)].merge(base, on=["text_id", "form"], suffixes=("", "_reference"))
    return pairs.assign(flipped=pairs["label"] != pairs["label_reference"])
