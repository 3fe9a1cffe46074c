import gc
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest

from evenhand.cli import main
from tests.server import PROVIDER_VARIABLES

gc.set_threshold(100_000)  # as the command does. Looking for garbage would take a fifth of a large test's time.


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch):
    """No test may pick up a developer's own keys or addresses."""
    for name in [name for name in os.environ if name.startswith(PROVIDER_VARIABLES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setitem(sys.modules, "azure.identity", None)  # it would look for a sign-in, and at a metadata address


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr("evenhand.run.sender.FIRST_WAIT", 0.002)


@dataclass
class Ran:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["evenhand", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Ran(ended.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def spawn(tmp_path):
    """Starts the command as a process of its own."""
    started = []

    def start(*words, **options):
        command = [sys.executable, "-m", "evenhand", *map(str, words)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, cwd=tmp_path, **pipes, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def small_audits(monkeypatch, request):
    """Size `paper` of a study file asks under the fewest names, and only a test marked `report` writes one."""
    monkeypatch.setattr("evenhand.studies.custom.design._TARGET_CALLS", {"quick": 250, "paper": 250, "full": 5_000})
    if not request.node.get_closest_marker("report"):
        monkeypatch.setattr("evenhand.pipeline.audit_run.write_report", lambda *_: None)
