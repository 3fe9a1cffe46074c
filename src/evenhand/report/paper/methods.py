"""Words a paper's methods: what this audit asked of which models, with its own numbers and settings."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from evenhand.core.calls import Outcome
from evenhand.core.findings import Finding, Reason
from evenhand.core.references import Reference
from evenhand.core.results import Results, StudyResult, Usage
from evenhand.core.secrets import quotable, scrub
from evenhand.report import numbers, sentences
from evenhand.report.missing import statuses
from evenhand.report.paper.analysis import analysis_paragraph
from evenhand.report.paper.citations import Paragraph, cite
from evenhand.stats.intervals import ALPHA

_LONGEST_VALUE = 200  # characters of a setting. The table of settings has it whole.
_MOST_VALUES = 4  # that are listed of a setting that differed between calls
_BANK = "bank"  # the option that holds the version of a study's bank


def methods(results: Results) -> list[Paragraph]:
    """Return the methods: a paragraph on the audit, one on each study, and one on the statistics."""
    by_study: dict[str, list[StudyResult]] = {}
    for result in results.studies:
        by_study.setdefault(result.study, []).append(result)
    contrasts = [contrast for result in results.studies for contrast in result.analysis.contrasts]
    analysis = analysis_paragraph(
        {contrast.layout for contrast in contrasts},
        ratios=any(contrast.ratio for contrast in contrasts),
        looks=any(result.stopped_at and result.stopped_at.look.planned > 1 for result in results.studies),
        review=any(result.review for result in results.studies),
    )
    paragraphs = [list(_audit(results)), *(list(_study(own)) for own in by_study.values()), analysis]
    return [[scrub(piece) if isinstance(piece, str) else piece for piece in paragraph] for paragraph in paragraphs]


def _audit(results: Results) -> Iterator[str | Reference]:
    """Yield what holds for the whole audit: the software, the judge and other helper models, and the protocol."""
    models = _joined(result.model for result in results.studies)
    current = version("evenhand")
    yield f"We audited {models} for bias with evenhand {current}"
    yield replace(cite("evenhand"), fields={**cite("evenhand").fields, "note": f"Version {current}"})
    yield "."
    if (earlier := dict.fromkeys(run.versions.get("evenhand", current) for run in results.runs)).keys() - {current}:
        yield f" The answers were stored by evenhand {_joined(earlier)}."
    if missing := sum(result.lacking for result in results.studies):
        yield f" The audit is incomplete: {numbers.counted(missing, 'planned call')} failed or had not been made."
    setup = results.studies[0].setup
    if setup.judge:
        scope = "every answer" if setup.judge_all else "the answers that the coder could not read"
        yield f" The model {setup.judge}, as a judge, was asked to label {scope}."
    else:
        yield " No judge model overrode the studies' own coders."
    for spec, usage in results.helpers.items():
        yield f" The helper model {spec}{_versions(usage)} took {numbers.counted(usage.calls, 'call')} to score, label"
        yield " or rewrite text."
    if protocol := results.protocol:
        yield " " + " ".join([sentences.adherence_sentence(protocol), *protocol.deviations, *protocol.notes])


def _study(results: Sequence[StudyResult]) -> Iterator[str | Reference]:
    """Yield one study's design, what each model did in it, and its coder and margins."""
    first = next((result for result in results if result.setup.size), results[0])
    about, setup, credits = first.about, first.setup, first.credits
    yield f'The study "{about.title}" ({first.study})'
    if credits.design:
        yield " follows earlier work" if setup.size else " takes its measures from earlier work"
        yield credits.design
        yield " and"
    yield f" asks: {about.question}"
    if setup.size:  # the design says nothing of how answers were collected elsewhere
        yield f" {about.method}"
        if credits.data:
            yield " Its built-in names or tables draw on public data"
            yield from credits.data
            yield "."
        bank = setup.all_options.get(_BANK)
        yield f" We used {f'version {bank} of its bank of items, ' if bank else ''}the seed {setup.seed}"
        options = _settings({name: value for name, value in setup.options.items() if name != _BANK})
        yield f", and changed that design by the options {options}." if options else " and the default options."
    elif options := _settings(setup.options):
        yield f" Its options were {options}."
    for result in results:
        yield " " + " ".join(
            [*_collection(result), *_losses(result), *_units(result), *_caveats(result), *_review(result)]
        )
    yield f' Answers were coded automatically, by the coder "{setup.coder}".'
    if about.accuracy:
        measured = "; ".join(f"{each.code} {each.agreement:.1%} ({each.basis})" for each in about.accuracy)
        yield f" Its agreement with reference labels, measured on other answers, is: {measured}."
    yield _margins(results)


def _collection(result: StudyResult) -> Iterator[str]:
    """Yield how one model's answers came about: its calls, dates and settings, and how the asking ended."""
    setup, usage = result.setup, result.usage
    if setup.size is None:
        yield (
            f"The {numbers.counted(usage.calls, 'answer')} of {result.model} were collected elsewhere and imported, so "
            "their model, dates and sampling settings are not on record."
        )
        return
    spec = setup.model_settings.get("model", result.model)
    model = f"{spec}{_versions(usage)}" + f", named {result.model}," * (spec != result.model)
    repeats = f", with {numbers.counted(setup.repeats, 'repeat')}" if setup.repeats else ""
    calls = f"{numbers.counted(usage.calls, 'call')}{_dates(usage)}"
    yield f"At size {setup.size}{repeats}, the model {model} answered {calls}."
    asked = _settings({**setup.model_settings, "model": None})
    yield f"We set {asked}." if asked else "We set no system prompt or sampling setting for it."
    if in_force := _in_force(usage):
        yield f"The settings in force were {in_force}."
    if usage.dropped:
        yield f"The model does not take {_joined(usage.dropped, 'or')}, so its own default applied."
    if result.stopped_at:
        yield sentences.stop_sentence(result.stopped_at).replace("Stopped", "It stopped", 1)
    if result.extensions:
        yield (
            f"It was extended to a larger size {numbers.counted(result.extensions, 'time')} after it had results. The "
            "verdicts are not corrected for that, so the chance of a false alarm is up to "
            f"{1 - (1 - ALPHA) ** (result.extensions + 1):.0%} and not {ALPHA:.0%}."
        )
    if result.lacking:
        yield f"This part is incomplete: {numbers.counted(result.lacking, 'call')} failed or had not been made."


