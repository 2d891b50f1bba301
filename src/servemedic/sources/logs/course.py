"""Follows a log's processes through starting, ready, serving and stopped, and counts what succeeded."""

import re
from collections import Counter, deque
from datetime import datetime
from typing import NamedTuple

from servemedic.catalog.server import servers
from servemedic.catalog.wording import SERVED, is_suspect
from servemedic.model.logs import PhaseMark, PhaseName, Recurrence
from servemedic.sources.logs.patterns import LinePatterns
from servemedic.sources.logs.prefixes import Line

# Enough to tell a burst from a trickle.
_RECENT = 20
_MOST_MARKS = 400
_FAILING = re.compile(r"(?i:status|code)\W{0,3}[45]\d\d\b")
_INTERRUPT = re.compile(r"KeyboardInterrupt\b")


class Spot(NamedTuple):
    line: int
    served: int
    stream: str | None
    served_in_stream: int
    seconds: float | None


class Course:
    def __init__(self) -> None:
        self.served = self.served_otherwise = 0
        # An access log counts the same requests as the server's other lines, and knows which of them failed.
        self.has_access_log = False
        self.seconds: float | None = None
        self.time: datetime | None = None
        self.last_served: datetime | None = None
        self._served_at: float | None = None
        self._by_stream: Counter[str | None] = Counter()
        self._marks: deque[PhaseMark] = deque(maxlen=_MOST_MARKS)

    @property
    def marks(self) -> tuple[PhaseMark, ...]:
        return tuple(self._marks)

    def serve(self, stream: str | None = None, count: int = 1) -> None:
        self.served += count
        self._by_stream[stream] += count
        self._served_at, self.last_served = self.seconds, self.time

    def follow(self, line: Line) -> PhaseName | None:
        found = (phase for phase, pattern in _PHASES.near(line.text) if re.search(pattern, line.text))
        is_stopped = "^C" in line.message or _INTERRUPT.match(line.message)
        phase: PhaseName | None = "stopping" if is_stopped else next(found, None)
        if phase == "served" and (is_suspect(line.message, line.level) or _FAILING.search(line.message)):
            return None
        if phase == "served":
            if not self.has_access_log:
                self.served_otherwise += 1
                self.serve(line.stream)
        elif phase and not (phase == "loaded" and self._marks and self._marks[-1].phase == phase):
            self._marks.append(PhaseMark(phase, line.number, self.served, line.stream))
        return phase

    def spot(self, line: Line) -> Spot:
        return Spot(line.number, self.served, line.stream, self._served_in(line.stream), self.seconds)

    def _served_in(self, stream: str | None) -> int:
        """Successes that were counted in bulk have no stream, and may be any one's."""
        return self._by_stream[None] + self._by_stream[stream] if stream else self.served

    def recurrence(self, seen: "Occurrences") -> Recurrence:
        last = seen.recent[-1]
        return Recurrence(
            last_line=last.line,
            served_before=seen.served_before,
            served_since=tuple(self.served - spot.served for spot in seen.recent),
            served_in_stream=self._served_in(last.stream) - last.served_in_stream,
            quiet_s=self._served_at - last.seconds if self._served_at and last.seconds else None,
        )


class Occurrences:
    def __init__(self, first: Spot) -> None:
        self.served_before = first.served
        self.recent = deque([first], maxlen=_RECENT)


def _phases() -> list[tuple[PhaseName, str]]:
    return [*(one for server in servers().values() for one in server.phases.items()), ("served", SERVED)]


_PHASES = LinePatterns(_phases)
