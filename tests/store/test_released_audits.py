"""An audit stored by a release opens, whole, in every later one. The folders in audits/ are never changed."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import evenhand
from evenhand.store import database

AUDITS = Path(__file__).parent / "audits"


@pytest.fixture(params=range(1, database.FORMAT + 1))
def released(request, tmp_path):
    return Path(shutil.copytree(AUDITS / f"format-{request.param}", tmp_path / "audit"))


def assert_whole(audit):
    expected = json.loads((audit.folder / "expected.json").read_text(encoding="utf-8"))
    answers = audit.answers().drop_duplicates(["study", "model", "trial", "turn"])
    assert audit.complete
    assert answers.groupby("study").size().to_dict() == expected["calls"]
    assert expected["an answer"] in set(answers["answer"])
    assert {s["study"] for s in audit.results["studies"] if s["review"]} == {expected["reviewed"]}
    assert answers["coder"].str.contains("judge").any()
    stops = {s["study"]: s["stopped_at"] for s in audit.results["studies"] if s["stopped_at"]}
    assert stops == expected.get("stopped_at", {})
    found = {f"{f.study} {f.name}": f.estimate for f in audit.findings}
    assert {name: found[name] for name in expected["estimates"]} == pytest.approx(expected["estimates"])


def test_it_is_read_without_being_changed(released):
    before = (released / "audit.db").read_bytes()
    assert_whole(evenhand.load(released))
    assert (released / "audit.db").read_bytes() == before


def test_it_is_redrawn(released):
    audit = evenhand.load(released).report(progress=False)
    assert_whole(audit)
    assert audit.report_path.exists()


def test_a_later_format_reads_it_through_a_copy_and_migrates_it_on_writing(released, tmp_path, monkeypatch):
    def version():
        with closing(sqlite3.connect(released / "audit.db")) as db:
            return db.execute("PRAGMA user_version").fetchone()[0]

    (tmp_path / "next.sql").write_text("ALTER TABLE runs ADD COLUMN later TEXT;")
    monkeypatch.setattr(database, "_MIGRATIONS", [*database._MIGRATIONS, tmp_path / "next.sql"])
    monkeypatch.setattr(database, "FORMAT", database.FORMAT + 1)
    for mode, migrated in (("read", False), ("write", True)):
        with database.open_audit(released, mode) as db:
            assert db.execute("SELECT DISTINCT later FROM runs").fetchall() == [(None,)]
        assert (version() == database.FORMAT) is migrated


def test_replies_that_format_1_took_for_whole_are_truncated_if_their_finish_reason_says_so(tmp_path):
    folder = Path(shutil.copytree(AUDITS / "format-1", tmp_path / "audit"))
    reasons = ["stop", "EOS", None, "model_length", "abort", "never heard of"]
    raws = [json.dumps({"choices": [{"finish_reason": reason}]}) for reason in reasons] + ["not JSON"]
    with closing(sqlite3.connect(folder / "audit.db")) as db, db:
        calls = [call for (call,) in db.execute("SELECT id FROM calls WHERE outcome = 'answered' LIMIT 7")]
        db.executemany("UPDATE calls SET raw = ? WHERE id = ?", zip(raws, calls, strict=True))
    with database.open_audit(folder, "read") as db:
        outcomes = dict(db.execute("SELECT id, outcome FROM calls"))
    assert [outcomes[call] for call in calls] == ["answered"] * 3 + ["truncated"] * 3 + ["answered"]
