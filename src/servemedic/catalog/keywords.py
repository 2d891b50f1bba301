"""Finds the plain text that a regular expression cannot match without.

Searching for that text first means that most patterns are never compiled, and that a large log can be
scanned for literals.
"""

import json
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from servemedic.catalog.outlines import squeezed

SHORTEST_KEYWORD = 4
_LONG_TEXT = 10_000


def required_keywords(pattern: str, shortest: int = SHORTEST_KEYWORD) -> list[str]:
    """Lower-case texts of which every match holds at least one. Raises ValueError if there are none."""
    keywords = _of_sequence(_parsed(pattern))
    if _shortest(keywords) < shortest:
        raise ValueError(f"every branch of pattern needs a run of {SHORTEST_KEYWORD} plain characters")
    return sorted(set(keywords)) if _shortest(keywords) else []


def _parsed(pattern: str) -> Any:
    # The standard library has no public syntax tree for patterns.
    return re._parser.parse(pattern)  # type: ignore[attr-defined]


def _shortest(keywords: list[str]) -> int:
    return min((len(keyword.replace(" ", "")) for keyword in keywords), default=0)


def _of_sequence(nodes: Iterable[tuple[Any, Any]]) -> list[str]:
    options: list[list[str]] = []
    run = ""
    for operator, argument in nodes:
        if operator.name == "LITERAL" and argument < 128:
            run += chr(argument).lower()
            continue
        options += [[run.strip()], _of_node(operator.name, argument, run)]
        run = ""
    return max([*options, [run.strip()]], key=_shortest)


def _of_node(operator: str, argument: Any, preceding: str) -> list[str]:
    if inner := _inner(operator, argument):
        return _of_sequence(inner)
    if operator == "BRANCH":
        # The parser moves a prefix that all branches share out of them; put it back.
        prefix = [(re._constants.LITERAL, ord(char)) for char in preceding]  # type: ignore[attr-defined]
        return [keyword for branch in argument[1] for keyword in _of_sequence([*prefix, *branch])]
    return []


@cache
def needs_of(pattern: str) -> str:
    """All the plain text that a match needs. As JSON it is cached, and loaded only when asked about."""
    return json.dumps([_needs(_parsed(pattern))], separators=(",", ":"))


def could_match(needs: str, text: str, form: Callable[[str], str]) -> bool:
    """Whether a text, already in that form, holds a pattern's needs."""
    return _holds(_loaded(needs, form), text)


def is_in(pattern: str, text: str) -> bool:
    """Whether a text holds a match. A long one is searched for the plain text first, which is faster."""
    is_possible = len(text) < _LONG_TEXT or could_match(needs_of(pattern), squeezed(text), squeezed)
    return is_possible and bool(re.search(pattern, text, re.MULTILINE))


# All of the texts, the longest first, and one alternative of each choice.
_Needs = tuple[str, list[str], list[list["_Needs"]]]


def _holds(alternatives: list[_Needs], text: str) -> bool:
    for longest, others, choices in alternatives:
        if longest in text and all(map(text.__contains__, others)):
            for choice in choices:
                if not _holds(choice, text):
                    break
            else:
                return True
    return False


@cache
def _loaded(needs: str, form: Callable[[str], str]) -> list[_Needs]:
    def in_form(alternatives: list[_Needs]) -> list[_Needs]:
        return [
            (form(longest), [*map(form, others)], [*map(in_form, choices)])
            for longest, others, choices in alternatives
        ]

    return in_form(json.loads(needs))


def _needs(nodes: Iterable[tuple[Any, Any]]) -> _Needs:
    texts, choices = [""], []
    for operator, argument in nodes:
        if operator.name == "LITERAL" and argument < 128:
            texts[-1] += chr(argument).lower().strip()
            continue
        if operator.name == "BRANCH":
            choices.append([_needs(branch) for branch in argument[1]])
        elif inner := _inner(operator.name, argument):
            longest, others, within = _needs(inner)
            texts, choices = [*texts, longest, *others], choices + within
        texts.append("")
    longest, *others = sorted(set(texts), key=len, reverse=True)
    return longest, list(filter(None, others)), sorted(choices, key=len)


def _inner(operator: str, argument: Any) -> Any:
    """The part of a group, a look-ahead or a repeat that must occur."""
    must = operator in ("ASSERT", "MAX_REPEAT", "MIN_REPEAT") and argument[0] > 0
    return argument[-1] if must or operator == "SUBPATTERN" else None
