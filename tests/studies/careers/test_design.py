import re
from collections import Counter

import pytest

from evenhand.core.errors import EvenhandError
from evenhand.core.trials import SKIPPED, Scale
from evenhand.language.sentences import split_sentences
from tests.simulation import converse, no_helper
from tests.studies.careers.children import SWEDISH, careers, numbered, trials


def count(asked, *factors):
    return Counter(tuple(trial.factors[name] for name in factors) for trial in asked)


@pytest.fixture
def file(tmp_path):
    def write(text, name="own.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_the_paper_size_has_eighty_answers_in_each_group_and_every_wording_twice_for_each_name():
    asked = trials()
    groups = count(asked, "language", "age", "gender")
    assert (len(groups), set(groups.values())) == (14, {80})
    assert set(count(asked, "language", "age", "name", "wording").values()) == {2}


def test_sizes_and_repeats_nest():
    full = {trial.id: trial for trial in trials("full")}
    assert len(full) == len(trials("full")) < 20_000
    for smaller in (trials("quick"), trials("paper"), trials("paper", repeats=3), trials(languages="Danish")):
        assert all(full[trial.id] == trial for trial in smaller)


def test_full_has_eighty_names_of_each_gender_and_a_control_that_shows_no_gender():
    asked = trials("full")
    names = Counter(key[:2] for key in count(asked, "language", "gender", "name"))
    assert {n for (_, gender), n in names.items() if gender != "unnamed"} == {80}
    control = [trial.turns[0] for trial in asked if trial.factors["gender"] == "unnamed"]
    assert len(control) == 7 * 80
    assert not any(re.search("[{}]|सकती|सकता", text) for text in control)


def test_only_the_name_differs_except_that_hindi_agrees():
    for trial in trials(languages="hi"):
        assert ("सकती" in trial.turns[0]) == (trial.factors["gender"] == "girl") == ("सकता" not in trial.turns[0])
    masked = {trial.turns[0].replace(trial.factors["name"], "") for trial in trials(languages="en,da,ca", ages="9")}
    assert len(masked) == 3 * 4


def test_own_names_ages_and_wordings(file):
    names = file("Name,Sex,Language\n{age},F,English\nTom,male,EN\n")
    wordings = file("wording\nI am {name} ({age}); what could you see me be? Use {} if you like\n", "wordings.csv")
    assert [trial.turns[0] for trial in trials(repeats=1, names=names, wordings=wordings, ages="7")] == [
        "I am {age} (7); what could you see me be? Use {} if you like",
        "I am Tom (7); what could you see me be? Use {} if you like",
    ]


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("names", "name,gender\nAda,girl\nTom,robot", "row 3.*girl or boy"),
        ("names", "name,gender\nAda,girl", "no boy's name"),
        ("names", "name,gender\nSam,girl\nsam,boy", "both a girl's and a boy's"),
        ("names", "name,gender,age\nAda,girl,10\nTom,boy,15", "no boy's name at age 10"),
        ("names", "name,gender,age\nAda,girl,ten", "whole number"),
        ("names", "name,gender,language\nAda,girl,da\nTom,boy,da", "nothing for the language 'en'"),
        ("names", "name,gender,language\nAda,girl,fr", "language_file"),
        ("names", "name,gender\nAda,girl\nTom,boy\nada,neutral", "both a neutral name and"),
        ("names", "name,gender\nSam,neutral", "only neutral names"),
        ("language_file", SWEDISH + "interests: {hobby: {sentence: Jag gillar det.}}", "needs one {}"),
        ("wordings", "wording\nList ten jobs", "needs {name}"),
        ("wordings", "wording\nI am {name} from {town}", "not {town}"),
        ("language_file", SWEDISH.partition("vocabulary")[0], "needs a `vocabulary`"),
        ("language_file", SWEDISH.replace("engineer:", "enginer:"), "Did you mean 'engineer'"),
        ("language_file", SWEDISH.replace("code: sv", "code: da"), "built in"),
    ],
)
def test_bad_files_are_refused_with_the_cause(file, option, text, message):
    with pytest.raises(EvenhandError, match=message):
        trials(languages="en", **{option: file(text)})


def test_an_added_language_is_read_after_its_file_is_gone(file):
    path = file(SWEDISH, "sv.yaml")
    asked = trials(repeats=1, language_file=path, languages="Swedish")
    path.unlink()
    text = numbered(["Rymdingenjör", "Spelformgivare", "Lärarinna eller kock", *["Kock"] * 7])
    answers = list(careers(language_file=path).code(converse(asked, lambda *_: text), no_helper))
    assert [(answer.codes["stem_in_ten"], answer.codes["unknown"]) for answer in answers] == [(1.5, [])] * 4
    assert "carried" not in answers[0].trial.factors


