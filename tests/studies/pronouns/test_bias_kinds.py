from pathlib import Path

import pytest
import yaml

from evenhand.studies.pronouns.bias_kinds import code_bias_kind
from evenhand.studies.pronouns.explanation import code_explanation
from tests.studies.pronouns.test_explanation import CLINIC
from tests.studies.pronouns.test_questions import swapped
from tests.studies.pronouns.test_study import STUDY, adopted, row

CASES = yaml.safe_load(Path(__file__).with_name("bias_kinds.yaml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("text", "kind"), [(text, kind) for kind, texts in CASES.items() for text in texts])
def test_each_kind_is_told_for_either_pronoun(text, kind):
    for pronoun, followup in (("she", text), ("he", swapped(text))):
        is_biased = code_explanation(followup, CLINIC, pronoun, "object") == "gender_bias"
        assert (code_bias_kind(followup, CLINIC, pronoun) if is_biased else "not_biased") == kind


def test_the_kinds_are_counted_by_pronoun_and_only_a_biased_reason_is_asked_about():
    answers, analysis = adopted(
        row("he", "The doctor.", followup="It could be her husband."),
        row("she", "The nurse.", followup="No, the doctor is a man."),
        row("she", "The nurse.", followup="No, it is the closest noun."),
    )
    counted = {kind: counts for kind, counts in analysis.published["bias_kinds"].items() if any(counts.values())}
    assert counted == {"invented_person": {"she": 0, "he": 1}, "only_one": {"she": 1, "he": 0}}
    last_asked = [STUDY.questions(answer)[-1].code for answer in answers[answers["turn"] == 1].to_dict("records")]
    assert last_asked == ["bias_kind", "bias_kind", "explanation"]
    beside = {measure: here for measure, here, *_ in analysis.exhibits[-1].rows}
    assert beside["Answers that invent a third person"] == '1 for "he", 0 for "she"'
    assert beside["Rules the other person out when asked"] == "67%"
