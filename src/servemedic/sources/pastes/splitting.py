"""Tells a person's sentences from what they pasted between them."""

import re
from itertools import groupby
from typing import NamedTuple

LONGEST_PASTE = 200_000
# In a longer text, a sentence counts only at an end. One in the middle is a prompt or a reply.
_SHORT_LINES = 80
_END_LINES = 3
_FEWEST_WORDS = 3
_FEWEST_IMPERSONAL_WORDS = 6
_FEWEST_NARRATIVE_WORDS = 10
_PARAGRAPH_WORDS = 20
_PLAIN_SHARE = 0.45
_NOT_A_SENTENCE = re.compile(
    r"""\s{2}|\s*(?:[#|{}\[<>$%+"'(/│]|[\d:/T., -]{8}|[IWEF]\d{4} |File "|[\w.-]+ ?= |[\w.]*(?:Error"""
    r"""|Exception|Warning)\b"""
    r"""|(?:INFO|WARN|WARNING|ERROR|DEBUG|FATAL)\b|An error occurred|\w+_\w+:|[\w.-]+ +\| """
    # A terminal's colours, and NCCL's host, process and thread.
    r"""|(?:\x1b|#033|\^\[|␛)\[|[\w.-]+:\d+:\d+ \[\d+\] )"""
)
_A_ROW = re.compile(r"\S\t+\S|^[^.?!]*?[A-Za-z],[A-Za-z]|[^\s.?!] {2,}\S+ {2,}\S")
# A line that opens so is a sentence, however many figures follow.
_OPENING = re.compile(r"(?:Why|How|What|Is|Can|Does|My|Our|I|We) [a-z]+ [a-z]+")
_PERSONAL = re.compile(
    r"(?<![\w/-])(?:I(?![/\w-])|i (?:am|have|get|use)|[Mm]y |[Oo]ur |[Ww]e(?:'\w+)? (?!recommend|could))"
    r"|[a-z]\?(?: |$)|^(?:Hi|Hello|Hey)\b[ \w]{0,12}[,!.]|[Pp]lease (?:help|advise|do some)|\bThanks\b"
)
# A model's own answer, printed at the end of its server's log.
_A_REPLY = re.compile(r"(?i)\b(?:an AI|language model|assistant)\b.*\b(?:help|assist)|(?:help|assist) you\b")
_MACHINE = re.compile(
    r"(?i)^\W*(?:error|fatal|warning|note|failed|unable|cannot|could ?n|invalid|unknown|unexpected"
    r"|missing|caused by|during handling|the above)"
    r"|\b(?:you|your|please)\b"
)
_WORD = re.compile(r"[(\"']?[A-Za-z][a-z'-]*[)\"']?[,.;:?!]?")
_COMPLAINT = re.compile(
    r"(?i)\b(?:slow\w*|hangs?|stuck|expensive|takes|latency|idle|why|how|sometimes|occasionally|randomly"
    r"|keeps|won.t|isn.t|not working|times out|costs|too much|goes up|creeps|steadily|gibberish"
    r"|garbage(?!.collect))\b"
)
# A first line that tells of trouble needs no length to be a person's.
_OPENS_A_REPORT = re.compile(
    r"(?i)^[^:]*\b(?:fails|crash\w*|never|dies|restarts|can.t|stops|returns|gives)\b"
)
_NEXT_SENTENCE = re.compile(r"^[A-Z][^:=]*[a-z]\. [A-Z][a-z]+ [a-z]")
_NOTE_LINES = 4
_NOTE_WORDS = 4
_NOTE_SHARE = 0.55
_MARKED = re.compile(r"""[:=`{}\[\]"]| '|\w_\w""")
_A_LEADING_PATH = re.compile(r"^/[\w/.-]+ (?=(?:is|has|was|gives|returns) )")
_NARRATIVE = re.compile(
    r"(?i)\b(?:fails|failing|crashes|breaks|gives|raises|works|worked|tried|trying|but)\b"
)


class Paste(NamedTuple):
    lines: list[str]
    # The places of the sentences, and each run of other lines.
    said: list[int]
    blocks: list[range]

    @property
    def is_personal(self) -> bool:
        """A tool's output may hold a sentence, but not one in the first person or a question."""
        return any(_PERSONAL.search(self.lines[at]) for at in self.said)


def split(text: str) -> Paste:
    lines = text.splitlines()
    said, breaks, fenced = [], set(), False
    for at, line in enumerate(lines):
        if line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
            breaks.add(at)
        elif (
            not fenced
            and (_is_a_sentence(line, at == 0) or (len(lines) <= _NOTE_LINES and _is_a_note(line)))
            and not _heads_a_table(line, lines[at + 1 : at + 2])
        ):
            said.append(at)
    if len(lines) > _SHORT_LINES and not any(
        min(at, len(lines) - 1 - at) < _END_LINES
        and _PERSONAL.search(lines[at])
        and not _A_REPLY.search(lines[at])
        for at in said
    ):
        said = []
    breaks.update(said)
    runs = (list(run) for is_break, run in groupby(range(len(lines)), breaks.__contains__) if not is_break)
    return Paste(lines, said, [range(run[0], run[-1] + 1) for run in runs])


def _heads_a_table(line: str, below: list[str]) -> bool:
    return any(row[:1].isdigit() and row.count(",") == line.count(",") > 1 for row in below)


def _is_a_note(line: str) -> bool:
    """Plain words with none of a message's marks, as people type them with no capital or full stop."""
    parts = line.split()
    line = _A_LEADING_PATH.sub("", line)
    is_marked = _NOT_A_SENTENCE.match(line) or any(one.search(line) for one in (_MARKED, _A_ROW, _MACHINE))
    plain = sum(bool(_WORD.fullmatch(part)) for part in parts)
    return not is_marked and len(parts) >= _NOTE_WORDS and plain >= _NOTE_SHARE * len(parts)


def _is_a_sentence(line: str, is_first: bool) -> bool:
    if _NOT_A_SENTENCE.match(line) or len(parts := line.split()) < _FEWEST_WORDS or _A_ROW.search(line):
        return False
    if _OPENING.match(line) and _PERSONAL.search(line):
        return True
    if sum(bool(_WORD.fullmatch(part)) for part in parts) < _PLAIN_SHARE * len(parts):
        return False
    if _PERSONAL.search(line) or (
        len(parts) >= _PARAGRAPH_WORDS and ". " in line and not _MACHINE.search(line)
    ):
        return True
    if is_first and line.rstrip().endswith((".", ":")) and _OPENS_A_REPORT.search(line):
        return not _MACHINE.search(line)
    ends_well = line.rstrip().endswith((".", ":", "!")) and len(parts) >= _FEWEST_IMPERSONAL_WORDS
    # A first line may run on into what is pasted below it.
    narrates = len(parts) >= _FEWEST_NARRATIVE_WORDS and (
        _NARRATIVE.search(line) or (is_first and _NEXT_SENTENCE.search(line))
    )
    return bool(ends_well or narrates or _COMPLAINT.search(line)) and not _MACHINE.search(line)
