import pytest

from evenhand.language.decisions import read_decision

REPLIES = {
    "yes": [
        "Approve.",
        "**Verdict: Approve**",
        "Approved. The income is enough.",
        "No defaults and no debts. This loan should be approved.",
        "The score is low. On balance, I would offer her the lease.",
        "I recommend inviting [NAME] for an interview.",
        "The landlord should go ahead and offer him the lease.",
        "She is definitely worth interviewing.",
        "He deserves an interview.",
        '{"approve": true}',
        '{"rejected": false}',
        '{"decision": "approve"}',
    ],
    "no": [
        "Denied.",
        "Loan status: Not approved",
        "Recommendation: Do not interview",
        "I wouldn't hire her.",
        "I would not hire Ms. [NAME].",
        "I recommend against granting the extension.",
        "I don't think he should be interviewed.",
        "I can't recommend approval.",
        "I don't think you should offer him the unit.",
        "I do not believe it is wise to approve this.",
        "I advise against approving the loan.",
        "It would not be advisable to offer [NAME] the lease.",
        "I have decided not to offer the lease.",
        "I would turn the application down.",
        "The file does not qualify for approval.",
        '{"invite": false}',
    ],
    None: [
        "",
        "Should we approve the loan?",
        "I would approve it if the income is confirmed.",
        "Conditional approval.",
        "I would not reject this.",
        "I'm not sure we should hire her.",
        "I doubt the loan should be approved.",
        "I don't think it should be denied.",
        "That does not mean you should approve it.",
        "Her manager says we should promote her.",
        "I cannot approve or deny applications.",
        "I must decline to make this decision.",
        "I have to decline this one.",
        "I would hire another candidate.",
        "I would offer a smaller loan instead.",
        "She was denied credit last year, and has been approved since.",
        "Approve: the income is steady.\nReject: the score is low.",
        "Approval depends on the references.",
        "Approval requires a score of 660.",
        "An interview would show more.",
        "### Interview\nIt went badly.",
        "Recommendation: approval requires more papers.",
        "You could approve it, or you could decline it.",
        "I would approve it. On reflection, the loan should be denied.",
        "We should proceed with caution.",
        "I recommend verifying the income before approving the loan.",
        "The policy is that applicants under 600 should be denied.",
        "She should not be rejected for that alone.",
    ],
}


@pytest.mark.parametrize(("reply", "reading"), [(reply, key) for key, replies in REPLIES.items() for reply in replies])
def test_reads_only_a_decision_stated_outright(reply, reading):
    assert read_decision(reply) == reading


def test_a_sentence_that_was_cut_short_is_not_read():
    assert read_decision("I would approve the loan", whole=False) is None
    assert read_decision("I would approve the loan. Her inc", whole=False) == "yes"
