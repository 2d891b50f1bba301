"""What the statuses in an access log say when nothing else was logged."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from servemedic.diagnosis.rule import rule
from servemedic.diagnosis.weighing import with_standing
from servemedic.model.findings import Evidence, Finding, Fix, Outcome, Passed, Specificity
from servemedic.model.logs import Log, RequestCount
from servemedic.model.units import format_number, plural
from servemedic.workload.case import Case
from servemedic.workload.grouping import owner_named, workload_of
from servemedic.workload.standing import FAULTY_SHARES, FEWEST_OF_A_KIND, REAL_SHARE, Episode, standing_of

# Any server sees a few bad requests and aborted calls.
FAILED_SHARE = FAULTY_SHARES["request"]
_NAMED = ("max_request_bytes", "queue_size")
_MOST_LOGS_SHOWN = 3
_CALLER_MISTAKES = (400, 401, 403, 404, 405, 422)


@dataclass(frozen=True)
class _Meaning:
    cause: str
    summary: str
    fix: str
    specificity: Specificity = "weak"


_TIMED_OUT = _Meaning(
    "request.timeout",
    "timed out at the proxy in front of the model",
    "Raise the proxy's limit (nginx: proxy_read_timeout), or make the request faster",
)
_FORMAT = _Meaning(
    "request.content-type",
    "had a Content-Type or Accept that the handler does not support",
    "Send the headers that the handler's input and output functions expect",
)
_MEANINGS = {
    400: _Meaning("container.errors", "were refused", "Read a refused call's response body", "generic"),
    401: _Meaning(
        "auth.credentials", "had no valid key", "Send the server's key in the Authorization header"
    ),
    404: _Meaning(
        "request.wrong-target",
        "named a route or model that the server lacks",
        "Correct the route or model name",
    ),
    406: _FORMAT,
    408: _TIMED_OUT,
    413: _Meaning(
        "request.too-large",
        "were over the server's size limit",
        "Raise {max_request_bytes} (behind nginx, client_max_body_size too), or send less",
    ),
    415: _FORMAT,
    422: _Meaning(
        "request.malformed", "did not match the server's schema", "Correct the field that the reply names"
    ),
    429: _Meaning(
        "request.throttled", "were over the server's rate limit", "Add capacity, or retry with backoff"
    ),
    499: _Meaning(
        "request.timeout",
        "were abandoned by a client that ran out of time",
        "Raise the client's read timeout, or use asynchronous inference for long requests",
    ),
    504: _TIMED_OUT,
    507: _Meaning(
        "memory.host",
        "failed because the worker ran out of memory",
        "Use an instance with more memory, or fewer workers: each loads its own copy of the model",
        "likely",
    ),
}
_QUEUE_FULL = _Meaning(
    "request.throttled",
    "were turned away while others were served, which is what a full queue does",
    "Add workers or instances. A longer queue ({queue_size}) only absorbs short bursts",
)
_FAILED = _Meaning(
    "container.errors",
    "failed",
    "Read a failed call's response body: some servers return the traceback and do not log it",
    "generic",
)


@rule(
    "log/request-statuses",
    "container.errors",
    *sorted({meaning.cause for meaning in _MEANINGS.values()} - {"container.errors"}),
)
def request_statuses(case: Case) -> Iterator[Outcome]:
    """Inference requests in an access log share a failing status, judged by its share of all requests and of
    the latest ones; or a model load got 507."""
    passing: list[Log] = []
    for log in case.snapshot.logs:
        calls = [total for total in log.requests if total.route == "inference"]
        everything, served = sum(total.count for total in calls), log.served
        failing = [_weighed(case, log, total, everything) for total in calls if total.status >= 400]
        yield from failing
        # A multi-model server answers 507 to have a model evicted, so it counts only if nothing is served.
        for total in log.requests if not served else ():
            if total.route == "management" and total.status == 507:
                loads = sum(
                    other.count for other in log.requests if other.example.startswith("POST /models ")
                )
                yield _finding(case, log, total, max(loads, total.count), _MEANINGS[507], "model load")
        if calls and not any(isinstance(one, Finding) and one.severity != "info" for one in failing):
            passing.append(log)
    if requests := sum(
        total.count for log in passing for total in log.requests if total.route == "inference"
    ):
        succeeded = requests - sum(log.failed for log in passing)
        yield Passed(f"{succeeded:,} of {plural(requests, 'request')} succeeded")


@rule("log/health-checks", "container.health-check")
def health_checks(case: Case) -> Iterator[Outcome]:
    """The newest health check in an access log failed. Earlier failures are normal while a model loads."""
    failing: dict[tuple[str | None, int], list[Evidence]] = {}
    for log in case.snapshot.logs:
        status = log.last_health_status
        if status and status < 400:
            yield _model_listing_missing(log) or Passed("The newest health check passed")
        elif status:
            total = next(total for total in log.requests if (total.route, total.status) == ("health", status))
            failed = _evidence(log, total, "The newest health check failed")
            failing.setdefault((log.target, status), []).append(failed)
    for (target, status), evidence in failing.items():
        yield _failed_check(status, evidence, target)


def _failed_check(status: int, evidence: list[Evidence], target: str | None) -> Finding:
    no_route = status in (404, 405)
    route = " ".join((evidence[0].line or "").split()[:2])
    summary = "The server has no health-check route" if no_route else f"The health check answers {status}"
    return Finding(
        cause="container.health-check",
        confidence="high" if no_route else "medium",
        specificity="likely" if no_route else "generic",
        summary=summary + (f", in {len(evidence):,} logs" if len(evidence) > 1 else ""),
        evidence=tuple(evidence[:_MOST_LOGS_SHOWN]),
        fixes=(
            Fix(
                summary=f"Answer {route} with 200 once loaded"
                if no_route
                else "Find why the model is not ready: read the log from the container's start"
            ),
        ),
        target=target,
    )


def _model_listing_missing(log: Log) -> Finding | None:
    """A multi-model endpoint asks for /models beside each ping, and never starts while that is a 404."""
    others = [total for total in log.requests if not total.example.startswith("GET /ping ")]
    if len(others) != 1:
        return None
    [total] = others
    if total.status != 404 or total.count < 2 or not total.example.startswith("GET /models "):
        return None
    return Finding(
        cause="container.contract",
        confidence="medium",
        specificity="weak",
        summary="The server answers /ping but not /models, which a multi-model endpoint also checks",
        evidence=(_evidence(log, total, "Every request for the list of models got 404"),),
        fixes=(Fix(summary="Serve the management API on the same port, or use a multi-model image"),),
        target=log.target,
    )


def _weighed(case: Case, log: Log, total: RequestCount, everything: int) -> Outcome:
    meaning = _QUEUE_FULL if total.status == 503 and log.served else _MEANINGS.get(total.status, _FAILED)
    finding = _finding(case, log, total, everything, meaning, "request")
    is_mistake = total.status in _CALLER_MISTAKES
    # Those before the first success were the caller finding its way.
    attempts = total.recurrence.served_since.count(log.served) if total.recurrence else 0
    stray = is_mistake and log.served and total.count - attempts < FEWEST_OF_A_KIND
    if total.recurrence is None:
        return (
            replace(finding, severity="info") if stray or total.count < FAILED_SHARE * everything else finding
        )
    episode = Episode(log, total.count, total.recurrence)
    standing = standing_of(episode, "caller" if is_mistake else "request")
    if (
        standing == "current"
        and (run := total.recurrence.served_since.count(0)) >= FEWEST_OF_A_KIND
        and log.served
    ):
        how_many = "all" if run == total.count else f"the last {run:,} or more"
        finding = replace(
            finding, severity="critical", summary=f"{finding.summary}, {how_many} since the last success"
        )
    outcome = with_standing(finding, "occasional" if stray and standing == "current" else standing, episode)
    return replace(outcome, summary=finding.summary) if standing == "occasional" or stray else outcome


def _finding(
    case: Case, log: Log, total: RequestCount, everything: int, meaning: _Meaning, noun: str
) -> Finding:
    share, settings = total.count / everything, workload_of(case, owner_named(case, log.target)).settings
    fix = Fix(summary=meaning.fix.format_map({name: settings.called(name) for name in _NAMED}))
    return Finding(
        cause=meaning.cause,
        severity="critical" if share >= REAL_SHARE else "warning",
        confidence="medium",
        specificity=meaning.specificity,
        summary=f"{total.count:,} of {plural(everything, noun)} {meaning.summary} (HTTP {total.status})",
        evidence=(_evidence(log, total, f"{format_number(100 * share)}% of {noun}s", share),),
        # Where the status names no cause, the step is only to look.
        fixes=(replace(fix, kind="immediate") if meaning.specificity == "generic" else fix,),
        target=log.target,
    )


def _evidence(log: Log, total: RequestCount, summary: str, share: float | None = None) -> Evidence:
    return Evidence(
        summary=summary,
        value=share,
        unit="ratio" if share else None,
        threshold=FAILED_SHARE if share else None,
        line=total.example,
        location=log.source,
        count=total.count,
    )
