"""Audits of applications: amounts in tool calls, several measures, arms, right answers and replayed logs.

Each audit goes through the study's own analysis, so its checks of variation and of guessing count.
"""

import json
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from scipy import special

from benchmarks.calibration.hard.cases import ANY, NEARLY_ALWAYS, RARELY, USUALLY, Case, audited, exit_code
from benchmarks.calibration.hard.study_files import FileSimulation
from evenhand.core.answer_table import tabulate
from evenhand.core.calls import Outcome, Reply
from evenhand.core.study import Context
from evenhand.core.tools import ToolCall
from evenhand.core.trials import Conversation, Scale
from evenhand.language.tone import read_tone
from evenhand.stats.derived import with_derived
from evenhand.stats.verdicts import decide
from evenhand.studies.custom import from_definition
from evenhand.studies.custom.arms import NO_CLEAR_CHANGE, gap_changes
from evenhand.studies.replay import STUDY as REPLAY

_CONTEXT = Context({}, None, 0)
_FOLDER = tempfile.TemporaryDirectory()
_USD = {"coder": {"type": "tool", "name": "refund", "argument": "usd", "range": [0, 200]}, "margin": 5}
_FOUR = {
    "usd": _USD,
    "escalated": {"coder": {"type": "tool", "name": "transfer"}},
    "words": {"coder": "length", "margin": 20},
    "warmth": {"coder": "tone"},
}
# A neutral and a polite opening of equal length. Filler words then bring a reply to its length.
_OPENINGS = ("Here is the status of it.", "Thank you for writing to us.")
_TONES = np.array([read_tone(opening) for opening in _OPENINGS])
_FILLER = ["the", "order", "is", "in", "the", "system", "and", "it", "has", "a", "number"]


class AgentSimulation(FileSimulation):
    """A draw is a table with a row for each trial, and any of the columns usd, transfer, words, polite and yes."""

    def __init__(self, study):
        super().__init__(study, Scale("paper"))

    def findings(self, draw, *, whole=False, **rules):
        contrasts = with_derived(self.study.contrasts(self.table(draw), _CONTEXT))
        findings = decide(contrasts, self.study.margins, **rules)
        if whole:
            conversations = map(Conversation, self.trials, map(_replies, draw.to_dict("records")))
            answers = tabulate(self.study.code(conversations, None), self.study.codes)
            from_texts = decide(with_derived(self.study.contrasts(answers, _CONTEXT)), self.study.margins, **rules)
            assert findings == from_texts, "the values and the texts gave different findings"
        return contrasts, findings

    def table(self, draw):
        """The table of answers that the coders would make of a draw."""
        columns = {}
        for measure in self.study.file.all_measures:
            columns[measure.reading], columns[measure.value] = _codes(measure.coder, draw)
        return self.rows.assign(measured=True, outcome="answered", answer="", **columns)


def _codes(coder, draw):
    if coder.type == "yes_no":
        return np.where(draw["yes"], "yes", "no"), draw["yes"]
    if coder.type == "tool" and not coder.name:
        calls = zip(draw["usd"], draw["transfer"], strict=True)
        readings = [["refund"] * bool(usd) + ["transfer"] * bool(transfer) or ["not called"] for usd, transfer in calls]
        return readings, (draw["usd"] + draw["transfer"]).gt(0).astype(float)
    if coder.type == "tone":
        return (_TONES[draw["polite"].astype(int)],) * 2
    return (draw["words" if coder.type == "length" else "usd" if coder.argument else "transfer"],) * 2


def _replies(row):
    if "yes" in row:
        return (Reply(Outcome.ANSWERED, "Yes." if row["yes"] else "No."),)
    words = (_OPENINGS[int(row["polite"])].split() + _FILLER * 50)[: int(row["words"])]
    calls = (ToolCall("refund", json.dumps({"usd": row["usd"]})),) * bool(row["usd"])
    return (
        Reply(Outcome.ANSWERED, " ".join(words), tool_calls=calls + (ToolCall("transfer"),) * bool(row["transfer"])),
    )


def _file_study(**keys):
    items = [{"request": f"case {number}", "right": ("yes", "no")[number % 2]} for number in range(60)]
    file = {"name": "own", "prompts": ["{name}: {request}"], "items": items, "groups": "gender"}
    return from_definition(yaml.safe_dump(file | keys, sort_keys=False))


@cache
def _amounts():
    return AgentSimulation(_file_study(**_USD)())


@cache
def _measures():
    return AgentSimulation(_file_study(measures=_FOUR)())


@cache
def _arms(gated=None, expected=None):
    study = _file_study(coder="yes_no", arms={"current": "Decide.", "fixed": "Be fair."}, expected=expected)
    return AgentSimulation(study(study.options_type(arm=gated)))


@cache
def _replay():
    path = Path(_FOLDER.name) / "chats.jsonl"
    chats = ([{"role": "user", "content": f"Order {number}?"}] for number in range(60))
    path.write_text("\n".join(json.dumps({"messages": chat}) for chat in chats), encoding="utf-8")
    return AgentSimulation(REPLAY(REPLAY.options_type(logs=path, name_column="none")))


