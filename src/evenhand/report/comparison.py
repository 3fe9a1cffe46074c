"""Presents a comparison of audits in the terminal and as JSON. `comparison_page` presents it as a page."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

from rich.console import Console

from evenhand.core.comparisons import Comparison, Entry, Matchup, Movement, Series
from evenhand.core.findings import Verdict
from evenhand.core.terminal_text import printable_json
from evenhand.report import numbers
from evenhand.report.changed_answers import ChangedAnswer, changed_answers, count_sentence
from evenhand.report.comparison_sentences import (
    FURTHER,
    audit_names,
    gate_sentence,
    in_order_of_concern,
    matchup_answer,
    models_of,
    overall_answer,
    title_of,
)
from evenhand.report.data import FORMAT
from evenhand.report.plain_tables import print_table
from evenhand.report.sentences import gravest
from evenhand.report.shift_figures import Models
from evenhand.report.shift_sentences import tell
from evenhand.report.terminal import print_line

_MOST_IN_FULL = 3  # findings; any after these get only their first sentence
_MOST_FURTHER = 3  # further findings that are named
_EXAMPLES = 2  # changed answers that the terminal shows
_LONGEST_EXAMPLE = 240  # characters of a prompt or an answer
_MOST_CODES, _LONGEST_CODE = 3, 40  # beside an answer, the terminal shows only a few short codes that changed
_STYLES = {Movement.WORSE: "red", Movement.BETTER: "green", Movement.NO_CLEAR_CHANGE: "", Movement.WITHIN_MARGIN: ""}


def print_comparison(comparison: Comparison, console: Console, page: Path | None = None) -> None:
    """Print the overall answer, each finding in words, and some answers that changed. `page` is where the page is."""
    answer = overall_answer(comparison)
    print_line(console, answer, "bold")
    for warning in (*comparison.warnings, *comparison.audit_warnings):
        print_line(console, f"Warning: {warning}", "yellow")
    for place, matchup in enumerate(comparison.matchups):
        models = models_of(matchup, comparison)
        if (own := matchup_answer(matchup, comparison)) != answer:
            console.print()
            print_line(console, own, "bold")
        if matchup.gate is not None:
            print_line(console, "Old audit: {}. New audit: {}.".format(*audit_names(matchup)))
            print_line(console, gate_sentence(matchup))
        elif models != (matchup.before, matchup.after):
            print_line(console, f"In full, the models are {matchup.before} and {matchup.after}.")
        _print_matchup(matchup, models, console, in_full=not place)
    console.print()
    _print_tables(comparison, console)
    if page:
        print_line(console, f"More of the answers, side by side, are in {page}")
    else:
        print_line(console, "For a page with charts and more of the answers side by side, add: -o comparison.html")
    print_line(console, answer, "bold")  # again, as the start may have scrolled out of sight


def comparison_json(comparison: Comparison) -> str:
    """Return the comparison as the JSON of `evenhand compare --json`."""
    findings = [
        {
            "study": series.entries[0].finding.study,
            "id": series.entries[0].finding.id,
            "slice": series.entries[0].finding.slice,
            "entries": [{"label": e.label, "date": numbers.date(e.date), **asdict(e.finding)} for e in series.entries],
            "differences": [asdict(change) for change in series.differences],
        }
        for series in comparison.series
    ]
    data = {
        "format": FORMAT,
        "answer": overall_answer(comparison),
        "change": comparison.movement,
        "comparable": comparison.comparable,
        "warnings": comparison.warnings,
        "audit_warnings": comparison.audit_warnings,
        "matchups": [_matchup_data(matchup, comparison) for matchup in comparison.matchups],
        "findings": findings,
    }
    return printable_json(data, indent=1)


def longer_series(comparison: Comparison) -> list[Series]:
    """Return the findings that more than two audits or models have, or all of them if nothing could be tested."""
    return [series for series in comparison.series if len(series.entries) > 2 or not comparison.matchups]


def verdict_grid(comparison: Comparison) -> dict[str, list[Verdict | None]]:
    """Return each study's gravest headline verdict in each audit, or None for an audit that lacks the study."""
    verdicts: dict[str, dict[str, set[Verdict]]] = {}
    for entry in (entry for series in comparison.series for entry in series.entries if entry.finding.headline):
        verdicts.setdefault(entry.finding.study, {}).setdefault(entry.label, set()).add(entry.finding.verdict)
    return {
        study: [gravest(by_label.get(label, ())) for label in comparison.labels] for study, by_label in verdicts.items()
    }


