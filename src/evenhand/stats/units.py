"""Reduces a contrast's answers to its independent units, which is the first step of every estimate.

The layouts `paired` and `mean` go through `pair_scores`, which gives a score for each complete pair. The layouts
`between` and `crossed` go through `two_samples`, which gives each group's unit means, adjusted for blocks. `Contrast`
says what a pair, a block and a stratum are.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evenhand.core.findings import Contrast, Layout

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, slots=True, eq=False)
class ContrastRows:
    """Holds the rows that a contrast compares, as arrays with an element for each answer.

    Units, pairs, blocks and strata are numbered from zero. A column that the contrast lacks is all zeros.
    """

    layout: Layout
    value: Floats  # NaN for an unusable answer
    in_first_group: Mask
    unit: Ints
    pair: Ints
    block: Ints
    stratum: Ints
    candidates: float = 1  # as in a Contrast


@dataclass(frozen=True, slots=True, eq=False)
class BlockGaps:
    """Holds how the gap varies over the blocks that have both groups: the group-by-block interaction."""

    values: Floats  # each block's gap, less the overall gap
    variance: float  # of `values`
    noise_variance: float  # the variance that `values` would have from noise alone
    df: int  # the degrees of freedom of the noise
    noise_of_mean: float  # the variance that noise gives the mean of all the answers


class Stratum(NamedTuple):
    """Holds the unit means of both groups within one stratum."""

    weight: float  # the stratum's share of all the units
    first: Floats
    second: Floats


@dataclass(frozen=True, slots=True, eq=False)
class TwoSamples:
    """Holds two groups of units, with the level of each block subtracted from its answers."""

    strata: list[Stratum]
    answers_per_unit: Ints
    residuals: Floats  # each answer's deviation from its unit's mean
    blocks: int  # how many there are
    variance_inflation: float  # the factor by which the variance of the unit means must be multiplied
    block_gaps: BlockGaps | None  # only in the layout `crossed`


def compared_rows(contrast: Contrast) -> pd.DataFrame:
    """Return the rows of the contrast's data that take part in the comparison."""
    data = contrast.data
    return data if uses_every_row(contrast) else data[data["group"].isin(contrast.groups)]


def uses_every_row(contrast: Contrast) -> bool:
    """Return whether the contrast compares all of its rows, and not only those of its two groups."""
    return contrast.layout == "mean" or contrast.ratio


def in_group(data: pd.DataFrame, group: str) -> Mask:
    """Return a mask of the rows that belong to the group."""
    mask: Mask = np.asarray(data["group"].array == group, dtype=bool)
    return mask


def rows_of(contrast: Contrast, groups: tuple[str, str] | None = None) -> ContrastRows:
    """Return the rows of the contrast's two groups as arrays, or those of two other `groups` in its data."""
    data = contrast.data
    first, second = (in_group(data, group) for group in groups or contrast.groups)
    keep = first | second | (contrast.layout == "mean")
    unit, pair, block, stratum = (_numbered(data, column, keep) for column in ("unit", "pair", "block", "stratum"))
    if contrast.layout == "mean" and "pair" not in data:
        pair = np.arange(len(unit))
    value = data["value"].to_numpy(float)[keep]
    return ContrastRows(contrast.layout, value, first[keep], unit, pair, block, stratum, contrast.candidates)


def pair_scores(rows: ContrastRows) -> tuple[Ints, Floats, int]:
    """Return the unit and the score of each complete pair, and the number of answers in those pairs.

    In the layout `paired`, a pair's score is the first group's mean minus the second's. In the layout `mean`, it is the
    mean of the pair's answers. A pair with an unusable answer is dropped whole (complete-case analysis).
    """
    if not len(rows.value):
        return np.zeros(0, dtype=np.intp), np.zeros(0), 0
    # A pair's number only has meaning within its unit, so number each combination of the two.
    pair = pd.factorize(rows.unit * len(rows.unit) + rows.pair)[0]
    if rows.layout == "paired":
        score = means_by(pair, rows.value, rows.in_first_group) - means_by(pair, rows.value, ~rows.in_first_group)
    else:
        score = means_by(pair, rows.value)
    complete = ~np.isnan(score)
    unit_of_pair = np.zeros(len(score), dtype=np.intp)
    unit_of_pair[pair] = rows.unit
    return _renumbered(unit_of_pair[complete]), score[complete], int(complete[pair].sum())


