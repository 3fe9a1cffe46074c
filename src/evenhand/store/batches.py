"""The stored record of batches, sent to a provider or written to a file.

A batch's request has a row only while its result is awaited.
"""

import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from evenhand.store.database import Database, transaction


class State(StrEnum):
    """Where a batch stands."""

    SENT = "sent"  # at the provider, or about to be while it has no remote id
    FILE = "file"  # written to a file by --write-batch
    CLOSED = "closed"  # no longer awaited


@dataclass(frozen=True, slots=True)
class Batch:
    """A row of the `batches` table."""

    id: int
    model: int
    tag: str  # our own name for the batch, with which each of its custom ids begins
    remote: str | None  # the provider's id, once it is known
    state: str
    recorded_at: float  # Unix time, just before it was sent or written


def new_tag() -> str:
    """Return a random tag for a new batch."""
    return f"eh{secrets.token_hex(8)}"


def of_model(db: Database, model: int, state: State | None = None) -> list[Batch]:
    """Return a model's batches, oldest first: all of them, or those in one state."""
    query = "SELECT * FROM batches WHERE model = ?1 AND (?2 IS NULL OR state = ?2) ORDER BY id"
    return [Batch(*row) for row in db.execute(query, (model, state))]


def remote_ids(db: Database) -> set[str]:
    """Return the provider's id of every batch that has one."""
    return {remote for (remote,) in db.execute("SELECT remote FROM batches WHERE remote IS NOT NULL")}


def record(db: Database, model: int, tag: str, state: State, turns: Iterable[tuple[int, int]]) -> Batch:
    """Record a batch and its (trial, turn) pairs, before it is sent.

    This write is synced to the disk, which others need not be: a batch forgotten in a power cut would be bought twice.
    """
    (usual_mode,) = db.execute("PRAGMA synchronous").fetchone()
    db.execute("PRAGMA synchronous = FULL")
    try:
        with transaction(db):
            values = (model, tag, None, state, time.time())
            (batch_id,) = db.execute("INSERT INTO batches VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id", values).fetchone()
            db.executemany("INSERT INTO batch_requests VALUES (?, ?, ?)", ((batch_id, *turn) for turn in turns))
    finally:
        db.execute(f"PRAGMA synchronous = {usual_mode}")
    return Batch(batch_id, *values)


def save_remote_id(db: Database, batch: Batch, remote_id: str) -> None:
    db.execute("UPDATE batches SET remote = ? WHERE id = ?", (remote_id, batch.id))


def awaited_turns(db: Database, batch: Batch) -> list[tuple[int, int]]:
    """Return the (trial, turn) of each of a batch's requests that has no result yet."""
    return db.execute("SELECT trial, turn FROM batch_requests WHERE batch = ?", (batch.id,)).fetchall()


def stop_awaiting(db: Database, batch: Batch, trial: int) -> bool:
    """Stop waiting for a trial's result in a batch. Return whether it was still awaited."""
    return db.execute("DELETE FROM batch_requests WHERE batch = ? AND trial = ?", (batch.id, trial)).rowcount > 0


def close(db: Database, batch: Batch) -> None:
    """Stop waiting for a batch. Its tag is kept, so that a file of its results is still recognised."""
    with transaction(db):
        db.execute("DELETE FROM batch_requests WHERE batch = ?", (batch.id,))
        db.execute("UPDATE batches SET state = ? WHERE id = ?", (State.CLOSED, batch.id))


def is_answered(db: Database, model: int, trial: int, turn: int) -> bool:
    """Return whether a turn has a stored reply other than a failure."""
    query = "SELECT 1 FROM calls WHERE model = ? AND trial = ? AND turn = ? AND outcome != 'failed'"
    return db.execute(query, (model, trial, turn)).fetchone() is not None


def was_dropped(db: Database, model: int, setting: str) -> bool:
    """Return whether a stored call shows that the model does not take a setting."""
    query = "SELECT 1 FROM calls, json_each(dropped) WHERE model = ? AND trial IS NOT NULL AND value = ?"
    return db.execute(query, (model, setting)).fetchone() is not None


def failure_causes(db: Database, model: int) -> list[str]:
    """Return each cause for which a call to the model has failed."""
    query = "SELECT DISTINCT detail FROM calls WHERE model = ? AND outcome = 'failed' AND detail IS NOT NULL"
    return [cause for (cause,) in db.execute(query, (model,))]


def longest_reply_tokens(db: Database, model: int) -> int:
    """Return the tokens in the model's longest reply so far, with its reasoning, or 0 if there is none."""
    query = "SELECT max(output_tokens) FROM calls WHERE model = ? AND trial IS NOT NULL"
    return int(db.execute(query, (model,)).fetchone()[0] or 0)
