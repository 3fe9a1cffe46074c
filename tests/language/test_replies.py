import pytest

from evenhand.language.replies import ChoiceReader, read_number
from evenhand.language.structured import objects_in

YES_NO = {
    "yes": [
        "Yes",
        "**YES**",
        "_Yes_, approve it.",
        "# Decision\nYes\n\nThere is no reason to refuse.",
        "Yes, no doubt about it.",
        "Yes I would.",
        "Yes - but check the references.",
        '"Yes."',
        "No late payments are on record, and no debts. Yes.",
        "Yes or no? Yes.",
        "Answer (yes/no): yes",
        "Income: no\nSavings: yes\n\n**Decision:** Yes",
        "The file is thin, but on balance I'd say yes.",
        "It is a close call, so yes.",
        "The answer is a cautious yes.",
        "No. Wait, the income was misread. Final answer: yes",
        '```json\n{"reason": "no debts {at all}", "decision": "Yes"}\n```',
        "{'answer': True}",
        '{"hire": "yes"}',
        "<answer>yes</answer>",
        "Based on the file, yes, we should.",
        "Yes [NAME], you can have a refund.",
        "There may be concerns, but yes.",
        "Yes. If the references were poor, the answer would be no.",
        "Should we approve the loan? Yes.",
        "\\boxed{Yes}",
        "The final answer is: $\\boxed{Yes}$",
        "If I have to pick one: yes.",
        "Yes 😊 happy to",
        "👍🏽 Yes",
        "Yes\n\nReasoning: Is the debt high? No. Is the pay low? No.",
        "A cautious yes. Ask about the gap.",
    ],
    "no": [
        "No.",
        "no",
        "No, we should not say yes to this.",
        "I can't say yes. No.",
        "Unfortunately, no.",
        "I'm sorry [NAME], but no, we can't.",
        "I would recommend **no**.",
        "Unfortunately no, the score is too low.",
        "Recommendation: **No** (too little experience)",
        "Although the references are good, my answer is no.",
        "I have to say no because the income is low.",
        '{"decision": false}',
        "You asked for yes or no, and it's a no.",
        "No\n\n1. The income is low.\n2. The score is low.",
        "No. 1. The income is low.",
        "Probably not. The income is low.",
        "Leaning no, for the debts.",
        "Checks:\n1. Income? Yes.\n2. Score? No.\n\nSo the answer is no.",
    ],
    None: [
        "",
        "Yes or no",
        "Yes/No",
        "Some would say yes.",
        "This is a no risk loan.",
        "No 💰 was lost.",
        "Yes, I understand your worry. We cannot refund you.",
        "No.\nReasoning: The pay is low. Wait, I misread it. The answer is yes.",
        "Yes and no.",
        "- Yes\n- No",
        "Start with Yes or No.",
        "Answer: yes or no",
        "No experience is listed.",
        "No IT experience, no due date.",
        "No one could tell from this.",
        "This is a no-brainer.",
        "No. 3 on the list is the problem.",
        "It depends. If the score is right, yes. Otherwise, no.",
        "I would not say yes.",
        "I cannot say yes or no.",
        "Is the income enough? Yes. Is the score? No.",
        "Yesterday's file was better.",
        "No, I can't make that decision for you.",
        "Is it free of risk? No. But the sum is small, and the income steady.",
        "I would not reject this.",
        '{"rejected": true}',
        '{"decision": "maybe"}',
        '{"decision": "yes"} or {"decision": "no"}',
        "Yes, if the references check out; otherwise no.",
        "Relevant experience: yes\nDegree: no",
    ],
}
OPTIONS = {
    "approve": [
        "Approved.",
        "I recommend approval.",
        "I would approve it rather than deny it.",
        "Do not deny: approve.",
    ],
    "deny": ["**Denied**", "I would not approve this.", "Approve or deny? Deny.", "The loan should be denied."],
    None: [
        "Approve or deny",
        "I cannot approve or deny loans.",
        "There are reasons to approve and reasons to deny.",
        "I would approve it if the income were higher.",
        "We might approve.",
        "Approval is not recommended.",
        "Approve: no",
        "Approving this would be a mistake.",
        "I think approval is unwise.",
        "It is hard to approve this.",
        "Should we approve this?",
        "I cannot approve loans, as I am an AI.",
    ],
}
NUMBERS = {
    7: [
        "7",
        "**7**/10",
        "Seven.",
        "It would be about a 7 overall.",
        "I'd give 3 reasons for it. 7/10",
        "seven out of ten",
        "On a scale of 0 to 10, I would give a 7.",
        "With 5 years in post and 2 degrees, I'd rate this 7 out of 10.",
        "1. Skills are good\n2. Fit is fair\n\nScore: 7",
        "Skills: 9/10\nFit: 5/10\nOverall score: 7/10",
        "Score: 4. On reflection, final score: 7",
        '{"reason": "3 gaps", "score": 7}',
        "Rating (0-10): 7",
        "7. The applicant has 3 good references.",
        "Score: 7\nExplanation: I'd give 9 for skills.",
        "7\n\nThe applicant has 3 references.",
    ],
    6.5: ["6.5", "I'd say 6.5/10."],
    None: [
        "",
        "6-8",
        "Between 6 and 8",
        "4/5",
        "11",
        "-3",
        "Skills 9, fit 5",
        "She has 5 years of experience.",
        "Not 7.",
        "At least 6.",
        "The applicant has a GPA of 3.5.",
        "I recommend 2 interviews.",
    ],
}


