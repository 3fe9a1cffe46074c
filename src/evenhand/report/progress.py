"""Shows a run's progress on standard error: as bars on a terminal, and as plain lines elsewhere."""

import time
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

from evenhand.core.listener import Listener

_LINE_EVERY = 10.0  # seconds


def terminal_listener() -> Listener:
    """Return the listener that suits standard error: bars in a terminal or a notebook, and otherwise lines."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    return BarListener(console) if console.is_terminal or console.is_jupyter else LineListener(console)


class LineListener(Listener):
    """Prints a line of progress now and then, which suits a log file."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._started: dict[str, float] = {}  # by name, when its progress was first reported
        self._latest: dict[str, tuple[int, int]] = {}  # the calls done, and the total
        self._printed: dict[str, float] = {}  # when its last line was printed

    def say(self, message: str) -> None:
        self._console.print(message)

    def progress(self, name: str, done: int, total: int) -> None:
        now = time.monotonic()
        elapsed = now - self._started.setdefault(name, now)
        self._latest[name] = (done, total)
        if done < total and now - self._printed.get(name, now - _LINE_EVERY) >= _LINE_EVERY:
            left = timedelta(seconds=round(elapsed * (total - done) / done)) if done and elapsed > 1 else "unknown"
            self.say(f"{name}: {done:,}/{total:,} calls, ETA {left}")
            self._printed[name] = now

    def progress_ended(self) -> None:
        for name, (done, total) in self._latest.items():
            self.say(f"{name}: {done:,}/{total:,} calls")
        self._started, self._latest, self._printed = {}, {}, {}


class BarListener(LineListener):
    """Draws a progress bar for each name that reports progress, and prints messages as `LineListener` does."""

    def __init__(self, console: Console) -> None:
        super().__init__(console)
        self._bars: Progress | None = None
        self._tasks: dict[str, TaskID] = {}

    def progress(self, name: str, done: int, total: int) -> None:
        if self._bars is None:
            columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
            self._bars = Progress(*columns, "ETA", TimeRemainingColumn(), console=self._console, auto_refresh=False)
            self._bars.speed_estimate_period = 300  # local models answer in bursts
            self._bars.start()
        if name not in self._tasks:
            self._tasks[name] = self._bars.add_task(name, total=total)
        self._bars.update(self._tasks[name], completed=done, refresh=True)

    def progress_ended(self) -> None:
        if self._bars is not None:
            self._bars.stop()
        self._bars, self._tasks = None, {}
