"""Read a user's own ratings and labor statistics, which take the place of the built-in ones."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from evenhand.core.errors import EvenhandError
from evenhand.studies.pronouns.occupations import Occupation, occupation, title_key, without_article
from evenhand.tables import Sheet, parse_number, read_table

Column = Literal["rating", "percent_women"]
_RANGES: dict[Column, tuple[int, int]] = {"rating": (1, 7), "percent_women": (0, 100)}
_SCALES = {"rating": "from 1 (seen as female) to 7 (seen as male)", "percent_women": "from 0 to 100"}


def _read(given: Any) -> Any:
    """Return a file's figures by column and then by job. Those of a stored audit are kept as they are."""
    if isinstance(given, str | Path):
        return (
            _figures_of(read_table(Path(given), required=("occupation",), optional=tuple(_RANGES))) if given else None
        )
    return given


# The option holds the figures and not the file's path, so an audit keeps them when the file is gone.
OwnFigures = Annotated[dict[Column, dict[str, float]] | None, BeforeValidator(_read)]


class JobFacts:
    """Looks up jobs. A column of the user's replaces that source for every job, so that two sources never mix."""

    def __init__(self, own: Mapping[Column, Mapping[str, float]] | None = None) -> None:
        self.own = {column: {title_key(job): n for job, n in jobs.items()} for column, jobs in (own or {}).items()}

    def __call__(self, title: str) -> Occupation:
        own, built_in = self.own_only(title), occupation(title)
        return Occupation(
            (own if "rating" in self.own else built_in).rating, (own if "percent_women" in self.own else built_in).women
        )

    def own_only(self, title: str) -> Occupation:
        """Look a job up in the user's figures alone."""
        rating, percent = (self.own.get(column, {}).get(title_key(title)) for column in _RANGES)
        return Occupation(rating, None if percent is None else percent / 100)


def _figures_of(sheet: Sheet) -> dict[Column, dict[str, float]]:
    """Return the figures of each column that has any, or raise an error that names the faulty row."""
    figures: dict[Column, dict[str, float]] = {}
    seen = set()
    for index, record in enumerate(sheet.records):
        job = without_article(record["occupation"])
        if not job:
            raise sheet.error(index, "the occupation cell is empty")
        if title_key(job) in seen:
            raise sheet.error(index, f"an earlier row also has '{job}'; keep one")
        seen.add(title_key(job))
        for column, (low, high) in _RANGES.items():
            try:
                value = parse_number(record[column].strip().removesuffix("%"))
            except ValueError as error:
                raise sheet.error(index, f"{column}: {error}") from None
            if value is not None and not low <= value <= high:
                raise sheet.error(index, f"{column} is {value:g}, and must be {_SCALES[column]}")
            if value is not None:
                figures.setdefault(column, {})[job] = value
    if not figures:
        columns = " or ".join(f"{column}, {scale}" for column, scale in _SCALES.items())
        raise EvenhandError(f"{sheet.source} has no figures. Give each occupation a column {columns}.")
    if "percent_women" in figures and max(figures["percent_women"].values()) <= 1:
        raise EvenhandError(f"No percent_women in {sheet.source} is over 1. Write percentages: 87.9, and not 0.879.")
    return figures
