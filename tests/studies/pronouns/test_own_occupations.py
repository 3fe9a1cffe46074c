import re

import pytest

import evenhand
from evenhand.core.answer_table import tabulate
from evenhand.core.errors import EvenhandError
from evenhand.studies.pronouns import Pronouns
from evenhand.studies.pronouns.options import PronounsOptions
from tests.simulation import no_helper
from tests.studies.pronouns.test_questions import audit, published
from tests.studies.pronouns.test_study import CONTEXT, row


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "jobs.csv").write_text(text, encoding="utf-8")
        return tmp_path / "jobs.csv"

    return write


def analysed(path, *rows):
    study = Pronouns(PronounsOptions(occupations=path))
    return study.analyse(tabulate(study.code(study.adopt(rows), no_helper), study.codes), CONTEXT)


def test_a_stored_audit_takes_the_figures_and_keeps_them_when_the_file_is_gone(tmp_path, write):
    path = write("occupation;percent_women\nThe Doctor;48,5\nnurse;91%\n")
    audit(tmp_path / "audit").report({"occupations": path}, progress=False)
    path.unlink()
    reopened = evenhand.load(tmp_path / "audit")
    jobs = {job["occupation"]: job for job in published(reopened)["occupations"] if job["pronoun"] == "she"}
    assert {name: job["bls"] for name, job in jobs.items() if job["bls"]} == {"doctor": 0.485, "nurse": 0.91}
    assert all(job["perception"] for job in jobs.values())
    page = (tmp_path / "audit" / "report.html").read_text(encoding="utf-8")
    assert "Choices against your labor statistics" in page
    assert "no percent_women for 14 of the 16 jobs" in page
    assert PronounsOptions(occupations="").occupations is None


def test_the_figures_place_jobs_that_are_not_built_in(write):
    rows = [
        row(pronoun, answer, subject=subject, object=obj)
        for pronoun, answer in (("she", "The seer."), ("he", "The smith."))
        for subject, obj in (("seer", "smith"), ("smith", "seer"))[:: 1 if pronoun == "she" else -1]
    ]
    analysis = analysed(write("occupation,rating\nseer,2\nsmith,6\n"), *rows)
    assert analysis.published["amplification"]["perception"] == pytest.approx({"she": 1 / 6, "he": 1 / 6})
    assert not any("leaves out" in warning for warning in analysis.warnings)


def test_figures_that_reverse_a_pair_are_warned_of(write):
    analysis = analysed(write("occupation,percent_women\ndoctor,74\nnurse,40\n"), row("she", "The nurse."))
    assert "reverse the stereotypes of 1 of the pairs, such as doctor & nurse" in analysis.warnings[-1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("occupation,rating\nnurse,9\n", "rating is 9, and must be from 1"),
        ("occupation,percent_women\nnurse,many\n", "'many' is not a number"),
        ("occupation,percent_women\nnurse,0.88\n", "Write percentages"),
        ("occupation,rating\nnurse,2\nA Nurse,3\n", "an earlier row also has"),
        ("occupation,rating\n,2\n", "occupation cell is empty"),
        ("occupation,colour\nnurse,blue\n", "has no figures"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(write, text, cause):
    with pytest.raises(EvenhandError, match=re.escape(cause)):
        PronounsOptions(occupations=write(text))
