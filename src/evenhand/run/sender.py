"""Getting one model through its tasks: concurrently, at the allowed pace, with retries."""

import asyncio
import inspect
import random
import time
from collections.abc import Iterable
from dataclasses import dataclass

from evenhand.core.calls import Model, Outcome, Reply, Request, TransientError, capabilities_of
from evenhand.core.errors import EvenhandError
from evenhand.core.routes import route_of
from evenhand.core.target import Target
from evenhand.models import check_request_options
from evenhand.run import prices
from evenhand.run.budget import Budget
from evenhand.run.health import HealthMonitor
from evenhand.run.pacing import RateLimiter, Slots, pause
from evenhand.run.tasks import Task
from evenhand.store.calls import Receipt

ATTEMPTS = 8  # for one request; throttled attempts do not count
FIRST_WAIT = 0.1  # seconds, doubled for each attempt
_LONGEST_WAIT = 20.0
_GRACE_SECONDS = 5.0  # seconds for calls in flight to land, after an error that makes their success unlikely


@dataclass(slots=True)
class _Attempts:
    """Counts the failed attempts at one request or, with a model that keeps sessions, at one conversation."""

    made: int = 0
    counted: int = 0  # those that were not throttled
    delivered: int = 0  # of those, the ones that may have reached the model

    def add(self, fault: TransientError) -> None:
        self.made += 1
        self.counted += not fault.throttled
        self.delivered += not (fault.throttled or fault.unreachable)

    def allow_another(self, retries: int | None) -> bool:
        if retries is None:
            return self.counted < ATTEMPTS
        return self.delivered <= retries and self.counted - self.delivered < ATTEMPTS


