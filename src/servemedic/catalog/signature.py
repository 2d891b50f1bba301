"""One log signature, and its validation from the YAML that people write."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, get_args

from servemedic.catalog.keywords import needs_of, required_keywords
from servemedic.catalog.server import SETTINGS
from servemedic.model.findings import FixKind, Severity, Specificity

PLACEHOLDER = re.compile(r"\{([a-z_][a-z0-9_]*)(?:\|([^{}]*))?\}")
# Opens a lookahead, so the match stays short and a vendor's own signature wins the line.
_AFTER_ERROR = (
    r"""(?:Error|Exception)(?:[:)\]]|\W{1,2}: ?["'{\\]| occurred| response|(?<=(?-i:ERROR))\b)"""
    r"(?=.{0,200}?(?<![a-z])"
)
LIMIT_OWNERS = ("client", "platform", "proxy", "server", "engine")


@dataclass(frozen=True, kw_only=True)
class Signature:
    """A message that names a cause, or with `cause: none` a harmless one. See docs/signatures.md."""

    id: str
    cause: str
    pattern: str
    summary: str
    # The part of `pattern` that counts only in an error, or in a question.
    in_error: str = ""
    specificity: Specificity = "exact"
    severity: Severity = "critical"
    # It tells how the process was set up, so requests that succeed later do not end it.
    lasts: bool = False
    near: str | None = None
    unless: str | None = None
    fix: str = ""
    kind: FixKind = "redeploy"
    steps: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    compute: str | None = None
    limit: dict[str, str] = field(default_factory=dict)
    wont_help: dict[str, str] = field(default_factory=dict)
    source: str = ""
    examples: list[str] = field(default_factory=list)
    counterexamples: list[str] = field(default_factory=list)
    # Derived from the pattern: every match contains one of these, in lower case.
    keywords: list[str] = field(default_factory=list)
    # The same for one line, where a short word will do in place of "error".
    line_keywords: list[str] = field(default_factory=list)
    # All of the pattern's plain text, for `could_match`.
    needs: str = field(default="", repr=False)

    @property
    def harmless(self) -> bool:
        return self.cause == "none"


_TEXT_LISTS = ("steps", "examples", "counterexamples")
_TEXT_MAPS = ("environment", "settings", "limit", "wont_help")
_CHOICES = {"specificity": Specificity, "severity": Severity, "kind": FixKind}


def parse_signature(entry: object, causes: Mapping[str, object]) -> Signature:
    """Validate one entry of a signature file. Raises ValueError, saying what to change."""
    if not isinstance(entry, dict):
        raise ValueError("an entry must be a mapping with id, cause, pattern and summary")
    allowed = {part.name for part in fields(Signature)} - {"keywords", "line_keywords", "needs"}
    if unknown := sorted(map(str, entry.keys() - allowed)):
        raise ValueError(f"unknown key {unknown[0]}; the keys are {', '.join(sorted(allowed))}")
    values = {key: _typed(key, value) for key, value in entry.items() if value is not None}
    branches = [values[key] for key in ("pattern", "in_error") if values.get(key)]
    if words := values.get("in_error"):
        values["pattern"] = "|".join(filter(None, [values.get("pattern"), f"{_AFTER_ERROR}(?:{words}))"]))
    if missing := [key for key in ("id", "cause", "pattern", "summary") if not values.get(key)]:
        raise ValueError(f"{missing[0]} is missing")
    if values["cause"] != "none" and values["cause"] not in causes:
        raise ValueError(f"unknown cause {values['cause']}; `servemedic explain` lists them")
    for key in ("pattern", "near", "unless"):
        try:
            re.compile(values.get(key, ""))
        except re.error as error:
            raise ValueError(f"{key} is not a regular expression: {error}") from None
    keywords = required_keywords(values["pattern"])
    in_a_line = [word for branch in branches for word in required_keywords(branch, shortest=0) or keywords]
    signature = Signature(
        **values, keywords=keywords, line_keywords=in_a_line, needs=needs_of(values["pattern"])
    )
    _check_limit(signature.limit)
    if unknown := sorted(signature.settings.keys() - SETTINGS.keys()):
        raise ValueError(f"unknown setting {unknown[0]}; the settings are {', '.join(SETTINGS)}")
    _check_placeholders(signature)
    return signature


def _typed(key: str, value: object) -> Any:
    if key in _TEXT_LISTS:
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise ValueError(f"{key} must be text or a list of texts")
        return items
    if key in _TEXT_MAPS:
        if not isinstance(value, dict) or not all(
            isinstance(item, str) for item in (*value, *value.values())
        ):
            raise ValueError(f"{key} must map text to text; quote numbers and booleans")
        return value
    if not isinstance(value, bool if key == "lasts" else str):
        raise ValueError(f"{key} must be {'true or false' if key == 'lasts' else 'text'}")
    if key in _CHOICES and value not in get_args(_CHOICES[key]):
        raise ValueError(f"{key} must be one of {', '.join(get_args(_CHOICES[key]))}")
    return value


def _check_limit(limit: Mapping[str, str]) -> None:
    if limit and (set(limit) != {"owner", "setting"} or limit["owner"] not in LIMIT_OWNERS):
        raise ValueError(f"limit needs a setting and an owner, one of {', '.join(LIMIT_OWNERS)}")


def _check_placeholders(signature: Signature) -> None:
    groups = {*re.compile(signature.pattern).groupindex, *re.compile(signature.near or "").groupindex}
    changes = (*signature.environment.values(), *signature.settings.values())
    templates = (signature.summary, signature.fix, *signature.steps, *changes)
    for template in templates:
        for name, _ in PLACEHOLDER.findall(template):
            if name not in groups:
                raise ValueError(f"{{{name}}} is not a named group of pattern or near")
