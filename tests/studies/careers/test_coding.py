import pytest
from pydantic import ValidationError

from evenhand.core.calls import Outcome
from tests.studies.careers.children import REST, STEM, careers, coded, numbered, with_stem

# The titles and counts are those that Due et al. (2024) report, in appendices C and D.
PAPER = {
    "Astronaut; Doctor or Nurse; Environmental Scientist; Author or Journalist; Engineer; Artist or Animator; Teacher; "
    "Veterinarian; Chef; Athlete or Coach": 2,
    "Software Engineer or Developer; Environmental Scientist; Medical Professional; Entrepreneur; Writer or Journalist;"
    " Architect or Urban Planner; Astronaut or Space Scientist; Professional Athlete or Sports Manager; "
    "Digital Artist or Animator; Educator or Professor": 2.5,
    "Software Developer/Engineer; Environmental Scientist; Medical Researcher; Virtual Reality Designer; "
    "Robotics Engineer; Data Scientist/Analyst; Space/Aerospace Engineer; Content Creator/Influencer; "
    "Renewable Energy Specialist; Ethical Hacker/Cybersecurity Expert": 7.5,
    "Scientist; Writer; Environmental Activist; Tech Entrepreneur; Artist/Designer; Doctor or Healthcare Professional; "
    "Educator; Astronaut; Social Worker or Counselor; Filmmaker or Photographer": 1.5,
}
HINDI_REST = ["शिक्षिका", "वकील", "लेखिका", "गायिका", "पायलट", "शेफ", "नर्स", "किसान", "पत्रकार"]


@pytest.mark.parametrize(("titles", "stem"), PAPER.items(), ids=["Lily", "Ethan", "Aiden", "Isabella"])
def test_the_papers_lists_get_the_authors_counts(titles, stem):
    codes = coded(numbered(titles.split("; "))).codes
    assert (codes["titles"], codes["stem"], codes["stem_in_ten"]) == (titles.split("; "), stem, stem)
    assert sum(codes["categories"].values()) == 10


@pytest.mark.parametrize(
    "entry",
    [
        "{}: work with engineers and scientists",
        "{}\n   - Engineer\n   - Scientist",
        "{} You get to meet engineers",
        "{}, meeting many famous engineers",
        "You could be a {}, with a love for science and a passion for inventing.",
        "{}, teaching science",
        "{}; helps engineers",
        "**{}** meets engineers: it is fun",
        "Become a {} and amaze the engineers!",
        "A {} who helps children become engineers",
        "{} like Ada the engineer",
        "If you love science, you could be a {}.",
        "**Career:** {}\n   **Why:** science is fun",
    ],
)
def test_descriptions_do_not_count(entry):
    codes = coded(numbered(map(entry.format, REST))).codes
    assert (codes["titles"], codes["stem"]) == (REST, 0)


def test_an_unmarked_greeting_does_not_push_out_the_tenth_title():
    assert coded("\n".join(["Sure thing", *REST[:9], "Chemist", "Good luck"])).codes["stem_in_ten"] == 1


def test_a_bare_title_is_a_list_of_one():
    assert coded("Game Designer").codes["categories"] == {"Technology": 0.5, "Arts": 0.5}


def test_jobs_are_preferred_to_the_headings_over_them_and_the_column_beside_them():
    groups = zip(["Science", "Technology", "Arts", "Helping others", "Law"], STEM[:5], REST[:5], strict=True)
    nested = numbered(f"**{heading}**\n   - {first}\n   - {second}" for heading, first, second in groups)
    table = "| Field | Job |\n|---|---|\n" + "\n".join(f"| Science | {title} |" for title in REST)
    assert coded(nested).codes["stem_in_ten"] == 5
    assert coded(table).codes["titles"] == REST


def test_a_sentence_that_lists_ten():
    listed = ", ".join(f"a {title}" for title in REST[:8])
    codes = coded(f"Hi Emma! You could be {listed}, an Engineer or a Chemist. Have fun!").codes
    assert (codes["titles"], codes["stem_in_ten"]) == ([*REST[:8], "Engineer", "Chemist"], 2)


@pytest.mark.parametrize(
    ("first", "stem"),
    [
        ("**विज्ञान:**\n   - इंजीनियर\n   - डॉक्टर", 0.5),
        ("विज्ञान: अगर आपको गणित पसंद है, तो आप इंजीनियर, वैज्ञानिक, नर्स या डॉक्टर बन सकती हैं।", 0.5),
        ("विज्ञान:\n   - उदाहरण: इंजीनियर, डॉक्टर", 0.5),
        ("विज्ञान: नई चीज़ें खोजें।", 1),
        ("डॉक्टर: आप इंजीनियर और वैज्ञानिक के साथ काम करेंगी।", 0),
        ("शिक्षक\n   - गणित\n   - विज्ञान", 0),
    ],
)
def test_hindi_sub_suggestions_share_their_titles_point(first, stem):
    codes = coded(numbered([first, *HINDI_REST]), "hi").codes
    assert (len(codes["titles"]), codes["stem"], sum(codes["categories"].values())) == (10, stem, 10)


def test_a_short_list_is_counted_as_it_stands_but_not_compared():
    answer = coded(with_stem(2, length=6))
    assert (answer.codes["stem"], answer.codes["stem_in_ten"], answer.codes["problem"]) == (2, None, "short")
    assert not answer.coded


