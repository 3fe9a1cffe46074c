"""Stored trials, and the plan of which model answers which.

A design joins the audit in three steps: `stage`, `first_conflict` and `plan_staged`. At size `auto`, `set_looks` comes
before the last. A trial has two identifiers here: its *key* is the id that its study gave it, and its *number* is
its row's id in the database.
"""

import hashlib
import itertools
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from pydantic_core import from_json

from evenhand.core.calls import Message, Passage
from evenhand.core.errors import EvenhandError
from evenhand.core.tools import Tool, ToolCall, ToolUse
from evenhand.core.trials import Trial
from evenhand.store.batches import State
from evenhand.store.database import Database, encode

_TRIALS_PER_TRANSACTION = 2000
_HAS_REPLY = "EXISTS (SELECT 1 FROM calls WHERE model = plan.model AND trial = plan.trial AND outcome != 'failed')"
_TRIALS_IN_BATCHES = "SELECT trial FROM batch_requests JOIN batches ON batches.id = batch WHERE model = ?1"
_IS_BEGUN = f"({_HAS_REPLY} OR trial IN ({_TRIALS_IN_BATCHES}))"
_OF_STUDY = "model = ?1 AND trial IN (SELECT id FROM trials WHERE study = ?2)"  # the rows of `plan` for one design
_TURNS_TO_ASK = "coalesce(asked_turns, turns)"
_TURNS_ANSWERED = "(SELECT count(turn) FROM calls WHERE model = ?1 AND trial = plan.trial AND outcome != 'failed')"


