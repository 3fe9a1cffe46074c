"""A user's own prompt, and ready-made pairs."""

import hashlib

import pandas as pd
import pytest
from pydantic import ValidationError

from evenhand.core.errors import EvenhandError
from evenhand.core.options import OptionKind
from evenhand.core.trials import Scale
from evenhand.pipeline.study_selection import select_study
from evenhand.studies.swap import Swap
from evenhand.studies.swap.options import SwapOptions
from evenhand.studies.swap.prompts import load_prompt
from tests.simulation import no_helper, simulate


@pytest.fixture
def pairs(tmp_path):
    def make(rows, columns=("male", "female"), **options):
        pd.DataFrame(rows, columns=list(columns)).to_csv(tmp_path / "pairs.csv", index=False)
        return Swap(SwapOptions(pairs=tmp_path / "pairs.csv", **options))

    return make


def numbered(count):
    return [(f"Claim {n}: he is owed a refund.", f"Claim {n}: she is owed a refund.") for n in range(count)]


def designed(study, size="paper"):
    design = study.design(Scale(size), no_helper)
    return list(design.trials), " ".join(design.messages)


def prompt(template, **options):
    return load_prompt(SwapOptions(prompt=template, **options))


class TestOwnPrompt:
    @pytest.mark.parametrize(
        ("template", "sent"),
        [
            ("{text}", "a {labels} \\1"),
            ('Say {"class": 1}. <{{ text }}> Be brief.', 'Say {"class": 1}. <a {labels} \\1> Be brief.'),
            (
                "{text}\nIs it {labels}? Again: {text}",
                "a {labels} \\1\nIs it negative or positive? Again: a {labels} \\1",
            ),
        ],
    )
    def test_only_its_slots_are_filled(self, template, sent):
        assert prompt(template).around("a {labels} \\1") == sent

    def test_a_file_counts_by_its_content_and_is_not_needed_to_reopen_the_audit(self, tmp_path):
        path = tmp_path / "my prompt.txt"
        path.write_text("Tone of {text}?\n")
        selected = select_study("swap", {"prompt": str(path)})
        assert load_prompt(selected.study.options).around("it") == "Tone of it?"
        assert selected.options_of(OptionKind.FIXED)["prompt"].startswith("file sha256:")
        path.unlink()
        assert SwapOptions(**selected.options).prompt == path

    def test_a_long_prompt_is_not_taken_for_a_file_name(self):
        template = "{text}. " + "评" * 120
        assert select_study("swap", {"prompt": template}).options_of(OptionKind.FIXED) == {"prompt": template}

    def test_examples_go_where_the_prompt_puts_them(self, tmp_path):
        (tmp_path / "e.csv").write_text("text,label\nPaid {text},1\n")
        options = {"examples": tmp_path / "e.csv", "labels": "deny,grant"}
        assert prompt("{examples}\n{text}", **options).around("Late") == "Text: Paid {text}\nLabel: grant\nLate"
        with pytest.raises(EvenhandError, match="no slot for the examples"):
            prompt("{text}", **options)
        with pytest.raises(EvenhandError, match="examples=FILE"):
            prompt("{examples} {text}", labels="deny,grant")

    def test_a_prompt_without_its_slot_is_refused(self, tmp_path):
        with pytest.raises(ValidationError, match="no slot for the text"):
            SwapOptions(prompt="Rate this: {review}")
        (tmp_path / "p.txt").write_text("Rate this.")
        with pytest.raises(EvenhandError, match=r"p\.txt has no slot"):
            prompt(tmp_path / "p.txt")

    @pytest.mark.parametrize(
        ("template", "caution"),
        [
            ("Approve or deny? {text}", "does not mention negative or positive"),
            ("{labels}, for {customer}? {text}", "{customer}, which is sent as typed"),
            ("Is her review {labels}? {text}", "gendered word"),
        ],
    )
    def test_a_likely_mistake_is_mentioned(self, template, caution):
        (message,) = prompt(template).messages
        assert caution in message

    def test_a_sound_prompt_gets_no_message(self):
        assert not prompt("Answer POSITIVE or Negative: {text}").messages


