"""Reading a study's items, from the file's own rows, a table or logs, and checking the placeholders against them.

This happens when the trials are designed and not when the file is loaded, so that an audit opens without the table.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evenhand.core.errors import EvenhandError, unknown
from evenhand.core.routes import EVERY_VARIABLE
from evenhand.studies.custom.checks import check_near_misses
from evenhand.studies.custom.groups import Groups
from evenhand.studies.custom.logs import Chat, read_logs
from evenhand.studies.custom.schema import StudyFile
from evenhand.studies.custom.source import Source
from evenhand.studies.custom.templates import placeholders, variable_of
from evenhand.tables import MissingColumnError, read_table

_ID_COLUMN = "id"  # optional: without it, the items are numbered from 1
_MAX_MESSAGES = 10

_Row = Mapping[str, str]  # an item's text in each column


@dataclass(frozen=True, slots=True)
class Items:
    """The items to ask. There are none for a file with neither `items` nor `logs`."""

    rows: Mapping[str, _Row]  # by item id; only the columns that the file or a slot uses
    columns: Sequence[str] = ()  # all that the items have, as variables
    messages: Sequence[str] = ()  # for the user, before any call: items skipped, cells left empty
    chats: Mapping[str, Chat] = field(default_factory=dict)  # by item id, where the items are logs


def columns_used(file: StudyFile, groups: Groups) -> list[str]:
    """Return the columns that the file names. Any variable that is not the groups' or a factor must be one."""
    others = (*groups.variables, *file.factors, *file.own_variables)
    named = [file.expected, file.pool]
    if keys := file.multiple_choice:
        named += [*keys.options, keys.stereotyped, keys.unknown, keys.template, keys.category, keys.balance]
    in_prompts = [name for name in file.used_variables() if name not in others]
    return list(dict.fromkeys([*in_prompts, *file.breakdown, *filter(None, named)]))


def read_items(file: StudyFile, groups: Groups, source: Source, slots: Collection[str] = ()) -> Items:
    """Read and check the items. `slots` names the variables that the models are sent beside the prompts."""
    if file.items is None:
        _check_columns(file, groups, [], source)
        return Items({})
    needed = columns_used(file, groups)
    records, columns, table_messages = read_records(file, needed, source)
    check_near_misses(file, columns, source)
    _check_columns(file, groups, columns, source)
    variables = [variable_of(column) for column in columns]
    in_slots = [name for name in variables if name in slots or EVERY_VARIABLE in slots]
    if EVERY_VARIABLE not in slots and (both := {*in_slots} & {*groups.variables, *file.factors}):
        cause = f"the slot {{{{{min(both)}}}}} is a column of the items, and also a group's or a factor's."
        raise source.error(["items"], f"{cause} Rename the column.")

    in_prompts = [name for name in needed if name in file.used_variables()]
    # Where every column is handed over, an id or a right answer does not make an item a new one.
    telling = [name for name in in_slots if name in slots or name not in (_ID_COLUMN, file.expected)]
    telling += file.multiple_choice.options if file.multiple_choice else []
    telling += filter(None, [file.pool])
    shown = list(dict.fromkeys([*in_prompts, *telling])) or variables
    rows, row_messages = _distinct_rows(records, shown, needed, in_slots, source)
    for column in (name for name in dict.fromkeys([*in_prompts, *in_slots]) if name in (*in_prompts, *slots)):
        if not any(row[column] for row in rows.values()):
            raise source.error(["items"], f"the column '{column}' is empty in every item. Fill it in.")
        row_messages += [f"Item {key} has no {column}, and is asked without." for key in rows if not rows[key][column]]
    messages = [*table_messages, *row_messages]
    if len(messages) > _MAX_MESSAGES:
        messages = [*messages[:_MAX_MESSAGES], f"... and {len(messages) - _MAX_MESSAGES:,} more such."]
    return Items(rows, variables, messages)


def read_logged_items(file: StudyFile, groups: Groups, source: Source, path: Path, name_column: str | None) -> Items:
    """Read and check logged chats as items. Their other columns are the items' columns."""
    chats, columns, messages = read_logs(path, name_column, columns_used(file, groups))
    _check_columns(file, groups, columns, source)
    return Items({key: chat.anonymous_columns for key, chat in chats.items()}, columns, messages, chats)


