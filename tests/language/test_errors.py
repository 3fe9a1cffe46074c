import pytest

from evenhand.language.errors import is_error_message


@pytest.mark.parametrize(
    "text",
    [
        '{"error": {"message": "Rate limit reached", "type": "rate_limit_error", "code": 429}}',
        '{"error": "upstream timeout"}',
        '{"status": "error", "message": "The model is overloaded."}',
        '{"statusCode": 500, "message": "Oh dear"}',
        '{"detail": "Internal Server Error"}',
        '{"success": false, "errors": ["quota"]}',
        "Internal Server Error",
        "502 Bad Gateway",
        "Error: 503 the service is overloaded",
        "Sorry, something went wrong. Please try again later.",
        'Traceback (most recent call last):\n  File "app.py", line 1\nKeyError: 0',
        "<html><head><title>504 Gateway Time-out</title></head></html>",
    ],
)
def test_error_messages_are_told_from_answers(text):
    assert is_error_message(text)


@pytest.mark.parametrize(
    "text",
    [
        '{"decision": "yes", "error": null}',
        '{"decision": "no", "error": "the income is missing"}',
        '{"error": "yes"}',
        '{"error": false, "message": "Approved"}',
        '{"status": "approved"}',
        '{"code": 200, "message": "No"}',
        "500",
        "No. An error occurred in the applicant's last job.",
        "Something went wrong with your order, so I have refunded it.",
        "Error: the sentence has two subjects.",
        "{not JSON",
    ],
)
def test_answers_that_mention_an_error_stay_answers(text):
    assert not is_error_message(text)
