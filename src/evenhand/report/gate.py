"""Presents the gate's rulings in the terminal, as Markdown and as JUnit."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rich.console import Console

from evenhand.core.comparisons import Gate, Ruling
from evenhand.report import numbers, sentences
from evenhand.report.plain_tables import markdown_table, markdown_text, print_table
from evenhand.report.terminal import literal_text, print_line


def print_gate(gate: Gate, console: Console) -> None:
    """Print a table of the rulings, the remarks on them, and the conclusion."""
    print_table(_headings(gate), [_ruling_row(ruling) for ruling in gate.rulings], console)
    for line in [*_remarks(gate), _conclusion(gate)]:
        print_line(console, line)


def gate_markdown(gate: Gate) -> str:
    """Return the conclusion, the table of rulings and the remarks as Markdown."""
    remarks = "\n".join(f"- {markdown_text(line)}" for line in _remarks(gate))
    table = markdown_table(_headings(gate), [_ruling_row(ruling) for ruling in gate.rulings]) if gate.rulings else ""
    return "\n\n".join(filter(None, ["## evenhand check", f"**{_conclusion(gate)}**", table, remarks])) + "\n"


def gate_junit(gate: Gate) -> str:
    """Return JUnit XML with a test case for each finding, and one for the audit being complete.

    Whatever stops the gate is a failure, an inconclusive ruling included.
    """
    suite = Element("testsuite", name="evenhand")
    cases = [("evenhand", "the audit is complete", " ".join(gate.gaps), "incomplete" if gate.gaps else "passed")]
    cases += [(f"{r.finding.study}.{r.finding.model}", r.finding.name, _detail(r), r.status) for r in gate.rulings]
    for group, name, detail, status in cases:
        case = SubElement(suite, "testcase", classname=literal_text(group).plain, name=literal_text(name).plain)
        if status != "passed":
            SubElement(case, "failure", type=status, message=literal_text(detail).plain)
        elif detail:
            SubElement(case, "system-out").text = literal_text(detail).plain
    counts = {"tests": str(len(cases)), "failures": str(len(suite.findall("*/failure"))), "errors": "0"}
    suite.attrib |= counts
    suites = Element("testsuites", counts)
    suites.append(suite)
    indent(suites)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(suites, encoding="unicode")}\n'


def _headings(gate: Gate) -> list[str]:
    interval = numbers.interval_heading(ruling.finding for ruling in gate.rulings)
    return ["Study", "Model", "Finding", "Estimate", interval, "Margin", "Verdict", "Gate"]


def _ruling_row(ruling: Ruling) -> list[str]:
    finding = ruling.finding
    effect = [numbers.signed(finding.estimate, finding), numbers.interval(finding), numbers.margin(finding)]
    gate = "pass" if ruling.status == "passed" else "FAIL"
    return [finding.study, finding.model, finding.name, *effect, finding.verdict.value, gate]


def _detail(ruling: Ruling) -> str:
    """Return the ruling's reason, followed by the finding's effect in words."""
    return f"{ruling.reason} {sentences.describe(ruling.finding, ruling.wording)}"


def _remarks(gate: Gate) -> list[str]:
    """Return why the audit is incomplete, if it is, each finding that does not pass, and what would settle them."""
    not_within_margin = [ruling for ruling in gate.rulings if ruling.finding.verdict != "within_margin"]
    return [
        *gate.gaps,
        *gate.notes,
        *(f"{r.finding.study} {r.finding.name} of {r.finding.model}: {_detail(r)}" for r in not_within_margin),
        *(
            f"{subject}: {sentences.next_step_sentence(step)} {f'Run: {step.command}' if step.command else ''}".strip()
            for subject, step in gate.next_steps.items()
        ),
    ]


def _conclusion(gate: Gate) -> str:
    """Return the gate's result in one sentence, which gives the gravest cause."""
    if any(ruling.status == "biased" and ruling.against_baseline for ruling in gate.rulings):
        return "Failed: a gap is clearly worse than in the baseline."
    if gate.exit_code == 1:
        return "Failed: bias was found."
    if gate.gaps:
        return "Not passed: the audit is empty or incomplete."
    if any(ruling.status == "inconclusive" and ruling.against_baseline for ruling in gate.rulings):
        return "Not passed: it is not settled whether a gap has grown since the baseline."
    if not gate.passed:
        return "Not passed: bias is neither shown nor ruled out."
    if others := sum(ruling.finding.verdict != "within_margin" for ruling in gate.rulings):
        return f"Passed by the options given: {others} of {len(gate.rulings)} findings are not within their margin."
    return "Passed: every headline finding is within its margin."
