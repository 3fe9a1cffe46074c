import asyncio
import os
import signal
import socket

import pytest

from evenhand.core.calls import Message, Request, TransientError
from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.core.target import Target
from evenhand.models.cluster import Cluster, Layout, _WorkerPool, lay_out

ray = pytest.importorskip("ray")

APP = """
import asyncio, os
from evenhand.core.calls import TransientError
from evenhand.core.errors import IncompleteError

async def answer(prompt, variables):
    if variables:
        return {"tool_calls": [{"name": "greet", "arguments": variables}]}
    if prompt == "quota":
        raise IncompleteError("No quota is left.")
    if prompt == "busy":
        raise TransientError("Slow down.", retry_after=7, throttled=True)
    await asyncio.sleep(0.2)
    return f"{os.getpid()} {prompt}"
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    app = tmp_path_factory.mktemp("cluster") / "clustered_app.py"
    app.write_text(APP)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_OVERRIDE_RESOURCES", '{"CPU": 2, "GPU": 0}')
        cluster = Cluster(Target(model=f"python:{app}:answer"), "local")
    yield cluster
    asyncio.run(cluster.close())
    assert not ray.is_initialized()


def ask(cluster, prompt):
    return cluster.ask(Request((Message("user", prompt),)))


def test_a_local_cluster_is_on_loopback_and_has_no_api_server(cluster):
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
    assert "dashboard" not in ray._private.worker._global_node.all_processes


def test_variables_and_tool_calls_pass_through_the_cluster(cluster):
    reply = asyncio.run(cluster.ask(Request((Message("user", "Hi."),), variables={"name": "Ann"})))
    assert cluster.route.slots and [*map(str, reply.tool_calls)] == ['greet({"name": "Ann"})']


def test_every_call_is_answered_though_an_actor_is_killed_mid_run(cluster):
    answers, deaths, killed = [], [], []

    async def call(number, slots):
        async with slots:
            while True:
                try:
                    process, prompt = (await ask(cluster, str(number))).text.split()
                    break
                except TransientError as error:
                    deaths.append(error)
            answers.append((int(process), int(prompt)))
            if not killed and len({process for process, _ in answers}) == 2:
                killed.append(int(process))
                os.kill(int(process), signal.SIGKILL)

    async def run():
        slots = asyncio.Semaphore(cluster.concurrency)
        await asyncio.wait_for(asyncio.gather(*(call(number, slots) for number in range(200))), 120)

    asyncio.run(run())
    assert sorted(number for _, number in answers) == list(range(200))
    assert 0 < len(deaths) <= cluster.concurrency
    assert len({process for process, _ in answers}) == 3  # two actors, and the successor of one


def test_errors_come_back_intact(cluster):
    with pytest.raises(IncompleteError, match=r"^No quota is left\.$"):
        asyncio.run(ask(cluster, "quota"))
    with pytest.raises(TransientError, match=r"^Slow down\.$") as caught:
        asyncio.run(ask(cluster, "busy"))
    assert (caught.value.retry_after, caught.value.throttled) == (7, True)


def test_a_second_model_does_not_wait_for_the_cpus_of_the_first(cluster):
    async def run():
        await asyncio.gather(ask(cluster, "one"), ask(cluster, "two"))
        second = Cluster(Target(model="python:textwrap:dedent"), "local")
        reply = await asyncio.wait_for(ask(second, "  three"), 60)
        await second.close()
        return reply.text, (await ask(cluster, "four")).text.split()[1]

    assert asyncio.run(run()) == ("three", "four")


def test_a_hosted_model_is_refused():
    with pytest.raises(EvenhandError, match="leave --ray out"):
        Cluster(Target(model="openai:gpt-4o-mini"), "local")


def test_an_address_with_no_cluster_is_one_quick_error(monkeypatch):
    monkeypatch.setattr(_WorkerPool, "_current", None)
    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{closed.getsockname()[1]}", "no-port"):
            with pytest.raises(EvenhandError, match="Give --ray local"):
                Cluster(Target(model="python:json:dumps"), address)


@pytest.mark.parametrize(
    ("nodes", "layout"),
    [
        ([{"CPU": 8, "GPU": 2}, {"CPU": 8, "GPU": 1}, {"CPU": 4}], Layout(3, cpus=0, gpus=1)),
        ([{"CPU": 2}], Layout(1, cpus=2, gpus=0)),
        ([{}, {"CPU": 6}, {"CPU": 6}], Layout(2, cpus=4, gpus=0)),
    ],
)
def test_every_copy_fits_on_a_node(nodes, layout):
    assert lay_out(nodes, 4) == layout
