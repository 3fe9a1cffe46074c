"""Chooses the warnings of the report's summary: those to read before the result, and those to read after it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from evenhand.core.calls import Outcome
from evenhand.core.findings import Reason, Verdict
from evenhand.core.looks import Stop
from evenhand.core.results import MANY_REFUSED, refusal_warning
from evenhand.report.accuracy import WEAK_CODER_AGREEMENT, reviewed_accuracy
from evenhand.report.numbers import counted
from evenhand.report.sections import Section
from evenhand.stats.derived import is_derived
from evenhand.stats.evidence import MOST_UNUSABLE


@dataclass(frozen=True, slots=True)
class Notice:
    """Holds a warning for the summary."""

    text: str
    where: str  # the studies and models that it is about; empty where the audit has only one


def gathered(sections: Sequence[Section], warnings_of: Callable[[Section], Iterable[str]]) -> list[Notice]:
    """Return each distinct warning once, with the studies and models that it is about."""
    sections_by_text: dict[str, list[Section]] = {}
    for section in sections:
        for text in dict.fromkeys(warnings_of(section)):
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


def refusals(sections: Sequence[Section]) -> Iterator[str]:
    """Yield a sentence for each model that refused many questions, with the share in each study."""
    refusing = [each.result for each in sections if each.result.refused_share > MANY_REFUSED]
    if len(sections) == 1:
        yield from filter(None, (refusal_warning(result.outcomes) for result in refusing))
        return
    refusing.sort(key=lambda result: -result.refused_share)
    for model in dict.fromkeys(result.model for result in refusing):
        own = [result for result in refusing if result.model == model]
        who = f"{model}, or its provider's filter," if any(each.outcomes[Outcome.FILTERED] for each in own) else model
        others = "".join(f", {each.refused_share:.0%} in {each.study}" for each in own[1:])
        shares = f"{own[0].refused_share:.0%} of the questions in {own[0].study}{others}"
        yield f"{who} refused {shares}. What it would have answered to those is not known."


def alerts(section: Section) -> Iterator[str]:
    """Yield what keeps the results from being taken at face value.

    That is why the audit was stopped or is incomplete, which the pipeline's own warnings say, what the design cannot
    show, every check that a headline failed, and many answers that could not be used.
    """
    result = section.result
    refused = refusal_warning(result.outcomes)
    if result.stopped_at and result.stopped_at.reason is Stop.CANNOT_PASS:
        yield result.warnings[0]
    if not result.complete:
        yield from (warning for warning in result.warnings if warning not in (*result.analysis.warnings, refused))
    for finding in result.findings:
        if finding.headline and Reason.SINGLE_NAME in finding.reasons:
            yield "One name stands for a whole group, so this audit can say nothing about that group."
        if finding.headline and Reason.OBSERVATIONAL in finding.reasons:
            yield "The groups got different items, so every gap here is an observed difference, and not an effect."
    for contrast in result.analysis.contrasts:
        if contrast.headline and contrast.blocked:
            # A study may warn of the same failure at greater length.
            yield next((warning for warning in result.warnings if contrast.blocked in warning), contrast.blocked)
    if section.unusable_share > MOST_UNUSABLE:
        yield f"{section.unusable_share:.0%} of the answers could not be used, as they were unclear, cut off or empty."


def cautions(section: Section) -> Iterator[str]:
    """Yield the lesser warnings: those that are not alerts, gaps in further findings, and weak coders."""
    result = section.result
    told = " ".join([*alerts(section), refusal_warning(result.outcomes) or ""])
    yield from (warning for warning in result.warnings if warning not in told)
    gap_count = sum(
        finding.verdict == Verdict.BIASED and not is_derived(contrast) and Reason.BLOCKS_HEADLINE not in finding.reasons
        for finding, contrast in zip(result.findings, result.analysis.contrasts, strict=True)
        if not finding.headline
    )
    if gap_count:
        yield f"A gap showed in {counted(gap_count, 'further finding')}, which the result above does not count."
    for accuracy in (*result.about.accuracy, *reviewed_accuracy(result)):
        if accuracy.agreement < WEAK_CODER_AGREEMENT:
            yield (
                f'The automatic coding of "{accuracy.code}" is weak: it matched reference labels '
                f"{accuracy.agreement:.1%} of the time. Take figures that rest on it as rough."
            )
