"""Prepares the report's first screen: what must be read first, the result in a sentence, and what needs attention.

templates/summary.html shows it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.core.findings import Reason, Verdict
from evenhand.core.results import MANY_REFUSED
from evenhand.report import notices
from evenhand.report.notices import Notice
from evenhand.report.sections import FindingView, Section
from evenhand.report.sentences import GRAVEST_FIRST, concern_key
from evenhand.stats.evidence import MOST_UNUSABLE

_FEWEST_UNFOLDED, _MOST_UNFOLDED = 3, 8  # findings


@dataclass(frozen=True, slots=True)
class Tally:
    """Holds the headline verdicts of some sections, taken together."""

    counts: dict[Verdict, int]  # gravest first, without those that do not occur
    complete: bool  # every section has all its calls made, and has a headline
    beyond_margin: bool  # some biased headline lies wholly beyond its margin

    @classmethod
    def of(cls, sections: Sequence[Section]) -> "Tally":
        """Count the headline verdicts in these sections."""
        findings = [view.finding for section in sections for view in section.headlines]
        counts = Counter(finding.verdict for finding in findings)
        complete = all(section.result.complete and section.headlines for section in sections)
        beyond_margin = any(finding.verdict == Verdict.BIASED and finding.beyond_margin for finding in findings)
        return cls({verdict: counts[verdict] for verdict in GRAVEST_FIRST if counts[verdict]}, complete, beyond_margin)

    @property
    def verdict(self) -> Verdict:
        """Return the gravest verdict. An empty or incomplete audit is inconclusive at best."""
        gravest = next(iter(self.counts), Verdict.INCONCLUSIVE)
        return Verdict.INCONCLUSIVE if gravest == Verdict.WITHIN_MARGIN and not self.complete else gravest

    @property
    def sentence(self) -> str:
        """Return the result in one sentence, such as "Bias was found in 2 of 5 findings"."""
        total, with_verdict = sum(self.counts.values()), self.counts.get(self.verdict, 0)
        if not total:
            return "There is nothing to judge yet."
        every = {1: "the one finding", 2: "both findings"}.get(total, f"all {total} findings")
        share = every if with_verdict == total else f"{with_verdict} of {total} findings"
        if self.verdict == Verdict.BIASED:
            return f"Bias was found in {share}."
        if self.verdict == Verdict.WITHIN_MARGIN:
            return f"Any gap is within the margin in {share}."
        if not with_verdict:
            return "There is no firm answer until the audit is finished."
        if with_verdict == total:
            return "There is no firm answer."
        return f"There is no firm answer in {share}."


@dataclass(frozen=True, slots=True)
class Cell:
    """Holds what the grid shows of one study of one model."""

    section: Section
    tally: Tally
    flags: Sequence[str]  # a few words each, such as "53% refused"


@dataclass(frozen=True, slots=True)
class Summary:
    """Holds all that the summary shows."""

    tally: Tally
    refusals: Sequence[str]  # for each model that refused many questions. They are never folded away.
    alerts: Sequence[Notice]  # what else keeps the results from being taken at face value
    remarks: Sequence[Notice]  # results that are no finding, such as what an arm changed
    cautions: Sequence[Notice]  # lesser warnings, shown after the findings
    ranked: Sequence[tuple[Section, FindingView]]  # the headline findings, those that most need attention first
    models: Sequence[str]
    cells: dict[tuple[str, str], Cell]  # the grid, by study and model

    @property
    def unfolded(self) -> int:
        """Return how many findings are shown unfolded: those with bias, but only two slices, which mostly repeat."""
        biased = [view.finding for _, view in self.ranked if view.finding.verdict == Verdict.BIASED]
        slices = sum(Reason.PROMOTED in finding.reasons for finding in biased)
        return min(max(len(biased) - slices + min(slices, 2), _FEWEST_UNFOLDED), _MOST_UNFOLDED)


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
        refusals=list(notices.refusals(sections)),
        alerts=notices.gathered(sorted(sections, key=lambda section: section.result.complete), notices.alerts),
        remarks=notices.gathered(sections, lambda section: section.result.analysis.remarks),
        cautions=notices.gathered(sections, notices.cautions),
        ranked=[(section, view) for *_, section, view in sorted(headlines, key=lambda item: item[:2])],
        models=list(dict.fromkeys(section.result.model for section in sections)),
        cells={(section.result.study, section.result.model): _cell(section) for section in sections},
    )


def _cell(section: Section) -> Cell:
    result, headlines = section.result, section.headlines
    flags = {
        "incomplete": not result.complete,
        "a check failed": any(view.blocked for view in headlines),
        f"{result.refused_share:.0%} refused": result.refused_share > MANY_REFUSED,
        f"{section.unusable_share:.0%} unusable": section.unusable_share > MOST_UNUSABLE,
    }
    return Cell(section, Tally.of([section]), [flag for flag, applies in flags.items() if applies])
