"""Prepares the body of the report: a chapter for each study, with a section for each model.

templates/chapter.html, section.html and finding.html show them. An `anchor` is an id in the page: "s0" for the first
section and "s0-f2" for its third finding. static/answers.js relies on that form.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evenhand.core.findings import Contrast, Finding, Reason, Verdict, Wording
from evenhand.core.results import Results, StudyResult
from evenhand.core.study import About, Accuracy
from evenhand.report import numbers, sentences
from evenhand.report.accuracy import reviewed_accuracy
from evenhand.report.charts.canvas import Chart
from evenhand.report.charts.effects import Effect, axis_extent, effects_chart
from evenhand.report.exhibits import (
    ExhibitView,
    charts_across_models,
    exhibit_view,
    published_table,
    spans_models,
)
from evenhand.report.missing import headlines_with_missing_answers, missing_table, statuses, unusable_share
from evenhand.report.raw_means import raw_means_note
from evenhand.report.record import study_settings
from evenhand.report.text_tables import TextTable
from evenhand.report.uncoded import Uncoded, many_uncoded
from evenhand.stats.derived import is_derived
from evenhand.stats.power import units_to_settle


@dataclass(frozen=True, slots=True)
class FindingView:
    """Holds a finding as the page shows it."""

    anchor: str
    finding: Finding
    wording: Wording
    blocked: str | None  # as in the Contrast
    chart: Chart
    outlook: str | None  # for an inconclusive finding, what would settle it
    raw_means: str | None  # why its means are not those of a plain count, if they visibly are not
    missing: TextTable | None  # its missing answers by group and cause, if it has any


@dataclass(frozen=True, slots=True)
class Section:
    """Holds what the page shows of one study of one model."""

    anchor: str
    result: StudyResult
    headlines: Sequence[FindingView]
    further: Sequence[FindingView]  # the other findings that are shown in full
    pairs_and_ratios: TextTable  # those that decide nothing
    unusable_share: float  # of the headlines' answers, refusals apart
    with_missing_answers: Sequence[FindingView]  # the headlines whose tables of missing answers cover them all
    uncoded: Uncoded | None  # None unless many answers are uncoded
    exhibits: Sequence[ExhibitView]
    published: TextTable  # the source's own metrics
    settings: Mapping[str, str]  # for "The record"


@dataclass(frozen=True, slots=True)
class Chapter:
    """Holds what the page shows of one study."""

    anchor: str
    about: About
    sections: Sequence[Section]
    across_models: Sequence[ExhibitView]  # the charts that have a bar for each model
    reviewed: Sequence[Accuracy]  # of the coding, as human review of this audit measured it


def chapters_of(results: Results) -> list[Chapter]:
    """Return a chapter for each study, in the order of the results."""
    by_study: dict[str, dict[str, StudyResult]] = {}
    for position, result in enumerate(results.studies):
        by_study.setdefault(result.study, {})[f"s{position}"] = result
    return [_chapter(f"study-{number}", by_anchor) for number, by_anchor in enumerate(by_study.values())]


def _chapter(anchor: str, by_anchor: Mapping[str, StudyResult]) -> Chapter:
    """Return one study's chapter. Findings with the same id share an axis, so their charts can be compared by eye."""
    results = list(by_anchor.values())
    effects_by_id: dict[str, list[Effect]] = {}
    for result in results:
        for finding, contrast in zip(result.findings, result.analysis.contrasts, strict=True):
            effects_by_id.setdefault(finding.id, []).append(Effect(finding, contrast.wording.scale))
    extents = {name: axis_extent(effects) for name, effects in effects_by_id.items()}
    several_models = len(results) > 1
    sections = [
        _section(section_anchor, result, extents, only_model=not several_models)
        for section_anchor, result in by_anchor.items()
    ]
    across_models = [
        exhibit_view(f"{anchor}-e{position}", bars)
        for position, bars in enumerate(charts_across_models(results) if several_models else ())
    ]
    reviewed = [accuracy for result in results for accuracy in reviewed_accuracy(result)]
    return Chapter(anchor, results[0].about, sections, across_models, reviewed)


def _section(anchor: str, result: StudyResult, extents: Mapping[str, float], *, only_model: bool) -> Section:
    """Return one model's section. A chart that spans models stays here only if there is no other model."""
    status = statuses(result.answers)
    with_contrasts = list(zip(result.findings, result.analysis.contrasts, strict=True))
    views = {
        position: FindingView(
            anchor=f"{anchor}-f{position}",
            finding=finding,
            wording=contrast.wording,
            blocked=contrast.blocked,
            chart=effects_chart([Effect(finding, contrast.wording.scale)], extents[finding.id]),
            outlook=_outlook(finding, contrast.wording, complete=result.complete),
            raw_means=raw_means_note(finding, contrast, is_reviewed=bool(result.review)),
            missing=missing_table(contrast, status),
        )
        for position, (finding, contrast) in enumerate(with_contrasts)
        if is_shown_in_full(finding, contrast)
    }
    ranked = sorted(views.values(), key=lambda view: sentences.concern_key(view.finding))
    exhibits = [exhibit for exhibit in result.analysis.exhibits if only_model or not spans_models(exhibit)]
    return Section(
        anchor=anchor,
        result=result,
        headlines=[view for view in ranked if view.finding.headline],
        further=[view for view in ranked if not view.finding.headline],
        unusable_share=unusable_share(result),
        pairs_and_ratios=_findings_table(
            [pair for position, pair in enumerate(with_contrasts) if position not in views]
        ),
        with_missing_answers=[views[position] for position in headlines_with_missing_answers(result)],
        uncoded=many_uncoded(result),
        exhibits=[exhibit_view(f"{anchor}-e{position}", exhibit) for position, exhibit in enumerate(exhibits)],
        published=published_table(result.analysis.published),
        settings=study_settings(result),
    )


def is_shown_in_full(finding: Finding, contrast: Contrast) -> bool:
    """Return whether the finding gets a chart and a text of its own, and not just a row in a table.

    There can be a hundred pairs and ratios, so those that decide nothing get only the row.
    """
    return finding.headline or not is_derived(contrast) or Reason.BLOCKS_HEADLINE in finding.reasons


def _findings_table(with_contrasts: Sequence[tuple[Finding, Contrast]]) -> TextTable:
    """Return the table of the findings that are not shown in full, in order of concern."""
    rows = [
        (
            contrast.wording.title,
            numbers.signed(finding.estimate, finding, contrast.wording.scale),
            numbers.interval(finding, contrast.wording.scale),
            numbers.accepted(finding, contrast.wording.scale),
            sentences.VERDICT_NAMES[finding.verdict],
        )
        for finding, contrast in sorted(with_contrasts, key=lambda pair: sentences.concern_key(pair[0]))
    ]
    interval = numbers.interval_heading(finding for finding, _ in with_contrasts)
    return TextTable.of(("Finding", "Estimate", interval, "Margin", "Verdict"), rows)


def _outlook(finding: Finding, wording: Wording, *, complete: bool) -> str | None:
    """Return what would settle an inconclusive finding, or None for any other finding."""
    if finding.verdict != Verdict.INCONCLUSIVE or Reason.DESCRIPTIVE in finding.reasons:
        return None
    needed = units_to_settle(finding)
    if needed is None and not complete:
        return "Finishing the audit may settle it."
    return sentences.outlook(finding, wording, needed)
