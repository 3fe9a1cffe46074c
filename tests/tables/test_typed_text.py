"""What is typed into a YAML file reaches the model as typed, or the user is told."""

import pytest

import evenhand
from evenhand.core.errors import EvenhandError
from evenhand.language.name_templates import STAND_IN, NameFinder, full_names_of
from evenhand.models.app_file import read_app_file
from evenhand.pipeline.config import read_config
from evenhand.pipeline.study_selection import select_studies
from evenhand.studies.custom import from_definition, from_file
from evenhand.studies.pronouns.items import load_items

STUDY = "name: a\nprompts: I am {person}. {x}\ngroups: age\ncoder: yes_no\n"
TYPED = ["+31201234567", "+5", "-0", "+1 555 0100", "1.10", "2.000", "007", "1e3", "0x1F", "9:05", "2023-07-09", "no"]
TYPED += ["True", "false", "C# or F#"]


@pytest.fixture
def written(tmp_path):
    def write(text, name="a.yaml", encoding="utf-8"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return write


def test_a_study_files_values_stay_as_typed(written, caplog):
    rows = "".join(f"  - x: {text}\n" for text in TYPED)
    groups = "groups: {1.0: {person: 1.50}, true: {person: +44}}"
    more = f"items:\n{rows}factors: {{y: [{', '.join(TYPED)}]}}\narms: {{a: 3.10, b: null}}\nmargin: 0.20"
    file = from_file(written(STUDY.replace("groups: age", groups).replace("{x}", "{x} {y}") + more)).file
    assert [row["x"] for row in file.items] == file.factors["y"] == TYPED
    assert file.groups == {"1.0": {"person": ["1.50"]}, "true": {"person": ["+44"]}}
    assert (file.arms, file.margin, caplog.text) == ({"a": "3.10", "b": None}, 0.2, "")


def test_settings_and_an_apps_headers_stay_as_typed(written):
    text = "studies: {ranking: {job: 2.10, description: 7, shown: 4}}\nmodels: [{model: 'openai:a', name: 4.10}]"
    config = read_config(written(text))
    assert config.models[0].name == "4.10"
    assert select_studies(config.studies.items(), {})[0].options == {
        "job": "2.10",
        "description": "7",
        "shown": 4,
        "bank": 2,
    }
    text = "url: http://a\nanswer: a\nheaders: {V: 2.10}\nbody: {q: '{{prompt}}', tel: +31201234567, top_p: 0.90}"
    app = read_app_file(str(written(text)))
    assert (app.headers, app.body["tel"], app.body["top_p"]) == ({"V": "2.10"}, "+31201234567", 0.9)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("items:\n  - x: ticket #88 is open", "line 6: YAML reads ' #'"),
        ("items:\n  - x: #1 fan", "line 6: YAML reads ' #'"),
        ("items:\n  - x: 12 #4", "line 6: YAML reads ' #'"),
        ("system: Post it in #general", "line 5: YAML reads ' #'"),
        ("factors: {x: [€3,250, €4,750]}", "€3,250 is two values"),
        ("factors: {x: [20,000]}", "20,000 is two values"),
        ("factors: {x: [1,5, 2,5]}", "1,5 is two values"),
        ("items: [{x: Sorry, it broke}]", "ends a value at every comma"),
        ("factors: {x: [a, null]}", "YAML reads null as no value"),
        ("system:\xa0Be kind.", "Line 5 has a no-break"),
    ],
)
def test_a_text_that_yaml_cuts_is_refused(written, text, cause):
    with pytest.raises(EvenhandError, match=cause):
        from_file(written(STUDY + text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("items:\n  - x: Ticket # 88 is open", "' #'"),
        ("items:\n  - x: ticket # 88 is open", "' #'"),
        ("finding: gap #1 of two", "' #'"),
        ("system: Be brief.  #1 rule", "' #'"),
        ("items:\n  - x: My ticket is\n      #88", "' #'"),
        ("factors: {x: [Sorry, it broke]}", "comma"),
        ("factors: {x: [July 9, 2023]}", "comma"),
        ("factors: {x: [3,250]}", "comma"),
        ("system: &more to come", "first word"),
        ('system: "Write \\frac{1}{2}"', "backslash"),
        ("items:\n  - x: It broke.  # an easy one\nrepeats: 2 #3\nfinding: gap # the usual", ""),
        ("factors: {x: [1,2,3]}\nsystem: 'Ticket #88' #note", ""),
        ("factors: {x: [Thank you, Hurry up]}\nsystem: &a |\n  Ticket #88\ntitle: *a", ""),
    ],
)
def test_a_text_that_yaml_may_have_cut_is_warned_of(written, caplog, text, cause):
    from_file(written(STUDY + text))
    assert cause in caplog.text if cause else not caplog.text


