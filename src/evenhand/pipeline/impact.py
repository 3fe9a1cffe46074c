"""`evenhand impact`: read a table of past decisions, and compute the impact ratios of each category in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, compress
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evenhand.core.errors import EvenhandError
from evenhand.core.impact import Impact, ImpactTable
from evenhand.stats.impact import count_categories, split_at_median, with_ratios
from evenhand.tables import MissingColumnError, Sheet, read_table, sheet_from_frame
from evenhand.tables.categories import read_categories
from evenhand.tables.grid import named_rows
from evenhand.tables.header import fold_name
from evenhand.tables.other_rows import TOTALS
from evenhand.tables.outcomes import read_decisions, read_scores
from evenhand.tables.values import distinct_values, named_values

_MOST_CATEGORIES = 2_000  # in all the tables together
_FEWER_CATEGORIES = "Give --group fewer columns, or columns with a few values each, such as age bands for ages."


@dataclass(frozen=True, kw_only=True)
class ImpactOptions:
    """Holds the command's flags. `evenhand.impact` describes each one."""

    group: Sequence[str]
    selected: str | None = None
    score: str | None = None
    selected_values: Sequence[str] = ()
    undecided_values: Sequence[str] = ()
    blank_is_no: bool = False
    low_is_favourable: bool = False
    unknown: Sequence[str] = ()
    known: Sequence[str] = ()
    exclude_small: bool = False


def measure_impact(data: Path | str | pd.DataFrame, options: ImpactOptions) -> Impact:
    """Return a table for each `group` column and each intersection of them. Each row of `data` is one person."""
    column = _outcome_column(options)
    sheet = _read_sheet(data, [*options.group, column], keep_blank=options.blank_is_no)
    outcomes, outcome_readings = _read_outcomes(sheet, column, options)
    groups, group_readings, group_warnings = _read_groups(sheet, options)
    has_outcome = ~np.isnan(outcomes)
    if groups[has_outcome].isna().all(axis=None):
        raise EvenhandError(
            f"Nobody in {sheet.source} has both a known category and an outcome in '{column}'. Name other columns."
        )
    if options.score:
        selected, median = split_at_median(outcomes[has_outcome], low_is_favourable=options.low_is_favourable)
    else:
        selected, median = outcomes[has_outcome].astype(bool), None
    name = Path(sheet.source).name  # the page is handed over, so it does not show the file's folder
    warnings = [message.replace(sheet.source, name, 1) for message in sheet.messages] + group_warnings
    if not has_outcome.all():
        warnings.append(_left_out_warning(groups[~has_outcome], column, options))
    return Impact(
        source=name,
        outcome_column=column,
        median=median,
        people=len(selected),
        selected=int(selected.sum()),
        tables=_tables(groups[has_outcome], selected, options.exclude_small),
        readings=outcome_readings + group_readings,
        warnings=warnings,
    )


def _outcome_column(options: ImpactOptions) -> str:
    """Return the column of decisions or scores, after checking that the flags fit together."""
    column = options.selected or options.score
    if not options.group:
        raise EvenhandError("Name the columns of categories with --group, as in --group sex race.")
    if not column or (options.selected and options.score):
        raise EvenhandError("Give one of --selected COLUMN, for decisions, and --score COLUMN, for scores.")
    if options.selected and options.low_is_favourable:
        raise EvenhandError("--low-is-favourable goes with --score. Name a favourable decision with --selected-value.")
    if options.score and (options.selected_values or options.blank_is_no):
        raise EvenhandError("--selected-value and --blank-is-no go with --selected, and not with --score.")
    names = [*options.group, column]
    folded = [fold_name(name) for name in names]
    if repeated := [name for name in names if folded.count(fold_name(name)) > 1]:
        raise EvenhandError(f"The column '{repeated[0]}' is named twice. Give it once, to one flag.")
    return column


def _read_sheet(data: Path | str | pd.DataFrame, columns: Sequence[str], *, keep_blank: bool) -> Sheet:
    """Read the columns, without the rows that are not people but would be counted as such."""
    try:
        if isinstance(data, pd.DataFrame):
            sheet = sheet_from_frame(data, "the DataFrame", required=columns, keep_blank=keep_blank)
        else:
            sheet = read_table(data, required=columns, only_wanted=True, keep_blank=keep_blank)
    except MissingColumnError as error:
        raise EvenhandError(f"{error} Or correct the name that follows --group, --selected or --score.") from None
    return _only_people(sheet, columns[0])


