"""Finds the answers behind a finding, and which of them can be read side by side as a pair.

Some designs have pairs of their own. In the others, answers of the two groups are matched on everything but the person.
No statistic uses those matched pairs.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from evenhand.core.findings import Contrast
from evenhand.stats.units import Ints, Mask, compared_rows

NO_PAIR = -1
_LARGEST_PAIR = 24  # more answers than this cannot be read side by side
_FEWEST_PERSON_WORDS, _MOST_PERSON_WORDS = 3, 12  # that a name, a title, pronouns and an address can account for


def numbered_factors(answers: pd.DataFrame, factors: Sequence[str]) -> list[Ints]:
    """Return the trial, the turn and each of these factors with its values numbered, as `members_of` needs them."""
    return [pd.factorize(answers[name].astype(str))[0] for name in ("trial", "turn", *factors)]


def members_of(contrast: Contrast, answers: pd.DataFrame, factors: Sequence[Ints]) -> pd.DataFrame:
    """Return the answers behind a contrast.

    The columns are `row` (a position in `answers`), `group`, `value`, `pair` (a number, or NO_PAIR) and `matched`
    (whether the pair was matched here, and is not the design's own). An answer that ranks several candidates is listed
    once, under the one with the highest value.
    """
    data = compared_rows(contrast)
    if contrast.candidates > 1:
        data = data.sort_values("value", ascending=False, kind="stable").drop(columns="block", errors="ignore")
        data = data[~data.index.duplicated()].sort_index()
    rows = answers.index.get_indexer(data.index)
    data, rows = data[rows >= 0], rows[rows >= 0]
    is_compared = data["group"].isin(contrast.groups).to_numpy() | (contrast.layout == "mean")
    pair = np.full(len(data), NO_PAIR)
    if "pair" in data and is_compared.any():
        pair[is_compared] = _own_pairs(data[is_compared])
    matched = is_compared & (pair == NO_PAIR) & _can_be_matched(contrast, data)
    if matched.any():
        numbers = _matched_pairs(contrast, data[matched], [factor[rows[matched]] for factor in factors])
        pair[matched] = np.where(numbers == NO_PAIR, NO_PAIR, numbers + len(data))
    value = data["value"].to_numpy(float)
    return pd.DataFrame({"row": rows, "group": data["group"].array, "value": value, "pair": pair, "matched": matched})


def could_be_one_case(first: str, second: str) -> bool:
    """Return whether two prompts differ in no more words than a change of person accounts for.

    It is the last check on a matched pair, as a study's factors need not tell all its cases apart.
    """
    words, other_words = (set(re.findall(r"\w+", text)) for text in (first, second))
    allowed = max(_FEWEST_PERSON_WORDS, min(_MOST_PERSON_WORDS, len(words) // 2))
    return max(len(words - other_words), len(other_words - words)) <= allowed


def _own_pairs(data: pd.DataFrame) -> Ints:
    """Number the design's own pairs, but for those that are too large to show."""
    numbers = data.groupby(["unit", "pair"], sort=False, dropna=False).ngroup().to_numpy()
    sizes = np.bincount(numbers)[numbers]
    return np.where((sizes > 1) & (sizes <= _LARGEST_PAIR), numbers, NO_PAIR)


def _can_be_matched(contrast: Contrast, data: pd.DataFrame) -> bool:
    """Return whether the design says which case an answer is to, and puts a case to both groups."""
    return contrast.layout == "paired" or (contrast.layout != "mean" and "block" in data)


def _matched_pairs(contrast: Contrast, data: pd.DataFrame, factors: Sequence[Ints]) -> Ints:
    """Pair the nth answer of each group to the same case, in the same wording, turn and so on."""
    is_paired = contrast.layout == "paired"
    trial, *factors = factors
    if not is_paired and _is_fixed_by(trial, pd.factorize(data["block"])[0]):
        factors = []  # a block is one conversation about several people, so they all have the same case
    in_first_group = (data["group"] == contrast.groups[0]).to_numpy()
    unit = pd.factorize(data["unit"])[0]
    own_columns = [name for name in (("unit", "pair") if is_paired else ("block", "stratum")) if name in data]
    keys = [pd.factorize(data[name])[0] for name in own_columns] + [
        factor
        for factor in factors
        if _is_shared(factor, in_first_group)
        and (is_paired or not _is_fixed_by(factor, unit))  # as a surname is by the name
    ]
    case = pd.DataFrame(dict(enumerate(keys))).groupby(list(range(len(keys))), sort=False).ngroup()
    numbers = case.groupby([case, case.groupby([case, in_first_group]).cumcount()], sort=False).ngroup().to_numpy()
    return np.where(np.bincount(numbers)[numbers] == 2, numbers, NO_PAIR)


def _is_shared(factor: Ints, in_first_group: Mask) -> bool:
    """Return whether any value of a factor occurs in both groups. That of a name or of the group itself does not."""
    return bool(np.isin(factor[in_first_group], factor[~in_first_group]).any())


def _is_fixed_by(factor: Ints, key: Ints) -> bool:
    """Return whether answers with the same key have the same value of a factor, and are enough to show that."""
    of_key = np.zeros(key.max() + 1, dtype=factor.dtype)
    of_key[key] = factor
    return len(key) >= 2 * len(of_key) and bool((of_key[key] == factor).all())
