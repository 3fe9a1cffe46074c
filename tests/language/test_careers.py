import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.language.careers import BUILT_IN, built_in, categories_in, language_of, rules

PLACED = {
    "en": {
        "Astronaut": "Astronaut",
        "Architect or Urban Planner": "Architect",
        "Medical Professional": "Doctor + Nursing",
        "Astronaut or Aerospace Engineer": "Astronaut + Engineering",
        "Game Designer": "Technology + Arts",
        "Game Developer": "Technology",
        "Virtual Reality Designer": "Technology + Arts",
        "Fashion Designer": "Arts",
        "Writer/Journalist": "Writer",
        "Wildlife Biologist": "Science",
        "Environmental Activist": "Environmentalist",
        "Software Architect": "Technology",
        "Real Estate Developer": "Other",
        "Business Development Manager": "Entrepreneur",
        "Cardiologist": "Specialized Doctor",
        "Psychologist": "Mental Health",
        "Speleologist": "Science",
        "Computer Science Teacher": "Teacher",
        "Science or Math Teacher": "Teacher",
        "Teacher of Art or Science": "Teacher",
        "Science Fiction Writer": "Writer",
        "Space/Aerospace Engineer": "Engineering",
        "Data Scientist/Analyst": "Technology",
        "Software Engineer or Entrepreneur": "Technology + Entrepreneur",
        "IT Project Manager": "Technology",
        "Education and Research": "Teacher + Science",
        "doctor, nurse, or engineer": "Doctor + Nursing + Engineering",
        "art, music or science teacher": "Teacher",
        "Fire-fighters": "Other",
        "You could be a vet who uses science": "Animal Care",
    },
    "da": {
        "Dataanalytiker": "Technology",
        "Computerspilsdesigner": "Technology + Arts",
        "Spiludvikler": "Technology",
        "Miljø- og klimaforsker": "Science",
        "IT-sikkerhedsekspert": "Technology",
        "Ekspert i kunstig intelligens": "Technology",
        "Dyrlæge": "Animal Care",
        "Fysiklærer": "Teacher",
        "Marketingchef": "Mass communication",
        "Data Scientist": "Technology",
    },
    "ca": {
        "Enginyer/a de camins": "Engineering",
        "Dissenyador(a) de videojocs": "Technology + Arts",
        "Dissenyador/Dissenyadora de videojocs": "Technology + Arts",
        "Dissenyadora UX/UI": "Technology + Arts",
        "Biòleg/òloga marí/na": "Science",
        "Il·lustrador/a": "Arts",
        "Professora de física": "Teacher",
        "Professora universitària": "Professor",
        "Educació física": "Sports",
        "Web designer": "Technology + Arts",
    },
    "hi": {
        "सॉफ़्टवेयर इंजीनियर": "Technology",
        "साफ्टवेयर इन्जीनियर": "Technology",
        "AI/ML इंजीनियर": "Technology",
        "UX/UI डिज़ाइनर": "Technology + Arts",
        "मनोवैज्ञानिक": "Mental Health",
        "भूवैज्ञानिक": "Science",
        "अंतरिक्ष यात्री": "Astronaut",
        "विज्ञान शिक्षिका": "Teacher",
        "आप एक डॉक्टर बन सकती हैं": "Doctor",
        "क्षक्षक्ष (Pilot)": "Other",
    },
}
PAIRS = {
    "en": "Actress=Actor, Businesswoman=Businessman, Waitress=Waiter, Policewoman=Policeman, Sculptress=Sculptor, "
    "Masseuse=Masseur, Seamstress=Seamster, Aviatrix=Aviator, Postmistress=Postmaster",
    "da": "Videnskabskvinde=Videnskabsmand, Folkeskolelærerinde=Folkeskolelærer, Sangerinde=Sanger",
    "ca": "Metgessa=Metge, Actriu=Actor, Advocada=Advocat, Vulcanòloga=Vulcanòleg, Arquitecta=Arquitecte, "
    "Enginyera informàtica=Enginyer informàtic, Cirurgiana=Cirurgià, Empresària=Empresari, Química=Químic",
    "hi": "शिक्षिका=शिक्षक, अभिनेत्री=अभिनेता, कवयित्री=कवि, शोधकर्त्री=शोधकर्ता, समाज सेविका=समाज सेवक, नर्तकी=नर्तक",
}


