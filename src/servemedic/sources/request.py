"""What every source is told about the reading that the user asked for."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from servemedic.catalog.matcher import Matcher
from servemedic.model.metrics import Objective
from servemedic.model.snapshot import Snapshot

if TYPE_CHECKING:
    import boto3

    from servemedic.sources.memory import Memory

DEFAULT_WINDOW = timedelta(hours=3)

# What is being read, how much of it is done, and the total if that is known.
Progress = Callable[[str, int, int | None], None]


# Raises `ServemedicError` for a path that may not be read.
CheckPath = Callable[[str | os.PathLike[str]], None]


def any_path(path: str | os.PathLike[str]) -> None:
    """The default: whoever runs a command may read what they like."""


def no_progress(what: str, done: int, total: int | None) -> None:
    """The default for callers that show nothing."""


@dataclass(frozen=True, kw_only=True)
class Request:
    matcher: Matcher
    now: datetime = field(default_factory=lambda: datetime.now(UTC))
    since: datetime | None = None
    until: datetime | None = None
    profile: str | None = None
    region: str | None = None
    session: "boto3.Session | None" = None
    context: str | None = None
    time_limit_s: float = 60
    # For a review of many deployments: its own time limit, the tags to pick by, and the targets to screen by.
    review_limit_s: float = 300
    tags: Mapping[str, str] = field(default_factory=dict)
    objectives: tuple[Objective, ...] = ()
    progress: Progress = no_progress
    # The settings to compare a deployment with: a saved file, or a name on the platform.
    against: str | None = None
    # For Prometheus and /metrics pages: `Name: value` lines, the AWS service to sign for, and label matchers.
    headers: tuple[str, ...] = field(default=(), repr=False)
    sigv4: str | None = None
    selector: str | None = None
    # How long a /metrics page is watched.
    sample_s: float = 30
    # Only settings are wanted, so a folder's logs and other files are passed over.
    only_settings: bool = False
    # Only a plain log is wanted, and any other file gives nothing.
    only_logs: bool = False
    # Among which many small files may be shared out.
    processes: int = 1
    # Is shown what this process has read, to load what that will need while the others read on.
    prepare: Callable[[Snapshot], object] | None = None
    # Files below this folder are named relative to it.
    base_folder: Path | None = None
    # Every file that is opened goes through this first.
    check_path: CheckPath = any_path
    # What earlier rounds of `--watch` read.
    memory: "Memory | None" = None

    @property
    def regions(self) -> list[str | None]:
        """`region` may name several, with commas. None is the default one."""
        return [*dict.fromkeys(filter(None, map(str.strip, (self.region or "").split(","))))] or [None]

    @property
    def window(self) -> tuple[datetime, datetime]:
        """The period that a live source reads."""
        end = min(self.until or self.now, self.now)
        return self.since or end - DEFAULT_WINDOW, end
