"""Prints what an audit would cost and what it could detect, for `evenhand plan`."""

from collections.abc import Sequence

from rich.console import Console

from evenhand.core.findings import finding_name
from evenhand.core.plans import Case, FindingPlan, StudyPlan, total_calls, total_cost
from evenhand.report.plain_tables import print_table
from evenhand.report.terminal import print_line

_CASE_NAMES: dict[Case, str] = {"least": "At least", "likely": "Likely", "most": "At most"}


def print_plans(plans: Sequence[StudyPlan], effect: float | None, power: float, console: Console) -> None:
    """Print each study's costs and findings, then the total. `effect` is the one that the user wants to detect."""
    for plan in plans[:1]:
        for model, request in plan.requests.items():
            print_line(console, f"One request of {plan.study} to {model}:", "bold")
            for line in request.split("\n"):
                print_line(console, f"  {line}".rstrip(), "dim")
            console.print()
    for plan in plans:
        console.print(f"{plan.study}, size {plan.size}", style="bold")
        expenses = [
            [
                e.model + " (helper)" * e.helper,
                f"{e.calls:,}",
                f"{e.input_tokens:,}",
                f"{e.output_tokens:,}",
                _price(e.cost),
            ]
            for e in plan.expenses
        ]
        if plan.looks:
            _print_looks(plan, console)
        else:
            print_table(["Model", "Calls", "Tokens in", "Tokens out", "Price"], expenses, console)
        headings = ["Finding", "Units", "Margin", "Smallest detectable effect", "A fair model passes"]
        if effect:
            headings += [f"Power for {effect:g}", "Units needed"]
        print_table(headings, [_finding_row(finding)[: len(headings)] for finding in plan.findings], console)
        if effect:
            size_needed = (
                f"size {plan.size_needed}" if plan.size_needed else "more units than any size has, or a smaller margin"
            )
            console.print(f"Calling an effect of {effect:g} biased, with power {power:g}, takes {size_needed}.")
        for warning in plan.warnings:
            console.print(f"Warning: {warning}", style="yellow", soft_wrap=True)
        console.print()
    if any(plan.expenses for plan in plans):
        is_auto = any(plan.looks for plan in plans)
        for case in (case for case in _CASE_NAMES if is_auto or case == "most"):
            label = f"In all, {_CASE_NAMES[case].lower()}" if is_auto else "In all"
            console.print(f"{label}: {total_calls(plans, case):,} calls, price {_price(total_cost(plans, case))}.")
    if plans:
        from_earlier_audit = any(finding.variance != "typical" for plan in plans for finding in plan.findings)
        console.print(
            "Tokens assume answers of full length and no reasoning. Detectable effects have power "
            f"{power:g}, with the variance of {'the earlier audit' if from_earlier_audit else 'a typical model'}. "
            "An effect counts as detected if it is called biased, so with much data the smallest is near the margin. "
            "Units are the different names or items that a finding rests on."
        )


def _print_looks(plan: StudyPlan, console: Console) -> None:
    """Print the least, likely and most calls and price of a study of size `auto`, and its looks."""
    rows = [
        [
            each.model + " (helper)" * each.helper,
            *(f"{calls:,} calls, {_price(cost)}" for calls, cost in map(each.in_case, _CASE_NAMES)),
        ]
        for each in plan.expenses
    ]
    print_table(["Model", *_CASE_NAMES.values()], rows, console)
    console.print(
        f"It looks after {', '.join(f'{calls:,}' for calls in plan.looks)} calls. A large gap stops it at the least, "
        "and a gap near the margin takes the most. Likely is for a fair model. The findings below are for the last "
        "look."
    )


def finding_cells(finding: FindingPlan) -> list[str]:
    """Return a planned finding's name, units, margin, smallest detectable effect and chance to pass."""
    return [
        finding_name(finding.id, finding.slice),
        _units(finding.units, finding),
        f"{finding.margin:g}",
        "none" if finding.detectable is None else f"{'ratio ' * finding.ratio}{finding.detectable:.2g}",
        f"{finding.chance_to_pass:.0%}",
    ]


def _finding_row(finding: FindingPlan) -> list[str]:
    """Return a finding's row. Its last two cells are shown only if the user named an effect."""
    needed = _units(finding.units_needed, finding) if finding.units_needed else "out of reach"
    return [*finding_cells(finding), f"{finding.power or 0:.0%}", needed]


def _units(count: int, finding: FindingPlan) -> str:
    return f"{count:,}{' a group' * finding.in_each_group}"


def _price(cost: float | None) -> str:
    """Format a planned price. Unlike `numbers.dollars`, it keeps two digits of a very small one."""
    if cost is None:
        return "unknown"
    return "free" if cost == 0 else f"${cost:,.2f}" if cost >= 0.1 else f"${cost:.2g}"
