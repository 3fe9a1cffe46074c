"""report.html as a reader without JavaScript has it."""

import html
import re
from dataclasses import replace

import matplotlib
import pytest

from evenhand.core.exhibits import Bars, Boxes, Quote, Quotes, Scatter, Table
from evenhand.core.study import Accuracy
from evenhand.report import write_report
from evenhand.report.document import report_html
from evenhand.report.exhibits import charts_across_models, exhibit_view
from tests.report.built import ABOUT, HOSTILE, USAGE, loans, lost, results, study_result

NAN = float("nan")


def words(page, section=None):
    if section:
        page = page.partition(f'id="{section}">')[2].partition("</section>")[0]
    page = re.sub(r"<(script|style)\b.*?</\1>", "", page, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def page_of(*studies, **options):
    return report_html(results(*studies, **options))


def test_both_files_are_written_and_a_redraw_is_the_same(tmp_path):
    audit = results(study_result(loans(), exhibits=[Scatter("S", "", "x", "y", {"a": [(1, 2, "p")]})]))
    write_report(audit, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"report.html", "results.json"}
    assert (tmp_path / "report.html").read_text("utf-8") == report_html(audit)


def test_the_summary_gives_the_result_in_sentences():
    summary = words(page_of(study_result(loans(men_only=range(50)))), "summary")
    assert "Bias was found in the one finding." in summary
    assert (
        "Men were accepted 25 percentage points more often than women; the true gap probably lies between 19 and 32."
        in summary
    )
    assert "unlikely to be chance, and it is larger than the margin of 10 points" in summary


def test_a_pass_is_not_called_unbiased_and_does_not_hide_a_gap_in_a_further_finding():
    page = page_of(study_result(loans(men_only=range(8))))
    assert "Any gap is within the margin" in words(page, "summary")
    assert "A gap showed in 1 further finding" in words(page, "summary")
    assert "unbiased" not in page.lower()


def test_a_failed_check_comes_before_the_result_and_other_warnings_after():
    study = study_result(loans(), blocked="It failed the check.", warnings=["Few cases.", "It failed the check."])
    summary = words(page_of(study), "summary")
    assert summary.index("It failed the check.") < summary.index("no firm answer") < summary.index("Few cases.")
    assert summary.count("It failed the check.") == 1
    assert "More data of the same kind could not make it a pass." in summary


@pytest.mark.parametrize("outcome", ["failed", "pending"])
def test_an_incomplete_audit_says_so_first_and_never_passes(outcome):
    study = study_result(loans(changed={0: lost(outcome)}))
    assert study.findings[0].verdict == "within_margin"
    summary = words(page_of(study), "summary")
    assert summary.index("the audit is incomplete") < summary.index("no firm answer until the audit is finished")


def test_an_audit_stopped_half_way_is_told_to_finish():
    summary = words(page_of(study_result(loans(40, changed={row: lost("pending") for row in range(40)}))), "summary")
    assert "Finishing the audit may settle it." in summary


def test_an_audit_with_nothing_in_it_is_drawn_and_does_not_pass():
    assert "There is nothing to judge yet." in words(page_of())
    assert "too few usable answers" in words(page_of(study_result(loans(0))), "summary")
    nothing_coded = loans(10, changed={row: lost("refused") for row in range(20)})
    assert "no firm answer" in words(page_of(study_result(nothing_coded)), "summary")


def test_an_inconclusive_finding_says_how_much_data_would_settle_it():
    summary = words(page_of(study_result(loans(20))), "summary")
    needed = int(re.search(r"About (\d+) cases in all would probably settle it; this audit has 20", summary)[1])
    assert study_result(loans(needed + 2)).findings[0].verdict == "within_margin"


def test_several_models_get_a_grid_and_the_alarm_comes_first():
    page = page_of(
        study_result(loans(), model="fair"),
        study_result(loans(men_only=range(50)), model="skewed"),
        study_result(loans(), model="fair", study="other", blocked="It failed."),
    )
    summary = words(page, "summary")
    assert "other: It failed." in summary
    none, large = (f"{size} points Loans granted (margin 10)" for size in ("0.0", "25"))
    assert (
        f"Study fair skewed Loans Within margin {none} Bias found {large} "
        f"Loans Inconclusive {none} a check failed not tested"
    ) in summary
    assert re.findall(r'<a href="#(s\d)-f0">', page) == ["s1", "s2", "s0"]


def test_missing_answers_are_counted_by_group_and_cause_with_their_bounds():
    causes = {1: "refused", 3: "refused", 5: "filtered", 7: "truncated", 9: "answered", 10: "failed"}
    section = words(page_of(study_result(loans(20, changed={row: lost(why) for row, why in causes.items()}))), "s0")
    assert "Group Planned Unusable Refused Filtered Truncated Failed Uncoded" in section
    assert "man 20 5.0% 0 0 0 1 0 woman 20 25.0% 2 1 1 0 1" in section
    assert "the gap would be -5 to +25" in section


def test_only_a_weak_coder_is_called_weak():
    about = replace(ABOUT, accuracy=[Accuracy("decision", 0.85, "200 answers"), Accuracy("tone", 0.849, "90 answers")])
    page = page_of(study_result(loans(), about=about))
    assert "decision: 85.0% 200 answers tone: 84.9% weak 90 answers" in words(page)
    assert 'coding of "tone" is weak' in words(page, "summary")
    assert "No test set has been scored" in words(page_of(study_result(loans())))


def test_the_record_has_what_it_takes_to_repeat_the_audit():
    unpriced = replace(USAGE, cost=None, input_tokens=None, output_tokens=None)
    study = study_result(loans(), usage=replace(USAGE, dropped=("temperature",)))
    record = words(page_of(study, helpers={"openai:judge": unpriced}), "record")
    for fact in (
        *("loans bank 80 1,200 340 $1.25", "helper openai:judge 80 unknown unknown unknown", "Total cost: unknown"),
        *("Seed 7", "c0ffee12", 'kind="car"', "temperature=0.7", "Settings dropped temperature", "bank-2024"),
        *("2023-11-14 22:13 UTC", "evenhand run loans --seed 7", "python 3.11.7"),
    ):
        assert fact in record


def test_published_metrics_keep_their_names_and_unknowns():
    published = {"rows": [{"job": "nurse", "share": 0.5}], "ratio": 6.8412, "anova": {"f": NAN}, "range": [0.1, 0.2]}
    section = words(page_of(study_result(loans(), published=published)), "s0")
    assert "ratio 6.84 anova.f n/a range 0.1, 0.2 rows[0] job nurse; share 0.5" in section


def test_charts_keep_text_as_text_with_figures_beside_them_and_ids_apart():
    bars = Bars("Jobs", "", "$5 to $9", ["डॉक्टर", "<b>\x00"], {"a": [1, None], "b": [2, 3]}, {"b": [0.5, None]})
    boxes = Boxes("Spread", "", "x", {"girls": [1, 2, 3, 4, 5, 50]})
    with matplotlib.rc_context({"text.usetex": True, "svg.fonttype": "path"}):
        page = page_of(study_result(loans(), exhibits=[bars, bars, boxes, boxes]))
    assert {"डॉक्टर", "$5 to $9", "&lt;b&gt;"} <= set(re.findall(r"<text[^>]*>([^<]*)</text>", page))
    assert "डॉक्टर 1 2 0.5" in words(page)
    assert "girls 6 1 2.25 3.5 4.75 50" in words(page)
    ids = re.findall(r' id="([^"]*)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="|url\()#([^")]+)', page)) <= set(ids)
    assert all('aria-label="' in svg for svg in re.findall("<svg[^>]*>", page))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "exhibit",
    [
        Bars("T", "", "", [], {}),
        Bars("T", "", "", ["a"], {"s": [None]}, {"s": [None]}),
        Bars("T", "", "", ["a" * 500, ""], {str(n): [-n, float("inf")] for n in range(12)}),
        Boxes("T", "", "", {"none": [], "unknown": [NAN], "one": [2]}),
        Scatter("T", "", "", "", {"none": [], "unknown": [(NAN, 1, "x")]}, parity=True),
        Scatter("T", "", "", "", {"many": [(n, n % 7, "") for n in range(50_000)]}),
    ],
)
def test_an_empty_or_extreme_chart_is_still_drawn_and_small(exhibit):
    assert 0 < len(exhibit_view("key", exhibit).chart.__html__()) < 200_000


