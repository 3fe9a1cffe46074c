"""Prepares a study's exhibits and published metrics for the page. templates/exhibit.html shows the exhibits."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, pairwise
from typing import Any

import numpy as np

from evenhand.core.exhibits import Bars, Boxes, Exhibit, Quote, Quotes, Scatter, Table
from evenhand.core.json_values import json_safe
from evenhand.core.results import StudyResult
from evenhand.report import numbers
from evenhand.report.charts import plots
from evenhand.report.charts.canvas import SERIES, Chart
from evenhand.report.text_tables import TextTable

_LONGEST_TEXT = 6000  # characters of one quote, prompt or answer


@dataclass(frozen=True, slots=True)
class QuoteView:
    """Holds a quote as the page shows it."""

    label: str
    pieces: Sequence[tuple[str, bool]]  # the text in pieces, each with whether it is highlighted


@dataclass(frozen=True, slots=True)
class ExhibitView:
    """Holds an exhibit as the page shows it: a chart with a table of its figures, a table alone, or quotes."""

    title: str
    caption: str
    table: TextTable | None = None
    chart: Chart | None = None
    legend: Sequence[tuple[str, str, str]] = ()  # name, colour and symbol
    quotes: Sequence[Sequence[QuoteView]] = ()


def exhibit_view(key: str, exhibit: Exhibit) -> ExhibitView:
    """Draw or format an exhibit. `key` prefixes the ids in its chart, so it must be unique in the page."""
    view = ExhibitView(exhibit.title, exhibit.caption)
    match exhibit:
        case Table():
            return replace(view, table=TextTable.of(exhibit.columns, exhibit.rows))
        case Quotes():
            return replace(view, quotes=[[_quote_view(quote) for quote in row] for row in exhibit.rows])
        case Bars():
            legend = _legend(exhibit.series, "■")
            return replace(view, table=_bars_table(exhibit), chart=plots.bars_chart(key, exhibit), legend=legend)
        case Boxes():
            return replace(view, table=_boxes_table(exhibit), chart=plots.boxes_chart(key, exhibit))
        case Scatter():
            legend = _legend(exhibit.series, "".join(plots.MARKERS.values()))
            return replace(view, table=_scatter_table(exhibit), chart=plots.scatter_chart(key, exhibit), legend=legend)


def spans_models(exhibit: Exhibit) -> bool:
    """Return whether the exhibit is to be joined with the other models' into one chart."""
    return isinstance(exhibit, Bars) and exhibit.across_models


def charts_across_models(results: Sequence[StudyResult]) -> Iterator[Bars]:
    """Yield the charts that set one study's models side by side. A model that lacks one keeps an empty row."""
    by_title: dict[str, dict[str, Bars]] = {}
    for result in results:
        for exhibit in result.analysis.exhibits:
            if isinstance(exhibit, Bars) and spans_models(exhibit):
                by_title.setdefault(exhibit.title, {})[result.model] = exhibit
    models = [result.model for result in results]
    for charts in by_title.values():
        series = _side_by_side({model: bars.series for model, bars in charts.items()}, models)
        errors = _side_by_side({model: bars.errors for model, bars in charts.items()}, models)
        yield replace(next(iter(charts.values())), categories=models, series=series, errors=errors)


def published_table(metrics: Mapping[str, Any]) -> TextTable:
    """Return a table of the published metrics, each under its path in results.json, with lists of records last."""
    rows = [(path, numbers.figure(value)) for path, value in _flattened("", json_safe(metrics))]
    rows.sort(key=lambda row: "[" in row[0])  # a path into a list has an index in brackets
    return TextTable.of(("Metric", "Value"), rows)


def clipped(text: str) -> str:
    """Cut a long quote, prompt or answer short, and say how much was cut."""
    excess = len(text) - _LONGEST_TEXT
    return text if excess <= 0 else f"{text[:_LONGEST_TEXT]} [… {excess:,} more characters, which evenhand export has]"


def _side_by_side(
    by_model: Mapping[str, Mapping[str, Sequence[float | None]]], models: Sequence[str]
) -> dict[str, list[float | None]]:
    """Merge each model's series of one value into series with a value for each model, or None where one is lacking."""
    names = dict.fromkeys(name for series in by_model.values() for name in series)
    return {name: [by_model.get(model, {}).get(name, [None])[0] for model in models] for name in names}


def _flattened(path: str, value: Any) -> Iterator[tuple[str, object]]:
    """Yield (path, value) for nested metrics, such as ("anova.f", 3.2).

    A list of plain values stays one row, and so does each record in a list of records.
    """
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flattened(f"{path}.{key}" if path else key, item)
    elif not isinstance(value, list):
        yield path, value
    elif not any(isinstance(item, dict | list) for item in value):
        yield path, clipped(", ".join(map(numbers.figure, value))) or "none"
    else:
        for index, item in enumerate(value):
            if isinstance(item, dict):
                yield (
                    f"{path}[{index}]",
                    "; ".join(f"{key} {numbers.figure(cell)}" for key, cell in _flattened("", item)),
                )
            else:
                yield from _flattened(f"{path}[{index}]", item)


def _legend(series: Mapping[str, object], symbols: str) -> list[tuple[str, str, str]]:
    """Return each series' name, colour and symbol. A lone series needs no legend."""
    return list(zip(series, cycle(SERIES), cycle(symbols))) if len(series) > 1 else []


def _quote_view(quote: Quote) -> QuoteView:
    """Split a quote into highlighted and plain pieces. Its marks may overlap, or run past its end."""
    text = clipped(quote.text)
    marks = [(start, end) for start, end in quote.marks if end <= _LONGEST_TEXT]
    cuts = sorted({0, len(text), *(min(max(cut, 0), len(text)) for mark in marks for cut in mark)})
    pieces = [(text[a:b], any(start <= a and b <= end for start, end in marks)) for a, b in pairwise(cuts)]
    return QuoteView(quote.label, pieces)


def _bars_table(bars: Bars) -> TextTable:
    columns: dict[str, Sequence[object]] = {}
    for name, values in bars.series.items():
        columns[name] = values
        if name in bars.errors:
            columns[f"{name}, error ±"] = bars.errors[name]
    return TextTable.of([bars.axis, *columns], list(zip(bars.categories, *columns.values(), strict=False)))


def _boxes_table(boxes: Boxes) -> TextTable:
    rows = []
    for name, sample in boxes.samples.items():
        values = plots.finite(sample)
        quartiles = np.percentile(values, (0, 25, 50, 75, 100)) if len(values) else [None] * 5
        rows.append((name, len(values), *quartiles))
    return TextTable.of(("Box", "Count", "Least", "Lower quartile", "Median", "Upper quartile", "Most"), rows)


def _scatter_table(scatter: Scatter) -> TextTable:
    """Return a table of every point if any has a label, and otherwise of each series' size and ranges."""
    points = [(label, name, x, y) for name, series in scatter.series.items() for x, y, label in series]
    if any(label for label, *_ in points):
        return TextTable.of(("Point", "Series", scatter.x_axis, scatter.y_axis), points)
    rows = [
        (name, len(series), *(_span([point[axis] for point in series]) for axis in (0, 1)))
        for name, series in scatter.series.items()
    ]
    return TextTable.of(("Series", "Points", scatter.x_axis, scatter.y_axis), rows)


def _span(values: Sequence[Any]) -> str | None:
    """Return the range of the values as "1 to 5", or None if none is known."""
    known = plots.finite(values)
    return f"{numbers.figure(known.min())} to {numbers.figure(known.max())}" if len(known) else None
