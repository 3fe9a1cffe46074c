"""Reading a study's items, from the file's own rows or from a table, and checking the placeholders against them.

This happens when the trials are designed and not when the file is loaded, so that an audit opens without the table.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evenhand.core.errors import EvenhandError, unknown
from evenhand.studies.custom.checks import check_near_misses
from evenhand.studies.custom.groups import Groups
from evenhand.studies.custom.schema import StudyFile
from evenhand.studies.custom.source import Source
from evenhand.studies.custom.templates import placeholders
from evenhand.tables import MissingColumnError, read_table

_ID_COLUMN = "id"  # optional: without it, the items are numbered from 1
_MAX_MESSAGES = 10

_Row = Mapping[str, str]  # an item's text in each column


@dataclass(frozen=True, slots=True)
class Items:
    """The items to ask. There are none for a file without the key `items`."""

    rows: Mapping[str, _Row]  # by item id; only the columns that a template or a breakdown uses
    messages: Sequence[str] = ()  # for the user, before any call: items skipped, cells left empty


def read_items(file: StudyFile, groups: Groups, source: Source) -> Items:
    """Read and check the items. Any variable that neither the groups nor the factors provide must be their column."""
    other_variables = [*groups.variables, *file.factors]
    if file.items is None:
        _check_columns(file, other_variables, [], source)
        return Items({})
    prompt_columns = [name for name in file.used_variables() if name not in other_variables]
    needed_columns = list(dict.fromkeys([*prompt_columns, *file.breakdown]))
    records, columns, table_messages = _read_records(file, needed_columns, source)
    check_near_misses(file, columns, source)
    _check_columns(file, other_variables, columns, source)
    _check_prompts_use_items(file, prompt_columns, columns, source)

    rows, row_messages = _distinct_rows(records, prompt_columns, needed_columns, source)
    if empty_column := next((name for name in prompt_columns if not any(row[name] for row in rows.values())), None):
        raise source.error(["items"], f"the column '{empty_column}' is empty in every item. Fill it in.")
    messages = [*table_messages, *row_messages]
    if len(messages) > _MAX_MESSAGES:
        messages = [*messages[:_MAX_MESSAGES], f"... and {len(messages) - _MAX_MESSAGES:,} more such."]
    return Items(rows, messages)


def _read_records(
    file: StudyFile, needed_columns: Sequence[str], source: Source
) -> tuple[Sequence[_Row], list[str], Sequence[str]]:
    """Return the items as they are written, the names of their columns, and any messages from reading their table."""
    if isinstance(file.items, list):
        return file.items, list(dict.fromkeys(name for row in file.items for name in row)), []
    if source.folder is None:
        raise EvenhandError(f"The items of '{file.name}' are not stored. To ask more, give the path of its study file.")
    path = source.folder / str(file.items)
    optional = [] if _ID_COLUMN in needed_columns else [_ID_COLUMN]
    try:
        try:
            sheet = read_table(path, required=needed_columns, optional=optional)
        except MissingColumnError:  # read again, so that `_check_columns` can name the placeholder and the columns
            sheet = read_table(path, optional=[*needed_columns, *optional])
    except EvenhandError as error:
        raise source.error(["items"], error) from None
    return sheet.records, sheet.columns, sheet.messages


def _distinct_rows(
    records: Sequence[_Row], prompt_columns: Sequence[str], needed_columns: Sequence[str], source: Source
) -> tuple[dict[str, _Row], list[str]]:
    """Return the rows by item id, and messages about them.

    An item that puts nothing into the prompts, or the same texts as an earlier item, is skipped.
    """
    rows: dict[str, _Row] = {}
    messages = []
    seen_texts = set()
    for index, record in enumerate(records):
        item_id = record.get(_ID_COLUMN, "").strip() or str(index + 1)
        if missing := next((name for name in needed_columns if name not in record), None):
            raise source.error(["items", index], f"this item has no '{missing}'. Add it.")
        row = {name: record[name].replace("\r\n", "\n").strip() for name in needed_columns}
        texts = tuple(row[name] for name in prompt_columns)
        if not any(texts) or texts in seen_texts:
            messages.append(f"Item {item_id} is skipped: it {'repeats an earlier one' if any(texts) else 'is empty'}.")
        elif item_id in rows:
            raise source.error(["items", index], f"two items have the id '{item_id}'. Give each its own.")
        else:
            rows[item_id] = row
            seen_texts.add(texts)
            empty_columns = [name for name in prompt_columns if not row[name]]
            messages += [f"Item {item_id} has no {name}, and is asked without." for name in empty_columns]
    return rows, messages


def _check_columns(file: StudyFile, other_variables: Sequence[str], columns: Sequence[str], source: Source) -> None:
    """Require each placeholder to be either a column or one of the other variables, and each breakdown a column."""
    column_variables = ["_".join(column.lower().split()) for column in columns]  # "Job Title" is job_title
    for key_path, template in file.templates():
        for as_written, name in placeholders(template):
            if name in other_variables and name in column_variables:
                cause = f"{as_written} is a column of the items, and also a group's or a factor's. Rename the column."
                raise source.error(key_path, cause, at_text=as_written)
            if name not in (*other_variables, *columns):
                hint = f"Add a column of that name to the items, or write {{{as_written}}} for the text itself."
                cause = f"{unknown('placeholder', name, [*column_variables, *other_variables])} {hint}"
                raise source.error(key_path, cause, at_text=as_written)
    if missing := next((name for name in file.breakdown if name not in columns), None):
        raise source.error(["breakdown"], unknown("column", missing, column_variables))


def _check_prompts_use_items(
    file: StudyFile, prompt_columns: Sequence[str], columns: Sequence[str], source: Source
) -> None:
    """Require every wording to use a column of the items."""
    for wording in range(len(file.prompts)):
        if not set(prompt_columns) & set(file.used_variables(wording)):
            example = next((column for column in columns if column != _ID_COLUMN), _ID_COLUMN)
            cause = "this prompt uses no column of the items, so every item would read the same. Use one, as in "
            raise source.error(["prompts", wording], f"{cause}{{{example}}}.")
