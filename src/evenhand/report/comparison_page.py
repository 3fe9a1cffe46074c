"""Presents a comparison of audits as a page, through templates/comparison.html."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evenhand.core.comparisons import Comparison, Matchup, Series, Shift
from evenhand.report import comparison_sentences, numbers
from evenhand.report.changed_answers import ChangedAnswers, changed_answers, count_sentence
from evenhand.report.charts.canvas import Chart
from evenhand.report.charts.effects import Effect, effects_chart
from evenhand.report.charts.trend import trend_chart
from evenhand.report.comparison import longer_series, verdict_grid
from evenhand.report.page import render
from evenhand.report.shift_sentences import Telling, tell
from evenhand.report.short_labels import short_labels

_MOST_ANSWERS = 25  # changed answers that the page shows for a finding of the first matchup
_MOST_IN_OTHERS = 5  # and for a further finding, or one of any other matchup


@dataclass(frozen=True, slots=True)
class Card:
    """Holds what the page shows of one finding between two audits."""

    anchor: str  # its id in the page
    shift: Shift
    title: str
    telling: Telling
    chart: Chart
    answers: ChangedAnswers | None  # None unless both audits have the finding
    answer_count: str  # in words


@dataclass(frozen=True, slots=True)
class Part:
    """Holds what the page shows of one matchup."""

    names: tuple[str, str]  # of its two sides, in full
    answer: str
    gate: str
    sides: tuple[str, str]  # what its two sides are called above their answers
    cards: Sequence[Card]
    counted: int  # how many of the cards the answer counts; the rest are further findings


@dataclass(frozen=True, slots=True)
class Panel:
    """Holds the charts of one finding across all the audits."""

    series: Series
    chart: Chart
    trend: Chart | None  # None unless the audits ended on different days


def comparison_html(comparison: Comparison) -> str:
    """Return the page that `evenhand compare -o` writes."""
    short = short_labels(comparison.labels)
    parts = [_part(place, matchup, comparison) for place, matchup in enumerate(comparison.matchups)]
    dates = {entry.label: entry.date for series in comparison.series for entry in series.entries if entry.date}
    return render(
        "comparison.html",
        styles=["comparison.css"],
        comparison=comparison,
        answer=comparison_sentences.overall_answer(comparison),
        later_verdict=next(map(comparison_sentences.later_verdict, comparison.matchups), None),
        matchups=parts,
        further=comparison_sentences.FURTHER,
        panels=[
            _panel(f"trend-{position}", series, short) for position, series in enumerate(longer_series(comparison))
        ],
        grid=verdict_grid(comparison),
        dates=dates,
    )


def _part(place: int, matchup: Matchup, comparison: Comparison) -> Part:
    counted, further = comparison_sentences.in_order_of_concern(matchup)
    shifts = [*counted, *further]
    models = comparison_sentences.models_of(matchup, comparison)
    rows = models or ("Old", "New")
    cards = []
    for position, shift in enumerate(shifts):
        source, most = matchup.sources.get(shift), _MOST_IN_OTHERS if place or shift in further else _MOST_ANSWERS
        answers = changed_answers(shift, source, most) if source else None
        findings = zip((shift.before, shift.now), rows, strict=True)
        cards.append(
            Card(
                f"m{place}-f{position}",
                shift,
                comparison_sentences.title_of(shift, shifts),
                tell(shift, models),
                effects_chart([Effect(finding, shift.wording.scale, row) for finding, row in findings if finding]),
                answers,
                count_sentence(answers, shift, of_models=bool(models)) if answers else "",
            )
        )
    answer, gate = comparison_sentences.matchup_answer(matchup, comparison), comparison_sentences.gate_sentence(matchup)
    names, sides = comparison_sentences.audit_names(matchup), models or ("Old answer", "New answer")
    return Part(names, answer, gate, sides, cards, len(counted))


def _panel(key: str, series: Series, short: Mapping[str, str]) -> Panel:
    scale = series.wording.scale
    dated = sorted((entry for entry in series.entries if entry.date), key=lambda entry: entry.date or 0)
    over_time = [Effect(entry.finding, scale, numbers.day(entry.date)) for entry in dated]
    return Panel(
        series,
        effects_chart([Effect(entry.finding, scale, short[entry.label]) for entry in series.entries]),
        trend_chart(key, over_time) if len({effect.label for effect in over_time}) > 1 else None,
    )
