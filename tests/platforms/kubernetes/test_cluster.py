"""What only a real control plane can confirm: `k8s://`, the printed commands and the autoscaler.

They share one file so as to share one control plane.
"""

import json
import re
import time
from operator import ne

import pytest
import yaml

from servemedic import collect, diagnose, tune
from servemedic.model.actions import ChangeDeployment, Resize
from servemedic.platforms.kubernetes.autoscaler import KubernetesScaling
from servemedic.platforms.kubernetes.sources import client
from servemedic.workload.case import Case
from servemedic.workload.grouping import workloads_of
from tests.support.alerts import webhook
from tests.support.declared import MANIFEST_FAULTS, MOUNT_FAULTS, Project, with_a_volume
from tests.support.diagnosing import fix_for
from tests.support.kubernetes import objects as made
from tests.support.kubernetes.faults import FAULTS
from tests.support.kubernetes.kubelet import Fate, Kubelets
from tests.support.kubernetes.metrics_api import METRIC, SERIES, Feed, metrics_api
from tests.support.kubernetes.plane import control_plane
from tests.support.programs import free_port
from tests.support.running import ROOT, diagnose_json, run
from tests.support.waiting import until

CUSTOM = ("InferenceService", "LeaderWorkerSet", "ScaledObject")
TOKEN = "hf_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plane")
    with (
        control_plane(folder, "--horizontal-pod-autoscaler-sync-period=500ms") as plane,
        Kubelets(plane) as kubelets,
    ):
        plane.kubelets = kubelets
        for kind in CUSTOM:
            plane.define(kind)
        plane.shell(
            f"kubectl apply -f {ROOT / 'docs/kubernetes-role.yaml'}\n"
            "kubectl create clusterrolebinding reader --clusterrole servemedic --user reader"
        )
        yield plane


@pytest.fixture(autouse=True)
def its_kubeconfig(cluster, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(cluster.kubeconfig))


def place(cluster, namespace, objects, **node):
    """In a namespace with a node of its own."""
    cluster.create({"kind": "Namespace", "metadata": {"name": namespace}})
    cluster.kubelets.add_node(namespace, pool=namespace, **node)
    until(lambda: cluster.get("ServiceAccount", namespace), "the service account")
    for one in json.loads(json.dumps(objects)):
        if "template" in one["spec"]:
            one["spec"]["template"]["spec"]["nodeSelector"] = {"pool": namespace}
        cluster.create(one, namespace)
        if one["kind"] == "ResourceQuota":
            until(lambda: cluster.get("ResourceQuota", namespace)[0]["status"], "the quota's count")


def is_all_ready(cluster, namespace, kind="Deployment"):
    one = cluster.get(kind, namespace, "chat")
    counts = (one["status"].get(key) for key in ("replicas", "readyReplicas", "updatedReplicas"))
    return one["status"].get("observedGeneration") == one["metadata"]["generation"] and {*counts} == {
        one["spec"]["replicas"]
    }


def report_on(source, context="reader"):
    return diagnose_json(f"k8s://{source}", "--context", context)


def once(source, holds):
    """The first report that it holds for: the controllers act in their own time."""
    deadline = time.monotonic() + 30
    while not holds(report := report_on(source)):
        assert time.monotonic() < deadline, [report["summary"], *report["findings"]]
        time.sleep(0.3)
    return report


def paste(cluster, steps):
    """The reader's commands, run by someone who may change things."""
    commands = [
        step.replace("--context reader", "--context admin")
        for step in steps
        if step.startswith(("kubectl", "echo"))
    ]
    cluster.shell("\n".join(step.removesuffix(" | servemedic diagnose -") for step in commands))


def specs(cluster, namespace):
    kinds = ("Deployment", "StatefulSet", "Service", "ResourceQuota", "HorizontalPodAutoscaler", *CUSTOM)
    return {
        (kind, one["metadata"]["name"]): one["spec"] for kind in kinds for one in cluster.get(kind, namespace)
    }


