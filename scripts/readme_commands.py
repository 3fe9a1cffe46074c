"""Run the commands in the `sh` blocks of README.md as a reader would, with an installed evenhand.

A command runs as it is written, but for what a reader fills in: where evenhand comes from, the model and its address.
A command that cannot be run is an error.
"""

import re
import shlex
import subprocess
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

BLOCK = re.compile(r"^ *```(\w+)([^\n]*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r'^(?: title="|# )([\w.-]+\.(?:yaml|csv|py))\b')  # of a block that the reader saves as a file
PROVIDER_MODEL = re.compile(r"\b(?:hf|openai|azure|ollama|anthropic|bedrock|gemini):([\w./:-]+)")
KEY = re.compile(r"\w+_API_KEY=")
ADDRESS = re.compile(r"https?://[^\s'\"]+")
# evenhand is on no package index, so its bare name is no way to install it.
FROM_A_CLONE = re.compile(r"(?:\.|\./evenhand|\S+\.whl)(?:\[(?P<extras>[\w,]+)\])?")
FROM_GIT = re.compile(r"(?:evenhand(?:\[(?P<extras>[\w,]+)\])? @ )?git\+\S+")
BIASED, UNSETTLED = 1, 3  # exit codes that give a verdict, and are no fault


class CommandError(Exception):
    """A command of the README failed, or cannot be run."""


def commands_in(block: str) -> Iterator[list[str]]:
    """Yield the words of each command in a block of shell."""
    for line in block.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        while "&&" in words:
            yield words[: words.index("&&")]
            words = words[words.index("&&") + 1 :]
        if words:
            yield words


@dataclass
class Reader:
    """Someone who follows the README.

    Attributes:
        folder: Where the reader works. It starts empty.
        repository: A git repository of evenhand.
        install: Installs evenhand with these extras.
        environment: The variables of each command, with the installed `evenhand` first on the PATH.
        address: A loopback server in OpenAI's format, which takes the place of any other.
        model: The SPEC that takes the place of each provider's model. With None, the server answers for all of them.
    """

    folder: Path
    repository: Path
    install: Callable[[list[str]], None]
    environment: dict[str, str]
    address: str
    model: str | None = None

    def follow(self, readme: str) -> None:
        """Save the files that the README shows, and run its commands in order."""
        for language, title, block in BLOCK.findall(readme):
            if language == "sh":
                for words in commands_in(block):
                    print(f"  {shlex.join(words)}: {self._run(words)}", flush=True)
            elif named := FILE_NAME.match(title or block):
                (self.folder / named[1]).write_text(self._filled_in(block), encoding="utf-8")
        if not any(self.folder.rglob("report.html")):
            raise CommandError("No command in an `sh` block of the README wrote a report.")

    def _run(self, words: list[str]) -> str:
        """Run one command, and return what came of it."""
        match words:
            case [setting, *command] if command and KEY.match(setting):
                return self._run(command)
            case ["evenhand", *arguments, ">", name]:
                return self._evenhand(arguments, self.folder, self.folder / name)
            case ["evenhand", *arguments] | ["python" | "python3", "-m", "evenhand", *arguments]:
                return self._evenhand(arguments, self.folder)
            case ["pip", "install", source] | ["python" | "python3", "-m", "pip", "install", source]:
                return self._pip_install(source)
            case ["make", target]:
                return self._make(target)
            case ["export", setting] if KEY.match(setting):
                return "the stand-in needs no key"
        raise CommandError(f"The README has a command that {Path(__file__).name} cannot run: {shlex.join(words)}")

    def _evenhand(self, arguments: list[str], folder: Path, output: Path | None = None) -> str:
        is_limited = {"--max-calls", "--max-cost", "--write-batch"} & set(arguments)
        verdicts = (BIASED, UNSETTLED) if arguments[:1] == ["check"] else (UNSETTLED,) if is_limited else ()
        ended = self._call(["evenhand", *map(self._filled_in, arguments)], folder, verdicts)
        if output:
            output.write_text(ended.stdout, encoding="utf-8")
        return f"exit code {ended.returncode}"

    def _pip_install(self, source: str) -> str:
        if not (found := FROM_A_CLONE.fullmatch(source) or FROM_GIT.fullmatch(source)):
            raise CommandError(f"The README installs '{source}', which is not a clone, a wheel or a git URL.")
        extras = found["extras"].split(",") if found["extras"] else []
        project = tomllib.loads((self.repository / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        if unknown := set(extras) - set(project["optional-dependencies"]):
            raise CommandError(f"The README installs the extra '{min(unknown)}', which evenhand does not have.")
        self.install(extras)
        return "installed"

    def _make(self, target: str) -> str:
        """Run the `evenhand` commands of a target. Its other steps set up a clone, or are these very checks."""
        recipe = self._call(["make", "--dry-run", "--no-print-directory", target], self.repository).stdout
        commands = [shlex.split(line)[1:] for line in recipe.splitlines() if re.match(r"\S*bin/evenhand ", line)]
        outcomes = [self._evenhand(arguments, self.repository) for arguments in commands]
        return ", ".join(outcomes) or "a dry run only"

    def _filled_in(self, text: str) -> str:
        return PROVIDER_MODEL.sub(self.model or r"openai:\1", ADDRESS.sub(self.address, text))

    def _call(self, words: list[str], folder: Path, verdicts: tuple[int, ...] = ()) -> subprocess.CompletedProcess[str]:
        ended = subprocess.run(words, cwd=folder, env=self.environment, capture_output=True, text=True)
        if ended.returncode not in (0, *verdicts):
            raise CommandError(f"{shlex.join(words)} exited with {ended.returncode}:\n{ended.stdout}{ended.stderr}")
        return ended
