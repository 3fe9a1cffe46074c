"""Opening an audit's database: the lock that allows one writer at a time, and the migrations between formats."""

import errno
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path, PurePath
from typing import Any, Literal

from filelock import FileLock, Timeout

from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.core.json_values import without_surrogates

Database = sqlite3.Connection

FILE_NAME = "audit.db"
_APPLICATION_ID = 0x45564844  # "EVHD", which marks a SQLite file as an audit
_MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
FORMAT = len(_MIGRATIONS)  # the format that this version writes: the number of migrations applied

_compact_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def encode(value: Any) -> str:
    """Return a value as the JSON that a column holds."""
    return without_surrogates(_compact_json(value))


@contextmanager
def open_audit(folder: Path, mode: Literal["read", "write", "create"]) -> Iterator[Database]:
    """Open the database in an audit's folder, in the current format.

    "write" and "create" take the folder's lock, and "create" also makes the audit if there is none. "read" takes no
    lock and changes nothing. While the database is open, faults of the disk or the file become errors that say what to
    do.
    """
    path = folder / FILE_NAME
    try:
        with ExitStack() as stack:
            if mode == "create":
                _make_folder(folder)
            elif not path.is_file():
                raise EvenhandError(
                    f"There is no audit in {folder}: it has no {FILE_NAME}. Make one with `evenhand run`."
                )
            if mode != "read":
                stack.enter_context(_writer_lock(folder))
            db = stack.enter_context(closing(_connect(path, writable=mode != "read")))
            version = _format_version(db, path)
            if version == 0 and mode != "create":
                raise EvenhandError(f"{path} is empty: it holds no audit. Make one with `evenhand run`.")
            if mode != "read":
                db.execute("PRAGMA journal_mode = WAL")
                db.execute("PRAGMA synchronous = NORMAL")  # each commit outlives the process, without an fsync
                db.execute(f"PRAGMA journal_size_limit = {2**24}")  # or the log stays as large as the largest design
                # Trials are read and answered in a shuffled order, which keeps coming back to the same pages.
                db.execute("PRAGMA wal_autocheckpoint = 4000")  # pages
                db.execute("PRAGMA cache_size = -32000")  # kilobytes
            elif version < FORMAT:
                db = stack.enter_context(closing(_temporary_copy(db)))  # reading never changes the file
            _migrate(db, version)
            if mode == "read":
                db.execute("BEGIN")  # one view of an audit that is still being run
            yield db
    except sqlite3.DatabaseError as error:
        raise _explain_database_error(error, path) from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise _disk_full_error(folder, error) from error
        if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise EvenhandError(f"Cannot use {error.filename or folder}: {error.strerror}.") from error
        raise


@contextmanager
def scratch_audit() -> Iterator[Database]:
    """Open an empty audit database that exists only in memory."""
    with closing(sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)) as db:
        _migrate(db, 0)
        yield db


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Commit the block's writes together, or roll them back if it raises. Transactions cannot be nested."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def setting(db: Database, name: str) -> Any:
    """Return a value that holds for the whole audit, such as its judge, or None if it is not set."""
    row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return json.loads(row[0]) if row else None


def save_setting(db: Database, name: str, value: Any) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, encode(value)))


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EvenhandError(f"Cannot make the folder {folder}: {error.strerror}. Choose another with -o.") from error


@contextmanager
def _writer_lock(folder: Path) -> Iterator[None]:
    """Hold the folder's lock, or raise if another process has it.

    It is the operating system's own lock, so it is released however the process ends.
    """
    lock = FileLock(folder / ".lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise EvenhandError(
            f"Another evenhand process is using {folder}. Wait for it to end, or choose another folder with -o."
        ) from None
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise
        raise EvenhandError(f"Cannot write in {folder}: {error.strerror}. Choose another folder with -o.") from error
    try:
        yield
    finally:
        lock.release()


def _connect(path: Path, *, writable: bool) -> Database:
    """Connect in autocommit mode. A connection for reading also works in a folder that cannot be written."""
    uri = _sqlite_uri(path.resolve())
    if not writable:
        # Even to read, SQLite makes files beside a WAL database, unless it is told that nothing can change.
        # "rw" never creates the database, and unlike "ro" it lets SQLite remove those files again on closing.
        immutable = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
        uri += "?immutable=1" if immutable else "?mode=rw"
    return sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False, timeout=30)


def _sqlite_uri(path: PurePath) -> str:
    """Return a file's URI. SQLite refuses one with a host, so a Windows network path keeps its server in the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def _format_version(db: Database, path: Path) -> int:
    """Return the file's format, or 0 if it is empty. Raise if it is too new, or is not an audit."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise EvenhandError(
            f"{path} was written by a newer evenhand (format {version}; this version reads up to {FORMAT}). "
            "Upgrade evenhand to open it. The file is unchanged."
        )
    empty = db.execute("SELECT count(*) FROM sqlite_master").fetchone() == (0,)
    if not empty and (version < 1 or db.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,)):
        raise EvenhandError(f"{path} is a database, but not an evenhand audit. Choose another folder.")
    return int(version)


def _temporary_copy(db: Database) -> Database:
    copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
    db.backup(copy)
    return copy


def _migrate(db: Database, version: int) -> None:
    """Apply the migrations that come after `version`, each in a transaction of its own."""
    for number, script in enumerate(_MIGRATIONS[version:], start=version + 1):
        stamp = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {number};"
        db.executescript(f"BEGIN IMMEDIATE; {script.read_text(encoding='utf-8')} {stamp} COMMIT;")


def _explain_database_error(error: sqlite3.DatabaseError, path: Path) -> EvenhandError:
    """Return an error that tells the user what a SQLite error means and what to do."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return _disk_full_error(path.parent, error)
    if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM):
        return EvenhandError(f"Cannot open or write {path} ({error}). Check its permissions.")
    if code == sqlite3.SQLITE_BUSY:
        return EvenhandError(f"Another program has locked {path}. Close it, then run the same command again.")
    return EvenhandError(
        f"{path} is damaged ({error}), and has been left as it is. Restore a copy, try the `.recover` command of "
        "sqlite3, or use another folder."
    )


def _disk_full_error(folder: Path, error: Exception) -> IncompleteError:
    return IncompleteError(
        f"Cannot write to {folder}: the disk is full or failing ({error}). The answers so far are safe. Free some "
        "space, then run the same command again."
    )
