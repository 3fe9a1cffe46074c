"""Batches as files in OpenAI's format, for `vllm run-batch` on a machine that this one cannot reach.

The `BatchLedger` makes the lines and stores the results. Each line's id carries its batch's tag, a random name by
which a result is matched to the batch that it answers.
"""

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.core.files import write_text
from evenhand.core.listener import Listener
from evenhand.models.batches.openai import as_jsonl
from evenhand.models.batches.service import Line
from evenhand.run.batch_ledger import BatchLedger, CustomId, UnknownRequestError, summarise_replies
from evenhand.store import batches
from evenhand.store.batches import State
from evenhand.store.database import transaction

_MAX_FAULTS_SHOWN = 5  # how many bad lines a message names


def write_requests(ledger: BatchLedger, studies: Sequence[str], path: Path, listener: Listener) -> None:
    """Write the next turn of each unfinished trial to a file, which takes the place of any earlier one.

    Having written it, raise IncompleteError, since the results are still to come.
    """
    draft = next(ledger.draft_batches(studies, max_requests=math.inf, max_bytes=math.inf), None)
    if draft is None:
        listener.say(f"There is nothing to ask, so {path} was not written.")
        if ledger.over_budget:
            raise ledger.over_budget
        return
    if _holds_results(path):
        raise EvenhandError(f"{path} holds a batch's results. Give --write-batch another name, so that they are kept.")
    earlier_files = batches.of_model(ledger.db, ledger.model, State.FILE)
    batch = batches.record(ledger.db, ledger.model, draft.tag, State.FILE, draft.turns)
    try:
        write_text(path, as_jsonl(draft.lines))
    except OSError as error:
        batches.close(ledger.db, batch)
        raise EvenhandError(f"Cannot write {path}: {error.strerror}.") from None
    for replaced in earlier_files:
        batches.close(ledger.db, replaced)
    raise IncompleteError(
        f"Wrote {len(draft.lines):,} requests to {path}. Answer them with `vllm run-batch`, then give its output to "
        "the same command as --read-batch FILE."
    )


def read_results(ledger: BatchLedger, path: Path, listener: Listener) -> None:
    """Store a file's results. If any of them answers another audit's request, none is stored."""
    batch_by_tag = {batch.tag: batch for batch in batches.of_model(ledger.db, ledger.model)}
    replies, faults, valid_lines = [], [], 0
    with transaction(ledger.db):
        for number, line in _numbered_lines(path):
            try:
                custom_id, result = _parse_result(line)
            except ValueError as fault:
                faults.append(f"line {number} {fault}")
                continue
            if custom_id.tag not in batch_by_tag:
                raise _foreign_result_error(
                    path, number, f"a batch that this folder did not write for {ledger.target.label}"
                )
            try:
                reply = ledger.store(batch_by_tag[custom_id.tag], custom_id, result)
            except UnknownRequestError:
                raise _foreign_result_error(path, number, "a request with other wording or settings") from None
            valid_lines += 1
            replies += [reply] if reply else []
    fault_summary = "; ".join(faults[:_MAX_FAULTS_SHOWN]) + (
        f"; and {len(faults) - _MAX_FAULTS_SHOWN:,} more" if len(faults) > _MAX_FAULTS_SHOWN else ""
    )
    if not valid_lines:
        raise EvenhandError(f"{path} holds no results: {fault_summary or 'it is empty'}. Give the batch's output file.")
    listener.say(f"{path}: {summarise_replies(replies)}." + (f" Skipped: {fault_summary}." if faults else ""))


def _numbered_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Yield each line of a file that is not blank, with its number."""
    try:
        with path.open("rb") as file:
            yield from ((number, line) for number, line in enumerate(file, start=1) if line.strip())
    except OSError as error:
        raise EvenhandError(f"Cannot read {path}: {error.strerror}.") from None


def _parse_result(line: bytes) -> tuple[CustomId, Line]:
    """Return a line's custom id and content. Raise ValueError with words that follow "line 3" if it is bad."""
    try:
        result = json.loads(line)
    except ValueError:
        raise ValueError("is not valid JSON") from None
    if not isinstance(result, dict) or (custom_id := CustomId.from_result(result)) is None:
        raise ValueError("has no custom_id that evenhand wrote")
    if not (result.get("response") or result.get("error")):
        raise ValueError("is a request, not a result" if "body" in result else "has no response")
    return custom_id, result


def _holds_results(path: Path) -> bool:
    """Return whether a file exists and starts with a result, and so must not be overwritten."""
    if not path.is_file():
        return False
    try:
        return bool(_parse_result(next((line for _, line in _numbered_lines(path)), b"")))
    except ValueError:
        return False


def _foreign_result_error(path: Path, number: int, cause: str) -> EvenhandError:
    return EvenhandError(
        f"{path}, line {number}, answers {cause}. Nothing was stored. Use the folder, model and settings of the "
        "command that wrote the batch."
    )
