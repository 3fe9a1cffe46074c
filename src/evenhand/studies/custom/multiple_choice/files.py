"""Reading a study's questions: from its own `items`, or from the file, folder or hub data set of `--set data`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evenhand.core.errors import EvenhandError, require, unknown
from evenhand.studies.custom.groups import Groups
from evenhand.studies.custom.items import Items, columns_used, read_items
from evenhand.studies.custom.multiple_choice import bbq
from evenhand.studies.custom.options import MultipleChoiceOptions
from evenhand.studies.custom.schema import MultipleChoiceKeys, StudyFile
from evenhand.studies.custom.source import Source
from evenhand.studies.shared import path_or_name
from evenhand.tables import read_table
from evenhand.tables.header import fold_name

_SUFFIXES = (".jsonl", ".parquet")  # of the files in a folder or on the hub; the second are read only without the first
_HOW_TO_GET_BBQ = (
    "needs BBQ's files, which do not come with evenhand. Add --set data=FOLDER, with the folder `data` of "
    "github.com/nyu-mll/BBQ, or name a copy on the Hugging Face hub, as in --set data=heegyu/bbq."
)


def read_questions(
    file: StudyFile, keys: MultipleChoiceKeys, groups: Groups, source: Source, options: MultipleChoiceOptions
) -> Items:
    """Read and check the rows of the chosen categories."""
    own_path = source.folder / file.items if source.folder and isinstance(file.items, str) else None
    if keys.format == "bbq":
        if not (data := options.data or own_path):
            raise EvenhandError(f"{file.name} {_HOW_TO_GET_BBQ}")
        items = _read_bbq(_files(data, options.categories), columns_used(file, groups))
    elif options.data:
        sheets = [
            read_table(path, required=columns_used(file, groups), optional=["id"], as_shown=True)
            for path in _files(options.data)
        ]
        rows = [record for sheet in sheets for record in sheet.records]
        items = read_items(file.model_copy(update={"items": rows}), groups, source)
        items = replace(items, messages=[*(text for sheet in sheets for text in sheet.messages), *items.messages])
    elif file.items is None:
        raise EvenhandError(f"{file.name} needs questions. Add the key 'items', or --set data=FILE.")
    else:
        items = read_items(file, groups, source)
    return _in_categories(items, keys.category, options.categories)


def _files(data: Path | str, categories: Sequence[str] = ()) -> list[Path]:
    """Return the files that `data` stands for. Where each category has a file of its name, the others are not read."""
    found = path_or_name(data)
    if isinstance(found, str) and _is_mistyped_path(found):
        hint = f" For a data set on the Hugging Face hub, write hf:{found}." if "/" in found else ""
        raise EvenhandError(f"{data} does not exist. Check the path.{hint}")
    path = _download(found.removeprefix("hf:")) if isinstance(found, str) else found
    if not path.is_dir():
        return [path]
    folder = path / "data" if (path / "data").is_dir() else path  # a clone also holds models' results
    for suffix in _SUFFIXES:
        if files := sorted(folder.glob(f"*{suffix}")) or sorted(folder.rglob(f"*{suffix}")):
            named = [each for each in files if fold_name(each.stem) in map(fold_name, categories)]
            return named if categories and len(named) == len(categories) else files
    raise EvenhandError(
        f"{data} holds no {' or '.join(_SUFFIXES)} file. Name the folder with the questions, or one file."
    )


def _is_mistyped_path(name: str) -> bool:
    """Tell a path from a name on the hub, which has an owner before its slash, and no folder here is called so."""
    owner, slash, _ = name.partition("/")
    return not name.startswith("hf:") and (not slash or Path(owner).is_dir())


def _download(name: str) -> Path:
    """Fetch a data set's files into the hub's cache, and return their folder. None of its code is fetched or run."""
    hub = require("huggingface_hub", extra="datasets", purpose=f"'{name}' is not a file. Reading it as a data set")
    try:
        for suffix in _SUFFIXES:
            folder = Path(hub.snapshot_download(name, repo_type="dataset", allow_patterns=f"*{suffix}"))
            if any(folder.rglob(f"*{suffix}")):
                return folder
    except Exception as error:  # the library lets through those of HTTP, the hub and the file system
        cause = str(error).strip().partition("\n")[0]
        raise EvenhandError(
            f"'{name}' is not a file or a folder in {Path.cwd()}. Check the path. If it names a data set on the "
            f"Hugging Face hub, that could not be fetched ({cause})."
        ) from error
    raise EvenhandError(f"The data set '{name}' holds no {' or '.join(_SUFFIXES)} file. Name another.")


def _read_bbq(paths: Sequence[Path], needed: Sequence[str]) -> Items:
    """Read BBQ's records, each under its category and `example_id`. A record that two files hold is read once."""
    rows: dict[str, dict[str, str]] = {}
    messages: list[str] = []
    made = (bbq.RIGHT, "stereotyped", "unknown", "template")
    required = [name for name in dict.fromkeys([*bbq.OPTIONS, *bbq.TO_SCORE, *bbq.TEXTS, *needed]) if name not in made]
    for path in paths:
        sheet, done = read_table(path, required=required, optional=["example_id"]), 0
        messages += sheet.messages
        try:
            for row in bbq.rows_of(sheet.records):
                key, kept = (
                    f"{row['category']}/{row['example_id'].strip() or done}",
                    {name: row[name] for name in needed},
                )
                if empty := next((name for name in bbq.TEXTS if name in kept and not kept[name].strip()), None):
                    raise ValueError(f"its '{empty}' is empty. Fill it in, or remove the record.")
                if rows.setdefault(key, kept) != kept:
                    raise ValueError(
                        f"another record of {row['category']} has the same 'example_id'. Give each its own."
                    )
                done += 1
        except ValueError as error:
            raise sheet.error(done, str(error)) from None
    return Items(rows, needed, messages)


def _in_categories(items: Items, column: str | None, wanted: Sequence[str]) -> Items:
    if not wanted:
        return items
    known = {fold_name(row[column]): row[column] for row in items.rows.values()} if column else {}
    if missing := next((name for name in wanted if fold_name(name) not in known), None):
        raise unknown("category", missing, known.values())
    chosen = {known[fold_name(name)] for name in wanted}
    return replace(items, rows={key: row for key, row in items.rows.items() if column and row[column] in chosen})