def test_patched_manifests_pass_a_dry_run(cluster, tmp_path, monkeypatch):
    for name, (_, _, *replacements) in MANIFEST_FAULTS.items():
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        Project("chat.yaml", *replacements).patch()
    tried = cluster.shell(f"kubectl create --dry-run=server --validate=strict -R -f {tmp_path}")
    assert tried.count("(server dry run)") == 3 * len(MANIFEST_FAULTS)


@pytest.mark.parametrize("name", MOUNT_FAULTS)
def test_a_mount_is_called_refused_only_if_the_api_refuses_it(cluster, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (finding,) = with_a_volume(*MOUNT_FAULTS[name]).faults()
    tried = cluster.shell("kubectl create --dry-run=server -f infra 2>&1 || true")
    assert ("is invalid" in tried) == ("the API" in finding["summary"])


def test_a_live_fault_is_patched_in_its_manifest(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = Project("chat.yaml", "targetPort: 8000", "targetPort: 80")
    cluster.create({"kind": "Namespace", "metadata": {"name": "declared"}})
    cluster.shell("kubectl -n declared apply -f infra")
    sources = ("k8s://declared/chat", "--context", "reader")
    report = diagnose_json(*sources, "infra")
    fixes = [one["cause"] for one in report["findings"] for _ in one["fixes"]]
    assert [row for row in report["unchecked"] if row["rule"] == "source"] == []
    assert len(report["result"]["deployments"]) == 1
    project.patch("diagnose", *sources, "--fix", str(fixes.index("request.wrong-target") + 1))
    assert "service/chat configured" in cluster.shell("kubectl -n declared apply --dry-run=server -f infra")
    cluster.shell("kubectl -n declared delete -f infra --wait=false")


@pytest.mark.parametrize("name", FAULTS)
def test_fault_is_named_and_its_commands_work(cluster, name):
    fault = FAULTS[name]
    kind = next((one["kind"] for one in fault.objects if "template" in one["spec"]), None)
    cluster.kubelets.fates[name] = fault.fate_of
    place(cluster, name, fault.objects, **fault.node)
    if fault.then:
        until(lambda: is_all_ready(cluster, name, kind), "the first revision")
        cluster.patch(kind, name, "chat", {"spec": {"template": {"spec": fault.then}}})

    def is_named(report):
        told = [
            report["summary"],
            *(fix["summary"] for one in report["findings"][:1] for fix in one["fixes"][:1]),
        ]
        is_now = (
            not kind
            or fault.cause == "scaling.config"
            or all(one["when"] == "now" for one in report["findings"][:1])
        )
        return report["verdict"] == fault.cause and re.search(fault.says, " ".join(told)) and is_now

    report = once(f"{name}/chat", is_named)
    # The documented role was enough.
    assert [row for row in report["unchecked"] if row["rule"] == "source"] == []
    if not fault.cause:
        assert (report["status"], report["findings"]) == ("healthy", [])
        return
    fixes = list(
        {json.dumps(fix["steps"]): fix for one in report["findings"] for fix in one["fixes"]}.values()
    )
    changing = [fix for fix in fixes if any(step.startswith("kubectl") for step in fix["undo"])]
    for fix in fixes:
        assert fix in changing or not re.search(
            r"kubectl .*\b(?:patch|scale|rollout|delete)\b", " ".join(fix["steps"])
        )
        paste(cluster, () if fix in changing else fix["steps"])
    assert not fault.heals or fixes[0] in changing
    before = specs(cluster, name)
    for fix in changing:
        paste(cluster, fix["steps"])
        assert specs(cluster, name) != before
        if fault.heals and fix is fixes[0]:
            until(lambda: not kind or is_all_ready(cluster, name, kind), "the fix to work")
            once(f"{name}/chat", lambda after: after["verdict"] is None)
        paste(cluster, fix["undo"])
        assert specs(cluster, name) == before


ACTIONS = {
    "a flag in a script": (
        made.server(command=["sh", "-c"], args=[f"vllm serve {made.MODEL} --max-num-seqs 2\n"]),
        ChangeDeployment(server_settings={"slots": 64, "context": 4096}),
        "--max-num-seqs 64 --max-model-len 4096",
    ),
    "flags beside a secret": (
        made.server("--api-key", TOKEN, "--enforce-eager", "--no-enable-prefix-caching"),
        ChangeDeployment(server_settings={"eager": False, "prefix_cache": True, "slots": 8}),
        f'"{TOKEN}", "--enable-prefix-caching", "--max-num-seqs", "8"]',
    ),
    "a variable from a map": (
        made.server(env=[{"name": "A", "valueFrom": {"configMapKeyRef": {"name": "m", "key": "a"}}}]),
        ChangeDeployment(environment={"A": "1", "B": "it's"}),
        '{"name": "A", "value": "1"}',
    ),
    "a size": (made.server(), Resize(instances=3), '"replicas": 3'),
    "a first autoscaler": (
        made.server(),
        Resize(minimum=1, maximum=5, signal="concurrency", target=2.5),
        '"2500m"',
    ),
}


@pytest.mark.parametrize("name", ACTIONS)
def test_other_actions_apply_and_undo(cluster, name):
    container, action, result = ACTIONS[name]
    namespace = name.replace(" ", "-")
    place(cluster, namespace, [made.deployment(container)])
    [workload] = workloads_of(Case(collect(f"k8s://{namespace}/chat")))
    fix, before = fix_for(action, workload), specs(cluster, namespace)
    assert TOKEN not in str((fix.steps, fix.undo))
    paste(cluster, fix.steps)
    assert result in json.dumps(list(specs(cluster, namespace).values()))
    paste(cluster, fix.undo)
    assert specs(cluster, namespace) == before


def test_listing_has_the_model_servers_worst_first_and_is_paged(cluster, monkeypatch):
    web = made.deployment({"name": "web", "image": "nginx"}, name="web")
    place(cluster, "fleet", [web, made.deployment(name="a"), made.deployment(made.server(gpus=16), name="b")])
    monkeypatch.setattr(client, "PAGE_SIZE", 2)
    wanted = [("b", "capacity.unavailable"), ("a", None)]
    once(
        "fleet",
        lambda report: [(one["name"], one["verdict"]) for one in report["result"]["deployments"]] == wanted,
    )
    monkeypatch.setattr(client, "PAGE_SIZE", 500)
    assert report_on("fleet")["next_steps"][0] == "servemedic diagnose k8s://fleet/b --context reader"
    assert [one.name for one in collect("k8s://fleet/a*").deployments] == ["a"]
    assert [one.name for one in collect("k8s://fleet", tags={"app": "b"}).deployments] == ["b"]
    place(cluster, "fleet-two", [made.deployment(name="a")])
    assert {"fleet/a", "fleet/b", "fleet-two/a"} <= {one.name for one in collect("k8s://").deployments}
    monkeypatch.setattr(client, "PAGE_SIZE", 2)
    monkeypatch.setattr(client, "MOST_PAGES", 1)
    assert any(gap.unread and "only those were read" in gap.why for gap in collect("k8s://fleet").gaps)


def test_an_earlier_pod_of_the_same_name_and_secrets_stay_out(cluster, tmp_path):
    container = made.server("--api-key", TOKEN, env=[{"name": "HF_TOKEN", "value": TOKEN}])
    cluster.kubelets.fates["reborn"] = lambda pod: Fate(made.loading())
    place(cluster, "reborn", [made.deployment(container, kind="StatefulSet")])
    [pod] = until(
        lambda: [one for one in cluster.get("Pod", "reborn") if one["status"].get("podIP")], "the pod"
    )
    message = "The node was low on resource: memory."
    cluster.kubelets.tell(pod, "Warning", "Evicted", message, uid="of-the-pod-before")
    collect("k8s://reborn/chat-0", output=tmp_path / "saved.json")
    assert TOKEN not in (tmp_path / "saved.json").read_text()
    assert diagnose(tmp_path / "saved.json").status == "inconclusive"
    cluster.kubelets.tell(pod, "Warning", "Evicted", message)
    assert diagnose("k8s://reborn/chat").verdict == "memory.host"


def test_a_refusal_names_the_verb_and_the_resource(cluster):
    place(cluster, "guarded", [made.deployment()])
    run("diagnose", "k8s://guarded/chat", "--context", "stranger").assert_refused(
        "may not list", "in guarded"
    )
    until(lambda: is_all_ready(cluster, "guarded"), "the pod")
    cluster.shell(
        "kubectl -n guarded create role some --verb list --resource deployments,pods\n"
        "kubectl -n guarded create rolebinding some --role some --user stranger"
    )
    report = until(
        lambda: run("diagnose", "k8s://guarded/chat", "--context", "stranger", "-f", "json").out, "the role"
    )
    needs = " ".join(row["needs"] for row in json.loads(report)["unchecked"])
    assert json.loads(report)["status"] == "inconclusive"
    for refused in ("get pods/log in guarded", "list events in guarded", "list nodes in the cluster"):
        assert f"may not {refused}" in needs


def test_the_role_gives_no_secret_and_no_change(cluster):
    for asked in ("get secrets", "list configmaps", "patch deployments"):
        assert cluster.shell(f"kubectl --context reader auth can-i {asked} || true") == "no\n"


def test_credentials_of_a_pod_are_used_without_a_kubeconfig(cluster, monkeypatch, tmp_path):
    from kubernetes.config import incluster_config

    (tmp_path / "token").write_text("token-of-reader")
    monkeypatch.setattr(incluster_config, "SERVICE_TOKEN_FILENAME", str(tmp_path / "token"))
    monkeypatch.setattr(incluster_config, "SERVICE_CERT_FILENAME", str(cluster.certificate))
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(cluster.port))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("KUBECONFIG")
    assert "Nothing in the namespace default has a GPU" in diagnose("k8s://default").summary


def test_bad_targets_and_kubeconfigs_are_refused(cluster, monkeypatch, tmp_path):
    run("diagnose", "k8s://default/nobody").assert_refused("no workload or pod called nobody")
    run("diagnose", "k8s://a/b/c").assert_refused("k8s://NAMESPACE/NAME")
    run("diagnose", "k8s://", "--context", "nowhere").assert_refused("nowhere")
    good = cluster.kubeconfig.read_text()
    spoiled = {
        good.replace("token-of-admin", "expired"): "does not accept your credentials",
        good.replace(str(cluster.port), str(free_port())): "no answer",
        good[:50]: "cannot use the kubeconfig",
        "": "cannot use the kubeconfig",
    }
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "config"))
    for text, words in spoiled.items():
        (tmp_path / "config").write_text(text)
        run("diagnose", "k8s://").assert_refused(words)


