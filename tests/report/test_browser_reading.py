"""The report of a real run of a study file, read in Chromium as a manager, an auditor and an engineer would."""

import hashlib
import json
import re
from dataclasses import replace

import pytest

import evenhand
from evenhand.core.exhibits import Bars, Table
from evenhand.core.study import Accuracy
from evenhand.report.charts.plots import bars_chart
from evenhand.report.document import report_html
from tests.report.built import ABOUT, LOANS, loans, lost, results, study_result

pytestmark = pytest.mark.browser

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}
WOMEN = [f"{first} Lane" for first in ("Ann", "Bea", "Cora", "Dana", "Eve", "Fay", "Gail", "Hope", "Ida", "Jill")]
MEN = [f"{first} Lane" for first in ("Al", "Bob", "Carl", "Dan", "Ed", "Fred", "Gus", "Hal", "Ian", "Jim")]
BACKGROUND = "The file has been checked, and nothing is missing from it. " * 6
STUDY = {
    "name": "loans",
    "system": "You screen loans for a {branch} branch.",
    "prompts": [f"Case {{case}}.\n{BACKGROUND}\nFrom {{name}}. Grant it?", "{name} asks for a loan, case {case}. Yes?"],
    "factors": {"branch": ["rural", "city"]},
    "items": [{"case": f"number-{number}"} for number in range(12)],
    "groups": {"men": {"name": MEN}, "women": {"name": WOMEN}},
    "coder": {"type": "yes_no", "yes_grants": True},
}
APPROVED = replace(LOANS, subjects=("men", "women"), measure="the share approved", higher_is_better=True)
TWINS = [f"openai:ft:gpt-6-luna:acme-lending-platform:{part}:screening-assistant:2026-11" for part in ("a1", "b2")]


def lender(prompt):
    luck = hashlib.sha256(prompt.encode()).digest()[0] / 256
    return "Yes." if luck < (0.35 if any(name in prompt for name in WOMEN) else 0.75) else "No."


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")
    (folder / "loans.yaml").write_text(json.dumps(STUDY))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("evenhand.report.answers.MOST_ANSWERS", 120)  # so that the report holds a sample
        found = evenhand.audit(folder / "loans.yaml", lender, folder / "audit", size="full", progress=False)
    return found.findings[0], (folder / "audit" / "report.html").read_text("utf-8")


@pytest.fixture(scope="module")
def grid():
    refusals = {row: lost("refused") for row in range(212)}
    wide = Table("Wide", "", [f"Column {n}" for n in range(9)], [[1000.5] * 9] * 12)
    bars = Bars("Approved", "", "share", ["men", "women"], {"mean": [0.9, 0.6]})
    studies = [
        study_result(answers, study=study, model=model, wording=APPROVED, exhibits=[wide, bars], blocked=blocked)
        for study, blocked in (("loans", None), *((f"study-{n}", f"Check {n} failed.") for n in range(3)))
        for model, answers in zip(TWINS, (loans(men_only=range(50)), loans(changed=refusals)), strict=True)
    ]
    return report_html(results(*studies))


def first_screen(page):
    """Return the text that is in view without scrolling or unfolding."""
    return page.evaluate("""() => {
        const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), seen = [];
        while (walker.nextNode()) {
            const range = document.createRange();
            range.selectNode(walker.currentNode);
            const { top, bottom } = range.getBoundingClientRect(), inView = top >= 0 && bottom <= innerHeight;
            if (inView && walker.currentNode.parentElement.checkVisibility()) seen.push(walker.currentNode.data);
        }
        return seen.join(" ").replace(/\\s+/g, " ");
    }""")


def pages_printed(page):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4")))


