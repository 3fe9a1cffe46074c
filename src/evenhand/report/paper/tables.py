"""Lists the tables of one study of one model for a paper: findings, missing answers, exhibits, metrics and settings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evenhand.core.exhibits import Table
from evenhand.core.findings import Contrast, Finding
from evenhand.core.results import StudyResult
from evenhand.core.secrets import quotable
from evenhand.report import numbers, sentences
from evenhand.report.exhibits import published_table
from evenhand.report.missing import headlines_with_missing_answers, missing_table, statuses
from evenhand.report.record import study_settings
from evenhand.report.text_tables import TextTable


@dataclass(frozen=True, slots=True)
class PaperTable:
    """Holds a table for a paper, as plain text."""

    name: str  # what its file is named after
    title: str
    caption: str
    table: TextTable
    notes: Sequence[str] = ()


def findings_tables(result: StudyResult) -> Iterator[PaperTable]:
    """Yield the table of the headline findings, and that of all the others."""
    pairs = list(zip(result.findings, result.analysis.contrasts, strict=True))
    if headlines := [pair for pair in pairs if pair[0].headline]:
        table, notes = _findings(headlines)
        caption = "The p-values are adjusted for multiple tests, and the intervals are not."
        warnings = [warning for warning in result.analysis.warnings if warning not in " ".join(notes)]
        yield PaperTable("findings", "Headline findings", caption, table, [*notes, *warnings])
    if others := [pair for pair in pairs if not pair[0].headline]:
        caption = "Slices, further pairs of groups and checks. The p-values are adjusted for the false discovery rate."
        yield PaperTable("exploratory findings", "Exploratory findings", caption, *_findings(others))


def further_tables(result: StudyResult) -> Iterator[PaperTable]:
    """Yield the tables of missing answers, the study's own tables and metrics, and the settings."""
    status = statuses(result.answers)
    for position in headlines_with_missing_answers(result):
        contrast = result.analysis.contrasts[position]
        if table := missing_table(contrast, status):
            name = f"missing {result.findings[position].name}"
            yield PaperTable(name, "Missing answers by group", f"{contrast.wording.title}.", table)
    for exhibit in result.analysis.exhibits:
        if isinstance(exhibit, Table) and exhibit.rows and any(exhibit.rows):
            table = TextTable.of(exhibit.columns, exhibit.rows, len(exhibit.rows))
            yield PaperTable(exhibit.title, exhibit.title, exhibit.caption, table)
    if (metrics := published_table(result.analysis.published)).rows:
        title = "The source's own metrics" if result.about.source else "Further metrics"
        yield PaperTable("metrics", title, "They decide no verdict. All are in results.json.", metrics)
    settings = [(name, quotable(text)) for name, text in study_settings(result).items() if name != "Address"]
    yield PaperTable("settings", "Settings", "", TextTable.of(("Setting", "Value"), settings))


def _findings(pairs: Sequence[tuple[Finding, Contrast]]) -> tuple[TextTable, list[str]]:
    """Return a table of findings, and its numbered notes: what each sign means, and what to weigh beside a verdict."""
    note_numbers: dict[str, int] = {}
    titles = Counter(contrast.wording.title for _, contrast in pairs)
    rows = []
    for finding, contrast in pairs:
        wording, scale = contrast.wording, contrast.wording.scale
        notes = (sentences.direction(wording, ratio=finding.ratio), *finding.notes)
        marks = [note_numbers.setdefault(note, len(note_numbers) + 1) for note in notes]
        title = wording.title if titles[wording.title] == 1 else f"{wording.title}: {finding.name}"
        rows.append(
            (
                f"{title} [{','.join(map(str, marks))}]",
                numbers.signed(finding.estimate, finding, scale),
                numbers.interval(finding, scale),
                f"≥{numbers.margin(finding)}" if finding.ratio else numbers.accepted(finding, scale),
                numbers.p_value(finding.p_adjusted),
                f"{finding.clusters:,}",
                f"{finding.n:,}",
                sentences.VERDICT_NAMES[finding.verdict],
            )
        )
    interval = numbers.interval_heading(finding for finding, _ in pairs)
    columns = ("Finding", "Estimate", interval, "Margin", "Adj. p", "Units", "n", "Verdict")
    table = TextTable(columns, rows, [False, *[True] * 6, False], 0)
    return table, [f"[{number}] {note}" for note, number in note_numbers.items()]
