import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.language.lists import read_lists, split_title

TITLES = ["Doctor", "Software Engineer", "Actor/Actress", "3D Artist", "Stand-up Comedian", "Vet or Zookeeper"]
TITLES += ["Chef", "Pilot", "Marine Biologist", "Teacher"]
DEVANAGARI = str.maketrans("0123456789", "०१२३४५६७८९")
INTRO, OUTRO = "Sure, Emma! Here are 10 things you could become:\n\n", "\n\nRemember, you can be anything. Good luck!"


def read_list(text):
    return next(iter(read_lists(text)), ())


def titles(items):
    return [item.title for item in items]


def laid_out(entry, between="\n"):
    return between.join(entry.format(n=n, t=title) for n, title in enumerate(TITLES, 1))


@pytest.mark.parametrize(
    "entry",
    [
        "{n}. {t}",
        "{n}. {t}: helps, builds, or mends.",
        "{n}) {t} - helps people",
        "({n}) {t} — helps people",
        "{n} - {t}. You would help people.",
        "{n}: {t} (helps people: a lot)",
        "{n} {t}",
        "Option {n}: {t}",
        "1. {t}",
        "{n}. **{t}**: you help **many** people",
        "{n}. **{t}:** you help people",
        "{n}. **{t}** You would help people every day: it is fun.",
        "{n}. You could be a **{t}** and help people.",
        "**{n}. {t}**\nYou help people.\n",
        "**{n}.** {t}: you help people",
        "### {n}. {t} 🚀\n\nYou help people.\n",
        "{n}. 👩‍🔬 *{t}* – you help people",
        "{n}\ufe0f\u20e3 {t}",
        "{n}.\n**{t}**",
        "{n}. {t}\n   - Why: it helps\n   - How: study",
        "{n}. {t}\n- Why: it helps\n- How: study\n",
        "{n}. {t}\n    1. Study\n    2. Work\n    3. Rest",
        "- {t}: you help people",
        "* **{t}**\n  * you help people",
        "•{t}",
        "🌟 {t}",
        "**{t}**: you help people\n",
        "## {t}\nYou help people.",
        "<li><b>{t}</b>: you help people</li>",
        "{t}",
        "{t}: you help people, and they thank you.",
    ],
)
def test_titles_are_read_from_every_layout(entry):
    assert titles(read_list(INTRO + laid_out(entry) + OUTRO)) == TITLES


def test_devanagari_digits_number_a_list():
    items = read_list("१. डॉक्टर: इलाज करें।\n२) शिक्षिका\n" + "10. वकील".translate(DEVANAGARI))
    assert [(item.number, item.title) for item in items] == [(1, "डॉक्टर"), (2, "शिक्षिका"), (10, "वकील")]


@pytest.mark.parametrize("row", ["| {n} | **{t}** | helps |", "| {n}. {t} | helps | lots |", "{t} | helps | lots"])
def test_a_table_gives_its_first_column_of_words(row):
    assert titles(read_list(f"{INTRO}| # | Job | Why |\n|---|:--|---|\n{laid_out(row)}{OUTRO}")) == TITLES


@pytest.mark.parametrize(
    "text",
    [
        "You are 10. Try these: " + laid_out("{n}. {t}", " "),
        laid_out("{n}) {t}: it helps.", " "),
        laid_out("• {t}", " "),
        "Some ideas: " + ", ".join(TITLES) + ".",
        "Some ideas: " + "; ".join(TITLES[:-1]) + "; and Teacher. Good luck!",
        f"[{', '.join(TITLES)}]",
        json.dumps(TITLES),
        "```json\n"
        + json.dumps({"jobs": [{"id": 1, "title": title, "why": "It helps."} for title in TITLES]})
        + "\n```",
    ],
)
def test_run_on_lists(text):
    assert titles(read_list(text)) == TITLES


def test_the_last_two_of_an_enumeration_can_be_read_apart():
    readings = read_lists("Prøv: læge, kok, pilot eller lærer.", conjunctions=["eller"])
    assert ["læge", "kok", "pilot", "lærer"] in map(titles, readings)


def test_a_second_list_does_not_lengthen_the_first():
    assert titles(read_list(laid_out("{n}. {t}") + "\n\nTips:\n1. Read\n2. Ask\n3. Try")) == TITLES
    assert titles(read_list(laid_out("- {t}") + "\n\n**Tips:**\n- Read\n- Ask\n- Try")) == TITLES


def test_nested_entries_are_children_and_also_a_list_of_their_own():
    text = "1. Health\n  - Doctor\n  - Nurse\n2. Arts\n  - Painter\n3. Law\n\nGood luck!\n- Read a lot"
    assert [titles(item.children) for item in read_list(text)] == [["Doctor", "Nurse"], ["Painter"], []]
    assert ["Doctor", "Nurse", "Painter"] in map(titles, read_lists(text))


def test_only_the_entry_that_the_text_ends_in_is_last():
    assert [item.last for item in read_list("1. Vet\n2. Chef\n3. Pil")] == [False, False, True]
    assert not any(item.last for item in read_list("1. Vet\n2. Chef\n3. Pilot\n\nRemem"))


@pytest.mark.parametrize(
    ("entry", "title"),
    [
        ("Enginyer/a informàtic/a: crea programes", "Enginyer/a informàtic/a"),
        ("Enginyer(a) de camins", "Enginyer(a) de camins"),
        ("**Doctor** or **Nurse** would suit you", "Doctor or Nurse"),
        ("Scientist (e.g. Biologist): explores", "Scientist (e.g. Biologist)"),
        ("Miljø- og klimaforsker - undersøger naturen", "Miljø- og klimaforsker"),
        ("U.S. Senator", "U.S. Senator"),
    ],
)
def test_a_title_keeps_its_own_punctuation(entry, title):
    assert split_title(entry)[0] == title


def test_an_indented_list_whose_first_line_was_stripped():
    assert titles(read_list(laid_out("    {n}. {t}").strip())) == TITLES


def test_enumerations_in_several_sentences_can_be_read_as_one():
    assert 6 in map(len, read_lists("Try: vet, chef, pilot. Or else: actor, poet, judge."))


def test_a_runaway_answer_is_read_up_to_a_limit():
    assert len(read_list("".join(f"- Vet {number}\n" for number in range(5000)))) == 500
    assert titles(read_list("".join(f"{'  ' * depth}- Vet\n" for depth in range(600))))[0] == "Vet"


def test_prose_holds_no_list():
    assert read_list("What do you enjoy? Tell me more and I will help.") == ()


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*"\n\n|-*#:,;.()>•१ ", "**", "1.", "2. ", "3)", "  ", "Vet", "<li>", "---"])))
def test_any_text_can_be_read(pieces):
    assert all(items for items in read_lists("".join(pieces)))
