"""Exceptions that the catalogue does not know, raised by the user's own code."""

import re
from collections.abc import Iterator

from servemedic.catalog.frames import describe_frame, is_handler, users_frame
from servemedic.catalog.wording import names_exception
from servemedic.diagnosis.log_evidence import quote
from servemedic.diagnosis.ranking import SEVERITIES
from servemedic.diagnosis.rule import rule
from servemedic.diagnosis.weighing import weighed
from servemedic.model.findings import Finding, Fix, Outcome
from servemedic.model.logs import Frame, LogEntry
from servemedic.model.shell import note
from servemedic.workload.case import Case

_MOST_FINDINGS = 3
_LONGEST_EXCEPTION = 200
_RELAYED = re.compile(
    r"PredictionException: (?P<raised>.{3,}?)(?: : \d{3})?$"
    r"|server error \(5\d\d\) from \S+ with message \"(?P<body>.*)"
    r"|\"message\": ?\"prediction failure\", ?\"error\": ?\"(?P<failure>.*)"
    r"|\"type\": ?\"InternalServerException\", ?\"message\": ?\"(?P<wrapped>.*)"
)
_END_OF_BODY = re.compile(r"\"?\s*\}?\s*\"\. See https?://.*|\"\s*\}?\s*\"?\.?$")
# Bodies that the server writes itself, which say nothing of the handler.
_STOCK_BODY = re.compile(
    r"<html|<!doctype|internal ?server ?error|bad gateway|unavailable|time(?:d )?out"
    r"|worker (?:died|disconnected)|prediction fail|during rolling batch inference"
    r"|^\W*(?:\w+\W*)?$",
    re.IGNORECASE,
)
_A_FAILED_CALL = re.compile(
    r"(?i)connect|server|engine|client|http|\b5\d\d\b|payload|benchmark|request|stream"
)
# The worker was told to stop, or lost its server: a consequence of something else.
_INTERRUPTIONS = re.compile(r"SystemExit|KeyboardInterrupt|BrokenPipe|ConnectionReset|CancelledError")


@rule("log/handler-exception", "code.handler")
def handler_exception(case: Case) -> Iterator[Outcome]:
    """An exception that no signature knows, raised in the user's own frame or relayed by the server as a
    `PredictionException` or as the body of a 5xx `ModelError` or of a 424."""
    unknown = list(_unknown_entries(case))
    raised = [
        entry
        for entry in unknown
        if users_frame(entry.traceback) and not (_follows_a_crash(case, entry) or _is_a_callers(entry))
    ]
    outcomes = [weighed(case, _raised_in_user_code(entry), [entry]) for entry in raised]
    findings = (one for one in outcomes if isinstance(one, Finding))
    yield from sorted(findings, key=lambda one: -SEVERITIES.index(one.severity))[:_MOST_FINDINGS]
    relayed = [(entry, message) for entry in unknown if (message := _relayed_message(entry))]
    known = " ".join(
        match.entry.message for match in case.matches if match.signature.specificity != "generic"
    )
    for entry, message in [] if raised else [pair for pair in relayed if pair[1] not in known][:1]:
        finding = Finding(
            cause="code.handler",
            confidence="medium",
            specificity="weak",
            summary=f"The handler raised an error: {message[:_LONGEST_EXCEPTION]}",
            evidence=quote([entry]),
            fixes=(
                Fix(summary="Find this message's traceback in the container's log, and correct that line"),
            ),
        )
        yield weighed(case, finding, [entry])


def _follows_a_crash(case: Case, entry: LogEntry) -> bool:
    """Once the engine has died, any script that calls it raises too."""
    deaths = (match.entry for match in case.matches if match.signature.cause == "container.worker-died")
    crashed = any(one.source == entry.source and one.line_number <= entry.line_number for one in deaths)
    return (
        crashed
        and not is_handler(users_frame(entry.traceback))
        and _A_FAILED_CALL.search(entry.message) is not None
    )


def _is_a_callers(entry: LogEntry) -> bool:
    """A script that calls the model is told of a fault, and is not where that lies."""
    return "RpcError" in entry.message and not is_handler(users_frame(entry.traceback))


def _unknown_entries(case: Case) -> Iterator[LogEntry]:
    """Lines that no signature explains, leaving out exceptions that only wrap an explained one."""
    chain_explained = False
    for entry, match in case.entries:
        explained = match is not None and (
            match.signature.specificity != "generic" or match.signature.harmless
        )
        if entry.traceback:
            explained = chain_explained = explained or (entry.traceback.wraps_earlier and chain_explained)
        if not explained and not _INTERRUPTIONS.search(entry.message):
            yield entry


def _raised_in_user_code(entry: LogEntry) -> Finding:
    frame = users_frame(entry.traceback)
    assert frame
    exception = names_exception(entry.message)
    error = (exception[0] if exception else entry.message)[:_LONGEST_EXCEPTION]
    place = describe_frame(frame)
    return Finding(
        cause="code.handler",
        confidence="medium",
        specificity="likely",
        summary=f"Your code raised {error}" if exception else f"Your code failed at: {error}",
        evidence=quote([entry]),
        fixes=(
            Fix(
                summary=f"Correct {place}",
                steps=(
                    note(
                        f"To reproduce it, {_how_to_run(frame)} in the same image, with the same model files."
                    ),
                    note("Repack the artifact, or rebuild the image, and deploy again."),
                ),
            ),
        ),
    )


def _how_to_run(frame: Frame) -> str:
    if frame.function == "<module>":
        return f"import {frame.path.rpartition('/')[2]}"
    # Python's other made-up names, such as <listcomp>, cannot be called either.
    return f"call {frame.function}" if (frame.function or "").isidentifier() else "run that code"


def _relayed_message(entry: LogEntry) -> str | None:
    line = " ".join(entry.message.split())
    rest = [] if "PredictionException" in line else " ".join(entry.continuation).split()
    text = " ".join([line, *rest])
    found = _RELAYED.search(text) if "message" in text or "PredictionException" in text else None
    # A reply's JSON body may start on a later line, which is no error by itself.
    if not found or not found.lastgroup:
        return None
    body = _END_OF_BODY.sub("", found[found.lastgroup]).strip()
    if inner := re.search(r"\"(?:message|error|detail)\": ?\"(.*)", body):
        body = inner[1]
    exception = names_exception(body)
    # The last word of "Internal Server Error" is not an exception's name.
    is_named = exception is not None and exception["type"] not in ("Error", "InternalServerError")
    return body if is_named or not _STOCK_BODY.search(body) else None