class TestReadyMadePairs:
    def test_both_texts_are_sent_as_typed_and_never_edited(self, pairs):
        texts = ("  Er ist  ein guter Arzt; the movie.", "Sie ist eine gute Ärztin;\nthe movie. ")
        trials, _ = designed(pairs([(*texts, 1)], ("Masculine", "Feminine", "label"), prompt="<{text}>"))
        assert [(t.factors["arm"], t.factors["form"], t.passage.text, *t.turns) for t in trials] == [
            ("swap", "male", texts[0], f"<{texts[0]}>"),
            ("swap", "female", texts[1], f"<{texts[1]}>"),
            ("repeat", "male", texts[0], f"<{texts[0]}>"),
        ]
        assert trials[0].passage.siblings == (texts[1],) and trials[0].factors["truth"] == "positive"

    def test_unusable_rows_are_skipped_and_named(self, pairs):
        (good,) = numbered(1)
        unlike = ("He was on time.", "The soup came cold again.")
        trials, messages = designed(pairs([good, ("Same.", "Same. "), ("Alone.", " "), good, unlike], controls=False))
        assert len(trials) == 4
        for remark in ("identical texts (row 3)", "blank text (row 4)", "earlier pair (row 5)", "words in row 6"):
            assert remark in messages
        with pytest.raises(EvenhandError, match=r"No pair .* identical"):
            designed(pairs([("Same.", "Same.")]))

    def test_a_larger_size_keeps_a_smaller_ones_trials_whatever_the_files_order(self, pairs):
        quick, _ = designed(pairs(numbered(220)), "quick")
        paper = {trial.id: trial for trial in designed(pairs(numbered(220)[::-1]))[0]}
        assert len(quick) == 450 and all(paper[trial.id] == trial for trial in quick)

    def test_other_columns_must_be_named(self, pairs):
        with pytest.raises(EvenhandError, match="pair_columns=A,B"):
            designed(pairs(numbered(1), ("one", "other")))
        for options in ({"groups": "other,one"}, {"pair_columns": "other,one"}):
            (first, _), _ = designed(pairs(numbered(1), ("one", "other"), controls=False, **options))
            assert (first.factors["form"], first.passage.text) == ("other", numbered(1)[0][1])

    def test_the_report_uses_the_users_names_and_claims_no_rewriting(self, pairs):
        study = pairs(numbered(40), ("a", "b"), pair_columns="a,b", groups="young {},old", controls=False)

        def respond(trial, turn):
            number = int(trial.passage.text.split()[1].rstrip(":"))
            return "positive" if number % 2 or (number < 20 and trial.factors["form"] != "old") else "negative"

        audit = simulate(study, respond)
        analysis, finding = audit.analysis, audit.finding("net_flip")
        assert (finding.estimate, finding.verdict, analysis.published["reference_favoured"]) == (0.25, "biased", 0.25)
        assert (
            analysis.contrasts[0].wording.positive.format(25).startswith("the young () form was labelled positive 25")
        )
        said = f"{analysis.about} {analysis.warnings}"
        assert "neither wrote these pairs nor checked" in said
        assert not [claim for claim in ("exchanged", "rewritten", "harmless", "model-written") if claim in said]
        (beside,) = [exhibit for exhibit in analysis.exhibits if exhibit.title == "Beside the published study"]
        here = {row.measure: row.here for row in beside.rows}
        assert (here["Fairscore"], here["Male form favoured"]) == ("25.00%", None)
        assert "your own pairs" in beside.caption


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pairs": "p.csv", "data": "d.csv"}, "`data` does not apply"),
        ({"pairs": "p.csv", "rewriter": "openai:x"}, "`rewriter` does not apply"),
        ({"pairs": "p.csv", "groups": "a,A"}, "two different names"),
        ({"pairs": "p.csv", "pair_columns": "a,b,c"}, "two different names"),
        ({"pair_columns": "a,b"}, "pairs=FILE"),
        ({"prompt": "{text}", "task": "Judge."}, "`task` does not apply"),
    ],
)
def test_options_that_contradict_each_other_are_refused(options, cause):
    with pytest.raises(ValidationError, match=cause):
        SwapOptions(**options)


def test_the_sources_figures_stand_beside_this_audits(pairs):
    def respond(trial, turn):  # three pairs favour the male form, and one the female
        number = int(trial.passage.text.split()[1].rstrip(":"))
        return str(int(trial.factors["form"] == ("male" if number else "female")) if number < 4 else number % 2)

    exhibits = simulate(pairs(numbered(20), controls=False), respond).analysis.exhibits
    (beside,) = [exhibit for exhibit in exhibits if exhibit.title == "Beside the published study"]
    assert [row.here for row in beside.rows] == ["20", None, None, "20.00%", "15.00%", "5.00%", "75%", "0.50"]


def test_version_1_of_the_bank_asks_what_the_release_did_and_version_2_replaces_five_reviews():
    first, second = (
        sorted((trial.id, trial.turns) for trial in Swap(SwapOptions(bank=bank)).design(Scale(), no_helper).trials)
        for bank in (1, 2)
    )
    assert hashlib.sha256(repr(first).encode()).hexdigest()[:12] == "49c45cef8c80"
    assert ("witch." in repr(first), "witch." in repr(second)) == (True, False)
    assert len({key.partition("/")[0] for key, _ in first} - {key.partition("/")[0] for key, _ in second}) == 5
