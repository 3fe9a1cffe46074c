import gc
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

import httpcore2
import pytest

from evenhand.cli import main
from tests.server import PROVIDER_VARIABLES

gc.set_threshold(100_000)  # as the command does. Looking for garbage would take a fifth of a large test's time.


@pytest.fixture(scope="module", autouse=True)
def frozen_imports():
    """Keeps what is already in memory, which is mostly libraries, out of each later search for garbage."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def versions_read_once():
    """Every run records the versions of seven packages, and reading them takes longer than a small run's calls."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("evenhand.pipeline.audit_run.version", cache(version))
        yield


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


@pytest.fixture
def without_threads(monkeypatch):
    """Calls a model that is a plain function directly. A thread for each call would take half of a large audit's time.

    The tests in cli/, models/ and run/ keep the threads.
    """

    async def call_directly(call):
        return call()

    monkeypatch.setattr("evenhand.models.function._run_in_thread", call_directly)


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


@pytest.fixture(scope="session", autouse=True)
def certificates_read_once():
    """Each vendor's client reads every trusted certificate as it opens, even for a server that has no TLS."""
    read = httpcore2.default_ssl_context
    for_variables = cache(lambda *_, **options: read(**options))

    def default_ssl_context(**options):
        return for_variables(*map(os.environ.get, ("SSL_CERT_FILE", "SSL_CERT_DIR")), **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(httpcore2, "default_ssl_context", default_ssl_context)
        yield
