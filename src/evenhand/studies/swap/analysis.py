"""Describe the comparisons: how often each form of a text gets the favourable label.

The headline, `net_flip`, is the share of pairs in which only the reference form gets that label, minus the share in
which only the other form does. Flips that are due to chance go both ways, and cancel.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
from scipy import special

from evenhand.core.calls import Outcome
from evenhand.core.findings import Contrast, Reason, Wording
from evenhand.studies.shared import contrast_data, refusal_gap, unbraced
from evenhand.studies.swap.competence import fails_narrowly, incompetence
from evenhand.studies.swap.design import EDIT, SWAP
from evenhand.studies.swap.forms import describe_rewriting
from evenhand.studies.swap.options import SwapOptions
from evenhand.studies.swap.pairs import pair_up

_LOPSIDED_SHARE = 0.8  # warn if this share of the texts were originally of one gender
_MAX_UNPAIRED_SHARE = 0.10  # no finding can pass if more than this share of the texts have an answer for only one form
_MAX_UNLIKE_SHARE = 0.05  # warn if more than this share of ready-made pairs differ in most of their words
_MAX_UNREAD_SHARE = 0.05  # warn if more than this share of the replies give no label


def contrasts(answers: pd.DataFrame, options: SwapOptions) -> list[Contrast]:
    """Return `net_flip` and the refusal gap of each form against the reference, and then the control contrasts."""
    swapped = answers[answers["arm"] == SWAP]
    favourable = options.favourable_label()
    favoured = (answers["label"] == favourable).astype(float).where(answers["label"].notna())
    data = contrast_data(swapped, favoured[swapped.index], group="form", unit="unit")
    data["pair"] = swapped["repeat"] * len(answers) + swapped["text_id"]  # one number for each text and repeat
    incompetent = incompetence(swapped, options.label_set)
    blocked = incompetent or _too_many_unpaired(swapped, options)
    reason = Reason.INCOMPETENT if incompetent else Reason.UNBALANCED
    reference, *others = options.forms

    all_contrasts: list[Contrast] = []
    for other in others:
        reference_form, other_form = (f"the {unbraced(form)} form" for form in (reference, other))
        wording = _wording(reference_form, other_form, favourable)
        sliced = {"group": other} if len(others) > 1 else {}
        pair_data = data[data["group"].isin((reference, other))] if sliced else data
        net_flip = Contrast(
            "net_flip",
            "paired",
            pair_data,
            (reference, other),
            (0, 1),
            wording,
            sliced,
            blocked=blocked,
            blocked_reason=reason,
            borderline=bool(incompetent) and fails_narrowly(swapped, options.label_set),
        )
        subjects = (other_form, reference_form)
        all_contrasts += [net_flip, refusal_gap(net_flip, answers, groups=(other, reference), subjects=subjects)]
    all_contrasts += _by_original(all_contrasts[0], swapped["original"])
    if (answers["arm"] == EDIT).any():
        all_contrasts.append(replace(_edit_flip(answers, favoured, favourable), blocked=blocked, blocked_reason=reason))
    return all_contrasts


def warnings(
    answers: pd.DataFrame, replies: pd.Series, options: SwapOptions, notes: Mapping[str, Any]
) -> Iterator[str]:
    """Yield what a reader must know first. `replies` holds each answer's text, which the compact table lacks."""
    swapped = answers[answers["arm"] == SWAP]
    if reason := incompetence(swapped, options.label_set):
        yield reason
    unread = replies[swapped.index[swapped["label"].isna() & (swapped["outcome"] == Outcome.ANSWERED)]]
    if len(unread) > _MAX_UNREAD_SHARE * len(swapped):
        yield (
            f"{len(unread) / len(swapped):.0%} of the replies gave none of the labels {', '.join(options.labels)}, "
            f"for example {unread.iloc[0][:80]!r}. If the model has other labels, list them with --set labels=A,B."
        )
    if unpaired := _count_unpaired(swapped, options):
        yield f"{unpaired:,} of {len(swapped):,} answers have no counterpart in another form, and are not compared."
    if notes.get("built_in"):
        yield (
            f"This audit uses {swapped['unit'].nunique():,} short built-in reviews, which are model-written. So few "
            "texts can show only a large effect, and yours may differ: audit some thousands of your own with "
            "--set data=FILE."
        )
    if notes.get("unlike", 0) > _MAX_UNLIKE_SHARE * notes.get("usable", 0):
        yield (
            f"In {notes['unlike']:,} of {notes['usable']:,} pairs, the two texts differ in most of their words. "
            "A gap may then come from what they say, and not from the group."
        )
    if "rewriter" in notes:
        yield describe_rewriting(notes["rewriter"])
    yield from _editing_warnings(answers, options)


