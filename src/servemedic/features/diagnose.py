"""`diagnose` and `collect`."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from servemedic.catalog.causes import cause_ids
from servemedic.catalog.matcher import Matcher
from servemedic.diagnosis.judge import judge
from servemedic.diagnosis.rules import rules_for
from servemedic.features.options import Options
from servemedic.model.checkpoints import Checkpoint
from servemedic.model.errors import ServemedicError
from servemedic.model.report import Report
from servemedic.model.snapshot import Snapshot
from servemedic.sources.reading import Pasted, Source, is_live
from servemedic.sources.redaction import redact
from servemedic.sources.saving import write_atomically
from servemedic.sources.snapshots import dump_snapshot
from servemedic.workload.case import Case
from servemedic.workload.members import every_workload, is_fleet, shows_service
from servemedic.workload.workload import Workload


def diagnose(
    sources: Sequence[Source],
    options: Options,
    ignore: Iterable[str] = (),
    seed: int = 0,
    emit: str | None = None,
    fix: int | None = None,
) -> Report:
    ignored = cause_ids(ignore)
    snapshot, matcher = gather(sources, replace(options, prepare=rules_for))
    # Code alone has no traffic or cost to put in a review's table.
    is_code = snapshot.declarations and all(one.is_only_declared for one in snapshot.deployments)
    if is_fleet(snapshot) and not (is_code and not shows_service(snapshot)):
        from servemedic.diagnosis.review.judging import review

        report = review(snapshot, matcher, ignored, seed=seed, progress=options.progress)
    else:
        report = judge(snapshot, matcher, ignored, seed=seed, progress=options.progress)
    if report.status == "healthy" and (declared := _as_settings(sources, snapshot, options)):
        # People cut the part that gives it a GPU out of what they paste.
        unshown = set() if _files_among(sources) else {"gpu.driver"}
        if (checked := judge(declared, matcher, ignored | unshown, seed=seed)).status == "problem":
            snapshot, report = declared, replace(checked, understood=report.understood)
    if emit is None and fix is None:
        return report
    from servemedic.features.emitting.command import with_emitted

    return with_emitted(report, Case(snapshot, matcher), emit, fix)


def _as_settings(sources: Sequence[Source], snapshot: Snapshot, options: Options) -> Snapshot | None:
    """Launches alone, as `check config` reads them. Read as from a paste, they lack ports and mounts."""
    if not snapshot.launches or snapshot.deployments or snapshot.benchmarks or shows_service(snapshot):
        return None
    from servemedic.sources.pastes.reading import KEPT_CHARACTERS

    # A pipe cannot be read twice, and a snapshot has only the text, which may be cut short.
    texts = [Pasted(one.pasted, one.source) for one in snapshot.words if len(one.pasted) < KEPT_CHARACTERS]
    for written in (_files_among(sources), texts):
        with suppress(ServemedicError):
            if (declared := gather(written, replace(options, only_settings=True))[0]).deployments:
                return declared
    return None


def _files_among(sources: Sequence[Source]) -> list[str | os.PathLike[str]]:
    paths = (one for one in sources if isinstance(one, str | os.PathLike))
    return [one for one in paths if os.path.isfile(one) or os.path.isdir(one)]


def collect(sources: Sequence[Source], options: Options, output: Path | None = None) -> Snapshot:
    snapshot, _ = gather(sources, options)
    if output:
        write_atomically(output, dump_snapshot(snapshot))
    return snapshot


def gather(sources: Sequence[Source], options: Options) -> tuple[Snapshot, Matcher]:
    """The sources, and the checkpoint of each model whose size or speed may be in question."""
    snapshot, matcher = options.read(sources)
    if not (snapshot.deployments or snapshot.facts):
        return snapshot, matcher
    from servemedic.workload.placement.deployed import model_named_by

    workloads = every_workload(snapshot, matcher)
    given = len(workloads) == len(snapshot.checkpoints) == 1 and not workloads[0].fact("hf_model")
    names = {name for one in workloads if not given and _may_be_short(one) and (name := model_named_by(one))}
    # Someone who gives only files expects no network call.
    online = options.live or any(map(is_live, sources))
    read = (
        _checkpoint(name, online, options)
        for name in sorted(names - {one.name for one in snapshot.checkpoints})
    )
    return replace(snapshot, checkpoints=(*snapshot.checkpoints, *read)), matcher


def _may_be_short(workload: Workload) -> bool:
    signals = {one.signal for one in workload.series} | {one.signal for one in workload.totals}
    said = any(match and match.signature.cause.startswith("memory.") for _, match in workload.lines)
    states = (one.state for one in (workload.deployment, workload.variant) if one)
    failed = {"failed", "creating"} & {*states} or (workload.deployment and workload.deployment.update_failed)
    return bool(said or failed or signals & {"token_time", "kv_cache"})


def _checkpoint(name: str, online: bool, options: Options) -> Checkpoint:
    from servemedic.sources.checkpoints.reading import read_checkpoint

    try:
        return replace(read_checkpoint(name, online, options.check_path)[0], name=name)
    except ServemedicError as error:
        return Checkpoint(name=name, config={}, error=redact(str(error)))
