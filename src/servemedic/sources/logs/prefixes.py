"""Splits a line into what loggers put in front (time, level, process) and the message."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from servemedic.model.logs import Level
from servemedic.sources.timestamps import parse_time

_LEVELS: dict[str, Level] = {
    "T": "debug", "D": "debug", "I": "info", "N": "info", "W": "warning",
    "E": "error", "C": "error", "F": "error", "S": "error", "A": "error",
}  # fmt: skip
# pino's scale is one step above Python's. 40, where they disagree on an error, is read as Python's.
_NUMBERED_LEVELS: dict[str, Level] = {
    "10": "debug", "20": "info", "30": "info", "40": "error", "50": "error", "60": "error",
}  # fmt: skip
_LEVEL = r"TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|CRIT(?:ICAL)?|FATAL|SEVERE|EMERG|ALERT"
_DATE_TIME = r"\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d| UTC)?"
_MONTH_DAY_TIME = (
    r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
    r" [ \d]?\d,? \d?\d:\d\d:\d\d(?:\.\d+)?(?: ?[apAP][mM]\b)?"
)
_LOGFMT = re.compile(
    rf"(?:(?:time|ts|t)=\"?(?P<time>[^\s\"]+)\"? )?(?:\w+=\S+ ){{0,3}}"
    rf"(?:level|lvl)=\"?(?P<level>(?i:{_LEVEL}))\b"
)
# A `channel` names the process that wrote the line, so that interleaved tracebacks can be told apart.
_PREFIX = re.compile(
    r"\s*(?:"
    + "|".join(
        (
            rf"\[?(?P<time>{_DATE_TIME})(?: [A-Z]{{2}}\d+)*\]?[:,]?",
            r"\[GIN\] (?P<gin>\d{4}/\d\d/\d\d - \d\d:\d\d:\d\d)",
            r"(?P<epoch>1\d{12})(?:,\"?|(?=\s))",
            r"(?P<stream>[\w-]+/(?:[\w-]+/)?i-[\da-f]{8,17}\S*)",
            rf"\[ ?(?P<level>(?i:{_LEVEL})) *\]:?",
            rf"(?P<bare_level>{_LEVEL}|Warning(?=:))(?::[\w.-]+:(?!:)|:|(?= ))",
            r"(?P<letter>[IWEF])\d{4} [\d:.]+ +\d+ \S+\]",
            r"(?:\d+\.\d\d\.\d{3}\.\d{3}|(?<=\d:)) (?P<mark>[DIWE])(?= )",
            r"(?P<thread>W-\S+|(?:pool|epoll|nio|KQueue|main|Thread)\S*) (?:[\w.$]+\.\w+|[A-Z_]+) -(?= |$)",
            r"(?:\w+ (?:- )?)?(?P<worker>W-\S+-std(?:out|err)):",
            r"\((?P<process>[\w ]{1,40} pid=\d+[^)]{0,40})\)",
            r"\[(?P<rank>rank\d+|1,\d+)\](?:<std(?:out|err)>)?:",
            r"(?P<service>[a-z\d][\w.-]*[-_]\w+) +\|(?= |$)",
            r"\[(?P<pod>pod/[\w./-]+)\]",
            rf"(?P<yearless>{_MONTH_DAY_TIME})",
            r"(?<=\d )[\w.-]+ (?P<unit>[\w.-]+\[\d+\]):",
            # The name of a logger or thread, in front of the level.
            rf"(?:[\w.-]+ +[-|]|\[[\w .:/-]{{1,60}}\]|(?<=\d )[a-z_][\w.]*)(?= +\[?(?:{_LEVEL})[\] :])",
            r"\[?(?P<clock>\d\d-\d\d \d\d:\d\d:\d\d)(?:\.\d+)?\]?|\[?\d\d:\d\d:\d\d(?:[.,]\d+)?\]?(?= )",
            r"\[[\w./-]+:\d+\]|[\w./-]+\.(?:py|cc):\d+\]|\[\d+(?:\.\d+s)?\]|\[sagemaker logs\]:|EVENTS(?= )",
            r"(?:stdout|stderr) [FP|](?= |$)|[|>+](?= |$)|(?<=\S )-(?= )",
        )
    )
    + r") ?"
)
_CHANNELS = ("thread", "worker", "process", "rank", "service", "pod", "unit")
_MOST_PREFIXES = 12


@dataclass(slots=True)
class Line:
    text: str
    # What follows the prefixes, with its indentation.
    message: str
    number: int
    time: datetime | None = None
    level: Level | None = None
    stream: str | None = None
    channel: str = ""
    # False when the line has no time or level of its own, so it may continue the one before.
    stamped: bool = False
    # A month, day and time with no year.
    clock: str | None = None

    @property
    def seconds(self) -> float | None:
        """Since 1970. Without a year, it is the last such day that has begun."""
        if self.time or not self.clock:
            return self.time.timestamp() if self.time else None
        tomorrow = datetime.now(UTC) + timedelta(days=1)
        time = parse_time(f"{tomorrow.year - (self.clock > f'{tomorrow:%m-%d %X}')}-{self.clock}")
        return time.timestamp() if time else None


def level_named(name: str) -> Level | None:
    return _NUMBERED_LEVELS.get(name) or _LEVELS.get(name[:1].upper())


def parse_line(text: str, number: int) -> Line:
    line, position = Line(text, text, number), 0
    for _ in range(_MOST_PREFIXES):
        if not (found := _PREFIX.match(text, position)):
            break
        position = found.end()
        if not (part := found.lastgroup):
            continue
        if part in _CHANNELS:
            line.channel += found[part]
        elif part == "stream":
            line.stream = found[part]
        elif part == "yearless":
            line.stamped = True
        elif part == "clock":
            line.clock = found[part]
        elif part in ("time", "epoch", "gin"):
            line.time, line.stamped = line.time or parse_time(found[part].replace(" - ", " ")), True
        else:
            # A server relays its workers' output at its own level; the inner one is the true one.
            line.level, line.stamped = level_named(found[part]), True
    line.message = text[position:]
    if "l=" in text and (pairs := _LOGFMT.match(line.message)):
        line.time = line.time or parse_time(pairs["time"])
        line.level, line.stamped = level_named(pairs["level"]), True
    return line
