"""What is kept of a log after it has been streamed."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Literal

from servemedic.model.metrics import Series

Level = Literal["debug", "info", "warning", "error"]

# Starts the source of a log that is really a field of SageMaker's reply.
FAILURE_REASON = "FailureReason of "
# At their usual pace, so many health checks and scrapes take over a minute.
FEWEST_POLLS = 20
# The same for the events and conditions of a Kubernetes workload.
STATUS_OF = "the status of "


@dataclass(frozen=True, kw_only=True)
class Frame:
    path: str
    line: int | None = None
    function: str | None = None


@dataclass(frozen=True, kw_only=True)
class Traceback:
    """The stack that ended in a log entry, outermost frame first."""

    frames: tuple[Frame, ...] = ()
    # True when this exception was raised while another was being handled, so the other is deeper.
    wraps_earlier: bool = False


@dataclass(frozen=True, kw_only=True)
class Recurrence:
    """Where a kind of line stands among the requests that succeeded."""

    last_line: int
    served_before: int
    # The successes after each of its last occurrences, oldest first.
    served_since: tuple[int, ...]
    # After the very last: those of its own stream, and the time until the log's last success.
    served_in_stream: int
    quiet_s: float | None = None


# A server that is `loaded` has got through its start, though one of its models may have failed.
PhaseName = Literal["starting", "loaded", "ready", "served", "stopping"]


@dataclass(frozen=True)
class PhaseMark:
    phase: PhaseName
    line: int
    # The successes before it.
    served: int
    stream: str | None = None


@dataclass(frozen=True, kw_only=True)
class LogEntry:
    """A redacted line that looks like an error or matches a signature, with its repeats folded in."""

    text: str
    message: str
    source: str
    line_number: int
    stream: str | None = None
    level: Level | None = None
    count: int = 1
    first_time: datetime | None = None
    last_time: datetime | None = None
    # The following lines that may be the rest of this one, wrapped by a terminal.
    continuation: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    traceback: Traceback | None = None
    recurrence: Recurrence | None = None


Route = Literal["inference", "health", "management", "other"]


@dataclass(frozen=True, kw_only=True)
class RequestCount:
    """The access-log lines of one kind of route that share a status."""

    route: Route
    status: int
    count: int
    example: str
    recurrence: Recurrence | None = None


@dataclass(frozen=True, kw_only=True)
class Timings:
    """Mean times of the inference requests whose log lines give them: in a large log, of a sample."""

    requests: int
    total_s: float
    # Time in a worker. The rest of the total is waiting for one.
    service_s: float | None = None
    # Those that waited for longer than they were served.
    queued: int | None = None


@dataclass(frozen=True, kw_only=True)
class Log:
    """One file, paste or log group."""

    source: str
    lines: int
    # True when the text has the shape of a log (times, levels or access lines) and not of prose.
    structured: bool = True
    entries: tuple[LogEntry, ...] = ()
    # Distinct candidate lines that were seen after the limit on entries was reached.
    entries_dropped: int = 0
    requests: tuple[RequestCount, ...] = ()
    # Status of the newest health check: early failures are normal while a model loads.
    last_health_status: int | None = None
    # What the server printed about itself at start-up, such as `server` and `workers`.
    settings: dict[str, str] = field(default_factory=dict)
    # The deployment, variant or component that wrote the log, when the source knows it.
    target: str | None = None
    timings: Timings | None = None
    # Inference requests in each log stream, which is one instance's.
    requests_by_stream: dict[str, int] = field(default_factory=dict)
    # Successes that the server reported in other lines than an access log's.
    served_otherwise: int = 0
    last_served: datetime | None = None
    # Health checks and scrapes that it answered since then.
    polls_since_served: int = 0
    phases: tuple[PhaseMark, ...] = ()
    # From its statistics lines.
    series: tuple[Series, ...] = ()

    @cached_property
    def served(self) -> int:
        logged = (one.count for one in self.requests if one.route == "inference" and one.status < 400)
        return sum(logged) + self.served_otherwise

    @property
    def failed(self) -> int:
        return sum(one.count for one in self.requests if one.route == "inference" and one.status >= 400)