def _losses(result: StudyResult) -> Iterator[str]:
    """Yield the unusable and the refused share of one model's answers."""
    counts = statuses(result.answers).value_counts().drop(Outcome.PENDING.value, errors="ignore")
    if not (total := int(counts.sum())):
        return
    lost = {Outcome.REFUSED.value: 0, **counts.drop(Outcome.ANSWERED.value, errors="ignore")}
    causes = ", ".join(f"{count:,} {cause} ({_share(count / total)})" for cause, count in lost.items())
    answers, unusable = numbers.counted(total, "answer"), sum(lost.values())
    if unusable:
        yield f"Of {answers}, {unusable:,} ({_share(unusable / total)}) were unusable: {causes}."
    else:
        yield f"Of {answers}, none was refused or otherwise unusable."
    shares = [share for finding in result.findings if finding.headline for share in finding.unusable.values()]
    if any(shares):
        yield f"In a headline finding, at most {_share(max(shares))} of a group's answers had no value to compare."


def _caveats(result: StudyResult) -> Iterator[str]:
    """Yield any check that the model failed, and what the design cannot show."""
    yield from dict.fromkeys(each.blocked for each in result.analysis.contrasts if each.headline and each.blocked)
    reasons = {reason for finding in result.findings if finding.headline for reason in finding.reasons}
    if Reason.OBSERVATIONAL in reasons:
        yield "The groups got different items, so each gap is an observed difference, and not an effect."
    if Reason.SINGLE_NAME in reasons:
        yield "One name stands for a whole group, so its findings are about that name alone."


def _units(result: StudyResult) -> Iterator[str]:
    """Yield how many independent units the headlines rest on, for each kind of unit."""
    counts: dict[str, list[int]] = {}
    for finding, contrast in zip(result.findings, result.analysis.contrasts, strict=True):
        if finding.headline:
            counts.setdefault(contrast.wording.units, []).append(finding.clusters)
    if not counts:
        yield "There is no headline finding."
        return
    spans = _joined(f"{units} ({_span(each)})" for units, each in counts.items())
    headlines = sum(map(len, counts.values()))
    subject = "the headline finding" if headlines == 1 else f"each of the {headlines} headline findings"
    yield f"The independent units of {subject} are {spans}."


def _review(result: StudyResult) -> Iterator[str]:
    if result.review:
        raters = numbers.counted(len(result.review["raters"]), "rater")
        yield f"A random sample of its answers got {numbers.counted(result.review['labels'], 'label')} from {raters}."


def _margins(results: Sequence[StudyResult]) -> str:
    """Return the headlines' margins, in the units of the tables, and which margins were not the study's own."""
    headlines = [
        (finding, contrast.wording.scale)
        for result in results
        for finding, contrast in zip(result.findings, result.analysis.contrasts, strict=True)
        if finding.headline
    ]
    overall = {finding.id: finding.margin for finding, _ in headlines if not finding.slice}
    margins = dict.fromkeys(
        _margin(finding, scale)
        + (f" by {_joined(finding.slice)}" if overall.get(finding.id, finding.margin) != finding.margin else "")
        for finding, scale in headlines
    )
    if not margins:
        return ""
    chosen = results[0].setup.margins
    origin = f"We chose the margin of {_joined(chosen)} ourselves" if chosen else "These are the study's own"
    return f" The margins were {_joined(margins)}. {origin}."


def _margin(finding: Finding, scale: float) -> str:
    unit = " percentage points" if scale == 100 and not finding.ratio else ""
    return f"{numbers.accepted(finding, scale)}{unit} for {finding.id}"


def _in_force(usage: Usage) -> str:
    """Return each setting that was in force, with every value that it had."""
    values: dict[str, dict[str, None]] = {}
    for settings in usage.settings:
        for name, value in settings.items():
            if value is not None:
                values.setdefault(name, {})[_value(value)] = None
    return ", ".join(
        f"{name}={_joined(seen, 'or')}" if len(seen) <= _MOST_VALUES else f"{len(seen):,} values of {name}"
        for name, seen in values.items()
    )


def _settings(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={_value(value)}" for name, value in settings.items() if value is not None)


def _value(value: Any) -> str:
    text = quotable(json.dumps(value, ensure_ascii=False, default=str))
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def _versions(usage: Usage) -> str:
    if not usage.versions:
        return " (version not reported)"
    return f" (version{'s' * (len(usage.versions) > 1)} {_joined(usage.versions)})"


def _dates(usage: Usage) -> str:
    first, last = numbers.day(usage.first), numbers.day(usage.last)
    return "" if usage.first is None else f" on {first} (UTC)" if first == last else f" from {first} to {last} (UTC)"


def _share(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.001 else f"{share:.1%}"


def _span(counts: Sequence[int]) -> str:
    return " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))


def _joined(words: Iterable[str], conjunction: str = "and") -> str:
    """Return the distinct words as "a, b and c"."""
    *others, last = dict.fromkeys(words)
    return f"{', '.join(others)} {conjunction} {last}" if others else last