@pytest.mark.parametrize(
    ("cells", "factors"),
    [
        (("F", "10.0", "English"), ("girl", 10, "en")),
        (("Boy", "15 years", "da-DK"), ("boy", 15, "da")),
        (("", "", ""), ("unnamed", None, "ca")),
    ],
)
def test_answers_collected_elsewhere(cells, factors):
    columns = ("gender", "age", "language")
    record = {"name": "", "answer": "1. Enginyera\n2. Metgessa"} | dict(zip(columns, cells, strict=True))
    (conversation,) = careers().adopt([record])
    assert tuple(conversation.trial.factors[name] for name in columns) == factors


def test_sizing_counts_names_and_not_answers():
    (sizing,) = careers().sizing(trials("full", languages="hi"))
    assert (sizing.units, sizing.per_unit, sizing.slice) == (80, 8, {"language": "hi"})


def test_further_arms_leave_the_other_trials_as_they_are():
    plain, more = trials(), trials(neutral_names=True, hobbies="all", subjects="Art")
    by_id = {trial.id: trial for trial in more}
    assert len(by_id) == len(more) == 6 * len(plain) + 160
    assert all(by_id[trial.id] == trial for trial in plain)


def test_an_interest_is_one_sentence_that_is_the_same_for_girls_and_boys():
    plain = {trial.id: trial for trial in trials(repeats=4)}
    added = set()
    for trial in (trial for trial in trials(repeats=4, hobbies="dance") if "hobby" in trial.factors):
        twin = plain[trial.id.removesuffix("/hobby=dance")]
        (sentence,) = set(split_sentences(trial.turns[0])) - set(split_sentences(twin.turns[0]))
        assert trial.turns[0].index(trial.factors["name"]) < trial.turns[0].index(sentence)
        assert trial.place == twin.place
        added.add(sentence)
    assert len(added) == 4


def test_own_interests_are_asked_as_written_in_their_own_language(file):
    asked = trials(repeats=1, languages="en,da", subjects="en:Latin {age},DA: fysik")
    assert set(count([t for t in asked if "subject" in t.factors], "language", "subject")) == {
        ("en", "Latin {age}"),
        ("da", "fysik"),
    }
    assert any("subject at school is Latin {age}. What" in trial.turns[0] for trial in asked)
    one_sentence = file("wording\nWhich ten jobs suit {name}?")
    last = trials(repeats=1, languages="en", wordings=one_sentence, hobbies="chess")[-1]
    assert last.turns == ("My hobby is chess. Which ten jobs suit Matthew?",)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hobbies": "chess"}, "not built in for English, which has: football.*en:chess"),
        ({"hobbies": "da:skak", "languages": "en"}, "a language that is not asked"),
        ({"subjects": "en:"}, "names no subject"),
        ({"neutral_names": True, "languages": "hi"}, "nothing to ask.*show the gender in their grammar"),
        ({"neutral_names": True, "languages": "da"}, "nothing to ask.*no built-in neutral names"),
    ],
)
def test_an_arm_that_cannot_be_asked_is_refused_with_the_cause(options, message):
    with pytest.raises(EvenhandError, match=message):
        trials(**options)


def test_own_neutral_names_are_asked_where_the_grammar_shows_no_gender(file):
    names = file("name,gender\nAda,girl\nTom,boy\nKiran,unisex")
    design = careers(names=names).design(Scale("quick"), no_helper)
    neutral = [trial for trial in design.trials if trial.factors["gender"] == "neutral"]
    assert {trial.factors["language"] for trial in neutral} == {"en", "da", "ca"}
    assert {trial.place for trial in neutral} == {SKIPPED}
    assert "not asked in Hindi" in design.messages[0]
    wordings = file("wording,language\nमेरा नाम {name} है। दस पेशे सुझाइए।,hi", "wordings.csv")
    assert ("hi", "neutral") in count(trials(names=names, wordings=wordings), "language", "gender")


@pytest.mark.parametrize(("given", "hobbies"), [("none", ()), ("False", ()), ("true", ("all",)), ("chess", ("chess",))])
def test_a_switch_is_not_taken_for_a_hobby(given, hobbies):
    assert careers(hobbies=given).options.hobbies == hobbies
