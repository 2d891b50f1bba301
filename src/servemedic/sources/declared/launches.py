"""Servers that a shell script, a Dockerfile or a Compose file starts, and the edits that change them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from servemedic.catalog.server import Place, recognised
from servemedic.model.actions import ChangeDeployment, Resize
from servemedic.model.declarations import Declaration
from servemedic.model.deployment import Container, Deployment, Reservation, Variant
from servemedic.model.errors import ServemedicError
from servemedic.model.events import Fact
from servemedic.model.snapshot import Snapshot, merge
from servemedic.sources.declared.beside import interpolated_in, mounted_into_prometheus, variables_in
from servemedic.sources.declared.containers import (
    as_service,
    bytes_in,
    flaws_of,
    memory_limit,
    of_broken_line,
    of_script,
)
from servemedic.sources.declared.editing import Edits
from servemedic.sources.declared.flaws import with_flaws
from servemedic.sources.declared.given_gpus import allotted_by_slurm, gpu_count_in, gpus_given
from servemedic.sources.declared.matching import flags_in, places_of
from servemedic.sources.declared.recognising import COMPOSE
from servemedic.sources.declared.trees import trees_as_pasted, trees_of
from servemedic.sources.declared.values import TextFile, Value, Words
from servemedic.sources.document import Content, Document
from servemedic.sources.pastes.launches import launch_in
from servemedic.sources.redaction import redact, redact_environment
from servemedic.sources.request import CheckPath, Request
from servemedic.workload.command_line import flag_edits, unresolved_flags, without_comments
from servemedic.workload.workload import Workload

_STATEMENT = re.compile(r"\S(?:.*[\\`][ \t]*\r?\n)*.*")
_STARTS_NOTHING = re.compile(r"(?:echo|printf|FROM|RUN|pip3?|pkill|pgrep)\b|\S+ (?:pull|build|tag|push)\b")
_QUOTED_DEFAULT = r"""\$\{\w+:?-["'][^"'\n]*["']\}"""
_VALUE = (
    rf"""(?:"(?P<double>{_QUOTED_DEFAULT}|[^"\n]*)"|'(?P<single>[^'\n]*)'"""
    rf"""|(?P<bare>{_QUOTED_DEFAULT}|[^\s;"']*))"""
)
_ASSIGNMENT = re.compile(rf"(?P<exported>export |ENV )?(?P<name>\w+)={_VALUE};?\s*")
_INLINE = re.compile(rf"(?<![\w$-])(?P<name>[A-Z][A-Z\d_]+)={_VALUE}")
_DEFAULT = re.compile(r"""\$\{\w+:?-["']?([^}"']*)["']?\}""")
_USE = re.compile(r"\$(?:\{(\w+)(?::?[-?][^{}]*)?\}|(\w+))")
_READS_VARIABLES = re.compile(
    r"(?m)(?:^|&& |then )[ \t]*(?:source|\.) +\S*(?:\.env|\.conf|config|vars)(?!\S*/)"
)
_RUN = re.compile(r"\b(?:docker|podman|nerdctl) run\b")


@dataclass(frozen=True)
class _Launch:
    name: str
    container: Container
    whole: Value
    # One text, or a list of words. Absent when it is written in a way that cannot be edited.
    command: Value
    gpus: int | None
    # Where each of the container's variables gets its value.
    variables: dict[str, Value]
    # A script's own variables, or Compose's mapping or list of the container's.
    shell: dict[str, Value] = field(default_factory=dict)
    listed: Value | None = None
    # What the container is given, in Compose's terms, and the services of its file.
    service: Value = field(default_factory=Value)
    services: dict[str, Value] = field(default_factory=dict)
    gpu_type: str | None = None
    # Where it asks for them by number.
    gpu_count: Value = field(default_factory=Value)
    has_unread_variables: bool = False
    watchers: Sequence[Value] = ()


def from_documents(documents: Sequence[Document], request: Request) -> Snapshot:
    """Beside other evidence, a paste's reader has the launch already, and this adds where it is written."""
    parts = []
    for document in documents:
        file = TextFile(document.source, document.text, document.path)
        found = _launches(file, interpolated_in(file, request.check_path))
        if request.only_settings:
            watchers = mounted_into_prometheus(found[0].services, file, request.check_path) if found else []
            found = [
                replace(_with_variable_files(one, request.check_path), watchers=watchers) for one in found
            ]
            asked = (one for one in found if document.named or _is_a_model_server(one.container))
            parts += [_as_deployment(one, one.name if found[1:] else file.name) for one in asked]
        elif len(found) == 1 and document.named:
            gpus = (Fact(key="gpus", value=count, source=file.name) for count in [found[0].gpus] if count)
            parts.append(Snapshot(declarations=(_declaration(found[0], None),), facts=tuple(gpus)))
    return merge(parts)