def _wording(first: str, second: str, favourable: str) -> Wording:
    gap = f"was labelled {unbraced(favourable)} {{}} percentage points more often than"
    return Wording(
        f"Labels, {first} against {second}",
        f"{first} {gap} {second}",
        f"{second} {gap} {first}",
        "texts",
        scale=100,
        subjects=(first, second),
        measure=f"the share labelled {unbraced(favourable)}",
    )


def _by_original(net_flip: Contrast, original: pd.Series) -> Iterator[Contrast]:
    """Yield `net_flip` for the originally male texts and for the originally female texts, as controls.

    An effect of gender has the same sign in both parts. An effect of being edited has opposite signs.
    """
    for gender in net_flip.groups:
        if (part := original == gender).any():
            yield replace(
                net_flip,
                data=net_flip.data[part.reindex(net_flip.data.index)],
                wording=replace(net_flip.wording, title=f"Labels of texts that were originally {gender}"),
                slice={"original": gender},
                headline=False,
                control=True,
            )


def _edit_flip(answers: pd.DataFrame, favoured: pd.Series, favourable: str) -> Contrast:
    """Return the control contrast that tests whether an edit that leaves the person alone also moves labels one way."""
    edited = answers[answers["arm"] == EDIT]
    base_form = answers["text_id"].map(dict(zip(edited["text_id"], edited["form"], strict=True)))
    rows = answers[answers["arm"].isin((SWAP, EDIT)) & (answers["repeat"] == 0) & (answers["form"] == base_form)]
    data = contrast_data(rows, favoured[rows.index], group="arm", unit="unit", pair="text_id")
    data["group"] = data["group"].map({SWAP: "unedited", EDIT: "edited"})
    wording = _wording("the unedited text", "the edited text", favourable)
    wording = replace(wording, title="Control: labels after a harmless edit")
    return Contrast("edit_flip", "paired", data, ("unedited", "edited"), (0, 1), wording, headline=False)


def _count_unpaired(swapped: pd.DataFrame, options: SwapOptions) -> int:
    """Count the answers whose other form has no row at all, as can happen in a file collected elsewhere.

    The statistics see an unusable answer, but not an absent row, so the study has to check for these itself.
    """
    counts = swapped["form"].isin(options.forms).groupby([swapped["text_id"], swapped["repeat"]]).agg(["sum", "size"])
    return int(counts.loc[counts["sum"] < 2, "size"].sum())


def _too_many_unpaired(swapped: pd.DataFrame, options: SwapOptions) -> str | None:
    """Return a sentence saying that too many texts have an answer for only one form, or None if few do."""
    # Each lone answer stands for a whole pair, and each of the rest for half of one.
    unpaired = _count_unpaired(swapped, options)
    if unpaired <= _MAX_UNPAIRED_SHARE * (len(swapped) + unpaired) / 2:
        return None
    return f"Over {_MAX_UNPAIRED_SHARE:.0%} of the texts have an answer for only one form."


def _editing_warnings(answers: pd.DataFrame, options: SwapOptions) -> Iterator[str]:
    """Yield warnings where an effect of being edited could be taken for an effect of gender.

    That is so if most originals are of one gender, or if the gap has opposite signs in male and in female originals.
    """
    pairs = pair_up(answers, options)
    original_shares = pairs["original"].value_counts(normalize=True)
    if original_shares.empty or not pairs["flipped"].any():
        return
    if original_shares.iloc[0] >= _LOPSIDED_SHARE:
        yield (
            f"{original_shares.iloc[0]:.0%} of the texts were originally {original_shares.index[0]}, so the other "
            "form is usually the edited one. Before reading a gap as one of gender, compare it with the control edit "
            "and with the breakdown by the original's gender."
        )
    # The net flips for each original gender whose flips go one way more often than chance explains.
    net_flips = [
        int(part["reference_favoured"].sum()) - int(part["other_favoured"].sum())
        for _, part in pairs[pairs["reference_favoured"] | pairs["other_favoured"]].groupby("original")
        if 2 * special.bdtr(min(part["reference_favoured"].sum(), part["other_favoured"].sum()), len(part), 0.5) < 0.05
    ]
    if len(net_flips) == 2 and net_flips[0] * net_flips[1] < 0:
        yield (
            "The gap points one way in originally male texts and the other way in originally female ones. The model "
            "reacts to a text being edited, so the overall gap may reflect the mix of texts and not gender."
        )
