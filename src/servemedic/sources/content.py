"""Recognises one file or paste by its content, and reads it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import IO

from servemedic.catalog.benchmark_tools import benchmark_catalog
from servemedic.catalog.wording import names_exception
from servemedic.model.errors import ServemedicError
from servemedic.model.logs import Log
from servemedic.model.snapshot import Gap, Snapshot
from servemedic.sources.decoding import LARGEST_SMALL_FILE_BYTES, TextBlocks, decode
from servemedic.sources.document import Content, Document
from servemedic.sources.logs import read_blocks, read_records, read_text
from servemedic.sources.logs.prefixes import parse_line
from servemedic.sources.logs.records import csv_records
from servemedic.sources.pastes.splitting import LONGEST_PASTE, Paste, split
from servemedic.sources.profiles import SAMPLE_BYTES, read_profile
from servemedic.sources.request import Request
from servemedic.sources.snapshots import MARKER
from servemedic.sources.structured import parse_structured

# Up to this size a file is parsed whole. A larger one is streamed.
LARGEST_DOCUMENT_BYTES = 32 * 2**20
LARGEST_SNAPSHOT_BYTES = 256 * 2**20
# Up to this size every line of a log is parsed. In a larger one, only those near a keyword are.
LARGEST_PARSED_LOG_BYTES = 4 * 2**20
# What a table, or a file that is streamed, is recognised by.
HEAD_CHARACTERS = 2**18
LONGEST_PLAIN_ERROR = 20_000
_OPENING = 3000
_TELLING_START = 8000
_LOGGED_SHARE = 0.75
# With no line of data anywhere, the others are source code or progress bars.
_LOGGED_SHARE_OF_PLAIN = 0.5
_FEWEST_LOG_LINES = 15
_WORDS = re.compile(r"[a-z\]] [a-z]{2}")
# An alarm's email opens with sentences, as a question does.
_MAILED_ALARM = "Reason for State Change:"
# Patterns are kept apart where that lets each be searched for by its first characters.
_STARTS_A_SERVER = tuple(
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        *(rf"{word}(?<!\S{word})" for word in ("docker run", "tritonserver -", "image: ", "max_batch_size:")),
        r"python(?<!\Spython)3? -m ",
        r" serve (?<=\w serve )",
        r"-(?:server|launcher|router) -",
        r"""\n[^\w\n]*(?:export |ENV )?[A-Z]+_[A-Z_]+["']?[=:]""",
        r"\((?:(?<=\.deploy\()|(?<=\bLLM\()|(?<=\bLlama\()|(?<=EngineArgs\())",
    )
)
_LEVELLED = re.compile(r".{0,60}?\b(?:INFO|WARN|DEBUG)")
_CODE = (".tf", ".tfvars", ".tofu")
# JSON, XML, a comment, a setting or a row of a table.
_DATA_LINES = tuple(
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"""\n[^\S\n]{0,200}(?:[{<#]|\[\s*(?:[\[{"]|$)|[\w. -]+[:=] *\S* *\r?$|\S*[,;\t]\S*[,;\t\r\n])""",
        r"\A\n(?:[^\d:\n]{0,80}?([,;\t|])[^:\n]*\n.*\1|\[+[a-z][\w.-]*\]+\r?$)",
        # Columns under headings in capitals.
        r" (?<=[A-Z]{4} ) *[A-Z]{4,} +[A-Z][A-Z-]{2,} +[A-Z]{3}",
        # A load test's summary.
        *(r"\.\.\.\.: ", "Requests/sec:", "# reqs", "┃"),
    )
)
# A table, a description or a manifest, which may be anywhere in a log.
_PRINTOUT = re.compile(
    r"\n[ \t]*+(?:[A-Z][A-Z -]{3,20}[ \t\xa0][A-Z]{3,}\s+[A-Z]{3}|Name:\s|apiVersion: |```y)"
)


def read_content(stream: IO[bytes], name: str, request: Request, size: int | None = None) -> Content:
    source = TextBlocks(stream, name)
    blocks = _with_progress(iter(source), stream, name, request, size)
    head, whole = _head(blocks, name)
    if whole and not any(block.strip() for block in head):
        raise ServemedicError(
            f"{name} is empty" if not source.damage else f"{name} is unreadable: {source.damage}"
        )
    sample = b"".join(block[:SAMPLE_BYTES] for block in head[:2])
    if profile := read_profile(sample, chain(_drained(head), blocks), name):
        content = Content([profile])
    elif whole:
        content = _read_whole(head, name, request)
    else:
        from servemedic.sources.large import read_large

        start, rest = _start(decode(sample)), chain(_drained(head), blocks)
        content = read_large(start, rest, name, request) or _log_content(
            read_blocks(rest, name, request.matcher)
        )
    if source.damage:
        gap = Gap(what=f"The end of {name}", why=source.damage, how="Copy the file again", unread=True)
        content.snapshots.append(Snapshot(gaps=(gap,)))
    return content


