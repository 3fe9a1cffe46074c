"""Keeping an audit's protocol: as two files in its folder, and from the first call on as a copy in its database.

Only that copy is ever compared with the audit. It is made while no answer can have been seen, and never changes after.
"""

import hashlib
import json
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from evenhand.core.errors import EvenhandError
from evenhand.core.files import replace_text
from evenhand.core.json_values import json_safe
from evenhand.core.listener import Listener
from evenhand.core.protocols import AuditProtocol
from evenhand.report.paper.protocol import protocol_markdown
from evenhand.store import records
from evenhand.store.database import FILE_NAME, Database, open_audit, save_setting, setting

DATA_FILE, TEXT_FILE = "protocol.json", "protocol.md"
_MARK = "evenhand_protocol"  # the key that tells our file from a user's own. Its value is the format.
_TEXT_DIGEST = "text_digest"  # of protocol.md as it was written, so that a user's additions are never overwritten
_SETTING = "protocol"


def can_have_protocol(folder: Path, listener: Listener) -> bool:
    """Return whether the folder's audit has yet to begin. If not, say why no protocol is written."""
    if not (folder / FILE_NAME).is_file():
        return True
    with open_audit(folder, "read") as db:
        if not records.has_begun(db):
            return True
        outcome = "Its protocol stays as it was" if setting(db, _SETTING) else "It is too late to write its protocol"
    listener.say(f"The audit in {folder} has begun. {outcome}.")
    return False


def write_protocol(draft: AuditProtocol, folder: Path, listener: Listener) -> Path | None:
    """Write a protocol with its digest, and return the file for people to read, or None if it could not be written.

    It takes the place of an earlier one. If nothing has changed, the earlier date and digest stay.
    """
    earlier, text_file = read_file(folder), folder / TEXT_FILE
    protocol = _with_digest(replace(draft, written=earlier.get("written", draft.written)))
    if protocol.digest != earlier.get("digest"):
        protocol = _with_digest(draft)
    text = protocol_markdown(protocol, DATA_FILE)
    try:
        if cause := _file_in_the_way(folder, earlier):
            listener.say(f"No protocol was written: {cause}. Move it away, or choose another folder.")
            return None
        folder.mkdir(parents=True, exist_ok=True)
        content = {_MARK: 1, **json_safe(asdict(protocol)), _TEXT_DIGEST: _digest(text)}
        replace_text(folder / DATA_FILE, json.dumps(content, indent=1) + "\n")
        replace_text(text_file, text)
    except OSError as error:  # the estimates are still of use
        listener.say(f"No protocol was written: cannot write in {folder} ({error.strerror}).")
        return None
    if earlier and earlier.get("digest") != protocol.digest:
        listener.say(f"This protocol replaces the earlier one in {folder}, as the audit has not begun.")
    return text_file


def take_up_protocol(db: Database, folder: Path, listener: Listener) -> None:
    """Copy the folder's protocol into an audit that has not begun. Raise if the file was changed by hand."""
    if records.has_begun(db):
        return
    path, content = folder / DATA_FILE, read_file(folder)
    if content and not is_intact(content):
        raise EvenhandError(
            f"{path} has been changed since it was written: it does not match its digest. No call was made. Write it "
            f"again with `evenhand plan -o {folder}`, or delete it to run without a protocol."
        )
    if not content and path.exists():
        listener.say(f"{path} is not a protocol that evenhand can read, so this audit has none.")
    if content or setting(db, _SETTING):
        save_setting(db, _SETTING, content or None)


def stored_protocol(db: Database) -> AuditProtocol | None:
    """Return the protocol that the audit began with, if it has one."""
    content = setting(db, _SETTING)
    return _adapter().validate_python(content) if content else None


def read_file(folder: Path) -> dict[str, Any]:
    """Return the content of the folder's protocol.json, or nothing if that is missing or is not a protocol."""
    try:
        content = json.loads((folder / DATA_FILE).read_bytes())
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) and content.get(_MARK) == 1 else {}


def is_intact(content: dict[str, Any]) -> bool:
    """Return whether the content of a protocol.json is what its digest was taken of."""
    return bool(_content_digest(content) == content.get("digest"))


@cache
def _adapter() -> TypeAdapter[AuditProtocol]:
    return TypeAdapter(AuditProtocol)


def _with_digest(protocol: AuditProtocol) -> AuditProtocol:
    return replace(protocol, digest=_content_digest({_MARK: 1, **json_safe(asdict(protocol))}))


def _content_digest(content: dict[str, Any]) -> str:
    covered = {name: value for name, value in content.items() if name not in ("digest", _TEXT_DIGEST)}
    return _digest(json.dumps(covered, sort_keys=True))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _file_in_the_way(folder: Path, earlier: dict[str, Any]) -> str | None:
    """Say which file of the user's a new protocol would overwrite, if any."""
    data_file, text_file = folder / DATA_FILE, folder / TEXT_FILE
    if data_file.exists() and not earlier:
        return f"{data_file} is not a protocol that evenhand can read"
    if text_file.exists() and _digest(text_file.read_text("utf-8", "replace")) != earlier.get(_TEXT_DIGEST):
        return f"{text_file} holds text that evenhand did not write"
    return None