def _only_people(sheet: Sheet, first_group: str) -> Sheet:
    """Drop the rows of totals, and the repeats of the header that joining two exports leaves."""
    folded = {cell: fold_name(cell) for cell in {record[first_group] for record in sheet.records}}
    suspects = {cell for cell in folded if folded[cell] in (*TOTALS, fold_name(first_group))}

    def is_person(record: dict[str, str]) -> bool:
        if record[first_group] not in suspects:
            return True
        is_header = all(fold_name(cell) == fold_name(name) for name, cell in record.items())
        return not is_header and folded[record[first_group]] not in TOTALS

    keep = [is_person(record) for record in sheet.records]
    dropped = [number for (number, _), kept in zip(sheet.places, keep, strict=True) if not kept]
    if not dropped:
        return sheet
    message = f"{sheet.source}: skipped totals or repeats of the header ({named_rows(dropped)})."
    records, places = list(compress(sheet.records, keep)), list(compress(sheet.places, keep))
    return replace(sheet, records=records, places=places, messages=[*sheet.messages, message])


def _read_outcomes(sheet: Sheet, column: str, options: ImpactOptions) -> tuple[NDArray[np.float64], list[str]]:
    """Return each person's score, or 1 or 0 for a decision, and how they were read. NaN stands for no outcome."""
    if options.score:
        return np.array(read_scores(sheet, column, undecided_values=options.undecided_values), float), []
    decisions, readings = read_decisions(
        sheet,
        column,
        selected_values=options.selected_values,
        undecided_values=options.undecided_values,
        blank_is_no=options.blank_is_no,
    )
    return np.array(decisions, float), readings


def _read_groups(sheet: Sheet, options: ImpactOptions) -> tuple[pd.DataFrame, list[str], list[str]]:
    """Return each person's category in each column, with the readings and warnings. An unknown one is missing."""
    cells = {column: [record[column] for record in sheet.records] for column in options.group}
    for column in cells:
        if (count := len(set(cells[column]))) > _MOST_CATEGORIES:
            raise EvenhandError(f"'{column}' has {count:,} different values. {_FEWER_CATEGORIES}")
    values = {column: distinct_values(cells[column]) for column in cells}
    all_values = {key: value for column in values for key, value in values[column].items()}
    unknown = named_values("--unknown", options.unknown, all_values, "the --group columns")
    known = named_values("--known", options.known, all_values, "the --group columns")
    if both := unknown & known:
        raise EvenhandError(f"'{min(both)}' is given to both --unknown and --known. Choose one.")
    groups, readings, warnings = {}, [], []
    for column in cells:
        categories = read_categories(column, values[column], unknown=unknown, known=known)
        groups[column] = pd.Categorical([categories.by_cell[cell] for cell in cells[column]])
        readings += categories.readings
        warnings += categories.warnings
    return pd.DataFrame(groups), readings, warnings


def _tables(groups: pd.DataFrame, selected: NDArray[np.bool_], exclude_small: bool) -> list[ImpactTable]:
    """Return a table for each column, then for each pair of columns, and so on."""
    tables: list[ImpactTable] = []
    for size in range(1, len(groups.columns) + 1):
        for columns in combinations(groups.columns, size):
            tables.append(count_categories(groups[list(columns)], selected, exclude_small=exclude_small))
            if sum(len(table.categories) for table in tables) > _MOST_CATEGORIES:
                raise EvenhandError(f"The tables would have over {_MOST_CATEGORIES:,} categories. {_FEWER_CATEGORIES}")
    return [with_ratios(table) for table in tables]


def _left_out_warning(left_out: pd.DataFrame, column: str, options: ImpactOptions) -> str:
    """Say who has no outcome, by category: if they are mostly of one category, its rate may mislead."""
    by_column = []
    for name in left_out:
        counts = left_out[name].value_counts(dropna=False)
        parts = [f"{'unknown' if pd.isna(value) else value} ({count:,})" for value, count in counts.items() if count]
        by_column.append(f"By {name}: {', '.join(parts)}.")
    people = "1 person has" if len(left_out) == 1 else f"{len(left_out):,} people have"
    outcome = "score" if options.score else "decision"
    warning = f"{people} no {outcome} in '{column}', and no figure includes them. {' '.join(by_column)}"
    is_settled = options.score or options.blank_is_no or options.undecided_values
    return warning if is_settled else f"{warning} If a blank means not selected, add --blank-is-no."