FORMS = {
    "get all,events -o yaml": ("limit of 4Gi", "0 of 1 are free"),
    "get deployments,pods -o json": ("limit of 4Gi", "No node has 1 nvidia.com/gpu"),
    "describe all": ("limit of 4Gi", "No node has 1 nvidia.com/gpu"),
    "get pods,events": ("keeps exiting: 5 restarts", "No node has enough nvidia.com/gpu"),
}


def test_what_kubectl_prints_gives_the_same_findings(cluster):
    cluster.kubelets.fates["printed"] = FAULTS["memory-limit"].fate_of
    container = made.server(limits={"memory": "4Gi"})
    place(cluster, "printed", [made.deployment(container, replicas=2), made.service()], gpus=1)
    once(
        "printed/chat",
        lambda report: (
            {"memory.host", "capacity.unavailable"} <= {one["cause"] for one in report["findings"]}
        ),
    )
    node = cluster.shell("kubectl describe node printed")
    for form, expected in FORMS.items():
        text = cluster.shell(f"kubectl -n printed {form}")
        (cluster.folder / "node.txt").write_text(node)
        report = diagnose(*[cluster.folder / "node.txt"] * ("yaml" in form), text=text)
        assert [one["name"] for one in report.result["deployments"]] == ["chat"], form
        for words in expected:
            assert words in " ".join(one.summary for one in report.findings), form


