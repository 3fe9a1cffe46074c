"""Running senders from synchronous code, whether in a script or inside a notebook's event loop.

A sender (sender.py) makes one model's calls. A task (tasks.py) is a series of calls that must be made in order, such as
the turns of one trial. It is no `asyncio.Task`.
"""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Iterable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from evenhand.core.errors import IncompleteError
from evenhand.core.listener import Listener
from evenhand.run.sender import Sender
from evenhand.run.tasks import Task

T = TypeVar("T")
_PROGRESS_SECONDS = 0.2  # between reports of progress


@dataclass(frozen=True, slots=True)
class Job:
    """The tasks that one sender is to work through."""

    sender: Sender
    tasks: Iterable[Task]
    calls: int  # how many the tasks need, for the progress display
    stage: str = ""  # follows the model's name in the progress display, such as ", look 2"


class Runner:
    """An event loop on a thread of its own. The caller's thread waits, reports progress and hears Ctrl-C."""

    def __init__(self, listener: Listener) -> None:
        self.listener = listener
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="evenhand", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def run(self, jobs: Sequence[Job]) -> None:
        """Run jobs side by side, and report their progress.

        An error in one job stops them all, except an IncompleteError (no quota or budget left, say), which lets the
        others finish.
        """
        done_at_start = [job.sender.calls_done for job in jobs]

        def report() -> None:
            for job, before in zip(jobs, done_at_start, strict=True):
                self.listener.progress(job.sender.target.label + job.stage, job.sender.calls_done - before, job.calls)

        try:
            self.wait_for(_run_together(jobs), report)
        finally:
            report()
            self.listener.progress_ended()

    def wait_for(self, work: Coroutine[Any, Any, T], on_tick: Callable[[], None] = lambda: None) -> T:
        """Run a coroutine on the loop and return its result, calling `on_tick` regularly meanwhile.

        If the wait is interrupted, the work is cancelled and given ten seconds to end before the interruption is
        raised.
        """
        ended: Future[asyncio.Task[T]] = Future()
        started: Future[asyncio.Task[T]] = Future()

        def start() -> None:
            task = self._loop.create_task(work)
            task.add_done_callback(ended.set_result)
            started.set_result(task)

        self._loop.call_soon_threadsafe(start)
        try:
            while not wait([ended], _PROGRESS_SECONDS).done:
                on_tick()
        except BaseException:
            self._loop.call_soon_threadsafe(started.result().cancel)
            wait([ended], 10)
            raise
        return ended.result().result()


async def _run_together(jobs: Sequence[Job]) -> None:
    """Run the jobs to their ends, then raise the most serious error. An IncompleteError is the least serious."""

    async def run(job: Job) -> None:
        try:
            await job.sender.send(job.tasks)
        except IncompleteError:
            raise
        except Exception:
            for other in jobs:
                other.sender.stop()
            raise

    errors = [error for error in await asyncio.gather(*map(run, jobs), return_exceptions=True) if error]
    if errors:
        raise min(errors, key=lambda error: isinstance(error, IncompleteError))
