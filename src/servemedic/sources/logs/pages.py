"""Consecutive records of a log, and one line among its neighbours."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from servemedic.catalog.wording import EXCEPTION_LINE
from servemedic.model.logs import LogEntry, Traceback
from servemedic.sources.logs.prefixes import Line
from servemedic.sources.logs.records import Record, lines_of

CONTEXT_LINES = 10
CONTINUATION_LINES = 6
_CONTINUATION_CHARACTERS = 1500


class Page:
    """Each record is parsed when it is first needed."""

    def __init__(self, records: Sequence[Record | str], first_number: int) -> None:
        self.records, self.first_number = records, first_number
        self._parsed: dict[int, list[Line]] = {}

    def text(self, index: int) -> str:
        return record if isinstance(record := self.records[index], str) else record.text

    def lines(self, index: int) -> list[Line]:
        if index not in self._parsed:
            record = self.records[index]
            number = self.first_number + index
            self._parsed[index] = lines_of(Record(record) if isinstance(record, str) else record, number)
        return self._parsed[index]

    def around(self, index: int, position: int, step: int) -> Iterator[Line]:
        """The lines after one, or with a `step` of -1 those before it, nearest first."""
        own = self.lines(index)
        yield from own[position + 1 :] if step > 0 else reversed(own[:position])
        for other in range(index + step, len(self.records) if step > 0 else -1, step):
            yield from self.lines(other)[::step]


class Excerpt:
    """A line that may be kept. Most are not, so its neighbours are parsed only when asked for."""

    def __init__(
        self, line: Line, place: tuple[Page, int, int] | None, traceback: Traceback | None = None
    ) -> None:
        self.line, self.traceback, self._place = line, traceback, place

    def continuation(self) -> tuple[str, ...]:
        return tuple(continuation_of(self.line, self._neighbours(1, CONTINUATION_LINES)))

    def entry(self, source: str) -> LogEntry:
        line = self.line
        return LogEntry(
            text=line.text.strip(),
            message=line.message.strip(),
            source=source,
            line_number=line.number,
            stream=line.stream,
            level=line.level,
            first_time=line.time,
            last_time=line.time,
            continuation=self.continuation(),
            before=tuple([other.text for other in self._neighbours(-1, CONTEXT_LINES)][::-1]),
            after=tuple([other.text for other in self._neighbours(1, CONTEXT_LINES)]),
            traceback=self.traceback,
        )

    def _neighbours(self, step: int, count: int) -> Iterable[Line]:
        if not self._place:
            return ()
        page, index, position = self._place
        return islice(page.around(index, position, step), count)


def continuation_of(line: Line, later: Iterable[Line]) -> Iterator[str]:
    """The following lines that may be the rest of this one."""
    room = _CONTINUATION_CHARACTERS
    for other in later:
        if room < 0 or other.stamped or other.channel not in ("", line.channel):
            return
        message = other.message.strip()
        if message.startswith(("Traceback (", 'File "', "$ ")) or EXCEPTION_LINE.match(message):
            return
        room -= len(message)
        yield message
