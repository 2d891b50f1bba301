"""The options that mean the same in every command, and the decorator that gives them to one."""

import functools
import inspect
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, get_args

import typer
from typer.core import TyperCommand

from servemedic.cli import output as out
from servemedic.cli.output import FailOn, Format
from servemedic.cli.progress import ProgressBar
from servemedic.model.report import Report
from servemedic.sources import flags as declared

if TYPE_CHECKING:
    from servemedic.features.options import Options

# Names of the fields of `Shared` that commands take together.
REPORT = ("format", "output", "verbose")
FINDINGS = (*REPORT, "ignore", "fail_on")
AWS = ("profile", "region")
SOURCE = ("facts", "slo", "since", "until", *AWS, "context", "selector", "headers", "sigv4", "time_limit")
EVIDENCE = (
    *(name for name in SOURCE if name != "region"),
    "regions",
    "tags",
    "against",
    "sample",
    "signatures",
    "live",
)


def complete_cause(incomplete: str) -> list[str]:
    from servemedic.catalog.causes import causes

    return sorted(cause for cause in causes() if cause.startswith(incomplete))


def option(name: str, metavar: str | None, help: str, heading: str | None = None, **bounds: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel=heading, **bounds)


def instance_option(help: str, heading: str | None = None) -> Any:
    """AWS calls it an instance type, so both spellings work everywhere."""
    return typer.Option("--instance", "--instance-type", metavar="TYPE", help=help, rich_help_panel=heading)


Sources = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="SOURCE",
        show_default=False,
        help="A file, a folder, - for standard input, sagemaker://ENDPOINT, baseten://MODEL or "
        "k8s://NAMESPACE/NAME (bare, or with *, to review many), sagemaker-batch://JOB, sqs://QUEUE, "
        "prometheus+http://HOST, a /metrics URL, or nvml:// for this machine's GPUs.",
    ),
]


Emit = Annotated[
    str | None,
    option("--emit", "FORM", "Print a fix as a patch of the files given, or as terraform or cloudformation."),
]
FixNumber = Annotated[int | None, option("--fix", "N", "Which fix --emit prints. Default: the first.", min=1)]

_SINCE = "Start for live sources: {} (default) or 2026-12-25T14:00Z."
LATENCY_SLO = option("--slo", "TARGET", "A latency target: p95=2s or mean=500ms.")
SINCE_DAYS = option("--since", "TIME", _SINCE.format("3d"))


