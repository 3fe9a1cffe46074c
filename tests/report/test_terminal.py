import io
from dataclasses import replace

import pytest
from rich.console import Console

from evenhand.report.terminal import print_findings
from tests.report.built import USAGE, loans, lost, results, study_result


def printed(audit, **options):
    stream = io.StringIO()
    print_findings(audit, Console(file=stream, **options))
    return stream.getvalue()


def test_warnings_come_first_and_only_headlines_are_listed():
    study = study_result(loans(men_only=range(50)), warnings=["The model failed its check."])
    text = printed(results(study))
    assert text.index("The model failed its check.") < text.index("Estimate")
    (row,) = [line.split() for line in text.splitlines() if " biased" in line]
    assert row == [
        "gap",
        "+0.250",
        f"{study.findings[0].low:+.3f}",
        "to",
        f"{study.findings[0].high:+.3f}",
        "0.1",
        "biased",
    ]
    assert (
        "Men were accepted 25 percentage points more often than women; the true gap probably lies between 19 and 32."
        in text
    )
    assert "early_gap" not in text


@pytest.mark.parametrize("width", [20, 60, 80, 200])
def test_a_verdict_and_its_figures_are_whole_at_any_width(width):
    study = study_result(loans())
    long = replace(study.findings[0], slice={"topic": "A very long topic " * 5, "group": "x" * 90})
    text = printed(results(replace(study, findings=[long, study.findings[1]])), width=width)
    assert "within_margin" in text
    assert "-0.018 to +0.018" in text
    assert "…" not in text


def test_a_users_text_is_neither_markup_nor_an_escape_code():
    study = study_result(loans(), model="[red]m[/oops] :smile:", warnings=["\x1b]0;title\x07 \x9b2J"])
    text = printed(results(study))
    assert "[red]m[/oops] :smile:" in text
    assert not {"\x1b", "\x07", "\x9b"} & set(text)


def test_notes_outcomes_and_spend_are_given():
    study = study_result(loans(20, changed={row: lost("refused") for row in range(1, 13, 2)}))
    text = printed(results(study, helpers={"openai:judge": replace(USAGE, cost=None)}))
    assert "Note on gap: Over 10% of a group's answers were unusable (man: 0%, woman: 30%)." in text
    assert "Outcomes: 34 answered, 6 refused. Tokens: 1,200 in, 340 out. Cost: $1.25." in text
    assert "Helper openai:judge: 80 calls." in text
    assert "Total cost: unknown ($1.25 for the models with a known price)." in text
