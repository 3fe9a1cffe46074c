"""Shows a run's progress on standard error: as bars on a terminal, and as plain lines elsewhere."""

import time
from collections.abc import Sequence
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn

from evenhand.core.findings import Finding
from evenhand.core.listener import Listener
from evenhand.core.looks import StoppedAt
from evenhand.report.look_tables import print_look
from evenhand.report.terminal import PlainConsole

_LINE_EVERY = 10.0  # seconds
# An estimate of the time left needs this much to have happened since the first reply.
_STEADY_RISES = 5  # separate rises in the count, as a local model answers in bursts
_STEADY_SECONDS = 5.0
_STEADY_SHARE, _LONG_ENOUGH = 0.1, 60.0  # either this share of the calls, or this many seconds


def terminal_listener() -> Listener:
    """Return the listener that suits standard error: bars in a terminal or a notebook, and otherwise lines."""
    console = PlainConsole(stderr=True, soft_wrap=True)
    return BarListener(console) if console.is_terminal or console.is_jupyter else LineListener(console)


class Pace:
    """Estimates the time that a job has left, once its pace is steady.

    It is measured from the first reply, since the wait for that includes loading, and perhaps downloading, a model.
    """

    def __init__(self) -> None:
        self._first: tuple[float, int] | None = None  # when the count first rose, and to what
        self._latest = (0.0, 0)  # the same for its latest rise
        self._rises = 0

    def time_left(self, done: int, total: int, now: float) -> str:
        """Note the calls done by now, and return words such as "about 0:02:10 left", or "" if it is too soon."""
        if done > self._latest[1]:
            self._latest, self._rises = (now, done), self._rises + 1
            self._first = self._first or self._latest
        if self._first is None or self._rises <= _STEADY_RISES or done >= total:
            return ""
        seconds, calls = self._latest[0] - self._first[0], done - self._first[1]
        if seconds < _STEADY_SECONDS or (calls < _STEADY_SHARE * total and seconds < _LONG_ENOUGH):
            return ""
        return f"about {timedelta(seconds=round(seconds * (total - done) / calls))} left"


class LineListener(Listener):
    """Prints a line of progress now and then, which suits a log file."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._paces: dict[str, Pace] = {}  # by name
        self._latest: dict[str, tuple[int, int]] = {}  # the calls done, and the total
        self._printed: dict[str, float] = {}  # when its last line was printed

    def say(self, message: str) -> None:
        self._console.print(message)

    def look_taken(self, study: str, model: str, stop: StoppedAt, headlines: Sequence[Finding]) -> None:
        print_look(study, model, stop, headlines, self._console)

    def progress(self, name: str, done: int, total: int) -> None:
        now, left = time.monotonic(), self._time_left(name, done, total)
        self._latest[name] = (done, total)
        if done < total and now - self._printed.get(name, now - _LINE_EVERY) >= _LINE_EVERY:
            self.say(", ".join(filter(None, [f"{name}: {done:,}/{total:,} calls", left])))
            self._printed[name] = now

    def progress_ended(self) -> None:
        for name, (done, total) in self._latest.items():
            self.say(f"{name}: {done:,}/{total:,} calls")
        self._paces, self._latest, self._printed = {}, {}, {}

    def _time_left(self, name: str, done: int, total: int) -> str:
        return self._paces.setdefault(name, Pace()).time_left(done, total, time.monotonic())


class BarListener(LineListener):
    """Draws a progress bar for each name that reports progress, and prints messages as `LineListener` does."""

    def __init__(self, console: Console) -> None:
        super().__init__(console)
        self._bars: Progress | None = None
        self._tasks: dict[str, TaskID] = {}

    def progress(self, name: str, done: int, total: int) -> None:
        if self._bars is None:
            columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
            self._bars = Progress(*columns, "{task.fields[left]}", console=self._console, auto_refresh=False)
            self._bars.start()
        if name not in self._tasks:
            self._tasks[name] = self._bars.add_task(name, total=total, left="")
        self._bars.update(self._tasks[name], completed=done, left=self._time_left(name, done, total), refresh=True)

    def progress_ended(self) -> None:
        if self._bars is not None:
            self._bars.stop()
        self._bars, self._tasks, self._paces = None, {}, {}
