"""Baseten."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, ClassVar

from servemedic.model.actions import ChangeDeployment, Resize, RollBack
from servemedic.model.deployment import Deployment
from servemedic.model.findings import Fix
from servemedic.model.snapshot import Snapshot
from servemedic.workload.platform import Platform, Steps
from servemedic.workload.workload import Workload

if TYPE_CHECKING:
    from servemedic.diagnosis.rule import Rule
    from servemedic.sources.formats import LiveReader, Readers
    from servemedic.sources.request import Request
    from servemedic.workload.access import CredentialChain, ProbeTarget
    from servemedic.workload.alarms.monitor import Monitor
    from servemedic.workload.autoscaler import PlatformScaling


class Baseten(Platform):
    name = "baseten"
    title = "Baseten"
    unit = "replicas"
    support = "Baseten support"
    router_queues = True
    omits_zeros = True
    how_here: ClassVar = {
        "add a package": "Add it to `requirements` in config.yaml, and push again.",
        "add a system package": "Add {} to `system_packages` in config.yaml.",
        "ship a module": "ship it in the Truss's packages/ folder",
    }

    # Whose workload it is.

    def claims(self, workload: Workload) -> bool:
        sized = workload.hardware is not None and workload.hardware.platform == self.name
        return sized or workload.mentions(r"(?i:baseten)|\btruss\b|/app/model/")

    # Judging.

    def rules(self, snapshot: Snapshot | None) -> tuple["Rule", ...]:
        if snapshot and not any(one.platform == self.name for one in snapshot.deployments):
            return ()
        from servemedic.platforms.baseten.rules import RULES

        return RULES

    def model_named(self, workload: Workload) -> str | None:
        config = _described(workload).truss_config
        cached = config.get("model_cache")
        only = _dig(cached[0], "repo_id") if isinstance(cached, list) and len(cached) == 1 else None
        mounted = config.get("weights")
        for one in mounted if isinstance(mounted, list) else ():
            source, place = (str(_dig(one, key)).rstrip("/") for key in ("source", "mount_location"))
            if source.startswith("hf://") and place == workload.settings.text("model").rstrip("/"):
                return source.removeprefix("hf://").partition("@")[0]
        return _dig(config, "trt_llm", "build", "checkpoint_repository", "repo") or only

    # Fixes that only it can offer.

    def scale_sooner(self, workload: Workload) -> Iterable[Fix]:
        from servemedic.platforms.baseten.rules.sooner import scale_sooner

        return scale_sooner(workload)

    def start_sooner(self, workload: Workload, phase: str, summary: str) -> Iterable[Fix]:
        from servemedic.platforms.baseten.rules.sooner import start_sooner

        return start_sooner(_described(workload).truss_config, phase, summary)

    def stop_paying(self, workload: Workload) -> Iterable[Fix]:
        summary = "Let it scale to zero; the next request then waits for a cold start"
        return (Fix(summary=summary, action=Resize(minimum=0)),)

    def newer_driver(self, cuda: tuple[int, int], exact: bool) -> Iterable[Fix]:
        return ()

    # Writing an action's steps.

    def deploy(self, change: ChangeDeployment, workload: Workload) -> Steps:
        from servemedic.platforms.baseten.steps.deploying import deploy

        return deploy(change, _described(workload))

    def resize(self, plan: Resize, workload: Workload) -> Steps:
        from servemedic.platforms.baseten.steps.scaling import resize

        return resize(plan, workload, _described(workload))

    def roll_back(self, back: RollBack, workload: Workload) -> Steps:
        from servemedic.platforms.baseten.steps.deploying import roll_back

        return roll_back(_described(workload), back.previous_id)

    # Reading.

    def readers(self) -> "Readers":
        from servemedic.platforms.baseten.sources import saved
        from servemedic.sources.formats import DocumentReader, Readers

        documents = DocumentReader(saved.recognises, saved.from_documents)
        return Readers(documents=(documents,), live=self._live_readers, completions=(saved.with_declared,))

    def _live_readers(self) -> "dict[str, LiveReader]":
        from servemedic.platforms.baseten.sources.live import read_live

        return {self.name: read_live}

    def source_labelled(self, labels: Mapping[str, str]) -> str | None:
        names = (labels.get("model_id", ""), labels.get("environment") or labels.get("deployment_id", ""))
        # Its ids are short and plain, unlike the model names that other servers put in that label.
        is_own = re.fullmatch(r"[a-z\d]{7,8}", names[0]) and re.fullmatch(r"[\w-]+", names[1])
        return f"{self.name}://{'/'.join(names)}" if is_own else None

    # Simulating and tuning.

    def autoscaler(self) -> "type[PlatformScaling]":
        from servemedic.platforms.baseten.autoscaler import BasetenScaling

        return BasetenScaling

    # The other commands.

    account = "baseten"
    probe_api = "truss"

    def monitor(
        self, workload: Workload, matchers: tuple[str, ...] = (), form: str | None = None
    ) -> "Monitor":
        from servemedic.workload.alarms.prometheus import Scraped

        return Scraped(workload, matchers, exporter_id="baseten")

    def declared_settings(self, workload: Workload) -> dict[str, str] | None:
        from servemedic.platforms.baseten.sources.truss import leaves

        return dict(leaves(workload.deployment.truss_config if workload.deployment else {}))

    def credentials(self, profile: str | None) -> "CredentialChain":
        from servemedic.platforms.baseten.sources.credentials import credential_chain

        return credential_chain()

    def probe_target(
        self, name: str, api: str, stream: bool, choices: Mapping[str, str], request: "Request"
    ) -> "ProbeTarget":
        from servemedic.platforms.baseten.probing import target_of

        return target_of(name, api, request)


def _described(workload: Workload) -> Deployment:
    return workload.deployment or Deployment(platform="baseten", name="")


def _dig(data: object, *keys: str) -> str | None:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, str) else None


PLATFORM = Baseten()
