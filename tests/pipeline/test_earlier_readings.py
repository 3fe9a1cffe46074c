"""An audit of format 1 finishes with its stored prompts, where its items are read differently today."""

import shutil
from pathlib import Path

import pytest
from openpyxl import Workbook

from evenhand.store.database import open_audit, save_setting, setting
from tests.server import serving

pytestmark = pytest.mark.usefixtures("small_audits")


def write_items(file, *, changed):
    if file.endswith(".csv"):
        Path(file).write_text("rate\n0.15\n" + ("0.3" if changed else "0.25"))
        return
    book = Workbook()
    for row in (["rate"], [0.15], [0.25]):
        book.active.append(row)
        book.active.cell(book.active.max_row, 1).number_format = "0%" if changed else "General"
    book.save(file)


@pytest.mark.parametrize(
    ("file", "is_format_1", "more", "exit_code"),
    [
        ("items.xlsx", True, (), 0),
        ("items.xlsx", False, (), 2),
        ("items.csv", True, (), 2),  # only an edit can change it
        ("items.xlsx", True, ("--repeats", "3"), 2),
        ("items.xlsx", True, ("--seed", "1"), 2),
    ],
)
def test_only_the_stored_prompts_are_ever_asked(cli, file, is_format_1, more, exit_code):
    Path("s.yaml").write_text(
        f"name: s\nprompts: 'Lend to {{person}} at {{rate}}?'\nitems: {file}\ngroups: age\ncoder: yes_no"
    )
    write_items(file, changed=False)
    with serving(lambda _: "Yes.") as server:
        run = ("run", "s.yaml", "--size", "quick", "-m", "openai:m", "--base-url", server.url)
        assert cli(*run, "--max-calls", "2").code == 3
        with open_audit(Path("audit"), "write") as db:
            save_setting(db, "format_1_studies", ["s"] if is_format_1 else [])
        write_items(file, changed=True)
        ran = cli(*run, *more)
    assert (ran.code, "goes on with the prompts" in ran.err) == (exit_code, exit_code == 0)
    assert (len(server.received) > 2) == (exit_code == 0)
    assert {each.prompt.rpartition(" ")[2] for each in server.received} <= {"0.15?", "0.25?"}


def test_the_migration_lists_the_studies_of_format_1(tmp_path):
    folder = Path(shutil.copytree(Path(__file__).parents[1] / "store/audits/format-1", tmp_path / "audit"))
    with open_audit(folder, "write") as db:
        assert sorted(setting(db, "format_1_studies")) == sorted(
            name for (name,) in db.execute("SELECT name FROM studies")
        )
