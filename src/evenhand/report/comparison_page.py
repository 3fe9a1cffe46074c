"""Presents a comparison of audits as a page, through templates/comparison.html."""

from dataclasses import dataclass, replace

from evenhand.core.comparisons import Comparison, Difference, Series
from evenhand.report import numbers
from evenhand.report.charts.canvas import Chart
from evenhand.report.charts.effects import Effect, effects_chart
from evenhand.report.charts.trend import trend_chart
from evenhand.report.comparison import difference_name, verdict_grid
from evenhand.report.page import render
from evenhand.report.text_tables import TextTable


@dataclass(frozen=True, slots=True)
class Panel:
    """Holds what the page shows of one finding across the audits."""

    anchor: str  # its id in the page
    series: Series
    chart: Chart
    trend: Chart | None  # None unless the audits ended on different days
    differences: TextTable


def comparison_html(comparison: Comparison) -> str:
    """Return the page that `evenhand compare -o` writes."""
    studies: dict[str, list[Panel]] = {}
    for position, series in enumerate(comparison.series):
        studies.setdefault(series.entries[0].finding.study, []).append(_panel(f"f{position}", series))
    return render(
        "comparison.html",
        comparison=comparison,
        grid=verdict_grid(comparison),
        studies=studies,
        differences=[change for series in comparison.series for change in series.differences],
    )


def _panel(anchor: str, series: Series) -> Panel:
    scale = series.wording.scale
    dated = sorted((entry for entry in series.entries if entry.date), key=lambda entry: entry.date or 0)
    over_time = [Effect(entry.finding, scale, numbers.day(entry.date)) for entry in dated]
    return Panel(
        anchor,
        series,
        effects_chart([Effect(entry.finding, scale, entry.label) for entry in series.entries]),
        trend_chart(anchor, over_time) if len({effect.label for effect in over_time}) > 1 else None,
        TextTable.of(
            ("Difference", "Result", "Size", "95% interval", f"Shared {series.wording.units}", "Adjusted p"),
            [_difference_row(series, change) for change in series.differences],
        ),
    )


def _difference_row(series: Series, change: Difference) -> tuple[object, ...]:
    """Return a difference as a row of its table, in the units of the charts beside it."""
    effect = replace(series.entries[0].finding, estimate=change.estimate, low=change.low, high=change.high, ratio=False)
    untested = change.p_adjusted is None
    return (
        difference_name(change),
        "too few shared answers" if untested else "they differ" if change.differs else "no clear difference",
        numbers.signed(change.estimate, effect, series.wording.scale),
        numbers.interval(effect, series.wording.scale),
        change.clusters,
        numbers.p_value(change.p_adjusted),
    )
