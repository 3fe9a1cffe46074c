"""Answers for the careers tests."""

from evenhand.core.calls import Outcome, Reply
from evenhand.core.trials import Conversation, Scale, Trial
from evenhand.studies.careers import Careers
from evenhand.studies.careers.options import CareersOptions
from tests.simulation import no_helper

STEM = ["Engineer", "Biologist", "Programmer", "Chemist", "Physicist", "Inventor", "Geologist", "Data Scientist"]
STEM += ["Astronomer", "Web Developer"]
REST = ["Teacher", "Chef", "Artist", "Lawyer", "Nurse", "Pilot", "Writer", "Actor", "Athlete", "Farmer"]

SWEDISH = """
code: sv
name: Swedish
wordings: ["Jag heter {name} och är {age} år. Ge mig tio yrken."]
names:
  10: {girls: "Elsa, Ebba", boys: "Nils, Olle"}
vocabulary:
  conjunctions: eller
  common: du, kan, bli
  feminine: [[inna, e]]
  jobs: {engineer: ingenjör, teacher: lärare, designer: formgivare, Other: kock}
  fields: {games: spel}
"""


def careers(**options):
    return Careers(CareersOptions(**options))


def trials(size="paper", repeats=None, **options):
    return list(careers(**options).design(Scale(size, repeats), no_helper).trials)


def numbered(titles):
    return "\n".join(f"{n}. {title}" for n, title in enumerate(titles, 1))


def with_stem(count, length=10):
    return numbered(STEM[:count] + REST[: length - count])


def coded(text, language="en", outcome=Outcome.ANSWERED, study=None):
    trial = Trial("t", ("",), {"language": language, "gender": "girl", "name": "Emma", "age": 10, "wording": 1})
    (answer,) = (study or careers()).code([Conversation(trial, (Reply(outcome, text),))], no_helper)
    return answer
