"""Finds which of the signatures' keywords a line may hold, once for all lines with the same outline."""

import string
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from servemedic.catalog.outlines import REMEMBERED_LINES, outline, squeezed

if TYPE_CHECKING:
    from servemedic.catalog.scanning import Scanner

# Loading the scanner takes as long as searching this many characters without it.
_SEARCHED_WITHOUT_SCANNER = 5000
_NO_DIGITS = str.maketrans("", "", string.digits)


class KeywordIndex:
    """Its keywords are already squeezed."""

    def __init__(self, keywords: Iterable[str]) -> None:
        self._keywords, self._searched = list(keywords), 0
        # In one call, as every start pays for it.
        self._outlines = "\n".join(self._keywords).translate(_NO_DIGITS).split("\n")
        self._near = lru_cache(REMEMBERED_LINES)(self._search)

    def found_in(self, text: str) -> tuple[str, ...]:
        found, with_digits = self._near(outline(text))
        return (*found, *filter(squeezed(text).__contains__, with_digits)) if with_digits else found

    def _search(self, outlined: str) -> tuple[tuple[str, ...], list[str]]:
        """The keywords that an outline shows, and those whose digits must be looked for too."""
        self._searched += len(outlined)
        if self._searched <= _SEARCHED_WITHOUT_SCANNER:
            places = {at for at in range(len(self._keywords)) if self._outlines[at] in outlined}
        else:
            places = {at for part, _ in self._scanner.search(outlined.encode()) for at in self._groups[part]}
            places.update(self._by_outline.get("", ()))
        with_digits = [self._keywords[at] for at in places if self._keywords[at] != self._outlines[at]]
        return tuple({self._keywords[at] for at in places}.difference(with_digits)), with_digits

    @cached_property
    def _by_outline(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for at, part in enumerate(self._outlines):
            places[part].append(at)
        return places

    @cached_property
    def _groups(self) -> list[list[int]]:
        return [places for part, places in self._by_outline.items() if part]

    @cached_property
    def _scanner(self) -> "Scanner":
        from servemedic.catalog.scanning import Scanner

        return Scanner("line-keywords", [part.encode() for part in self._by_outline if part], literal=True)
