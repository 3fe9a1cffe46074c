"""Draws effects as a forest plot: a dot for the estimate, a line for the interval and a band for the margin."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Rectangle
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import IdentityTransform

from evenhand.core.findings import Finding
from evenhand.report import numbers
from evenhand.report.charts.canvas import COLOURS, LETTER_WIDTH, LINE_HEIGHT, WIDTH, Chart, wrap_label
from evenhand.report.sentences import VERDICT_NAMES

_SIDE, _AXIS, _ROW = 24, 22, 30  # pixels: the room at either side, the room for the axis, and the height of a row


@dataclass(frozen=True, slots=True)
class Effect:
    """Holds one finding to be drawn."""

    finding: Finding
    scale: float = 1  # as in the finding's Wording
    label: str = ""  # written above its interval


def axis_extent(effects: Iterable[Effect]) -> float:
    """Return how far from parity an axis must go to hold these effects, and their margins with room to spare."""
    extents = []
    for effect in effects:
        finding = effect.finding
        ends = [abs(end - finding.parity) for end in (finding.low, finding.estimate, finding.high) if end is not None]
        extents.append(effect.scale * max([*ends, 1.5 * (finding.parity - finding.accepted[0])]))
    return max(extents, default=0.0) or 1.0


def axis_ends(effects: Sequence[Effect], extent: float) -> tuple[float, float]:
    """Return the two ends of an axis. A gap's axis lies evenly about 0, and a ratio's runs up to 1."""
    return (max(0.0, 1 - extent), 1.0) if effects[0].finding.ratio else (-extent, extent)


def effects_chart(effects: Sequence[Effect], extent: float | None = None) -> Chart:
    """Return a chart with a row for each effect, on one axis. Charts with the same `extent` can be compared by eye.

    The chart holds no ids, so a page may show it twice. It is made of bare artists, as a report can hold hundreds of
    these charts and a matplotlib Axes costs ten times as much.
    """
    parity, is_ratio = effects[0].finding.parity, effects[0].finding.ratio
    start, end = axis_ends(effects, 1.04 * (extent or axis_extent(effects)))
    heights = [_ROW + (LINE_HEIGHT + 4 if effect.label else 0) for effect in effects]

    def x(value: float) -> float:
        """Return the horizontal position of a value, in pixels."""
        return _SIDE + (value - start) / (end - start) * (WIDTH - 2 * _SIDE)

    def draw(figure: Figure) -> None:
        _line(figure, (_SIDE, WIDTH - _SIDE), (_AXIS, _AXIS), "rule")
        for tick in MaxNLocator(6, steps=[1, 2, 5, 10], symmetric=not is_ratio).tick_values(start, end):
            if start <= tick <= end:
                _line(figure, (x(tick), x(tick)), (_AXIS - 4, _AXIS), "rule")
                label = f"{tick:g}" if is_ratio else f"{tick:+,g}".replace("-", "−")
                _text(figure, x(tick), 4, label if round(tick, 12) else "0", "center")
        bottom = _AXIS + sum(heights)
        for effect, height in zip(effects, heights, strict=True):
            bottom -= height
            finding, middle = effect.finding, bottom + _ROW / 2
            left, right = (x(edge * effect.scale) for edge in finding.accepted)
            _add(figure, Rectangle((left, bottom), right - left, _ROW, facecolor=COLOURS["band"], linewidth=0))
            _line(figure, (x(parity), x(parity)), (bottom, bottom + _ROW), "muted")
            if finding.low is not None and finding.high is not None:
                ends = x(finding.low * effect.scale), x(finding.high * effect.scale)
                _line(figure, ends, (middle, middle), finding.verdict, width=3)
            if finding.estimate is not None:
                colours = {"facecolor": COLOURS[finding.verdict], "edgecolor": COLOURS["card"]}
                _add(figure, Circle((x(finding.estimate * effect.scale), middle), 5.5, zorder=3, **colours))
            if effect.label:
                _text(
                    figure,
                    _SIDE,
                    bottom + _ROW + 3,
                    wrap_label(effect.label, WIDTH - _SIDE - LETTER_WIDTH, 1)[0],
                    "left",
                )

    return Chart("effects", " ".join(map(alt_text, effects)), _AXIS + sum(heights), draw)


def alt_text(effect: Effect) -> str:
    """Return the effect in words, for a reader who cannot see the chart."""
    finding, scale = effect.finding, effect.scale
    return (
        f"{effect.label or 'Estimate'}: {numbers.signed(finding.estimate, finding, scale)}, "
        f"{numbers.interval_heading([finding])} {numbers.interval(finding, scale)}, "
        f"margin {numbers.margin(finding, scale)}. {VERDICT_NAMES[finding.verdict]}."
    )


def _line(figure: Figure, xs: Sequence[float], ys: Sequence[float], colour: str, width: float = 1) -> None:
    _add(figure, Line2D(xs, ys, color=COLOURS[colour], linewidth=width, solid_capstyle="butt"))


def _text(figure: Figure, x: float, y: float, text: str, align: Literal["left", "center"]) -> None:
    _add(figure, Text(x, y, text, horizontalalignment=align, color=COLOURS["muted"]))


def _add(figure: Figure, artist: Line2D | Text | Rectangle | Circle) -> None:
    """Add an artist whose coordinates are in pixels."""
    artist.set_transform(IdentityTransform())
    figure.add_artist(artist)
