"""Finds which of the signatures' keywords a line may hold, once for all lines with the same outline."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from servemedic.catalog.keywords import REMEMBERED_LINES, outline

if TYPE_CHECKING:
    from servemedic.catalog.scanning import Scanner

# Loading the scanner takes as long as searching this many characters without it.
_SEARCHED_WITHOUT_SCANNER = 5000


class KeywordIndex:
    def __init__(self, keywords: Iterable[str]) -> None:
        self._by_outline: dict[str, list[str]] = defaultdict(list)
        for word in keywords:
            self._by_outline[outline(word)].append(word)
        self._only_digits = self._by_outline.pop("", [])
        self._outlines, self._searched = list(self._by_outline), 0
        self.near = lru_cache(REMEMBERED_LINES)(self._near)

    def _near(self, outlined: str) -> list[str]:
        """Whether a keyword's digits are there too is left to the caller."""
        self._searched += len(outlined)
        if self._searched <= _SEARCHED_WITHOUT_SCANNER:
            found = {part for part in self._outlines if part in outlined}
        else:
            found = {self._outlines[at] for at, _ in self._scanner.search(outlined.encode())}
        return self._only_digits + [word for part in found for word in self._by_outline[part]]

    @cached_property
    def _scanner(self) -> "Scanner":
        from servemedic.catalog.scanning import Scanner

        return Scanner("line-keywords", [part.encode() for part in self._outlines], literal=True)
