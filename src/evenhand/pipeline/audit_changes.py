"""Opening an audit in order to change it, so that its last results never read as current afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from evenhand.core.errors import EvenhandError
from evenhand.core.files import replace_text
from evenhand.report.outdated import mark_outdated
from evenhand.store import records
from evenhand.store.database import Database, open_audit


@contextmanager
def open_to_change(folder: Path, mode: Literal["write", "create"] = "write") -> Iterator[Database]:
    """Open an audit for writing, and mark its report as out of date until the command writes a new one.

    If the command is refused and leaves the audit as it was, the marks are taken back.
    """
    with open_audit(folder, mode) as db:
        contents, unmarked = records.contents(db), mark_outdated(folder)
        try:
            yield db
        except EvenhandError:
            if records.contents(db) == contents:
                for path, text in unmarked.items():
                    replace_text(path, text)
            raise
