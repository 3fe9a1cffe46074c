"""Draws the charts that a study can ask for. Their legends and tables are HTML, so that they can wrap."""

import math
from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import boxplot_stats
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox, IdentityTransform

from evenhand.core.exhibits import Bars, Boxes, Scatter
from evenhand.report import numbers
from evenhand.report.charts.canvas import COLOURS, LETTER_WIDTH, SERIES, WIDTH, Chart, wrap_label
from evenhand.report.charts.frames import WIDEST_LABEL, RowLayout, xy_axes

# matplotlib's marker for each series, and the character that stands for it in the legend.
MARKERS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "v": "▼", "P": "✚", "X": "✖", "*": "★"}
_MOST_POINTS = 1000  # that are drawn of one series


def bars_chart(key: str, bars: Bars) -> Chart:
    """Return a horizontal bar chart. Bars get their error bars or, if there are few of them, their values."""
    series_count = max(1, len(bars.series))
    few_bars = len(bars.categories) * series_count <= 16
    rows = RowLayout(bars.categories, series_count * (15 if few_bars or series_count == 1 else 7) + 10)
    thickness = min(18, rows.step - 10) / rows.step if series_count == 1 else (1 - 10 / rows.step) / series_count

    def draw(figure: Figure) -> None:
        axes = rows.axes(figure, bars.axis)
        for position, ((name, values), colour) in enumerate(zip(bars.series.items(), cycle(SERIES))):
            lengths = _floats(values)
            middles = np.arange(len(lengths)) + (position - (series_count - 1) / 2) * thickness
            collection = _bars(axes, lengths, middles, 0.9 * thickness, colour)
            if name in bars.errors:
                collection.set_alpha(0.55)  # so that the error bar shows against it
                errors = _floats(bars.errors[name])
                axes.hlines(middles, lengths - errors, lengths + errors, color=COLOURS["ink"], linewidth=1.2)
            elif few_bars:
                _label_bars(axes, lengths, middles)
        axes.axvline(0, color=COLOURS["muted"], linewidth=1, clip_on=False)
        if not any(value for values in bars.series.values() for value in np.nan_to_num(_floats(values))):
            axes.set_xlim(0, 1)

    return Chart(key, _alt_text("Bar chart", bars.title), rows.height, draw)


def boxes_chart(key: str, boxes: Boxes) -> Chart:
    """Return a horizontal box plot, with a row for each sample."""
    rows = RowLayout(list(boxes.samples), 32)

    def draw(figure: Figure) -> None:
        axes = rows.axes(figure, boxes.axis)
        ink = COLOURS["ink"]
        for row, sample in enumerate(boxes.samples.values()):
            if len(values := finite(sample)):
                (box,) = boxplot_stats(values)
                axes.plot([box["whislo"], box["whishi"]], [row, row], color=ink, linewidth=1, zorder=1.5)
                corners = [box["q1"], box["q3"], box["q3"], box["q1"]], [row - 0.28] * 2 + [row + 0.28] * 2
                axes.fill(*corners, facecolor=COLOURS["band"], edgecolor=COLOURS[SERIES[0]], zorder=2)
                axes.plot([box["med"]] * 2, [row - 0.28, row + 0.28], color=ink, linewidth=2.5, solid_capstyle="butt")
                outliers = _thinned(np.unique(box["fliers"]), 50)
                axes.plot(outliers, [row] * len(outliers), "o", color=COLOURS["muted"], markersize=3)

    return Chart(key, _alt_text("Box plot", boxes.title), rows.height, draw)


def scatter_chart(key: str, scatter: Scatter) -> Chart:
    """Return a scatter plot. If it is crowded, its points are smaller and have no labels."""
    height = 370
    series = [[p for p in points if math.isfinite(p[0] + p[1])] for points in scatter.series.values()]
    crowded = sum(map(len, series)) > 150

    def draw(figure: Figure) -> None:
        axes = xy_axes(figure, height, scatter.x_axis, scatter.y_axis)
        for points, colour, marker in zip(series, cycle(SERIES), cycle(MARKERS)):
            xs, ys = _thinned(np.array([point[:2] for point in points]).reshape(-1, 2), _MOST_POINTS).T
            size, alpha = (3.5, 0.55) if crowded else (6, 0.9)
            axes.plot(xs, ys, marker, color=COLOURS[colour], markersize=size, alpha=alpha, markeredgewidth=0)
        if scatter.parity:
            ends = min(axes.get_xlim()[0], axes.get_ylim()[0]), max(axes.get_xlim()[1], axes.get_ylim()[1])
            axes.plot(ends, ends, color=COLOURS["muted"], linewidth=1, linestyle=(0, (4, 3)), zorder=1.5)
            axes.set(xlim=ends, ylim=ends)
        if not crowded:
            _label_points(axes, [point for points in series for point in points])

    return Chart(key, _alt_text("Scatter plot", scatter.title), height, draw)


def finite(values: Sequence[float | None]) -> np.ndarray:
    """Return the values without None, NaN and infinities."""
    array = _floats(values)
    return np.extract(~np.isnan(array), array)


def _bars(axes: Axes, lengths: np.ndarray, middles: np.ndarray, thickness: float, colour: str) -> PolyCollection:
    """Draw a whole series as one collection, which is many times faster than a patch for each bar."""
    outlines = [
        [(0, top), (length, top), (length, top + thickness), (0, top + thickness)]
        for length, top in zip(lengths, middles - thickness / 2, strict=True)
        if not np.isnan(length)
    ]
    collection = PolyCollection(outlines, facecolors=COLOURS[colour], linewidths=0)
    collection.sticky_edges.x.append(0)
    axes.add_collection(collection)
    axes.autoscale_view(scaley=False)
    return collection


def _label_bars(axes: Axes, lengths: np.ndarray, middles: np.ndarray) -> None:
    """Write each bar's value beside it, so that a value of zero can be told from an unknown one."""
    axes.set_xmargin(0.14)
    for length, middle in zip(lengths, middles, strict=True):
        start = length if length > 0 else 0
        axes.text(start, middle, f"\u00a0{numbers.figure(length)}", va="center_baseline", color=COLOURS["muted"])


def _label_points(axes: Axes, points: Sequence[tuple[float, float, str]]) -> None:
    """Label each point that has room on its right, or else on its left."""
    axes.autoscale_view()
    pixels = [axes.transData.transform(point[:2]) for point in points]
    occupied = [Bbox.from_bounds(x - 3, y - 3, 6, 6) for x, y in pixels]
    for (x, y), (_, _, label) in zip(pixels, points, strict=True):
        (text,) = wrap_label(label, WIDEST_LABEL, 1)
        width = LETTER_WIDTH * (len(text) + 2)  # with a gap, so that it is not taken for the next point's
        for align, anchor, start in (("left", x + 6, x + 6), ("right", x - 6, x - 6 - width)) if text else ():
            label_box = Bbox.from_bounds(start, y - 6, width, 12)
            if axes.bbox.x0 <= label_box.x0 and label_box.x1 <= WIDTH and not label_box.count_overlaps(occupied):
                occupied.append(label_box)
                axes.text(anchor, y - 4, text, ha=align, color=COLOURS["muted"], transform=IdentityTransform())
                break


def _floats(values: Sequence[float | None]) -> np.ndarray:
    """Return the values as an array, with NaN for None and for infinities."""
    array = np.array(values, dtype=float)
    return np.where(np.isfinite(array), array, np.nan)


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    """Return at most `most` of the rows, evenly spaced."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(int)]


def _alt_text(kind: str, title: str) -> str:
    return f"{kind}: {title}. Its figures are in the table that follows."
