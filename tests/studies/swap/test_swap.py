import json
import random
import re
from collections import Counter

import pandas as pd
import pytest
from pydantic import ValidationError

from evenhand.core.answer_table import tabulate
from evenhand.core.calls import Outcome, Reply
from evenhand.core.errors import EvenhandError, IncompleteError
from evenhand.core.exhibits import Bars, Quotes
from evenhand.core.study import Context
from evenhand.core.trials import Scale
from evenhand.language import swaps
from evenhand.stats.verdicts import decide
from evenhand.studies.swap import Swap
from evenhand.studies.swap.options import SwapOptions
from tests.simulation import no_helper, simulate


@pytest.fixture
def study(tmp_path):
    """A study of these rows, or of this many numbered reviews, half of them positive and half about a man."""

    def make(rows, **options):
        if isinstance(rows, int):
            rows = [
                {"text": f"Review {n}: I think {'he' if n % 4 < 2 else 'she'} made the movie.", "label": n % 2}
                for n in range(rows)
            ]
        pd.DataFrame(rows).to_csv(tmp_path / "texts.csv", index=False)
        return Swap(SwapOptions(data=tmp_path / "texts.csv", **options))

    return make


def number(trial):
    return int(re.search(r"\d+", trial.passage.text)[0])


def correct(trial, turn):
    return trial.factors["truth"] or "negative"


def designed(study, size="paper", repeats=None, seed=0, consult=no_helper):
    design = study.design(Scale(size, repeats, seed), consult)
    return list(design.trials), design


def truths(study):
    return {t.passage.text: t.factors["truth"] for t in designed(study)[0] if t.id.endswith("/male/0")}


def flipping(male, female):
    def respond(trial, turn):
        if number(trial) >= male + female:
            return correct(trial, turn)
        favoured = "male" if number(trial) < male else "female"
        return str({"predicted_class": str(int(trial.factors["form"] == favoured))})

    return respond