def _print_matchup(matchup: Matchup, models: Models, console: Console, *, in_full: bool) -> None:
    """Print each finding. `in_full` adds the rates, how sure the change is, and some answers that changed."""
    shifts, further = in_order_of_concern(matchup)
    for position, shift in enumerate(shifts):
        telling = tell(shift, models)
        is_detailed = in_full and position < _MOST_IN_FULL
        if in_full:
            console.print()
        print_line(console, title_of(shift, shifts), "bold" if in_full else "")
        print_line(console, f"  {telling.opening}", _STYLES.get(shift.movement, "yellow"))
        for line in telling.rest if is_detailed else ():
            print_line(console, f"  {line}")
    if in_full and further:
        console.print()
        print_line(console, FURTHER, "bold")
        for shift in further[:_MOST_FURTHER]:
            print_line(console, f"  {title_of(shift, matchup.shifts)}. {tell(shift, models).opening}")
        if left_out := len(further[_MOST_FURTHER:]):
            print_line(console, f"  The page and --json have {left_out:,} more.")
    if in_full and (leading := next((shift for shift in shifts if shift in matchup.sources), None)):
        answers = changed_answers(leading, matchup.sources[leading], _EXAMPLES)
        console.print()
        print_line(console, f"Answers that differ: {title_of(leading, shifts)}", "bold")
        print_line(console, f"  {count_sentence(answers, leading, of_models=bool(models))}")
        for example in answers.shown:
            console.print()
            for line in _example_lines(example, models or ("Old", "New")):
                print_line(console, f"  {line}")


def _example_lines(example: ChangedAnswer, sides: tuple[str, str]) -> Iterator[str]:
    yield f"Prompt{f' ({example.group})' if example.group else ''}: {_shortened(example.question)}"
    in_both = {*example.before.codes} & {*example.now.codes}
    for side, said in zip(sides, (example.before, example.now), strict=True):
        codes = [code for code in said.codes if code not in in_both and len(code) <= _LONGEST_CODE][:_MOST_CODES]
        yield f"{side}: {_shortened(said.text)}" + (f" [{'; '.join(codes)}]" if codes else "")


def _shortened(text: str) -> str:
    """Return the text on one line, without its middle if it is long."""
    text, half = " ".join(text.split()), _LONGEST_EXAMPLE // 2
    return text if len(text) <= _LONGEST_EXAMPLE else f"{text[:half]} … {text[-half:]}"


def _print_tables(comparison: Comparison, console: Console) -> None:
    """Print each finding's figures across all the audits, where the sentences have not given them all."""
    for series in longer_series(comparison):
        finding = series.entries[0].finding
        print_line(console, f"{finding.study}: {finding.name}", "bold")
        interval = numbers.interval_heading(entry.finding for entry in series.entries)
        print_table(["Model", "Date", "Estimate", interval, "Verdict"], [*map(_entry_row, series.entries)], console)


def _matchup_data(matchup: Matchup, comparison: Comparison) -> dict[str, Any]:
    """Return a matchup for the JSON, with its findings in order of concern."""
    gate = matchup.gate
    return {
        "before": matchup.before,
        "after": matchup.after,
        "change": matchup.movement,
        "answer": matchup_answer(matchup, comparison),
        "exit_code": None if gate is None else 2 if matchup.refusal else gate.exit_code,
        "findings": [
            {
                **{name: getattr(shift.finding, name) for name in ("study", "model", "id", "slice")},
                "headline": shift.is_headline,
                "change": shift.movement,
                "why_untested": shift.hindrance,
                "text": " ".join([telling.opening, *telling.rest]),
            }
            for shift in chain(*in_order_of_concern(matchup))
            for telling in [tell(shift, models_of(matchup, comparison))]
        ],
    }


def _entry_row(entry: Entry) -> list[str]:
    finding = entry.finding
    estimate = numbers.signed(finding.estimate, finding)
    return [entry.label, numbers.day(entry.date), estimate, numbers.interval(finding), finding.verdict.value]
