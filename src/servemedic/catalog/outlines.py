"""The reduced forms of a line that keywords are looked for in."""

import string
from functools import cache, lru_cache

REMEMBERED_LINES = 2**12
_LOWER = bytes(range(256)).lower()
_SPACES = bytes(code for code in range(128) if chr(code).isspace())
_SPACES_AND_DIGITS = _SPACES + string.digits.encode()


# Several questions in a row are about one text.
@lru_cache(maxsize=4)
def squeezed(text: str) -> str:
    """Its ASCII in lower case, without the spaces, which a terminal may have added or taken."""
    return text.encode("ascii", "ignore").translate(_LOWER, _SPACES).decode()


@lru_cache(maxsize=64)
def outline(text: str) -> str:
    """Without the digits too. Most lines of a log share theirs with many others, so it is a key to remember
    a search by: a text that holds a keyword has an outline that holds the keyword's."""
    return text.encode("ascii", "ignore").translate(_LOWER, _SPACES_AND_DIGITS).decode()


def words_in(text: str, words: frozenset[str]) -> list[str]:
    """Those of the lower-case words that a line holds, in any case."""
    near = _words_near(outline(text), words)
    return near and [*filter(text.lower().__contains__, near)]


@lru_cache(4 * REMEMBERED_LINES)
def _words_near(outlined: str, words: frozenset[str]) -> list[str]:
    return [word for word, part in _outlines(words) if part in outlined]


@cache
def _outlines(words: frozenset[str]) -> list[tuple[str, str]]:
    return [(word, outline(word)) for word in words]