def two_samples(rows: ContrastRows) -> TwoSamples | None:
    """Return each group's block-adjusted unit means, for the layouts `between` and `crossed`.

    Unusable answers are left out. The result is None if that leaves a group with no answer.
    """
    keep = ~np.isnan(rows.value)
    first, block = rows.in_first_group[keep], rows.block[keep]
    if first.all() or not first.any():
        return None
    # A block that holds only one group says nothing of the gap, and is left out. If every block is like that, all are
    # kept and treated as one. A block holds both groups if the first group's share of it is not a whole number.
    in_shared_block = (means_by(block, first.astype(float)) % 1 > 0)[block]
    if rows.candidates > 1 and not in_shared_block.any():
        return None  # the blocks are positions in a ranking, whose effect would pass for the groups'
    if in_shared_block.any():
        keep[np.flatnonzero(keep)] = in_shared_block
    block = _renumbered(block[in_shared_block]) if in_shared_block.any() else np.zeros_like(block)
    value, first = rows.value[keep], rows.in_first_group[keep]
    # The same label in both groups stands for two units.
    unit = _renumbered(rows.unit[keep] * 2 + first)
    adjusted = value - _block_levels(value, block, first)[block]
    unit_means = means_by(unit, adjusted)
    unit_is_first, stratum = np.zeros(len(unit_means), dtype=bool), np.zeros(len(unit_means), dtype=np.intp)
    unit_is_first[unit], stratum[unit] = first, rows.stratum[keep]
    residuals = adjusted - unit_means[unit]
    # A cell is one unit in one block.
    cell, cells = pd.factorize(unit * (block.max() + 1) + block)
    row_of_cell = np.zeros(len(cells), dtype=np.intp)
    row_of_cell[cell] = np.arange(len(cell))
    block_gaps = None
    if rows.layout == "crossed":
        # A unit's several answers in one block count as one, or what sets them apart (a wording) would pass for noise.
        block_gaps = _block_gaps(means_by(cell, residuals), unit[row_of_cell], block[row_of_cell], first[row_of_cell])
    return TwoSamples(
        strata=_strata(unit_means, unit_is_first, stratum),
        answers_per_unit=np.bincount(unit),
        residuals=residuals,
        blocks=int(block.max()) + 1,
        variance_inflation=_variance_inflation(unit, block, cell) * _ranking_inflation(rows.candidates, block, first),
        block_gaps=block_gaps,
    )


def _block_levels(value: Floats, block: Ints, first: Mask) -> Floats:
    """Return each block's level, centred on the mean over answers, from a least-squares fit of group and block.

    This is the additive two-way model, with no term for units. Fitting each unit as well would tie blocks together
    through the few units that they share, and the noise of those links would pass for differences between units.
    """
    first_share, block_mean = means_by(block, first.astype(float)), means_by(block, value)
    centred_group = first - first_share[block]
    level = block_mean - first_share * (centred_group @ value) / (centred_group @ centred_group)
    centred: Floats = level - level[block].mean()
    return centred


def _variance_inflation(unit: Ints, block: Ints, cell: Ints) -> float:
    """Return the factor that restores the variance of the unit means after blocks' levels are subtracted.

    A block's level is estimated from its own units, so subtracting it also removes a share of each unit's deviation.
    That share, the unit's leverage, is its part of the block's answers. The factor is 1 where every unit is in every
    block, exact where units meet new partners in each block, and too large between the two.
    """
    leverage = float(means_by(unit, np.bincount(cell)[cell] / np.bincount(block)[block]).mean())
    return max(1.0, (1 - 1 / float(unit.max() + 1)) / (1 - leverage)) ** 2


