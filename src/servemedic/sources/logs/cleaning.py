"""Undoes what terminals, CloudWatch, JSON and web pages do to a message."""

import html
import re

from servemedic.catalog.outlines import words_in
from servemedic.catalog.wording import is_suspect
from servemedic.sources.redaction import redact

# Longer lines are cut into pieces, which the matcher joins again as it does wrapped lines.
LONGEST_LINE = 2000
_KEPT_AT_EACH_END = 32_000
# Cut between words where there are any, so that a name in a message stays whole.
_PIECE = re.compile(rf".{{1,{LONGEST_LINE}}}(?= |$)|.{{1,{LONGEST_LINE}}}")

_ESCAPE = re.compile(r"\\|#0[0-3]|&#?\w+;")
_BARE_COLOUR = re.compile(r"\[[\d;]+m")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
# A run of backslashes is tried from its start only: from each one, it would take quadratic time.
_COLOUR = re.compile(
    r"(?:\x1b|#033|(?<!\\)\\+(?:u001[bB]|x1[bB]|033|e)|\^\[|[␛\ufffd])\[[\d;?]*[A-Za-z]"
    r"|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\[\d{1,2}(?:;\d{1,3})*m(?![\]\d]|s\]|in)"
)
_NEWLINE = re.compile(r"(?:\r|#015|(?<!\\)\\+r)?(?:\n|#012|(?<!\\)\\+n)")
_TAB = re.compile(r"(?<!\\)\\+t|#011")
_REAL_NEWLINE = re.compile(r"\r?\n")
# A carriage return inside a quoted name is the evidence of a CRLF script, so it stays visible.
_RETURN_IN_A_NAME = re.compile(r"(?<=\w)(?:\r|#015)(?=['\"’]|: (?:No such|bad interp|not found|command not))")  # noqa: RUF001
_ESCAPED_CHARACTER = re.compile(r"(?<!\\)\\+(?:u(00[2-7][\da-fA-F])|([\"'/]))")
_WINDOWS_PATH = re.compile(r"\b[A-Z]:\\+[A-Za-z]{2}[^\\\"]*\\")
# An engine that logs requests quotes its callers, who may well be asking about an error of their own.
_LOGGED_PROMPT = re.compile(
    r"(Received request \S{1,200} prompt: |Receive: obj=\w+\().*?(?=, (?:sampling_)?params[:=]|$)",
    re.MULTILINE,
)
_QUOTING = frozenset((
    "prompt", "input", "input_text", "content", "text", "query", "question", "answer", "output",
    "output_text", "completion", "reply", "generated_text", "example_format", "chat_template",
))  # fmt: skip
_QUOTED = re.compile(
    rf"\b(?:{'|'.join(sorted(_QUOTING))})s?"
    r"""\\*["']?(?:: ?|=)\[?(\\*["'])(?P<words>.{12,}?)(?:(?<!\\)\1(?![a-z])|$)""",
    re.IGNORECASE,
)
_FAILED_CALL = re.compile(r"(?<![\d.,:=])\b[45]\d\d\b(?![.,:\]]\d?)|Error|Exception")
_TEMPLATE_CODE = re.compile(r"\{\{-? ?raise_exception\(.*?(?:\}\}|(?=Jinja Exception)|$)")
_ENTITY = re.compile(r"&(?:quot|amp|lt|gt|apos|nbsp|#\d{2,4}|#x[\da-fA-F]{2,4});")
_PLAIN = (
    dict.fromkeys(
        [*range(32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFEFF, 0x200B]
    )
    | dict.fromkeys(range(0xD800, 0xE000), "?")
    | dict.fromkeys(range(0x2500, 0x2580), " ")
    | {0x09: "    ", 0xA0: " ", 0x2018: "'", 0x2019: "'", 0x201C: '"', 0x201D: '"'}
)


def clean_lines(text: str) -> list[str]:
    """The lines that `text` holds once its escapes are read, without the blank ones."""
    if "Receive" in text:
        text = _LOGGED_PROMPT.sub(r"\1...", text)
    if "raise_exception" in text:
        text = _TEMPLATE_CODE.sub("{{ ... }}", text)
    if ("'" in text or '"' in text) and words_in(text, _QUOTING):
        text = _QUOTED.sub(_unquoted, text)
    if "\x1b" in text:
        text = _TERMINAL_COLOUR.sub("", text)
    if _is_plain(text) and len(text) <= LONGEST_LINE:
        return [text] if (text := text.rstrip()) else []
    return [piece for line in _unescape(text) if line.strip() for piece in _pieces(line.rstrip())]


def _is_plain(text: str) -> bool:
    return text.isascii() and text.isprintable() and not _has_escapes(text)


def _has_escapes(text: str) -> bool:
    is_marked = "\\" in text or "#0" in text or "&" in text
    return bool((is_marked and _ESCAPE.search(text)) or _BARE_COLOUR.search(text))


def _unquoted(found: re.Match[str]) -> str:
    """Leaves out a prompt or a reply, unless it is an error's own detail or the body of a failed call."""
    before, words = found.string[max(found.start() - 300, 0) : found.start()], found["words"]
    if (
        " " not in words
        or is_suspect(before, None)
        or _FAILED_CALL.search(before)
        or re.match(r"\W*(?:error|detail|Traceback)", words)
    ):
        return found[0]
    return found[0].replace(words, "...")


def _unescape(text: str) -> list[str]:
    text = _RETURN_IN_A_NAME.sub(r"\\r", _COLOUR.sub("", text))
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), text)
    lines = _REAL_NEWLINE.split(text) if _WINDOWS_PATH.search(text) else _NEWLINE.split(_TAB.sub("\t", text))
    lines = [part for line in lines for part in re.split(r"\r|#015", line)]
    return [_ESCAPED_CHARACTER.sub(_character, line).translate(_PLAIN) for line in lines]


def _character(found: re.Match[str]) -> str:
    return found[2] or chr(int(found[1], 16))


def _pieces(line: str) -> list[str]:
    if len(line) <= LONGEST_LINE:
        return [line]
    if len(line) > 2 * _KEPT_AT_EACH_END:
        # The middle of such a line is a payload. Half a word may be half a secret, so that goes too.
        start, end = line[:_KEPT_AT_EACH_END], line[-_KEPT_AT_EACH_END:]
        line = f"{start.rpartition(' ')[0]} ... {end.partition(' ')[2]}"
    # A secret that is cut in two would no longer be recognised.
    line = redact(line)
    return _PIECE.findall(line)
