"""Asking a model through its provider's batch API, in rounds: each round sends the next turn of every trial.

A batch is recorded before it is sent, so that none is ever sent twice.
"""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from evenhand.core.calls import Outcome, Reply, TransientError
from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.core.listener import Listener
from evenhand.core.secrets import scrub
from evenhand.models.batches.service import BatchService, SearchResult
from evenhand.run.batch_ledger import BatchDraft, BatchLedger, CustomId, UnknownRequestError, summarise_replies
from evenhand.run.health import HealthMonitor
from evenhand.store import batches
from evenhand.store.batches import Batch, State
from evenhand.store.database import transaction

LISTING_DELAY = 30.0  # seconds for a batch that the provider has just received to show in its list
_SUBMISSION_OVER = 3600.0  # the age in seconds at which a submission has surely arrived or been lost


class Batcher:
    """Submits and collects one model's batches. It raises IncompleteError while there is something to wait for."""

    def __init__(self, ledger: BatchLedger, service: BatchService, listener: Listener) -> None:
        self._ledger, self._service, self._say = ledger, service, listener.say
        self._db, self._name = ledger.db, ledger.target.label

    async def submit_round(self, studies: Sequence[str]) -> None:
        """Submit the next round. The last one must have been collected."""
        if self._ledger.budget.max_cost is not None and self._ledger.target.max_tokens is None:
            self._say(
                "A batch cannot be stopped partway, so without --max-tokens, --max-cost rests on an estimate of the "
                "answers' length. A model that reasons at length can pass it."
            )
        submitted = 0
        for draft in self._ledger.draft_batches(studies, self._service.max_requests, self._service.max_bytes):
            remote_id = await self._submit(draft)
            self._say(f"{self._name}: submitted batch {remote_id}, of {len(draft.lines):,} requests.")
            submitted += len(draft.lines)
        if submitted:
            raise self._waiting_error(submitted)
        if self._ledger.over_budget:
            raise self._ledger.over_budget

    async def collect(self) -> list[Reply]:
        """Store the results of the batches that have ended. Return the replies, or raise if any batch is running."""
        replies = []
        for batch in self._sent_batches():
            try:
                if remote_id := batch.remote or await self._recover_remote_id(batch):
                    replies += await self._collect_batch(batch, remote_id)
            except TransientError as error:
                raise IncompleteError(f"Cannot check on the batches of {self._name}: {error}.") from None
            except IncompleteError:
                raise
            except EvenhandError as error:
                raise EvenhandError(
                    f"Cannot collect batch {batch.remote or batch.tag} of {self._name}: {error} Use the key and "
                    "address that submitted it. If it is lost for good, --forget-batches gives it up."
                ) from None
        if awaited_count := sum(len(batches.awaited_turns(self._db, batch)) for batch in self._sent_batches()):
            raise self._waiting_error(awaited_count)
        return replies

    def _sent_batches(self) -> list[Batch]:
        return batches.of_model(self._db, self._ledger.model, State.SENT)

    async def _submit(self, draft: BatchDraft) -> str:
        """Record a batch, submit it, and return the provider's id.

        The record is closed if the batch surely did not arrive. If that is uncertain it stays open, and the next run
        looks for the batch.
        """
        batch = batches.record(self._db, self._ledger.model, draft.tag, State.SENT, draft.turns)
        try:
            remote_id = await self._service.submit(draft.tag, draft.lines)
        except EvenhandError:
            batches.close(self._db, batch)
            raise
        except TransientError as error:
            if error.unreachable:
                batches.close(self._db, batch)
                raise IncompleteError(f"The batch of {self._name} was not submitted: {error}.") from None
            raise IncompleteError(
                f"The batch of {self._name} may or may not have been accepted ({error}). The same command finds out "
                "which, and does not submit it twice."
            ) from None
        batches.save_remote_id(self._db, batch, remote_id)
        return remote_id

    async def _recover_remote_id(self, batch: Batch) -> str | None:
        """Look for a batch whose submission was cut short, and return the provider's id if it is found.

        A batch that never arrived is closed, so that its turns can be sent again.
        """

        async def look() -> SearchResult:
            size = len(batches.awaited_turns(self._db, batch))
            return await self._service.find(batch.tag, size, batch.recorded_at, batches.remote_ids(self._db))

        search = await look()
        if search == SearchResult() and time.time() - batch.recorded_at < _SUBMISSION_OVER:
            self._say(
                f"{self._name}: a submission was cut short. Waiting {LISTING_DELAY:g} seconds to see if it arrived."
            )
            await asyncio.sleep(LISTING_DELAY)
            search = await look()
        if search.remote_id:
            batches.save_remote_id(self._db, batch, search.remote_id)
        elif search.unsure:
            self._say(
                f"{self._name}: a submission was cut short, and a batch of its size is running. Whether it is ours "
                "shows when it ends."
            )
        else:
            batches.close(self._db, batch)
        return search.remote_id

    async def _collect_batch(self, batch: Batch, remote_id: str) -> list[Reply]:
        """If a batch has ended, store its results, close it and return the new replies."""
        status = await self._service.status(remote_id)
        state = scrub(status.state)
        if status.results is None:
            self._say(f"{self._name}: batch {remote_id} is still running ({state}).")
            return []
        replies = []
        with transaction(self._db):
            for result in status.results:
                with suppress(UnknownRequestError):
                    custom_id = CustomId.from_result(result)
                    if (
                        custom_id
                        and custom_id.tag == batch.tag
                        and (reply := self._ledger.store(batch, custom_id, result))
                    ):
                        replies.append(reply)
            replies += self._ledger.fail_remaining(batch, f"the batch ended without this result ({state})")
        batches.close(self._db, batch)
        self._say(f"{self._name}: batch {remote_id} has ended. {summarise_replies(replies)}.")
        return replies

    def check_round(self, replies: Sequence[Reply]) -> None:
        """Raise if the round that has just ended shows that another would be wasted."""
        successes = [reply for reply in replies if reply.outcome is not Outcome.FAILED]
        will_differ = self._ledger.mend_format() or any(reply.dropped for reply in replies)
        if replies and not successes and not will_differ:
            raise IncompleteError(
                f"Every request in the batch of {self._name} failed, so no other was submitted. The last said: "
                f"{replies[-1].detail}."
            )
        health = HealthMonitor(self._name, self._ledger.target.max_tokens)
        for reply in successes:
            health.note_reply(reply)

    def _waiting_error(self, requests: int) -> IncompleteError:
        budget_note = f"{self._ledger.over_budget} " if self._ledger.over_budget else ""
        return IncompleteError(
            f"{budget_note}{requests:,} requests to {self._name} are waiting in a batch, which can take up to 24 "
            "hours. Run the same command later to collect them."
        )