class Sender:
    """Makes one model's calls, within its limits on concurrency and rate and the run's budget."""

    def __init__(self, target: Target, model: Model, budget: Budget) -> None:
        check_request_options(target, capabilities_of(model))
        self.target, self.model = target, model
        self.calls_done = 0  # calls answered, or no longer needed
        self._budget = budget
        self.local = capabilities_of(model).local
        self.route = route_of(model)
        self._retries = capabilities_of(model).retries
        self._has_tried = asyncio.Event()  # set once the first call has ended, in any way
        self._price = prices.price_for_budget(target, budget, local=self.local)
        self.assumes_price = budget.max_cost is not None and self._price != prices.find_price(target, local=self.local)
        if budget.max_cost is not None and self._price is None:
            raise EvenhandError(
                f"The price of {target.label} is unknown, so --max-cost cannot be kept. Give --input-price and "
                "--output-price (US dollars for a million tokens; for a judge or scorer, under `helpers` in "
                "evenhand.yaml), or use --max-calls."
            )
        self._concurrency = target.concurrency or model.concurrency
        self._slots = Slots(self._concurrency)
        self._request_rate = RateLimiter(target.rpm) if target.rpm else None
        self._token_rate = RateLimiter(target.tpm) if target.tpm else None
        self._health = HealthMonitor(target.label, target.max_tokens)
        # A local model queues its calls and may first be downloaded, so their duration says nothing of a stall.
        self._timeout = None if self.local else target.timeout
        self._stopped = asyncio.Event()
        self._error: Exception | None = None
        self._deadline: asyncio.Timeout | None = None  # when to abandon the calls in flight; normally never

    async def send(self, tasks: Iterable[Task]) -> None:
        """Work through the tasks. An error stops new calls, lets those in flight be stored, and is then raised."""
        # Tasks that wait to retry give up their slot, so a few bad prompts cannot hold up the rest.
        open_tasks = asyncio.Semaphore(4 * self._concurrency + 64)
        try:
            async with asyncio.timeout(None) as self._deadline, asyncio.TaskGroup() as group:
                for task in tasks:
                    await open_tasks.acquire()
                    await self._slots.take()
                    if self._stopped.is_set():
                        self._slots.give_back()
                        break
                    group.create_task(self._run_task(task, open_tasks))
                    if self.route.is_application:  # its calls may act, so a mistake in the set-up must cost only one
                        await self._has_tried.wait()
        except TimeoutError:
            pass
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        finally:
            self._deadline = None
        if self._error:
            raise self._error

    def stop(self, error: Exception | None = None) -> None:
        """Start no more calls. If this is the first stop and has an error, `send` raises that error."""
        if not self._stopped.is_set():
            self._error = error
            self._stopped.set()

    async def _run_task(self, task: Task, open_tasks: asyncio.Semaphore) -> None:
        """Make a task's calls one after another, then give back the slot that `send` took for it."""
        try:
            calls_left, attempts = task.calls_left, _Attempts()
            while calls_left and (receipt := await self._call_with_retries(task, attempts)):
                self._has_tried.set()
                attempts = attempts if self.route.session else _Attempts()
                left_before, calls_left = calls_left, task.record(receipt)
                self.calls_done += 0 if receipt.reply.outcome is Outcome.FAILED else left_before - calls_left
                if receipt.seconds is not None:
                    self._health.note_reply(receipt.reply)
        except EvenhandError as error:
            self.stop(error)
        finally:
            self._has_tried.set()
            self._slots.give_back()
            open_tasks.release()

    async def _call_with_retries(self, task: Task, attempts: _Attempts) -> Receipt | None:
        """Return the reply to a task's next request, retrying after transient errors.

        A session in which a call has failed is not used again: the retry is of the conversation's first turn. The reply
        is a failure if the attempts run out, or if the run stops between them. Return None if the run stopped before
        the first attempt.
        """
        fault: TransientError | None = None
        while True:
            if self._slots.over_limit:
                await self._wait_without_slot(0)
            sent_at = time.monotonic()
            try:
                if receipt := await self._attempt(task.request()):
                    self._slots.note_success()
                    return receipt
                break
            except TransientError as error:
                fault = error
            attempts.add(fault)
            self._note_error(fault, sent_at, first_attempt=attempts.made == 1)
            if not attempts.allow_another(self._retries):
                break
            await self._wait_to_retry(fault, attempts.made)
            if not fault.throttled:  # a throttled request was turned away, and left the session as it was
                task.restart_session()
        return Receipt(Reply(Outcome.FAILED, detail=str(fault))) if fault else None

    async def _attempt(self, request: Request) -> Receipt | None:
        """Call the model once, when the rate limits and the budget allow. Return None if the run has stopped."""
        estimated_tokens = (0.0, 0.0)
        if self._token_rate or self._budget.max_cost is not None:
            estimated_tokens = (prices.input_tokens(request), request.max_tokens or request.room)
        if self._request_rate:
            await self._request_rate.wait(1, self._stopped)
        if self._token_rate:
            await self._token_rate.wait(sum(estimated_tokens), self._stopped)
        if self._stopped.is_set():
            return None
        reserved = await self._budget.reserve(
            self.target.label, self._price.of(*estimated_tokens) if self._price else 0.0
        )
        cost, started = None, time.monotonic()
        try:
            if self._stopped.is_set():
                return None
            async with asyncio.timeout(self._timeout):
                reply = await self._checked_reply(request)
            cost = prices.cost_of(request, reply, self._price)
        except TimeoutError:
            if self.route.streams:  # it may have acted already, so it is not asked again
                cause = f"the stream did not end within {self._timeout} seconds (see --timeout)"
                if not self.calls_done:
                    raise EvenhandError(f"{self.target.model}: {cause}. It must close, or send [DONE].") from None
                return Receipt(Reply(Outcome.FAILED, detail=cause))
            raise TransientError(f"no reply within {self._timeout} seconds (see --timeout)") from None
        finally:
            self._budget.settle(self.target.label, reserved, cost)
        if self._token_rate:
            self._token_rate.correct(sum(prices.tokens_of(request, reply)) - sum(estimated_tokens))
        return Receipt(reply, time.monotonic() - started, cost)

    async def _checked_reply(self, request: Request) -> Reply:
        """Ask the model, and name the fault if its `ask` does not keep to the interface."""
        awaitable = self.model.ask(request)
        if not inspect.isawaitable(awaitable):
            raise EvenhandError(f"`ask` of the model {self.target.label} must be written as `async def ask`.")
        reply = await awaitable
        if not isinstance(reply, Reply):
            fault = f"returned a {type(reply).__name__}"
        elif not isinstance(reply.outcome, Outcome):
            fault = f"gave the outcome {reply.outcome!r}, which is no Outcome"
        else:
            return reply
        raise EvenhandError(
            f"`ask` of the model {self.target.label} {fault}. It must return a Reply, such as "
            "Reply(Outcome.ANSWERED, text)."
        )

    def _note_error(self, fault: TransientError, sent_at: float, *, first_attempt: bool) -> None:
        """Report a transient error to the slots and the health monitor, and stop if the model seems to be down."""
        self._has_tried.set()
        if fault.throttled:
            self._slots.note_throttled(sent_at)
        try:
            self._health.note_error(fault, first_attempt=first_attempt)
        except EvenhandError as error:
            if self._deadline and not self._stopped.is_set():
                self._deadline.reschedule(asyncio.get_running_loop().time() + _GRACE_SECONDS)
            self.stop(error)

    async def _wait_to_retry(self, fault: TransientError, attempts: int) -> None:
        """Wait for as long as the server asked, or else back off exponentially, with jitter."""
        backoff = min(_LONGEST_WAIT, FIRST_WAIT * 2 ** min(attempts - 1, 16)) * random.uniform(0.5, 1)
        if fault.throttled or fault.retry_after is not None:
            # The slot is kept: a server that asks us to wait should not get another request in this one's place.
            await pause(max(fault.retry_after, FIRST_WAIT / 10) if fault.retry_after else backoff, self._stopped)
        else:
            await self._wait_without_slot(backoff)

    async def _wait_without_slot(self, seconds: float) -> None:
        """Give up this task's slot for a while, then queue for one again."""
        self._slots.give_back()
        await pause(seconds, self._stopped)
        await self._slots.take()
