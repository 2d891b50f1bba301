"""Reads a large log at the speed of a text search. It finds the lines that the digest has a use for, and
counts the successful requests between them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product

from servemedic.catalog.matcher import Matcher
from servemedic.catalog.scanning import Scanner
from servemedic.catalog.wording import DELAY_WORDS, ERROR_WORDS
from servemedic.sources.decoding import decode
from servemedic.sources.logs.digest import Digest
from servemedic.sources.logs.pages import Page
from servemedic.sources.logs.patterns import keywords_of_servers
from servemedic.sources.logs.records import Record, lines_of
from servemedic.sources.logs.request_lines import REQUEST, REQUEST_MARKS, Request

# The start of a log tells which server wrote it.
_OPENING_LINES = 600
# Tracebacks beyond these are followed only back from an exception of a new kind.
_MOST_TRACEBACKS = 300
# Timings come from short runs of lines that begin at a request.
_SAMPLE_LINES = 24
_SAMPLE_STEP_BYTES = 2**18
# The step then doubles.
_SAMPLES_A_STEP = 64
_EXACT = (
    rb" E ",
    rb"\nE\d\d\d\d ",
    rb"\nF\d\d\d\d ",
    rb"WARN",
    rb"Interrupt",
    rb"\^C",
    # What urllib3 sent looks like a request that was served.
    rb"connectionpool",
    *(
        rb"HTTP/%s%s %d" % one
        for one in product((rb"1\.0", rb"1\.1", b"2", rb"2\.0"), (b"", b'"', b'""', rb'\\"'), (3, 4, 5))
    ),
)
# JSON, CSV and HTML each write these characters in their own way.
_ESCAPED = {"/": r"\\*/"} | dict.fromkeys("'\"<>&`", r"(?:[\\\"'<>&`]{1,8}|&#?\w{2,4};)")
_TELLING_LENGTH = 8
_REQUEST = re.compile(REQUEST.pattern.encode())
_MARK = re.compile("|".join(REQUEST_MARKS).encode())
_TO_A_MODEL = re.compile(rb"POST \S*/models/\S+((?:/invoke|/infer|/generate|:predict) HTTP/.* 200)")
# Counting a few known requests is several times as fast as a pattern, and most logs hold no others.
_MOST_COUNTED_DIRECTLY = 4


class Skimmer:
    def __init__(self, digest: Digest, matcher: Matcher) -> None:
        self.lines = 0
        self._digest = digest
        self._tracebacks = self._samples = 0
        self._usual: dict[bytes, bytes] = {}
        self._unsampled = _SAMPLE_STEP_BYTES
        keywords = {word for signature in matcher.signatures for word in signature.keywords}
        keywords |= {*ERROR_WORDS, *DELAY_WORDS, *keywords_of_servers()}
        # A line with a longer one is found by its error word already.
        needed = [
            word for word in sorted(keywords) if not any(part in word for part in ERROR_WORDS if part != word)
        ]
        self._scanner = Scanner(
            "log-keywords", [*(b"(?i)" + _however_escaped(word) for word in needed), *_EXACT]
        )

    def hits(self, block: bytes) -> list[int]:
        """Where each keyword ends."""
        return sorted(end for _, end in self._scanner.search(block))

    def read(self, block: bytes, hits: Sequence[int]) -> None:
        """Takes in the next whole lines of the log."""
        first = self.lines + 1
        page = cache(lambda: Page(decode(block).split("\n"), first))
        position = index = 0
        if first == 1:
            position = _lines_on(block, 0, _OPENING_LINES)
            index = block.count(b"\n", 0, position)
            self._digest.read(page(), 0, index)
        for hit in (*hits, None):
            if hit is not None and hit <= position:
                continue
            position, index = self._through_traceback(block, page, position, index)
            if hit is not None and hit <= position:
                continue
            start = len(block) if hit is None else block.rfind(b"\n", 0, hit) + 1
            if start > position:
                self._take_requests(block, position, start, page, index)
                index += block.count(b"\n", position, start)
            if hit is not None:
                position = _lines_on(block, max(start, position), 1)
                self._take(block[start:position].rstrip(b"\n"), page, first, index)
                index += 1
        self.lines += index

    def _take(self, line: bytes, page: Callable[[], Page], first: int, index: int) -> None:
        if b"Traceback (" in line and len(line) < 200:
            self._tracebacks += 1
            if self._tracebacks > _MOST_TRACEBACKS:
                return
        text = decode(line)
        if not self._digest.count(text, lambda: lines_of(Record(text), first + index)):
            self._digest.examine(page(), index)

    def _through_traceback(
        self, block: bytes, page: Callable[[], Page], position: int, index: int
    ) -> tuple[int, int]:
        while self._digest.tracebacks.is_open and position < len(block):
            self._digest.examine(page(), index)
            position, index = _lines_on(block, position, 1), index + 1
        return position, index

    def _take_requests(
        self, block: bytes, start: int, end: int, page: Callable[[], Page], index: int
    ) -> None:
        """Lines are counted in bulk, unless they are in an application's own words or give their times."""
        access, in_bulk = self._digest.access, not self._digest.times.are_stated
        if in_bulk and (access.has_servers_lines or _REQUEST.search(block, start, end)):
            self._count_requests(block, start, end)
        while not (in_bulk and access.has_servers_lines) and (found := _MARK.search(block, start, end)):
            begin = block.rfind(b"\n", 0, found.start()) + 1
            index += block.count(b"\n", start, begin)
            start = _lines_on(block, begin, 1)
            if not (in_bulk and _REQUEST.search(block, begin, start)):
                self._take(block[begin:start].rstrip(b"\n"), page, self.lines + 1, index)
            index += 1

    def _count_requests(self, block: bytes, start: int, end: int) -> None:
        """Every request here succeeded, since one that failed is a hit."""
        if (at := block.find(b" HTTP/", start, end)) < 0:
            return
        counts = {one: count for mark, one in self._usual.items() if (count := block.count(mark, start, end))}
        if sum(counts.values()) != block.count(b" HTTP/", at, end):
            counts = Counter(_REQUEST.findall(block, start, end))
            usual = self._usual | {_mark(request): request for request in counts}
            self._usual = usual if len(usual) <= _MOST_COUNTED_DIRECTLY else {}
        if end - start > _SAMPLE_LINES * 200:
            last = block.rfind(b"\n", start, block.rfind(b" HTTP/", start, end)) + 1
            self._digest.note_time(decode(block[last : _lines_on(block, last, 1)]))
        for request, count in counts.items():
            self._digest.access.add(Request(request.decode("latin-1")), count=count)
        self._sample(block, at, end)

    def _sample(self, block: bytes, start: int, end: int) -> None:
        self._unsampled += end - start
        weight = 2 ** (self._samples // _SAMPLES_A_STEP)
        step = weight * _SAMPLE_STEP_BYTES
        while self._unsampled >= step and (at := block.find(b"ACCESS_LOG", start, end)) >= 0:
            begin = block.rfind(b"\n", 0, at) + 1
            start = min(_lines_on(block, begin, _SAMPLE_LINES), end)
            texts = decode(block[begin:start]).split("\n")
            self._digest.sample((line for text in texts for line in lines_of(Record(text), 0)), weight)
            start, self._unsampled, self._samples = start + step, self._unsampled - step, self._samples + 1
        self._unsampled = min(self._unsampled, step)


def _mark(request: bytes) -> bytes:
    """The part that the same request to any other model shares."""
    found = _TO_A_MODEL.fullmatch(request)
    return found[1] if found else request


def _however_escaped(keyword: str) -> bytes:
    """Plain text is found twice as fast as a pattern, so a long enough piece stands for the whole."""
    piece = max(re.split(f"[{''.join(_ESCAPED)}]", keyword), key=len)
    keyword = piece if len(piece) >= _TELLING_LENGTH else keyword
    return "".join(_ESCAPED.get(character) or re.escape(character) for character in keyword).encode()


def _lines_on(block: bytes, position: int, lines: int) -> int:
    for _ in range(lines):
        if not (position := block.find(b"\n", position) + 1):
            return len(block)
    return position
