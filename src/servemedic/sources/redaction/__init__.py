"""Removes secrets from log entries, settings and snapshots before they are kept."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import cache
from types import NoneType
from typing import Any

from servemedic.model.logs import LogEntry
from servemedic.model.redacted import REDACTED
from servemedic.sources.redaction.text import (
    FLAG,
    LONE_ITEM,
    NO_VALUE,
    PAIR_NAME,
    PAIR_VALUE,
    REACH,
    SECRET_IN_TEXT,
    compiled,
    is_secret,
    may_hold_a_token,
    redact,
    redact_lines,
    takes_many,
    without_hinted,
    without_shapes,
)

__all__ = [
    "redact",
    "redact_document",
    "redact_entry",
    "redact_environment",
    "redact_lines",
    "without_tokens",
]

_PLAIN = (int, float, bool, NoneType)


def redact_entry(entry: LogEntry) -> LogEntry:
    """A log line and its context, whose ends may have parted a secret from its name. One is assumed there."""
    before, after = list(entry.before), list(entry.after)
    if len(before) > REACH:
        for index, line in enumerate(before):
            if not (item := compiled(LONE_ITEM).match(line)):
                break
            before[index] = item[1] + REDACTED + line[item.end() :]
    first, last = ("name: pw" if len(side) > REACH else "" for side in (before, after))
    lines = redact_lines([first, *before, entry.text, *after, last])[1:-1]
    text, *after = lines[len(before) :]
    return replace(
        entry,
        text=text,
        message=_same_end(entry.message, entry.text, text),
        continuation=tuple(map(_same_end, entry.continuation, entry.after, after)),
        before=tuple(lines[: len(before)]),
        after=tuple(after),
    )


def redact_environment(variables: Mapping[str, object]) -> dict[str, str]:
    return {name: redact_document(str(value), name) for name, value in variables.items()}


def redact_document(value: Any, name: str = "") -> Any:
    """Parsed JSON or YAML, found under `name`."""
    if isinstance(value, dict):
        items = {str(key): item for key, item in value.items()}
        labels = [item for key, item in items.items() if compiled(PAIR_NAME).fullmatch(key)]
        label = next((one for one in labels if isinstance(one, str) and is_secret(one)), name)
        holds_secrets = name.lower().endswith(("secrets", "keys", "passwords")) and is_secret(name)
        return {
            key: redact_document(
                item, name if holds_secrets else label if compiled(PAIR_VALUE).fullmatch(key) else key
            )
            for key, item in items.items()
        }
    if isinstance(value, list | tuple):
        cleaned, flag = [], ""
        for item in value:
            is_flag = isinstance(item, str) and bool(compiled(FLAG).match(item))
            cleaned.append(redact_document(item, name if is_flag else flag or name))
            if is_flag:
                flag = item if "=" not in item and is_secret(item, SECRET_IN_TEXT) else ""
            elif not takes_many(flag):
                flag = ""
        return cleaned
    text, is_number = str(value), isinstance(value, int | float)
    # In a model's config, `image_token` is a place in the vocabulary.
    if value is None or (is_number and "token" in name.lower() and len(text) < 8):
        return value
    hinted = name and without_hinted(f"{name}={text}").startswith(f"{name}={REDACTED}")
    if hinted or (is_secret(name) and not compiled(NO_VALUE).fullmatch(text)):
        return REDACTED
    return value if is_number else redact(text)


def without_tokens(value: Any) -> Any:
    """The last net, over every name and label in a snapshot. What holds no token is returned itself.

    It goes by shape alone, as `my-token:latest` is an image and not a setting.
    """
    if isinstance(value, str):
        clean = without_shapes(value) if len(value) >= 12 and may_hold_a_token(value) else value
        return value if clean == value else clean
    if isinstance(value, dict):
        pairs = tuple(value.items())
        return value if (cleaned := without_tokens(pairs)) is pairs else dict(cleaned)
    if type(value) in (tuple, list):
        if not value or _is_figures(value) or _is_tokenless_text(value):
            return value
        items = [without_tokens(item) for item in value]
        return value if all(map(operator.is_, items, value)) else type(value)(items)
    kind: type = type(value)
    changed = {
        name: new
        for name in _fields_of(kind)
        if type(item := getattr(value, name)) not in _PLAIN and (new := without_tokens(item)) is not item
    }
    return replace(value, **changed) if changed else value


@cache
def _fields_of(kind: type) -> list[str]:
    return [part.name for part in fields(kind) if part.init] if is_dataclass(kind) else []


def _is_figures(items: Sequence[object]) -> bool:
    return isinstance(items[0], _PLAIN) and isinstance(items[-1], _PLAIN)


def _is_tokenless_text(items: Sequence[Any]) -> bool:
    return set(map(type, items)) == {str} and not may_hold_a_token("\n".join(items))


def _same_end(end: str, line: str, clean: str) -> str:
    """What `end`, a line without its prefix, became when the line became `clean`."""
    if not line.rstrip().endswith(end):
        return redact(end)
    return clean.removeprefix(line.rstrip().removesuffix(end)).strip()
