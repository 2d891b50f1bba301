"""Turns a log's lines into a `Log`, in bounded memory. Each kind of line is examined once, and then
counted."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import islice
from typing import Literal
from weakref import WeakKeyDictionary

from servemedic.catalog.matcher import Matcher
from servemedic.catalog.outlines import words_in
from servemedic.catalog.wording import TELLS_WHY_IT_FAILED, is_suspect, tells_of_delay
from servemedic.model.logs import Log, PhaseName
from servemedic.sources.logs.access import AccessTotals
from servemedic.sources.logs.banner import note_settings, server_of
from servemedic.sources.logs.course import Course
from servemedic.sources.logs.entries import Entries, Tally
from servemedic.sources.logs.pages import CONTINUATION_LINES, Excerpt, Page, continuation_of
from servemedic.sources.logs.prefixes import Line
from servemedic.sources.logs.records import Record, lines_of
from servemedic.sources.logs.request_lines import could_report_a_request, request_in
from servemedic.sources.logs.statistics import Statistics
from servemedic.sources.logs.timings import RequestTimes, StreamLoads
from servemedic.sources.logs.tracebacks import Tracebacks, has_a_mark

# Enough to reach from an exception back to the user's frame in a deep stack.
_DEEPEST_TRACEBACK = 400
# In a paste, a terminal may have cut a keyword in two.
_PASTED_LINES = 300
_FLOOD_LINES = 50
_MOST_TEMPLATES = 200_000
# Times, addresses and ids vary between copies of a line; a short number may be a status or a code.
_VARYING = re.compile(r"[0-9][0-9a-f.:,/T-]{3,}")
_OF_A_CODE = frozenset(
    ("code", "status", "signal", "err", "exce", "xid", "exit", "http", "fail", "level", "sm_")
)
_NUMBER = re.compile(r"[0-9](?:[0-9a-f.:,/T-]{3,}|[0-9]*)")
_NEEDS_READING = re.compile(r'[\\&\x1b]|File "|Traceback| HTTP/')
# The lines that a catalogue has no use for, and whether each has a time or level. Many logs share them.
_ROUTINE: WeakKeyDictionary[Matcher, dict[str, bool]] = WeakKeyDictionary()


class Digest:
    def __init__(self, source: str, matcher: Matcher) -> None:
        self.source = source
        self.course = Course()
        self.access = AccessTotals(self.course)
        self.tracebacks = Tracebacks()
        self._statistics = Statistics()
        self.times = RequestTimes(self._statistics)
        self._streams = StreamLoads()
        self._matcher = matcher
        self._entries = Entries()
        self._settings: dict[str, str] = {}
        self._structured = False
        self._routine = _ROUTINE.setdefault(matcher, {})
        self._repeats: dict[str, Tally] = {}
        self._successes: set[str] = set()
        self._flood = ""
        # The numbers of the last record that the tracebacks have seen, and of the last that was examined.
        self._followed = self._examined = 0

    def read(self, page: Page, start: int, stop: int) -> None:
        if page.first_number + start == 1:
            opening = (page.text(index)[:2000] for index in range(min(len(page.records), 2 * _PASTED_LINES)))
            self._settings |= {"server": server} if (server := server_of(opening)) else {}
        for first in range(start, stop, _FLOOD_LINES):
            run = range(first, min(first + _FLOOD_LINES, stop))
            if (
                self._flood
                and not self.tracebacks.is_open
                and self._is_more_of_the_flood([*map(page.text, run)])
            ):
                self._entries.dropped += len(run)
                continue
            for index in run:
                if self.tracebacks.is_open or not self.count(page.records[index], partial(page.lines, index)):
                    self.examine(page, index)

    def count(self, record: Record | str, parsed: Callable[[], list[Line]]) -> bool:
        """Takes a record that needs no context. False if it has to be examined."""
        text = record if isinstance(record, str) else record.text
        template = _template(text)
        if (stamped := self._routine.get(template)) is not None:
            self._structured |= stamped or not isinstance(record, str)
            return True
        tally = self._repeats.get(template)
        served = template in self._successes
        is_request = " HTTP/" in text or could_report_a_request(text)
        if not (tally or served or is_request or self._statistics.could_take(text)):
            return False
        lines = parsed()
        if len(lines) != 1 or (is_request and not tally and _says_more(lines[0])):
            return False
        self._note_time(line := lines[0])
        if tally:
            tally.add(line.time, self.course.spot(line))
            if is_request:
                self._take_figures(line)
        return bool(tally) or self._take_figures(line) or (served and bool(self._follow(line)))

    def _is_more_of_the_flood(self, texts: list[str]) -> bool:
        """They all begin like a line that there was no room for, and hold nothing known."""
        alike = (one.startswith(self._flood) and one not in self._repeats for one in map(_template, texts))
        whole = "\n".join(texts)
        return all(alike) and not (_NEEDS_READING.search(whole) or self._matcher.candidates(whole))

    def examine(self, page: Page, index: int) -> None:
        self._catch_up(page, index)
        lines, was_open = page.lines(index), self.tracebacks.is_open
        kinds = [self._take(page, index, position) for position in range(len(lines))]
        self._followed = page.first_number + index
        if was_open or self.tracebacks.is_open or len(kinds) != 1:
            return
        template = _template(page.text(index))
        if kinds[0] == "routine" and len(self._routine) < _MOST_TEMPLATES:
            self._routine[template] = lines[0].stamped
        elif kinds[0] == "served" and len(self._successes) < _MOST_TEMPLATES:
            self._successes.add(template)
        elif isinstance(kinds[0], Tally) and len(self._repeats) < _MOST_TEMPLATES:
            self._repeats[template] = kinds[0]

    def note_time(self, text: str) -> None:
        for line in lines_of(Record(text), 0):
            self._note_time(line)

    def sample(self, lines: Iterable[Line], weight: int) -> None:
        """Takes only the timings from a run of consecutive lines."""
        self._statistics.is_sampled = True
        self.times.forget()
        self.times.weight = weight
        for line in lines:
            self.times.take(line, (request := request_in(line.text)) and request.text)
        self.times.weight = 1
        self.times.forget()

    def finish(self, lines: int, target: str | None = None) -> Log:
        for line, traceback in self.tracebacks.unfinished():
            self._keep(Excerpt(line, None, traceback), known=True)
        requests = self.access.totals()
        return Log(
            source=self.source,
            lines=lines,
            structured=self._structured or bool(requests),
            entries=self._entries.kept(self.course),
            entries_dropped=self._entries.dropped,
            requests=requests,
            last_health_status=self.access.last_health_status,
            settings=self._settings,
            target=target,
            timings=self.times.timings(),
            requests_by_stream=self._streams.counts(),
            served_otherwise=self.course.served_otherwise,
            last_served=self.course.last_served,
            polls_since_served=self.access.polls_since_served,
            phases=self.course.marks,
            series=tuple(self._statistics.series(self.source)),
        )

    def _catch_up(self, page: Page, index: int) -> None:
        """Shows the tracebacks the lines that were skipped, if a traceback is among them."""
        skipped = range(max(self._followed + 1 - page.first_number, index - _DEEPEST_TRACEBACK, 0), index)
        begun = (at for at in skipped if has_a_mark(page.text(at)))
        for at in range(next(begun, index), index):
            for line in page.lines(at):
                self.tracebacks.follow(line)

    def _note_time(self, line: Line) -> None:
        self._structured |= line.stamped or line.time is not None
        self.course.seconds = line.seconds or self.course.seconds
        self.course.time = line.time or self.course.time

    def _follow(self, line: Line) -> PhaseName | None:
        if (phase := self.course.follow(line)) == "served":
            self.times.take_stated(line)
        return phase

    def _take_figures(self, line: Line) -> bool:
        """True for a line that only counts or times something."""
        measured = self._statistics.take(line, self.course.seconds)
        if request := request_in(line.text):
            self.access.add(request, line)
            self._streams.take(line, request.text)
        elif measured:
            self.course.follow(line)
        timed = self.times.take(line, request and request.text)
        return timed or measured or bool(request and not _says_more(line))

    def _take(self, page: Page, index: int, position: int) -> Tally | Literal["routine", "served"] | None:
        line = page.lines(index)[position]
        self._note_time(line)
        if self._take_figures(line) or (ended := self.tracebacks.follow(line)) is True:
            return None
        if (phase := self._follow(line)) == "served":
            return phase
        if phase == "starting":
            self._statistics.note_start(self.course.seconds)
        noted = note_settings(line.message, self._settings) or phase
        if noted and "server" not in self._settings and (server := server_of([line.text])):
            self._settings["server"] = server
        words = line.text
        if line.number <= _PASTED_LINES:
            words += "".join(continuation_of(line, islice(page.around(index, position, 1), 1)))
        # A line without a stamp may be any part of a wrapped message.
        known = (
            bool(self._matcher.candidates(words))
            if line.stamped and words == line.text
            else self._matcher.has_keyword(words)
        )
        suspect = bool(ended) or is_suspect(line.message, line.level) or tells_of_delay(line.message)
        if not (known or suspect):
            return None if noted else "routine"
        if known and not line.stamped:
            self._take_beginning(page, index, position)
        self._examined = line.number
        tally = self._keep(Excerpt(line, (page, index, position), ended or None), known, suspect)
        # It may come again with a traceback, or as part of a longer message.
        settled = tally and (tally.count > 2 or (tally.entry.traceback and line.number > _PASTED_LINES))
        return tally if settled and not noted else None

    def _take_beginning(self, page: Page, index: int, position: int) -> None:
        """A wrapped message may begin in a line that holds none of its keywords."""
        for at in range(
            max(index - CONTINUATION_LINES, self._examined + 1 - page.first_number, 0), index + 1
        ):
            for place, line in enumerate(page.lines(at)[:position] if at == index else page.lines(at)):
                plain = not (self._matcher.has_keyword(line.text) or is_suspect(line.message, line.level))
                if plain and line.number > self._examined and not self.tracebacks.is_open:
                    self._keep(Excerpt(line, (page, at, place)), known=True, suspect=False)

    def _keep(self, excerpt: Excerpt, known: bool, suspect: bool = True) -> Tally | None:
        line, raised, entry = excerpt.line, bool(excerpt.traceback), partial(excerpt.entry, self.source)
        wrapped = known or (suspect and not self._entries.dropped)
        may_match = wrapped and self._matcher.candidates("".join([line.text, *excerpt.continuation()]))
        match = self._matcher.best(entry()) if may_match else None
        if not (match or suspect):
            return None
        tally = self._entries.add(
            line, self.course.spot(line), match.signature.id if match else None, raised, entry
        )
        if not (tally or raised) and line.level:
            first_word = line.message.partition(" ")[0]
            self._flood = "".join(_template(line.text).partition(first_word)[:2]) if first_word else ""
        return tally


def _says_more(line: Line) -> bool:
    """A failed request's line may hold its error too, and a stream may break after its 200."""
    if not (request := request_in(line.text)):
        return False
    if request.text[-3] not in "45":
        return request.is_free and line.level == "error" and is_suspect(line.message, None)
    return bool(TELLS_WHY_IT_FAILED.search(line.text)) or (request.is_free and is_suspect(line.message, None))


# A line that cannot be counted is asked about again, once it has been examined.
@lru_cache(maxsize=1)
def _template(text: str) -> str:
    return (_VARYING if words_in(text, _OF_A_CODE) else _NUMBER).sub("", text)
