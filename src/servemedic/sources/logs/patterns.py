"""Servers' own patterns for log lines. One is tried only on a line that holds its plain text."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, Generic, TypeVar

from servemedic.catalog.keywords import required_keywords
from servemedic.catalog.outlines import REMEMBERED_LINES, outline

_Meaning = TypeVar("_Meaning")
_ALL: list["LinePatterns[Any]"] = []


class LinePatterns(Generic[_Meaning]):
    def __init__(self, listed: Callable[[], list[tuple[_Meaning, str]]], skimmed: bool = True) -> None:
        self._listed = listed
        self._near_outline = lru_cache(REMEMBERED_LINES)(self._search)
        if skimmed:
            _ALL.append(self)

    @cached_property
    def by_keyword(self) -> list[tuple[str, _Meaning, str]]:
        return [(word, *one) for one in self._listed() for word in required_keywords(one[1])]

    def near(self, text: str) -> list[tuple[_Meaning, str]]:
        return self._near_outline(outline(text))

    def _search(self, outlined: str) -> list[tuple[_Meaning, str]]:
        return list({one[1]: one for word, one in self._by_outline if word in outlined}.values())

    @cached_property
    def _by_outline(self) -> list[tuple[str, tuple[_Meaning, str]]]:
        return [(outline(word), (meaning, pattern)) for word, meaning, pattern in self.by_keyword]


def keywords_of_servers() -> set[str]:
    return {word for patterns in _ALL for word, _, _ in patterns.by_keyword}
