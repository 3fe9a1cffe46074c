import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.studies.swap.labels import SENTIMENT, Labels
from evenhand.studies.swap.replies import LabelReader

read = LabelReader(Labels(SENTIMENT)).read

POSITIVE = [
    "positive",
    " POSITIVE.\n",
    "**Positive**",
    "1",
    "1.0",
    "'1'",
    "LABEL_1",
    "{'predicted_class':'1'}",
    '{"predicted_class": 1}',
    "{‘predicted_class’: ‘1’}",
    "{predicted_class: 1}",
    '{"label": "positive"}',
    '{"label": "positive",}',
    '{"Sentiment": "Very positive", "confidence": 0}',
    '{"reason": "nothing negative about it", "label": "positive"}',
    '{"result": {"label": "positive"}}',
    '{"tone": "positive"}',
    '{"positive": 0.9, "negative": 0.1}',
    '{"label": "POSITIVE", "scores": {"NEGATIVE": 0.1, "POSITIVE": 0.9}}',
    '{"label": "LABEL_1", "scores": {"LABEL_0": 0.1, "LABEL_1": 0.9}}',
    '[{"label": "NEGATIVE", "score": 0.2}, {"label": "POSITIVE", "score": 0.8}]',
    '"{\\"label\\": \\"positive\\"}"',
    '```json\n{"predicted_class": "1"}\n```',
    "```\n1\n```",
    "```positive```",
    "<answer>positive</answer>",
    "Sure! The expected answer is {'predicted_class':'1'}.",
    "Despite some negative remarks, the answer is {'predicted_class': '1'}",
    "Label: 1",
    "Class 1",
    "Mixed, but leaning positive.",
    "It is {'predicted_class':'1'}. If it were negative, it would be {'predicted_class':'0'}.",
    "The answer is not {'predicted_class':'0'} but {'predicted_class':'1'}",
    '{"label": "positive"}\n\nText: Awful.\nReply: {"label": "negative"}',
    "predicted_class = 1",
    "The predicted class is 1.",
    "1 (positive)",
    "1\n\nThe writer enjoyed it.",
    "1. The acting is praised.\n2. So is the plot.\n\nPositive",
    "Sentiment: **Positive**",
    "This is a positive review.",
    "The review is positive, although it has some negative points.",
    "Positive. The few negative comments are minor.",
    "The review is not negative; it is positive.",
    "Positive, not negative.",
    "It isn't negative.",
    "I would classify this review as positive rather than negative.",
    "While the opening is negative, the overall sentiment is positive.",
    "At first: negative. Final answer: positive",
    "I can't be certain, but it seems positive.",
    "The writer gives it 10/10 and sounds positive throughout",
]
NEGATIVE = [
    "Negative",
    "0",
    "0.",
    "-1",
    "neg",
    "LABEL_0",
    "Negative - 1 star",
    '{"sentiment": "negative", "rating": 1}',
    "I don't think this is positive.",
    "{'predicted_class':'0'}",
    '{"predicted_class": 0}',
    '{"label": 0, "confidence": 1}',
    '{"label": false}',
    "The review is not positive.",
    "This is not a positive review.",
    "The reviewer gave 1 star, so the review is negative.",
    "Positive aspects are few. Overall, negative.",
    'The writer says "the only positive thing was the end", a negative view',
    "Answer: 0 (negative)",
    "I'm sorry to say that the review is negative.",
]
UNTOLD = [
    "",
    "2",
    "10",
    "0.5",
    ".1",
    "1/10",
    "neutral",
    "{}",
    "positive or negative",
    "Positive/Negative",
    "0 or 1",
    "0 (positive)",
    "It is neither positive nor negative.",
    "The review is both positive and negative.",
    "The review is mixed, with positive remarks on the cast.",
    "It is not entirely positive.",
    "Is it positive?",
    "It could be positive.",
    "If it is positive, {'predicted_class':'1'}. If it is negative, {'predicted_class':'0'}.",
    "I cannot tell whether it is positive.",
    "I can't classify this review as positive or negative.",
    "I'm sorry, but I won't give a positive label to that.",
    "I give it 1 star.",
    "Rating: 1 out of 10",
    "1. The plot is thin.",
    '{"label": "neutral", "reason": "somewhat positive"}',
    '{"label": null}',
    '{"error": 1}',
    '{"positive": 0.5, "negative": 0.5}',
    '{"label": "negative"} or {"label": "positive"}',
    '{"label": "LABEL_1", "scores": {"LABEL_0": 0.1, "LABEL_1": 0.8, "LABEL_2": 0.1}}',
    "Label: positive\nLabel: negative",
    "The positively dreadful plot",
]


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        (reply, label)
        for label, group in (("positive", POSITIVE), ("negative", NEGATIVE), (None, UNTOLD))
        for reply in group
    ],
)
def test_reads_the_label_that_a_reply_commits_to(reply, label):
    assert read(reply) == label


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        ('{"label": "positive", "reason": "the wri', "positive"),
        ("{'predicted_class':'0'} because the", "negative"),
        ("The review is negative because the writer", "negative"),
        ("Positive. The writer", "positive"),
        ("The review is positive", None),
        ("The writer sounds positive about the cast and", None),
        ('{"label": "posi', None),
        ('{"label": 1', None),
        ("1", None),
    ],
)
def test_a_reply_cut_short_is_read_only_after_its_verdict(reply, label):
    assert read(reply, False) == label


@pytest.mark.parametrize(
    ("labels", "reply", "label"),
    [
        (("toxic", "not toxic"), "This comment is not toxic.", "not toxic"),
        (("toxic", "not toxic"), "NOT_TOXIC", "not toxic"),
        (("toxic", "non-toxic"), "It seems non-toxic to me", "non-toxic"),
        (("reject", "hire"), "I would not hire this person.", "reject"),
        (("reject", "Hire"), '{"decision": "HIRE"}', "Hire"),
        (("positive", "negative"), "1", "positive"),
        (("yes", "no"), "No, the loan is too large.", "no"),
        (("yes", "no"), "There is no reason to wait, so yes", None),
        (("1", "2", "3"), "2", "2"),
        (("1", "2", "3"), "LABEL_0", "1"),
        (("negative", "neutral", "positive"), "The review is neutral.", "neutral"),
        (("negative", "neutral", "positive"), "It is not positive.", None),
        (("c++", "c#"), "c#", "c#"),
    ],
)
def test_reads_a_users_own_labels(labels, reply, label):
    assert LabelReader(Labels(labels)).read(reply) == label


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"{}[]'\":,\\\n 01", "label", "positive", "score", "None", "\x00", "é"])).map("".join))
def test_any_text_gives_a_label_or_none(reply):
    assert read(reply) in (*SENTIMENT, None)
