"""Running one model as several copies on Ray actors, for `--ray`.

Only requests and replies travel. The store stays with the driver, which is the process that the user started.
"""

import asyncio
import logging
import os
import socket
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, NamedTuple
from unittest.mock import patch
from urllib.parse import urlsplit

from evenhand.core.calls import Message, Model, Reply, Request, TransientError
from evenhand.core.errors import EvenhandError, require
from evenhand.core.routes import route_of
from evenhand.core.target import Target
from evenhand.models import capabilities_of_kind, open_model, private_names

_FORWARDED_VARIABLES = ("EVENHAND_DTYPE", "EVENHAND_BATCH", "EVENHAND_CACHE_MB")  # passed on to each actor


class Layout(NamedTuple):
    """How many copies of a model to run, and the CPUs and GPUs that each copy reserves."""

    copies: int
    cpus: int
    gpus: int


def lay_out(nodes: Sequence[Mapping[str, float]], cpus_per_copy: int) -> Layout:
    """Plan a copy of the model for each GPU of these nodes or, if they have none, for each `cpus_per_copy` CPUs."""
    if gpus := sum(int(node.get("GPU", 0)) for node in nodes):
        return Layout(gpus, cpus=0, gpus=1)
    cpu_counts = [int(node.get("CPU", 0)) for node in nodes]
    if not any(cpu_counts):
        raise EvenhandError("The Ray cluster has no CPU or GPU to give. Start a worker node, then run again.")
    cpus = min(cpus_per_copy, max(cpu_counts))
    return Layout(sum(count // cpus for count in cpu_counts), cpus=cpus, gpus=0)


class Cluster(Model):
    """A model whose calls run on Ray actors.

    A call goes to the least busy actor, except that a conversation's next turn goes to the actor that holds its cache
    or its session.
    """

    def __init__(self, target: Target, address: str) -> None:
        self.capabilities = capabilities_of_kind(target)
        if self.capabilities.ray_cpus is None:
            raise EvenhandError(f"--ray runs hf: and python: models. {target.model} runs elsewhere: leave --ray out.")
        model = open_model(target)
        self.route = route_of(model)
        self._target = target
        self._pool = _WorkerPool.join(self, address, self.capabilities.ray_cpus)
        self._worker_by_conversation: dict[int, _Worker] = {}  # by the hash of a conversation so far
        self.concurrency = model.concurrency * len(self._pool.workers)

    async def ask(self, request: Request) -> Reply:
        worker = self._worker_by_conversation.pop(hash(request.messages[:-1]), None)
        if request.session:
            worker = self._pool.workers[hash(request.session) % len(self._pool.workers)]
        worker = worker or min(self._pool.workers, key=lambda each: each.in_flight)
        reply = await worker.ask(self._target, request)
        if self.capabilities.caches_conversations:
            self._worker_by_conversation[hash((*request.messages, Message("assistant", reply.text)))] = worker
            if len(self._worker_by_conversation) > self.concurrency:
                # Most conversations have ended and never claim their entry, so the oldest entry is dropped.
                del self._worker_by_conversation[next(iter(self._worker_by_conversation))]
        return reply

    async def close(self) -> None:
        self._pool.leave(self)


class _WorkerPool:
    """This process's Ray connection and workers.

    All of its models share one pool: the first model takes every GPU, so a second with its own actors would wait
    forever.
    """

    _current: ClassVar["_WorkerPool | None"] = None

    def __init__(self, address: str, cpus_per_copy: int) -> None:
        self._ray = require("ray", extra="ray", purpose="--ray")
        self._connected_here = not self._ray.is_initialized()
        if self._connected_here:
            _connect(self._ray, address)
        layout = lay_out([node["Resources"] for node in self._ray.nodes() if node["Alive"]], cpus_per_copy)
        self.workers = [_Worker(self._ray, layout) for _ in range(layout.copies)]
        self._users: set[Cluster] = set()

    @classmethod
    def join(cls, user: Cluster, address: str, cpus_per_copy: int) -> "_WorkerPool":
        """Return the shared pool, starting it if there is none, and count this model among its users."""
        cls._current = cls._current or cls(address, cpus_per_copy)
        cls._current._users.add(user)
        return cls._current

    def leave(self, user: Cluster) -> None:
        """Remove a user. The last to leave stops the workers, and disconnects if the pool made the connection."""
        if self._users == {user}:
            _WorkerPool._current = None
            for worker in self.workers:
                worker.stop()
            if self._connected_here:
                self._ray.shutdown()
        self._users.discard(user)


class _Worker:
    """The driver's handle on one copy. Its actor is started at the first call, and again after it dies."""

    def __init__(self, ray: Any, layout: Layout) -> None:
        self.in_flight = 0
        self._ray = ray
        self._actor_class = ray.remote(num_cpus=layout.cpus, num_gpus=layout.gpus, max_concurrency=10_000)(_Actor)
        self._actor: Any = None

    async def ask(self, target: Target, request: Request) -> Reply:
        """Send a request to the actor. If the actor dies, raise TransientError so that the call is retried."""
        if self._actor is None:
            self._actor = self._actor_class.remote(
                {name: os.environ[name] for name in _FORWARDED_VARIABLES if name in os.environ}
            )
        actor = self._actor
        self.in_flight += 1
        try:
            result: Reply | Exception = await actor.ask.remote(target, request)
        except self._ray.exceptions.RayTaskError as error:
            raise EvenhandError(f"{target.model} failed on a Ray worker: {error.cause!r}") from error
        except self._ray.exceptions.RayError as error:
            if self._actor is actor:  # its other calls fail too, perhaps after its successor has been made
                self.stop()
            raise TransientError(f"a Ray worker died ({type(error).__name__})") from error
        finally:
            self.in_flight -= 1
        if isinstance(result, Exception):
            raise result
        return result

    def stop(self) -> None:
        if self._actor is not None:
            self._ray.kill(self._actor)
            self._actor = None


class _Actor:
    """The object that runs on a Ray worker. It opens each target's model at that target's first call."""

    def __init__(self, settings: Mapping[str, str]) -> None:
        os.environ.update(settings)
        self._models: dict[Target, tuple[Model, asyncio.Semaphore]] = {}

    async def ask(self, target: Target, request: Request) -> Reply | Exception:
        """Return the reply, or evenhand's own error as a value: Ray would wrap a raised error in its traceback."""
        try:
            if target not in self._models:
                model = open_model(target)
                self._models[target] = model, asyncio.Semaphore(target.concurrency or model.concurrency)
            model, slots = self._models[target]
            async with slots:
                return await model.ask(request)
        except (EvenhandError, TransientError) as error:
            return error


def _connect(ray: Any, address: str) -> None:
    """Start Ray on this machine if the address is "local", and otherwise join the cluster at that address."""
    quiet = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address == "local":
            with _loopback_only():
                # With no count given, Ray looks for TPUs and asks the cloud's metadata service about them.
                ray.init("local", include_dashboard=False, resources={"TPU": 0}, **quiet)
        else:
            _check_reachable(address)
            ray.init(address, **quiet)
    except (OSError, ValueError, RuntimeError) as error:
        raise EvenhandError(
            f"Cannot use Ray at '{address}': {error}. Give --ray local, or a running cluster's HOST:PORT."
        ) from error


def _check_reachable(address: str) -> None:
    """Raise at once if nothing listens at the address. Ray itself goes on trying for many minutes."""
    if address != "auto":
        parts = urlsplit(address if "://" in address else f"//{address}")
        if not parts.hostname or not parts.port:
            raise ValueError("it is not a host and a port")
        socket.create_connection((parts.hostname, parts.port), timeout=5).close()


@contextmanager
def _loopback_only() -> Iterator[None]:
    """Start Ray so that it listens on, and connects to, this machine alone.

    In cluster mode it finds its own address by aiming a socket at a public DNS server. Its API server asks three
    clouds' metadata services where it is, even with usage statistics and the dashboard off; no option prevents that,
    and actors do not need the server, so it is not started.
    """
    with (
        patch.dict(os.environ, RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0"),
        private_names.RAY_CLUSTER_MODE.replaced_by(False),
        private_names.RAY_START_API_SERVER.replaced_by(lambda *_, **__: None),
    ):
        yield