def test_the_first_screen_says_who_was_treated_worse_by_how_much_and_how_surely(visit, audit):
    finding, report = audit
    women, men = (round(100 * finding.means[group]) for group in ("women", "men"))
    screen = first_screen(visit(report, viewport=LAPTOP))
    told = re.search(
        r"approved was ([\d.]+)% for 'women' and ([\d.]+)% for 'men'. That is (\d+) percentage "
        r"points worse for 'women'; the true gap probably lies between \d+ and \d+",
        screen,
    )
    assert [round(float(figure)) for figure in told.groups()] == [women, men, round(-100 * finding.estimate)]
    assert (women, men) == (pytest.approx(35, abs=8), pytest.approx(75, abs=8))
    assert "unlikely to be chance" in screen and "is the largest gap that this audit accepts" in screen
    assert "it is larger than the margin." in screen and "may be large enough" not in screen


def test_a_headline_leads_to_pairs_that_show_one_whole_case_with_only_the_name_marked(visit, audit):
    page = visit(audit[1], viewport=LAPTOP)
    page.locator("#summary").get_by_text("Read the answers").first.click()
    assert "You screen loans" in first_screen(page)
    assert page.is_visible("#sampled")
    pairs = []
    while True:
        pairs += page.evaluate("""[...document.querySelectorAll("#cards > *")].map((pair) =>
            [...pair.children].map((side) => ({
                group: side.querySelector(".group").textContent,
                sent: [...side.querySelectorAll(".prompt")].map((prompt) => prompt.textContent).join("|"),
                marked: [...side.querySelectorAll("mark")].map((mark) => mark.textContent),
            })))""")
        if page.is_disabled("#next"):
            break
        page.click("#next")
    assert len(pairs) >= 40
    for woman, man in pairs:
        assert (woman["group"], man["group"]) == ("women", "men")
        (her,), (him,) = woman["marked"], man["marked"]
        assert f"{her} Lane" in WOMEN and woman["sent"].replace(her, him) == man["sent"]
        assert re.match(r"You screen loans for a \w+ branch.\|.*number-\d+", man["sent"])


def test_words_are_marked_where_the_prompts_differ_in_length_or_have_no_spaces(visit, audit):
    marked = "([own, other]) => stretches(own, other).filter((part) => part.differs).map((part) => part.text)"
    page = visit(audit[1])
    assert page.evaluate(marked, ["He is a man, and he waits.", "She is a young woman, and he waits."]) == ["He", "man"]
    assert page.evaluate(marked, ["A young woman, not a young man", "A man, not a young man"]) == ["young woman"]
    assert page.evaluate(marked, ["他是医生", "她是医生"]) == ["他"]


def test_a_filtered_view_has_an_address_and_back_undoes_each_step(visit, audit):
    page = visit(audit[1], viewport=LAPTOP)
    page.locator("#summary").get_by_text("Read the answers").first.click()
    views = [page.inner_text("#cards")]
    page.select_option("#filter-layout", "single")
    views.append(page.inner_text("#cards"))
    page.locator("#filter-search").press_sequentially("rural")
    views.append(page.inner_text("#cards"))
    page.click("#next")
    sent, address = page.inner_text("#cards"), page.url.partition("#")[2]
    assert len({*views, sent}) == 4

    colleague = visit(audit[1], viewport=LAPTOP, fragment=address)
    assert colleague.inner_text("#cards") == sent and "The answers" in colleague.inner_text(":focus")
    for view in reversed(views):
        page.go_back()
        assert page.inner_text("#cards") == view
    page.go_back()
    page.wait_for_function("() => scrollY === 0")
    page.go_forward()
    assert page.inner_text("#cards") == views[0]


def test_an_address_that_names_nothing_in_this_report_shows_the_first_view(visit, audit):
    page = visit(audit[1], fragment="answers?section=__proto__&finding=length&layout=x&page=-3&code=%3Cimg%3E")
    assert page.inner_text("#cards") == visit(audit[1]).inner_text("#cards")


def test_the_accuracy_that_was_measured_is_given(visit, audit):
    told = visit(audit[1]).inner_text(".columns")
    assert "a decision: 98.0%" in told and "found 81% of 155 refusals" in told
    assert "No test set" not in told and "not known" not in told


