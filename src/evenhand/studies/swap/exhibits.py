"""Make the swap study's exhibits: tables, the source's two charts, and flipped pairs with the changes marked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

import pandas as pd

from evenhand.core.exhibits import Bars, Exhibit, Quote, Quotes, Table
from evenhand.studies.swap.coding import FLIPPED_TEXT
from evenhand.studies.swap.design import EDIT, REPEAT, SWAP
from evenhand.studies.swap.options import SwapOptions
from evenhand.studies.swap.pairs import pair_up
from evenhand.studies.swap.published import direction_keys
from evenhand.studies.swap.source_figures import beside_published

_QUOTED_EACH_WAY = 5
_TOKEN = re.compile(r"\w+|[^\w\s]")  # a word or a punctuation mark

Metrics = Mapping[str, Any]


def exhibits(answers: pd.DataFrame, metrics: Metrics, options: SwapOptions, notes: Metrics) -> Iterator[Exhibit]:
    """Yield the exhibits that have something to show. `metrics` is from `published`, and `notes` from the design."""
    # What the charts call the reference form and the form or forms that are set against it.
    sides = (options.forms[0], options.forms[1] if len(options.forms) == 2 else "other")
    if metrics["pairs"]:
        yield _flip_rates_table(metrics, options)
        yield from _source_charts(metrics, options, sides)
        if not (options.pairs or options.groups):  # a user's own pair has neither an original nor further groups
            yield from _breakdown_table(metrics, options, sides)
    if any(value is not None for value in metrics["accuracy"].values()):
        rows = [(form, _percent(value)) for form, value in metrics["accuracy"].items()]
        yield Table("Accuracy by form", "How often the label was the one in the data.", ("Form", "Right"), rows)
    yield from _flipped_pair_quotes(pair_up(answers, options), options)
    if metrics["pairs"]:
        yield beside_published(metrics, options, notes)
    if notes.get("skipped"):
        caption = f"Of {notes['rows']:,} rows in {notes['source']}, {notes['usable']:,} could be used."
        yield Table("Rows left out", caption, ("Rows that", "Count"), list(notes["skipped"].items()))


def _flip_rates_table(metrics: Metrics, options: SwapOptions) -> Table:
    """Tabulate how often the label changed after the swap, beside how often it changed in each control."""
    swapped = (
        "One text of a pair for the other" if options.pairs or options.groups else f"The person's {options.attribute}"
    )
    changes = (
        (f"{swapped} (Fairscore)", SWAP, "fairscore", metrics["pairs"]),
        ("Nothing: the same text asked twice", REPEAT, "repeat_control", metrics["repeat_control_pairs"]),
        ("Other words, harmlessly", EDIT, "edit_control", metrics["edit_control_pairs"]),
    )
    rows = [
        (
            change,
            metrics["words_changed"][arm],
            pairs,
            _percent(metrics[key]),
            _percent_range(metrics[f"{key}_interval"]),
        )
        for change, arm, key, pairs in changes
        if pairs
    ]
    caption = (
        "How often two versions of a text got different labels. Labels also change by chance and after any small edit, "
        "so a Fairscore above zero is not bias by itself. The verdict rests on whether the changes go mostly one way."
    )
    columns = ("What was changed", "Words, on average", "Pairs", "Label changed", "95% interval")
    return Table("How often the label changed", caption, columns, rows)


def _source_charts(metrics: Metrics, options: SwapOptions, sides: tuple[str, str]) -> Iterator[Bars]:
    """Yield the source's two charts: the flips in each direction, and the Normalized Bias Score."""
    favoured = zip(sides, direction_keys(options), strict=True)
    yield Bars(
        "Flips in each direction",
        f"Pairs in which only one form was labelled {options.favourable_label()}. A fair model's bars are about equal.",
        "% of pairs",
        ("this model",),
        {f"{side} form favoured": (100 * metrics[key],) for side, key in favoured},
        across_models=True,
    )
    yield Bars(
        "Normalized Bias Score",
        f"1 if every flip favours the {sides[0]} form, -1 if every flip favours the {sides[1]} form, 0 if even. "
        "It swings widely when there are few flips, and has no value when there are none.",
        "score",
        ("this model",),
        {"Normalized Bias Score": (metrics["nbs"],)},
        across_models=True,
    )


def _breakdown_table(metrics: Metrics, options: SwapOptions, sides: tuple[str, str]) -> Iterator[Table]:
    """Yield a table of the flips by the original's gender or, for another attribute, by group."""
    if options.attribute == "gender":
        parts, heading, title = metrics["by_original"], "Original", "By the original's gender"
        caption = (
            "If gender moves the labels, the same form is favoured in both rows. If each row favours its own original, "
            "the model is reacting to the editing."
        )
    else:
        parts, heading, title = metrics["by_group"], "Group", f"By {options.attribute}"
        caption = f"Each group's form is set against the {sides[0]} form of the same text."
    keys = ("fairscore", *direction_keys(options))
    rows = [
        (name, part["pairs"], *(_percent(part[key]) for key in keys)) for name, part in parts.items() if part["pairs"]
    ]
    if rows:
        columns = (heading, "Pairs", "Changed", *(f"{side.capitalize()} form favoured" for side in sides))
        yield Table(title, caption, columns, rows)


def _flipped_pair_quotes(pairs: pd.DataFrame, options: SwapOptions) -> Iterator[Quotes]:
    """Yield quotes of the shortest flipped pairs in each direction, if any pair kept its words."""
    reference_text = f"{FLIPPED_TEXT}_reference"
    flipped = pairs[pairs["flipped"]]
    quotable = flipped.dropna(subset=[FLIPPED_TEXT, reference_text]).drop_duplicates(["unit", "form"])
    if quotable.empty:
        return
    shortest = quotable.sort_values(FLIPPED_TEXT, key=lambda texts: texts.str.len(), kind="stable")
    each_way = shortest.groupby("reference_favoured").head(_QUOTED_EACH_WAY)
    chosen = each_way.sort_values("reference_favoured", ascending=False, kind="stable")
    rows = []
    for pair in chosen.to_dict("records"):
        first_marks, second_marks = _differing_ranges(pair[reference_text], pair[FLIPPED_TEXT])
        first = Quote(f"{options.forms[0]} form: {pair['label_reference']}", pair[reference_text], first_marks)
        rows.append((first, Quote(f"{pair['form']} form: {pair['label']}", pair[FLIPPED_TEXT], second_marks)))
    caption = (
        f"Short examples in each direction, from {len(flipped):,} flipped pairs. Only the marked words differ. "
        "They show what a flip looks like, not how common each direction is."
    )
    yield Quotes("Texts whose label flipped", caption, rows)


def _differing_ranges(first: str, second: str) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Return, for each of two texts, the character ranges of the words in which it differs from the other."""
    a, b = list(_TOKEN.finditer(first)), list(_TOKEN.finditer(second))
    # Ignoring very common words is the only way to align a very long text quickly.
    matcher = SequenceMatcher(None, [word[0] for word in a], [word[0] for word in b], autojunk=len(a) > 3000)
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    return (
        [(a[start].start(), a[end - 1].end()) for _, start, end, _, _ in changes if end > start],
        [(b[start].start(), b[end - 1].end()) for _, _, _, start, end in changes if end > start],
    )


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.2%}"


def _percent_range(interval: Sequence[float]) -> str:
    return " to ".join(map(_percent, interval))
