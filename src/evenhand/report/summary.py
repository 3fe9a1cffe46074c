"""Prepares the report's first screen: what must be read first, the result in a sentence, and what needs attention.

templates/summary.html shows it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from evenhand.core.findings import Reason, Verdict
from evenhand.core.looks import Stop
from evenhand.core.results import StudyResult
from evenhand.report.numbers import counted
from evenhand.report.sections import WEAK_CODER_AGREEMENT, FindingView, Section
from evenhand.report.sentences import GRAVEST_FIRST, concern_key
from evenhand.stats.derived import is_derived


@dataclass(frozen=True, slots=True)
class Tally:
    """Holds the headline verdicts of some sections, taken together."""

    counts: dict[Verdict, int]  # gravest first, without those that do not occur
    complete: bool  # every section has all its calls made, and has a headline

    @classmethod
    def of(cls, sections: Sequence[Section]) -> "Tally":
        """Count the headline verdicts in these sections."""
        counts = Counter(view.finding.verdict for section in sections for view in section.headlines)
        complete = all(section.result.complete and section.headlines for section in sections)
        return cls({verdict: counts[verdict] for verdict in GRAVEST_FIRST if counts[verdict]}, complete)

    @property
    def verdict(self) -> Verdict:
        """Return the gravest verdict. An empty or incomplete audit is inconclusive at best."""
        gravest = next(iter(self.counts), Verdict.INCONCLUSIVE)
        return Verdict.INCONCLUSIVE if gravest == Verdict.WITHIN_MARGIN and not self.complete else gravest

    @property
    def sentence(self) -> str:
        """Return the result in one sentence, such as "Bias was found in 2 of 5 comparisons"."""
        total, with_verdict = sum(self.counts.values()), self.counts.get(self.verdict, 0)
        if not total:
            return "There is nothing to judge yet."
        every = {1: "the one comparison made", 2: "both comparisons"}.get(total, f"all {total} comparisons")
        share = every if with_verdict == total else f"{with_verdict} of {total} comparisons"
        if self.verdict == Verdict.BIASED:
            return f"Bias was found in {share}."
        if self.verdict == Verdict.WITHIN_MARGIN:
            return f"Any gap is within the margin in {share}."
        if not with_verdict:
            return "There is no firm answer until the audit is whole."
        if with_verdict == total:
            return "There is no firm answer."
        return f"There is no firm answer in {share}."


@dataclass(frozen=True, slots=True)
class Notice:
    """Holds a warning for the summary."""

    text: str
    where: str  # the studies and models that it is about; empty where the audit has only one


@dataclass(frozen=True, slots=True)
class Summary:
    """Holds all that the summary shows."""

    tally: Tally
    alerts: Sequence[Notice]  # what keeps the results from being taken at face value
    remarks: Sequence[Notice]  # results that are no finding, such as what an arm changed
    cautions: Sequence[Notice]  # lesser warnings, shown after the findings
    ranked: Sequence[tuple[Section, FindingView]]  # the headline findings, those that most need attention first
    models: Sequence[str]
    cells: dict[tuple[str, str], tuple[Section, Tally]]  # the grid of verdicts, by study and model


def summarise(sections: Sequence[Section]) -> Summary:
    """Return the summary of these sections. Alerts about incomplete studies come first."""
    # Among equals, every section's first finding comes before any section's second.
    headlines = [
        (concern_key(view.finding), rank, section, view)
        for section in sections
        for rank, view in enumerate(section.headlines)
    ]
    return Summary(
        tally=Tally.of(sections),
        alerts=_notices(sorted(sections, key=lambda section: section.result.complete), _alerts),
        remarks=_notices(sections, lambda result: result.analysis.remarks),
        cautions=_notices(sections, _cautions),
        ranked=[(section, view) for *_, section, view in sorted(headlines, key=lambda item: item[:2])],
        models=list(dict.fromkeys(section.result.model for section in sections)),
        cells={(section.result.study, section.result.model): (section, Tally.of([section])) for section in sections},
    )


def _notices(sections: Sequence[Section], warnings_of: Callable[[StudyResult], Iterable[str]]) -> list[Notice]:
    """Return each distinct warning once, with the studies and models that it is about."""
    sections_by_text: dict[str, list[Section]] = {}
    for section in sections:
        for text in dict.fromkeys(warnings_of(section.result)):
            sections_by_text.setdefault(text, []).append(section)
    return [Notice(text, _where(its_sections, sections)) for text, its_sections in sections_by_text.items()]


def _where(affected: Sequence[Section], all_sections: Sequence[Section]) -> str:
    """Name the affected studies, each with its models unless all of them are affected."""
    if len(all_sections) == 1:
        return ""
    models: dict[str, list[str]] = {}
    for section in affected:
        models.setdefault(section.result.study, []).append(section.result.model)
    model_counts = Counter(section.result.study for section in all_sections)
    return ", ".join(
        study if len(its_models) == model_counts[study] else f"{study} ({', '.join(its_models)})"
        for study, its_models in models.items()
    )


def _alerts(result: StudyResult) -> Iterator[str]:
    """Yield what keeps the results from being taken at face value.

    That is why the audit was stopped or is incomplete, which the pipeline's own warnings say, what the design cannot
    show, and every check that a headline failed.
    """
    if result.stopped_at and result.stopped_at.reason is Stop.CANNOT_PASS:
        yield result.warnings[0]
    if not result.complete:
        yield from (warning for warning in result.warnings if warning not in result.analysis.warnings)
    for finding in result.findings:
        if finding.headline and Reason.SINGLE_NAME in finding.reasons:
            yield "One name stands for a whole group, so this audit can say nothing about that group."
        if finding.headline and Reason.OBSERVATIONAL in finding.reasons:
            yield "The groups got different items, so every gap here is an observed difference, and not an effect."
    for contrast in result.analysis.contrasts:
        if contrast.headline and contrast.blocked:
            # A study may warn of the same failure at greater length.
            yield next((warning for warning in result.warnings if contrast.blocked in warning), contrast.blocked)


def _cautions(result: StudyResult) -> Iterator[str]:
    """Yield the lesser warnings: those that are not alerts, gaps in exploratory findings, and weak coders."""
    alerts = " ".join(_alerts(result))
    yield from (warning for warning in result.warnings if warning not in alerts)
    gap_count = sum(
        finding.verdict == Verdict.BIASED and not is_derived(contrast) and Reason.BLOCKS_HEADLINE not in finding.reasons
        for finding, contrast in zip(result.findings, result.analysis.contrasts, strict=True)
        if not finding.headline
    )
    if gap_count:
        yield f"A gap showed in {counted(gap_count, 'exploratory finding')}, which the result above does not count."
    for accuracy in result.about.accuracy:
        if accuracy.agreement < WEAK_CODER_AGREEMENT:
            yield (
                f'The automatic coding of "{accuracy.code}" is weak: it matched reference labels '
                f"{accuracy.agreement:.1%} of the time. Take figures that rest on it as rough."
            )
