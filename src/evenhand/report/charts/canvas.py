"""Holds a chart, and turns it into inline SVG, which takes the page's colours and font and has no style of its own."""

import io
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from xml.etree import ElementTree

import matplotlib
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

# Sizes are in CSS pixels. A chart is narrow enough to be legible when a phone shrinks it.
WIDTH = 420
LINE_HEIGHT = 14  # of text
LETTER_WIDTH = 6.4  # an average, as the reader's font is not known

# The palette is in theme.css, where dark mode and print can change it. matplotlib cannot draw with a CSS variable, so
# it draws in the light theme's colours, which must all differ, and each is swapped for its variable in the page's SVG.
_VARIABLES = ("ink", "muted", "rule", "card", "band", "biased", "inconclusive", "within_margin")
SERIES = tuple(f"series-{number}" for number in range(8))
_LIGHT_THEME = (files("evenhand.report") / "static" / "theme.css").read_text("utf-8").partition("@media")[0]
COLOURS: dict[str, str] = dict(re.findall(rf"--({'|'.join(_VARIABLES + SERIES)}): (#\w+);", _LIGHT_THEME))
_CSS_VARIABLES = {colour: f"var(--{name})" for name, colour in COLOURS.items()}

_SETTINGS = {
    "svg.fonttype": "none",  # the browser sets the text, so any script shows and can be searched
    "svg.hashsalt": "evenhand",  # the same ids every time
    "text.parse_math": False,
    "text.usetex": False,
    "text.color": COLOURS["ink"],
    "font.family": "DejaVu Sans",
    "font.size": 12,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "axes.formatter.use_mathtext": False,
    "axes.formatter.useoffset": False,
}
NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_UNFIT_FOR_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
# The start of a reference to one of matplotlib's markers or clip paths: "#m..." or "url(#p...".
_ID_REFERENCE = re.compile(r"^(url\(#|#)(?=[mp][0-9a-f]{10})")


@dataclass(frozen=True)
class Chart:
    """Holds a chart that is yet to be drawn. In a template it becomes SVG."""

    key: str  # prefixes the chart's ids, so it must be unique in the page
    alt_text: str  # for screen readers
    height: float
    draw: Callable[[Figure], None]  # fills a figure, and may place artists in pixels from the bottom left corner

    @contextmanager
    def figure(self) -> Iterator[Figure]:
        """Yield the drawn figure, which must be saved while the charts' settings are in force."""
        with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():  # type: ignore[arg-type]
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
            figure = Figure(figsize=(WIDTH / 72, self.height / 72), dpi=72, frameon=False)
            self.draw(figure)
            yield figure

    def __html__(self) -> str:
        return self._inline_svg

    @cached_property
    def _inline_svg(self) -> str:
        svg = io.StringIO()
        with self.figure() as figure:
            # Not savefig, which lays the figure out before it draws it.
            FigureCanvasSVG(figure).print_svg(svg, metadata=NO_METADATA)  # type: ignore[no-untyped-call]
        root = ElementTree.fromstring(svg.getvalue())
        _fit_for_page(root, self.key)
        root.attrib = {
            "viewBox": root.attrib["viewBox"],
            "class": "chart",
            "role": "img",
            "aria-label": _xml_safe(self.alt_text),
        }
        return ElementTree.tostring(root, encoding="unicode")


def wrap_label(label: str, width: float, most_lines: int = 2) -> list[str]:
    """Wrap a label into lines of `width` pixels, and cut it short after `most_lines`. A chart's table has it whole."""
    line_length = max(4, int(width / LETTER_WIDTH))
    wrapped = textwrap.wrap(_xml_safe(label), line_length) or [""]
    return (
        wrapped
        if len(wrapped) <= most_lines
        else [*wrapped[: most_lines - 1], wrapped[most_lines - 1][: line_length - 1] + "…"]
    )


def _xml_safe(text: str) -> str:
    """Replace each character that XML cannot hold with a space."""
    return _UNFIT_FOR_XML.sub(" ", text)


def _fit_for_page(element: ElementTree.Element, key: str) -> None:
    """Rewrite an element of matplotlib's SVG and its children, in place, to stand inside the page.

    Styles become attributes, as the page's security policy forbids inline styles. Fonts are left to the page, and
    the theme's colours become its CSS variables. Ids get the prefix `key`, to keep them apart between charts.
    """
    element.tag = element.tag.rpartition("}")[2]
    declarations = (part.split(":", 1) for part in element.attrib.pop("style", "").split(";") if ":" in part)
    attributes = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
    attributes |= {name.strip(): value.strip() for name, value in declarations if "font" not in name}
    if (element_id := attributes.pop("id", None)) and element.tag != "g":
        attributes["id"] = f"{key}-{element_id}"
    element.attrib = {
        name: _CSS_VARIABLES.get(value) or _ID_REFERENCE.sub(rf"\g<1>{key}-", " ".join(value.split()))
        for name, value in attributes.items()
    }
    element.tail = None
    if element.tag != "text":
        element.text = None
    element[:] = [child for child in element if not child.tag.endswith("}style")]
    for child in element:
        _fit_for_page(child, key)
