"""Takes messages out of the envelopes that they are exported in: JSON lines, CloudWatch's JSON and CSV."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import Any

from servemedic.sources.logs.cleaning import clean_lines
from servemedic.sources.logs.prefixes import Line, level_named, parse_line
from servemedic.sources.logs.request_lines import duration_in, free_request_in
from servemedic.sources.timestamps import parse_time

_MESSAGE_KEYS = ("message", "msg", "log", "event", "textpayload")
_DETAIL_KEYS = ("error", "err", "exc_info", "exception", "stack_trace", "stacktrace", "traceback", "stack")
# Envoy's, for a request that failed.
_WHY_KEYS = ("response_flags", "response_code_details", "upstream_transport_failure_reason")
_TIME_KEYS = ("timestamp", "asctime", "time", "ts", "start_time")
_LEVEL_KEYS = ("levelname", "level", "severity")
_STREAM_KEYS = ("logstreamname", "logstream", "replica")
# `aws logs --output text`: [event id,] time of ingestion, [stream,] message, time.
_TEXT_EVENT = re.compile(
    r"EVENTS\t(?:\d{20,}\t1\d{12}\t(?P<stream>[^\t]+)|1\d{12})\t(?P<message>.*?)(?:\t(?P<time>1\d{12}))?\r?$"
)
_OF_A_REQUEST = re.compile(r"(?i)status|response|http|\bres\b")
_CSV_ROW = re.compile(r"1\d{12}([,;])")


@dataclass(frozen=True, slots=True)
class Record:
    """One message as a log store holds it. It may span several lines."""

    text: str
    time: datetime | None = None
    stream: str | None = None


def lines_of(record: Record, number: int) -> list[Line]:
    """The record's lines. Later ones take the time and process of the first, unless they have their own."""
    if event := _TEXT_EVENT.match(record.text):
        record = Record(event["message"], parse_time(event["time"]), event["stream"])
    fields = _json_fields(record.text)
    text = _message_of(fields) if fields and isinstance(_field(fields, _MESSAGE_KEYS), str) else record.text
    lines = [parse_line(line, number) for line in clean_lines(text)]
    if not lines:
        return lines
    first = lines[0]
    if not fields and len(lines) == 1:
        first.time, first.stream = record.time or first.time, record.stream or first.stream
        return lines
    first.time = record.time or parse_time(_field(fields, _TIME_KEYS)) or first.time
    first.stream = record.stream or str(_field(fields, _STREAM_KEYS) or "") or first.stream
    first.level = first.level or level_named(str(_field(fields, _LEVEL_KEYS) or ""))
    first.stamped = first.stamped or bool(fields)
    # The rest of a routine message is routine too, whatever words it quotes.
    is_routine = first.level != "error" and not any(line.stamped for line in lines[1:])
    for line in lines[1:]:
        line.time, line.stream = line.time or first.time, line.stream or first.stream
        line.channel = line.channel or first.channel
        line.level = first.level if is_routine else line.level
    return lines


def exported_records(data: object) -> list[Record] | None:
    """The events in a reply of `aws logs` or a Logs Insights export; None for any other JSON."""
    events = data.get("events", data.get("results", data.get("logs"))) if isinstance(data, dict) else data
    if not isinstance(events, list):
        return None
    rows = [_lower_keys(_insights_row(event)) for event in events]
    with_message = [row for row in rows if isinstance(_field(row, _MESSAGE_KEYS), str)]
    # Logs Insights leaves out a field that is empty, so a blank line has no message.
    if 2 * len(with_message) < len(rows):
        return None
    return _oldest_first([_record_of(row) for row in with_message])


def csv_records(text: str) -> list[Record] | None:
    """The rows of a CloudWatch CSV export, with or without its header; None for any other text."""
    head = text.lstrip()[:2000].splitlines()[:5]
    if head and (headless := _CSV_ROW.match(head[0])):
        rows = _csv_rows(text, headless[1])
        return _oldest_first([_headless_record(row, headless[1]) for row in rows])
    for position, line in enumerate(head):
        for delimiter in ",;\t" if "timestamp" in line.lower() else "":
            names = [name.strip(' "@').lower() for name in line.split(delimiter)]
            if "message" in names and "timestamp" in names:
                rows = _csv_rows(text.lstrip().split("\n", position + 1)[-1], delimiter)
                return _oldest_first([_record_of(dict(zip(names, row, strict=False))) for row in rows])
            if "timestamp" in names and "logstreamname" in names:
                # Exported without its messages: read as text, its times would pass for a healthy log.
                return []
    return None


