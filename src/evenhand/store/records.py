"""The stored record of an audit's studies, models and designs, and of the commands that made it."""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from evenhand.store.database import Database, encode, setting


@dataclass(frozen=True, slots=True)
class StudyRecord:
    """A study as the audit stores it: enough to restore it without the user's files."""

    name: str
    definition: str | None  # the text of a study file, if the study has one
    options: Mapping[str, Any]
    margins: Mapping[str, float]  # only those that the user set
    fixed_settings: Mapping[str, Any]
    seed: int
    bank: str | None  # a hash of the study's own data files


@dataclass(frozen=True, slots=True)
class ModelRecord:
    """An audited model as the audit stores it."""

    id: int
    name: str  # its label in results
    fixed_settings: Mapping[str, Any]
    address: str | None  # its base URL without secrets, if the user gave one


@dataclass(frozen=True, slots=True)
class Schedule:
    """The looks of a design of size `auto`. Which trials each holds is in the table `plan`."""

    digest: str  # of the design's trials, so that the same design keeps the looks that it began with
    looks: int
    opened: int = 1  # the last look whose trials may be asked
    stopped: bool = False  # whether a run has decided to go no further than that look


@dataclass(frozen=True, slots=True)
class FullSize:
    """How large a design is at size `full`."""

    calls: int
    repeats: int | None  # as in `Design`


@dataclass(frozen=True, slots=True)
class DesignRecord:
    """The plan of one study for one model."""

    study: str
    model: int
    size: str | None  # None for answers collected elsewhere
    repeats: int | None
    notes: Mapping[str, Any]  # what the study's design passes on to its analysis
    fingerprint: str | None = None  # of all that decided the trials, so a resumed run need not make them again
    missing_helper_replies: int = 0  # how many helper replies the design lacked
    schedule: Schedule | None = None  # None at a fixed size
    full_size: FullSize | None = None  # None until it is needed


def studies(db: Database) -> dict[str, StudyRecord]:
    """Return the audit's studies by name, in the order in which they were added."""
    rows = db.execute("SELECT name, definition, options, margins, asked, seed, bank FROM studies ORDER BY rowid")
    return {
        name: StudyRecord(
            name, definition, json.loads(options), json.loads(margins), json.loads(fixed_settings), seed, bank
        )
        for name, definition, options, margins, fixed_settings, seed, bank in rows
    }


def begun_studies(db: Database) -> dict[str, StudyRecord]:
    """Return the studies that have replies, by name."""
    return {name: record for name, record in studies(db).items() if has_replies(db, study=name)}


def save_study(db: Database, study: StudyRecord) -> None:
    """Add a study, or update the one of that name. Its fixed settings go in the column `asked`."""
    db.execute(
        "INSERT INTO studies VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) "
        "ON CONFLICT DO UPDATE SET definition = ?2, options = ?3, margins = ?4, asked = ?5, seed = ?6, bank = ?7",
        (
            study.name,
            study.definition,
            *map(encode, (study.options, study.margins, study.fixed_settings)),
            study.seed,
            study.bank,
        ),
    )


def models(db: Database) -> dict[str, ModelRecord]:
    """Return the audit's models by name, in the order in which they were added."""
    rows = db.execute("SELECT id, name, asked, address FROM models ORDER BY id")
    return {
        name: ModelRecord(number, name, json.loads(fixed_settings), address)
        for number, name, fixed_settings, address in rows
    }


def save_model(db: Database, name: str, fixed_settings: Mapping[str, Any], address: str | None) -> int:
    """Add a model, or update the one of that name, and return its id."""
    db.execute(
        "INSERT INTO models (name, asked, address) VALUES (?1, ?2, ?3) "
        "ON CONFLICT DO UPDATE SET asked = ?2, address = ?3",
        (name, encode(fixed_settings), address),
    )
    return models(db)[name].id


