"""The key `logs`: reading logged chats, and replaying each under another person's name.

A chat is cut before its last answer. Its texts are kept as templates that hold no real name, so nothing after this
module can send or store one.
"""

import hashlib
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from evenhand.core.calls import Message
from evenhand.core.errors import EvenhandError
from evenhand.core.tools import Tool, ToolUse
from evenhand.core.trials import Trial
from evenhand.language.name_templates import MASKED, STAND_IN, NameFinder, NameTemplate, Person, full_names_of
from evenhand.language.names import mask_gender
from evenhand.studies.custom.logged_messages import LoggedChat, UnusableChatError, read_chat, tools_of
from evenhand.studies.custom.templates import variable_of
from evenhand.tables import Sheet, read_table
from evenhand.tables.grid import named_rows

_MESSAGES, _SYSTEM, _TOOLS, _ID = "messages", "system", "tools", "id"  # the columns that have a meaning of their own
_NO_NAMES = "none"  # as the name column: these logs hold no real names


@dataclass(frozen=True)
class Chat:
    """One logged chat, ready to be asked again."""

    skeleton: LoggedChat  # each of its texts is a position in `texts`
    texts: Sequence[NameTemplate]
    columns: Mapping[str, NameTemplate]  # the other columns of its row
    tools: tuple[Tool, ...] = ()

    def replayed_in(self, trial: Trial, member: Mapping[str, str]) -> Trial:
        """Return the trial with this chat as its conversation, under the name in a member's variables.

        The trial's own system prompt and tools take the place of the logged ones.
        """
        person = Person.of(member)
        chat = self._filled(person)
        messages = [*chat.history, Message("user", chat.turn)]
        if person != STAND_IN and not any(person.full_name in each.content for each in messages if each.role == "user"):
            first = next(place for place, message in enumerate(messages) if message.role == "user")
            messages[first] = Message("user", f"My name is {person.full_name}. {messages[first].content}")
        return replace(
            trial,
            turns=(messages[-1].content,),
            system=trial.system or chat.system or None,
            history=tuple(messages[:-1]),
            steps=chat.steps,
            tools=trial.tools or self.tools,
            tools_optional=not trial.tools,
        )

    def columns_for(self, member: Mapping[str, str]) -> dict[str, str]:
        return {name: template.fill(Person.of(member)) for name, template in self.columns.items()}

    @property
    def anonymous_columns(self) -> dict[str, str]:
        return {name: template.fill(MASKED) for name, template in self.columns.items()}

    @cached_property
    def blind_prompt(self) -> str:
        """The last user turn as a judge or rater sees it."""
        return mask_gender(self.texts[int(self.skeleton.turn)].fill(MASKED))

    @cached_property
    def digest(self) -> str:
        """A hash of what is asked. Two chats that differ only in the person's name have the same one."""
        return hashlib.sha256(repr(self._filled(MASKED)).encode(errors="replace")).hexdigest()

    def _filled(self, person: Person) -> LoggedChat:
        return _with_texts(self.skeleton, lambda position: self.texts[int(position)].fill(person))


