"""Read and write Parquet files, with DuckDB: it is less than half the size of PyArrow."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evenhand.core.errors import EvenhandError
from evenhand.core.json_values import json_safe, without_surrogates
from evenhand.tables.grid import Grid, grid_from_records
from evenhand.tables.limits import MAX_UNPACKED_BYTES, refuse_large_grid, refuse_over

if TYPE_CHECKING:
    import duckdb
    import pandas as pd

PARQUET_MARK = b"PAR1"
_ROWS_AT_ONCE = 200
_TYPES = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", str: "VARCHAR"}


def read_parquet(data: bytes, source: str) -> Grid:
    """Read a Parquet file, once its metadata shows that it is within the limits."""
    import duckdb

    try:
        with _connection() as (db, scratch):
            scratch.write_bytes(data)
            file = [str(scratch)]
            [(rows,)] = db.execute("SELECT num_rows FROM parquet_file_metadata(?)", file).fetchall()
            sizes = db.execute("SELECT total_uncompressed_size FROM parquet_metadata(?)", file).fetchall()
            header = [name for name, *_ in db.execute("DESCRIBE FROM read_parquet(?)", file).fetchall()]
            refuse_large_grid(rows, len(header), source)
            refuse_over(MAX_UNPACKED_BYTES, sum(size for (size,) in sizes), "bytes when unpacked", source)
            table = db.execute("FROM read_parquet(?)", file)
            batches = iter(lambda: table.fetchmany(_ROWS_AT_ONCE), [])
            records = ((None, dict(zip(header, row, strict=True))) for batch in batches for row in batch)
            return Grid(header, grid_from_records(records, source).rows)
    except duckdb.Error as error:
        cause = str(error).splitlines()[0].replace(str(scratch), source)
        raise EvenhandError(f"{source} is not a readable Parquet file ({cause}). Export it again.") from error


def write_parquet(frame: "pd.DataFrame", path: Path) -> None:
    """Write mixed types and objects as JSON text: Parquet has no mixed column, and gives every struct all the keys."""
    import duckdb

    columns, types = [], {}
    for position, (_, column) in enumerate(frame.items()):
        values = json_safe(column.tolist())
        kind = _type_of(values)
        types[str(position)] = kind or "VARCHAR"
        as_text = (each if isinstance(each, str | None) else json.dumps(each, ensure_ascii=False) for each in values)
        columns.append(values if kind else list(as_text))
    with _connection() as (db, scratch):
        with scratch.open("w", encoding="utf-8") as stream:
            for row in zip(*columns, strict=True):
                print(without_surrogates(json.dumps(dict(enumerate(row)), ensure_ascii=False)), file=stream)
        table = db.read_json(str(scratch), columns=types, format="newline_delimited", maximum_object_size=2**27)
        named = (duckdb.ColumnExpression(key).alias(str(name)) for key, name in zip(types, frame.columns, strict=True))
        table.select(*named).write_parquet(str(path))


def _type_of(values: list[Any]) -> str | None:
    """Return the SQL type that holds all these JSON values, or None if they are objects or of mixed types."""
    kinds = {type(value) for value in values if value is not None} or {str}
    if kinds == {list}:
        inner = _type_of([each for value in values for each in value or ()])
        return inner and f"{inner}[]"
    if any(isinstance(value, int) and not -(2**63) <= value < 2**63 for value in values):
        return None
    return _TYPES[float] if kinds == {int, float} else _TYPES.get(kinds.pop()) if len(kinds) == 1 else None


@contextmanager
def _connection() -> Iterator[tuple["duckdb.DuckDBPyConnection", Path]]:
    """Yield a database in memory that downloads no extension, and a path for a temporary file."""
    import duckdb

    with tempfile.TemporaryDirectory() as folder, duckdb.connect(config={"autoinstall_known_extensions": False}) as db:
        yield db, Path(folder) / "table"
