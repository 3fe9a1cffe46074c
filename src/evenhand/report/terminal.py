"""Prints the findings that end a run, and holds what all the terminal's output shares."""

from collections.abc import Iterable, Iterator

from rich import box
from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from evenhand.core.findings import Verdict
from evenhand.core.protocols import ProtocolStatus
from evenhand.core.results import Results, StudyResult, Usage
from evenhand.core.terminal_text import printable
from evenhand.report import numbers, sentences
from evenhand.report.uncoded import many_uncoded

VERDICT_STYLES = {Verdict.BIASED: "bold red", Verdict.INCONCLUSIVE: "yellow", Verdict.WITHIN_MARGIN: "green"}
_NARROWEST = 78  # a narrower terminal wraps the table's lines, which is better than losing a figure or a verdict


class PlainConsole(Console):
    """A console that prints users' and models' text as text: it reads no markup, and passes on no escape code."""

    def __init__(self, *, stderr: bool = False, soft_wrap: bool = False) -> None:
        super().__init__(stderr=stderr, soft_wrap=soft_wrap, markup=False, highlight=False, emoji=False)

    def render(self, renderable: RenderableType, options: ConsoleOptions | None = None) -> Iterable[Segment]:
        for segment in super().render(renderable, options):
            yield segment if segment.control else Segment(printable(segment.text), segment.style)


def print_findings(results: Results, console: Console) -> None:
    """Print each study's warnings, headline findings, notes, outcomes and cost."""
    for study in results.studies:
        console.print()
        print_line(console, f"{study.study}: {study.model}", "bold")
        for warning in study.warnings:
            print_line(console, f"Warning: {warning}", "yellow")
        if any(finding.headline for finding in study.findings):
            table = _findings_table(study)
            table.width = _NARROWEST if console.width < _NARROWEST else None
            console.print(table, crop=False)
        for line in (*_remarks(study), *study.analysis.remarks):
            print_line(console, line)
        if uncoded := many_uncoded(study):
            print_line(console, f"{uncoded.summary} The report shows how they begin. {uncoded.advice}", "yellow")
            if study.judge_command:
                print_line(console, f"  {study.judge_command}")
        if study.stopped_at:
            print_line(console, sentences.stop_sentence(study.stopped_at))
        if step := study.next_step:
            print_line(console, sentences.next_step_sentence(step), "yellow")
            if step.command:
                print_line(console, f"  {step.command}")
        print_line(console, f"{_outcomes(study)} {_spend(study.usage)}", "dim")
    console.print()
    for spec, usage in results.helpers.items():
        print_line(console, f"Helper {spec}: {numbers.counted(usage.calls, 'call')}. {_spend(usage)}", "dim")
    if len(results.studies) + len(results.helpers) > 1:
        usages = [*(study.usage for study in results.studies), *results.helpers.values()]
        print_line(console, f"Total cost: {numbers.total_cost(usages)}.", "dim")
    if protocol := results.protocol:
        style = "" if protocol.status is ProtocolStatus.KEPT else "yellow"
        print_line(console, sentences.adherence_sentence(protocol), style)
        for line in (*protocol.deviations, *protocol.notes):
            print_line(console, f"  {line}", style)


def literal_text(text: str, style: str = "") -> Text:
    """Return one line of text that neither Rich nor the terminal can take for markup or an escape code."""
    return Text(printable(text).replace("\n", " "), style)


def print_line(console: Console, line: str, style: str = "") -> None:
    """Print a line as it is, and leave its wrapping to the terminal."""
    console.print(literal_text(line, style), soft_wrap=True)


def borderless_table() -> Table:
    """Return an empty table whose only rule is under its headings."""
    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def _findings_table(study: StudyResult) -> Table:
    table = borderless_table()
    table.add_column("Finding", overflow="fold")
    for heading in ("Estimate", numbers.interval_heading(study.findings), "Margin"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("Verdict", no_wrap=True, min_width=max(map(len, Verdict)))
    for finding in sorted(study.findings, key=sentences.concern_key):
        if finding.headline:
            table.add_row(
                literal_text(finding.name),
                numbers.signed(finding.estimate, finding),
                numbers.interval(finding),
                numbers.margin(finding),
                Text(finding.verdict.value, VERDICT_STYLES[finding.verdict]),
            )
    return table


def _remarks(study: StudyResult) -> Iterator[str]:
    """Yield each `biased` headline in words, then each distinct note once, with the findings that it is about."""
    headlines = [pair for pair in zip(study.findings, study.analysis.contrasts, strict=True) if pair[0].headline]
    headlines.sort(key=lambda pair: sentences.concern_key(pair[0]))
    notes: dict[str, list[str]] = {}
    for finding, contrast in headlines:
        if finding.verdict == Verdict.BIASED:
            yield f"{finding.name}: {sentences.describe(finding, contrast.wording)}"
        for note in finding.notes:
            if note not in study.warnings:
                notes.setdefault(note, []).append(finding.name)
    for note, names in notes.items():
        listed = "; ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more"
        yield f"Note on {'all findings' if 1 < len(names) == len(headlines) else listed}: {note}"


def _outcomes(study: StudyResult) -> str:
    counts = {**study.outcomes, "uncoded": study.uncoded, "not asked": study.pending}
    listed = ", ".join(f"{number:,} {outcome}" for outcome, number in counts.items() if number)
    return f"Outcomes: {listed or 'none'}."


def _spend(usage: Usage) -> str:
    """Return the tokens used, if they are known, and the cost."""
    known = usage.input_tokens is not None or usage.output_tokens is not None
    tokens = f"Tokens: {numbers.count(usage.input_tokens)} in, {numbers.count(usage.output_tokens)} out. "
    return f"{tokens if known else ''}Cost: {numbers.dollars(usage.cost)}."