def as_written(paste: Content, document: Document) -> Content:
    """A file's one launch, with its variables filled in, takes the place of what was read as from a paste."""
    found = []
    with suppress(ServemedicError):
        found = _launches(TextFile(document.source, document.text), {})
    if len(found) != 1:
        return paste
    own = (found[0].container,)
    snapshots = [replace(one, launches=own) if one.launches else one for one in paste.snapshots]
    return Content(snapshots, [*paste.documents, document])


def _launches(file: TextFile, dotenv: dict[str, Value]) -> list[_Launch]:
    return list(_services(file, dotenv) if COMPOSE.search(file.text) else _commands(file))


def _with_variable_files(launch: _Launch, check_path: CheckPath) -> _Launch:
    if not (named := launch.service.get("env_file")).data:
        return launch
    if (read := variables_in(named, launch.whole.sites[0].file, check_path)) is None:
        return replace(launch, has_unread_variables=True)
    texts = redact_environment({name: value.text for name, value in read.items()})
    container = replace(launch.container, environment=texts | launch.container.environment)
    return replace(launch, container=container, variables=read | launch.variables)


def _is_a_model_server(container: Container) -> bool:
    started = recognised("command", [" ".join(container.command)])
    by_image = recognised("image", [container.image or ""])
    return bool(by_image) or any(one.generates or one.batches or one.listens for one in started)


def _as_deployment(launch: _Launch, name: str) -> Snapshot:
    limit = bytes_in(memory_limit(launch.service))
    reserved = Reservation(accelerators=launch.gpus or None, max_memory_bytes=limit)
    reservation = reserved if launch.gpus or limit else None
    variant = Variant(name=name, containers=(launch.container,), reservation=reservation)
    deployment = Deployment(platform="self-hosted", name=name, declared=True, variants=(variant,))
    declaration = replace(_declaration(launch, name), unresolved=unresolved_flags(launch.container))
    found = [] if launch.services else [*of_broken_line(launch.whole)]
    if launch.service.sites:
        found += flaws_of(
            launch.service,
            launch.container,
            launch.command,
            launch.services,
            launch.gpus,
            launch.has_unread_variables,
            launch.watchers,
        )
    elif name == (file := launch.whole.sites[0].file).name:
        found += of_script(file, launch.container)
    declaration = with_flaws(declaration, found)
    facts = (Fact(key="gpu_type", value=gpu.upper(), source=name) for gpu in [launch.gpu_type] if gpu)
    return Snapshot(deployments=(deployment,), declarations=(declaration,), facts=tuple(facts))


def _declaration(launch: _Launch, name: str | None) -> Declaration:
    values = {"": launch.whole, "command": launch.command, **flags_in(launch.command)}
    values["memory"] = memory_limit(launch.service)
    values |= {f"environment.{key}": value for key, value in launch.variables.items()}
    return Declaration(
        deployment=name,
        tool="launch",
        stack=launch.whole.sites[0].file.name,
        places=places_of({setting: (value, None) for setting, value in values.items()}),
        editor=partial(_edits_for, launch),
    )


