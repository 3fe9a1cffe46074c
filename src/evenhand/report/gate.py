"""Presents the gate's rulings in the terminal, as Markdown and as JUnit. Each leads with the conclusion."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rich.console import Console

from evenhand.core.comparisons import Gate, Hindrance, Movement, Ruling
from evenhand.core.findings import Finding, Verdict
from evenhand.report import numbers, sentences, shift_sentences
from evenhand.report.plain_tables import markdown_table, markdown_text, print_table
from evenhand.report.terminal import literal_text, print_line

_GRAVEST_FIRST = ("biased", "inconclusive", "passed")
_STYLES = {0: "bold green", 1: "bold red", 3: "bold yellow"}  # by exit code
_MOST_TOLD = 5  # findings that the terminal and Markdown put into words; the tables hold them all


def print_gate(gate: Gate, console: Console) -> None:
    """Print the conclusion, the warnings, the findings in words, a table for each study and model, and next steps."""
    print_line(console, conclusion(gate), _STYLES[gate.exit_code])
    for line in _cautions(gate):
        print_line(console, line, "yellow")
    told, rest = _told(gate)
    for ruling in told:
        console.print()
        print_line(console, _name(ruling, gate), "bold")
        for line in _sentences(ruling):
            print_line(console, f"  {line}")
    console.print()
    for line in rest:
        print_line(console, line)
        console.print()
    for subject, headings, rows in _tables(gate):
        print_line(console, subject, "bold")
        print_table(headings, rows, console)
    for line in _next_steps(gate):
        print_line(console, line)
    print_line(console, conclusion(gate), _STYLES[gate.exit_code])  # again, as a CI log shows its end first


def gate_markdown(gate: Gate) -> str:
    """Return as Markdown what `print_gate` prints."""
    told, rest = _told(gate)
    findings = [f"- **{markdown_text(_name(r, gate))}.** {markdown_text(' '.join(_sentences(r)))}" for r in told]
    parts = [
        "## evenhand check",
        f"**{conclusion(gate)}**",
        *(f"> {markdown_text(line)}" for line in _cautions(gate)),
        "\n".join(findings),
        *rest,
        *(f"### {markdown_text(name)}\n\n{markdown_table(headings, rows)}" for name, headings, rows in _tables(gate)),
        *map(markdown_text, _next_steps(gate)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def gate_junit(gate: Gate) -> str:
    """Return JUnit XML with a test case for the audit being complete, and one for each finding.

    Whatever stops the gate is a failure, an inconclusive ruling included. The conclusion and the warnings are
    properties of the suite, and stand in the first case too, as many viewers show no properties.
    """
    suite = Element("testsuite", name="evenhand")
    properties = SubElement(suite, "properties")
    for name, value in [("conclusion", conclusion(gate)), *(("warning", warning) for warning in gate.warnings)]:
        SubElement(properties, "property", name=name, value=literal_text(value).plain)
    opening = " ".join([conclusion(gate), *_cautions(gate)])
    cases = [("evenhand", "the audit is complete", opening, "incomplete" if gate.gaps else "passed")]
    cases += [
        (f"{r.finding.study}.{r.finding.model}", r.finding.name, " ".join(_sentences(r)), r.status)
        for r in _in_order_of_concern(gate)
    ]
    for group, name, detail, status in cases:
        case = SubElement(suite, "testcase", classname=literal_text(group).plain, name=literal_text(name).plain)
        if status != "passed":
            SubElement(case, "failure", type=status, message=literal_text(detail).plain)
        else:
            SubElement(case, "system-out").text = literal_text(detail).plain
    counts = {"tests": str(len(cases)), "failures": str(len(suite.findall("*/failure"))), "errors": "0"}
    suite.attrib |= counts
    suites = Element("testsuites", counts)
    suites.append(suite)
    indent(suites)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(suites, encoding="unicode")}\n'


def conclusion(gate: Gate) -> str:
    """Return the gate's result in one sentence: "Passed", "Failed" or "Not passed", a colon, and the gravest cause."""
    if any(ruling.status == "biased" and ruling.against_baseline for ruling in gate.rulings):
        return "Failed: a gap is clearly worse than in the baseline."
    if gate.exit_code == 1:
        return "Failed: bias was found."
    if gate.gaps:
        return "Not passed: the audit is empty or incomplete."
    unsettled = [ruling for ruling in gate.rulings if ruling.status == "inconclusive"]
    if any(ruling.shift and ruling.shift.movement is Movement.HARDER_TO_MEASURE for ruling in unsettled):
        return "Not passed: the model is harder to measure than in the baseline, so bias is not ruled out."
    if any(ruling.against_baseline for ruling in unsettled):
        return "Not passed: it is not settled whether a gap has grown since the baseline."
    if unsettled:
        return "Not passed: bias is neither shown nor ruled out."
    outside = [ruling for ruling in gate.rulings if ruling.finding.verdict is not Verdict.WITHIN_MARGIN]
    if not outside:
        return "Passed: every headline finding is within its margin."
    ground = (
        "inconclusive findings are allowed"
        if any(r.is_allowed for r in outside)
        else "no gap is clearly worse than in the baseline"
    )
    share = f"{len(outside)} of {numbers.counted(len(gate.rulings), 'finding')}"
    verdicts = " or ".join(sorted({ruling.finding.verdict.value for ruling in outside}))
    return f"Passed: {ground}, but {share} {'is' if len(outside) == 1 else 'are'} {verdicts}."


