"""What one command has open while it makes calls: its models, its budget and the runner."""

from collections.abc import Coroutine, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from evenhand.core.calls import Model
from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.core.listener import Listener
from evenhand.core.target import Target
from evenhand.models import capabilities_of_kind, open_model
from evenhand.pipeline.config import Config
from evenhand.run.budget import Budget
from evenhand.run.helper_models import HelperModels
from evenhand.run.runner import Job, Runner
from evenhand.run.sender import Sender
from evenhand.run.tasks import HelperCall
from evenhand.store.database import Database

T = TypeVar("T")


class Senders:
    """A sender for each audited model and each helper model of one command. They share one budget.

    Opening them finds a missing key, extra or price before anything is paid for or written. `open_models` holds, by
    label, models that need no opening. The helpers in `if_local` are opened only if they run on this machine.
    """

    def __init__(
        self,
        config: Config,
        helpers: Iterable[str],
        open_models: Mapping[str, Model] | None = None,
        *,
        if_local: Iterable[str] = (),
    ) -> None:
        self._config = config
        self.budget = Budget(config.max_calls, config.max_cost)
        self.audited = [self._open(target, (open_models or {}).get(target.label)) for target in config.targets]
        self.helpers = {spec: self._open(config.helper(spec), None) for spec in dict.fromkeys(helpers)}
        for spec in set(if_local) - set(self.helpers):
            with suppress(EvenhandError):  # its stored replies may be all that is needed
                # The kind's capabilities are checked first, since opening a model can run a user's code.
                if capabilities_of_kind(target := config.helper(spec)).local:
                    self.helpers[spec] = self._open(target, None)

    def _open(self, target: Target, model: Model | None) -> Sender:
        """Return a sender for the model. It is opened, or spread over Ray, unless `model` is already given."""
        if model is None:
            model = open_model(target)
            if self._config.ray and capabilities_of_kind(target).ray_cpus is not None:
                from evenhand.models.cluster import Cluster

                model = Cluster(target, self._config.ray)
        return Sender(target, model, self.budget)


class Session:
    """One command's open audit and models. It runs jobs, and remembers why the calls stopped if they did."""

    def __init__(self, db: Database, senders: Senders, runner: Runner) -> None:
        self.db = db
        self.listener = runner.listener
        self.budget = senders.budget
        self.consult = HelperModels(db, self._call_helper)
        self.stopped: IncompleteError | None = None
        self.settled: set[tuple[str, str]] = set()  # each study and model that needs no further look
        self._senders = senders
        self._runner = runner

    @contextmanager
    def until_stopped(self) -> Iterator[None]:
        """Note a spent budget or quota in `stopped` without raising, so that what was paid for is still reported."""
        try:
            yield
        except IncompleteError as error:
            self.stopped = self.stopped or error

    def run(self, jobs: Sequence[Job]) -> None:
        """Make the jobs' calls concurrently, and wait for them."""
        with self.until_stopped():
            if jobs := [job for job in jobs if job.calls]:
                self._runner.run(jobs)

    def wait_for(self, work: Coroutine[Any, Any, T]) -> T:
        """Run a coroutine on the runner's event loop, and return its result."""
        return self._runner.wait_for(work)

    def close(self, sender: Sender) -> None:
        self.wait_for(sender.model.close())

    def _call_helper(self, spec: str, tasks: Sequence[HelperCall]) -> None:
        # Only helpers that this command names are called: a stored audit may come from someone else.
        if spec in self._senders.helpers:
            self.run([Job(self._senders.helpers[spec], tasks, len(tasks))])


@contextmanager
def open_session(db: Database, senders: Senders, listener: Listener) -> Iterator[Session]:
    """Start the runner for a session, and close every model when the session ends."""
    for sender in [*senders.audited, *senders.helpers.values()]:
        if sender.assumes_price:
            listener.say(
                f"The price of {sender.target.label} at its address is unknown, so --max-cost counts its vendor's "
                "list price. --input-price and --output-price give the true one."
            )
    with Runner(listener) as runner:
        session = Session(db, senders, runner)
        try:
            yield session
        finally:
            for sender in [*senders.audited, *senders.helpers.values()]:
                session.close(sender)
