"""Streams log text of any dialect into a `Log`."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice, pairwise

from servemedic.catalog.matcher import Matcher
from servemedic.model.logs import Log
from servemedic.sources.decoding import decode
from servemedic.sources.logs.digest import Digest
from servemedic.sources.logs.pages import CONTEXT_LINES, Page
from servemedic.sources.logs.records import Record
from servemedic.sources.logs.repetition import SAMPLE_LENGTH, is_repetitive

__all__ = ["Record", "read_blocks", "read_records", "read_text"]

_PAGE_RECORDS = 5000


def read_records(
    records: Iterable[Record | str], source: str, matcher: Matcher, target: str | None = None
) -> Log:
    digest, stream = Digest(source, matcher), iter(records)
    window: list[Record | str] = []
    first, start = 1, 0
    while True:
        batch = list(islice(stream, _PAGE_RECORDS))
        window += batch
        stop = len(window) - (CONTEXT_LINES if len(batch) == _PAGE_RECORDS else 0)
        digest.read(Page(window, first), start, stop)
        if len(batch) < _PAGE_RECORDS:
            return digest.finish(first + stop - 1, target)
        window, first, start = window[stop - CONTEXT_LINES :], first + stop - CONTEXT_LINES, CONTEXT_LINES


def read_text(text: str, source: str, matcher: Matcher, target: str | None = None) -> Log:
    log = read_records(text.rstrip().split("\n"), source, matcher, target)
    return replace(log, structured=True) if not log.structured and is_repetitive(text) else log


def read_blocks(blocks: Iterable[bytes], source: str, matcher: Matcher) -> Log:
    """Read a log that is too large to parse line by line. Each block ends at a line's end."""
    from concurrent.futures import ThreadPoolExecutor

    from servemedic.sources.logs.skimming import Skimmer

    digest = Digest(source, matcher)
    skimmer = Skimmer(digest, matcher)
    repetitive = False
    # The search releases the interpreter's lock, so one block is searched while the one before is read.
    with ThreadPoolExecutor(1) as searcher:
        searched = ((block, searcher.submit(skimmer.hits, block)) for block in chain(blocks, [b""]))
        for (block, hits), _ in pairwise(searched):
            repetitive = repetitive or (not skimmer.lines and is_repetitive(decode(block[:SAMPLE_LENGTH])))
            skimmer.read(block, hits.result())
    log = digest.finish(skimmer.lines)
    return replace(log, structured=log.structured or repetitive)