def _csv_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=_is_spaced(text, delimiter)
    )
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    return (row for row in reader if any(row))


def _is_spaced(text: str, delimiter: str) -> bool:
    """A space between a delimiter and a quote is padding; elsewhere it may be a traceback's indentation."""
    return bool(re.search(rf'^[^"{delimiter}\n]{{1,40}}{delimiter} "', text, re.MULTILINE))


def _headless_record(row: list[str], delimiter: str) -> Record:
    if not _CSV_ROW.match(row[0] + delimiter):
        return Record(delimiter.join(row))
    has_stream = len(row) > 2 and re.fullmatch(r"\S+/\S+", row[-1])
    message = delimiter.join(row[1:-1] if has_stream else row[1:])
    return Record(message, parse_time(row[0]), row[-1] if has_stream else None)


def _insights_row(event: object) -> Mapping[str, Any]:
    if isinstance(event, list):
        return {cell.get("field", ""): cell.get("value") for cell in event if isinstance(cell, dict)}
    return event if isinstance(event, dict) else {}


def _record_of(row: Mapping[str, Any]) -> Record:
    message = _field(row, _MESSAGE_KEYS)
    text = json.dumps(message) if isinstance(message, dict) else _message_of(row)
    level = _field(row, _LEVEL_KEYS)
    stream = _field(row, _STREAM_KEYS)
    return Record(
        f"[{level}] {text}" if level else text,
        parse_time(_field(row, _TIME_KEYS)),
        str(stream) if stream else None,
    )


def _oldest_first(records: list[Record]) -> list[Record]:
    """Logs Insights sorts newest first, which would turn every traceback upside down."""
    times = [record.time for record in records if record.time]
    backwards = times and times[0] > times[-1] and all(later <= earlier for earlier, later in pairwise(times))
    return records[::-1] if backwards else records


def _json_fields(text: str) -> dict[str, Any]:
    """The fields of a JSON log line. An error reply that happens to have a `message` stays whole."""
    if not text.lstrip().startswith("{"):
        return {}
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    nested = data.get("fields")
    fields = _lower_keys(data | nested if isinstance(nested, dict) else data)
    if isinstance(record := fields.get("record"), dict) and isinstance(record.get("level"), dict):
        # Loguru's `text` is the whole line as it would be printed, traceback included.
        return {"message": fields.get("text"), "level": record["level"].get("name")}
    if _field(fields, _MESSAGE_KEYS) is None and request_among(fields):
        return fields | {"message": ""}
    marks = (_field(fields, _TIME_KEYS), _field(fields, _LEVEL_KEYS))
    has_message = isinstance(_field(fields, _MESSAGE_KEYS), str)
    return fields if all(marks) or (has_message and any(marks)) else {}


def request_among(fields: Mapping[str, Any]) -> str | None:
    """The request that a record reports in fields of its own, beside any message."""
    if not _OF_A_REQUEST.search(" ".join(map(str, fields))):
        return None
    apart = {key: value for key, value in fields.items() if key not in (*_MESSAGE_KEYS, *_DETAIL_KEYS)}
    request = free_request_in(text := json.dumps(apart, default=str))
    return f"{request} in {took_s:.4f} s" if request and (took_s := duration_in(text)) else request


def _message_of(fields: Mapping[str, Any]) -> str:
    message = _field(fields, _MESSAGE_KEYS)
    if request := request_among(fields):
        failed = re.search(r" HTTP [45]", request)
        told = (f"{key}={fields[key]}" for key in _WHY_KEYS if failed and fields.get(key) not in (None, "-"))
        message = " ".join((request, *told, message or ""))
    parts = [message, *(fields.get(key) for key in _DETAIL_KEYS)]
    return "\n".join(
        "\n".join(map(str, part)) if isinstance(part, list) else str(part) for part in parts if part
    )


def _lower_keys(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {str(key).lstrip("@").lower(): value for key, value in fields.items()}


def _field(fields: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    return next((fields[key] for key in keys if fields.get(key) is not None), None) if fields else None