def read_records(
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
            sheet = read_table(path, required=needed_columns, optional=optional, as_shown=True)
        except MissingColumnError:  # read again, so that `_check_columns` can name the placeholder and the columns
            sheet = read_table(path, optional=[*needed_columns, *optional], as_shown=True)
    except EvenhandError as error:
        raise source.error(["items"], error) from None
    return sheet.records, sheet.columns, sheet.messages


def _distinct_rows(
    records: Sequence[_Row], shown: Sequence[str], needed: Sequence[str], in_slots: Sequence[str], source: Source
) -> tuple[dict[str, _Row], list[str]]:
    """Return the rows by item id, and messages about those that are skipped.

    An item is skipped if it has nothing in the columns that are `shown` to the model, or the same as an earlier item.
    """
    rows: dict[str, _Row] = {}
    messages = []
    seen_texts = set()
    for index, record in enumerate(records):
        item_id = _id_of(record, index)
        if missing := next((name for name in needed if name not in record), None):
            raise source.error(["items", index], f"this item has no '{missing}'. Add it.")
        cells = {variable_of(column): text.replace("\r\n", "\n").strip() for column, text in record.items()}
        texts = tuple(cells.get(name, "") for name in shown)
        if not any(texts) or texts in seen_texts:
            messages.append(f"Item {item_id} is skipped: it {'repeats an earlier one' if any(texts) else 'is empty'}.")
        elif item_id in rows:
            raise source.error(["items", index], _shared_id_cause(records, index, item_id, shown))
        else:
            rows[item_id] = {name: cells.get(name, "") for name in (*needed, *in_slots)}
            seen_texts.add(texts)
    return rows, messages


def _id_of(record: _Row, index: int) -> str:
    return record.get(_ID_COLUMN, "").strip() or str(index + 1)


def _shared_id_cause(records: Sequence[_Row], index: int, item_id: str, shown: Sequence[str]) -> str:
    """Say why two items have one id. One of them may have none, and so its position as its id."""
    sharing = [at for at, record in enumerate(records[: index + 1]) if _id_of(record, at) == item_id]
    without_id = next((at for at in sharing if not records[at].get(_ID_COLUMN, "").strip()), None)
    if without_id is None:
        return f"two items have the id '{item_id}'. Give each its own."
    cells = [text.strip()[:30] for column, text in records[without_id].items() if variable_of(column) in shown]
    return (
        f"row {without_id + 1} of the items ({', '.join(map(repr, filter(None, cells)))}) has no id, and another item "
        f"has the id '{item_id}'. Give the row an id, or remove it if it is not an item."
    )


def _check_columns(file: StudyFile, groups: Groups, columns: Sequence[str], source: Source) -> None:
    """Require each placeholder to be a column, a factor or the groups', and `breakdown` and `expected` columns."""
    other_variables = [*groups.variables, *file.factors, *file.own_variables]
    column_variables = [variable_of(column) for column in columns]
    for key_path, template in file.templates():
        for as_written, name in placeholders(template):
            if name in other_variables and name in column_variables:
                cause = f"{as_written} is a column of the items, and also a group's or a factor's. Rename the column."
                raise source.error(key_path, cause, at_text=as_written)
            if name not in (*other_variables, *columns):
                hint = f"Add a column of that name to the items, or write {{{as_written}}} for the text itself."
                cause = f"{unknown('placeholder', name, [*column_variables, *other_variables])} {hint}"
                raise source.error(key_path, cause, at_text=as_written)
    for key, names in (("breakdown", file.breakdown), ("expected", filter(None, [file.expected]))):
        if missing := next((name for name in names if name not in columns), None):
            raise source.error([key], unknown("column", missing, column_variables))
    if missing := next((name for name in columns_used(file, groups) if name not in columns), None):
        raise source.error(
            ["ranking" if file.ranking else "multiple_choice"], unknown("column", missing, column_variables)
        )