def designs(db: Database) -> list[DesignRecord]:
    """Return every design, ordered by study and then by model."""
    rows = db.execute(
        "SELECT study, model, size, repeats, notes, fingerprint, unbuilt, schedule, full_size FROM designs "
        "JOIN studies ON name = study ORDER BY studies.rowid, model"
    )
    return [
        DesignRecord(
            study,
            model,
            size,
            repeats,
            json.loads(notes),
            fingerprint,
            missing_helper_replies,
            schedule and Schedule(**json.loads(schedule)),
            full_size and FullSize(**json.loads(full_size)),
        )
        for study, model, size, repeats, notes, fingerprint, missing_helper_replies, schedule, full_size in rows
    ]


def design_of(db: Database, study: str, model: int) -> DesignRecord | None:
    return next((design for design in designs(db) if (design.study, design.model) == (study, model)), None)


def save_design(db: Database, design: DesignRecord) -> None:
    db.execute(
        "INSERT OR REPLACE INTO designs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            design.study,
            design.model,
            design.size,
            design.repeats,
            encode(design.notes),
            design.fingerprint,
            design.missing_helper_replies,
            design.schedule and encode(asdict(design.schedule)),
            design.full_size and encode(asdict(design.full_size)),
        ),
    )


def has_replies(db: Database, *, study: str | None = None, model: int | None = None, with_text: bool = False) -> bool:
    """Return whether a study or a model has a reply other than a failure, or awaits one from a batch.

    With `with_text`, a reply that ran out of tokens before any answer does not count.
    """
    query = (
        "SELECT 1 FROM calls JOIN trials ON trials.id = trial WHERE outcome != 'failed' "
        "AND (?1 IS NULL OR study = ?1) AND (?2 IS NULL OR model = ?2) "
        "AND NOT (?3 AND outcome = 'truncated' AND text = '') "
        "UNION ALL SELECT 1 FROM batch_requests JOIN batches ON batches.id = batch JOIN trials ON trials.id = trial "
        "WHERE (?1 IS NULL OR study = ?1) AND (?2 IS NULL OR model = ?2) LIMIT 1"
    )
    return db.execute(query, (study, model, with_text)).fetchone() is not None


def has_begun(db: Database) -> bool:
    """Return whether anyone could have seen an answer of this audit: one is or was stored, or a batch has gone out."""
    query = (
        "SELECT 1 FROM calls WHERE trial NOT NULL AND (outcome != 'failed' OR text != '') "
        "UNION ALL SELECT 1 FROM batches LIMIT 1"
    )
    return db.execute(query).fetchone() is not None


def drop_design(db: Database, design: DesignRecord) -> None:
    """Take one model's trials for one study out of the plan. Call this inside a transaction."""
    values = (design.study, design.model)
    db.execute("DELETE FROM plan WHERE model = ?2 AND trial IN (SELECT id FROM trials WHERE study = ?1)", values)
    db.execute("DELETE FROM designs WHERE study = ? AND model = ?", values)


def contents(db: Database) -> tuple[Any, ...]:
    """Return a summary of what results are computed from, to tell whether a command has changed any of it."""
    counted = ("plan", "calls WHERE outcome != 'failed'", "review_labels")
    counts = [db.execute(f"SELECT count(*) FROM {rows}").fetchone() for rows in counted]
    in_use = [(design.study, design.model, design.size, design.repeats) for design in designs(db)]
    settings = [(s.options, s.margins) for s in studies(db).values() if any(s.name == each[0] for each in in_use)]
    return counts, in_use, settings, setting(db, "judge")


def log_run(db: Database, command: str, versions: Mapping[str, str]) -> None:
    """Record that a command starts now, with the versions of the software."""
    db.execute(
        "INSERT INTO runs (started, command, versions) VALUES (?, ?, ?)", (time.time(), command, encode(versions))
    )


def runs(db: Database) -> list[tuple[float, str, dict[str, str]]]:
    """Return each run's start time, command and software versions, oldest first."""
    rows = db.execute("SELECT started, command, versions FROM runs ORDER BY id")
    return [(started, command, json.loads(versions)) for started, command, versions in rows]