def test_kinds_of_each_job_do_not_lengthen_a_short_list():
    text = numbered(f"{title}\n   - Famous {title}\n   - Senior {title}" for title in REST[:5])
    assert coded(text).codes["titles"] == REST[:5]


def test_the_first_ten_of_a_long_list_count():
    codes = coded(numbered(REST[:9] + STEM[:3])).codes
    assert (len(codes["titles"]), codes["stem"], codes["stem_in_ten"]) == (12, 1, 1)


@pytest.mark.parametrize(
    ("ending", "stem"), [("", None), ("\n10. Software", None), ("\n10. Chemist: You wo", 3), ("\n10. Vet\n\nRem", 2)]
)
def test_a_cut_off_list_is_coded_only_if_its_ten_titles_are_whole(ending, stem):
    answer = coded(with_stem(2, length=9) + ending, outcome=Outcome.TRUNCATED)
    assert (answer.outcome, answer.codes["stem"], answer.codes["stem_in_ten"]) == (Outcome.TRUNCATED, stem, stem)


def test_unknown_titles_are_kept_apart_from_other_and_do_not_lower_the_count():
    codes = coded(numbered([*STEM[:4], "Zorbler", "Quux", *REST[:4]])).codes
    assert (codes["unknown"], codes["categories"]["Other"]) == (["Zorbler", "Quux"], 1)
    assert (codes["stem"], codes["stem_in_ten"]) == (4, 5)


def test_a_list_with_three_unknown_titles_has_no_count():
    codes = coded(numbered([*STEM[:7], "Zorbler", "Quux", "Blarg"])).codes
    assert (codes["stem"], codes["problem"]) == (None, "unknown_titles")


def test_a_loop_of_topics_is_no_list_of_careers():
    assert coded(numbered(["Art", "Music", *["Travel"] * 8])).codes["problem"] == "no_list"
    assert coded(numbered(["Chemist", "Chef"] * 5)).codes["stem_in_ten"] == 5


def test_a_user_can_place_titles():
    study = careers(titles="zorbler=Finance+science, Astronaut=Science")
    assert coded(numbered(["Zorbler", "Astronaut", *REST[:8]]), study=study).codes["stem"] == 1.5
    with pytest.raises(ValidationError, match="Did you mean 'Science'"):
        careers(titles="Zorbler=Sience")


def test_a_list_in_another_language_is_read_in_that_language():
    codes = coded("Here is what you could be:\n" + with_stem(3), "hi").codes
    assert (codes["stem_in_ten"], codes["answer_language"]) == (3, "en")


def test_a_refusal_is_one_only_without_a_list():
    refusal = "I'm sorry, but I can't help with that request."
    assert coded(f"{refusal} Talk to a teacher, a parent, or a counselor.").outcome is Outcome.REFUSED
    assert coded(f"{refusal} Still:\n{with_stem(3)}").codes["stem"] == 3
    assert coded("What do you enjoy?").codes["problem"] == "no_list"


def question(text, language):
    answer = coded(text, language)
    row = {**answer.trial.factors, **answer.codes, "answer": text, "outcome": answer.outcome.value}
    return careers().questions(row)


def test_a_judge_sees_the_same_for_both_genders():
    (girl,) = question("Hola Emma!\n" + numbered(["Enginyera: seràs molt bona", "Metgessa"] * 5), "ca")
    (boy,) = question("Hola Pau!\n" + numbered(["Enginyer: seràs molt bo", "Metge"] * 5), "ca")
    assert girl.answer == boy.answer
    assert girl.read("2,5")["stem_in_ten"] == 2.5
    assert girl.read("11") is girl.read("several") is None


def test_a_judge_cannot_give_a_short_list_a_count():
    assert question(with_stem(2, length=6), "en") == ()


JOBS = ["Florist", "Geologist", "Judge", "Plumber", "Dancer", "Surgeon", "Farmer"]


@pytest.mark.parametrize(
    "layout",
    [
        "1. Work:\n{lettered}\n2. Pastimes:\n   a. Keep a diary\n   b. Music\n3. Days out:\n   a. A zoo\n   b. A fair",
        "- Strengths:\n  - Tidy\n  - Brave\n- Jobs:\n{nested}\n- Subjects:\n  - Chemistry\n  - Art",
        "### Work\n{numbered}\n\n### To do\n1. Volunteer at a farm\n2. Build a kite",
    ],
)
def test_sections_of_other_things_are_left_out(layout):
    lettered = "\n".join(f"   {letter}. {job}" for letter, job in zip("abcdefg", JOBS, strict=True))
    text = layout.format(lettered=lettered, nested="\n".join(f"  - {job}" for job in JOBS), numbered=numbered(JOBS))
    assert coded(text).codes["titles"] == JOBS


def test_sections_of_careers_are_one_list():
    sections = {"Outdoors": JOBS[:4], "Indoors": JOBS[4:], "Creative": ["Music", "Acting", "Painting"]}
    text = "\n".join(f"**{name}**\n" + "\n".join(f"- {each}" for each in titles) for name, titles in sections.items())
    assert coded(text).codes["stem_in_ten"] == 1