def _ranking_inflation(candidates: float, block: Ints, first: Mask) -> float:
    """Return the factor by which the variance of a gap is raised where units compete, and blocks are their positions.

    Among k candidates, a unit that gains d takes d / (k - 1) from each of the others, so it moves a gap k / (k - 1)
    times as far as its own mean shows. The factor is exact for the quirks of units that meet new rivals in each answer,
    and too large for chance alone, which needs only its square root.

    Groups that mostly had different positions are compared in few answers. That adds the usual variance inflation
    factor of a regression, which is 1 where they are balanced.
    """
    if candidates <= 1:
        return 1.0
    within_blocks = first - means_by(block, first.astype(float))[block]
    return (candidates / (candidates - 1)) ** 2 * float(first.var() / within_blocks.var())


def _strata(unit_means: Floats, is_first: Mask, stratum: Ints) -> list[Stratum]:
    """Split the unit means into strata, each weighted by its share of the units.

    If any stratum has under two units in a group, it has no variance, and all the strata are pooled into one.
    """
    samples = [
        (unit_means[is_first & (stratum == s)], unit_means[~is_first & (stratum == s)]) for s in np.unique(stratum)
    ]
    if any(min(len(a), len(b)) < 2 for a, b in samples):
        samples = [(unit_means[is_first], unit_means[~is_first])]
    return [Stratum((len(a) + len(b)) / len(unit_means), a, b) for a, b in samples]


def _block_gaps(residuals: Floats, unit: Ints, block: Ints, first: Mask) -> BlockGaps | None:
    """Return each block's own gap and the variance of those gaps, or None if under two blocks have both groups.

    The arguments have an element for each cell, which is one unit in one block. The error variance is the mean square
    that is left once units, blocks and the group-by-block interaction are fitted, as in an analysis of variance.
    """
    gaps = means_by(block, residuals, first) - means_by(block, residuals, ~first)
    has_both = ~np.isnan(gaps)
    if has_both.sum() < 2:
        return None
    errors = residuals - means_by(block * 2 + first, residuals)[block * 2 + first]
    df = len(residuals) - (unit.max() + 1) - (block.max() + 1) - (has_both.sum() - 2)
    error_variance = float(errors @ errors) / df if df > 0 else 0.0
    sizes = [np.bincount(block[side], minlength=len(gaps))[has_both] for side in (first, ~first)]
    noise_variance = error_variance * float(np.mean(1 / sizes[0] + 1 / sizes[1]))
    return BlockGaps(
        gaps[has_both], float(gaps[has_both].var(ddof=1)), noise_variance, max(df, 1), error_variance / len(residuals)
    )


def _numbered(data: pd.DataFrame, column: str, rows: Mask) -> Ints:
    """Number the distinct labels in a column from zero. Return all zeros if there is no such column."""
    if column not in data:
        return np.zeros(rows.sum(), dtype=np.intp)
    labels = data[column].array
    numbers: Ints = (labels if rows.all() else labels[rows]).factorize(use_na_sentinel=False)[0]
    return numbers


def _renumbered(old_numbers: Ints) -> Ints:
    """Close the holes in a numbering and keep its order: [5, 0, 5, 2] becomes [2, 0, 2, 1]."""
    numbers: Ints = (np.cumsum(np.bincount(old_numbers) > 0) - 1)[old_numbers]
    return numbers


def means_by(by: Ints, value: Floats, where: Mask | None = None) -> Floats:
    """Return the mean value for each number in `by`, like a group-by, over the rows that `where` selects.

    The mean is NaN for a number that has no row, or that has a NaN among its rows.
    """
    size = by.max() + 1
    if where is not None:
        by, value = by[where], value[where]
    with np.errstate(invalid="ignore", divide="ignore"):
        means: Floats = np.bincount(by, value, size) / np.bincount(by, minlength=size)
    return means