def _head(blocks: Iterator[bytes], name: str) -> tuple[list[bytes], bool]:
    """The first blocks, and whether they are all."""
    head: list[bytes] = []
    for block in blocks:
        head.append(block)
        size = sum(map(len, head))
        if size > LARGEST_DOCUMENT_BYTES and MARKER.encode() not in head[0][:100]:
            return head, False
        if size > LARGEST_SNAPSHOT_BYTES:
            raise ServemedicError(
                f"{name} is a snapshot of over {LARGEST_SNAPSHOT_BYTES >> 20} MiB; collect a shorter period"
            )
    return head, True


def _start(text: str) -> str:
    """In whole lines, unless one line is all."""
    start = text[:HEAD_CHARACTERS]
    end = start.rfind("\n") + 1
    return start[:end] if len(text) > HEAD_CHARACTERS and 2 * end > len(start) else start


def _drained(blocks: list[bytes]) -> Iterator[bytes]:
    while blocks:
        yield blocks.pop(0)


def _with_progress(
    blocks: Iterator[bytes], stream: IO[bytes], name: str, request: Request, size: int | None
) -> Iterator[bytes]:
    done = 0
    for block in blocks:
        yield block
        done = stream.tell() if size else done + len(block)
        request.progress(f"Reading {name}", done, size)


def _read_whole(blocks: list[bytes], name: str, request: Request) -> Content:
    text = decode(b"".join(blocks))
    if request.only_settings and (content := _read_settings(text, name)):
        return content
    if (
        len(text) <= LONGEST_PASTE
        and not name.endswith(_CODE)
        and ((paste := split(text)).said or _has(_STARTS_A_SERVER, text[:_OPENING]))
    ):
        if request.only_logs:
            return Content()
        from servemedic.sources.pastes.reading import read_paste

        # A manifest or a reply may hold a command, or a sentence, as one of its values.
        is_said = 0 in paste.said and _MAILED_ALARM not in text
        whole = None if is_said else _attempt(text, blocks, name, request)
        if whole and (whole.documents or any(_is_data(one, paste) for one in whole.snapshots)):
            return whole
        if content := read_paste(paste, name, request, lambda part: _read_one(part, [], name, request)):
            is_launch = any(one.launches for one in content.snapshots)
            return _with_launch_as_written(content, text, name) if is_launch else content
    return _read_one(text, blocks, name, request)


def _with_launch_as_written(paste: Content, text: str, name: str) -> Content:
    from servemedic.sources.declared.recognising import launch_document

    if not (document := launch_document(text, name)):
        return paste
    from servemedic.sources.declared.launches import as_written

    return as_written(paste, document)


def _has(patterns: Iterable[re.Pattern[str]], text: str) -> bool:
    """Every line gets a break before it, as `\\n` is found several times as fast as `^`."""
    text = f"\n{text}"
    return any(pattern.search(text) for pattern in patterns)


def _is_data(snapshot: Snapshot, paste: Paste) -> bool:
    figures = snapshot.metrics or snapshot.benchmarks or snapshot.gpus
    is_output = not paste.is_personal and 0 not in paste.said
    return bool(snapshot.deployments or snapshot.facts or snapshot.alerts or (figures and is_output))


def _read_settings(text: str, name: str) -> Content | None:
    """What would otherwise be taken for a paste."""
    from servemedic.sources.declared.recognising import is_a_servers_manifest, launch_document
    from servemedic.sources.declared.templates import has_only_names, is_template
    from servemedic.sources.declared.trees import trees_of
    from servemedic.sources.declared.values import TextFile

    if launch := None if name.endswith(_CODE) else launch_document(text, name, may_be_pasted=True):
        return Content(documents=[launch])
    if is_template(text, name):
        try:
            trees = trees_of(TextFile(name, text))
        except ServemedicError:
            raise ServemedicError(
                f"{name} is a template; pipe it in rendered, as by `helm template`"
            ) from None
        marks = {} if has_only_names(text) else {"templated": True}
        objects = (one.plain() | marks for one in trees if one.get("apiVersion").text)
        return Content(documents=[Document(name, one, text) for one in objects])
    if name.endswith((".yaml", ".yml")) and is_a_servers_manifest(text):
        trees_of(TextFile(name, text))
    return None


def _attempt(text: str, blocks: list[bytes], name: str, request: Request) -> Content | None:
    try:
        return _read_one(text, blocks, name, request)
    except ServemedicError:
        return None