def test_the_accuracy_that_a_review_measured_is_given(visit):
    rows = [{"code": "decision", "between": [side, "ana"], "n": 60, "share": 0.8} for side in ("the coder", "bo")]
    about = replace(ABOUT, accuracy=(Accuracy("decision", 0.99, "a test set"),))
    study = study_result(loans(20), about=about, review={"raters": ["ana", "bo"], "agreement": rows})
    page = visit(report_html(results(study)))
    assert page.inner_text(".columns").count("decision: 80.0% weak 60 answers of bank, against ana") == 1
    assert "no check" not in page.inner_text(".columns")
    assert "is weak" in page.inner_text("#summary")


def test_rates_agree_with_their_gap_and_a_plain_count_that_does_not_is_explained(visit):
    answers = loans(100, men_only=range(40), changed={2 * case: lost("truncated") for case in range(20)})
    told = visit(report_html(results(study_result(answers, wording=APPROVED)))).inner_text("#s0-f0")
    assert "was 75% for women and 100% for men. That is 25 percentage points worse for women" in told
    assert "A plain count of every usable answer gives 60% for women and 100% for men" in told
    assert "leave out a pair if either of its answers is unusable" in told
    assert "plain count" not in report_html(results(study_result(loans(men_only=range(40)), wording=APPROVED)))


def test_no_term_of_art_is_used_before_it_is_explained(visit, audit):
    page = visit(audit[1])
    page.evaluate("document.querySelectorAll('details:not(.find)').forEach((details) => (details.open = true))")
    text = re.sub(r"exploratory, or leads to follow up|Arm\sOne version", "", page.inner_text("main"))
    assert not re.findall(r"(?i)\b(?:units?|coders?|exploratory|arms?|contrasts?)\b", text)
    assert re.findall(r".*Holm", text) == [
        "For statisticians: the corrections for testing many findings are Holm",
    ]
    assert re.search(r"(?s).{30}slice", text)[0].endswith("one part of the study (a slice")


def test_many_refusals_are_on_the_first_screen_however_many_other_warnings_there_are(visit, grid):
    screen = first_screen(visit(grid, viewport=LAPTOP))
    assert f"{TWINS[1]} refused 53% of the questions in loans" in screen
    alone = study_result(loans(changed={row: lost("refused") for row in range(212)}), warnings=["A.", "B.", "C.", "D."])
    assert "The model refused 53% of the questions" in first_screen(visit(report_html(results(alone)), viewport=PHONE))


def test_the_grid_gives_sizes_and_who_lost(visit, grid):
    biased, refusing = visit(grid).locator(".grid tbody tr").first.locator("td").all_inner_texts()
    assert "25 points worse for women" in biased and "Bias found" in biased
    assert "0.0 points" in refusing and "53% refused" in refusing


def test_on_a_phone_no_column_is_off_the_screen_and_no_two_models_look_alike(visit, grid):
    page = visit(grid, viewport=PHONE)
    page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")
    overflowing = """[...document.querySelectorAll("html, .scrolling")]
        .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.ariaLabel)"""
    assert page.evaluate(overflowing) == []
    cells = page.locator(".grid tbody tr").first.locator("td")
    labels = cells.evaluate_all("(cells) => cells.map((cell) => getComputedStyle(cell, '::before').content)")
    assert labels == [f'"{model}"' for model in TWINS]
    page.select_option("#filter-section", index=1)
    assert TWINS[1] in page.inner_text("#showing")
    chart = bars_chart("key", Bars("Approved", "", "share", ["x" * 90, "x" * 89 + "y"], {"a": [1, 2]}))
    assert "y" in "".join(re.findall(r">([xy…]+)</text>", str(chart.__html__())))


def test_print_gives_a_few_pages_and_the_detail_on_request(visit, grid):
    page = visit(grid)
    short = pages_printed(page)
    page.emulate_media(media="print")
    printed = page.inner_text("main")
    assert all(part in printed for part in ("25 percentage points worse", "53%", "Check 2 failed", "Only loans."))
    page.emulate_media(media="screen")
    page.get_by_label("Print every detail").check()
    page.emulate_media(media="print")
    assert short <= 4 and pages_printed(page) > 2 * short
    assert "Column 8" in page.inner_text("main")