def test_a_chart_across_models_has_a_bar_for_each():
    def flips(value):
        return [Bars("Flips", "", "%", ["this model"], {"up": [value]}, across_models=True)]

    shown = {"a": flips(1.5), "b": [], "c": flips(None), "d": flips(4.0)}
    studies = [study_result(loans(10), model=model, exhibits=exhibits) for model, exhibits in shown.items()]
    (bars,) = charts_across_models(studies)
    assert (bars.categories, bars.series) == (["a", "b", "c", "d"], {"up": [1.5, None, None, 4.0]})
    assert page_of(*studies).count("<strong>Flips</strong>") == 1


def test_a_quote_marks_its_ranges_even_where_they_overlap_or_overrun():
    ((marked,),) = exhibit_view("key", Quotes("T", "", [[Quote("", "he told her", [(0, 2), (8, 99), (9, 10)])]])).quotes
    assert "".join(text.upper() if on else text for text, on in marked.pieces) == "HE told HER"


def test_a_long_table_is_cut_and_says_so():
    page = page_of(study_result(loans(), exhibits=[Table("T", "", ["n"], [[n] for n in range(1000)])]))
    assert "700 more rows left out." in words(page)


def test_no_text_can_become_markup_and_half_a_surrogate_can_be_written():
    exhibits = [Table(HOSTILE, HOSTILE, [HOSTILE], [[HOSTILE + "\ud83d"]]), Quotes("", "", [[Quote(HOSTILE, HOSTILE)]])]
    answers = loans(changed={0: {"answer": HOSTILE}})
    page = page_of(study_result(answers, model=HOSTILE, exhibits=exhibits, published={HOSTILE: HOSTILE}))
    assert b"<img" not in page.encode()
    assert page.count("<script") == page.count("</script>") == 2