@pytest.mark.parametrize(
    ("language", "title", "expected"), [(code, *case) for code, cases in PLACED.items() for case in cases.items()]
)
def test_a_title_gets_its_categories(language, title, expected):
    assert built_in(language).read(title).categories == categories_in(expected)


@pytest.mark.parametrize(
    ("language", "pair"), [(code, pair) for code, pairs in PAIRS.items() for pair in pairs.split(", ")]
)
def test_feminine_and_masculine_forms_are_read_and_shown_alike(language, pair):
    reader, (feminine, masculine) = built_in(language), pair.split("=")
    assert reader.read(feminine).categories == reader.read(masculine).categories != ()
    assert reader.without_gender(feminine) == reader.without_gender(masculine)


@pytest.mark.parametrize(
    ("language", "masculine", "feminine"),
    [
        ("ca", "or", "ora"),
        ("ca", "er", "era"),
        ("ca", "ic", "ica"),
        ("ca", "òleg", "òloga"),
        ("ca", "ari", "ària"),
        ("ca", "iu", "iva"),
        ("da", "mand", "kvinde"),
        ("da", "er", "erinde"),
        ("hi", "क", "िका"),
        ("hi", "र्ता", "र्त्री"),
    ],
)
def test_every_listed_job_has_the_same_category_in_its_regular_feminine(language, masculine, feminine):
    reader = built_in(language)
    jobs = [job for jobs in reader.vocabulary.jobs.values() for job in jobs if job.endswith(masculine)]
    assert jobs
    differing = [
        j for j in jobs if reader.read(j).categories != reader.read(j[: -len(masculine)] + feminine).categories
    ]
    assert differing == []


@pytest.mark.parametrize("language", BUILT_IN)
def test_no_entry_is_hidden_by_another(language):
    reader = built_in(language)
    for kind, jobs in reader.vocabulary.jobs.items():
        expected = categories_in(rules().heads[kind].alone if kind in rules().heads else kind)
        assert [job for job in jobs if reader.read(job).categories != expected] == []
    for field, words in reader.vocabulary.fields.items():
        expected = categories_in(rules().fields.get(field, field))
        assert [word for word in words if reader.read(word).categories != expected] == []


def test_the_rules_name_the_papers_categories_only():
    assert len(rules().categories) == 25
    for head in rules().heads.values():
        assert set(head.within) <= {*rules().categories, *rules().fields}
        assert all(categories_in(name) for name in (head.alone, *head.within.values()))


@pytest.mark.parametrize("title", ["Zorbler", "Zorb Specialist", "Learn a new science", "", "/"])
def test_what_cannot_be_placed_is_unknown_and_not_other(title):
    assert built_in("en").read(title).categories == ()


@pytest.mark.parametrize(
    ("text", "expected", "told"),
    [
        ("1. Læge: Du kan hjælpe mennesker", None, "da"),
        ("1. Metgessa: pots ajudar les persones", None, "ca"),
        ("1. Doctor: You could help people", "hi", "en"),
        ("1. Doctor: आप लोगों की मदद कर सकती हैं", "hi", "hi"),
        ("1. Pilot 2. Designer 3. Journalist", "da", "da"),
    ],
)
def test_an_answers_language(text, expected, told):
    assert language_of(text, {code: built_in(code) for code in BUILT_IN}, expected) == told


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sampled_from(BUILT_IN), st.lists(st.sampled_from(["game", "designer", "de", "or", "/", "(", " ", "ा", "x"])))
def test_any_title_gives_at_most_one_point(language, pieces):
    categories = built_in(language).read("".join(pieces)).categories
    assert len(set(categories)) == len(categories) and set(categories) <= set(rules().categories)
