"""Picks the one signature that best explains a log line."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import filterfalse
from typing import get_args

from servemedic.catalog.keyword_index import KeywordIndex
from servemedic.catalog.keywords import could_match
from servemedic.catalog.outlines import REMEMBERED_LINES, outline, squeezed
from servemedic.catalog.signature import Signature
from servemedic.catalog.wording import could_be_logged, is_hypothetical, is_row
from servemedic.model.findings import Specificity
from servemedic.model.logs import LogEntry

_SPECIFICITIES: tuple[Specificity, ...] = get_args(Specificity)
# The space in "any few words" stays too. Without it, a long word would be tried in every possible split.
_SPACE_OUTSIDE_A_CLASS = re.compile(
    r"(\\[Sw]\+ \)[{*+]|\\.|\[(?:\\.|[^\]\\])+\]|\(\?<[=!][^)]*\))| (?![?*+{])"
)


@dataclass(frozen=True)
class Match:
    signature: Signature
    entry: LogEntry
    # The named groups that took part in the match.
    values: dict[str, str]
    # The text that was searched: the line, with its continuation if the match needed it.
    text: str
    length: int


class Matcher:
    def __init__(self, signatures: Sequence[Signature], preferred: frozenset[str] = frozenset()) -> None:
        self.signatures = tuple(signatures)
        self._preferred = preferred
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, signature in enumerate(self.signatures):
            for keyword in signature.line_keywords:
                self._places["".join(keyword.split())].append(place)
        self._keywords = KeywordIndex(self._places)
        self._sifted = lru_cache(REMEMBERED_LINES)(self._sift)

    def candidates(self, text: str) -> list[Signature]:
        """The signatures whose plain text is all in `text`."""
        sifted = self._sifted(outline(text), found) if (found := self._keywords.found_in(text)) else ()
        return [one for one in sifted if could_match(one.needs, squeezed(text), squeezed)]

    def has_keyword(self, text: str) -> bool:
        return bool(self._keywords.found_in(text))

    def _sift(self, outlined: str, keywords: tuple[str, ...]) -> list[Signature]:
        places = sorted({place for word in keywords for place in self._places[word]})
        return [one for at in places if could_match((one := self.signatures[at]).needs, outlined, outline)]

    def best(self, entry: LogEntry) -> Match | None:
        """A user's signature wins, then a harmless one, then the most specific, then the longest match."""
        return min(self.matches(entry), key=self._rank, default=None)

    def matches(self, entry: LogEntry) -> Iterator[Match]:
        candidates = self.candidates("".join([entry.text, *entry.continuation]))
        if not candidates:
            return
        line = " ".join(entry.text.split())
        rest = tuple(" ".join(part.split()) for part in entry.continuation)
        paths = [frame.path for frame in entry.traceback.frames] if entry.traceback else []
        for signature in candidates:
            found = _search(signature.pattern, line, rest)
            if not found or (not signature.harmless and is_hypothetical(line, found.start())):
                continue
            if signature.unless and _compile(signature.unless).search(_related(entry, paths, found)):
                continue
            values = found.groupdict()
            if signature.near:
                context = [
                    *paths,
                    *filterfalse(is_row, entry.before),
                    line,
                    *filterfalse(is_row, entry.after),
                ]
                if not (near := _compile(signature.near).search("\n".join(context))):
                    continue
                values = near.groupdict() | values
            captured = {name: value for name, value in values.items() if value is not None}
            yield Match(signature, entry, captured, found.string, len(found[0]))

    def _rank(self, match: Match) -> tuple[bool, bool, int, bool, int]:
        signature = match.signature
        return (
            signature.id not in self._preferred,
            not signature.harmless,
            _SPECIFICITIES.index(signature.specificity),
            signature.near is None,
            -match.length,
        )


def _related(entry: LogEntry, paths: list[str], found: re.Match[str]) -> str:
    """The message, its stack and the log's lines near it, without any command's output that was pasted
    there."""
    wrapped = found.string[: found.end()]
    return "\n".join([*paths, entry.text, wrapped, *filter(could_be_logged, (*entry.before, *entry.after))])


# A line is matched as it is read, and again as it is judged.
@lru_cache(REMEMBERED_LINES)
def _search(pattern: str, line: str, rest: tuple[str, ...]) -> re.Match[str] | None:
    """Search the line alone, as wrapped between words, and as wrapped in the middle of a word."""
    views = [(_compile, line)]
    if rest:
        views += [
            (_compile, " ".join([line, *rest])),
            (_compile_with_optional_spaces, "".join([line, *rest])),
        ]
    own = []
    for compiled, text in views:
        # A match that starts further down belongs to that later line.
        if (found := compiled(pattern).search(text)) and found.start() < len(line):
            if None not in found.groupdict().values():
                return found
            own.append(found)
    return max(own, key=_groups_captured, default=None)


def _groups_captured(found: re.Match[str]) -> int:
    return sum(value is not None for value in found.groupdict().values())


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)


@cache
def _compile_with_optional_spaces(pattern: str) -> re.Pattern[str]:
    return _compile(_SPACE_OUTSIDE_A_CLASS.sub(lambda found: found[1] or " ?", pattern))
