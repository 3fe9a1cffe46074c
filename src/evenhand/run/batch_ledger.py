"""Turning one model's next turns into the lines of a batch, and a batch's results into stored replies.

Batches at a provider (`batch_rounds.py`) and batches in files (`batch_files.py`) both go through this.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from evenhand.core.calls import Outcome, Reply, Request
from evenhand.core.errors import IncompleteError
from evenhand.core.target import Target
from evenhand.models.batches.service import BatchFormat, Line
from evenhand.models.rejections import rejected_setting
from evenhand.run import prices
from evenhand.run.budget import Budget
from evenhand.run.tasks import Dialogue, dialogues
from evenhand.store import batches, calls, records, trials
from evenhand.store.batches import Batch
from evenhand.store.database import Database

_CUSTOM_ID = re.compile(r"(eh[0-9a-f]+)-(\d{1,12})-(\d{1,6})-([0-9a-f]+)")  # tag-trial-turn-digest
_DROPPABLE = ("temperature",)  # the settings that are left out once the model has rejected them


class CustomId(NamedTuple):
    """The id that a request carries in a batch, and that comes back on its result."""

    tag: str  # the batch's
    trial: int  # its number in the store
    turn: int
    digest: str  # of the request, so that a result for other wording or settings is recognised

    @classmethod
    def from_result(cls, result: Line) -> Self | None:
        """Parse a result's custom id. Return None if evenhand did not write it."""
        match = _CUSTOM_ID.fullmatch(str(result.get("custom_id")))
        return cls(match[1], int(match[2]), int(match[3]), match[4]) if match else None

    def __str__(self) -> str:
        return "-".join(map(str, self))


@dataclass(frozen=True, slots=True)
class BatchDraft:
    """The requests that will go as one batch, before it is recorded or sent."""

    tag: str
    turns: list[tuple[int, int]]  # the (trial, turn) of each line
    lines: list[Line]


class UnknownRequestError(Exception):
    """A result answers a request that this audit would not send."""


class BatchLedger:
    """Drafts one model's batches within the budget, and checks and stores their results."""

    def __init__(self, db: Database, target: Target, batch_format: BatchFormat, budget: Budget) -> None:
        self.db, self.target, self.budget = db, target, budget
        self.model = records.models(db)[target.label].id
        self.over_budget: IncompleteError | None = None  # why `draft_batches` left some turns out
        self._format = batch_format
        self.mend_format()
        list_price = prices.price_for_budget(target, budget)
        self._price = list_price and prices.Price(
            list_price.input * prices.BATCH_PRICE_SHARE, list_price.output * prices.BATCH_PRICE_SHARE
        )

    def mend_format(self) -> bool:
        """Take up the form of request that the stored errors ask for, and return whether it is a new one."""
        before, self._format = self._format, self._format.mended(batches.failure_causes(self.db, self.model))
        return self._format != before

    def draft_batches(self, studies: Sequence[str], max_requests: float, max_bytes: float) -> Iterator[BatchDraft]:
        """Yield batches, each within these limits, that hold the next turn of every unfinished trial.

        If the budget runs out, the remaining turns are left out and `over_budget` is set.
        """
        dropped = _DROPPABLE if batches.was_dropped(self.db, self.model, "temperature") else ()
        longest_reply = batches.longest_reply_tokens(self.db, self.model)
        numbers, _ = trials.unfinished(self.db, self.model, studies, sendable=True)
        draft, draft_bytes = BatchDraft(batches.new_tag(), [], []), 0
        for dialogue in dialogues(self.db, self.target, self.model, numbers):
            request = dialogue.request()
            tokens = (prices.input_tokens(request), request.max_tokens or max(request.room, longest_reply))
            try:
                self.budget.commit_to_batch(self._price.of(*tokens) if self._price else 0.0)
            except IncompleteError as error:
                self.over_budget = error
                break
            custom_id = CustomId(draft.tag, dialogue.number, dialogue.turn, self._digest(request, dropped))
            line = self._format.line(str(custom_id), _without_dropped(request, dropped))
            line_bytes = len(json.dumps(line)) + 2
            if draft.lines and (len(draft.lines) >= max_requests or draft_bytes + line_bytes > max_bytes):
                yield draft
                draft, draft_bytes = BatchDraft(batches.new_tag(), [], []), 0
                line["custom_id"] = str(custom_id._replace(tag=draft.tag))
            draft.turns.append((custom_id.trial, custom_id.turn))
            draft.lines.append(line)
            draft_bytes += line_bytes
        if draft.lines:
            yield draft

    def store(self, batch: Batch, custom_id: CustomId, result: Line) -> Reply | None:
        """Store a result and return its reply.

        Return None, and store nothing, if its turn is already answered or it repeats a known failure. Raise
        UnknownRequestError if it does not match the request that this audit would send for that turn.
        """
        was_awaited = batches.stop_awaiting(self.db, batch, custom_id.trial)
        if batches.is_answered(self.db, self.model, custom_id.trial, custom_id.turn):
            return None
        if not trials.exists(self.db, custom_id.trial):
            raise UnknownRequestError
        dialogue = Dialogue(self.db, self.target, self.model, custom_id.trial)
        if dialogue.turn != custom_id.turn or not dialogue.calls_left:
            raise UnknownRequestError
        request = dialogue.request()
        # The digest shows whether the request was sent with all its settings, or without the droppable ones.
        dropped = next((names for names in ((), _DROPPABLE) if self._digest(request, names) == custom_id.digest), None)
        if dropped is None and dialogue.has_open_steps and not was_awaited:
            return None  # an earlier step of this turn, which is stored already
        if dropped is None:
            raise UnknownRequestError
        reply = self._format.read(result, request)
        if reply.outcome is Outcome.FAILED:
            if not was_awaited:
                return None
            dropped = _DROPPABLE if rejected_setting(reply.detail or "", _DROPPABLE) else ()
        dropped = dropped if request.temperature is not None else ()
        reply = replace(reply, settings=self._format.settings(_without_dropped(request, dropped)), dropped=dropped)
        dialogue.record(calls.Receipt(reply, cost=prices.cost_of(request, reply, self._price)))
        return reply

    def fail_remaining(self, batch: Batch, detail: str) -> list[Reply]:
        """Store and return a failure for each request that a finished batch gave no result for."""
        failed = []
        for trial, turn in batches.awaited_turns(self.db, batch):
            batches.stop_awaiting(self.db, batch, trial)
            if not batches.is_answered(self.db, self.model, trial, turn):
                failed.append(Reply(Outcome.FAILED, detail=detail))
                calls.save_turn(self.db, self.model, trial, turn, calls.Receipt(failed[-1]), final=False)
        return failed

    def _digest(self, request: Request, dropped: Sequence[str]) -> str:
        """Return a short hash of the model, its extra fields, the request and the settings left out of it."""
        description = f"{self.target.model} {calls.request_text(request)} {list(dropped)}"
        description += json.dumps(self.target.extra, sort_keys=True) if self.target.extra else ""
        return hashlib.sha256(description.encode()).hexdigest()[:12]


def summarise_replies(replies: Sequence[Reply]) -> str:
    """Say in a few words how many replies were stored, and how many requests failed."""
    failures = [reply.detail for reply in replies if reply.outcome is Outcome.FAILED]
    failed = f", and {len(failures):,} requests failed (the last said: {failures[-1]})" if failures else ""
    return f"{len(replies) - len(failures):,} new replies are stored{failed}"


def _without_dropped(request: Request, dropped: Sequence[str]) -> Request:
    return replace(request, temperature=None) if dropped else request
