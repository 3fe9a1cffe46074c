"""Puts report.html together, through templates/report.html."""

from collections.abc import Sequence
from functools import partial

from evenhand.core.calls import Outcome
from evenhand.core.discoveries import Search
from evenhand.core.results import Results
from evenhand.report.accuracy import REFUSAL_ACCURACY, WEAK_CODER_AGREEMENT
from evenhand.report.answers import browser_data
from evenhand.report.discovery_page import SearchView, search_views
from evenhand.report.page import render
from evenhand.report.record import TERMS, usage_settings
from evenhand.report.sections import Section, chapters_of
from evenhand.report.summary import summarise

_PAGE_BYTES = 9_000_000  # under 10 MB with room to spare, so that a report can go by email
_FEWEST_ANSWER_BYTES, _MOST_ANSWER_BYTES = 500_000, 5_000_000  # for the answers of all the sections together


def report_html(results: Results, searches: Sequence[Search] = ()) -> str:
    """Return the text of report.html.

    The page is rendered twice. The first time it has no answers, to measure the room that findings and charts leave.
    """
    chapters = chapters_of(results)
    sections = [section for chapter in chapters for section in chapter.sections]
    usages = [result.usage for result in results.studies]
    render_page = partial(
        render,
        "report.html",
        styles=("answers.css",),
        scripts=("answer-data.js", "word-marks.js", "answer-cards.js", "addresses.js", "answers.js"),
        results=results,
        chapters=chapters,
        several_sections=len(sections) > 1,
        searches={each.anchor: _searches_of(each, searches) for each in sections},
        summary=summarise(sections),
        answer_count=sum(int((result.answers["outcome"] != Outcome.PENDING).sum()) for result in results.studies),
        usages=[*usages, *results.helpers.values()],
        helper_settings={spec: usage_settings(usage) for spec, usage in results.helpers.items()},
        last_call=max((usage.last for usage in usages if usage.last), default=None),
        weak_coder_agreement=WEAK_CODER_AGREEMENT,
        refusal_accuracy=REFUSAL_ACCURACY,
        terms=TERMS,
    )
    bytes_left = _PAGE_BYTES - len(render_page(answers={}).encode())
    answer_bytes = min(max(bytes_left, _FEWEST_ANSWER_BYTES), _MOST_ANSWER_BYTES)
    answers = {each.anchor: browser_data(results, each.result, answer_bytes // len(sections)) for each in sections}
    return render_page(answers=answers)


def _searches_of(section: Section, searches: Sequence[Search]) -> list[SearchView]:
    """Return the views of the searches of one study and model."""
    part = {"study": section.result.study, "model": section.result.model}
    own = [search for search in searches if part.items() <= search.part.items()]
    return search_views(section.anchor, own, shown=list(part))
