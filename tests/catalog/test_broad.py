"""The broad signatures catch kinds of wording, and must leave everything else alone."""

import pytest

from tests.support.diagnosing import diagnose_text


@pytest.mark.parametrize(
    "line",
    [
        'INFO If you see an error such as "not enough GPU memory", lower the batch size',
        "INFO error rate 0.0%, health checks failed: 0, queue full: 0",
        'INFO config: {"error": null, "request timeout": 60, "retry_status_code": 429}',
        "WARNING Error: request timed out while checking for updates, ignoring",
        "WARNING Retrying after error: connection timed out (attempt 1/5)",
        "WARNING Error loading a plugin: TypeError: init() got an unexpected keyword argument 'x', skipping",
    ],
)
def test_chatter_is_not_a_fault(line):
    assert not diagnose_text(f"2025-01-01 10:00:00 {line}").findings


@pytest.mark.parametrize(
    "error",
    [
        "TypeError: predict() got an unexpected keyword argument 'top'",
        "AttributeError: 'Net' object has no attribute 'score'",
        "ValueError: invalid input",
    ],
)
def test_an_exception_in_the_users_frame_stays_with_the_handler(error):
    frame = '  File "/opt/ml/model/code/inference.py", line 5, in predict_fn\n    run(model)'
    report = diagnose_text(f"Traceback (most recent call last):\n{frame}\n{error}")
    assert report.verdict == "code.handler"


def test_an_unknown_kind_of_error_is_inconclusive():
    assert diagnose_text("FrobError: widget is bent").status == "inconclusive"


def test_a_missing_model_name_does_not_name_a_server_that_the_log_does_not():
    report = diagnose_text('{"type": "BadRequestException", "message": "Parameter model_name is required."}')
    assert not report.findings[0].rule.startswith("lmi/")


@pytest.mark.parametrize("start", ["Error: the quota", "Error: the token", "Error: the payload"])
def test_a_long_word_on_the_next_line_is_not_tried_in_every_split(start):
    fault = "OSError: [Errno 28] No space left on device"
    others = "has been exceeded, is invalid or expired, or is too large"
    assert diagnose_text(f"{start} for\n{'a' * 1400}\n. . . . {others}\n{fault}").verdict == "memory.disk"
