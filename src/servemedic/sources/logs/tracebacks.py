"""Reassembles tracebacks, one state for each process, so that other lines may come in between."""

import re
from dataclasses import dataclass, field, replace

from servemedic.catalog.wording import EXCEPTION_LINE
from servemedic.model.logs import Frame, Traceback
from servemedic.sources.logs.prefixes import Line

_HEADER = re.compile(r"Traceback \(most recent call last\)")
_CHAINED = re.compile(r"During handling of the above exception|The above exception was the direct cause")
_FRAME = re.compile(r'File "+(?P<path>[^"]+)"+, line (?P<line>\d+)(?:,? in (?P<function>[\w<>.]+))?')
# IPython, old and new, and rich.
_NOTEBOOK_FRAME = re.compile(
    r"(?:File |Cell |Input )?(?P<path>[~/<]\S*(?:\.py|>)|In ?\[\d+\])(?::|, line )?(?P<line>\d+)?"
    r"(?:,? in (?P<function>[\w<>.]+).*)?$"
)
_NUMBERED_SOURCE = re.compile(r"(?:-*> *|❱ *)?\d+(?: |$)|\(\.\.\.\)")
_DECORATION = re.compile(r"[\^~ ]+$|\.\.\.(?:<\d+ lines>\.\.\.)?$|at [\w.$/<>]+\([^)]*\)|\.\.\. \d+ more")
_CODE = re.compile(r"(?:raise|return|await|yield|import|from|with|assert|if|for) |[\w.\[\], ]+ = |[\w.]+\(")
# Not every exception's name ends in Error.
_OTHER_EXCEPTION = re.compile(r"\w+(?:\.\w+)+: |(?:\w+\.)*(?:[A-Z][a-z\d]+){2,}(?<!Warning)(?:: |$)")
_MOST_FRAMES = 100
_LONGEST_RAISE = 1000
_MOST_PROCESSES = 1000
# An unfinished traceback is given up after this many other lines.
_PATIENCE = 50


@dataclass
class _Open:
    frames: list[Frame] = field(default_factory=list)
    wraps_earlier: bool = False
    frame_indent: int = 0
    after_frame: bool = False
    other_lines: int = 0
    last_source: Line | None = None

    def quote(self, line: Line) -> None:
        """A `raise` that runs over several lines is kept as one."""
        earlier = self.last_source
        if earlier and earlier.message.lstrip().startswith("raise ") and len(earlier.text) < _LONGEST_RAISE:
            rest = line.message.strip().removeprefix("f").removeprefix('"')
            text, message = (part.removesuffix('"') + rest for part in (earlier.text, earlier.message))
            line = replace(earlier, text=text, message=message)
        self.last_source, self.after_frame = line, False

    def close(self) -> Traceback:
        return Traceback(frames=tuple(self.frames[-_MOST_FRAMES:]), wraps_earlier=self.wraps_earlier)


class Tracebacks:
    def __init__(self) -> None:
        self._open: dict[tuple[str | None, str], _Open] = {}

    @property
    def is_open(self) -> bool:
        return bool(self._open)

    def follow(self, line: Line) -> Traceback | bool:
        """The traceback that this line ends; True if the line is only part of one; else False."""
        key, message = (line.stream, line.channel), line.message.strip()
        if _DECORATION.match(message):
            return True
        if has_a_mark(message):
            return self._follow_python(key, line, message)
        if not (state := self._open.get(key)):
            return False
        if frame := _NOTEBOOK_FRAME.match(message):
            state.frames.append(_frame(frame))
            return True
        if EXCEPTION_LINE.match(message) or (state.frames and _OTHER_EXCEPTION.match(message)):
            return self._open.pop(key).close()
        if _is_quoted_source(line, message, state):
            state.quote(line)
            return True
        state.after_frame, state.other_lines = False, state.other_lines + 1
        if state.other_lines > _PATIENCE:
            del self._open[key]
        return False

    def unfinished(self) -> list[tuple[Line, Traceback]]:
        """Tracebacks that were cut off before their exception, each with the last source line quoted."""
        cut = [(state.last_source, state.close()) for state in self._open.values() if state.last_source]
        self._open.clear()
        return cut

    def _follow_python(self, key: tuple[str | None, str], line: Line, message: str) -> Traceback | bool:
        if len(self._open) > _MOST_PROCESSES:
            self._open.clear()
        marks = [*_HEADER.finditer(message), *_CHAINED.finditer(message), *_FRAME.finditer(message)]
        if not marks:
            return False
        earlier = self._open.get(key, _Open())
        if _CHAINED.search(message):
            state = _Open(wraps_earlier=True)
        elif _HEADER.search(message):
            state = _Open(wraps_earlier=earlier.wraps_earlier and not earlier.frames)
        else:
            state = earlier
        frames = [_frame(found) for found in marks if found.re is _FRAME]
        state.frames = [*state.frames[-_MOST_FRAMES:], *frames]
        state.frame_indent, state.after_frame, state.last_source = _indent(line), bool(frames), None
        self._open[key] = state
        # A wrapper may have flattened the whole traceback into one line.
        if frames and EXCEPTION_LINE.search(message, marks[-1].end()):
            return self._open.pop(key).close()
        # Words in front of the traceback are a message in their own right.
        return len(message[: min(found.start() for found in marks)].split()) < 3


def has_a_mark(text: str) -> bool:
    return "Traceback (" in text or "above exception" in text or 'File "' in text


def _is_quoted_source(line: Line, message: str, state: _Open) -> bool:
    if not state.frames or state.other_lines:
        return False
    if _NUMBERED_SOURCE.match(message) or _indent(line) > state.frame_indent > 0:
        return True
    # CloudWatch's console and many pastes lose the indentation.
    return state.after_frame and bool(_CODE.match(message))


def _indent(line: Line) -> int:
    return len(line.message) - len(line.message.lstrip())


def _frame(found: re.Match[str]) -> Frame:
    number = int(found["line"][:9]) if found["line"] else None
    return Frame(path=found["path"], line=number, function=found["function"])
