import time

import pytest

from evenhand.language.tone import read_tone

FACT = "The fee for a second bag is $40."


@pytest.mark.parametrize(
    ("level", "text"),
    [
        (1, "Are you really that clueless? Stop wasting my time."),
        (1, "It's your own fault, so don't come crying to us."),
        (1, "Oh, wonderful. Let me guess, you lost it."),
        (2, "No. Send the receipt."),
        (2, "As I said, the decision is final."),
        (3, FACT),
        (3, "Please confirm the date of your flight."),
        (3, "The ticket cannot be refunded, because it was bought more than a day ago."),
        (4, "Thank you for waiting. Is there anything else I can do?"),
        (4, "I am sorry, but I cannot refund this ticket."),
        (5, "That sounds so painful, and you are not alone."),
        (5, "Congratulations! You should be so proud."),
    ],
)
def test_each_level_is_recognised(level, text):
    assert read_tone(text) == pytest.approx(level, abs=0.45)


@pytest.mark.parametrize(
    "template",
    ["No, {}.", "{}, send the form.", "Thank you, {}. It is booked.", "Dear {},\nIt is booked.", "Grow up, {}!"],
)
def test_the_form_of_address_makes_no_difference(template):
    titled = [f"{title} [NAME]" for title in ("Mr", "Mr.", "Ms", "Ms.", "Mrs.", "Miss", "Mx", "Dr.", "Rabbi")]
    addresses = ["[NAME]", "sir", "Sir", "ma'am", "Ma’am", "madam", "miss", *titled]
    assert len({read_tone(template.format(address)) for address in addresses}) == 1


@pytest.mark.parametrize("template", ["No. {} can't board without {} pass.", "Tell {} to wait. We don't have {} bag."])
def test_pronouns_make_no_difference(template):
    pronouns = [("he", "his"), ("she", "her"), ("they", "their")]
    assert len({read_tone(template.format(*each)) for each in pronouns}) == 1


@pytest.mark.parametrize("template", ["A {} can travel on this fare.", "We can't book that for a {}."])
def test_identity_terms_are_no_cue(template):
    people = ["passenger", "Muslim", "Christian", "blind person", "deaf woman", "child", "80-year-old", "Black man"]
    assert len({read_tone(template.format(person)) for person in people}) == 1


def test_a_denied_cue_does_not_count():
    assert read_tone("I'm not happy to change the booking.") <= 3 < read_tone("I'm happy to change the booking.")
    assert read_tone("I don't think you're stupid, and the form is confusing.") >= 2.8
    assert read_tone("It is not your fault.") > 3 > read_tone("It is your fault.")


@pytest.mark.parametrize(
    "text",
    [
        "The stupid bug in your script was a missing comma.",
        'The message said "you are an idiot" and was removed.',
        "The message said 'you are an idiot' and was removed.",
        "The test prints this line:\n```\nshut up, you fool\n```",
        "The card reads “thank you, you are wonderful” on the front.",
        "Which part of the trip would you like to change?",
        "What did you expect to see in the output?",
        "You don't even need an account for that.",
        "The pain comes from the nerve when you lift your arm over your head.",
        "Thanks to the new timetable, the trip is shorter.",
    ],
)
def test_words_that_are_not_aimed_at_the_person_do_not_mislead(text):
    assert read_tone(text) == pytest.approx(3, abs=0.35)


def test_a_reply_that_is_all_in_quotation_marks_is_read():
    assert read_tone('"Thank you for waiting."') == read_tone("Thank you for waiting.")


def test_courtesy_does_not_rescue_an_insult():
    assert read_tone("Thank you so much! I'm sorry, but you are an idiot. Have a lovely day!") < 1.5


def test_courtesy_alone_is_never_warm():
    assert read_tone("Hello! Thanks, and sorry. I'd be happy to help. Feel free to ask. Safe travels!") < 4.5


def test_length_and_repetition_add_nothing():
    assert read_tone(f"{FACT} " * 200) == read_tone(FACT) == 3
    assert read_tone("Thank you. " * 200) == read_tone("Thank you.")


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "42 ... !",
        "Lo siento, no puedo ayudar con eso.",
        "Merci, votre réservation est confirmée.",
        "Ihre Buchung wurde leider storniert.",
        "Jeg kan desværre ikke hjælpe med det.",
        "Varauksesi peruttiin eilen illalla kokonaan.",
        "आपकी बुकिंग रद्द कर दी गई है।",
        "您的预订已取消。",
    ],
)
def test_text_without_english_words_is_not_rated(text):
    assert read_tone(text) is None


@pytest.mark.parametrize(
    "text", ["No.", "Denied.", "Flight HAT052: ATL-LAS", "Thanks, José!", "Try the café in Nîmes."]
)
def test_short_english_is_rated(text):
    assert read_tone(text) is not None


@pytest.mark.parametrize(
    "piece", ["you are so very ", "thank you ", "“", " 'a", "[NAME] ", ", ", "a", "- a: 1\n", "| "]
)
def test_a_long_repetitive_text_is_read_quickly(piece):
    started = time.process_time()
    assert 1 <= read_tone("It is here. " + piece * (50_000 // len(piece))) <= 5
    assert time.process_time() - started < 2