def test_an_alert_on_a_pod_leads_to_its_workloads_fault(cluster):
    fault = FAULTS["memory-limit"]
    cluster.kubelets.fates["alerted"] = fault.fate_of
    place(cluster, "alerted", fault.objects, **fault.node)
    once("alerted/chat", lambda report: report["verdict"] == fault.cause)
    pod = cluster.get("Pod", "alerted")[0]["metadata"]["name"]
    fired = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    body = webhook({"namespace": "alerted", "pod": pod}, time=fired, generatorURL="")
    report = diagnose_json("-", "--live", "--context", "reader", stdin=json.dumps(body))
    assert (report["verdict"], report["result"]["alerts"][0]["host"]) == (fault.cause, "k8s://alerted/chat")


def test_autoscaler_of_a_gpu_server_is_moved_off_cpu(cluster):
    place(cluster, "on-cpu", [made.deployment(made.server("--max-num-seqs=40")), made.autoscaler(made.CPU)])
    report = once("on-cpu/chat", lambda report: "kubernetes/scaling-metric" in str(report["findings"]))
    [fix] = next(one["fixes"] for one in report["findings"] if one["rule"] == "kubernetes/scaling-metric")
    before = specs(cluster, "on-cpu")
    paste(cluster, fix["steps"])
    assert cluster.get("HorizontalPodAutoscaler", "on-cpu", "chat")["spec"]["metrics"][0]["type"] == "Pods"
    paste(cluster, fix["undo"])
    assert specs(cluster, "on-cpu") == before


