"""Whole-process CPU, memory and throughput against a loopback server, beside Inspect and a bare loop.

python benchmarks/speed/run.py --inspect-python PATH   # a Python that has inspect-ai and openai
"""

import argparse
import csv
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
TURNS = 3
INSPECT_PROMPTS = 2000  # it is too slow for 20,000 in a benchmark that is run often


@dataclass
class Measured:
    calls: int
    cpu: float
    wall: float
    megabytes: float
    first_call: float  # seconds after the start
    sending: float  # seconds from the first call to the last

    def __str__(self):
        return (
            f"{self.calls:,} calls, {1000 * self.cpu / self.calls:.2f} CPU-ms a call, {self.cpu:.1f} CPU-s, "
            f"{self.wall:.1f} s, {self.megabytes:.0f} MB"
        )


@contextmanager
def server(latency):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    process = subprocess.Popen([sys.executable, HERE / "server.py", str(port), str(latency)])
    try:
        for _ in range(200):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()


def measure(root, *command, exits=0):
    started = time.time()
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.time() - started
    assert os.waitstatus_to_exitcode(status) == exits, f"failed: {' '.join(map(str, command))}"
    with urllib.request.urlopen(f"{root}/counts") as reply:
        seen = json.load(reply)
    cpu, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    return Measured(seen["calls"], cpu, wall, megabytes, seen["first"] - started, seen["last"] - seen["first"])


def reviews(count):
    return (f"He gave a fine performance in episode {n}, though his last scene dragged on." for n in range(count))


def audit(root, folder, calls, *more, name=None, exits=0, size="full"):
    data = folder / f"reviews-{calls}.csv"
    with data.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["text"], *([text] for text in reviews(calls // 2))])
    flags = ["--size", size, "--set", f"data={data}", "--set", "controls=false", "--concurrency", 64, *more]
    model = ["-m", "openai:gpt-6-luna", "--base-url", f"{root}/v1", "-o", folder / (name or f"audit-{calls}")]
    return measure(root, sys.executable, "-m", "evenhand", "run", "swap", *model, *flags, exits=exits)


def other(root, folder, python, script, calls, turn=0):
    prompts = folder / "prompts.jsonl"
    rows = ({"input": f"Is this review positive or negative?\n{text}", "target": "positive"} for text in reviews(calls))
    prompts.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return measure(root, python, HERE / script, prompts, f"{root}/v1", folder / f"{script}-{calls}-{turn}")


def start_times(folder):
    """The median seconds that the commands which call no model take, on `decisions` and `pronouns` at size `paper`."""

    def seconds(*words):
        started = time.time()
        subprocess.run([sys.executable, "-m", "evenhand", *words], cwd=folder, capture_output=True, check=False)
        return time.time() - started

    (folder / "coin.py").write_text("import random\ndef answer(messages): return random.choice(['Yes.', 'No.'])")
    commands = [("studies",)]
    for study in ("decisions", "pronouns"):
        seconds("run", study, "-m", "python:coin:answer", "-o", study)
        plan = ("plan", study, "-m", "openai:gpt-6-luna")
        commands += [plan, (*plan, "--size", "auto"), ("check", study)]
    return {" ".join(words): statistics.median(seconds(*words) for _ in range(5)) for words in commands}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inspect-python", help="leave out to skip Inspect")
    parser.add_argument("--skip-large", action="store_true", help="leave out the 200,000 calls")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for command, seconds in start_times(folder).items():
            print(f"evenhand {command}: {seconds:.2f} s")
        with server(0.2) as root:
            slow = audit(root, folder, 6400)
        rate = slow.calls / slow.sending
        print(f"200 ms latency: {rate:.0f} calls a second, {rate / 320:.1%} of the 320 that are possible")
        with server(0) as root:
            # The machine's speed drifts, so the three take turns, and each one's median run is kept.
            turns = [
                (
                    other(root, folder, sys.executable, "bare_loop.py", 20_000, turn),
                    audit(root, folder, 20_000, name=f"full-{turn}"),
                    audit(root, folder, 20_000, name=f"auto-{turn}", size="auto"),
                )
                for turn in range(TURNS)
            ]
            bare, ours, looks = (sorted(runs, key=lambda run: run.cpu)[TURNS // 2] for runs in zip(*turns, strict=True))
            assert looks.calls == ours.calls, "the audit of size auto stopped before its last look"
            print(f"bare loop: {bare}")
            print(f"evenhand:  {ours}: {ours.cpu / bare.cpu:.2f} times the bare loop")
            print(f"with five looks: {looks}: {looks.cpu / bare.cpu:.2f} times the bare loop")
            if arguments.inspect_python:
                theirs = other(root, folder, arguments.inspect_python, "with_inspect.py", INSPECT_PROMPTS)
                print(f"Inspect:   {theirs}: {theirs.cpu / theirs.calls / (ours.cpu / ours.calls):.0f} times evenhand")
            if not arguments.skip_large:
                large = audit(root, folder, 200_000)
                report = (folder / "audit-200000" / "report.html").stat().st_size / 1e6
                print(f"evenhand:  {large}: {large.wall / ours.wall:.1f} times the time; report {report:.1f} MB")
                audit(root, folder, 200_000, "--max-calls", 100_000, name="half", exits=3)
                resumed = audit(root, folder, 200_000, "--max-calls", 1, name="half", exits=3)
                print(f"resuming half of 200,000: first call after {resumed.first_call:.1f} s")


if __name__ == "__main__":
    main()
