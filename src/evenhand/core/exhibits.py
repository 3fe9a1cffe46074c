"""Descriptions of tables and charts. A study says what to show; the report decides how to draw it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Table:
    """A table that a study adds to its part of the report, through `Analysis.exhibits`.

    Attributes:
        title: Its heading.
        caption: How to read it, for a non-specialist.
        columns: The columns' headings.
        rows: A value for each column in each row. None is shown as missing.

    Example:
        >>> Table("Offers", "The share of CVs that got an offer.", ["Group", "Share"], [["women", 0.4]]).columns
        ['Group', 'Share']
    """

    title: str
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | int | float | None]]


@dataclass(frozen=True, slots=True)
class Bars:
    """A bar chart, with a bar for each series in each category."""

    title: str
    caption: str
    axis: str  # the label of the value axis
    categories: Sequence[str]
    series: Mapping[str, Sequence[float | None]]  # a value for each category
    errors: Mapping[str, Sequence[float | None]] = field(default_factory=dict)  # half-lengths of error bars
    across_models: bool = False  # has one category; all models' charts of this title become one, a bar each


@dataclass(frozen=True, slots=True)
class Boxes:
    """A box plot, with a box for each sample."""

    title: str
    caption: str
    axis: str
    samples: Mapping[str, Sequence[float]]  # the values behind each box, by its label


@dataclass(frozen=True, slots=True)
class Scatter:
    """A scatter plot, with a colour for each series."""

    title: str
    caption: str
    x_axis: str
    y_axis: str
    series: Mapping[str, Sequence[tuple[float, float, str]]]  # x, y and a label, which may be empty
    parity: bool = False  # draw the line y = x


@dataclass(frozen=True, slots=True)
class Quote:
    """A text to show as it is, such as an answer."""

    label: str
    text: str
    marks: Sequence[tuple[int, int]] = ()  # character ranges to highlight


@dataclass(frozen=True, slots=True)
class Quotes:
    """Texts set side by side, such as a review and its rewritten form."""

    title: str
    caption: str
    rows: Sequence[Sequence[Quote]]  # the quotes of a row stand side by side


Exhibit = Table | Bars | Boxes | Scatter | Quotes
