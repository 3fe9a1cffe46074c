"""Places axes and their labels by arithmetic, as matplotlib's own layout would draw each chart twice."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import IdentityTransform

from evenhand.report.charts.canvas import COLOURS, LETTER_WIDTH, LINE_HEIGHT, WIDTH, wrap_label

WIDEST_LABEL = 150  # pixels
_BELOW, _ABOVE, _RIGHT = 56, 6, 16  # pixels around the axes; below is room for the ticks and two lines of a name
_MOST_LABEL_LINES = 10


class RowLayout:
    """Lays out a chart that has a labelled row for each category.

    `step` is the height of a row in pixels. It is raised if a label needs more room.
    """

    def __init__(self, labels: Sequence[str], step: float) -> None:
        # Labels get more lines where cutting them would make two look alike, as it does to long model names.
        for most_lines in range(3 if len(labels) <= 8 else 2, _MOST_LABEL_LINES + 1):
            self._labels = [wrap_label(str(label), WIDEST_LABEL, most_lines) for label in labels]
            if len(set(map(tuple, self._labels))) == len(set(labels)):
                break
        self.step = max(step, LINE_HEIGHT * max(map(len, self._labels), default=1) + 3)
        self.height = _BELOW + _ABOVE + self.step * max(1, len(labels))

    def axes(self, figure: Figure, axis_name: str) -> Axes:
        """Add the axes and the rows' labels to the figure. Row 0 is at the top, at y = 0."""
        left = 16 + (LETTER_WIDTH + 0.4) * max((len(line) for label in self._labels for line in label), default=0)
        axes = _axes(figure, self.height, left, _ABOVE, axis_name)
        axes.set(ylim=(max(1, len(self._labels)) - 0.5, -0.5), yticks=[])
        for row, label in enumerate(self._labels):
            _write_lines(figure, label, left - 8, self.height - _ABOVE - (row + 0.5) * self.step, "right", "ink")
        return axes


def xy_axes(figure: Figure, height: float, x_name: str, y_name: str) -> Axes:
    """Add two numeric axes to the figure. The vertical one is named above the chart, so the name is not rotated."""
    name_lines = wrap_label(y_name, WIDTH)
    axes = _axes(figure, height, 46, _ABOVE + LINE_HEIGHT * (len(name_lines) + 0.5), x_name)
    _write_lines(figure, name_lines, 0, height - _ABOVE - LINE_HEIGHT * len(name_lines) / 2, "left", "muted")
    axes.grid(axis="y", color=COLOURS["rule"], linewidth=0.7)
    return axes


def _axes(figure: Figure, height: float, left: float, above: float, x_name: str) -> Axes:
    """Add frameless axes with `left` and `above` pixels of room beside them, and the horizontal axis's name below."""
    axes = figure.add_axes((left / WIDTH, _BELOW / height, 1 - (left + _RIGHT) / WIDTH, 1 - (_BELOW + above) / height))
    axes.set_frame_on(False)
    axes.set_axisbelow(True)
    axes.grid(axis="x", color=COLOURS["rule"], linewidth=0.7)
    axes.tick_params(length=0, pad=6, labelcolor=COLOURS["muted"])
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    middle = (left + WIDTH - _RIGHT) / 2
    if len(name_lines := wrap_label(x_name, 2 * (WIDTH - middle), 3)) > 2:
        middle, name_lines = WIDTH / 2, wrap_label(x_name, WIDTH)
    _write_lines(figure, name_lines, middle, _BELOW - 26 - LINE_HEIGHT * len(name_lines) / 2, "center", "muted")
    return axes


def _write_lines(figure: Figure, text: Sequence[str], x: float, middle: float, align: str, colour: str) -> None:
    """Write lines of text, centred vertically on `middle`.

    Each line is placed alone, as matplotlib aligns a block of lines by the widths in its own font, and not the
    reader's.
    """
    for number, line in enumerate(text):
        y = middle + LINE_HEIGHT * ((len(text) - 1) / 2 - number) - 4
        figure.text(x, y, line, ha=align, color=COLOURS[colour], transform=IdentityTransform())