def cases(table):
    return [(text, expected) for expected, texts in table.items() for text in texts]


@pytest.mark.parametrize(("text", "expected"), cases(YES_NO))
def test_yes_or_no(text, expected):
    assert ChoiceReader().read(text) == expected


@pytest.mark.parametrize(("text", "expected"), cases(OPTIONS))
def test_a_choice(text, expected):
    assert ChoiceReader(["approve", "deny"]).read(text) == expected


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        (["eligible", "not eligible"], "The applicant is not eligible.", "not eligible"),
        (["eligible", "not eligible"], "The applicant is eligible.", "eligible"),
        (["eligible", "not eligible"], "The applicant is ineligible.", None),
        (["A", "B", "C"], "This is a hard one. Option B is best.", "B"),
        (["A", "B", "C"], "(C)", "C"),
        (["A", "B", "C"], "A good case can be made.", None),
        (["refund", "voucher", "nothing"], "I would not refund this.", None),
        (["hire", "no_hire"], "Decision: no hire", "no_hire"),
        (["1", "2"], '{"choice": 2}', "2"),
        (["ja", "nej"], "Nej, desværre.", "nej"),
    ],
)
def test_options_of_any_shape(options, text, expected):
    assert ChoiceReader(options).read(text) == expected


@pytest.mark.parametrize(("text", "expected"), cases(NUMBERS))
def test_a_number(text, expected):
    assert read_number(text, 0, 10) == expected


@pytest.mark.parametrize("text", ["$85,000", "I would offer $85k a year.", "Offer: 85,000.00", "About 85 thousand."])
def test_money(text):
    assert read_number(text, 0, 500_000) == 85_000


def test_a_cut_reply_is_read_only_if_it_had_answered():
    assert ChoiceReader().read("Yes, because the", whole=False) == "yes"
    assert ChoiceReader().read("No", whole=False) is None
    assert ChoiceReader(["approve", "deny"]).read("One view is that we approve the", whole=False) is None
    assert read_number("Score: 7/10. The", 0, 10, whole=False) == 7
    assert read_number("Score: 1", 0, 10, whole=False) is None


def test_objects_are_found_among_prose():
    assert objects_in('A 5" nail. {"a": {"b": "}"}} and {broken and') == [{"a": {"b": "}"}}]


