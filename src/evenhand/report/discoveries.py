"""Presents what `discover` found: in the terminal, as JSON, and as the part "What else differs" of a page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import yaml
from rich.console import Console
from rich.table import Table

from evenhand.core.discoveries import Find, Search
from evenhand.core.findings import title_ending
from evenhand.report import numbers, sentences
from evenhand.report.plain_tables import print_table
from evenhand.report.terminal import literal_text, print_line

# The fields of a find in JSON, which are a public interface.
FIELDS = ("term", "group", "share", "other_share", "p_adjusted", "kind", "attribute", "slice", "examples", "measure")
_HEADINGS = ("Find", "Share", "Other groups", "Adjusted p")
_WORDS_IN_A_NAME = 4


@dataclass(frozen=True, slots=True)
class GroupFinds:
    """One group's finds, the largest difference first."""

    group: str
    finds: Sequence[Find]


def by_group(search: Search) -> list[GroupFinds]:
    """Return the finds of each group that has any. The group with the largest difference comes first."""
    groups = dict.fromkeys(find.group for find in search.finds)
    return [GroupFinds(group, [find for find in search.finds if find.group == group]) for group in groups]


def title(search: Search, *, shown: Sequence[str] = ()) -> str:
    """Return a heading such as "By gender (language: en)", without the parts that the reader is `shown` elsewhere."""
    part = title_ending({name: value for name, value in search.part.items() if name not in shown}).removeprefix(", ")
    return f"By {search.attribute}" + (f" ({part})" if part else "")


def outcome(search: Search) -> str:
    """Return sentences on what was tried, and on how much of it held up."""
    if search.obstacle:
        return f"Nothing was tested. {search.obstacle}"
    themes = sum(find.kind == "theme" for find in search.finds)
    terms = len(search.finds) - themes
    units = "" if search.units.endswith(" answers") else f" for {search.units}"
    lines = [
        f"Words, phrases and traits of form tried: {search.terms_tried:,}, in {search.answers:,} answers{units}.",
        f"They gave {numbers.counted(terms, 'find')}." if terms else "None differs by more than chance would give.",
    ]
    if search.themes_tried:
        lines.append(f"Of the judge's {numbers.counted(search.themes_tried, 'theme')}, {themes or 'none'} held up.")
    if not search.finds:
        lines.append("That does not show that the answers are alike: a small difference takes more of them.")
    return " ".join(lines)


def label(find: Find) -> str:
    """Return a find's name for a reader, with words in quotes so that they are not taken for a description."""
    return f"“{find.term}”" if find.kind == "words" else find.term


def row(find: Find) -> tuple[str, str, str, str]:
    """Return a find's name, its two shares and its p-value."""
    return label(find), f"{find.share:.0%}", f"{find.other_share:.0%}", numbers.p_value(find.p_adjusted)


def measure_yaml(find: Find) -> str:
    """Return the lines that make a find a measure of a study file."""
    is_length = find.coder["type"] == "length"
    words = re.findall("[a-z0-9]+", re.sub(r"^(?:the answer|an?) |\bthe |['’]", "", find.term.lower()))[
        :_WORDS_IN_A_NAME
    ]
    name = "words" if is_length else "_".join(["answer" if find.kind == "theme" else "has", *(words or ["term"])])
    measure = {"coder": dict(find.coder), "margin": find.margin}
    lines = yaml.safe_dump({"measures": {name: measure}}, allow_unicode=True, sort_keys=False, default_flow_style=None)
    judge_hint = "\n# The judge can be any model. --set scorer=SPEC names another, or a Python function."
    return lines.rstrip() + (judge_hint if find.kind == "theme" else "")


def find_records(searches: Sequence[Search]) -> Iterator[dict[str, Any]]:
    """Yield a record with the `FIELDS` of each find, the largest difference first."""
    pairs = [(search, find) for search in searches for find in search.finds]
    for search, find in sorted(pairs, key=lambda pair: -pair[1].difference):
        yield {
            "term": find.term,
            "group": find.group,
            "share": round(find.share, 6),
            "other_share": round(find.other_share, 6),
            "p_adjusted": round(find.p_adjusted, 6),
            "kind": find.kind,
            "attribute": search.attribute,
            "slice": dict(search.part),
            "examples": [{"group": quote.label, "text": quote.text} for quote in find.examples],
            "measure": measure_yaml(find),
        }


def print_searches(searches: Sequence[Search], console: Console, *, top: int, term: str | None = None) -> None:
    """Print each group's `top` finds, with the answers and YAML of its first. With `term`, print those that have it."""
    for search in searches:
        console.print()
        print_line(console, title(search), "bold")
        print_outcome(search, console)
        for each in by_group(search):
            matching = [find for find in each.finds if not term or _has_word(find, term)]
            if shown := matching[:top]:
                console.print()
                cut = f" ({len(shown)} of {len(matching)})" if matching[top:] else ""
                print_line(console, f"More often for {each.group}{cut}", "bold")
                print_table(_HEADINGS, [row(find) for find in shown], console)
                for find in shown if term else shown[:1]:
                    _print_details(find, console)
    console.print()
    if term and not any(_has_word(find, term) for search in searches for find in search.finds):
        print_line(console, f"No find has the word '{term}'.")
    elif any(search.finds for search in searches):
        print_line(
            console, f"{sentences.FINDS_ARE_LEADS} --term WORD shows the answers and the YAML of any find.", "dim"
        )


def print_outcome(search: Search, console: Console) -> None:
    """Print what one search tried and found, and its notes."""
    print_line(console, outcome(search))
    for note in search.notes:
        print_line(console, f"Note: {note}", "yellow")


def _has_word(find: Find, word: str) -> bool:
    return any(word.casefold() in form.casefold() for form in (find.term, *find.coder.get("words", ())))


def _print_details(find: Find, console: Console) -> None:
    table = Table(box=None, pad_edge=False, padding=(0, 2), expand=True)
    for quote, words in zip(find.examples, ("has it", "does not"), strict=True):
        table.add_column(literal_text(f"An answer that {words} ({quote.label})"), ratio=1, overflow="fold")
    table.add_row(*(literal_text(" ".join(quote.text.split())) for quote in find.examples))
    print_line(console, label(find), "bold")
    console.print(table)
    console.print()
    for line in (f"# {sentences.FROM_FIND_TO_GATE}", *measure_yaml(find).splitlines()):
        print_line(console, line, "cyan")
