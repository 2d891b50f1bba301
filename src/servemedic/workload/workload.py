"""Everything in a snapshot that concerns one variant or component, which is judged by itself."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from servemedic.catalog.instances import Instance, instance_named
from servemedic.catalog.keywords import is_in
from servemedic.catalog.matcher import Match
from servemedic.catalog.outlines import outline
from servemedic.model.deployment import Container, Deployment, Mode, Variant
from servemedic.model.events import ChangeEvent, Fact
from servemedic.model.findings import Owner, same_owner
from servemedic.model.gpus import Gpu
from servemedic.model.logs import Log, LogEntry
from servemedic.model.metrics import Objective, Series, Total
from servemedic.model.prices import Price
from servemedic.model.scaling import Policy, Scaling
from servemedic.model.startups import Startup
from servemedic.workload.case import Case, Viewable
from servemedic.workload.platform import Platform
from servemedic.workload.registry import platform_named, platforms
from servemedic.workload.server_settings import ServerSettings

if TYPE_CHECKING:
    from servemedic.model.declarations import Declaration
    from servemedic.workload.load import Load

_TELLING_ENTRIES = 50
_ASKS_FOR_TEXT = re.compile(r"chat|completion|generat|/messages|/responses")
_OWN_IMAGE = r"(?i:dockerfile|docker build|(?:own|custom)(?: \S+){0,2} (?:image|container))"


@dataclass(frozen=True, kw_only=True)
class Workload(Viewable):
    # For the evidence that belongs to no one workload.
    case: Case = field(default_factory=Case, repr=False, compare=False)
    owner: Owner = (None, None)
    # What a finding names as its target: the variant if there are several, else the deployment.
    name: str | None = None
    deployment: Deployment | None = None
    variant: Variant | None = None
    series: tuple[Series, ...] = ()
    scaling: Scaling | None = None
    # What `scaling` was joined from.
    scaling_parts: tuple[Scaling, ...] = ()
    events: tuple[ChangeEvent, ...] = ()
    logs: tuple[Log, ...] = ()
    facts: tuple[Fact, ...] = ()
    objectives: tuple[Objective, ...] = ()
    prices: tuple[Price, ...] = ()
    gpus: tuple[Gpu, ...] = ()
    totals: tuple[Total, ...] = ()
    startups: tuple[Startup, ...] = ()

    def fact(self, key: str) -> Fact | None:
        """The last one given wins."""
        return next((fact for fact in reversed(self.facts) if fact.key == key), None)

    def number(self, key: str) -> float | None:
        fact = self.fact(key)
        return None if fact is None or isinstance(fact.value, str) else float(fact.value)

    def text(self, key: str) -> str | None:
        fact = self.fact(key)
        return str(fact.value) if fact else None

    @property
    def instance_type(self) -> str | None:
        return self.text("instance_type") or (self.variant.instance_type if self.variant else None)

    @property
    def fleet(self) -> int | None:
        """Instances or copies now. A stated size is taken as given."""
        if stated := self.number("instances"):
            return int(stated)
        if self.variant is None:
            return None
        return self.variant.copies if self.variant.kind == "component" else self.variant.instances

    @property
    def multi_model(self) -> bool:
        if (stated := self.number("multi_model")) is not None:
            return bool(stated)
        if self.variant and self.variant.containers:
            return self.variant.multi_model
        return any(series.signal in ("model_cache_hit", "models_loaded") for series in self.series)

    @property
    def mode(self) -> Mode:
        if self.variant and self.variant.serverless:
            return "serverless"
        if self.deployment:
            return self.deployment.mode
        signals = {series.signal for series in self.series}
        if signals & {"backlog", "backlog_wait", "backlog_per_instance"} or self.text("mode") == "async":
            return "async"
        return (
            "serverless"
            if "concurrency_used" in signals or self.text("mode") == "serverless"
            else "real-time"
        )

    @property
    def containers(self) -> tuple[Container, ...]:
        return (self.variant and self.variant.containers) or self.case.snapshot.launches

    @property
    def environment(self) -> dict[str, str]:
        return {name: value for container in self.containers for name, value in container.environment.items()}

    @cached_property
    def lines(self) -> list[tuple[LogEntry, Match | None]]:
        """Its own part of `case.entries`."""
        own = {id(entry) for log in self.logs for entry in log.entries}
        return [line for line in self.case.entries if id(line[0]) in own]

    def mentions(self, pattern: str) -> bool:
        return is_in(pattern, self.log_text)

    @cached_property
    def log_text(self) -> str:
        """Enough of its logs, and of the words beside them, to tell which server wrote them, and where."""
        parts = [part for words in self.case.snapshot.words for part in (words.text, words.pasted)]
        for entry in (entry for log in self.logs for entry in log.entries[:_TELLING_ENTRIES]):
            frames = entry.traceback.frames if entry.traceback else ()
            parts += [entry.text, *entry.before, *entry.after, *(frame.path for frame in frames)]
        return "\n".join({outline(part): part for part in dict.fromkeys(parts)}.values())

    @cached_property
    def settings(self) -> ServerSettings:
        return ServerSettings(self)

    @property
    def declaration(self) -> "Declaration | None":
        return next(iter(self.declarations), None)

    @cached_property
    def declarations(self) -> list["Declaration"]:
        """Several, when the files deploy it in several ways under one name."""
        listed = self.case.snapshot.declarations
        is_launched = self.containers and self.containers is self.case.snapshot.launches
        own = (one for one in listed if one.deployment or is_launched)
        return [one for one in own if same_owner((one.deployment, one.variant), self.owner)]

    @property
    def policies(self) -> tuple[Policy, ...]:
        return (self.scaling and self.scaling.policies) or ()

    @property
    def unit(self) -> str:
        """What the fleet is made of, in the plural."""
        return "copies" if self.variant and self.variant.kind == "component" else self.platform.unit

    @cached_property
    def platform(self) -> Platform:
        if named := self.deployment.platform if self.deployment else self.text("platform"):
            return platform_named(named)
        *hosted, own = platforms()
        if claiming := next((platform for platform in hosted if platform.claims(self)), None):
            return claiming
        server = self.settings.server
        return platform_named(server.home) if server and server.home else own

    @cached_property
    def traits(self) -> set[str]:
        """What a catalogue's text may depend on: the platform, the mode and the servers."""
        servers = self.settings.servers
        asked = (one.example for log in self.logs for one in log.requests if one.route == "inference")
        generates = any(one.generates for one in servers) or any(map(_ASKS_FOR_TEXT.search, asked))
        kinds = {"generates": generates, "multi-model": self.multi_model}
        kinds["stock-image"] = any(one.generates or one.home for one in servers) and not self.mentions(
            _OWN_IMAGE
        )
        return {
            self.platform.name,
            self.mode,
            *(one.id for one in servers),
            *(name for name in kinds if kinds[name]),
        }

    @cached_property
    def hardware(self) -> Instance | None:
        return instance_named(self.instance_type)

    @cached_property
    def load(self) -> "Load":
        """The period under diagnosis. Its timeline is empty when there are no metrics."""
        return self._load(baseline=False)

    @cached_property
    def history(self) -> "Load":
        """The coarser week before, which only a live source gives."""
        return self._load(baseline=True)

    def _load(self, baseline: bool) -> "Load":
        # Here, so that a pasted error is answered without numpy.
        from servemedic.stats.timeline import Timeline
        from servemedic.workload.load import Load

        series = [one for one in self.series if one.baseline == baseline]
        return Load(Timeline(series), self.hardware, self.fleet)
