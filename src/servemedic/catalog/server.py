"""Model servers: how to recognise each, and where it takes each setting. See docs/servers.md."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from servemedic.catalog.keywords import is_in
from servemedic.catalog.store import DATA, cached, parse_yaml
from servemedic.model.logs import PhaseName

# The neutral settings, each with the words for it where the server is not known.
SETTINGS = {
    "slots": "the number of workers",
    "batch_size": "the batch size",
    "queue_size": "the queue's length",
    "timeout": "the timeout of a request (seconds)",
    "load_timeout": "the timeout for loading the model (seconds)",
    "threads": "the number of threads",
    "api_processes": "the number of processes that answer calls",
    "preload": "loading the model before the workers fork",
    "max_request_bytes": "the largest request (bytes)",
    "max_response_bytes": "the largest response (bytes)",
    "client_batch": "the most inputs in one request",
    "model": "the model",
    "context": "the context limit (tokens)",
    "input_limit": "the longest prompt (tokens)",
    "prefill_tokens": "the tokens of one step",
    "shards": "the tensor-parallel size",
    "stages": "the pipeline-parallel size",
    "data_shards": "the data-parallel size",
    "cache_tokens": "the KV cache's size (tokens)",
    "cache_blocks": "the KV cache's size (blocks)",
    "cache_bytes": "the KV cache's size (bytes)",
    "dtype": "the weights' type",
    "memory_share": "the share of GPU memory",
    "kv_dtype": "the KV cache's format",
    "quantisation": "the quantisation",
    "prefix_cache": "prefix caching",
    "chunked_prefill": "chunked prefill",
    "eager": "eager mode",
    "graph_batch": "the largest batch with a captured graph",
    "gpu_layers": "the layers on the GPU",
    "layers": "the model's layers",
    "cpu_offload": "the GiB of weights kept on the CPU",
    "keep_alive": "how long a model stays loaded",
    "flash_attention": "flash attention",
    "dynamic_batching": "dynamic batching",
}
# Facts, and so saved snapshots, have other names for these.
_FACT_KEYS = {"slots": "workers", "model": "hf_model"}
# An image that is named after the server which it stands beside.
_A_HELPER = re.compile(
    r"[-_](?:proxy|router|gateway|exporter|operator|controller|(?:web-?)?ui|frontend|client|bench\w*)(?:[:@][^/]*)?$"
)
_UNITS = {None: 1, "minutes": 60, "milliseconds": 1e-3, "MiB": 2**20, "MB": 10**6}
Mark = Literal["image", "variable", "log", "command", "call", "key", "signature", "words"]


@dataclass(frozen=True, kw_only=True)
class Place:
    """One of `variable`, `flag`, `file` with `key`, and `banner`, which can only be read."""

    variable: str | None = None
    flag: str | None = None
    spellings: Sequence[str] = ()
    file: str | None = None
    key: str | None = None
    banner: str | None = None
    # Only this platform's image reads it.
    platform: str | None = None
    multi_model: bool | None = None
    # The one to write when none is set.
    usual: bool = False
    also: Sequence[str] = ()
    # While a variable that matches is set, this place is in force, with its own default.
    switched_on_by: str | None = None
    default: float | None = None
    unit: str | None = None
    form: str | None = None
    values: Mapping[str, str] = field(default_factory=dict)
    versions: str | None = None
    caution: str | None = None

    @property
    def name(self) -> str:
        return self.variable or self.flag or self.key or "its start-up line"

    def to_neutral(self, text: str) -> str:
        if self.unit and re.fullmatch(r"[0-9]{1,12}", text):
            return f"{int(text) * _UNITS[self.unit]:.12g}"
        return next((neutral for neutral, own in self.values.items() if own == text), text)

    def from_neutral(self, value: object) -> str:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        if self.unit and text.isdecimal():
            return str(math.ceil(int(text) / _UNITS[self.unit]))
        return self.values.get(text, text)

    def spell(self, value: object) -> str:
        """As it is typed there."""
        text = self.from_neutral(value)
        if self.form:
            return self.form.replace("VALUE", text)
        if not self.flag:
            return " and ".join(f"{name}={text}" for name in (self.name, *self.also))
        return (text or f"no {self.flag}") if "true" in self.values else f"{self.flag} {text}"


@dataclass(frozen=True, kw_only=True)
class Setting:
    # The one that wins comes first.
    places: tuple[Place, ...] = ()
    default: float | bool | str | None = None
    caution: str | None = None
    # What the server does instead, when it has no such setting.
    lacks: str | None = None


@dataclass(frozen=True, kw_only=True)
class Listens:
    """Where it answers."""

    # Each port's flag and default. The first takes the requests.
    ports: Mapping[str, int]
    spellings: Sequence[str] = ()
    port_variable: str | None = None
    # The makers' own images, which start it with their arguments, and the port that they set.
    image: str | None = None
    image_port: int | None = None
    # The commands that this holds for, where those are not all that start it.
    command: str | None = None
    host_flag: str = "--host"
    host: str | None = None
    # It holds HOST or HOST:PORT.
    address_variable: str | None = None
    # Every path that answers a GET, and the one for health checks.
    routes: str | None = None
    health: str | None = None
    # Every path that answers a POST.
    calls: str | None = None
    # With such an argument, it answers no HTTP request.
    mute: str | None = None
    # It publishes no metrics with the first, or without the second, which starts with the flag to add.
    metrics_off: str | None = None
    metrics_need: str | None = None
    # With --api-key, the paths that start so need the key.
    guarded: str | None = None
    # With such an argument, none of this is known.
    unsure: str | None = None


@dataclass(frozen=True, kw_only=True)
class Writes:
    """Each folder is a list of choices, of which the first whose variable is set holds."""

    # The makers' own images, which run as root.
    image: str
    # Where it downloads a model to.
    models: str
    always: Sequence[str] = ()
    # A user id that some of those images know, and give a home.
    user: int | None = None


@dataclass(frozen=True, kw_only=True)
class Server:
    id: str
    name: str
    source: str
    aliases: Sequence[str] = ()
    generates: bool = False
    # Its requests run together in one batch, so a slot is not a process with its own copy of the model.
    batches: bool = False
    jvm: bool = False
    # What the GPUs must hold for it to start: `context` is one whole request, even with no limit set.
    must_fit: Literal["weights", "set-context", "context"] | None = None
    # Variables named NAME_PORT that it reads as a number. Kubernetes sets one to a URL for each Service.
    port_variables: Sequence[str] = ()
    # The images that read those at every start. Others do so only with some settings.
    always_reads_port: str | None = None
    # The platform on which it nearly always runs.
    home: str | None = None
    # Servers that it runs inside itself, and whose settings it hides.
    wraps: Sequence[str] = ()
    # It is also recognised when all of those are.
    made_of_those: bool = False
    recognise: Mapping[Mark, str] = field(default_factory=dict)
    settings: Mapping[str, Setting] = field(default_factory=dict)
    exporter: Mapping[str, Any] = field(default_factory=dict)
    # Patterns for the lines that mark each phase, and for an access line that is not in the common form.
    phases: Mapping[PhaseName, str] = field(default_factory=dict)
    access: str | None = None
    # Settings that are known to slow it. docs/servers.md has the form.
    slow: Sequence[Mapping[str, Any]] = ()
    statistics: Sequence[Mapping[str, Any]] = ()
    listens: Listens | None = None
    writes: Writes | None = None
    # The command that fetches a 4-bit model into it, with the model's name as a group.
    pulls: str | None = None
    # Images that cannot start without an NVIDIA GPU.
    needs_gpu: str | None = None
    # Images that start without one, and are then far slower.
    made_for_gpus: str | None = None
    # The makers' own images, with the release as a group.
    release: str | None = None
    # By a pattern for a model's name, the first release that runs it. The first that matches counts.
    models_since: Mapping[str, str] = field(default_factory=dict)
    # It takes the start of a flag for the whole.
    abbreviates: bool = False
    # What starts it, where flags that only it takes can stand for its name.
    program: str | None = None
    # A variable of this prefix and a flag's name stands for that flag.
    flag_prefix: str | None = None
    # catalog/variables.yaml lists all that it reads under this prefix.
    variable_prefix: str | None = None
    # Variables that it reads, beside those of its settings.
    reads: str = ""
    # Metrics' `names` that not every release has: `since` or `until` which, and what to `use` in the others.
    changed_metrics: Sequence[Mapping[str, str]] = ()
    # No handler would borrow a variable of this prefix.
    own_prefix: str | None = None
    # It runs a handler that comes with the model's files, though it needs none.
    takes_handlers: bool = False
    # Flags and variables that set aside GiB of the host's memory.
    host_memory: Sequence[str] = ()
    # Settings that it does not start with. docs/servers.md has the form.
    refuses: Sequence[Mapping[str, Any]] = ()


def fact_key(setting: str) -> str:
    return _FACT_KEYS.get(setting, setting)


@cache
def servers() -> dict[str, Server]:
    files = sorted(DATA.glob("servers/*.yaml"))
    data = cached("servers", files, lambda: {one.stem: parse_yaml(one.read_text("utf-8")) for one in files})
    return {name: _server(name, **entry) for name, entry in data.items()}


def recognised(mark: Mark, texts: Iterable[str]) -> list[Server]:
    """The servers whose image, variable, log line, command, properties key or signature is among `texts`."""
    if not (text := "\n".join(one for one in texts if not (mark == "image" and _A_HELPER.search(one)))):
        return []
    marked = (one for one in servers().values() if mark in one.recognise)
    return outermost([one for one in marked if is_in(one.recognise[mark], text)])


def needs_gpu(image: str | None) -> bool:
    return any(one.needs_gpu and re.search(one.needs_gpu, image or "") for one in servers().values())


def outermost(found: Sequence[Server]) -> list[Server]:
    """In order, with each wrapped server replaced by its wrapper."""
    ids = {one.id for one in found}
    wrappers = [*found, *(one for one in servers().values() if one.made_of_those and ids >= {*one.wraps})]
    outer = (next((other for other in wrappers if one.id in other.wraps), one) for one in found)
    return list({one.id: one for one in outer}.values())


def _server(identifier: str, /, settings: dict[str, dict[str, Any]], **rest: Any) -> Server:
    rest |= {"listens": Listens(**rest["listens"])} if "listens" in rest else {}
    rest |= {"writes": Writes(**rest["writes"])} if "writes" in rest else {}
    return Server(id=identifier, settings={name: _setting(**one) for name, one in settings.items()}, **rest)


def _setting(places: Sequence[dict[str, Any]] = (), **rest: Any) -> Setting:
    return Setting(places=tuple(Place(**place) for place in places), **rest)


def variables_for(setting: str) -> list[str]:
    """Of every server."""
    places = (place for one in servers().values() for place in one.settings.get(setting, Setting()).places)
    return list(dict.fromkeys(place.variable for place in places if place.variable))