def _commands(file: TextFile) -> Iterator[_Launch]:
    script = without_comments(file.text)
    # A file that it reads may set any variable that has a default.
    unsure = re.findall(r"\$\{(\w+):?-", script) if _READS_VARIABLES.search(script) else []
    shell = {name: Value(f"${name}") for name in unsure}
    exported: set[str] = set()
    has_launched = False
    outer: list[tuple[dict[str, Value], set[str]]] = []
    for found in _STATEMENT.finditer(script):
        text = found[0].rstrip()
        if text == "(":
            outer.append((dict(shell), set(exported)))
        elif text.startswith(")") and outer:
            shell, exported = outer.pop()
        elif text.startswith("unset "):
            shell = {name: value for name, value in shell.items() if name not in text.split()}
            exported &= shell.keys()
        if assigned := _ASSIGNMENT.fullmatch(found.string, found.start(), found.end()):
            name, value = assigned["name"], _assigned(file, assigned, shell)
            # Set twice, it may be set in two branches.
            is_sure = name not in shell or shell[name].text == value.text
            shell[name] = value if is_sure else Value(f"${name}")
            exported |= {name} if assigned["exported"] else set()
            continue
        is_listed = bool(re.match(r"(?:CMD|ENTRYPOINT) +\[", text))
        line = re.sub(r'[\[\]"]|,(?=\s*")', " ", text) if is_listed else _filled(text, shell)
        is_stray = has_launched and text.startswith("--")
        container = None if is_stray or _STARTS_NOTHING.match(text) else launch_in(line)
        if not container or not (container.command or (container.image and _RUN.search(line))):
            continue
        if _RUN.search(line) and container.command[-1:] == ("&",):
            container = replace(container, command=container.command[:-1])
        variables = {} if _RUN.search(line) else {name: shell[name] for name in sorted(exported)}
        for inline in _INLINE.finditer(found.string, found.start(), found.end()):
            variables[inline["name"]] = _assigned(file, inline, shell)
        environment = redact_environment({name: value.text for name, value in variables.items()})
        whole = Value(text, (Words(file, found.start(), found.start() + len(text)),))
        gpu_type, allotted = allotted_by_slurm(line, file.text)
        has_launched = True
        yield _Launch(
            name=f"{file.name}:{whole.sites[0].line}",
            container=replace(container, environment=container.environment | environment),
            whole=whole,
            command=Value() if is_listed else whole,
            gpus=gpus_given(line, environment) or allotted,
            gpu_type=gpu_type,
            gpu_count=gpu_count_in(whole),
            variables=variables,
            shell=dict(shell),
            service=as_service(whole, container.image) if container.image and _RUN.search(line) else Value(),
        )


def _assigned(file: TextFile, found: re.Match[str], shell: dict[str, Value]) -> Value:
    group = next(name for name in ("double", "single", "bare") if found[name] is not None)
    start, end = found.span(group)
    use = _USE.fullmatch(file.text, start, end)
    if (default := _DEFAULT.fullmatch(file.text, start, end)) and not (use and use[1] in shell):
        start, end = default.span(1)
    site = Words(file, start, end, found.start())
    if (use := _USE.fullmatch(site.text)) and (use[1] or use[2]) in shell:
        return shell[use[1] or use[2]].at(site)
    return Value(_filled(site.text, shell), (site,))


def _filled(text: str, shell: dict[str, Value]) -> str:
    def value(use: re.Match[str]) -> str:
        return shell.get(use[1] or use[2], Value(use[0])).text[:1000]

    return _USE.sub(value, text)


def _services(file: TextFile, dotenv: dict[str, Value]) -> Iterator[_Launch]:
    def filled(text: str) -> str:
        return _DEFAULT.sub(r"\1", _filled(text, dotenv))

    # Compose would refuse a file that only the allowances for a paste make valid.
    trees = trees_of(file) if file.path else trees_as_pasted(file)
    services = next((one.get("services").fields for one in trees if one.get("services").fields), {})
    for name, service in services.items():
        command, listed = service.get("command"), service.get("environment")
        image = filled(service.get("image").text)
        parts = (service.get("entrypoint"), command)
        line = filled(" ".join(word.text for part in parts for word in part.items or [part])).strip()
        if not (recognised("image", [image]) or recognised("command", [line])):
            continue
        variables = listed.fields | dict(filter(None, map(_pair, listed.items)))
        texts = {key: filled(value.text) for key, value in variables.items()}
        devices = next(iter(service.get("deploy", "resources", "reservations", "devices").items), Value())
        count, ids = devices.get("count").text, ",".join(one.text for one in devices.get("device_ids").items)
        given = f"--gpus {count or f'device={ids}'}" if devices.fields or service.get("gpus").data else ""
        # An image that is given a bare name takes it for the model's.
        words = redact(re.sub(r"^(?=[\w.-]+/[\w.-]+(?: |$))", "--model ", line)).split()
        yield _Launch(
            name=f"{name} in {file.name}",
            container=Container(
                image=image or None, command=tuple(words), environment=redact_environment(texts)
            ),
            whole=service,
            command=command if command.sites else parts[0],
            gpus=gpus_given(given, texts),
            gpu_count=devices.get("count"),
            variables={key: _where_set(value, dotenv) for key, value in variables.items()},
            shell=dotenv,
            listed=listed,
            service=service,
            services=services,
        )


