"""Finds the request that a line reports, in whichever form its server or proxy writes one."""

import re
from functools import lru_cache
from typing import NamedTuple

from servemedic.catalog.server import servers
from servemedic.catalog.wording import is_outgoing
from servemedic.sources.logs.patterns import LinePatterns

REQUEST = re.compile(r"(?:GET|POST|PUT|DELETE|HEAD) /[^ ]* HTTP/[\d.]+\\?\"{0,2} [1-5]\d\d\b")
_METHODS = ("POST", "GET", "PUT")
# One of these is in every line that reports a request in its own words.
REQUEST_MARKS = (*_METHODS, "route=/", "path=/", "endpoint=/")
NO_METHOD = "-"
_OF_SERVERS = LinePatterns(lambda: [(None, one.access) for one in servers().values() if one.access])
_METHOD = rf"\b(?P<method>{'|'.join(_METHODS)})"
_PATH = r"""(?:https?://[^/\s"']{1,200})?(?P<path>/[^\s"',;\\]{0,500})"""
_STATUS = r"(?P<status>[1-5]\d\d)\b(?![.,:]\d| ?(?:ms|s|bytes|tokens|times|requests)\b)"
_IS = r"""\\?["']?[=:] ?\\?["']?"""
_STATUS_FIELD = rf"(?i:(?<!upstream.)(?<!backend.)status(?:[_ ]?code)?|response_?code)(?:{_IS}| ){_STATUS}"
_PATH_FIELD = rf"(?i:path|ur[il]|route|endpoint|target){_IS}{_PATH}"
_PROTOCOL = r"(?: (?:HTTP/?)?[12](?:\.[01])?| HTTP)?"
# Each form's parts may come in any order. They are compiled when a line could hold one.
_FREE_FORMS = (
    (rf"""{_METHOD} {_PATH}{_PROTOCOL}["']?(?: (?:->|=>|[-|→]))? {_STATUS}""",),
    (rf"(?i:method){_IS}{_METHOD}\b", _PATH_FIELD, _STATUS_FIELD),
    (rf"{_METHOD} {_PATH}", _STATUS_FIELD),
    # Tornado, an Application Load Balancer and Cloud Run put the status first.
    (rf'(?<![^ ]){_STATUS} (?:(?:\d{{3}}|-) \d+ \d+ ")?{_METHOD} {_PATH}',),
    (rf"{_METHOD} {_STATUS} {_PATH}",),
    (rf"\b(?:route|path|endpoint)={_PATH}", _STATUS_FIELD),
)
_LONGEST_LINE = 4000
_DECLARED = re.compile(r"(?i)\b(?:regist(?:ered|ering)|mapped|add(?:ed|ing)) (?:route|endpoint)")
_FIGURE = r"(?P<figure>(?:\d{1,3}(?:,\d{3}){1,2}|\d{1,9})(?:\.\d+)?)"
# Each is tried only on a line that holds its mark.
_DURATIONS = (
    ("s", rf"(?<![\w./-])(?:(?P<minutes>\d{{1,3}})m)?{_FIGURE} ?(?P<unit>ms|s|sec|seconds)\b"),
    ("_", rf"(?i:duration|latency|elapsed|took|time)_(?P<unit>ms|s|sec|seconds){_IS}{_FIGURE}"),
    # nginx gives seconds. Envoy gives milliseconds, after the flags and the two sizes.
    ("request_time", rf"\brequest_time{_IS}{_FIGURE}(?P<unit>)"),
    ('" ', rf'''" \d{{3}} [A-Z,-]+ (?:\S+ \S+ "[^"]*" )?\d+ \d+ {_FIGURE} (?:\d+|-) "'''),
)


class Request(NamedTuple):
    # As the common form has it: the method, the path, the protocol and the status.
    text: str
    # An application's own line, which may say more, and may double its server's.
    is_free: bool = False


# One line is asked about several times in a row.
@lru_cache(maxsize=1)
def request_in(text: str) -> Request | None:
    if " HTTP/" in text and (found := REQUEST.search(text)):
        return None if is_outgoing(text) else Request(found[0])
    for _, pattern in _OF_SERVERS.near(text):
        if found := re.search(pattern, text):
            return Request(_common(found.groupdict()))
    return Request(request, is_free=True) if (request := free_request_in(text)) else None


def free_request_in(text: str) -> str | None:
    if (
        not could_report_a_request(text)
        or len(text) > _LONGEST_LINE
        or is_outgoing(text)
        or _DECLARED.search(text)
    ):
        return None
    for form in _FREE_FORMS:
        parts: dict[str, str] = {}
        for pattern in form:
            if not (found := re.search(pattern, text)):
                break
            parts |= found.groupdict()
        else:
            return _common(parts)
    return None


def duration_in(text: str) -> float | None:
    """In seconds, from a line that reports one request. An answer's time follows its length."""
    if "_tokens" in text and re.search("(?:completion|output|generated)_tokens", text):
        return None
    for mark, pattern in _DURATIONS:
        if mark in text and (found := re.search(pattern, text)):
            parts = found.groupdict()
            seconds = float(parts["figure"].replace(",", "")) / (
                1000 if parts.get("unit", "ms") == "ms" else 1
            )
            return 60 * int(parts.get("minutes") or 0) + seconds
    return None


def could_report_a_request(text: str) -> bool:
    return any(map(text.__contains__, REQUEST_MARKS))


def _common(parts: dict[str, str]) -> str:
    return f"{parts.get('method', NO_METHOD)} {parts['path'].replace(' ', '')} HTTP {parts['status']}"
