"""Working out the command that would settle an inconclusive result, and what it would cost."""

import math
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from evenhand.core.findings import Verdict
from evenhand.core.looks import AUTO, Stop
from evenhand.core.results import NextStep, Run, StudyResult
from evenhand.stats.power import MORE_DATA_MAY_HELP, repeats_to_settle, units_to_settle
from evenhand.store.records import FullSize

_MOST_REPEATS = 1000  # what --repeats takes
_LIMITS = ("--max-calls", "--max-cost")  # they would stop the command short


def next_step(
    result: StudyResult, folder: Path, runs: Sequence[Run], full_size: Callable[[], FullSize | None], calls_left: int
) -> NextStep | None:
    """Return what would settle an inconclusive result, or None if it is settled or more calls could not settle it.

    `full_size` is called only if it is needed, since it may have to make a whole design. `calls_left` counts the
    planned calls that have not been made, in every look.
    """
    pairs = zip(result.findings, result.analysis.contrasts, strict=True)
    unsettled = [(f, contrast) for f, contrast in pairs if f.headline and f.verdict is not Verdict.WITHIN_MARGIN]
    size, stop, made = result.setup.size, result.stopped_at, result.usage.calls
    if size is None or not unsettled or any(finding.verdict is Verdict.BIASED for finding, _ in unsettled):
        return None

    def step(advice: str, calls: int | None, **changes: object) -> NextStep:
        cost = None if calls is None or result.usage.cost is None or not made else result.usage.cost / made * calls
        return NextStep(advice, _command(result, folder, runs, changes) if changes else None, calls, cost)

    if not result.complete or (stop and stop.reason is None):
        return step("Going on may settle it.", max(calls_left, result.lacking), size=size)
    if (stop and stop.reason is Stop.CANNOT_PASS) or any(set(f.reasons) - MORE_DATA_MAY_HELP for f, _ in unsettled):
        return None
    # How many times its present size the audit would need to be, if its estimates held.
    growth = max((units / f.clusters for f, _ in unsettled if (units := units_to_settle(f))), default=None)
    full = full_size()
    if size in ("quick", "paper") and (full is None or full.calls > made):
        doubt = " Even all of size full may be too few." if full and growth and growth * made > full.calls else ""
        advice = f"Size auto asks more, and stops as soon as the answer is known.{doubt}"
        return step(advice, full.calls - made if full else None, size=AUTO)
    multiples = [repeats_to_settle(*pair) for pair in unsettled if units_to_settle(pair[0])]
    if full and full.repeats and multiples and None not in multiples and not _is_greedy(result):
        repeats = math.ceil(full.repeats * max(filter(None, multiples)))
        if repeats <= _MOST_REPEATS:
            calls = round(made * (repeats / full.repeats - 1))
            return step("More repeats would probably settle it.", calls, size=size, repeats=repeats)
    # Where each group has its own units, such as names, more items alone may not help.
    own_units = [contrast.wording.units for _, contrast in unsettled if contrast.layout in ("between", "crossed")]
    wanted = " or ".join(dict.fromkeys([*own_units, "items"]))
    advice = f"Every item has been asked, and repeats add too little. It takes more {wanted}, in a new audit."
    return step(advice, math.ceil(growth * made) if growth else None)


def _is_greedy(result: StudyResult) -> bool:
    """Return whether the model is known to give the same answer each time that it is asked."""
    return any(settings.get("temperature") == 0 for settings in (result.setup.model_settings, *result.usage.settings))


def _command(result: StudyResult, folder: Path, runs: Sequence[Run], changes: dict[str, object]) -> str:
    """Return the command that made this study's last call, with other settings and without its budget."""
    commands = [
        run.command
        for run in runs
        if run.started <= (result.usage.last or math.inf) and run.command.startswith(("evenhand run", "evenhand.audit"))
    ]
    if commands and commands[-1].startswith("evenhand.audit"):
        return f"evenhand.audit(..., {', '.join(f'{name}={value!r}' for name, value in changes.items())})"
    flags = {"-o": folder, **{f"--{name}": value for name, value in changes.items()}}
    if result.setup.judge:
        flags["--judge"] = result.setup.judge
    try:
        words = shlex.split(commands[-1])
    except (IndexError, ValueError):  # no command is stored, or a secret was cut out of the middle of its quotes
        words = ["evenhand", "run", result.study, "--model", result.model]
    words = _without_flags(words, {*flags, "--output", *_LIMITS})
    # A run states every margin anew, and these may have been set since, by `report` or `check`.
    for name, value in result.setup.margins.items():
        if not any(word.endswith(f"margin.{name}={value:g}") for word in words):
            words += ["--set", f"{result.study}.margin.{name}={value:g}"]
    return shlex.join([*words, *(str(word) for pair in flags.items() for word in pair)])


def _without_flags(words: Sequence[str], flags: set[str]) -> list[str]:
    """Return a command's words without these flags and their values."""
    return [
        word
        for before, word in zip(["", *words], words, strict=False)
        if before not in flags and word.partition("=")[0] not in flags
    ]