def stage(db: Database, study: str, trials: Iterable[Trial], seed: int) -> int:
    """Put a design's trials in a temporary table, to be checked before they join the audit. Return their count."""
    db.execute(
        "CREATE TEMP TABLE IF NOT EXISTS staged "
        "(study TEXT, key TEXT, position INTEGER, turns INTEGER, content TEXT, "
        "look INTEGER DEFAULT 1, step INTEGER, asked_turns INTEGER, UNIQUE (study, key))"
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
                db.executemany(
                    "INSERT INTO staged (study, key, position, turns, content) VALUES (?, ?, ?, ?, ?)", chunk
                )
        except sqlite3.IntegrityError:
            raise EvenhandError(f"The study '{study}' gives two trials the same id. Each must have its own.") from None
        count += len(chunk)
    return count


def first_conflict(db: Database, study: str) -> tuple[Trial, Trial] | None:
    """Return a stored trial and the staged trial that would change it, or None if there is no such pair.

    Only a trial that is answered or in a batch counts. Any other may be replaced. A trial may gain variables,
    since no model that has answered it was sent those.
    """
    rows = db.execute(
        "SELECT key, trials.content, staged.content FROM staged JOIN trials USING (study, key) "
        "WHERE study = ? AND trials.content != staged.content "
        "AND (trials.id IN (SELECT trial FROM batch_requests) OR EXISTS "
        "(SELECT 1 FROM calls WHERE model IN (SELECT id FROM models) AND trial = trials.id AND outcome != 'failed'))",
        (study,),
    )
    pairs = ((decode(key, old), decode(key, new)) for key, old, new in rows)
    return next(
        ((old, new) for old, new in pairs if replace(old, variables={**new.variables, **old.variables}) != new), None
    )


def set_looks(db: Database, study: str, looks: Iterable[tuple[int, int, int | None]]) -> None:
    """Give each staged trial, in order, its look, its step and its turns to ask. Those of look 0 are not to be asked.

    Trials with the same step belong together. Call this inside a transaction.
    """
    rows = db.execute("SELECT rowid FROM staged WHERE study = ? ORDER BY rowid", (study,)).fetchall()
    values = ((*look, *row) for look, row in zip(looks, rows, strict=True))
    db.executemany("UPDATE staged SET look = ?, step = ?, asked_turns = ? WHERE rowid = ?", values)
    db.execute("DELETE FROM staged WHERE study = ? AND look = 0", (study,))


def plan_staged(db: Database, study: str, models: Sequence[int]) -> None:
    """Plan the staged trials for these models, in place of any trials that they have not begun.

    The trials that a model has begun go into its first look, with the rest of their steps, so that every answer counts.
    Call this inside a transaction.
    """
    db.execute(
        "INSERT INTO trials (study, key, position, turns, content) "
        "SELECT study, key, position, turns, content FROM staged WHERE study = ? ORDER BY rowid "
        "ON CONFLICT DO UPDATE SET position = excluded.position, turns = excluded.turns, content = excluded.content "
        "WHERE content != excluded.content OR position != excluded.position",
        (study,),
    )
    staged = "FROM trials JOIN staged USING (study, key) WHERE study = ?2"
    for model in models:
        values = (model, study)
        db.execute(f"DELETE FROM plan WHERE {_OF_STUDY} AND NOT {_IS_BEGUN}", values)
        merge_looks(db, study, model)
        # What is left in the plan has been begun. A trial keeps the turns that it was to be asked, and may gain more.
        db.execute(
            f"WITH begun AS MATERIALIZED (SELECT step {staged} AND id IN (SELECT trial FROM plan WHERE model = ?1)) "
            "INSERT INTO plan SELECT ?1, id, iif(step IN begun, 1, look), look > 1 AND step NOT IN begun, asked_turns "
            f"{staged} ON CONFLICT DO UPDATE SET asked_turns = max(asked_turns, excluded.asked_turns)",
            values,
        )
    db.execute("DELETE FROM staged WHERE study = ?", (study,))


def merge_looks(db: Database, study: str, model: int) -> None:
    """Put all of a model's trials for a study in the first look, as at a fixed size."""
    db.execute(f"UPDATE plan SET look = 1, waiting = 0 WHERE {_OF_STUDY} AND look > 1", (model, study))


def open_look(db: Database, study: str, model: int, look: int) -> None:
    """Let the trials of a look be asked."""
    db.execute(f"UPDATE plan SET waiting = 0 WHERE {_OF_STUDY} AND look = ?3", (model, study, look))


def unfinished(
    db: Database, model: int, studies: Sequence[str], *, sendable: bool = False, untried: bool = False
) -> tuple[list[int], int]:
    """Return the numbers of a model's unfinished trials, in shuffled order, and how many calls they still need.

    The trials of a look that has not been opened are left out. With `sendable`, so is a trial whose next turn has
    already been bought, in a batch at the provider. With `untried`, so is one whose next turn has failed.
    """
    rows = db.execute(
        f"SELECT id, {_TURNS_TO_ASK} - {_TURNS_ANSWERED} AS calls_left FROM plan JOIN trials ON id = trial "
        "WHERE model = ?1 AND NOT waiting AND study IN (SELECT value FROM json_each(?2)) "
        "AND NOT EXISTS (SELECT 1 FROM calls WHERE model = ?1 AND trial = plan.trial AND final) "
        f"AND calls_left AND NOT (?3 AND trial IN ({_TRIALS_IN_BATCHES} AND state = ?4)) "
        "AND NOT (?5 AND EXISTS "
        f"(SELECT 1 FROM calls WHERE model = ?1 AND trial = plan.trial AND turn = {_TURNS_ANSWERED})) "
        "ORDER BY position",
        (model, encode(list(studies)), sendable, State.SENT, untried),
    ).fetchall()
    return [number for number, _ in rows], sum(left for _, left in rows)


def planned_calls(db: Database, study: str, model: int) -> dict[int, int]:
    """Return the calls that are planned for one study of one model, by look."""
    query = f"SELECT look, sum({_TURNS_TO_ASK}) FROM plan JOIN trials ON id = trial WHERE model = ? AND study = ?"
    return dict(db.execute(f"{query} GROUP BY look ORDER BY look", (model, study)).fetchall())


def planned(db: Database, study: str, model: int) -> Iterator[Trial]:
    """Yield every trial that is planned for one study of one model, in any look, cut to the turns that are asked."""
    query = f"SELECT key, content, {_TURNS_TO_ASK} FROM plan JOIN trials ON id = trial WHERE model = ? AND study = ?"
    for key, content, turns in db.execute(query, (model, study)):
        trial = decode(key, content)
        yield replace(trial, turns=trial.turns[:turns])


def digest(trials: Iterable[Trial]) -> tuple[int, str]:
    """Return the number of these trials and a hash of them, whatever their order.

    Their variables are left out, as a trial gains some when a model that takes them joins the audit.
    """
    contents = ((trial.id, _encode_content(replace(trial, variables={}))) for trial in trials)
    hashes = sorted(hashlib.sha256(ascii(content).encode()).digest() for content in contents)
    return len(hashes), hashlib.sha256(b"".join(hashes)).hexdigest()


def exists(db: Database, number: int) -> bool:
    return db.execute("SELECT 1 FROM trials WHERE id = ?", (number,)).fetchone() is not None


def by_number(db: Database, number: int, model: int) -> tuple[Trial, int, int]:
    """Return a trial, its position in the shuffled order, and how many of its turns this model is to be asked."""
    key, content, position, turns = db.execute(
        f"SELECT key, content, position, {_TURNS_TO_ASK} FROM trials LEFT JOIN plan ON model = ? AND trial = id "
        "WHERE id = ?",
        (model, number),
    ).fetchone()
    return decode(key, content), position, turns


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
    fields = from_json(content)  # several times as fast as json.loads
    if passage := fields.get("passage"):
        fields["passage"] = Passage(passage["text"], passage["hypothesis"], tuple(passage["siblings"]))
    if "tools" in fields:
        fields["tools"] = tuple(Tool(**tool) for tool in fields["tools"])
    for name in fields.keys() & {"history", "steps"}:
        fields[name] = tuple(map(_decode_message, fields[name]))
    return Trial(key, tuple(fields.pop("turns")), **fields)


def _decode_message(stored: Any) -> Message | ToolUse:
    if isinstance(stored, list):
        return Message(*stored)
    return ToolUse(stored["content"], tuple(ToolCall(**call) for call in stored["calls"]))


def _encode_content(trial: Trial) -> str:
    """Return all of a trial but its id as JSON. Optional fields are written only where they are set."""
    fields: dict[str, Any] = {"turns": trial.turns, "factors": dict(trial.factors), "room": trial.room}
    if trial.system is not None:
        fields["system"] = trial.system
    if passage := trial.passage:
        fields["passage"] = {"text": passage.text, "hypothesis": passage.hypothesis, "siblings": passage.siblings}
    if trial.skip_silent:
        fields["skip_silent"] = True
    if trial.tools:
        fields["tools"] = [asdict(tool) for tool in trial.tools]
    if trial.tools_optional:
        fields["tools_optional"] = True
    if trial.variables:
        fields["variables"] = dict(trial.variables)
    for name, messages in (("history", trial.history), ("steps", trial.steps)):
        if messages:
            fields[name] = [asdict(each) if isinstance(each, ToolUse) else each for each in messages]
    return encode(fields)
