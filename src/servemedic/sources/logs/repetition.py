"""Tells a log that has no times or levels from prose and data: a program prints few sentences, often."""

import re

SAMPLE_LENGTH = 2**16
_FEWEST_LINES = 50
_MOST_DISTINCT_SHARE = 0.25
# A number, or a word of hexadecimal digits. A pattern that opens with a class is searched for faster.
_VARYING = re.compile(r"[\da-f](?:(?<!\w.)(?:(?<=\d)|[a-f]*+\d)[\da-f-]*|(?<=\d)\d*)")
_SENTENCE = re.compile(r"[A-Za-z]{2}:? (?:\d\S{0,40} )?[A-Za-z]{2}")


def kind_of(message: str) -> str:
    return _VARYING.sub("0", message)


def is_repetitive(text: str) -> bool:
    lines = [line for line in text[:SAMPLE_LENGTH].splitlines() if line.strip()]
    if len(lines) < _FEWEST_LINES:
        return False
    sentences = [kind_of(line) for line in lines if _SENTENCE.search(line)]
    return 2 * len(sentences) > len(lines) and len(set(sentences)) <= _MOST_DISTINCT_SHARE * len(sentences)
