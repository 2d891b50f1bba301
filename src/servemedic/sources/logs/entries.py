"""The lines that a log keeps: each kind once, redacted, with a count."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from datetime import datetime

from servemedic.model.logs import LogEntry
from servemedic.sources.logs.course import Course, Occurrences, Spot
from servemedic.sources.logs.prefixes import Line
from servemedic.sources.logs.repetition import kind_of
from servemedic.sources.redaction import redact, redact_entry

MOST_UNKNOWN_KINDS = 500
MOST_KINDS_OF_A_SIGNATURE = 10


@dataclass
class Tally:
    entry: LogEntry
    count: int
    first: datetime | None
    last: datetime | None
    seen: Occurrences

    def add(self, time: datetime | None, spot: Spot) -> None:
        self.count += 1
        self.seen.recent.append(spot)
        if time:
            self.first, self.last = min(self.first or time, time), max(self.last or time, time)


class Entries:
    def __init__(self) -> None:
        self._tallies: dict[Hashable, Tally] = {}
        self._kinds: Counter[str | None] = Counter()
        self._latest: dict[str, Tally] = {}
        self.dropped = 0

    def add(
        self, line: Line, spot: Spot, signature: str | None, raised: bool, entry: Callable[[], LogEntry]
    ) -> Tally | None:
        """`entry` is called only for a kind that is kept. None when there is no room for another."""
        key = (signature, kind_of(line.message.strip()))
        # Exceptions have room of their own, so that a flood of warnings cannot crowd one out.
        group = signature or ("" if raised else line.level and f" {line.level}")
        tally = self._tallies.get(key)
        if not tally and signature and self._kinds[group] >= MOST_KINDS_OF_A_SIGNATURE:
            tally = self._latest[signature]
        if tally:
            tally.add(line.time, spot)
            if raised and not tally.entry.traceback:
                tally.entry = entry()
        elif self._kinds[group] >= MOST_UNKNOWN_KINDS:
            self.dropped += 1
        else:
            self._kinds[group] += 1
            tally = self._tallies[key] = Tally(entry(), 1, line.time, line.time, Occurrences(spot))
            if signature:
                self._latest[signature] = tally
        return tally

    def kept(self, course: Course) -> tuple[LogEntry, ...]:
        tallies = sorted(self._tallies.values(), key=lambda tally: tally.entry.line_number)
        return tuple(_redacted(one, course) for one in tallies)


def _redacted(tally: Tally, course: Course) -> LogEntry:
    entry = tally.entry
    traceback = entry.traceback and replace(
        entry.traceback,
        frames=tuple(replace(frame, path=redact(frame.path)) for frame in entry.traceback.frames),
    )
    return replace(
        redact_entry(entry),
        count=tally.count,
        first_time=tally.first,
        last_time=tally.last,
        traceback=traceback,
        recurrence=course.recurrence(tally.seen),
    )