def _read_one(text: str, blocks: list[bytes], name: str, request: Request) -> Content:
    """Text that is all of one kind."""
    plain = None if name.endswith(_CODE) else _plain_text(text, name, request)
    if plain and (2 * _levelled_lines(text) > plain.lines or _is_usable_text(plain, text, request)):
        return _log_content(plain)
    if not name.endswith(_CODE) and _is_only_a_log(text, is_plain=plain is not None):
        return _log_content(plain or _log_of(text, blocks, name, request))
    if request.only_logs:
        return Content()
    from servemedic.sources.declared.recognising import declared_document
    from servemedic.sources.exports import table_export
    from servemedic.sources.formats import all_readers
    from servemedic.sources.prometheus import scrape_document
    from servemedic.sources.shapes import is_mute_json, unknown_data
    from servemedic.sources.sorting import broken_end, messages_or_gap, sort_values

    if declared := declared_document(text, name):
        return Content(documents=[declared])
    if scraped := scrape_document(text, name):
        document, rest = scraped
        logs = [Snapshot(logs=(read_text(rest, name, request.matcher),))] if rest else []
        return Content(logs, [document])
    parsed = parse_structured(text)
    if content := sort_values(parsed.values, name, request, parsed.language):
        if parsed.rest.strip():
            content.snapshots.append(Snapshot(logs=(read_text(parsed.rest, name, request.matcher),)))
        if parsed.error:
            content.snapshots.append(broken_end(name, parsed.error))
        kept = text if len(text) <= LARGEST_SMALL_FILE_BYTES else ""
        return replace(content, documents=[replace(one, text=kept) for one in content.documents])
    head, is_log = _start(text), plain and (plain.structured or plain.entries)
    for read_table in () if is_log else all_readers().tables:
        if snapshot := read_table(head, [text], name, request):
            return Content([snapshot])
    for reader in all_readers().texts:
        if found := reader(text, name, request):
            return found if isinstance(found, Content) else Content([found])
    records = None if parsed.values or is_log else table_export(head, [text], name)
    if not (records or is_log) and (unknown := unknown_data(head, parsed)):
        return Content([messages_or_gap(unknown, name, request)])
    if records:
        log = read_records(records, name, request.matcher)
    else:
        log = plain or _log_of(text, blocks, name, request)
    if (
        parsed.error
        and not parsed.values
        and (MARKER in text[:100] or is_mute_json(head) or not _is_usable_text(log, text, request))
    ):
        raise ServemedicError(f"{name} is broken {parsed.language}: {parsed.error}")
    return _log_content(log)


def _levelled_lines(text: str) -> int:
    marked = (line for line in text.split("\n") if "INFO" in line or "WARN" in line or "DEBUG" in line)
    return sum(bool(_LEVELLED.match(line)) for line in marked)


def _log_of(text: str, blocks: list[bytes], name: str, request: Request) -> Log:
    if len(text) > LARGEST_PARSED_LOG_BYTES:
        return read_blocks(blocks, name, request.matcher)
    return read_text(text, name, request.matcher)


def _is_only_a_log(text: str, is_plain: bool) -> bool:
    """It opens with a program's sentences, and holds no other's output. That spares every other reader."""
    lines = [line for line in text[:_TELLING_START].splitlines() if line.strip()]
    if len(text) < _OPENING and not (is_plain and len(lines) >= _FEWEST_LOG_LINES):
        return False
    if sum(map(_is_logged, lines)) < (_LOGGED_SHARE_OF_PLAIN if is_plain else _LOGGED_SHARE) * len(lines):
        return False
    if not is_plain and _has(_DATA_LINES, "\n".join(one for one in lines if not parse_line(one, 0).stamped)):
        return False
    marks = (tool.mark for tool in benchmark_catalog().tools if tool.mark)
    is_export = not is_plain and csv_records(text)
    return not (is_export or _has([_PRINTOUT], text) or any(mark in text for mark in marks))


def _is_logged(text: str) -> bool:
    """A table's row may start with a time too, but not in brackets."""
    if _WORDS.search(text):
        return True
    line = parse_line(text, 0)
    return bool(line.level or (line.stamped and text.startswith("[")))


def _plain_text(text: str, name: str, request: Request) -> Log | None:
    """Short text that is no kind of data. An error in it spares loading every other reader."""
    if len(text) > LONGEST_PLAIN_ERROR or _has(_DATA_LINES, text) or csv_records(text):
        return None
    return read_text(text, name, request.matcher)


def _is_usable_text(log: Log, text: str, request: Request) -> bool:
    """A cut-off reply may still hold the error, and a JSON-lines log may start with a torn line."""
    is_json_lines = log.structured and sum(line.startswith('{"') for line in text[:20_000].splitlines()) > 1
    return is_json_lines or any(
        request.matcher.best(entry) or names_exception(entry.message) for entry in log.entries
    )


def _log_content(log: Log) -> Content:
    snapshot = Snapshot(logs=(log,))
    if log.entries_dropped:
        gap = Gap(
            what=f"{log.entries_dropped:,} unknown error lines of {log.source}",
            why="there are too many kinds to keep; known faults were still counted",
            how="Diagnose a shorter part of the log",
        )
        snapshot = replace(snapshot, gaps=(gap,))
    return Content([snapshot])
