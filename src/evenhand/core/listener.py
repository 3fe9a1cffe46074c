"""The interface through which a run tells the user how it is going."""

from collections.abc import Sequence

from evenhand.core.findings import Finding
from evenhand.core.looks import StoppedAt


class Listener:
    """Receives a run's messages and progress. This base class ignores them; `report/progress.py` prints them."""

    def say(self, message: str) -> None:
        """Tell the user something that they should know now."""

    def look_taken(self, study: str, model: str, stop: StoppedAt, headlines: Sequence[Finding]) -> None:
        """Show how a study's headlines stand at a look of `--size auto`."""

    def progress(self, name: str, done: int, total: int) -> None:
        """Show how many of a model's calls are done. It is called several times a second."""

    def progress_ended(self) -> None:
        """Stop showing progress, as no calls are being made for now."""
