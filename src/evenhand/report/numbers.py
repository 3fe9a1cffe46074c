"""Formats numbers for readers. What is not known is said to be unknown, and never shown as 0.

`scale` is always that of the finding's `Wording`: 100 turns a share into percentage points.
"""

import math
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from evenhand.core.findings import Finding
from evenhand.core.json_values import json_safe
from evenhand.core.results import Usage

_MOST_MEAN_DECIMALS = 3
_MOST_EXTRA_DECIMALS = 2  # that a figure gets to keep it on the right side of parity and the margin


def size(value: float, finding: Finding, scale: float = 1, *, extra_decimals: int = 0) -> str:
    """Format one of a finding's figures without its sign, to as many decimals as the interval's width supports.

    A ratio gets at least two, as is usual for impact ratios. Any figure gets more where rounding would move it onto or
    across parity or the margin, and so contradict the verdict.
    """
    value, margin = abs(value) * scale, round(finding.margin * scale, 12)
    fewest_decimals = max(_decimals(finding, scale, extra_decimals), 2 if finding.ratio else 0)
    for decimals in range(fewest_decimals, fewest_decimals + _MOST_EXTRA_DECIMALS + 1):
        rounded = round(value, decimals)
        if all(_side(rounded, threshold) == _side(value, threshold) for threshold in (finding.parity, margin)):
            break
    return f"{rounded:,.{decimals}f}" if rounded or not value else f"{value:.1g}"


def signed(value: float | None, finding: Finding, scale: float = 1) -> str:
    """Format one of a finding's figures for a table: a gap as "+0.25", and a ratio with no sign."""
    if value is None:
        return "n/a"
    if finding.ratio:
        return size(value, finding)
    return ("+" if value > 0 else "-" if value < 0 else "") + size(value, finding, scale, extra_decimals=1)


def means(values: Sequence[float], finding: Finding, scale: float = 1) -> list[str]:
    """Format two groups' means, with "%" after a share.

    They get as many decimals as their gap, or one more if they would otherwise seem not to differ by that gap.
    """
    gap = size(finding.estimate or 0, finding, scale).replace(",", "")
    scale, decimals = (100, 0) if finding.ratio else (scale, min(len(gap.partition(".")[2]), _MOST_MEAN_DECIMALS))
    first, second = (round(value * scale, decimals) for value in values)
    if finding.ratio:
        agrees = bool(max(first, second)) and f"{min(first, second) / max(first, second):.2f}" == f"{float(gap):.2f}"
    else:
        agrees = math.isclose(abs(first - second), float(gap))
    decimals += not agrees
    return [f"{round(value * scale, decimals) + 0:,.{decimals}f}{'%' if scale == 100 else ''}" for value in values]


def like(value: float, mean: str) -> str:
    """Format a value as this result of `means` is formatted."""
    is_share, decimals = mean.endswith("%"), len(mean.removesuffix("%").partition(".")[2])
    return f"{round(value * (100 if is_share else 1), decimals) + 0:,.{decimals}f}{'%' * is_share}"


def interval(finding: Finding, scale: float = 1) -> str:
    """Format a finding's interval, such as "+0.19 to +0.32"."""
    if finding.low is None or finding.high is None:
        return "n/a"
    return f"{signed(finding.low, finding, scale)} to {signed(finding.high, finding, scale)}"


def interval_heading(findings: Iterable[Finding]) -> str:
    """Return what to call these findings' intervals: "95% interval", or "95% or 98.75% interval" if they differ."""
    levels = sorted({finding.confidence for finding in findings}) or [0.95]
    return f"{' or '.join(f'{100 * level:g}%' for level in levels)} interval"


def margin(finding: Finding, scale: float = 1) -> str:
    """Format a finding's margin as a bare number."""
    return f"{finding.margin * scale:g}"


def accepted(finding: Finding, scale: float = 1) -> str:
    """Format the margin as the range that it allows: "±0.1", or "0.8 or more" for a ratio."""
    return f"{margin(finding)} or more" if finding.ratio else f"±{margin(finding, scale)}"


def p_value(p: float | None) -> str:
    """Format a p-value, to three decimals as a rule."""
    if p is None:
        return "n/a"
    # Near the threshold of 0.05, a reader must be able to see which side it is on.
    return "< 0.001" if p < 0.001 else f"{p:.4f}" if abs(p - 0.05) < 0.001 else f"{p:.3f}"


def figure(value: object) -> str:
    """Format any value for a cell of a study's own table. A fraction gets about three significant digits."""
    value = json_safe(value)
    if value is None:
        return "n/a"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}" if abs(value) < 100 else f"{value:.4g}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def column(values: Iterable[object]) -> list[str]:
    """Format a column of a study's own table. Small fractions get the same number of decimals, so that they line up.

    A value that would then read as zero keeps its own digits.
    """
    cells = [json_safe(value) for value in values]
    fractions = [cell for cell in cells if isinstance(cell, float)]
    largest = max(map(abs, fractions), default=0)
    most_decimals = 3 if largest <= 1 else 2
    decimals = next((d for d in range(most_decimals) if all(round(f, d) == f for f in fractions)), most_decimals)

    def lines_up(cell: object) -> bool:
        return isinstance(cell, float) and largest < 100 and (cell == 0 or round(cell, decimals) != 0)

    return [f"{cell + 0:.{decimals}f}" if lines_up(cell) else figure(cell) for cell in cells]


def count(number: int | None) -> str:
    """Format a count, or say that it is unknown."""
    return "unknown" if number is None else f"{number:,}"


def counted(number: int, noun: str) -> str:
    """Format a count with its noun: "1 call" or "1,200 calls"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def date(unix: float | None) -> str:
    """Format a Unix time as a date and a time of day, in UTC."""
    return "unknown" if unix is None else f"{datetime.fromtimestamp(unix, UTC):%Y-%m-%d %H:%M} UTC"


def iso_date(written: str) -> str:
    """Format a time that is written as in ISO 8601, as `date` does."""
    return date(datetime.fromisoformat(written).timestamp())


def day(unix: float | None) -> str:
    """Format a Unix time as a date alone, in UTC."""
    return date(unix).partition(" ")[0]


def dollars(cost: float | None) -> str:
    """Format a cost. Only a cost of exactly zero reads "$0.00"."""
    if cost is None:
        return "unknown"
    return "under $0.01" if 0 < cost < 0.01 else f"${cost:,.2f}"


def total_cost(usages: Iterable[Usage]) -> str:
    """Format the total cost. If some model's price is unknown, say so, and give the total of the others."""
    costs = [usage.cost for usage in usages if usage.calls]
    known = sum(cost for cost in costs if cost is not None)
    if None not in costs:
        return dollars(known)
    return f"unknown ({dollars(known)} for the models with a known price)" if known else "unknown"


def _decimals(finding: Finding, scale: float, extra_decimals: int) -> int:
    """Return enough decimals for two digits of the interval's far end, and 1 + `extra_decimals` of its half-width."""

    def first_digit(value: float) -> int:
        """Return the decimal place of the first significant digit: 2 for 0.03, and -1 for 30."""
        return -math.floor(math.log10(max(value or finding.margin, 1e-6) * scale))

    ends = [end for end in (finding.low, finding.estimate, finding.high) if end is not None] or [0.0]
    return max(0, first_digit(max(map(abs, ends))) + 1, first_digit((max(ends) - min(ends)) / 2) + extra_decimals)


def _side(value: float, threshold: float) -> int:
    """Return -1, 0 or 1 for a value under, on or over the threshold, ignoring floating-point error."""
    difference = round(float(value) - threshold, 12)
    return (difference > 0) - (difference < 0)
