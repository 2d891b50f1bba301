"""Objects in files and pastes: `-o yaml`, `-o json`, manifests, printouts and a chart's values."""

from collections import Counter
from collections.abc import Iterator, Sequence
from os.path import dirname
from typing import Any

from servemedic.model.actions import FieldPath
from servemedic.model.snapshot import Gap, Snapshot, merge
from servemedic.platforms.kubernetes.pods import likeness_to_a_server, server_in
from servemedic.platforms.kubernetes.served import AUTOSCALER, CONTROLLERS, KUBEAI, RUNTIMES, Served
from servemedic.platforms.kubernetes.sources import chart, other_charts
from servemedic.platforms.kubernetes.sources.messages import messages_of, stray_messages
from servemedic.platforms.kubernetes.tree import Tree
from servemedic.sources.document import Document
from servemedic.sources.logs import read_records
from servemedic.sources.request import Request


def recognises(data: dict[str, Any]) -> bool:
    one = Tree(data)
    is_object = one["apiVersion"].text and (one.kind or isinstance(data.get("items"), list))
    is_values = chart.recognises(one) or any(other_charts.objects_of(one))
    return bool(is_object or (one.kind in (*CONTROLLERS, "Pod") and one["spec"]) or is_values)


def from_documents(documents: Sequence[Document], request: Request) -> Snapshot:
    # Every file is asked whether it is Kubernetes's, and most are spared these.
    from servemedic.platforms.kubernetes.sources.grouping import Heap
    from servemedic.platforms.kubernetes.sources.snapshot import is_model_server, snapshots_of

    objects = [found for document in documents for found in objects_in(Tree(document.data), document.source)]
    objects = [one for one in objects if not _is_hollow(one)]
    heaps = [
        Heap(one).workloads() for one in (_alternatives(objects) if request.only_settings else [objects])
    ]
    workloads = [Served(group) for groups, _ in heaps for group in groups]
    strays = [one for _, own in heaps for one in own]
    custom = [found for one in dict.fromkeys(strays) if request.only_settings and (found := _custom(one))]
    workloads += custom
    # Of a chart's many parts, only the model servers are judged, and any other that is failing.
    if any(map(is_model_server, workloads)):
        workloads = [one for one in workloads if is_model_server(one) or not one.spec or _is_failing(one)]
    if any(one.spec or one.pods for one in workloads):
        workloads = [
            one for one in workloads if one.spec or one.all_pods or one.root["status"] or messages_of(one)
        ]
    parts, source = snapshots_of(workloads, request), documents[0].source
    if messages := stray_messages(strays):
        parts.append(Snapshot(logs=(read_records(messages, source, request.matcher),)))
    elif not workloads:
        kinds = ", ".join(sorted({one.kind for one in objects})) or "an empty list"
        why = f"{source} holds no Kubernetes workload, only {kinds}"
        parts.append(Snapshot(gaps=(Gap(what=source, why=why, how="Add the Deployment or its pods"),)))
    if request.only_settings:
        unknown = (one for one in custom if one.root.kind not in (*RUNTIMES, KUBEAI))
        gaps = [*map(_partly_judged, unknown), *(_unrendered(one) for one in workloads if one.is_templated)]
        parts.append(Snapshot(gaps=tuple(gaps)))
    return merge(parts)


def _is_hollow(one: Tree) -> bool:
    """An autoscaler whose metrics are left to its template."""
    is_scaler = one["templated"] and one["spec", "scaleTargetRef"]
    return bool(
        is_scaler
        and ("$" in str(one["spec"].value) or not (one["spec", "metrics"] or one["spec", "triggers"]))
    )


def _custom(one: Tree) -> Served | None:
    """An operator's own kind, which names a model or holds the pod of a server."""
    if one.kind == KUBEAI and "kubeai" in one["apiVersion"].text:
        return Served([Tree(one.fields | {"pod_path": ["spec"]})])
    pods = {path: likeness_to_a_server(server_in(one[path])) for path in _pod_paths(one)}
    path = max(pods, key=pods.__getitem__, default=())
    is_served = pods.get(path) or (pods and one.kind == "RayService")
    is_job = one.kind.endswith("Job")
    return Served([Tree(one.fields | {"pod_path": list(path)})]) if is_served and not is_job else None


