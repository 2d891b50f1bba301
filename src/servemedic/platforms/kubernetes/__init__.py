"""Kubernetes, with KServe, Knative, KEDA and LeaderWorkerSet."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, ClassVar

from servemedic.model.actions import ChangeDeployment, Resize, RollBack
from servemedic.model.findings import Finding, Fix
from servemedic.model.shell import note
from servemedic.model.snapshot import Snapshot
from servemedic.workload.command_line import as_line
from servemedic.workload.platform import Platform, Steps
from servemedic.workload.remedy import Compute
from servemedic.workload.workload import Workload

if TYPE_CHECKING:
    from servemedic.diagnosis.rule import Rule
    from servemedic.sources.formats import Readers
    from servemedic.sources.request import Request
    from servemedic.workload.autoscaler import PlatformScaling

_MENTION = (
    r"(?i:\b(?:kubernetes|k8s|kubectl|kubelet|kserve|knative|openshift|InferenceService)\b)"
    r"|(?:CrashLoop|ImagePull)BackOff|FailedScheduling|\.svc\.cluster\.local|low on resource: |\bpod/[a-z]"
)
# These messages come from plain containers too.
_ANYWHERE = {"kubernetes/unwritable-home", "kubernetes/stopped-while-loading"}
_MODEL = re.compile(r"(?:\bvllm serve |--model[-_]id[= ]|hf://)[\"']?(\w[\w.-]*/[\w.-]+)")
_SOONER = {
    "scheduling": "Keep a spare node, held by a placeholder pod of low priority.",
    "image_pull": "Pull the image to the nodes beforehand, with a DaemonSet or in the node's disk image.",
    "weight_download": "Keep the weights on a PersistentVolumeClaim, or in KServe's local model cache.",
    "readiness": "Keep HF_HOME and the compile cache on a PersistentVolumeClaim, for the next start.",
}


class Kubernetes(Platform):
    name = "kubernetes"
    title = "Kubernetes"
    unit = "pods"
    default_routing = "random"
    metric_names: ClassVar = {
        "memory": "container_memory_working_set_bytes and kube_pod_container_resource_limits",
        "cpu": "container_cpu_usage_seconds_total",
    }
    how_here: ClassVar = {
        "add a package": "Add it to the image, and roll that image out.",
        "list scaling": "Read it live, as k8s://NAMESPACE/NAME",
    }

    # Whose workload it is.

    def claims(self, workload: Workload) -> bool:
        ids = {match.signature.id for _, match in workload.lines if match} - _ANYWHERE
        return workload.mentions(_MENTION) or any(one.startswith(("kubernetes/", "kserve/")) for one in ids)

    # Judging.

    def rules(self, snapshot: Snapshot | None) -> tuple["Rule", ...]:
        if snapshot and not any(one.objects for one in snapshot.deployments):
            return ()
        from servemedic.platforms.kubernetes.rules import RULES

        return RULES

    def remedy(self, name: str) -> Compute | None:
        if not name.startswith(self.name):
            return None
        from servemedic.platforms.kubernetes.remedies import REMEDIES

        return REMEDIES.get(name)

    def adapted(self, finding: Finding, workload: Workload) -> Finding:
        from servemedic.platforms.kubernetes.adapting import adapted

        return adapted(finding, workload)

    def model_named(self, workload: Workload) -> str | None:
        texts = (f"{as_line(one.command, one.environment)} {one.artifact}" for one in workload.containers)
        return next((found[1] for text in texts if (found := _MODEL.search(text))), None)

    # Fixes that only it can offer.

    def start_sooner(self, workload: Workload, phase: str, summary: str) -> Iterable[Fix]:
        return (Fix(summary=summary, steps=(note(_SOONER[phase]),)),) if phase in _SOONER else ()

    # Writing an action's steps.

    def change(self, change: ChangeDeployment, workload: Workload) -> Steps:
        from servemedic.platforms.kubernetes.steps.commands import steps_of

        return steps_of(change, workload)

    def resize(self, plan: Resize, workload: Workload) -> Steps:
        from servemedic.platforms.kubernetes.steps.commands import steps_of

        return steps_of(plan, workload)

    def roll_back(self, back: RollBack, workload: Workload) -> Steps:
        from servemedic.platforms.kubernetes.steps.commands import roll_back

        return roll_back(back, workload)

    # Reading.

    def readers(self) -> "Readers":
        from servemedic.platforms.kubernetes.sources import joining, printouts, saved
        from servemedic.sources.formats import DocumentReader, Readers

        documents = DocumentReader(saved.recognises, saved.from_documents)
        return Readers(
            documents=(documents,),
            texts=(printouts.from_text,),
            live=lambda: {"k8s": _read_live},
            completions=(saved.with_declared, joining.joined_by_pod),
        )

    def host_labelled(self, labels: Mapping[str, str]) -> str | None:
        from servemedic.platforms.kubernetes.sources.alerts import source_of

        return source_of(labels)

    # Simulating and tuning.

    def autoscaler(self) -> "type[PlatformScaling]":
        from servemedic.platforms.kubernetes.autoscaler import KubernetesScaling

        return KubernetesScaling


def _read_live(target: str, request: "Request") -> Snapshot:
    from servemedic.platforms.kubernetes.sources.live import read_live

    return read_live(target, request)


PLATFORM = Kubernetes()
