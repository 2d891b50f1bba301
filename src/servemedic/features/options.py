"""The options that every command with a SOURCE takes, as people type them."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from servemedic.catalog.loading import load_matcher, parse_signatures
from servemedic.catalog.matcher import Matcher
from servemedic.catalog.signature import Signature
from servemedic.model.errors import ServemedicError
from servemedic.model.metrics import parse_objective
from servemedic.model.snapshot import Snapshot, merge
from servemedic.model.units import format_moment, in_utc, parse_duration, parse_moment
from servemedic.sources.decoding import read_small_file
from servemedic.sources.facts import parse_fact
from servemedic.sources.reading import Source, read_sources
from servemedic.sources.redaction import without_tokens
from servemedic.sources.request import CheckPath, Progress, Request, any_path, no_progress

if TYPE_CHECKING:
    import boto3

    from servemedic.sources.memory import Memory

_MOST_PROCESSES = 4


@dataclass(frozen=True, kw_only=True)
class Options:
    since: str | datetime | None = None
    until: str | datetime | None = None
    profile: str | None = None
    region: str | None = None
    session: "boto3.Session | None" = None
    context: str | None = None
    signatures: Sequence[str | os.PathLike[str]] = ()
    facts: Sequence[str] = ()
    slo: Sequence[str] = ()
    against: str | None = None
    time_limit: str | None = None
    tags: Sequence[str] = ()
    headers: Sequence[str] = field(default=(), repr=False)
    sigv4: str | None = None
    selector: str | None = None
    sample: str = "30s"
    live: bool = False
    check_path: CheckPath = any_path
    memory: "Memory | None" = None
    only_settings: bool = False
    progress: Progress = no_progress
    # More than one only in the command line's own process, as another program's may not survive a fork.
    processes: int = 1
    prepare: Callable[[Snapshot], object] | None = None

    def read(self, sources: Sequence[Source]) -> tuple[Snapshot, Matcher]:
        """The evidence, with the stated facts and targets last so that they win, and the matcher for it."""
        request = self.request()
        stated = Snapshot(facts=tuple(map(parse_fact, self.facts)), objectives=request.objectives)
        if self.tags and not any(isinstance(source, str) and "://" in source for source in sources):
            raise ServemedicError("--tag picks among live deployments: give a source such as sagemaker://")
        if stated.facts and not sources:
            return replace(stated, sources=("--fact",)), request.matcher
        if self.live and sources:
            from servemedic.sources.alerts.following import read_following_alerts

            found = read_following_alerts(sources, request, with_thresholds=not stated.objectives)
        else:
            found = read_sources(sources, request)
        return without_tokens(merge([found, stated])), request.matcher

    def request(self) -> Request:
        now = datetime.now(UTC)
        request = Request(
            matcher=load_matcher(self._own_signatures()),
            now=now,
            since=_moment(self.since, now),
            until=_moment(self.until, now),
            profile=self.profile,
            region=self.region,
            context=self.context,
            tags=dict(map(_tag, self.tags)),
            objectives=tuple(parse_objective(part) for text in self.slo for part in text.split(",")),
            session=self.session,
            memory=self.memory,
            check_path=self.check_path,
            progress=self.progress,
            processes=self.processes,
            prepare=self.prepare,
            against=self.against,
            headers=tuple(self.headers),
            sigv4=self.sigv4,
            selector=self.selector,
            only_settings=self.only_settings,
            sample_s=parse_duration(self.sample),
        )
        if self.time_limit:
            limit_s = parse_duration(self.time_limit)
            request = replace(request, time_limit_s=limit_s, review_limit_s=limit_s)
        if len(dict(map(_tag, self.tags))) < len(set(self.tags)):
            raise ServemedicError("--tag gives one key two values, and a deployment has to match every tag")
        start, end = request.window
        if start >= end:
            raise ServemedicError(f"--since ({format_moment(start)}) must be before {format_moment(end)}")
        return request

    def _own_signatures(self) -> list[Signature]:
        listed = filter(None, os.environ.get("SERVEMEDIC_SIGNATURES", "").split(os.pathsep))
        paths = [Path(path) for path in (*listed, *self.signatures)]
        return [
            signature for path in paths for signature in parse_signatures(read_small_file(path), str(path))
        ]


def usable_cores() -> int:
    """A container may see every core of its host, and be allowed the time of a few."""
    return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES) if sys.platform == "linux" else 1


def _tag(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key.strip() and equals):
        raise ServemedicError(f"{text!r} is not a tag; write it like --tag team=search")
    return key.strip(), value.strip()


def _moment(value: str | datetime | None, now: datetime) -> datetime | None:
    if isinstance(value, str):
        return parse_moment(value, now)
    return value and in_utc(value)