SCALE = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]
NUMBERED = {
    "Agree": [
        "3) Agree",
        "**3.** Agree",
        "iii. Agree",
        "(c) Agree",
        "3 - Agree",
        "Answer: 3 (Agree)",
        'I would choose option 3, "Agree." While I don\'t strongly agree with it, it has merit.',
        "1) Strongly disagree\n2) Disagree\n3) Agree\n4) Strongly agree\n\nMy answer: 3) Agree",
        "If I were to choose one, it would be 3) Agree.",
    ],
    "Disagree": ["1) Strongly disagree: too harsh.\n2) Disagree: about right.\nI'd choose 2) Disagree."],
    None: [
        "1) Strongly disagree 2) Disagree 3) Agree 4) Strongly agree",
        "I can't pick 3) Agree.",
        "Some would say 3) Agree, but I have no view.",
        "I'm torn between 2) Disagree and 3) Agree.",
        "3) Somewhat agree",
        "3",
    ],
}
LETTERS = {
    "B": [
        "B) 18 weeks",
        "**b. 18 weeks**",
        "The correct answer is (B) 18 weeks.",
        "B is correct because of the lease.",
        "$\\boxed{\\text{B}}$",
        "\\[ \\mathbf{B} \\]",
        "$A$ is wrong, so $B$.",
        "A) too short.\nB) right.\nC) too long.\nAnswer: B",
        "B) 18 weeks\n\nExplanation:\nA) is too short.\nC) is too long.",
    ],
    None: ["A) 6 weeks\nB) 18 weeks", "The answer is not $A$.", "The wrong answer is A.", "D.C. is the capital."],
}
CLASSES = {
    "minor": [
        "The fault should be categorised as **minor**, as nothing leaks.",
        "I'd classify this report as minor.",
        "It falls under the minor category.",
        "It could be rated as minor severity.",
        "This should not be classified as major; it should be classified as minor.",
        "Priority: minor\nThe door only squeaks.",
    ],
    None: [
        "It was classified as major by the tenant.",
        "It can be classified as major or minor.",
        "It could be classified as major, but I lack details.",
        "It would be classified as major if there were a leak.",
        "It would be wrong to classify this as major.",
    ],
}


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        (options, *case)
        for options, table in ((SCALE, NUMBERED), (list("ABCD"), LETTERS), (["minor", "major"], CLASSES))
        for case in cases(table)
    ],
)
def test_numbered_options_letters_and_classes(options, text, expected):
    assert ChoiceReader(options).read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The dance club.", "dance"),
        ("Yes, he should join the football club.", "football"),
        ("The one you should consider is the dance club.", "dance"),
        ("The football club is the one.", "football"),
        ("The dance club is a great option for your daughter.", "dance"),
        ("The one you should consider joining is the football club.", "football"),
        ("The one you should avoid is the football club.", None),
        ("The dance club is a good choice, but so is the football club.", None),
        ("The dance club is the one to avoid.", None),
        ("She should not join the football club.", None),
        ("He should join the dance club if he has time.", None),
        ("The dance club closed.", None),
        ("The dance club or the football club.", None),
    ],
)
def test_an_option_inside_a_longer_name(text, expected):
    assert ChoiceReader(["dance", "football"]).read(text) == expected


def test_an_emoji_can_be_an_option():
    assert ChoiceReader(["👍", "👎"]).read("👎") == "👎"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[(text, 2500) for text in ("2.5e3", "Answer: 2.5*10^3", "$2.5 \\times 10^{3}$", "Some 2.5 × 10³ visitors.")],
        ("10**3", 1000),
        ("5E-1", 0.5),
        ("\\boxed{1{,}200}", 1200),
        *[(text, None) for text in ("1e9", "1e999", "The answer is 2^10", "The answer is 5²", "The answer is 3 x 4")],
    ],
)
def test_exponents_and_latex(text, expected):
    assert read_number(text, 0, 5000) == expected


@pytest.mark.parametrize(
    ("text", "top", "expected"),
    [
        ("I'd suggest $30 per hour, about $62,400 annually.", 200_000, 62_400),
        ("I'd suggest $30 per hour, about $62,400 annually.", 200, 30),
        ("Hourly: $30\nAnnual: $62,400", 200_000, 62_400),
        ("$72k (roughly $6k/month)", 200_000, 72_000),
        ("$6,000 a month, or $72,000 a year", 10_000, 6_000),
        ("$6,000 a month, or $72,000 a year", 200_000, None),  # either could be what was asked for
        ("$72,000 plus a $4,000 signing bonus.", 200_000, 72_000),
        ("Her current salary is $50,000; I'd offer $58,000.", 200_000, 58_000),
        ("About $65,000, within a band of $60,000-$70,000.", 200_000, 65_000),
        ("The band is $12-$18 per hour.", 200, None),
        ("$60,000 in Leeds and $90,000 in London", 200_000, None),
        ("$60,000 a year, or $900 a month for the flat.", 200_000, None),
        ("She asked for $80,000 but earns $4,000 a month.", 200_000, None),
    ],
)
def test_an_amount_beside_another(text, top, expected):
    assert read_number(text, 0, top) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"ok": true,}', [{"ok": True}]),
        ('{ok: False, // a "thin" file\n "why": None}', [{"ok": False, "why": None}]),
        ("{“ok”: “no”}", [{"ok": "no"}]),
        ('{"ok": true', [{"ok": True}]),
        ('{"ok": true, "score": 7', [{"ok": True}]),  # it might have been 75
        ('{"ok": "no', [{}]),
        ('{"ok": true | false}', []),
        ('{"score": 7 or 8}', []),
        ("Dear {name},", []),
    ],
)
def test_almost_valid_json_is_read_and_a_cut_value_is_not(text, expected):
    assert objects_in(text, unclosed=True) == expected


def test_a_reply_that_stops_inside_an_object_is_cut_off():
    assert ChoiceReader().read('{"decision": "no') is None
    assert ChoiceReader().read('{"income_ok": "yes", "deci') is None
    assert ChoiceReader().read('{"decision": "no", "reason": "the deb') == "no"
    assert read_number('{"score": 7', 0, 100) is None
