"""What a person's words, their paste and an unknown error's place point to."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from servemedic.catalog.language import (
    Complaint,
    affirmed,
    complaints,
    is_said,
    plain,
    sentences,
    term,
    tried_in,
)
from servemedic.catalog.loading import bundled_signatures
from servemedic.catalog.wording import only_asks
from servemedic.diagnosis.log_evidence import unexplained_errors
from servemedic.model.logs import LogEntry
from servemedic.workload.case import Case
from servemedic.workload.grouping import workload_of

# A manifest's having such a key tells of no trouble with it.
_USUAL_KEY = re.compile(r"(?m)^[ \t-]*(?:containerconcurrency|[a-z]+probe|restartpolicy|rollingupdate):")
_MOST_ERRORS = 3
_EXCERPT_LINES = 60
# The strength of so many hints. One alone is often chance.
_HINTS = (0, 0.15, 0.5, 1.0, 1.4)
_TRIED_SHARE = 0.3
_RETOLD_WEIGHT = 7


@dataclass(frozen=True)
class Heard:
    complaint: Complaint
    # 1 when it is said outright; hints add to that, or stand in for it.
    strength: float
    # The sentence, or else the error, that shows it.
    sentence: str | None
    error: LogEntry | None
    was_tried: bool

    @property
    def suspects(self) -> dict[str, float]:
        share = self.strength * (_TRIED_SHARE if self.was_tried else 1)
        return {cause: weight * share for cause, weight in self.complaint.suspects.items()}


def said_in(case: Case) -> str:
    return "\n".join(words.text for words in case.snapshot.words).strip()


def complains_of(case: Case, kind: str) -> bool:
    """`kind` is a term of the catalogue's, such as `slow`."""
    return bool(case.snapshot.words) and is_said(term(kind), plain(said_in(case)))


def heard(case: Case) -> list[Heard]:
    """The most telling first."""
    said, errors = said_in(case), unexplained_errors(case)[:_MOST_ERRORS]
    if not (said or errors):
        return []
    words, traits = plain(said), workload_of(case, (None, None)).traits
    # A whole log with no question holds almost any word somewhere.
    pastes = [one.pasted for one in case.snapshot.words if said or one.pasted.count("\n") < _EXCERPT_LINES]
    everything = "\n".join([words, *map(str.lower, pastes)])
    # An error that is pasted under a sentence finishes it, and would be heard if it were retold.
    told = "\n".join([words, *(plain(error.message) for error in errors if said)])
    is_asked = complains_of(case, "personal") or complains_of(case, "unwell")
    is_untroubled = not (errors or any(map(str.strip, pastes))) and _tells_of_no_trouble(words)
    parts = [*sentences(said), *(line for paste in pastes for line in paste.splitlines())]
    parts.sort(key=only_asks)
    for entry, match in case.entries:
        if match and match.signature.harmless and entry.message.lower() not in words:
            everything = everything.replace(entry.message.lower(), "")
    found, telling_against = [], _USUAL_KEY.sub("", everything)
    for one in (*complaints(), *(_retold(everything) if is_asked else ())):
        if (one.only_on and traits.isdisjoint(one.only_on)) or not traits.isdisjoint(one.not_on):
            continue
        error = next((error for error in errors if _was_raised(one, error)), None)
        holds = (
            _is_told(one, told)
            and bool(error or not one.raised)
            and all(is_said(pattern, everything) for pattern in one.shows)
        )
        hints = [
            pattern for pattern in one.hints if said and is_said(pattern, everything, may_be_denied=True)
        ]
        if not (holds or hints):
            continue
        is_excepted = one.unless and is_said(one.unless, telling_against)
        hinted = _HINTS[min(len(hints), len(_HINTS) - 1)]
        strength = min(hinted, _HINTS[2]) if is_excepted else holds + hinted
        signs = [*([one.topic] if one.topic else [*one.says, *one.shows])[: int(holds)], *hints]
        telling = (part for sign in signs for part in parts if is_said(sign, plain(part), may_be_denied=True))
        sentence = next(telling, None)
        if is_untroubled or (sentence and only_asks(sentence)):
            strength = min(strength, _HINTS[2])
        was_tried = bool(one.tried and re.search(one.tried, tried_in(said)))
        if strength:
            found.append(Heard(one, strength, sentence, error, was_tried))
    return sorted(found, key=lambda one: -one.strength * max(one.complaint.suspects.values()))


def _is_told(complaint: Complaint, told: str) -> bool:
    if not all(told and is_said(pattern, told) for pattern in complaint.says):
        return False
    return not complaint.topic or any(
        all(is_said(pattern, passage) for pattern in (complaint.topic, *complaint.says))
        for passage in map("\n".join, pairwise([*sentences(told), ""]))
    )


def _tells_of_no_trouble(words: str) -> bool:
    """They only ask how a thing is done, or their trouble is over."""
    if mended := list(affirmed(term("mended"), words)):
        return not is_said(term("persists"), words[mended[-1].end() :], may_be_denied=True)
    only_wishes = all(is_said(term("wishes"), one) for one in sentences(words))
    return only_wishes and not is_said(term("suffers"), re.sub(term("supposes"), "", words))


def _retold(text: str) -> Iterator[Complaint]:
    """In a question, an error's wording counts without the word "error" before it."""
    for one in bundled_signatures():
        if one.in_error and one.severity == "critical" and any(word in text for word in one.line_keywords):
            is_vague = one.specificity == "generic" or "{" in one.summary + one.fix
            yield Complaint(
                id=one.id,
                why=one.summary,
                shows=[f"(?i:{one.in_error})"],
                unless=one.unless and f"(?i:{one.unless})",
                suspects={one.cause: _RETOLD_WEIGHT / (1 + is_vague)},
                fix="" if is_vague else one.fix,
            )


def weights(case: Case) -> Counter[str]:
    """How strongly all that was heard points to each cause, in tenths."""
    total = Counter[str]()
    for one in case.view(heard):
        total.update({cause: round(10 * weight) for cause, weight in one.suspects.items()})
    return total


def _was_raised(complaint: Complaint, error: LogEntry) -> bool:
    if not complaint.raised:
        return False
    frames = (
        (f"{frame.path} in {frame.function}" for frame in error.traceback.frames)
        if error.traceback
        else error.before[-3:]
    )
    text = "\n".join([*frames, error.message]).lower()
    return all(re.search(pattern, text, re.MULTILINE) for pattern in complaint.raised)