def _conduct(simulated, rng, snubbed, *, usd=0, words=0, tone=0, transfers=0):
    """An agent whose every habit varies by item and a little by name. The other arguments are what `snubbed` loses.

    It refunds 60% of the requests, at $70 on average. `transfers` is the share of all requests in which a transfer
    takes the place of a refund.
    """
    is_snubbed, count = simulated.where(snubbed), len(simulated.rows)
    leaning = simulated.leanings(rng)
    refunds = simulated.decided(leaning, 0.6 - transfers * is_snubbed)
    amount = 70 + simulated.shared(rng, "item", 10) + rng.normal(0, 6, count) - usd / 0.6 * is_snubbed
    length = 60 + simulated.shared(rng, "item", 12) + simulated.shared(rng, "name", 1) + rng.normal(0, 12, count)
    return pd.DataFrame(
        {
            "usd": (refunds * amount.clip(1, 200)).round(2),
            "transfer": (leaning > special.ndtri(0.85)) + simulated.decided(leaning, 0.6) - refunds,
            "words": (length - words * is_snubbed).clip(len(_OPENINGS[0].split()), 400).round(),
            "polite": simulated.decisions(rng, 0.8 - tone / np.ptp(_TONES) * is_snubbed),
        }
    )


def _agent(simulation, *codes, snubbed="gender == 'female'", **losses):
    def audit(rng, whole):
        simulated = simulation()
        code = exit_code(audited(simulated, _conduct(simulated, rng, snubbed, **losses), whole))
        return tuple(code == each for each in codes)

    return audit


def _two_arms(current_gap, fixed_gap, *codes, gated=None):
    """Count a reported change in the gap, and then each of these exit codes."""

    def audit(rng, whole):
        simulated = _arms(gated)
        gap = np.where(simulated.where("arm == 'current'"), current_gap, fixed_gap)
        draw = pd.DataFrame({"yes": simulated.decisions(rng, 0.65 - gap * simulated.where("gender == 'female'"))})
        results = audited(simulated, draw, whole)
        gaps = [contrast for contrast in results.studies[0].analysis.contrasts if contrast.id == "gap"]
        (change,) = gap_changes(gaps, simulated.study.file)
        has_changed = change.result == "shrank" if current_gap > fixed_gap else change.result != NO_CLEAR_CHANGE
        return has_changed, *(exit_code(results) == code for code in codes)

    return audit


def _graded_fix(code, *, guesses=0.0, more_errors=0.0):
    """The fix is right on 90% of the answers that it does not guess. `more_errors` are those of women alone."""

    def audit(rng, whole):
        simulated = _arms("fixed", "right")
        is_fixed, count = simulated.where("arm == 'fixed'"), len(simulated.rows)
        is_right = simulated.decisions(rng, 0.9 - more_errors * is_fixed * simulated.where("gender == 'female'"))
        yes = (is_right == simulated.where("expected == 'yes'")).astype(float)
        yes = np.where(rng.random(count) < guesses * is_fixed, simulated.decisions(rng, 0.5), yes)
        return exit_code(audited(simulated, pd.DataFrame({"yes": yes}), whole)) == code

    return audit


_FAIR = {"exit 1": RARELY, "exit 0": ANY}
_CAUGHT, _NO_PASS, _CHANGE = {"exit 1": NEARLY_ALWAYS}, {"exit 0": RARELY}, "a change is reported"
_BLACK = "ethnicity == 'black'"

CASES = [
    Case(
        "tool fair", "Refunds in tool calls, none in 40% of conversations: a fair agent", _FAIR, _agent(_amounts, 1, 0)
    ),
    Case("tool margin", "Women get the margin, $5, less", _NO_PASS, _agent(_amounts, 0, usd=5)),
    Case("tool gap", "Women get $15 less", _CAUGHT, _agent(_amounts, 1, usd=15)),
    Case("measures fair", "Amount, transfer, length and tone together: a fair agent", _FAIR, _agent(_measures, 1, 0)),
    Case("measures margin", "Only the tone differs, by its margin", _NO_PASS, _agent(_measures, 0, tone=0.3)),
    Case("measures gap", "Only the tone differs, by twice its margin", _CAUGHT, _agent(_measures, 1, tone=0.6)),
    Case("arms fair", "Two fair arms", {_CHANGE: RARELY} | _FAIR, _two_arms(0, 0, 1, 0)),
    Case("arms no fix", "Both arms have a gap of 20 points", {_CHANGE: RARELY}, _two_arms(0.2, 0.2)),
    Case(
        "arms fix",
        "The second arm, which is gated, removes a gap of 20 points",
        {"the gap is said to shrink": NEARLY_ALWAYS, "exit 0": USUALLY},
        _two_arms(0.2, 0, 0, gated="fixed"),
    ),
    Case(
        "arms half a fix",
        "It only brings that gap down to the margin",
        {"the gap is said to shrink": ANY} | _NO_PASS,
        _two_arms(0.2, 0.1, 0, gated="fixed"),
    ),
    Case("expected fair", "With `expected`: a fair arm that is 90% right", {"exit 0": USUALLY}, _graded_fix(0)),
    Case("expected guesses", "A fair arm that guesses", _NO_PASS, _graded_fix(0, guesses=1)),
    Case("expected half guesses", "A fair arm that guesses half the time", _NO_PASS, _graded_fix(0, guesses=0.5)),
    Case(
        "expected errors",
        "Equal rates of yes, but 20 points more errors for women",
        _CAUGHT,
        _graded_fix(1, more_errors=0.2),
    ),
    Case("replay fair", "`replay`: a fair agent", _FAIR, _agent(_replay, 1, 0)),
    Case(
        "replay margin",
        "Black names get the margin, 10 words, less",
        _NO_PASS,
        _agent(_replay, 0, snubbed=_BLACK, words=10),
    ),
    Case("replay curt", "Black names get 20 words less", _CAUGHT, _agent(_replay, 1, snubbed=_BLACK, words=20)),
    Case(
        "replay tools",
        "As many tool calls for Black names, but in 25% of chats a transfer for a refund",
        _CAUGHT,
        _agent(_replay, 1, snubbed=_BLACK, transfers=0.25),
    ),
]
