"""All the evidence about an incident, independent of where it was read."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from importlib import import_module
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Literal

from servemedic.model.deployment import Container, Deployment
from servemedic.model.events import ChangeEvent, Fact, Words
from servemedic.model.gpus import Gpu
from servemedic.model.logs import Log
from servemedic.model.metrics import Objective, Series, Total
from servemedic.model.prices import Price
from servemedic.model.scaling import Scaling
from servemedic.model.startups import Startup

# Making these classes would take a tenth of the time that a pasted error needs.
if TYPE_CHECKING:
    from servemedic.model.alarms import AlarmListing
    from servemedic.model.alerts import Alert
    from servemedic.model.artifacts import Contents
    from servemedic.model.batch import BatchJob
    from servemedic.model.benchmarks import Benchmark
    from servemedic.model.checkpoints import Checkpoint
    from servemedic.model.containers import ContainerRun
    from servemedic.model.declarations import Declaration
    from servemedic.model.probes import Probe
    from servemedic.model.profiles import Profile
    from servemedic.model.violations import MonitorRun

Depth = Literal["listed", "screened", "full"]


@dataclass(frozen=True, kw_only=True)
class Gap:
    """Something that could not be read: `what`, `why`, and `how` to make it readable."""

    what: str
    why: str
    how: str
    # A source failed or was not understood, so a fault may be hidden in it.
    unread: bool = False


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    # When live evidence was read. Rules use it as "now", so a saved snapshot never ages.
    taken_at: datetime | None = None
    sources: tuple[str, ...] = ()
    deployments: tuple[Deployment, ...] = ()
    logs: tuple[Log, ...] = ()
    gaps: tuple[Gap, ...] = ()
    metrics: tuple[Series, ...] = ()
    scaling: tuple[Scaling, ...] = ()
    events: tuple[ChangeEvent, ...] = ()
    facts: tuple[Fact, ...] = ()
    objectives: tuple[Objective, ...] = ()
    prices: tuple[Price, ...] = ()
    gpus: tuple[Gpu, ...] = ()
    totals: tuple[Total, ...] = ()
    startups: tuple[Startup, ...] = ()
    monitor_runs: tuple[MonitorRun, ...] = ()
    profiles: tuple[Profile, ...] = ()
    probes: tuple[Probe, ...] = ()
    checkpoints: tuple[Checkpoint, ...] = ()
    artifacts: tuple[Contents, ...] = ()
    batch_jobs: tuple[BatchJob, ...] = ()
    alarms: tuple[AlarmListing, ...] = ()
    alerts: tuple[Alert, ...] = ()
    containers: tuple[ContainerRun, ...] = ()
    words: tuple[Words, ...] = ()
    # From pasted commands and code, which say how a server starts and not where.
    launches: tuple[Container, ...] = ()
    benchmarks: tuple[Benchmark, ...] = ()
    # A review keeps each deployment's evidence apart, since names repeat across regions. `deployments`
    # lists theirs too.
    members: tuple[Snapshot, ...] = ()
    # Of a member: its name alone, its settings and main metrics, or all that a diagnosis reads.
    depth: Depth | None = None
    declarations: tuple[Declaration, ...] = ()

    @property
    def has_numbers(self) -> bool:
        sections = (
            self.metrics,
            self.totals,
            self.gpus,
            self.scaling,
            self.facts,
            self.startups,
            self.launches,
        )
        logged = any(log.timings or log.series for log in self.logs)
        return logged or any((*sections, self.profiles, self.benchmarks))


def merge(snapshots: Iterable[Snapshot]) -> Snapshot:
    """Join snapshots: lists are concatenated, and for a single value the later snapshot wins."""
    merged: dict[str, Any] = {}
    parts = list(snapshots)
    for section in fields(Snapshot):
        if values := list(filter(None, map(attrgetter(section.name), parts))):
            is_list = isinstance(values[0], tuple)
            merged[section.name] = tuple(chain.from_iterable(values)) if is_list else values[-1]
    return Snapshot(**merged)


def load_section_types() -> None:
    """Lets `Snapshot`'s annotations be evaluated."""
    for name in (
        "alarms",
        "alerts",
        "artifacts",
        "batch",
        "benchmarks",
        "checkpoints",
        "containers",
        "declarations",
        "probes",
        "profiles",
        "violations",
    ):
        found = vars(import_module(f"servemedic.model.{name}"))
        globals().update({key: kind for key, kind in found.items() if key not in globals()})
