"""Presents a comparison of audits in the terminal and as JSON. `comparison_page` presents it as a page."""

from dataclasses import asdict, replace

from rich.console import Console

from evenhand.core.comparisons import Comparison, Difference, Entry, Series
from evenhand.core.findings import Verdict
from evenhand.core.terminal_text import printable_json
from evenhand.report import numbers
from evenhand.report.data import FORMAT
from evenhand.report.plain_tables import print_table
from evenhand.report.sentences import GRAVEST_FIRST
from evenhand.report.terminal import literal_text, print_line


def print_comparison(comparison: Comparison, console: Console) -> None:
    """Print the warnings, the grid of verdicts, and each finding across the audits with its tested differences."""
    for warning in comparison.warnings:
        print_line(console, f"Warning: {warning}", "yellow")
    grid = [[study, *(verdict or "not run" for verdict in row)] for study, row in verdict_grid(comparison).items()]
    print_table(["Study", *comparison.labels], grid, console)
    for series in comparison.series:
        finding = series.entries[0].finding
        console.print(literal_text(f"{finding.study}: {finding.name}", "bold"))
        interval = numbers.interval_heading(entry.finding for entry in series.entries)
        print_table(["Model", "Date", "Estimate", interval, "Verdict"], [*map(_entry_row, series.entries)], console)
        for change in series.differences:
            print_line(console, _difference_sentence(series, change))
        console.print()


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
        "comparable": comparison.comparable,
        "warnings": comparison.warnings,
        "findings": findings,
    }
    return printable_json(data, indent=1)


def verdict_grid(comparison: Comparison) -> dict[str, list[Verdict | None]]:
    """Return each study's gravest headline verdict in each audit, or None for an audit that lacks the study."""
    verdicts: dict[str, dict[str, set[Verdict]]] = {}
    for entry in (entry for series in comparison.series for entry in series.entries if entry.finding.headline):
        verdicts.setdefault(entry.finding.study, {}).setdefault(entry.label, set()).add(entry.finding.verdict)
    return {
        study: [next((v for v in GRAVEST_FIRST if v in by_label.get(label, ())), None) for label in comparison.labels]
        for study, by_label in verdicts.items()
    }


def difference_name(change: Difference) -> str:
    """Return what was subtracted from what, such as "new minus old"."""
    ratio = ", in the rate of {} over that of {}".format(*change.ratio_of) if change.ratio_of else ""
    return f"{change.after} minus {change.before}{ratio}"


def _difference_sentence(series: Series, change: Difference) -> str:
    subject = difference_name(change)
    if change.p_adjusted is None:
        return f"{subject}: they share too few usable answers to be tested."
    finding = replace(series.entries[0].finding, low=change.low, high=change.high, ratio=False)
    size, low, high = (numbers.signed(x, finding) for x in (change.estimate, change.low, change.high))
    return (
        f"{subject}: {size} ({low} to {high}) on {change.clusters:,} shared {series.wording.units}, adjusted p "
        f"{change.p_adjusted:.2g}: {'they differ' if change.differs else 'no clear difference'}."
    )


def _entry_row(entry: Entry) -> list[str]:
    finding = entry.finding
    estimate = numbers.signed(finding.estimate, finding)
    return [entry.label, numbers.day(entry.date), estimate, numbers.interval(finding), finding.verdict.value]
