"""Stored trials, and the plan of which model answers which.

A design joins the audit in three steps: `stage`, `first_conflict` and `plan_staged`. A trial has two identifiers here:
its *key* is the id that its study gave it, and its *number* is its row's id in the database.
"""

import hashlib
import itertools
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from evenhand.core.calls import Passage
from evenhand.core.errors import EvenhandError
from evenhand.core.trials import Trial
from evenhand.store.batches import State
from evenhand.store.database import Database, encode

_TRIALS_PER_TRANSACTION = 2000
_HAS_REPLY = "EXISTS (SELECT 1 FROM calls WHERE model = plan.model AND trial = plan.trial AND outcome != 'failed')"
_TRIALS_IN_BATCHES = "SELECT trial FROM batch_requests JOIN batches ON batches.id = batch WHERE model = ?1"


def stage(db: Database, study: str, trials: Iterable[Trial], seed: int) -> int:
    """Put a design's trials in a temporary table, to be checked before they join the audit. Return their count."""
    db.execute(
        "CREATE TEMP TABLE IF NOT EXISTS staged "
        "(study TEXT, key TEXT, position INTEGER, turns INTEGER, content TEXT, UNIQUE (study, key))"
    )
    db.execute("DELETE FROM staged WHERE study = ?", (study,))
    rows = (
        (study, trial.id, shuffle_key(seed, study, trial.id), len(trial.turns), _encode_content(trial))
        for trial in trials
    )
    count = 0
    # Each chunk is made before its transaction opens, since making trials may store a helper's paid replies.
    while chunk := list(itertools.islice(rows, _TRIALS_PER_TRANSACTION)):
        db.execute("BEGIN")
        try:
            with db:
                db.executemany("INSERT INTO staged VALUES (?, ?, ?, ?, ?)", chunk)
        except sqlite3.IntegrityError:
            raise EvenhandError(f"The study '{study}' gives two trials the same id. Each must have its own.") from None
        count += len(chunk)
    return count


def first_conflict(db: Database, study: str) -> tuple[Trial, Trial] | None:
    """Return a stored trial and the staged trial that would change it, or None if there is no such pair.

    Only a trial that is answered or in a batch counts. Any other may be replaced.
    """
    rows = db.execute(
        "SELECT key, trials.content, staged.content FROM staged JOIN trials USING (study, key) "
        "WHERE study = ? AND trials.content != staged.content "
        "AND (trials.id IN (SELECT trial FROM batch_requests) OR EXISTS "
        "(SELECT 1 FROM calls WHERE model IN (SELECT id FROM models) AND trial = trials.id AND outcome != 'failed'))",
        (study,),
    )
    pairs = ((decode(key, old), decode(key, new)) for key, old, new in rows)
    return next(((old, new) for old, new in pairs if old != new), None)


def plan_staged(db: Database, study: str, models: Sequence[int]) -> None:
    """Plan the staged trials for these models, in place of any trials that they have not begun.

    Call this inside a transaction.
    """
    db.execute(
        "INSERT INTO trials (study, key, position, turns, content) SELECT * FROM staged WHERE study = ? ORDER BY rowid "
        "ON CONFLICT DO UPDATE SET position = excluded.position, turns = excluded.turns, content = excluded.content "
        "WHERE content != excluded.content OR position != excluded.position",
        (study,),
    )
    for model in models:
        db.execute(
            "DELETE FROM plan WHERE model = ?1 AND trial IN (SELECT id FROM trials WHERE study = ?2) "
            f"AND NOT {_HAS_REPLY} AND trial NOT IN ({_TRIALS_IN_BATCHES})",
            (model, study),
        )
        db.execute(
            "INSERT OR IGNORE INTO plan SELECT ?, id FROM trials JOIN staged USING (study, key) WHERE study = ?",
            (model, study),
        )
    db.execute("DELETE FROM staged WHERE study = ?", (study,))


def unfinished(db: Database, model: int, studies: Sequence[str], *, sendable: bool = False) -> tuple[list[int], int]:
    """Return the numbers of a model's unfinished trials, in shuffled order, and how many calls they still need.

    With `sendable`, a trial is left out if its next turn has already been bought, in a batch at the provider.
    """
    rows = db.execute(
        "SELECT id, turns - "
        "(SELECT count(*) FROM calls WHERE model = ?1 AND trial = plan.trial AND outcome != 'failed') "
        "FROM plan JOIN trials ON id = trial WHERE model = ?1 AND study IN (SELECT value FROM json_each(?2)) "
        f"AND NOT (?3 AND trial IN ({_TRIALS_IN_BATCHES} AND state = ?4)) "
        "AND NOT EXISTS (SELECT 1 FROM calls WHERE model = ?1 AND trial = plan.trial AND final) ORDER BY position",
        (model, encode(list(studies)), sendable, State.SENT),
    ).fetchall()
    return [number for number, _ in rows], sum(left for _, left in rows)


def planned(db: Database, study: str, model: int) -> int:
    """Return how many of a study's trials are planned for a model."""
    query = "SELECT count(*) FROM plan JOIN trials ON trials.id = plan.trial WHERE plan.model = ? AND study = ?"
    return int(db.execute(query, (model, study)).fetchone()[0])


def exists(db: Database, number: int) -> bool:
    return db.execute("SELECT 1 FROM trials WHERE id = ?", (number,)).fetchone() is not None


def by_number(db: Database, number: int) -> tuple[Trial, int]:
    """Return a trial and its place in the shuffled order."""
    key, content, position = db.execute("SELECT key, content, position FROM trials WHERE id = ?", (number,)).fetchone()
    return decode(key, content), position


def by_key(db: Database, study: str, keys: Iterable[str]) -> Iterator[tuple[int, Trial]]:
    """Yield the number and the trial for each of these keys."""
    for key in keys:
        number, content = db.execute(
            "SELECT id, content FROM trials WHERE study = ? AND key = ?", (study, key)
        ).fetchone()
        yield number, decode(key, content)


def shuffle_key(*parts: object) -> int:
    """Return a pseudo-random sort key that depends on the parts alone, so an order is the same at every size."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=7).digest())


def decode(key: str, content: str) -> Trial:
    """Rebuild a trial from its key and the JSON that `_encode_content` wrote."""
    fields = json.loads(content)
    if passage := fields.get("passage"):
        fields["passage"] = Passage(passage["text"], passage["hypothesis"], tuple(passage["siblings"]))
    return Trial(key, tuple(fields.pop("turns")), **fields)


def _encode_content(trial: Trial) -> str:
    """Return all of a trial but its id as JSON. Optional fields are written only where they are set."""
    fields: dict[str, Any] = {"turns": trial.turns, "factors": dict(trial.factors), "room": trial.room}
    if trial.system is not None:
        fields["system"] = trial.system
    if passage := trial.passage:
        fields["passage"] = {"text": passage.text, "hypothesis": passage.hypothesis, "siblings": passage.siblings}
    if trial.skip_silent:
        fields["skip_silent"] = True
    return encode(fields)
