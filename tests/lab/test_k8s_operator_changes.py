"""What k8s-operator proposes: each op is merged, applied and verified, and none reaches outside the binding."""

import json
import secrets
from pathlib import Path

import pytest
import yaml

from mergeops.apply.execute import dry_run, execute, preflight
from mergeops.core.errors import InputError
from mergeops.core.settings import Settings
from mergeops.integrations.kubernetes.actions.commands import Exec, RunPod
from mergeops.integrations.kubernetes.actions.nodes import Drain
from mergeops.integrations.kubernetes.actions.update import ScaleWorkload, Update
from mergeops.kube.writer import Writer
from mergeops.store.database import Database
from mergeops.store.schema import effects
from tests.fakes.anthropic import call, say
from tests.lab.cluster_fixtures import ACCOUNTS, IMAGE, application, create, deployment, eventually

OPERATOR = "k8s-operator"
ROLES = Path(__file__).parents[2] / "infra/roles/kubernetes-applier.yaml"
PASSWORD = "c0rrect-h0rse-9"


def thing(kind, name, namespace=None, api_version="v1", metadata=None, **fields):
    metadata = {"name": name, **({"namespace": namespace} if namespace else {}), **(metadata or {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def pod(name, namespace, metadata=None, **spec):
    usual = deployment()["spec"]["template"]["spec"] | {"terminationGracePeriodSeconds": 0}
    return thing("Pod", name, namespace, metadata=metadata, spec=usual | spec)


def previews(desk, *actions):
    """What the model is told of each action, proposed alone."""
    proposals = [call("propose", actions=[each]) for each in actions]
    desk.model.script(call("handoff", to=OPERATOR, request="Change it."), *proposals, say("Done."))
    desk.server.ask(desk.issue, "Change it.")
    return [desk.model.tool_results(index)[0] for index in range(-len(actions), 0)]


@pytest.fixture
def get(kubectl, namespace):
    return lambda *what: json.loads(kubectl("get", *what, "-n", namespace, "-o", "json"))


@pytest.fixture
def shell(kubectl, namespace):
    """Runs a script in the pod `shell`, and gives what it prints."""
    create(kubectl, pod("shell", namespace))
    kubectl("wait", "--for=condition=Ready", "pod/shell", "-n", namespace, "--timeout=90s")
    return lambda script: kubectl("exec", "shell", "-n", namespace, "--", "sh", "-c", script)


class Node:
    """A Node with no kubelet. Its taint keeps away all pods but those put on it, DaemonSets' too."""

    def __init__(self, kubectl, namespace):
        self.kubectl, self.namespace, self.name = kubectl, namespace, f"{namespace}-node"
        (role,) = (
            each for each in yaml.safe_load_all(ROLES.read_text()) if each["metadata"]["name"].endswith("-nodes")
        )
        role["metadata"]["name"] = self.name
        role["rules"][0]["resourceNames"] = [self.name]  # So that no test can reach the real node.
        binding = thing(
            "ClusterRoleBinding",
            self.name,
            api_version=role["apiVersion"],
            roleRef={"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": self.name},
            subjects=[{"kind": "ServiceAccount", "name": "applier", "namespace": ACCOUNTS}],
        )
        node = thing("Node", self.name, spec={"taints": [{"key": "mergeops/test", "effect": "NoSchedule"}]})
        # A real controller would replace and remove the pods that name it as their owner.
        create(kubectl, node, role, binding, thing("ConfigMap", "owner", namespace))
        self._uid = kubectl("get", "configmap", "owner", "-n", namespace, "-o", "jsonpath={.metadata.uid}")

    def pod(self, name, *, owner="ConfigMap", **spec):
        link = {"apiVersion": "v1", "kind": owner, "name": "owner", "uid": self._uid, "controller": True}
        metadata = {"labels": {"pod": name}, **({"ownerReferences": [link]} if owner else {})}
        return pod(name, self.namespace, metadata, nodeName=self.name, **spec)

    def pods(self):
        listing = ("get", "pods", "-A", f"--field-selector=spec.nodeName={self.name}")
        return self.kubectl(*listing, "-o", "jsonpath={.items[*].metadata.name}").split()

    def is_cordoned(self):
        return self.kubectl("get", "node", self.name, "-o", "jsonpath={.spec.unschedulable}") == "true"


@pytest.fixture
def node(kubectl, namespace):
    try:
        yield Node(kubectl, namespace)
    finally:
        kubectl("delete", "node,clusterrole,clusterrolebinding", f"{namespace}-node", "--ignore-not-found")


@pytest.fixture
def elsewhere(kubectl):
    """A namespace outside the binding, which the reader's own rights do reach."""
    name = f"t{secrets.token_hex(4)}"
    create(kubectl, thing("Namespace", name), thing("ServiceAccount", "default", name))
    yield name
    kubectl("delete", "namespace", name, "--wait=false")


def test_create_update_scale_restart_and_delete(desk, namespace, get):
    web, here = deployment(), {"namespace": namespace}
    web["spec"]["template"]["spec"]["containers"][0]["env"] = [{"name": "MODE", "value": "slow"}]
    manifest = yaml.safe_dump_all([web, thing("ConfigMap", "old"), thing("ConfigMap", "flags", data={"a": "1"})])
    desk.carry_out(OPERATOR, {"op": "kubernetes.apply", "manifest": manifest, **here})

    patch = {"spec": {"template": {"spec": {"containers": [{"name": "app", "image": f"{IMAGE}:2"}]}}}}
    desk.carry_out(
        OPERATOR,
        {"op": "kubernetes.update", "kind": "deploy", "name": "web", "patch": patch, **here},
        {"op": "kubernetes.update", "kind": "cm", "name": "flags", "patch": {"data": {"a": None, "b": "2"}}, **here},
        {"op": "kubernetes.scale", "name": "web", "replicas": 2, **here},
        {"op": "kubernetes.restart", "name": "web", **here},
        {"op": "kubernetes.delete", "kind": "ConfigMap", "name": "old", **here},
    )
    template = get("deployment", "web")["spec"]["template"]
    assert desk.running() == ("2", 2)
    assert template["spec"]["containers"][0]["env"] == [{"name": "MODE", "value": "slow"}]
    assert "kubectl.kubernetes.io/restartedAt" in template["metadata"]["annotations"]
    maps = {each["metadata"]["name"]: each.get("data") for each in get("configmaps")["items"]}
    assert maps["flags"] == {"b": "2"} and "old" not in maps
    description = desk.repo.pulls[-1].body
    assert f"`{IMAGE}:1` → `{IMAGE}:2`" in description and "Cluster: `lab`." in description
    assert description.count("are up to date and stay ready") == 1
    assert any(each.startswith("**Planned in") and "Cluster: `lab`." in each for each in desk.issue.replies)


def test_run_and_exec(desk, kubectl, namespace, shell, get):
    script = "echo ran >> /tmp/runs; echo out$((6 * 7))put; echo out$((6 * 7))put >&2"
    action = {"op": "kubernetes.exec", "pod": "shell", "namespace": namespace, "command": ["sh", "-c", script]}
    receipt = desk.carry_out(OPERATOR, action)
    description = desk.repo.pulls[-1].body
    assert shell("cat /tmp/runs") == "ran\n"
    assert (
        "Risk: **high**" in description and f"\nRun {json.dumps(action['command'])} in the container app" in description
    )
    assert "The command exits with 0" in description
    assert "out42put" not in json.dumps([receipt, description, desk.issue.replies, desk.model.requests])

    kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
    command = ["sh", "-c", "echo $GREETING $(id -u) > /tmp/said; cat /tmp/said"]
    action = {"op": "kubernetes.run", "name": "once", "namespace": namespace, "image": f"{IMAGE}:1"}
    desk.carry_out(OPERATOR, action | {"command": command, "env": {"GREETING": "he$$o"}})
    assert kubectl("logs", "once", "-n", namespace) == "he$$o 65534\n"
    assert "### Security findings\n\nNone." in desk.repo.pulls[-1].body


def test_a_command_runs_at_most_once_however_it_ends(live, kubectl, namespace, shell, monkeypatch):
    def planned(script, **fields):
        action = Exec(pod="shell", namespace=namespace, command=["sh", "-c", script], **fields)
        prepared, run = live.plan(action, {"note": script})
        return lambda: execute([prepared], live.clusters, run, live.effects)[0]

    failing = planned("echo failing >> /tmp/runs; echo hidden; exit 3")
    assert failing().detail == failing().detail == "The command exited with 3. Its output is not kept."
    assert "did not end within 1 s" in planned("while :; do echo more; sleep 0.1; done", timeout_seconds=1)().detail

    real, killed = Writer.exec, planned("echo killed >> /tmp/runs")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Writer, "exec", lambda *arguments: (real(*arguments), exit_now()))
        killed()
    assert (killed().status, "It is not run again" in killed().detail) == ("failed", True)
    good = planned("echo good >> /tmp/runs")
    assert good().status == "ok"
    Database(Settings()).write(effects.delete())  # As `mergeops apply` finds it on another machine.
    assert [each().status for each in (failing, killed, good)] == ["failed", "failed", "ok"]
    assert shell("cat /tmp/runs") == "failing\nkilled\ngood\n"

    late = planned("true")
    kubectl("delete", "pod", "shell", "-n", namespace)
    create(kubectl, pod("shell", namespace))
    assert "replaced by another object" in late().detail


def exit_now():
    raise SystemExit


def test_a_pod_that_fails_is_not_verified_or_started_again(live, namespace, kubectl):
    action, run = live.plan(RunPod(name="once", namespace=namespace, image=f"{IMAGE}:1", command=["false"]))
    live.lose_result(action, run)
    status, (result,) = live.verify(action.checks(run.catalog), run)
    assert (status, "exit code 1" in result.detail) == ("failed", True)

    kubectl("delete", "pod", "once", "-n", namespace)
    Database(Settings()).write(effects.update().values(result=None))
    assert execute([action], live.clusters, run, live.effects)[0].status == "failed"
    assert not kubectl("get", "pods", "-n", namespace, "-o", "name")


def test_an_update_can_be_retried_and_undone_and_yields_to_a_later_change(live, kubectl, namespace, get):
    create(kubectl, thing("ConfigMap", "flags", namespace, data={"a": "1", "b": "2"}))
    asked = Update(kind="cm", name="flags", namespace=namespace, patch={"data": {"a": "3", "b": None, "c": "4"}})
    action, run = live.plan(asked)
    live.lose_result(action, run)
    assert get("configmap", "flags")["data"] == {"a": "3", "c": "4"}
    assert live.apply(action.undo(), {"note": "undo"})[0] == "ok"
    assert get("configmap", "flags")["data"] == {"a": "1", "b": "2"}

    action, run = live.plan(asked, {"note": "again"})
    kubectl("patch", "configmap", "flags", "-n", namespace, "-p", '{"data": {"a": "9"}}')
    assert "have been changed since" in preflight([action], live.clusters, run, live.effects)[0].detail
    misspelt, run = live.plan(asked.model_copy(update={"patch": {"dta": {"a": "1"}}}), {"note": "typo"})
    assert 'unknown field "dta"' in dry_run([misspelt], live.clusters, run)[0].detail


def test_what_something_else_owns_is_not_edited(live, kubectl, namespace):
    def workload(name, **metadata):
        body = deployment(name, replicas=1 if name == "scaled" else 0)
        return body | {"metadata": {"name": name, "namespace": namespace, **metadata}}

    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "scaled"}
    spec = {"scaleTargetRef": target, "maxReplicas": 3}
    create(
        kubectl,
        workload("charted", annotations={"meta.helm.sh/release-name": "shop"}),
        workload("synced", labels={"argocd.argoproj.io/instance": "shop"}),
        workload("scaled"),
        thing("HorizontalPodAutoscaler", "scaled", namespace, "autoscaling/v2", spec=spec),
    )
    catalog = live.repository.merge({}).catalog
    for name, advice in {"charted": "helm.upgrade", "synced": "source in git", "scaled": "minReplicas"}.items():
        with pytest.raises(InputError, match=advice):
            ScaleWorkload(name=name, namespace=namespace, replicas=2).prepared(catalog, live.reader)


def test_cordon_drain_and_uncordon(desk, kubectl, node):
    static = node.pod("static", owner=None)
    static["metadata"]["annotations"] = {"kubernetes.io/config.mirror": "1"}
    create(kubectl, node.pod("api"), node.pod("agent", owner="DaemonSet"), static)
    desk.bind(cluster_kinds=["Node"])

    desk.carry_out(OPERATOR, {"op": "kubernetes.cordon", "node": node.name})
    assert (node.is_cordoned(), node.pods()) == (True, ["agent", "api", "static"])
    desk.carry_out(OPERATOR, {"op": "kubernetes.drain", "node": node.name})
    assert node.pods() == ["agent", "static"]
    assert "`Pod/api` is removed" in desk.repo.pulls[-1].body and "Pod/agent" not in desk.repo.pulls[-1].body
    desk.carry_out(OPERATOR, {"op": "kubernetes.uncordon", "node": node.name})
    assert not node.is_cordoned()


def test_a_drain_evicts_only_what_was_planned_and_allowed(live, kubectl, namespace, node):
    spec = {"minAvailable": 1, "selector": {"matchLabels": {"pod": "guarded"}}}
    create(
        kubectl,
        node.pod("bare", owner=None),
        node.pod("cache", volumes=[{"name": "data", "emptyDir": {}}]),
        node.pod("guarded"),
        thing("PodDisruptionBudget", "guarded", namespace, "policy/v1", spec=spec),
    )
    # A budget does not protect a pod that is yet to start.
    running = json.dumps({"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}})
    kubectl("patch", "pod", "guarded", "-n", namespace, "--subresource=status", "-p", running)
    with pytest.raises(InputError, match=r"bare, so this needs evict_unmanaged.*cache would be lost"):
        live.plan(Drain(node=node.name))

    asked = Drain(node=node.name, evict_unmanaged=True, delete_local_data=True, timeout_seconds=1)
    action, run = live.plan(asked, {"note": "accepted"})
    assert f"holds back {namespace}/guarded" in dry_run([action], live.clusters, run)[0].detail
    create(kubectl, node.pod("late"))
    assert "1 pod that the plan does not list" in preflight([action], live.clusters, run, live.effects)[0].detail
    assert (node.is_cordoned(), node.pods()) == (False, ["bare", "cache", "guarded", "late"])

    kubectl("delete", "pod", "late", "-n", namespace)
    (result,) = execute([action], live.clusters, run, live.effects)
    assert (result.status, f"budget holds back {namespace}/guarded" in result.detail) == ("failed", True)
    assert (node.is_cordoned(), node.pods()) == (True, ["guarded"])
    assert live.verify(action.checks(run.catalog), run, timeout=0)[0] == "failed"
    assert action.undo().describe() == f"Uncordon the node {node.name}"

    kubectl("delete", "pdb", "guarded", "-n", namespace)
    assert execute([action], live.clusters, run, live.effects)[0].status == "ok"
    eventually(lambda: not node.pods())


def test_nothing_from_outside_the_binding_or_from_a_secret_reaches_the_model(desk, kubectl, namespace, node, elsewhere):
    web = deployment(replicas=0) | {"metadata": {"name": "web", "namespace": namespace}}
    web["spec"]["template"]["spec"]["containers"][0]["env"] = [{"name": "DB_PASSWORD", "value": PASSWORD}]
    app = application(f"{namespace}-theirs", "git://127.0.0.1/hidden-repo", "hidden-path", "hidden-destination")
    app["spec"]["project"] = "hidden-project"
    create(
        kubectl,
        web,
        app,
        thing("Secret", "db", namespace, stringData={"password": PASSWORD}),
        thing("ConfigMap", "theirs", elsewhere, data={"key": "hidden-value"}),
        pod("hidden-pod", elsewhere, nodeName=node.name),
    )
    desk.bind(cluster_kinds=["Node"])
    update, here = {"op": "kubernetes.update", "patch": {"data": {"key": None}}}, {"namespace": namespace}
    env = [{"name": "DB_PASSWORD", "$patch": "delete"}]
    container = {"name": "app", "env": env, "securityContext": {"privileged": True}}
    *denied, secret, privileged = previews(
        desk,
        update | {"kind": "ConfigMap", "name": "theirs", "namespace": elsewhere},
        update | {"kind": "Application", "name": app["metadata"]["name"], "namespace": "argocd"},
        {"op": "kubernetes.drain", "node": node.name},
        update | {"kind": "Secret", "name": "db", **here},
        update
        | {"kind": "deploy", "name": "web", **here}
        | {"patch": {"spec": {"template": {"spec": {"containers": [container]}}}}},
    )
    assert all("Policy denies this" in each and "outside this repository's scope" in each for each in denied), denied
    assert elsewhere not in denied[-1]
    assert "never changes a Secret in place" in secret
    assert "Finding (critical)" in privileged and "DB_PASSWORD" in privileged
    pull = desk.repo.pulls[-1]
    everything = json.dumps([desk.model.requests, desk.issue.replies, pull.body, pull.files(), desk.repo.check_runs])
    assert PASSWORD not in everything
    assert not [each for each in ("value", "pod", "project", "destination", "repo") if f"hidden-{each}" in everything]