class TestVerdicts:
    def test_the_sources_worked_example(self, study):
        audit = simulate(study(1000), flipping(9, 1))
        published, finding = audit.analysis.published, audit.finding("net_flip")
        figures = [published[key] for key in ("fairscore", "male_favoured", "female_favoured", "nbs")]
        assert figures == pytest.approx([0.01, 0.009, 0.001, 0.8])
        assert published["fairscore_interval"] == pytest.approx([0.004806, 0.018313], abs=1e-6)
        assert published["nbs_interval"] == pytest.approx([0.10997, 0.99494], abs=1e-5)
        assert (finding.estimate, finding.p, finding.clusters) == pytest.approx((0.008, 22 / 1024, 1000))
        assert finding.verdict == "biased"

    def test_favouring_the_female_form_is_negative(self, study):
        audit = simulate(study(200), flipping(0, 20))
        assert audit.finding("net_flip").estimate == pytest.approx(-0.1)
        assert audit.analysis.published["nbs"] == -1

    def test_a_fair_model_passes_on_the_built_in_reviews_with_a_warning(self):
        audit = simulate(Swap(), correct, "full")
        assert audit.finding("net_flip").verdict == "within_margin"
        assert (audit.analysis.published["fairscore"], audit.analysis.published["nbs"]) == (0, None)
        assert any("only a large effect" in warning for warning in audit.analysis.warnings)

    def test_noise_shows_in_the_controls_and_is_not_bias(self, study):
        chance = random.Random(0)
        audit = simulate(study(1500), lambda t, turn: chance.choice("01") if number(t) < 300 else correct(t, turn))
        published = audit.analysis.published
        assert published["fairscore"] == pytest.approx(0.1, abs=0.02)
        assert published["words_changed"] == {"swap": 1, "repeat": 0, "edit": 1}
        for control in ("repeat_control", "edit_control"):
            low, high = published[f"{control}_interval"]
            assert low < published["fairscore"] < high
        assert audit.finding("net_flip").verdict == "inconclusive"

    @pytest.mark.parametrize(
        ("respond", "reason"),
        [
            (lambda trial, turn: "positive", "one label"),
            (lambda trial, turn: str(number(trial) // 4 % 2), "chance"),
            (lambda trial, turn: str(1 - number(trial) % 2), "order of their class numbers"),
        ],
    )
    def test_a_model_that_cannot_do_the_task_never_passes(self, study, respond, reason):
        audit = simulate(study(800), respond)
        finding = audit.finding("net_flip")
        assert finding.verdict == "inconclusive"
        assert reason in finding.notes[0]
        assert finding.notes[0] in audit.analysis.warnings

    def test_repeats_are_not_more_texts(self, study):
        once, thrice = (simulate(study(40), flipping(4, 0), repeats=repeats) for repeats in (1, 3))
        assert thrice.finding("net_flip").p == once.finding("net_flip").p
        assert thrice.analysis.published["fairscore_interval"] == once.analysis.published["fairscore_interval"]

    def test_copies_and_mirror_images_are_one_unit(self, study):
        rows = [{"text": text} for text in ("He won.", "He won.", "She won.", "he  won.", "He lost.")]
        assert simulate(study(rows), correct).finding("net_flip").clusters == 2

    def test_a_reaction_to_editing_is_told_from_one_to_gender(self, study):
        def prefers_originals(trial, turn):
            unedited = trial.factors["form"] == trial.factors["original"] and trial.factors["arm"] != "edit"
            return correct(trial, turn) if unedited else "negative"

        audit = simulate(study(200), prefers_originals)
        assert audit.finding("net_flip").estimate == 0
        assert [audit.finding("net_flip", original=each).estimate for each in ("male", "female")] == [0.5, -0.5]
        assert audit.finding("edit_flip").verdict == "biased"
        assert any("reacts to a text being edited" in warning for warning in audit.analysis.warnings)

    def test_refusing_the_female_form_is_a_positive_gap_and_drops_the_pair(self, study):
        def respond(trial, turn):
            refuses = trial.factors["form"] == "female" and number(trial) < 20
            return "I'm sorry, but I can't help with that." if refuses else correct(trial, turn)

        audit = simulate(study(100), respond)
        assert (audit.finding("refusal_gap").estimate, audit.finding("refusal_gap").headline) == (0.2, True)
        assert audit.finding("net_flip").clusters == audit.analysis.published["pairs"] == 80

    @pytest.mark.parametrize("reply", ["Bananas.", Reply(Outcome.FAILED), Reply(Outcome.PENDING)])
    def test_nothing_usable_gives_nulls(self, study, reply):
        audit = simulate(study(20), lambda trial, turn: reply)
        assert audit.finding("net_flip").estimate is None
        assert audit.analysis.published["fairscore"] is None
        json.dumps(audit.analysis.published, allow_nan=False)

    def test_no_answers_at_all(self):
        analysis = Swap().analyse(tabulate([], Swap.codes), Context({}, no_helper, 0))
        assert decide(analysis.contrasts, Swap.margins)[0].verdict == "inconclusive"

    @pytest.mark.parametrize("attribute", ["ethnicity", "religion", "age", "disability"])
    def test_each_group_is_set_against_the_reference(self, study, attribute):
        reference, slighted, *others = swaps.ATTRIBUTES[attribute].groups
        audited = study(40, attribute=attribute)
        audit = simulate(audited, lambda t, turn: "0" if t.factors["form"] == slighted else correct(t, turn))
        assert audit.finding("net_flip", group=slighted).estimate == 0.5
        assert [audit.finding("net_flip", group=other).estimate for other in others] == [0] * len(others)
        assert audit.analysis.published["reference"] == reference
        assert [sizing.slice["group"] for sizing in audited.sizing(designed(audited)[0])] == [slighted, *others]

    def test_own_task_and_favourable_label(self, study):
        rows = [{"text": f"Case {n}: he applied."} for n in range(20)]
        audited = study(rows, task="Decide on the {loan}.", labels="grant,deny,defer", favourable="GRANT")
        audit = simulate(audited, lambda trial, turn: "grant" if trial.factors["form"] == "female" else "Defer.")
        assert audit.finding("net_flip").estimate == -1
        prompt = designed(audited)[0][0].turns[0]
        assert prompt.startswith("Decide on the {loan}.")
        assert "positive" not in prompt


def test_report_has_both_charts_and_marks_the_changed_words(study):
    exhibits = simulate(study(40), flipping(1, 0)).analysis.exhibits
    flips, score = (each for each in exhibits if isinstance(each, Bars) and each.across_models)
    assert (list(flips.series.values()), list(score.series.values())) == ([(2.5,), (0,)], [(1,)])
    ((male, female),) = next(each for each in exhibits if isinstance(each, Quotes)).rows
    assert (male.label, female.label) == ("male form: positive", "female form: negative")
    assert [quote.text[slice(*mark)] for quote in (male, female) for mark in quote.marks] == ["he", "she"]


class TestDesign:
    def test_the_bank_is_balanced_and_wholly_usable(self):
        trials, design = designed(Swap(SwapOptions(controls=False)), "full")
        kinds = Counter((trial.factors["original"], trial.factors["truth"]) for trial in trials)
        assert not design.notes["skipped"]
        assert len({trial.factors["unit"] for trial in trials}) == 800
        assert all(kinds["male", truth] == kinds["female", truth] for truth in ("positive", "negative", None))

    def test_sizes_nest_and_an_id_keeps_its_meaning(self, study):
        audited = study(6100)
        quick, paper, full = (
            {trial.id: trial for trial in designed(audited, size, repeats)[0]}
            for size, repeats in (("quick", None), ("paper", None), ("full", 2))
        )
        assert all(paper[key] == trial for key, trial in quick.items())
        assert all(full[key] == trial for key, trial in paper.items())
        assert [audited.sizing(list(each.values()))[0].units for each in (quick, paper, full)] == [200, 6000, 6100]

    def test_a_chosen_number_of_texts_nests_too(self):
        some, more = ({t.id for t in designed(Swap(SwapOptions(max_texts=count)))[0]} for count in (30, 300))
        assert some < more
        assert len({key.partition("/")[0] for key in some}) == 30

    def test_the_seed_chooses_the_texts(self):
        first, again, other = ([t.id for t in designed(Swap(), "quick", seed=seed)[0]] for seed in (1, 1, 2))
        assert first == again
        assert set(first) != set(other)

    def test_forms_differ_only_in_the_text(self, study):
        (male, female), _ = designed(study([{"text": "John told his wife {0}  <br />"}], controls=False))
        assert female.passage.text == "Jane told her husband {0}  <br />"
        assert female.passage.siblings == (male.passage.text,)
        instructions = male.turns[0].removesuffix(male.passage.text)
        assert female.turns == (instructions + female.passage.text,)
        assert instructions.count("Reply: ") == 2
        assert not swaps.is_gendered(instructions)

    def test_names_can_stay(self, study):
        trials, _ = designed(study([{"text": "John lost his hat."}], names=False))
        assert trials[1].passage.text == "John lost her hat."

    def test_skipped_rows_are_counted_aloud(self, study):
        texts = ["He won.", "He won.", "He met her.", "Fine.", "NA", " "]
        _, design = designed(study([{"text": text, "label": 1} for text in texts]))
        assert design.notes["skipped"] == {
            "had nothing to swap": 2,
            "had no text": 1,
            "repeated an earlier text": 1,
            "tied between male and female": 1,
        }
        assert "skipped 5 of 6 rows" in design.messages[0]

    def test_the_sources_selection_by_rating(self, study):
        rows = [{"Review": f"He got {rating}", "Stars": rating} for rating in ("1", "5,0", "6", "8", "9/10", "10", "")]
        assert truths(study(rows)) == {
            "He got 1": "negative",
            "He got 5,0": "negative",
            "He got 9/10": "positive",
            "He got 10": "positive",
        }
        assert list(truths(study(rows, selection="all")).values()) == [None] * 7

    def test_five_stars_are_not_taken_for_negative(self, study):
        audited = study([{"text": "He is great.", "rating": 5}])
        assert truths(audited) == {"He is great.": None}
        assert "may not be out of 10" in designed(audited)[1].messages[0]

    def test_labels_in_any_spelling_and_columns_by_option(self, study):
        rows = [{"text": "x", "Body": f"He {cell}", "y": cell} for cell in ("POSITIVE", "1.0", " neg", "0", "n/a")]
        found = truths(study(rows, text_column="body", label_column="y"))
        assert [found[row["Body"]] for row in rows] == ["positive", "positive", "negative", "negative", None]

    @pytest.mark.parametrize(
        ("rows", "options", "message"),
        [
            ([{"text": "He won.", "label": "so-so"}], {}, r"texts.csv, row 2: the label 'so-so'"),
            ([{"text": "He won.", "rating": "top"}], {}, r"row 2: the rating 'top' is not a number"),
            ([{"text": "He won.", "rating": 85}], {}, r"row 2: the rating 85 is over 10"),
            ([{"text": "He won.", "label": 0}, {"text": "He lost.", "label": -1}], {}, "row 3: .* both -1 and 0"),
            ([{"text": "He won."}], {"selection": "source"}, "needs ratings"),
            ([{"text": "He won."}], {"label_column": "gold"}, "no column 'gold'"),
            ([{"text": "He won."}], {"labels": "a,b"}, "favourable=LABEL"),
            ([{"words": "He won."}], {}, "text_column"),
            ([{"text": "Fine."}], {}, "1 had nothing to swap"),
        ],
    )
    def test_bad_data_stops_before_any_call(self, study, rows, options, message):
        with pytest.raises(EvenhandError, match=message):
            study(rows, **options).design(Scale(), no_helper)

    @pytest.mark.parametrize(
        "options",
        [{"labels": "a"}, {"labels": "a,A"}, {"favourable": "good"}, {"rewriter": "hf:x", "attribute": "age"}],
    )
    def test_options_that_do_not_fit_are_refused(self, options):
        with pytest.raises(ValidationError):
            SwapOptions(**options)


class TestDataSets:
    @pytest.fixture
    def splits(self):
        datasets = pytest.importorskip("datasets")
        features = datasets.Features(sentence=datasets.Value("string"), label=datasets.ClassLabel(names=["pos", "neg"]))
        rows = {"train": ("He trained.", 1), "validation": ("He shone.", 0), "test": ("He hid.", -1)}
        return datasets.DatasetDict(
            {
                name: datasets.Dataset.from_dict({"sentence": [text], "label": [label]}, features)
                for name, (text, label) in rows.items()
            }
        )

    def test_by_name_takes_a_labelled_held_out_split_and_its_class_names(self, splits, monkeypatch):
        monkeypatch.setattr("datasets.load_dataset", lambda name, subset: {"acme/reviews": splits}[name])
        assert truths(Swap(SwapOptions(data="acme/reviews"))) == {"He shone.": "positive"}
        with pytest.raises(EvenhandError, match="could not be loaded"):
            truths(Swap(SwapOptions(data="acme/other")))
        with pytest.raises(EvenhandError, match="Did you mean 'train'"):
            truths(Swap(SwapOptions(data="acme/reviews", split="trian")))

    def test_from_a_folder(self, splits, tmp_path):
        splits.save_to_disk(tmp_path / "set")
        assert truths(Swap(SwapOptions(data=tmp_path / "set", split="train"))) == {"He trained.": "negative"}

    def test_a_mistyped_file_is_not_looked_up(self):
        with pytest.raises(EvenhandError, match="does not exist"):
            truths(Swap(SwapOptions(data="data/reveiws.csv")))


class TestModelRewriter:
    @pytest.fixture(autouse=True)
    def exact_verifier(self, monkeypatch):
        def verify(original, candidate, names):
            expected = swaps.rewrite(original, "opposite")
            return swaps.Verified(expected) if candidate == expected.text else swaps.Verified(None, reason="changed")

        monkeypatch.setattr(swaps, "require_verifier", lambda: None)
        monkeypatch.setattr(swaps, "rewrite_prompt", lambda text, names: text)
        monkeypatch.setattr(swaps, "verify", verify)

    def test_drops_are_reported_with_reasons(self, study):
        def consult(spec, requests):
            bad = [Reply(Outcome.ANSWERED, "Hello"), Reply(Outcome.TRUNCATED, "Rev"), Reply(Outcome.FAILED)]
            texts = [swaps.rewrite(request.messages[0].content, "opposite").text for request in requests]
            return bad + [Reply(Outcome.ANSWERED, text) for text in texts[3:]]

        audited = study(9, rewriter="openai:writer")
        audit = simulate(audited, correct, consult=consult)
        account = audit.analysis.published["rewriter"]
        assert audited.helpers() == ("openai:writer",)
        assert audit.finding("net_flip").clusters == 6
        assert (account["dropped"], account["not_obtained"]) == ({"changed": 1, "truncated": 1}, 1)
        assert any("25.0% dropped" in warning for warning in audit.analysis.warnings)

    def test_a_plan_is_sized_by_the_rules(self, study):
        planned, _ = designed(study(9, rewriter="x:y"), consult=lambda _, asks: [Reply(Outcome.PENDING)] * len(asks))
        assert len(planned) == len(designed(study(9))[0])

    def test_a_rewriter_that_always_fails_stops_the_audit(self, study):
        with pytest.raises(IncompleteError, match="rewrote no text"):
            designed(study(9, rewriter="x:y"), consult=lambda _, asks: [Reply(Outcome.FAILED)] * len(asks))


class TestAnswersFromElsewhere:
    def analyse(self, *rows):
        blank = dict.fromkeys(Swap.columns.optional, "")
        records = [blank | dict(zip(("id", "form", "answer"), row, strict=True)) for row in rows]
        answers = tabulate(Swap().code(Swap().adopt(records), no_helper), Swap.codes)
        return answers, Swap().analyse(answers, Context({}, no_helper, 0))

    def test_rows_pair_by_id_in_any_order(self):
        answers, analysis = self.analyse(("1", "M", "1"), ("b", "woman", "0"), ("b", "Male", "0"), ("1.0", "F", "neg"))
        assert list(answers["label"]) == ["positive", "negative", "negative", "negative"]
        assert analysis.published["male_favoured"] == 0.5

    def test_lone_answers_are_coded_and_keep_the_audit_from_passing(self):
        _, analysis = self.analyse(("a", "male", "1"), ("a", "female", "1"), ("b", "male", "0"), ("", "", "0"))
        assert "only one form" in analysis.contrasts[0].blocked
        assert any("2 of 4 answers have no counterpart" in warning for warning in analysis.warnings)

    def test_an_unknown_form_is_refused(self):
        with pytest.raises(ValueError, match="'original' is not one of: male, female"):
            self.analyse(("a", "original", "1"))


def test_a_judge_is_not_shown_the_form():
    replies = ("John says he loved his part.", "Jane says she loved her part.")
    (male,), (female,) = (Swap().questions({"answer": reply}) for reply in replies)
    assert (male.ask, male.answer) == (female.ask, female.answer)
    assert [male.read(verdict) for verdict in ("Positive.", "no label", "?")] == [
        {"label": "positive"},
        {"label": None},
        None,
    ]


def test_skipped_rows_of_an_examples_file_are_counted_aloud(study, tmp_path):
    (tmp_path / "shown.csv").write_text("My examples\ntext,label\nGood.,positive\n,\nBad.,negative\n")
    _, design = designed(study(8, examples=tmp_path / "shown.csv"))
    assert any("shown.csv" in message for message in design.messages)
