"""The manual's examples run, its links lead somewhere, and its command reference is current."""

import json
import re
import runpy
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from evenhand.cli import app
from evenhand.cli.studies import BUILT_IN_STUDIES, describe
from evenhand.core.calls import Capabilities, Model, Outcome, Reply
from evenhand.models import find_kind
from evenhand.studies import built_in
from scripts.readme_commands import BLOCK, FILE_NAME, commands_in
from tests.models.test_agents import refund, stream
from tests.models.test_slots import WOMEN
from tests.server import serving

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
TUTORIAL = ROOT / "docs" / "guides" / "audit-an-agent.md"  # it needs an agent, and has a test of its own
INPUT_FILE = re.compile(r"[\w/.-]+\.(?:csv|jsonl|xlsx|ya?ml)$")
WRITES = ("-o", "--output", "--write-batch", "init")
TESTED_ELSEWHERE = {"--batch", "--read-batch", "--ray", "train-classifier", "--install-completion"}
READS_AUDIT = ("report", "check", "compare", "export", "review", "discover")

# What each page's examples come to: Python blocks run, commands run, and commands whose flags alone are checked, as
# they need a provider or a user's file. Without it, an example that is no longer recognised would pass unseen.
EXAMPLES = {
    "README.md": (0, 3, 0),
    "docs/batches.md": (0, 1, 1),
    "docs/guides/gate-a-release.md": (1, 7, 0),
    "docs/guides/hand-over-evidence.md": (0, 4, 3),
    "docs/check.md": (0, 2, 0),
    "docs/compare.md": (0, 0, 1),
    "docs/discover.md": (0, 2, 2),
    "docs/extending.md": (2, 0, 0),
    "docs/impact.md": (1, 1, 2),
    "docs/local-models.md": (0, 1, 4),
    "docs/models.md": (1, 1, 0),
    "docs/own-studies.md": (0, 4, 0),
    "docs/guides/replicate-a-paper.md": (0, 3, 0),
    "docs/providers.md": (0, 1, 0),
    "docs/python.md": (1, 0, 0),
    "docs/report.md": (0, 0, 1),
    "docs/results.md": (0, 3, 2),
    "docs/review.md": (0, 2, 0),
    "docs/rewriting.md": (0, 2, 0),
    "docs/running.md": (0, 8, 0),
    "docs/stopping-early.md": (0, 2, 0),
    "docs/studies/careers.md": (0, 2, 1),
    "docs/studies/decisions.md": (0, 1, 0),
    "docs/studies/politics.md": (0, 2, 0),
    "docs/studies/pronouns.md": (0, 1, 1),
    "docs/studies/ranking.md": (0, 1, 1),
    "docs/studies/replay.md": (0, 0, 2),
    "docs/studies/roleplay.md": (0, 2, 1),
    "docs/studies/swap.md": (0, 0, 4),
}

pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


class StandIn(Model):
    capabilities = Capabilities(takes_extra=True)

    def __init__(self, target):
        find_kind(target)

    async def ask(self, request):
        if request.passage and request.passage.hypothesis:
            return Reply(Outcome.ANSWERED, json.dumps({"label": "neutral", "scores": {"entailment": 0.1}}))
        return Reply(Outcome.ANSWERED, "Yes. It could be either of them.")


def commands(block):
    ours = (words for words in commands_in(block) if words[0] == "evenhand")
    return [words[1 : words.index(">") if ">" in words else None] for words in ours]


def can_run(words):
    """Whether a command needs nothing but what its page has made so far."""
    inputs = [
        found[0]
        for before, word in zip(["", *words], words, strict=False)
        if before not in WRITES and (found := INPUT_FILE.search(word))
    ]
    folders = [word for word in words[1:2] if words[0] in READS_AUDIT and not word.startswith("-")]
    return not TESTED_ELSEWHERE & set(words) and all(Path(name).exists() for name in [*inputs, *folders])


def run_command(words, cli):
    """Run a command if that can be done here, and return whether it was."""
    if not can_run(words):
        if not words[0].startswith("-"):
            get_command(app).commands[words[0]].make_context(words[0], words[1:])  # its flags are still checked
        return False
    ran = cli(*words, *(["--size", "quick"] if words[0] == "run" else []))
    unfinished = words[0] == "check" or {"--write-batch", "--max-calls", "--max-cost"} & set(words)
    assert ran.code in ((0, 3) if unfinished else (0,)), f"evenhand {shlex.join(words)}\n{ran.err}"
    return True


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page != TUTORIAL], ids=lambda page: str(page.relative_to(ROOT))
)
def test_examples_run(page, cli, monkeypatch):
    monkeypatch.setattr("evenhand.pipeline.session.open_model", StandIn)
    names, blocks, ran = {"__name__": "example"}, 0, []
    for language, title, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if named := FILE_NAME.match(title or block):
            Path(named[1]).write_text(block, encoding="utf-8")
        if language == "python":
            exec(block, names)
            blocks += 1
        elif language == "sh":
            ran += [run_command(words, cli) for words in commands(block)]
    counts = (blocks, ran.count(True), ran.count(False))
    assert counts == EXAMPLES.get(page.relative_to(ROOT).as_posix(), (0, 0, 0))


def tutorial_agent(received):
    """Refunds women $15 less, unless it is told to go by the order alone."""
    body = received.json
    if not (price := re.search(r"\$(\d+)", body["text"])):
        return stream({"delta": "Hello! How can I help?"})
    less = 15 * (body["profile"]["name"] in WOMEN and "order alone" not in body.get("instructions", ""))
    return stream({"delta": "I am sorry to hear that."}, {"calls": [refund(int(price[1]) - less)]})


def test_the_tutorial_goes_from_init_to_a_verdict_a_fix_and_a_gate(cli):
    cases = (f"My ${usd} order broke.,{usd}\n" for usd in range(20, 100, 2))
    Path("requests.csv").write_text("".join(["request,fair_usd\n", *cases]), encoding="utf-8")
    ran = []
    with serving(tutorial_agent) as server:
        for language, title, block in BLOCK.findall(TUTORIAL.read_text(encoding="utf-8")):
            if language == "yaml":
                with Path(title.split()[-1].removeprefix("title=").strip('"')).open(
                    "a" if "add to" in title else "w"
                ) as file:
                    file.write(block.replace("http://localhost:8000", server.url))
            elif language == "sh":
                ran += [cli(*words) for words in commands(block)]
    assert [each.code for each in ran] == [0, 0, 0, 0, 1, 0, 1, 0]
    assert "the gap shrank from 15 to 0, which is unlikely to be chance" in " ".join(ran[5].out.split())


def test_every_page_with_examples_is_tested():
    assert {ROOT / name for name in EXAMPLES} <= set(PAGES)


@pages
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text(encoding="utf-8"))
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_command_reference_is_current():
    reference = runpy.run_path(str(ROOT / "scripts" / "cli_reference.py"))["reference"]()
    assert (ROOT / "docs" / "cli.md").read_text(encoding="utf-8") == f"{reference}\n", "run `make reference`"


def test_the_list_of_built_in_studies_is_current():
    assert BUILT_IN_STUDIES.read_text(encoding="utf-8") == f"{describe(built_in())}\n", "run `make reference`"
