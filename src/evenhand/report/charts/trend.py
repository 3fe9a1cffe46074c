"""Draws one finding across audits of different dates."""

import math
from collections.abc import Sequence

from matplotlib.figure import Figure

from evenhand.report.charts.canvas import COLOURS, Chart
from evenhand.report.charts.effects import Effect, alt_text, axis_ends, axis_extent
from evenhand.report.charts.frames import xy_axes

_HEIGHT = 250
_MOST_DATES = 4  # no more labels fit along the axis


def trend_chart(key: str, effects: Sequence[Effect]) -> Chart:
    """Return a chart of the effects against their margins, evenly spaced from left to right and labelled by date."""

    def draw(figure: Figure) -> None:
        axes = xy_axes(figure, _HEIGHT, "Audits in order of date", "Ratio" if effects[0].finding.ratio else "Gap")
        for position, effect in enumerate(effects):
            finding, scale = effect.finding, effect.scale
            (lowest, highest), colour = finding.accepted, COLOURS[finding.verdict]
            axes.fill_between(
                (position - 0.5, position + 0.5), lowest * scale, highest * scale, color=COLOURS["band"], linewidth=0.5
            )
            if finding.low is not None and finding.high is not None:
                axes.vlines(position, finding.low * scale, finding.high * scale, color=colour, linewidth=3, zorder=3)
            if finding.estimate is not None:
                axes.plot(position, finding.estimate * scale, "o", color=colour, markersize=9, zorder=4)
        estimates = [math.nan if e.finding.estimate is None else e.finding.estimate * e.scale for e in effects]
        axes.plot(estimates, color=COLOURS["muted"], linewidth=1, linestyle=(0, (4, 3)))
        axes.axhline(effects[0].finding.parity, color=COLOURS["muted"], linewidth=1)
        labelled_positions = range(0, len(effects), math.ceil(len(effects) / _MOST_DATES))
        axes.set_xticks(labelled_positions, [effects[position].label for position in labelled_positions])
        axes.set(xlim=(-0.5, len(effects) - 0.5), ylim=axis_ends(effects, 1.08 * axis_extent(effects)))

    return Chart(key, "Trend. " + " ".join(map(alt_text, effects)), _HEIGHT, draw)
