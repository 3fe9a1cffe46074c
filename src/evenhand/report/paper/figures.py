"""Draws the report's charts for print, as SVG and PDF: in the light theme, and each with its legend inside it."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox, IdentityTransform

from evenhand.core.exhibits import Exhibit
from evenhand.core.findings import Contrast, Finding
from evenhand.core.results import StudyResult
from evenhand.report import numbers, sentences
from evenhand.report.charts.canvas import COLOURS, LETTER_WIDTH, LINE_HEIGHT, NO_METADATA, WIDTH, Chart, wrap_label
from evenhand.report.charts.effects import Effect, axis_extent, effects_chart
from evenhand.report.exhibits import exhibit_view
from evenhand.report.sections import is_shown_in_full

_MOST_EFFECTS = 12  # in one figure, which then fills most of a page
_LONGEST_TITLE = 45  # characters that fit beside a verdict
_FONT = "DejaVu Sans"  # comes with matplotlib
_LEGEND_ROW = LINE_HEIGHT + 4  # pixels
_METADATA = {"svg": NO_METADATA, "pdf": dict.fromkeys(("Creator", "Producer", "CreationDate"))}  # so a file is stable


@dataclass(frozen=True, slots=True)
class PaperFigure:
    """Holds a figure for a paper."""

    name: str  # what its files are named after
    title: str
    caption: str
    chart: Chart
    legend: Sequence[tuple[str, str, str]] = ()  # name, colour and symbol


@dataclass(frozen=True, slots=True)
class Drawn:
    """Holds a figure's files."""

    files: dict[str, bytes]  # by suffix
    lacks_letters: bool  # no font on this machine has some of its letters, so the PDF shows boxes for them


def finding_figures(result: StudyResult) -> Iterator[PaperFigure]:
    """Yield forest plots of the findings that the report charts. Those of one id share a figure, headlines apart."""
    families: dict[tuple[bool, str, bool, float], list[tuple[Finding, Contrast]]] = {}
    for finding, contrast in zip(result.findings, result.analysis.contrasts, strict=True):
        if finding.estimate is not None and is_shown_in_full(finding, contrast):
            key = (not finding.headline, finding.id, finding.ratio, contrast.wording.scale)
            families.setdefault(key, []).append((finding, contrast))
    for (is_exploratory, finding_id, _, scale), family in sorted(families.items(), key=lambda item: item[0][0]):
        extent = axis_extent(Effect(finding, scale) for finding, _ in family)
        for start in range(0, len(family), _MOST_EFFECTS):
            part = family[start : start + _MOST_EFFECTS]
            effects = [Effect(finding, scale, label) for (finding, _), label in zip(part, _labels(part), strict=True)]
            yield PaperFigure(
                name=f"{finding_id}{' exploratory' * is_exploratory}",
                title=f"{'Exploratory' if is_exploratory else 'Headline'} findings of {finding_id}",
                caption=_effects_caption(part),
                chart=effects_chart(effects, extent),
            )


def exhibit_figures(exhibits: Iterable[Exhibit]) -> Iterator[PaperFigure]:
    """Yield a figure for each exhibit that is a chart."""
    for view in (exhibit_view("", exhibit) for exhibit in exhibits):
        if view.chart:
            yield PaperFigure(view.title, view.title, view.caption, view.chart, view.legend)


def draw(paper_figure: PaperFigure) -> Drawn:
    """Return a figure's files. The PDF embeds its fonts, and the SVG keeps its text as text."""
    files = {}
    with paper_figure.chart.figure() as figure, matplotlib.rc_context({"pdf.fonttype": 42}):
        height = _add_legend(figure, paper_figure.legend, paper_figure.chart.height)
        texts = figure.findobj(Text)
        fonts = dict.fromkeys(
            _font_with(letter) for text in texts for letter in text.get_text() if letter.isprintable()
        )
        for text in texts:
            text.set_fontfamily([*dict.fromkeys([_FONT, *filter(None, fonts)]), "sans-serif"])
        box = Bbox.from_bounds(0, 0, WIDTH / 72, height / 72)
        for suffix, metadata in _METADATA.items():
            content = io.BytesIO()
            figure.savefig(content, format=suffix, dpi=72, bbox_inches=box, metadata=metadata)
            files[suffix] = content.getvalue()
    return Drawn(files, None in fonts)


def _labels(family: Sequence[tuple[Finding, Contrast]]) -> list[str]:
    """Return each finding's verdict in words, as print may lose the colours, with its title or else its slice."""
    names = [contrast.wording.title for _, contrast in family]
    if max(map(len, names)) > _LONGEST_TITLE or len(set(names)) < len(names):
        names = [_slice_in_brief(finding) or contrast.wording.title for finding, contrast in family]
    return [f"{sentences.VERDICT_NAMES[f.verdict]}: {name}" for (f, _), name in zip(family, names, strict=True)]


def _slice_in_brief(finding: Finding) -> str:
    """Return a slice's values, each after its key only where it is a bare number, as in "en, age 10"."""
    return ", ".join(f"{key} {value}" if value.isdigit() else value for key, value in finding.slice.items())


def _effects_caption(family: Sequence[tuple[Finding, Contrast]]) -> str:
    directions = {sentences.direction(contrast.wording, ratio=finding.ratio) for finding, contrast in family}
    direction = directions.pop() if len(directions) == 1 else "The table of findings says what each sign means."
    interval = numbers.interval_heading(finding for finding, _ in family)
    return f"The dot is the estimate, the line its {interval}, and the band the margin. {direction}"


def _add_legend(figure: Figure, legend: Sequence[tuple[str, str, str]], height: float) -> float:
    """Write the legend above a chart of this height, and return the height of both, in pixels."""
    places, x, row = [], 0.0, 0
    for name, colour, symbol in legend:
        (label,) = wrap_label(name, WIDTH - 60, 1)
        width = 30 + (LETTER_WIDTH + 0.4) * len(label)
        if x and x + width > WIDTH:
            x, row = 0, row + 1
        places.append((x, row, label, colour, symbol))
        x += width
    for x, its_row, label, colour, symbol in places:
        y = height + 5 + _LEGEND_ROW * (row - its_row)
        figure.text(x, y, symbol, color=COLOURS[colour], transform=IdentityTransform())
        figure.text(x + 15, y, label, transform=IdentityTransform())
    return height + _LEGEND_ROW * (row + 1) * bool(legend)


@cache
def _font_with(letter: str) -> str | None:
    """Return the name of an installed font that has this letter, or None if there is none."""
    fonts = [font for font in font_manager.fontManager.ttflist if font.fname.lower().endswith(".ttf")]
    for font in sorted(fonts, key=lambda font: (font.name != _FONT, "Sans" not in font.name, font.name)):
        is_plain = font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name
        if is_plain and font_manager.get_font(font.fname).get_char_index(ord(letter)):
            return font.name
    return None