def _pod_paths(one: Tree, path: FieldPath = ()) -> Iterator[FieldPath]:
    if any(one["containers"]):
        yield path
    steps: list[str | int] = [*one.fields, *range(len(list(one)))]
    for step in steps:
        yield from _pod_paths(one[(step,)], (*path, step)) if step != "containers" else ()


def _partly_judged(served: Served) -> Gap:
    source = served.root["source"].text
    why = f"{source} runs a model server in a {served.root.kind}, of which only the pod was judged"
    return Gap(what=source, why=why, how="Once it is deployed, diagnose its pods", unread=True)


def _unrendered(served: Served) -> Gap:
    source = served.root["source"].text
    why = f"{source} needs rendering, so only the literal parts were judged"
    return Gap(what=source, why=why, how="Pipe it in rendered, as by `helm template`", unread=True)


def with_declared(snapshot: Snapshot, request: Request, documents: Sequence[Document], _: object) -> Snapshot:
    if not (
        files := [
            one for one in documents if one.text and recognises(one.data) and not one.data.get("status")
        ]
    ):
        return snapshot
    from servemedic.platforms.kubernetes.sources import declared

    return declared.with_declared(snapshot, files)


def _alternatives(objects: Sequence[Tree]) -> Iterator[list[Tree]]:
    """Files that each declare the same workload whole are not deployed together."""
    whole = [
        one
        for one in objects
        if one.kind in CONTROLLERS and (one["spec", "selector"] or one["spec", "predictor"])
    ]
    counts = Counter((one.kind, one.name, one.namespace) for one in whole)
    rivals = dict.fromkeys(
        one["source"].text for one in whole if counts[one.kind, one.name, one.namespace] > 1
    )
    apart = {(one.kind, one.name) for one in whole if one["source"].text in rivals}
    hosts = {one["source"].text for one in objects if one.kind in CONTROLLERS}
    for source in rivals:
        beside = (
            one
            for one in objects
            if one["source"].text not in hosts and dirname(one["source"].text) == dirname(source)
        )
        yield [*(one for one in objects if one["source"].text == source), *beside]
    yield [one for one in objects if one["source"].text not in rivals and (one.kind, one.name) not in apart]


def objects_in(data: Tree, source: str, kind: str = "") -> Iterator[Tree]:
    """The API leaves the kind out of a list's items. A Secret is dropped unread."""
    if chart.recognises(data):
        yield from (Tree(one | {"source": source}) for one in chart.objects_of(data))
    elif made := list(other_charts.objects_of(data)):
        yield from (Tree(one | {"source": source}) for one in made)
    elif isinstance(data["items"].value, list):
        inherited = {"apiVersion": data["apiVersion"].text} if data.kind != "List" else {}
        for item in data["items"]:
            yield from objects_in(
                Tree(inherited | item.fields), source, data["kind"].text.removesuffix("List")
            )
    elif (kind := data["kind"].text or kind or ("Event" if data["reason"] else "")) not in ("Secret", ""):
        yield _current_form(Tree(data.fields | {"kind": kind, "source": source}))


def _current_form(one: Tree) -> Tree:
    if one.kind == "Event" and one["regarding"]:
        seen = one["deprecatedLastTimestamp"].value
        return Tree(one.fields | {"involvedObject": one["regarding"].value, "lastTimestamp": seen})
    if one.kind == AUTOSCALER and (percent := one["spec", "targetCPUUtilizationPercentage"].count()):
        cpu = {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": percent}}
        metrics = [{"type": "Resource", "resource": cpu}]
        return Tree(one.fields | {"spec": one["spec"].fields | {"metrics": metrics}})
    return one


def _is_failing(served: Served) -> bool:
    return any(pod.is_failing for pod in served.pods) or bool(messages_of(served))
