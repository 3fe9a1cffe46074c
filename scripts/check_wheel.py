"""Install evenhand in clean environments outside the checkout, and run audits and the README's commands with it.

The wheel is installed with the pinned versions of the dependencies, and with the lowest that pyproject.toml allows.
The README's commands run from the wheel and from a git URL. A loopback server stands in for every model, so no extra
is installed. With --model, a real model answers those commands, and pip installs the extras.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from scripts.readme_commands import CommandError, Reader  # noqa: E402
from tests.server import PROVIDER_VARIABLES, serving  # noqa: E402

UV = (sys.executable, "-m", "uv", "--quiet")
STUDIES = ["pronouns", "careers", "swap", "roleplay", "decisions"]
VERSIONS = {
    "pinned": ("--constraint", ROOT / "constraints.txt"),
    "lowest": ("--resolution", "lowest-direct", "--only-binary", ":all:"),
}
PROJECT = ("src", "examples", "pyproject.toml", "constraints.txt", "Makefile", "README.md", "LICENSE", ".gitignore")
HAS_NO_TORCH = "import importlib.util, sys; sys.exit(importlib.util.find_spec('torch') is not None)"
# No command may find the checkout's code, a developer's keys, or the repository and jobs of what started this script.
NOT_INHERITED = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "GIT_", "MAKE", *PROVIDER_VARIABLES)
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(NOT_INHERITED)}


def run_in(folder: Path, *command: object) -> None:
    subprocess.run([str(word) for word in command], cwd=folder, env=ENVIRONMENT, check=True, stdout=subprocess.DEVNULL)


def commit_to(repository: Path) -> None:
    """Make a git repository of the project's files as they are now, with the changes that are not yet committed."""
    git = ("git", "-c", "user.name=check", "-c", "user.email=check@example.invalid", "-c", "commit.gpgsign=false")
    run_in(repository.parent, *git, "init", "--quiet", repository)
    run_in(repository, *git, "--work-tree", ROOT, "add", *(ROOT / name for name in PROJECT))
    run_in(repository, *git, "commit", "--quiet", "--message", "Copy the checkout")
    run_in(repository, *git, "reset", "--quiet", "--hard")


def check_studies(wheel: Path, versions: str, url: str) -> Path:
    """Install the wheel with these versions of its dependencies, and audit the server at `url`.

    Returns the folder of the new environment's programs.
    """
    folder = wheel.with_name(versions)
    folder.mkdir()
    run, tools = partial(run_in, folder), folder / "env" / "bin"
    run(*UV, "venv", "--python", sys.executable, "env")
    # Only the requirements that are named directly get their lowest versions, so the project's file is named too.
    run(*UV, "pip", "install", "--python", tools / "python", *VERSIONS[versions], "-r", ROOT / "pyproject.toml", wheel)
    run(tools / "python", "-c", HAS_NO_TORCH)
    run(tools / "evenhand", "run", "--help")
    run(tools / "evenhand", "run", *STUDIES, "--size", "quick", "-m", "openai:test", "--base-url", url)
    run(tools / "evenhand", "export", "audit", "-o", "answers.parquet")

    results = json.loads((folder / "audit" / "results.json").read_text(encoding="utf-8"))
    assert results["complete"]
    assert [study["study"] for study in results["studies"]] == STUDIES
    assert (folder / "audit" / "report.html").stat().st_size > 0
    assert next(folder.glob("env/lib/*/site-packages/evenhand/py.typed"), None)
    print(f"{wheel.name} installs without torch and runs {', '.join(STUDIES)}, with the {versions} dependencies.")
    return tools


def check_readme(source: str, tools: Path, repository: Path, url: str, model: str | None) -> None:
    """Replace an environment's evenhand with that at the URL `source`, and follow the README in an empty folder."""
    folder, python = Path(tempfile.mkdtemp(dir=repository.parent)), tools / "python"

    def install(extras: list[str]) -> None:
        if model:
            requirement = f"evenhand[{','.join(['local', *extras])}] @ {source}"
            run_in(folder, sys.executable, "-m", "pip", "--python", python, "install", *VERSIONS["pinned"], requirement)
        else:
            run_in(folder, *UV, "pip", "install", "--python", python, *VERSIONS["pinned"], f"evenhand @ {source}")

    run_in(folder, *UV, "pip", "uninstall", "--python", python, "evenhand")
    install([])
    shutil.rmtree(repository / "audits", ignore_errors=True)  # `make demo` would otherwise find its answers there
    variables = {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}", "OPENAI_BASE_URL": url, "OPENAI_API_KEY": "none"}
    print(f"The README's commands, with evenhand from {source}:", flush=True)
    reader = Reader(folder, repository, install, ENVIRONMENT | variables, url, model)
    reader.follow((ROOT / "README.md").read_text(encoding="utf-8"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", metavar="hf:ORG/NAME", help="a local model to answer the README's commands")
    model = parser.parse_args().model
    with tempfile.TemporaryDirectory() as name, serving(lambda _: "Yes.") as server:
        scratch, repository = Path(name), Path(name, "evenhand")
        run_in(scratch, *UV, "build", "--wheel", "--python", sys.executable, "--out-dir", scratch, ROOT)
        (wheel,) = scratch.glob("*.whl")
        commit_to(repository)
        tools = {versions: check_studies(wheel, versions, server.url) for versions in VERSIONS}
        # Older versions of pip refuse a git URL that names no host.
        for source in (wheel.as_uri(), f"git+{repository.as_uri().replace('://', '://localhost')}"):
            check_readme(source, tools["pinned"], repository, server.url, model)


if __name__ == "__main__":
    try:
        main()
    except CommandError as error:
        sys.exit(str(error))
