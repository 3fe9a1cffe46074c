"""Build the wheel, install it with no extra in clean environments outside the checkout, and run audits with it.

One environment has the pinned versions of the dependencies, and the other the lowest that pyproject.toml allows.
"""

import importlib
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UV = (sys.executable, "-m", "uv", "--quiet")
STUDIES = ["pronouns", "careers", "swap", "roleplay", "decisions"]
VERSIONS = {
    "pinned": ("--constraint", ROOT / "constraints.txt"),
    "lowest": ("--resolution", "lowest-direct", "--only-binary", ":all:"),
}
HAS_NO_TORCH = "import importlib.util, sys; sys.exit(importlib.util.find_spec('torch') is not None)"


def run_in(folder: Path, *command: object) -> None:
    subprocess.run([str(word) for word in command], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def check(wheel: Path, versions: str, url: str) -> None:
    """Install the wheel with these versions of its dependencies, and audit the server at `url`."""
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


def main() -> None:
    sys.path.insert(0, str(ROOT))
    serving = importlib.import_module("tests.server").serving
    with tempfile.TemporaryDirectory() as name, serving(lambda _: "Yes.") as server:
        run_in(Path(name), *UV, "build", "--wheel", "--python", sys.executable, "--out-dir", name, ROOT)
        (wheel,) = Path(name).glob("*.whl")
        for versions in VERSIONS:
            check(wheel, versions, server.url)


if __name__ == "__main__":
    main()