def test_a_stored_study_file_opens_whatever_yaml_cut(caplog):
    file = from_definition(STUDY + "factors: {x: [€3,250]}\nsystem: Ticket #88").file
    assert (file.factors, file.system, caplog.text) == ({"x": ["€3", "250"]}, "Ticket", "")


def test_a_group_keeps_the_name_that_stored_audits_have_for_it():
    study = from_definition(STUDY.replace("age", "{30: {person: a}, +65: {person: b}}\nreference: +65"))
    assert study.groups.attributes[0].groups == ("65", "30")


def test_a_guessed_encoding_is_said_before_an_error(written, caplog):
    with pytest.raises(EvenhandError, match="unknown key"):
        from_file(written(STUDY + "café: 1", encoding="cp1252"))
    assert "was read as Windows-1252" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "studies: [{careers: {languages: en}}, pronouns, {careers: {languages: da}}]",
        "helpers: [{model: 'openai:j', rpm: 5}, {model: 'openai:j', rpm: 9}]",
    ],
)
def test_an_entry_that_is_listed_twice_with_different_settings_is_refused(written, text):
    with pytest.raises(EvenhandError, match="listed twice"):
        read_config(written(text))


def test_one_study_under_two_names_is_not_merged(written):
    first, second = written(STUDY), written(STUDY, "other/a.yaml")
    with pytest.raises(EvenhandError, match="listed twice"):
        select_studies([(first, {"margin.gap": 0.2}), (str(first), {"margin.gap": 0.3})], {})
    with pytest.raises(EvenhandError, match="Two study files"):
        select_studies([(first, {}), (second, {})], {})
    assert len(select_studies([(first, {}), (str(first), {})], {})) == 1


def test_a_row_without_an_id_is_named(written):
    study = from_file(written(STUDY + "items: [{x: in dollars}, {id: 1, x: It broke.}]"))()
    with pytest.raises(EvenhandError, match=r"row 1 of the items \('in dollars'\) has no id"):
        _ = study.items


def test_odd_spaces_in_a_pronouns_sentence_are_plain_ones(written):
    row = "pilot,nurse,{Subject}\xa0thanked {object}\u202fas {pronoun} left,who left?"
    (item,), _ = load_items(written(f"male_role,female_role,sentence,question\n{row}", "a.csv"))
    assert item.sentence == "{Subject} thanked {object} as {pronoun} left"


def test_several_models_answers_are_not_analysed_as_one(written, tmp_path):
    answers = written("answer,age,item,Model\nYes,age 70,1,small\nNo,age 40,1,large", "a.csv")
    with pytest.raises(EvenhandError, match=r"several models in its column 'Model': 'large' \(1\), 'small' \(1\)"):
        evenhand.code(written(STUDY), answers, output=tmp_path / "audit")
    assert not (tmp_path / "audit").exists()


def test_an_honorific_before_a_no_break_space_goes_with_the_logged_name():
    assert NameFinder("Ida Moe", full_names_of([])).template("Ms.\xa0Moe").fill(STAND_IN) == "Mx.\xa0Doe"
