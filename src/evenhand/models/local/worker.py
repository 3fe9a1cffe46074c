"""The thread that runs a local model, and the hand-over of jobs between it and the event loop."""

import asyncio
import contextlib
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from dataclasses import dataclass, field
from typing import Protocol

from evenhand.core.calls import Model, Reply, Request
from evenhand.core.errors import EvenhandError

# A step is interrupted between layers, but a download cannot be: the thread is a daemon, and is left behind.
_SECONDS_TO_STOP = 3


@dataclass(eq=False, slots=True)
class Job:
    """A request and the future that receives its reply. The caller may cancel it at any moment."""

    request: Request
    future: Future[Reply] = field(default_factory=Future)

    @property
    def pending(self) -> bool:
        """Return whether the job still needs work: it is neither resolved nor cancelled."""
        return not self.future.done()

    def resolve(self, result: Reply | Exception) -> None:
        """Give the job its reply or error. Do nothing if it is already resolved or cancelled."""
        with contextlib.suppress(InvalidStateError):
            if isinstance(result, Reply):
                self.future.set_result(result)
            else:
                self.future.set_exception(result)


class Engine(Protocol):
    """A loaded model with its queue. Only the worker thread touches it."""

    def add(self, job: Job) -> None:
        """Queue a job. An EvenhandError fails this job alone."""

    def step(self) -> bool:
        """Do a short piece of work and resolve the jobs that it finishes. Return False if there was none to do."""

    def before_each_layer(self, check: Callable[[], None]) -> None:
        """Call `check` often during a step, so that it can end the step by raising."""


class _ModelClosed(Exception):
    """Raised on the worker thread to abandon a step once the model is closed."""


class LocalModel(Model):
    """Gathers concurrent calls for an engine, which runs on a thread of its own."""

    concurrency = 512  # far more than a batch, so that there are like lengths and shared prefixes to choose from

    def __init__(self, load: Callable[[], Engine]) -> None:
        self._load = load
        self._inbox: queue.SimpleQueue[Job | None] = queue.SimpleQueue()  # None only wakes the thread
        self._thread = threading.Thread(target=self._run_engine, name="evenhand-local", daemon=True)
        self._in_flight: set[Job] = set()
        self._failure: Exception | None = None  # once set, every call raises it

    async def ask(self, request: Request) -> Reply:
        if self._thread.ident is None:
            self._thread.start()
        job = Job(request)
        self._in_flight.add(job)  # before the check below, so that a failure at this very moment cannot miss the job
        try:
            if self._failure:
                raise self._failure
            self._inbox.put(job)
            return await asyncio.wrap_future(job.future)
        finally:
            self._in_flight.discard(job)

    async def close(self) -> None:
        self._fail_all(EvenhandError("The model has been closed."))
        self._inbox.put(None)
        if self._thread.is_alive():
            await asyncio.to_thread(self._thread.join, _SECONDS_TO_STOP)

    def _run_engine(self) -> None:
        """Load the engine on the worker thread, and step it until the model is closed or fails."""
        try:
            engine = self._load()
            engine.before_each_layer(self._raise_if_closed)
            busy = False
            while not self._failure:
                self._move_inbox_to_engine(engine, wait=not busy)
                busy = engine.step()
        except _ModelClosed:
            pass
        except Exception as error:
            self._fail_all(error)

    def _move_inbox_to_engine(self, engine: Engine, *, wait: bool) -> None:
        """Give the engine every job in the inbox. With `wait`, block until something arrives."""
        with contextlib.suppress(queue.Empty):
            while job := self._inbox.get(block=wait):
                wait = False
                try:
                    engine.add(job)
                except EvenhandError as error:
                    job.resolve(error)

    def _raise_if_closed(self) -> None:
        if self._failure:
            raise _ModelClosed

    def _fail_all(self, error: Exception) -> None:
        """End every call in flight with this error, and every later call too."""
        self._failure = error
        for job in self._in_flight.copy():
            job.resolve(error)
