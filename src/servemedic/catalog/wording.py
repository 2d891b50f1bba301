"""How an error looks when no signature knows it."""

import re

from servemedic.catalog.outlines import words_in
from servemedic.model.logs import Level

EXCEPTION_LINE = re.compile(
    r"(?:Caused by: )?(?<![\w.$])"
    r"(?P<type>(?:[\w$]+\.){0,12}(?:[A-Z]\w{0,60})?(?:Error|Exception|Interrupt|SystemExit))"
    r"(?:: ?(?P<detail>.*)|$)"
)
# Lower case, so that a large log can be scanned for them as plain text.
ERROR_WORDS = (
    "error", "exception", "traceback", "fail", "fatal", "panic", "critical", "[crit]", "[emerg]", "severe",
    "killed", "abort", "crash", "segmentation fault", "core dumped", "denied", "refused", "timed out",
    "unable to", "cannot", "could not", "not found", "no such", "invalid", "unhealthy", "out of memory",
)  # fmt: skip

# Not errors, but what a server prints when something that it calls is in trouble.
DELAY_WORDS = ("retry", "retries", "throttl", "rate limit", "backoff", "backing off", "timeout")
_ERROR_STARTS, _DELAY_STARTS = frozenset(ERROR_WORDS), frozenset((*DELAY_WORDS, "timed out"))
_NOTHING_COUNTED = (
    r"[\"']?: {0,40}(?:0(?:\.0+)?(?![\w.])|null|none|false|\[\]|\{\}|\"\"|'')"
    r"|(?: (?:count|rate|requests|total))?[ :=|]{1,40}0(?:\.0+)?%?(?: *[,|]|$)"
)
_DELAY = re.compile(
    rf"(?<![\w-])(?:{'|'.join(DELAY_WORDS)})(?!\w*['\"]?(?:=|: ?\d|[_-]))|timed out", re.IGNORECASE
)
_A_CALL = re.compile(
    r"retr[yi]|throttl|back(?:ing )?off|calling|fetch|quer(?:y|ies)|look-?up|host|https?://|connect|redis|sql|database|feature|service",
    re.IGNORECASE,
)
# What a program without an access log writes when it has answered.
SERVED = (
    r"(?i:processed request|completed request|request processed|request completed|request succeeded"
    r"|prediction took|prediction completed|inference took|inference completed)"
)
# In an access line: Envoy's flags after the status, or a round time such as a caller allows Ollama.
TELLS_WHY_IT_FAILED = re.compile(
    r'" [45]\d\d [A-Z]{2,4}(?:,[A-Z]{2,4})* \S+ |\| 500 \| +(?:\d+m0s|[1-6]0\.0\d*s) '
    r"|response_flags\W{1,5}[A-Z]{2}|response_code_details\W{1,5}(?!via_upstream)[a-z]"
)
_FAILED_REQUEST = re.compile(
    r"(?i)\b(?:prediction|inference|generation|completion|request)(?: \S{1,40})? (?:has )?failed"
    r"|\berror (?:during|in|while) (?:\w+ )?(?:predict|inference|generat|process\w* (?:the )?request)"
    r"|\b(?:prediction|inference|generation) error\b|\bstream (?:was )?(?:aborted|failed)"
    r"|__CALL__ ERROR| CALL \S+ ERROR"
)
_FAILS = frozenset(("fail", "error", "abort"))
_TRIES_AGAIN = re.compile(r"(?i)retr[yi]|fall(?:ing)? ?back")
_GAVE_UP = re.compile(r"(?i)\b(?:no more|not|after \d+|max(?:imum)?) retr|retries exhausted|giving up")
_OUTGOING_WORDS = ("://", "utbound", "utgoing")
# urllib3's line, httpx's, and an application's own. Istio names its clusters `outbound|80||…`.
_OUTGOING = re.compile(
    r'://[\w.-]{1,200}:\d{1,5} \\?"[A-Z]{3,6} /|HTTP Request: [A-Z]{3,6} http'
    r"|(?<![\w/.?&-])[Oo]ut(?:bound|going)(?![\w|/=-])"
)
_A_SETTING = r" (?:log|logs|log file|handler|threshold|level)[:=]"
_ERROR_WORD = re.compile(
    r"(?<![\w/.=-])(?<!\b0 )(?<!\bno )(?<!\bwithout )"
    rf"(?:{'|'.join(map(re.escape, ERROR_WORDS))})(?:s|ed|ure|ing|ked)?"
    rf"(?![\w/=-]|\.\w|{_NOTHING_COUNTED}|{_A_SETTING})",
    re.IGNORECASE,
)


def is_suspect(message: str, level: Level | None) -> bool:
    """Worth keeping, since a later catalogue may know it."""
    return (
        level in ("error", "warning")
        or _holds(message, _ERROR_WORD, _ERROR_STARTS)
        or bool(names_exception(message))
    )


def tells_of_delay(message: str) -> bool:
    return _holds(message, _DELAY, _DELAY_STARTS)