@dataclass(frozen=True, kw_only=True)
class Shared:
    """A command's first parameter. What the command does not take keeps its default."""

    format: Annotated[
        Format | None,
        typer.Option(
            "--format", "-f", case_sensitive=False, help="Default: by the name given to -o, else text."
        ),
    ] = None
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not to stdout.")
    ] = None
    save: Annotated[
        Path | None, option("--save", "FILE", "Also save the evidence as a snapshot, for diagnose.")
    ] = None
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every finding, step and check.")] = (
        False
    )
    fail_on: Annotated[
        FailOn, option("--fail-on", None, "Exit 1 on a finding at least this severe.", case_sensitive=False)
    ] = FailOn.WARNING
    ignore: Annotated[
        list[str] | None,
        option("--ignore", "CAUSE", "Leave a cause out. Repeatable.", autocompletion=complete_cause),
    ] = None
    seed: Annotated[int, option("--seed", "N", "The same seed gives the same answer.", min=0)] = 0
    facts: Annotated[
        list[str] | None, option("--fact", "KEY=VALUE", "Something you know, such as clients=15. Repeatable.")
    ] = None
    slo: Annotated[
        list[str] | None, option("--slo", "TARGET", "A latency target: p95=2s, or ttft.p95=500ms.")
    ] = None
    against: Annotated[
        str | None,
        option("--against", "CONFIG", "The earlier config to compare with: a name or a saved file."),
    ] = None
    since: Annotated[str | None, option("--since", "TIME", _SINCE.format("3h"))] = None
    until: Annotated[str | None, option("--until", "TIME", "End for live sources. Default: now.")] = None
    profile: Annotated[str | None, option("--profile", "NAME", "AWS profile.")] = None
    region: Annotated[str | None, option("--region", "NAME", "AWS region.")] = None
    regions: Annotated[
        list[str] | None, option("--region", "NAME", "AWS region. Repeat it to review several.")
    ] = None
    tags: Annotated[
        list[str] | None, option("--tag", "KEY=VALUE", "Review only what has this tag or label. Repeatable.")
    ] = None
    context: Annotated[str | None, option("--context", "NAME", "The kubeconfig's context.")] = None
    selector: Annotated[
        str | None, option("--selector", "LABELS", """Which Prometheus series: '{job="vllm"}'.""")
    ] = None
    sample: Annotated[
        str, option("--sample", "DURATION", "Watch a /metrics URL this long; 0s reads it once.")
    ] = "30s"
    headers: Annotated[
        list[str] | None,
        option("--header", "'NAME: VALUE'", "Sent to Prometheus and /metrics URLs. Repeatable."),
    ] = field(default=None, repr=False)
    sigv4: Annotated[
        str | None, option("--sigv4", "SERVICE", "Sign those requests for AWS: aps or monitoring.")
    ] = None
    live: Annotated[
        bool, typer.Option("--live", help="Given an alarm's body, read the workload that it names.")
    ] = False
    signatures: Annotated[
        list[Path] | None,
        option("--signatures", "FILE", "YAML list of id, cause, pattern and summary. Repeatable."),
    ] = None
    time_limit: Annotated[
        str | None,
        option(
            "--time-limit", "DURATION", "Stop reading a live source after 60s (default), or 5m for a review."
        ),
    ] = None

    @contextmanager
    def reading(self, sources: Sequence[str] | None, *files: str | Path | None) -> Iterator["Options"]:
        """Shows progress meanwhile. Neither the sources nor the other `files` may be written over."""
        from servemedic.features.options import Options, usable_cores

        for written in (self.output, self.save):
            out.refuse_overwriting(written, [*(sources or ()), *files])
        if "-" in (sources or ()) and sys.stdin and sys.stdin.isatty():
            print("Paste the error or log, then press Ctrl-D on an empty line.", file=sys.stderr)
        chosen = {part.name: value for part in fields(Options) if (value := getattr(self, part.name, None))}
        if self.regions:
            chosen["region"] = ",".join(self.regions)
        with ProgressBar() as progress:
            yield Options(**chosen, progress=progress, processes=usable_cores())

    def show(self, report: Report, emit: str | None = None) -> None:
        """With `emit`, only the text that applies the result goes to stdout."""
        if emit and not self.format:
            for line in (report.summary, *report.result.get("emitted", {}).get("notes", ())):
                out.tell(line)
            if report.result["text"]:
                out.write(report.result["text"], self.output)
        else:
            out.show(report, self.format, self.output, self.verbose)

    def finish(self, report: Report, emit: str | None = None) -> NoReturn:
        self.show(report, emit)
        out.exit_for(report, self.fail_on)


_Command = Callable[..., None]


def takes(
    *names: str,
    flags: declared.Groups | None = None,
    defaults: Mapping[str, Any] | None = None,
    **reworded: Any,
) -> Callable[[_Command], _Command]:
    """Gives a command those fields of `Shared`, and `flags`, which arrive as typed in its `**` parameter.

    A keyword names a field too, and gives it another `typer.Option`.
    """
    known, shared = inspect.signature(Shared).parameters, {}
    for name in (*names, *reworded):
        kind, usual = get_args(known[name].annotation)
        default = (defaults or {}).get(name, known[name].default)
        shared[name] = _parameter(name, kind, reworded.get(name, usual), default)
    grouped = [
        _parameter(
            flag.name,
            list[str] | None if flag.kind.repeatable else str | None,
            option(declared.option(flag.name), flag.kind.metavar, flag.help, heading),
        )
        for heading, group in (flags or {}).items()
        for flag in group
    ]

    def decorate(command: _Command) -> _Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            command(Shared(**{name: given.pop(name) for name in shared}), **given)

        _, *own = (
            one for one in inspect.signature(command).parameters.values() if one.kind != one.VAR_KEYWORD
        )
        run.__dict__["__signature__"] = inspect.Signature([*own, *shared.values(), *grouped])
        return run

    return decorate


def _parameter(name: str, kind: Any, info: Any, default: Any = None) -> inspect.Parameter:
    annotation = Annotated[kind, info]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


class GroupedCommand(TyperCommand):
    """Typer shows headings only in its boxed help, which is slow to load."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                usual = "Arguments" if parameter.param_type_name == "argument" else "Options"
                # Typer follows an argument's name with its Python type.
                name = re.sub(r" <(?:str|list\[str\])>$", "", record[0])
                sections[getattr(parameter, "rich_help_panel", None) or usual].append((name, record[1]))
        for heading in sorted(sections, key=lambda heading: heading == "Options"):
            with formatter.section(heading):
                formatter.write_dl(sections[heading])