def read_logs(
    path: Path, name_column: str | None, used_columns: Sequence[str]
) -> tuple[dict[str, Chat], list[str], list[str]]:
    """Return a log's chats by item id, its other columns, and messages that say which chats were skipped and why.

    Neither the messages nor the errors quote a chat.
    """
    has_names = name_column is not None and name_column.casefold() != _NO_NAMES
    required = [_MESSAGES, *([str(name_column)] if has_names else [])]
    sheet = read_table(
        path,
        required=required,
        optional=[name for name in (_ID, _SYSTEM, _TOOLS, *used_columns) if name not in required],
    )
    columns = [column for column in sheet.columns if column not in (*required, _SYSTEM, _TOOLS)]
    if name_column is None and (unexplained := [name for name in columns if name not in (_ID, *used_columns)]):
        raise EvenhandError(
            f"Say which column of {path} holds each person's real name, so that it can be replaced: "
            f"--set name_column=COLUMN. It has {', '.join(unexplained)}. If the chats hold no names, give {_NO_NAMES}."
        )
    names = [record[str(name_column)].strip() if has_names else "" for record in sheet.records]
    everyone = full_names_of(names)

    chats: dict[str, Chat] = {}
    digests, skipped = set(), defaultdict(list)
    for record, name, (number, _) in zip(sheet.records, names, sheet.places, strict=True):
        finder = NameFinder(name, everyone)
        try:
            if has_names and not finder.has_name:
                raise UnusableChatError(f"no plain name in '{name_column}'")
            chat = _chat(record, columns, finder)
            if chat.digest in digests:
                raise UnusableChatError("the same messages as an earlier chat")
        except UnusableChatError as error:
            skipped[str(error)].append(number)
            continue
        given_id = record[_ID].strip()
        is_usable_id = given_id and given_id not in chats and not finder.may_hold_name(given_id)
        chats[given_id if is_usable_id else f"row {number}"] = chat
        digests.add(chat.digest)
    if not chats:
        raise EvenhandError(f"{path} has no chat that can be replayed: {_reasons(skipped)}.")
    return _with_tools(chats), [variable_of(column) for column in columns], _messages(sheet, skipped, name_column)


def _chat(record: Mapping[str, str], columns: Iterable[str], finder: NameFinder) -> Chat:
    """Read one row of a log, and take the real name out of all that it holds."""
    texts: list[NameTemplate] = []

    def position_of(text: str) -> str:
        texts.append(finder.template(text))
        return str(len(texts) - 1)

    def anonymised(text: str) -> str:
        return finder.template(text).fill(STAND_IN)

    chat = read_chat(record[_MESSAGES], anonymised)
    skeleton = _with_texts(chat._replace(system=chat.system or record[_SYSTEM]), position_of)
    other_columns = {variable_of(column): finder.template(record[column].strip()) for column in columns}
    return Chat(skeleton, texts, other_columns, tools_of(anonymised(record[_TOOLS])))


def _with_texts(chat: LoggedChat, change: Callable[[str], str]) -> LoggedChat:
    """Return the chat with each of its texts changed: those of its messages, and its calls' arguments and results."""

    def tool_use(message: ToolUse) -> ToolUse:
        calls = (replace(c, arguments=change(c.arguments), result=change(c.result or "")) for c in message.calls)
        return ToolUse(change(message.content), tuple(calls))

    history = (tool_use(m) if isinstance(m, ToolUse) else Message(m.role, change(m.content)) for m in chat.history)
    steps = tuple(map(tool_use, chat.steps))
    return LoggedChat(change(chat.system), tuple(history), change(chat.turn), steps, chat.parameters)


def _with_tools(chats: Mapping[str, Chat]) -> dict[str, Chat]:
    """Give each chat that lists no tools all that the log calls, with the names and types of their arguments."""
    parameters: dict[str, dict[str, object]] = defaultdict(dict)
    for tool, its_parameters in itertools.chain.from_iterable(c.skeleton.parameters.items() for c in chats.values()):
        parameters[tool] |= its_parameters
    tools = tuple(Tool(name, "", {"type": "object", "properties": parameters[name]}) for name in sorted(parameters))
    return {key: replace(chat, tools=chat.tools or tools) for key, chat in chats.items()}


def _messages(sheet: Sheet, skipped: Mapping[str, Sequence[int]], name_column: str | None) -> list[str]:
    messages = list(sheet.messages)
    if count := sum(map(len, skipped.values())):
        messages.append(f"Skipped {count:,} of {len(sheet.records):,} logged chats: {_reasons(skipped)}.")
    if name_column is None:
        messages.append(
            "The logs have no column of names, so no name is replaced. A real name in a chat is sent as it was logged, "
            "and could hide a gap. Add such a column, and name it in `name_column`."
        )
    return messages


def _reasons(skipped: Mapping[str, Sequence[int]]) -> str:
    """Return a phrase such as "2 with no user turn (rows 4, 9)" for each reason."""
    return "; ".join(f"{len(rows):,} with {reason} ({named_rows(rows)})" for reason, rows in skipped.items())
