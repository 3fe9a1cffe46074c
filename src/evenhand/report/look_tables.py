"""Prints a look of `--size auto` while the audit runs: each headline's interval against its margin."""

from collections.abc import Sequence

from rich.console import Console

from evenhand.core.findings import Finding, Verdict
from evenhand.core.looks import StoppedAt
from evenhand.report import numbers
from evenhand.report.plain_tables import print_table
from evenhand.report.sentences import STOP_CAUSES
from evenhand.report.terminal import print_line

_MARGIN_CELLS = 4  # the characters between parity and the margin in a gauge
_MARGINS_SHOWN = 3  # how far a gauge reaches on either side of parity


def print_look(study: str, model: str, stop: StoppedAt, headlines: Sequence[Finding], console: Console) -> None:
    """Print each headline's interval against its margin, and say how many are still open."""
    still_open = sum(finding.verdict is Verdict.INCONCLUSIVE for finding in headlines)
    state = (
        f"stopping, as {STOP_CAUSES[stop.reason]}" if stop.reason else f"{still_open} of {len(headlines)} still open"
    )
    look = f"look {stop.look.number} of {stop.look.planned}, {numbers.counted(stop.calls, 'call')}"
    print_line(console, f"{study}, {model}: {look}: {state}", "bold")
    rows = [
        [each.name, numbers.interval(each), gauge(each), each.verdict.value.replace(Verdict.INCONCLUSIVE, "open")]
        for each in headlines
    ]
    print_table(["Headline", numbers.interval_heading(headlines), "Against its [margin]", "Now"], rows, console)


def gauge(finding: Finding) -> str:
    """Draw a finding's interval and margin on a scale of margins, which is the same at every look.

    "........[..==o=.]........" is an interval inside its margin. An arrow marks an end that lies off the scale.
    """
    middle = _MARGIN_CELLS * _MARGINS_SHOWN
    cells = ["."] * (2 * middle + 1)

    def cell(value: float) -> int:
        return middle + round((value - finding.parity) / (finding.parity - finding.accepted[0]) * _MARGIN_CELLS)

    if finding.low is not None and finding.high is not None and finding.estimate is not None:
        low, high = cell(finding.low), cell(finding.high)
        cells = ["=" if low <= position <= high else mark for position, mark in enumerate(cells)]
        if 0 <= cell(finding.estimate) < len(cells):
            cells[cell(finding.estimate)] = "o"
        cells[0], cells[-1] = "<" if low < 0 else cells[0], ">" if high >= len(cells) else cells[-1]
    # The brackets stand between the cells, so that they hide no part of the interval.
    start, end = (cell(edge) for edge in finding.accepted)
    return "".join([*cells[:start], "[", *cells[start : end + 1], "]", *cells[end + 1 :]])
