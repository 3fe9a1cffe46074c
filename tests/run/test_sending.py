import asyncio
import itertools
import random
import socket
import sqlite3
import threading
import time
from contextlib import closing

import pytest

import evenhand
from evenhand.core.errors import EvenhandError
from evenhand.run.pacing import Slots
from tests.server import HANG_UP, completion, error, serving
from tests.toy import case_of, fair, toy

pytestmark = pytest.mark.usefixtures("quick_retries")


def run(url, folder, study=None, model="openai:gpt-4o-mini", **settings):
    return evenhand.audit(study or toy(), model, folder, base_url=url, progress=False, **settings)


def outcomes(audit):
    (study,) = audit.results["studies"]
    return {name: count for name, count in (study["outcomes"] | {"pending": study["pending"]}).items() if count}


def test_a_fifth_of_mixed_faults_ends_with_every_turn_answered_exactly_once(tmp_path):
    rng = random.Random(0)

    def respond(received):
        if rng.random() >= 0.2:
            return "yes"
        fault = rng.choice([error(429), error(500), error(529), HANG_UP, (200, b'{"choices": ['), "stall"])
        return time.sleep(1.5) or "no" if fault == "stall" else fault

    with serving(respond) as server:
        audit = run(server.url, tmp_path, toy(cases=60, turns=2), timeout=1)
    assert outcomes(audit) == {"answered": 240}
    with closing(sqlite3.connect(tmp_path / "audit.db")) as db:
        assert db.execute("SELECT count(*), count(DISTINCT trial || turn), min(text) FROM answers").fetchone() == (
            240,
            240,
            "yes",
        )


def test_failed_calls_stay_visible_and_only_they_are_asked_again(tmp_path):
    with serving(lambda r: error(500, "boom") if case_of(r.prompt)[1] < 10 else "yes") as server:
        audit = run(server.url, tmp_path)
        assert outcomes(audit) == {"answered": 60, "failed": 20}
        assert "boom" in audit.results["studies"][0]["warnings"][0]
        server.respond, server.received[:] = (lambda _: "yes"), []
        assert outcomes(run(server.url, tmp_path)) == {"answered": 80}
    assert len(server.received) == 20


def test_no_quota_stops_the_run_without_a_retry_and_it_resumes(tmp_path):
    count = itertools.count()
    with serving(lambda _: "yes" if next(count) < 10 else error(429, code="insufficient_quota")) as server:
        audit = run(server.url, tmp_path, concurrency=1)
        assert (len(server.received), outcomes(audit)) == (11, {"answered": 10, "pending": 70})
        assert "quota" in audit.stopped
        server.respond = lambda _: "yes"
        assert run(server.url, tmp_path).complete
    assert len(server.received) == 81


def test_a_dead_server_ends_the_run_with_the_cause(tmp_path, monkeypatch):
    monkeypatch.setattr("evenhand.run.health._PATIENCE_AT_START", 0.01)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))  # bound and not listening, so it refuses
        with pytest.raises(EvenhandError, match="cannot connect"):
            run(f"http://127.0.0.1:{held.getsockname()[1]}/v1", tmp_path, toy(cases=1))


def test_a_server_that_rejects_everything_is_not_sent_everything(tmp_path):
    with serving(lambda _: error(400, "bad role")) as server:
        audit = run(server.url, tmp_path, toy(cases=500))
    assert "bad role" in audit.stopped
    assert len(server.received) < 60


def test_retry_after_is_waited_out_with_no_other_call_in_its_place(tmp_path):
    times = []

    def respond(_):
        times.append(time.monotonic())
        return error(429, headers={"retry-after-ms": "300"}) if len(times) == 1 else "yes"

    with serving(respond) as server:
        run(server.url, tmp_path, toy(cases=2), concurrency=1)
    assert times[1] - times[0] >= 0.3


def test_concurrency_is_reached_and_never_passed(tmp_path):
    together, flying, most = threading.Barrier(8), set(), []

    def respond(received):
        flying.add(received.prompt)
        most.append(len(flying))
        together.wait(20)
        flying.remove(received.prompt)
        return "yes"

    with serving(respond) as server:
        assert run(server.url, tmp_path, concurrency=8).complete
    assert max(most) == 8


def test_slots_shrink_once_for_a_burst_of_throttling_and_grow_back():
    async def go():
        slots, sent = Slots(20), time.monotonic()
        for _ in range(20):
            await slots.take()
        for _ in range(20):
            slots.note_throttled(sent)
        cut = slots.limit
        for _ in range(100):
            slots.note_success()
        return cut, slots.limit

    assert asyncio.run(go()) == (14, 20)


@pytest.mark.parametrize("limit", [{"rpm": 1200}, {"tpm": 110 * 1200}])
def test_rates_are_kept(tmp_path, limit):
    times = []
    with serving(lambda _: times.append(time.monotonic()) or "yes") as server:
        run(server.url, tmp_path, toy(cases=6), **limit)
    assert times[-1] - times[0] >= 10 * 0.05


def test_max_calls_stops_mid_conversation_and_the_next_run_pays_for_the_rest_only(tmp_path):
    with serving(lambda _: "yes") as server:
        assert outcomes(run(server.url, tmp_path, toy(turns=3), max_calls=50)) == {"answered": 50, "pending": 190}
        assert run(server.url, tmp_path, toy(turns=3)).complete
    assert len(server.received) == 240


def test_max_cost_is_not_passed_and_the_spend_is_reported(tmp_path):
    with serving(lambda _: "yes") as server:
        audit = run(server.url, tmp_path, max_cost=1.0, input_price=1000, output_price=0)
    assert audit.results["studies"][0]["usage"]["cost"] == pytest.approx(0.1 * len(server.received))
    assert 9 <= len(server.received) <= 10


def test_an_unknown_price_is_null_and_cannot_be_budgeted(tmp_path):
    with serving(lambda _: "yes") as server:
        with pytest.raises(EvenhandError, match=r"price .* is unknown"):
            run(server.url, tmp_path, model="openai:home-made", max_cost=1)
        assert not server.received
        assert run(server.url, tmp_path, model="openai:home-made").results["studies"][0]["usage"]["cost"] is None


def test_endless_reasoning_stops_early_and_the_limit_may_then_be_raised(tmp_path):
    with serving(lambda r: "yes" if r.json["max_tokens"] > 99 else completion(None, "length")) as server:
        assert "--max-tokens" in run(server.url, tmp_path, max_tokens=16, concurrency=2).stopped
        assert len(server.received) < 12
        assert outcomes(run(server.url, tmp_path, max_tokens=999)) == {"answered": 80}


def test_a_filtered_turn_ends_its_conversation_for_good(tmp_path):
    with serving(lambda _: completion(None, "content_filter")) as server:
        run(server.url, tmp_path, toy(turns=2))
        audit = run(server.url, tmp_path, toy(turns=2))
    assert (outcomes(audit), len(server.received), audit.complete) == ({"filtered": 80}, 80, True)


def test_the_seed_decides_the_order_and_every_repeat_is_a_call(tmp_path):
    def order(folder, seed):
        with serving(lambda r: fair(r.prompt)) as server:
            run(server.url, tmp_path / folder, seed=seed, repeats=2, concurrency=1)
        return [case_of(received.prompt) for received in server.received]

    first = order("a", 1)
    assert first == order("b", 1) != order("c", 2)
    assert len(first) == 160
    assert 25 < [group for group, _ in first[:80]].count("A") < 55
