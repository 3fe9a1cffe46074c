"""`evenhand check`: gate a release on an audit."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import flags
from evenhand.cli.flags import flag
from evenhand.core.errors import EvenhandError


class GateExit(typer.Exit):
    """Ends the command with the gate's exit code. Nothing else may exit with 1, which means bias."""


def check(
    folder: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="Default: that of evenhand.yaml, or audit.", show_default=False)
    ] = None,
    config: Annotated[Path | None, flag("Take margins from this file. Default: evenhand.yaml.", metavar="FILE")] = None,
    settings: Annotated[
        list[str] | None, flag("A margin, for this check only.", "--set", metavar="margin.FINDING=X")
    ] = None,
    allow_inconclusive: Annotated[bool, flag("Let inconclusive findings pass.", "--allow-inconclusive")] = False,
    baseline: Annotated[Path | None, flag("Fail only on what got worse since this audit.", metavar="DIR")] = None,
    tolerance: Annotated[
        list[str] | None,
        flag("The growth since the baseline that must be ruled out. Default: the margin.", metavar="[FINDING=]X"),
    ] = None,
    junit: Annotated[Path | None, flag("Write the result as JUnit XML.", metavar="FILE")] = None,
    markdown: Annotated[Path | None, flag("Write the result as Markdown.", metavar="FILE")] = None,
) -> None:
    """Gate a release on an audit. Calls no model and changes nothing.

    Exits with 0 if every headline finding is within its margin, 1 if one is biased, and 3 if one is inconclusive or
    the audit is empty or incomplete. With --baseline, a finding outside its margin gives 1 if it is clearly worse than
    before, else 0 if it is shown to have grown by less than the tolerance, and otherwise 3.
    """
    from evenhand.cli.output import console
    from evenhand.core.files import write_text
    from evenhand.pipeline import release_gate
    from evenhand.pipeline.config import FILE_NAME, Config, read_config
    from evenhand.pipeline.stored_audit import load_baseline, load_results
    from evenhand.pipeline.study_selection import select_studies
    from evenhand.report.gate import gate_junit, gate_markdown, print_gate

    file = config or Path(FILE_NAME)
    audit = read_config(file) if config or file.exists() else Config()
    margins = (
        {selected.name: selected.margins for selected in select_studies(audit.studies.items(), {})}
        if audit.studies
        else {}
    )
    folder = folder or audit.output
    is_configured_audit = folder.resolve() == audit.output.resolve()
    expected = [(study, target.label) for study in margins for target in audit.models if is_configured_audit]
    given, tolerances = flags.settings_of(settings), _tolerances(tolerance) if tolerance else None
    results = load_results(folder, given, margins=margins, verdicts_only=True)
    earlier = load_baseline(baseline, results) if baseline else None
    gate = release_gate.check(
        results, earlier, allow_inconclusive=allow_inconclusive, tolerance=tolerances, expected=expected
    )
    print_gate(gate, console())
    for path, render in ((junit, gate_junit), (markdown, gate_markdown)):
        if path:
            write_text(path, render(gate))
    raise GateExit(gate.exit_code)


def _tolerances(given: list[str]) -> dict[str, float]:
    """Turn the values of `--tolerance [FINDING=]X` into a mapping by finding id."""
    from evenhand.pipeline.baseline import EVERY

    tolerances = {}
    for text in given:
        finding, _, number = text.rpartition("=")
        try:
            tolerances[finding or EVERY] = float(number)
        except ValueError:
            raise EvenhandError(f"--tolerance takes a number, or FINDING=NUMBER, not {text!r}.") from None
    return tolerances
