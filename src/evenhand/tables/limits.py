"""How large a user's file may be. Each limit is checked before the work that it guards against."""

from evenhand.core.errors import EvenhandError

MAX_BYTES = 256_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 20_000_000
MAX_CELL_CHARACTERS = 1_000_000
MAX_YAML_BYTES = 5_000_000
MAX_YAML_VALUES = 500_000


def refuse_over(limit: int, size: int, unit: str, source: str) -> None:
    """Raise an error that names the file and the limit, if `size` is over it."""
    if size > limit:
        raise EvenhandError(f"{source} is over the limit of {limit:,} {unit}. Split it, or use a sample.")


def refuse_large_grid(rows: int, columns: int, source: str) -> None:
    refuse_over(MAX_ROWS, rows, "rows", source)
    refuse_over(MAX_COLUMNS, columns, "columns", source)
    refuse_over(MAX_CELLS, rows * columns, "cells", source)