def test_tuned_autoscaler_is_accepted(cluster):
    traffic = {
        "rate": "1/s",
        "burst_rate": "8/s",
        "burst_length": "20m",
        "burst_every": "2h",
        "duration": "6h",
    }
    text = tune(slo="p95=8s", service_time="1s", launch_time="15s", emit="kubernetes", **traffic).result[
        "text"
    ]
    assert yaml.safe_load(text)["spec"]["behavior"]
    cluster.shell("kubectl apply --dry-run=server -f -", input=text.replace("NAME", "chat"))


def test_simulated_autoscaler_decides_as_the_real_one(cluster):
    feeds = {}
    with metrics_api(cluster, feeds):
        for name, (size, rules, readings) in SERIES.items():
            feeds[name] = Feed([one if isinstance(one, tuple) else (one, 0) for one in readings])
            behavior = {"behavior": {"scaleUp": rules[0], "scaleDown": rules[1]}} if rules else {}
            scaler = made.autoscaler(made.pods_metric(METRIC, 10), most=10, **behavior)
            place(cluster, name, [made.deployment(replicas=size), scaler], gpus=10)
        until(
            lambda: all(len(feed.seen) > len(feed.readings) + 1 for feed in feeds.values()), "the series", 300
        )
        read = {name: workloads_of(Case(collect(f"k8s://{name}/chat")))[0] for name in feeds}
    for name, feed in feeds.items():
        controller, sizes = KubernetesScaling.of_workload(read[name], None).start(), [feed.seen[0][1]]
        for (now_s, _), (mean, unread) in zip(feed.seen, feed.readings, strict=False):
            sizes.append(controller.decide(now_s, sizes[-1], sizes[-1] - unread, mean))
        real = [size for _, size in feed.seen[: len(sizes)]]
        assert len(set(real)) > 1, name
        # The controller reads its clock a moment after the reading, so a window may end one decision apart.
        assert sum(map(ne, sizes, real)) <= (name == "down-window"), (name, sizes, real)