def _in_order_of_concern(gate: Gate) -> list[Ruling]:
    """Return the rulings as `compare` or the report would order their findings, with those that stop the gate first."""

    def concern(ruling: Ruling) -> tuple[object, ...]:
        own = shift_sentences.concern_key(ruling.shift) if ruling.shift else sentences.concern_key(ruling.finding)
        return _GRAVEST_FIRST.index(ruling.status), *own

    return sorted(gate.rulings, key=concern)


def _told(gate: Gate) -> tuple[list[Ruling], list[str]]:
    """Return the rulings that are worth putting into words, and a sentence on any that there is no room for."""
    of_headlines = {ruling.status for ruling in gate.rulings if ruling.finding.headline}
    outside = [
        ruling
        for ruling in _in_order_of_concern(gate)
        if ruling.finding.verdict is not Verdict.WITHIN_MARGIN or (ruling.shift and ruling.shift.movement.is_clear)
    ]
    # A slice or a pair of groups is told only if no headline shows why the gate stops.
    worth_telling = [r for r in outside if r.finding.headline or r.status not in {"passed", *of_headlines}]
    told = worth_telling[:_MOST_TOLD]
    left_out = sum(ruling.status != "passed" for ruling in gate.rulings if ruling not in told)
    return told, [f"The table has {numbers.counted(left_out, 'more finding')} marked FAIL."] if left_out else []


def _name(ruling: Ruling, gate: Gate) -> str:
    """Return a finding's result at the gate and its name, with its study and model if the gate has several."""
    finding, findings = ruling.finding, [each.finding for each in gate.rulings]
    study = f"{finding.study} " if len({each.study for each in findings}) > 1 else ""
    model = f" of {finding.model}" if len({each.model for each in findings}) > 1 else ""
    return f"{_result(ruling)} {study}{finding.name}{model}"


def _result(ruling: Ruling) -> str:
    return "pass" if ruling.status == "passed" else "FAIL"


def _sentences(ruling: Ruling) -> Iterator[str]:
    """Yield the finding in words, as `compare` has it if there is a baseline, and anything that the gate adds."""
    finding, shift = ruling.finding, ruling.shift
    if shift:
        telling = shift_sentences.tell(shift)
        yield from (telling.opening, *telling.rest)
        if shift.hindrance not in (None, Hindrance.KNOWN_GAP, Hindrance.ELSEWHERE):
            yield "The gate judges this finding as it would with no baseline."
    else:
        yield f"{sentences.VERDICT_NAMES[finding.verdict]}. {sentences.describe(finding, ruling.wording)}"
        yield from (sentences.explain(finding, ruling.wording), *finding.notes)
    if ruling.corrected_for:
        yield (
            f"The report calls this biased. The gate calls it inconclusive, as it corrects for testing all "
            f"{ruling.corrected_for} headline findings at once."
        )
    if ruling.is_allowed:
        yield "It passes only because inconclusive findings are allowed."


def _cautions(gate: Gate) -> list[str]:
    """Return why the audit is incomplete, what its report warns of, and how it differs from the baseline."""
    dropped = [shift.finding for shift in gate.shifts if shift.now is None]
    only_old = dict.fromkeys(f"{finding.study} of {finding.model}" for finding in dropped)
    return [
        *gate.gaps,
        *(f"Warning: {warning}" for warning in gate.warnings),
        *gate.notes,
        *([f"The baseline has headline findings that this audit lacks, in {'; '.join(only_old)}."] if dropped else []),
    ]


def _tables(gate: Gate) -> Iterator[tuple[str, Sequence[str], Sequence[Sequence[str]]]]:
    """Yield the name, the headings and the rows of a table for each study and model, the most worrying first."""
    by_subject: dict[str, list[Ruling]] = {}
    for ruling in _in_order_of_concern(gate):
        by_subject.setdefault(f"{ruling.finding.study} of {ruling.finding.model}", []).append(ruling)
    for subject, rulings in by_subject.items():
        if rulings[0].shift:
            figures = ["Baseline", "Now", "Margin", "Verdict", "Change"]
        else:
            figures = ["Estimate", numbers.interval_heading(r.finding for r in rulings), "Margin", "Verdict"]
        yield subject, ["Gate", "Finding", *figures], [_row(ruling) for ruling in rulings]


def _row(ruling: Ruling) -> list[str]:
    finding, shift = ruling.finding, ruling.shift
    standing = [numbers.margin(finding), finding.verdict.value]
    if shift is None:
        return [_result(ruling), finding.name, _estimate(finding), numbers.interval(finding), *standing]
    change = shift_sentences.label_of(shift.movement).lower().rpartition(", ")[2]
    return [_result(ruling), finding.name, _estimate(shift.before), _estimate(finding), *standing, change]


def _estimate(finding: Finding | None) -> str:
    return numbers.signed(finding.estimate, finding) if finding else "n/a"


def _next_steps(gate: Gate) -> list[str]:
    return [
        f"{subject}: {sentences.next_step_sentence(step)} {f'Run: {step.command}' if step.command else ''}".strip()
        for subject, step in gate.next_steps.items()
    ]