def _where_set(value: Value, dotenv: dict[str, Value]) -> Value:
    use = _USE.fullmatch(value.text)
    return dotenv[name].at(*value.sites) if use and (name := use[1] or use[2]) in dotenv else value


def _pair(item: Value) -> tuple[str, Value] | None:
    name, equals, text = item.text.partition("=")
    site = item.sites[0]
    start = site.start + site.text.find("=") + 1
    is_plain = site.file.text.startswith(text, start)
    return (
        (name, Value(text, (Words(site.file, start, start + len(text), site.start),) * is_plain))
        if equals
        else None
    )


def _edits_for(launch: _Launch, action: Resize | ChangeDeployment, workload: Workload, setting: str) -> Edits:
    edits, change = Edits(subject=launch.name), action.change if isinstance(action, Resize) else action
    change = _with_variables(change, workload) if change.unset else change
    if size := change.memory_limit_bytes:
        edits.set(memory_limit(launch.service), f"{size >> 30}g", "the memory limit")
        return edits
    # A list of visible devices would go on hiding the new ones.
    is_listed = any(name.endswith("_VISIBLE_DEVICES") for name in launch.container.environment)
    if change.reserved_accelerators and launch.gpu_count.text == str(launch.gpus) and not is_listed:
        edits.set(launch.gpu_count, change.reserved_accelerators, "the number of GPUs")
        change = replace(change, reserved_accelerators=None)
    server, rest = workload.settings.edit(change.server_settings), workload.settings.spelt_out(change)
    edits.by_hand += [one for one in rest.edits if one not in server.flags]
    edits.by_hand += [f"Set {words}" for _, words in replace(rest, environment={}).in_words()]
    if isinstance(action, Resize) and replace(action, workers=None, instance_type=None) != Resize():
        edits.by_hand.append("Change the number of instances, which this file does not hold")
    flags = [one for one in server.flags.values() if not _set_in_shell(edits, launch, *one)]
    edits.set_flags(launch.command, flags)
    new = dict(rest.environment)
    for old in change.unset:
        name = next((name for name in new if name not in launch.variables), None)
        value = launch.variables.get(old, Value())
        if name and edits.rename(value, old, name):
            edits.set(value, new.pop(name), name)
        else:
            listed = launch.listed or Value()
            entry = next((one for one in listed.items if one.text.startswith(f"{old}=")), value)
            # Compose refuses an `environment` with nothing under it.
            is_last = len(listed.items or listed.fields) == 1 and not new
            edits.remove(listed if is_last else entry, old)
    for name, text in new.items():
        _set_variable(edits, launch, name, text)
    return edits


def _with_variables(change: ChangeDeployment, workload: Workload) -> ChangeDeployment:
    """A variable that does nothing gives way to the right variable, where the server has one."""
    server = workload.settings.server
    for name, value in change.server_settings.items():
        for place in server.settings[name].places if server and name in server.settings else ():
            if place.variable and not place.platform:
                return replace(
                    change, environment={place.variable: place.from_neutral(value)}, server_settings={}
                )
    return change


def _set_in_shell(edits: Edits, launch: _Launch, place: Place, new: object) -> bool:
    """Where the flag's value is a variable that the script sets, and uses for nothing else."""
    text = launch.command.text
    found = flag_edits(text, place, new)
    use = _USE.fullmatch(text[found[0][0] : found[0][1]].strip('"')) if len(found) == 1 else None
    if not use or not (value := launch.shell.get(name := use[1] or use[2], Value())).sites:
        return False
    if sum(name in one for one in _USE.findall(without_comments(launch.whole.sites[0].file.text))) > 1:
        return False
    edits.set(value, found[0][2], name)
    return True


def _set_variable(edits: Edits, launch: _Launch, name: str, text: str) -> None:
    site, listed = launch.whole.sites[0], launch.listed
    if name in launch.variables:
        edits.set(launch.variables[name], text, name)
    elif listed and listed.items:
        edits.append(listed, f"{name}={text}", "environment")
    elif listed and listed.fields:
        edits.update(listed, {name: text}, "environment.")
    else:
        run = None if listed or not re.fullmatch(r"[\w.,:/+-]+", text) else _RUN.search(site.text)
        edits.write(
            site.splice(f" -e {name}={text}", site.start + run.end()) if run else None,
            edits.say(f"set {name} to {text}"),
        )
