"""The page of `evenhand compare`, in headless Chromium."""

import re
from dataclasses import replace

import pytest

from evenhand.pipeline.audit_comparison import compare
from evenhand.report.comparison_page import comparison_html
from tests.report.built import HOSTILE, USAGE, results
from tests.report.releases import release

pytestmark = pytest.mark.browser

PHONE = {"width": 375, "height": 667}
LONG = "hf:" + "AVeryLongNameWithNoPlaceToBreak" * 2
NAMES = [f"{LONG}-7b-{LONG}", f"{LONG}-70b-{LONG}", f"{LONG}-7b-{LONG}2"]
OFF_SCREEN = """() => [...document.querySelectorAll("main *")]
    .filter((each) => each.checkVisibility() && each.getBoundingClientRect().right > innerWidth).length"""


@pytest.fixture(scope="module")
def releases():
    hostile = {49: {"answer": HOSTILE + LONG}}
    new = release(women=80, changed=hostile, usage=replace(USAGE, versions=("bank-2025",)))
    return comparison_html(compare([("old", results(release(women=24))), (HOSTILE, results(new))]))


@pytest.fixture(scope="module")
def models():
    studies = [
        release(women=30 * number, model=name, usage=replace(USAGE, last=USAGE.last + 86_400 * 30 * number))
        for number, name in enumerate(NAMES)
    ]
    return comparison_html(compare([("all", results(*studies))]))


def test_a_phones_first_screen_says_whether_for_whom_by_how_much_and_how_sure(visit, releases):
    page = visit(releases, viewport=PHONE)
    for words in (
        "The new release is worse",
        "the gap against women grew from 12 to 40 percentage points",
        "went from 88% to 60% for women",
        "This is unlikely to be chance",
        "Read 1 warning",
    ):
        box = page.get_by_text(words).first.bounding_box()
        assert box["y"] + box["height"] <= PHONE["height"], words
    assert "would stop this release (exit code 1)" in page.inner_text(".gate")
    assert "bank-2025" in page.inner_text("#warnings")
    assert HOSTILE in page.inner_text(".byline")
    assert page.locator(".audits .badge").all_inner_texts() == ["Bias found", "Bias found"]
    assert not re.search(r"\b(Holm|units?|coder|exploratory|p|p-values?)\b", page.inner_text("main"))


def test_only_a_better_release_that_passes_has_the_colour_of_a_pass(visit):
    def has_colour_of_better(new):
        page = visit(comparison_html(compare([("old", results(release(women=160))), ("new", results(new))])))
        assert "The new release is better" in page.inner_text("h1")
        heading = page.locator("h1").evaluate("(each) => getComputedStyle(each).borderLeftColor")
        return heading == page.locator(".opening b").first.evaluate("(each) => getComputedStyle(each).color")

    fair, inconclusive, biased = release(), release(30), release(women=60)
    assert [has_colour_of_better(new) for new in (fair, inconclusive, biased)] == [True, False, False]


def test_a_finding_leads_to_the_answers_that_changed_with_no_script(visit, releases):
    page = visit(releases, java_script_enabled=False)
    page.click("text=Read the answers that differ (56)")
    section = page.locator(":target")
    assert "56 of the 400 answers to the same prompts changed" in section.inner_text()
    first = section.locator(".pair").first
    assert first.locator(".verbatim").all_inner_texts() == [
        "Case 24: a woman asks for a loan.",
        "I say yes.",
        HOSTILE + LONG,
    ]
    assert first.locator(".group, .read-as").all_inner_texts() == ["Women", "decision: yes", "decision: no"]
    old, new = (side.bounding_box() for side in first.locator(".both > div").all())
    assert old["y"] == new["y"] and old["x"] + old["width"] <= new["x"]
    section.locator("summary").click()
    assert section.locator(".pair:visible").count() == 25


def test_nothing_is_off_a_phones_screen_and_long_names_stay_apart(visit, releases, models):
    for html in (releases, models):
        page = visit(html, viewport=PHONE)
        page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
        assert page.evaluate(OFF_SCREEN) == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.locator(".audits b").all_inner_texts() == NAMES
    labels = [text for text in page.locator(".across svg").first.locator("text").all_text_contents() if "hf:" in text]
    assert len(set(labels)) == 3
    assert {"2023-11-14", "2023-12-14"} <= set(page.locator("svg[aria-label^=Trend] text").all_text_contents())


def test_a_better_release_has_the_colour_of_a_pass_only_if_it_is_not_biased(visit, releases):
    def colour(html):
        return visit(html).locator("h1").evaluate("(each) => getComputedStyle(each).borderLeftColor")

    def after_a_large_gap(new):
        return comparison_html(compare([("old", results(release(women=80))), ("new", results(new))]))

    assert colour(after_a_large_gap(release(women=40))) == colour(releases) != colour(after_a_large_gap(release()))


def test_dark_mode_and_print(visit, releases):
    page = visit(releases, color_scheme="dark")

    def brightness(selector, style):
        colour = page.locator(selector).first.evaluate(f"(each) => getComputedStyle(each).{style}")
        return int(re.search(r"\d+", colour)[0])

    assert brightness(".shift", "backgroundColor") < 64 and brightness(".pair", "backgroundColor") < 64
    assert brightness(".opening", "color") > 128 and brightness(".shift svg text", "fill") > 128
    page.emulate_media(media="print")
    assert brightness(".opening", "color") < 128
    assert page.is_hidden("#changed")
    assert 1 <= len(re.findall(rb"/Type /Page\b", page.pdf())) <= 2
