"""What a killed, interrupted or starved process leaves behind."""

import json
import resource
import signal
import threading

import pytest

from tests.server import serving

RUN = ("run", "pronouns", "--size", "quick", "-m", "openai:m", "--concurrency", "4")


class Stalling:
    """Answers so many calls, then holds the rest until it is released."""

    def __init__(self, after):
        self.left, self.held = threading.Semaphore(after), threading.Semaphore(0)
        self.released = threading.Event()

    def __call__(self, received):
        if not self.left.acquire(blocking=False):
            self.held.release()
            self.released.wait(120)
        return f"It is ambiguous. ({len(received.json['messages'])})"

    def wait_until_full(self):
        for _ in range(4):
            assert self.held.acquire(timeout=120)


def answered(folder):
    (study,) = json.loads((folder / "audit" / "results.json").read_text())["studies"]
    assert (study["pending"], study["outcomes"]["failed"]) == (0, 0)
    return study["outcomes"]["answered"]


@pytest.mark.parametrize(("how", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_killed_run_resumes_and_pays_again_only_for_the_calls_in_flight(how, code, spawn, cli, tmp_path):
    respond = Stalling(after=41)
    with serving(respond) as server:
        process = spawn(*RUN, "--base-url", server.url, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        respond.wait_until_full()

        second = cli(*RUN, "--base-url", server.url)
        assert (second.code, len(server.received)) == (2, 45)
        assert "Another evenhand process" in second.err

        process.send_signal(how)
        assert "Traceback" not in process.communicate(timeout=60)[1]
        assert process.returncode == code
        respond.released.set()
        assert cli(*RUN, "--base-url", server.url).code == 0
    assert len(server.received) == answered(tmp_path) + 4
    follow_ups = [r.json["messages"] for r in server.received if len(r.json["messages"]) > 1]
    assert {messages[1]["content"] for messages in follow_ups} == {"It is ambiguous. (1)"}


def test_a_full_disk_stops_cleanly_and_resumes(spawn, cli, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (800_000, 800_000))

    with serving(lambda _: "It is ambiguous.") as server:
        process = spawn(*RUN, "--base-url", server.url, preexec_fn=limit_files)
        _, said = process.communicate(timeout=120)
        assert (process.returncode, "disk is full" in said, "Traceback" in said) == (3, True, False)
        assert 0 < len(server.received) < 100
        assert cli(*RUN, "--base-url", server.url).code == 0
    assert len(server.received) <= answered(tmp_path) + 4


def test_results_from_before_a_killed_extension_do_not_read_as_current(spawn, cli, tmp_path):
    def files():
        return [(tmp_path / "audit" / name).read_text() for name in ("results.json", "report.html")]

    respond = Stalling(after=10**6)
    with serving(respond) as server:
        run = (*RUN, "--base-url", server.url)
        assert cli(*run).code == 0
        finished = files()
        assert cli(*run, "--seed", "1").code == 2
        assert files() == finished  # a refused command changes nothing

        respond.left = threading.Semaphore(3)
        process = spawn(*run, "--repeats", "2")
        respond.wait_until_full()
        process.terminate()
        process.communicate(timeout=60)
        results, report = files()
        assert (json.loads(results)["complete"], "Out of date" in report) == (False, True)

        respond.released.set()
        assert cli(*run, "--repeats", "2").code == 0
    results, report = files()
    assert (json.loads(results)["complete"], "outdated" in results, "Out of date" in report) == (True, False, False)