def _holds(message: str, pattern: re.Pattern[str], starts: frozenset[str]) -> bool:
    """A search that ignores case is slow, so it begins at the first word that may match."""
    if not (words := words_in(message, starts)):
        return False
    return bool(pattern.search(message, min(map(message.lower().find, words)) if message.isascii() else 0))


def tells_of_a_slow_call(message: str) -> bool:
    """A server's own timeout is an effect of slowness, and names nothing that it called."""
    return tells_of_delay(message) and bool(_A_CALL.search(message))


def tells_of_a_failed_request(message: str) -> bool:
    """An application may catch the error, log it at any level, and answer 200 all the same."""
    return bool(words_in(message, _FAILS) and _FAILED_REQUEST.search(message)) and (
        not _TRIES_AGAIN.search(message) or bool(_GAVE_UP.search(message))
    )


def is_outgoing(text: str) -> bool:
    """The line is of a call that the program made, and not of one that it answered."""
    return any(map(text.__contains__, _OUTGOING_WORDS)) and bool(_OUTGOING.search(text))


def is_error(message: str, level: Level | None) -> bool:
    """Reports a failure. Below error level, words such as "failed" are part of normal running."""
    if level is None:
        return is_suspect(message, None)
    return (
        level == "error" or bool(EXCEPTION_LINE.match(message.strip())) or tells_of_a_failed_request(message)
    )


def names_exception(message: str) -> re.Match[str] | None:
    is_named = "Error" in message or "Exception" in message or "Exit" in message or "Interrupt" in message
    return EXCEPTION_LINE.search(message) if is_named else None


_HYPOTHETICAL = re.compile(
    r"(?:\b(?:can|may|might|could) (?:\w+ )?(?:cause|lead to|result in|trigger|run into)"
    r"|\bif you (?:\w+ ){0,2}(?:see|get|hit|encounter|experience|run into|run out|face)\w*"
    r"|\bto (?:avoid|prevent)|\bin case of|\brisk of)\b(?:(?![.;] ).){0,80}$",
    re.IGNORECASE,
)
# Of a state with a name of one word, such as OOMKilled. A longer message may begin after a "not".
_A_STATE = re.compile(r"(?:[A-Z][a-z]*){2,}(?:Killed|Off|Error|Pull)\b|(?i:oomkilled|evicted)\b")
_DENIES = re.compile(
    r"(?i)(?:\b(?:not?|no longer|no more|never|nor|without|avoid|prevent|checking for)|n't"
    r"|\b(?:could|might) (?:be|get))(?: (?:in|an?|any|be(?:en|ing)|get(?:ting)?|see(?:ing)?)){0,2} $"
)
_COUNTED_NONE = re.compile(r"=(?:0|false)(?![\w.])")
_ASKS_WHAT_TO_DO = re.compile(
    r"(?:(?:is|are) .{1,80}? (?:needed|required|necessary|mandatory)|(?:do|does|will|would) .{1,40}? "
    r"(?:need|require|have to)|must (?:i|we)|(?:how (?:do|can|should)|can|should) (?:i|we) "
    r"(?:set|configure|give|use|enable|add|pass|mount))\b.{0,200}\?$",
    re.IGNORECASE,
)
_TELLS_OF_AN_EVENT = re.compile(
    r"(?i)error|\b(?:fail|crash|says|because|since|after|when|keeps \w+ing|got|getting|fix|solve)|[:\"`]"
)
_FIGURE = re.compile(r"(?<!\S)[\d.]+[A-Za-z%]{0,3}(?!\S)")
_FIGURES_IN_A_ROW = 3
_LOGGED = re.compile(r"\d\d:\d\d:\d\d|\b(?:INFO|WARN)|File \"|^\s*at |\w\(|[a-z,] [a-z]+ [a-z]+ [a-z]")


def is_hypothetical(line: str, position: int) -> bool:
    """The words there are denied, follow a "this can cause", or only ask, so they tell of no event."""
    if (state := _A_STATE.match(line, position)) and (
        _DENIES.search(line, max(position - 40, 0), position) or _COUNTED_NONE.match(line, state.end())
    ):
        return True
    start = max(line.rfind(end, 0, position) for end in (". ", "? ", "! ")) + 1
    return bool(_HYPOTHETICAL.search(line, max(position - 120, 0), position)) or only_asks(
        line[start : line.find("?", position) + 1]
    )


def only_asks(sentence: str) -> bool:
    """Whether something is needed, or how it is set up."""
    return bool(_ASKS_WHAT_TO_DO.match(sentence.strip())) and not _TELLS_OF_AN_EVENT.search(sentence)


def could_be_logged(line: str) -> bool:
    """It has a time, a level, code or a sentence, which a row of a table has not."""
    return bool(_LOGGED.search(line)) or is_suspect(line, None)


def is_row(line: str) -> bool:
    """Of a table of figures, such as `df` prints."""
    return len(_FIGURE.findall(line)) >= _FIGURES_IN_A_ROW and not could_be_logged(line)
