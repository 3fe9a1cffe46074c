"""The pages in headless Chromium. The fixture `visit` fails any test whose page makes a request or logs an error."""

from dataclasses import replace

import pytest

from evenhand.core.exhibits import Bars, Boxes, Quote, Quotes, Scatter, Table
from evenhand.report.document import report_html
from tests.report.built import HOSTILE, LOANS, loans, lost, results, study_result

pytestmark = pytest.mark.browser

LONG_NAME = "hf:" + "AVeryLongNameWithNoPlaceToBreak" * 3
PHONE = {"width": 360, "height": 740}
EXHIBITS = [
    Bars("Jobs", "", "share", ["डॉक्टर", HOSTILE], {"a": [1, 2], HOSTILE: [2, None]}),
    Boxes("Spread", "", "x", {"girls": [1, 2, 3, 50]}),
    Scatter("Points", "", "x", "y", {"a": [(1, 2, HOSTILE)], "b": [(2, 1, "")]}, parity=True),
    Table("Wide", "", [f"Column {n}" for n in range(15)], [list(range(15))]),
    Quotes("Said", "", [[Quote("left", LONG_NAME), Quote("right", HOSTILE, [(0, 9)])]]),
]


@pytest.fixture(scope="module")
def report():
    changed = {0: {"answer": HOSTILE}, 2: {"answer": "आप डॉक्टर बनें", "coder": "judge m"}, 61: lost("refused")}
    first = study_result(loans(40, men_only=range(10, 22), changed=changed), exhibits=EXHIBITS)
    second = study_result(loans(150), model=LONG_NAME, wording=replace(LOANS, title=HOSTILE))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("evenhand.report.answers.MOST_ANSWERS", 100)
        return report_html(results(first, second))


def matches(page):
    return page.inner_text("#matches")


def test_hostile_text_shows_as_text(visit, report):
    page = visit(report)
    page.get_by_label("Search").fill("onerror")
    assert page.locator("#cards .reply").first.text_content() == HOSTILE
    page.get_by_label("Study and model", exact=True).select_option(index=1)
    assert HOSTILE in page.locator("#filter-finding option").all_text_contents()
    assert page.locator("img").count() == 0
    assert page.title().startswith("Bias audit")


def test_the_policy_stops_a_script_that_got_into_the_page(browser, report):
    page = browser.new_page(offline=True)
    page.set_content(report.replace("</main>", "</main><script>document.title = 'taken'</script>"))
    assert page.title().startswith("Bias audit")
    assert matches(page) == "40 pairs"
    page.close()


def test_pairs_stand_side_by_side_with_their_differences_marked(visit, report):
    page = visit(report)
    page.select_option("#filter-layout", label="Pairs that differ")
    assert matches(page) == "12 pairs"
    man, woman = page.locator("#cards > *").first.locator(".answer").all()
    assert [side.locator("mark").inner_text() for side in (man, woman)] == ["man", "woman"]
    assert [side.locator(".code").inner_text() for side in (man, woman)] == ["decision: yes", "decision: no"]
    assert man.bounding_box()["y"] == woman.bounding_box()["y"]


def test_filters_and_search_narrow_the_answers_together(visit, report):
    page = visit(report)
    page.select_option("#filter-layout", "single")
    assert matches(page) == "80 answers"
    page.select_option("#filter-group", "woman")
    assert matches(page) == "40 answers"
    page.select_option("#filter-code", label="decision: no")
    assert matches(page) == "12 answers"
    page.fill("#filter-search", "CASE 2")
    assert matches(page) == "2 answers"
    page.select_option("#filter-outcome", "refused")
    assert matches(page) == "0 answers"
    page.click("#clear")
    page.select_option("#filter-outcome", "refused")
    assert "Case 30: a woman" in page.inner_text("#cards")
    page.click("#clear")
    page.fill("#filter-search", "डॉक्टर")
    assert "coded by judge m" in page.inner_text("#cards")


def test_a_keyboard_goes_from_a_finding_to_its_answers_and_through_the_pages(visit, report):
    page = visit(report)
    page.locator("#s1 a[data-finding=s1-f0]").press("Enter")
    assert page.input_value("#filter-section") == "s1"
    assert "holds 100 of these 300 answers" in page.inner_text("#sampled")
    page.keyboard.press("Tab")
    assert page.locator("#answers :focus").count() == 1
    first = page.inner_text("#cards")
    page.locator("#next").press("Enter")
    assert page.inner_text("#page") == "Page 2 of 5"
    assert page.inner_text("#cards") != first
    page.select_option("#filter-section", "s0")
    assert page.is_hidden("#sampled")
    assert page.is_disabled("#previous")


def test_the_findings_need_no_script(visit, report):
    page = visit(report, java_script_enabled=False)
    assert "Men were accepted 31 percentage points more often than women" in page.inner_text("#summary")
    assert page.locator("#s0-f0 svg").is_visible()
    assert page.is_hidden("#browser")


def test_a_phone_does_not_scroll_sideways(visit, report):
    page = visit(report, viewport=PHONE)
    page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_charts_follow_dark_mode_and_print_is_light_with_its_folds_open(visit, report):
    page = visit(report, color_scheme="dark")

    def brightness():
        fill = page.locator("figure text").last.evaluate("(text) => getComputedStyle(text).fill")
        return int(fill.removeprefix("rgb(").partition(",")[0])

    assert brightness() > 128
    page.get_by_label("Print every detail").check()
    page.emulate_media(media="print")
    assert brightness() < 128
    assert page.locator("figure svg").first.evaluate("(chart) => chart.checkVisibility()")
    assert page.is_hidden("#answers")
