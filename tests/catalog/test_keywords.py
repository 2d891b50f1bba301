"""The short cuts in front of patterns lose no match."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from servemedic.catalog.keyword_index import KeywordIndex
from servemedic.catalog.keywords import is_in
from servemedic.catalog.outlines import words_in
from servemedic.catalog.wording import is_suspect
from servemedic.sources.logs.repetition import kind_of

WORDS = frozenset(("timed out", "b10_", "http 503", "key"))
PIECES = st.sampled_from([*WORDS, "Timed", " OUT", "http 50", "b1", "3", "0_", " ", "\t", "é", "k", "ey"])


@given(st.lists(PIECES, max_size=8).map("".join))
def test_words_are_found_as_by_a_plain_search(text):
    assert set(words_in(text, WORDS)) == {word for word in WORDS if word in text.lower()}


@pytest.mark.parametrize("read_before", ["", "an earlier line " * 1000], ids=["plainly", "by the scanner"])
@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("HTTP 503 after 12 s", {"http503"}),
        ("HTTP 200 after 12 s", set()),
        ("code 40312: Out of\nmem ory", {"4031", "outofmemory"}),
    ],
)
def test_lines_that_differ_only_in_digits_keep_their_own_keywords(
    read_before, line, found, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    index = KeywordIndex(["http503", "http504", "4031", "outofmemory"])
    index.found_in(read_before)
    index.found_in(re.sub(r"\d", "7", line))
    assert set(index.found_in(line)) == found


@pytest.mark.parametrize(("end", "found"), [("Own  Image", True), ("image, own", False), ("", False)])
def test_a_long_text_is_searched_like_a_short_one(end, found):
    for start in ("", "a routine line\n" * 2000):
        assert is_in(r"(?i:own +image)|dockerfile", start + end) is found


@pytest.mark.parametrize(
    ("message", "suspect"),
    [
        ("no errors so far, but the upload failed", True),
        ("İİİİ İİİİ failed", True),
        ("finished with no errors", False),
        ("wrote /var/log/error", False),
    ],
)
def test_an_error_word_is_judged_with_what_is_before_it(message, suspect):
    assert is_suspect(message, None) is suspect


@given(st.text("019afxz-_ .", max_size=14))
def test_numbers_and_hexadecimal_words_do_not_change_a_lines_kind(message):
    assert kind_of(message) == re.sub(r"\b[\da-f]*\d[\da-f-]*|\d+", "0", message)
