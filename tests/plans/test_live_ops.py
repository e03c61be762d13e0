"""Planning live ops: what is refused, and what is never read."""

from datetime import timedelta

import pytest
import yaml
from pydantic import ValidationError

from mergeops.contracts.scope import Scope
from mergeops.core.clusters import Binding, Cluster, Identity
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.kube.cluster import Reader
from mergeops.kube.kinds import Kind, built_in_kind
from mergeops.plans.build import build_plan
from mergeops.plans.ops import parse_action
from mergeops.plans.plan import plan_file, read_plan_file
from tests.integrations.helm.stored import revision
from tests.planning import NOW

CLUSTER = Cluster(reader=Identity())
HERE, THERE = {"namespace": "shop-dev"}, {"namespace": "bank"}
CHART = {"web/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}\n", "web/templates/NOTES.txt": ""}
UPDATE = {"op": "kubernetes.update", "kind": "Deployment", "name": "web", **HERE}
EXEC = {"op": "kubernetes.exec", "pod": "web", "command": ["true"], **HERE}
RUN = {"op": "kubernetes.run", "name": "once", "image": "busybox:1", "command": ["true"], **HERE}


def thing(kind, name="web", namespace="shop-dev", **fields):
    api_version = known.api_version if (known := built_in_kind(kind)) else "argoproj.io/v1alpha1"
    metadata = {"name": name, "uid": "1", **({"namespace": namespace} if namespace else {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def workload(**container):
    spec = {"containers": [{"name": "app", "image": "web:1", **container}]}
    return thing("Deployment", spec={"replicas": 1, "template": {"spec": spec}})


def in_container(**fields):
    return {"spec": {"template": {"spec": {"containers": [{"name": "app", **fields}]}}}}


class Recording(Reader):
    """A cluster that holds these objects, and notes each place that is read."""

    def __init__(self, *objects):
        super().__init__("main", CLUSTER)
        self.objects, self.reads = objects, []

    def kind(self, text, api_version=None):
        return built_in_kind(text) or Kind(text, "argoproj.io/v1alpha1", f"{text.lower()}s", True)

    def _fetch(self, kind, name, namespace):
        return next((each for each in self._at(kind.name, namespace) if each["metadata"]["name"] == name), None)

    def _fetch_pages(self, kind, namespace, *_):
        return iter(self._at(kind.name, namespace))

    def _at(self, kind, namespace):
        self.reads.append((kind, namespace))
        return [each for each in self.objects if (each["kind"], each["metadata"].get("namespace")) == (kind, namespace)]


@pytest.fixture
def plan(catalog_of):
    def build(action, reader, files=CHART, **binding):
        binding = Binding(clusters=["main"], namespaces=["shop-*"], argocd_projects=["shop"], **binding)
        scope = Scope({"main": CLUSTER}, lambda _: reader, binding)
        actions = [parse_action(action)]
        return build_plan("test", "Do it", actions, catalog_of(files), scope, NOW, timedelta(hours=1)).plan

    return build


@pytest.mark.parametrize(
    "action",
    [
        {"op": "kubernetes.apply", "manifest": thing("ConfigMap", **THERE)},
        {"op": "kubernetes.apply", "manifest": thing("ClusterRole", namespace=None)},
        UPDATE | THERE | {"patch": {"spec": {"paused": True}}},
        UPDATE | {"kind": "StorageClass", "patch": {"allowVolumeExpansion": True}},
        UPDATE | {"cluster": "other", "patch": {"spec": {"paused": True}}},
        {"op": "kubernetes.scale", "name": "web", "replicas": 2, **THERE},
        {"op": "kubernetes.restart", "name": "web", **THERE},
        {"op": "kubernetes.delete", "kind": "Secret", "name": "web", **THERE},
        {"op": "kubernetes.delete", "kind": "pv", "name": "web"},
        RUN | THERE,
        EXEC | THERE,
        *({"op": f"kubernetes.{op}", "node": "web"} for op in ("cordon", "uncordon", "drain")),
        *({"op": f"helm.{op}", "release": "web", "chart": "web", **THERE} for op in ("install", "upgrade")),
        *({"op": f"helm.{op}", "release": "web", **THERE} for op in ("rollback", "uninstall")),
        *({"op": f"argocd.{op}", "app": "theirs", **THERE} for op in ("sync", "rollback")),
    ],
    ids=lambda action: action["op"],
)
def test_an_action_outside_the_binding_is_denied_with_nothing_read(plan, action):
    reader = Recording()
    risk = plan(action, reader).risk
    assert risk.denied and reader.reads == []
    assert all("outside this repository's scope" in each or "not bound" in each for each in risk.reasons)


@pytest.mark.parametrize(
    "action",
    [
        {"op": "argocd.sync", "app": "theirs", "prune": True},
        {"op": "argocd.rollback", "app": "theirs", "history_id": 7},
        {"op": "argocd.remove", "app": "theirs", "cascade": True},
        {"op": "kubernetes.delete", "kind": "Application", "name": "theirs", "namespace": "argocd"},
        UPDATE
        | {"kind": "Application", "name": "theirs", "namespace": "argocd", "patch": {"spec": {"project": "shop"}}},
        {"op": "kubernetes.apply", "manifest": thing("Application", "theirs", "argocd", spec={"project": "shop"})},
    ],
    ids=lambda action: action["op"],
)
def test_nothing_of_an_application_in_another_project_shows(plan, action):
    spec = {"project": "hidden", "destination": {"namespace": "hidden"}, "source": {"repoURL": "hidden"}}
    resources = [{"version": "v1", "kind": "ConfigMap", "name": "hidden", "requiresPruning": True}]
    result = plan(
        action, Recording(thing("Application", "theirs", "argocd", spec=spec, status={"resources": resources}))
    )
    assert result.risk.denied and "hidden" not in result.model_dump_json()


def test_what_may_only_be_read_is_not_changed(plan):
    live = workload() | {"metadata": {"name": "web", "uid": "1", **THERE}}
    action = {"op": "kubernetes.scale", "name": "web", "replicas": 2, **THERE}
    assert plan(action, Recording(live), read_only_namespaces=["bank"]).risk.denied


@pytest.mark.parametrize(
    ("action", "advice"),
    [
        ({"op": "kubernetes.scale", "name": "web", "replicas": 2, **HERE}, "`scale`"),
        (UPDATE | {"patch": in_container(image="web:2")}, "`value.set`"),
    ],
)
def test_an_object_in_git_is_edited_there(plan, action, advice):
    with pytest.raises(InputError, match=f"{advice}.*apps/web/web.yaml"):
        plan(action, Recording(workload()), {"apps/web/web.yaml": yaml.safe_dump(workload())})


def test_an_update_is_judged_by_its_result_and_survives_the_plan_file(plan):
    patch = in_container(securityContext={"privileged": True}, args=None)
    result = plan(UPDATE | {"patch": patch}, Recording(workload(args=["serve"])))
    assert result.risk.level == "high" and any("privileged" in each.message for each in result.findings)
    assert result.blast_radius.clusters == ["main"]
    (stored,) = read_plan_file(plan_file(result), result.path).actions
    assert (stored.patch, stored.undo().patch) == (patch, in_container(securityContext=None, args=["serve"]))


@pytest.mark.parametrize(
    "container",
    [{"env": [{"name": "DB_PASSWORD", "value": "hunter2"}]}, {"args": ["--password", "hunter2"]}],
)
def test_a_secret_that_an_update_removes_is_kept_out_of_the_plan(plan, container):
    result = plan(UPDATE | {"patch": in_container(**dict.fromkeys(container))}, Recording(workload(**container)))
    assert b"hunter2" not in plan_file(result) and result.actions[0].undo() is None


@pytest.mark.parametrize(
    "action",
    [
        UPDATE | {"patch": in_container(env=[{"name": "DB_PASSWORD", "value": "c0rrect-h0rse"}])},
        UPDATE | {"kind": "secrets", "patch": {"data": {"key": None}}},
        RUN | {"env": {"DB_PASSWORD": "c0rrect"}},
        UPDATE | {"patch": in_container(args=["--token", "c0rrect"])},
        EXEC | {"command": ["login", "--password", "c0rrect-h0rse"]},
    ],
)
def test_an_action_holds_no_secret(plan, action):
    with pytest.raises(InputError, match=r"[Ss]ecret") as refusal:
        plan(action, Recording(workload()))
    assert "c0rrect" not in str(refusal.value)


@pytest.mark.parametrize(("namespace", "level"), [("shop-dev", "medium"), ("shop-production", "high")])
def test_only_production_is_judged_by_the_rules_for_production(plan, namespace, level):
    live = thing("Deployment", namespace=namespace, spec=workload()["spec"] | {"replicas": 3})
    result = plan({"op": "kubernetes.scale", "name": "web", "replicas": 0, "namespace": namespace}, Recording(live))
    assert (result.risk.level, bool(result.findings)) == (level, level == "high")


def test_a_helm_plan_shows_the_fields_that_change_and_no_secret(plan):
    def settings(size, address, **more):
        return yaml.safe_dump(thing("ConfigMap", data={"size": size, "address": address, **more}))

    hook = yaml.safe_dump(thing("Secret", "setup", stringData={"word": "c0rrect-h0rse"}))
    values = {"size": "1", "word": "c0rrect-h0rse"}
    running = revision(namespace="shop-dev", text=settings("1", "old/c0rrect-h0rse"), values=values, hooks=[hook])
    files = CHART | {
        "web/templates/a.yaml": settings("{{ .Values.size }}", "new/{{ .Values.word }}", guess="{{ .Values.guess }}"),
        "web/templates/b.yaml": yaml.safe_dump(thing("ServiceAccount")),
    }
    action = {"op": "helm.upgrade", "release": "web", "chart": "web", "values": {"size": "2", "guess": "no"}, **HERE}
    result = plan(action, Recording(running), files)
    changes = {each.kind: each for each in result.asked_changes}
    assert {each.path: (each.before, each.after) for each in changes["ConfigMap"].fields} == {
        "data.size": ("1", "2"),
        "data.address": ("old/[redacted]", "new/[redacted]"),
        "data.guess": (None, "no"),
    }
    assert changes["ServiceAccount"].change == "added"
    assert b"c0rrect" not in plan_file(result)


@pytest.mark.parametrize(("word", "paths"), [("n3w-h0rse-word", ["stringData.fixed"]), ("0ld-h0rse-word", [])])
def test_a_helm_plan_says_that_a_hidden_value_changes(plan, word, paths):
    def secret(fixed, kept):
        return yaml.safe_dump(thing("Secret", stringData={"fixed": fixed, "kept": kept}))

    values = {"kept": "c0rrect-h0rse"}
    running = revision(namespace="shop-dev", text=secret("0ld-h0rse-word", "c0rrect-h0rse"), values=values)
    files = CHART | {"web/templates/a.yaml": secret(word, "{{ .Values.kept }}")}
    result = plan({"op": "helm.upgrade", "release": "web", "chart": "web", **HERE}, Recording(running), files)
    fields = [(each.path, each.before, each.after) for change in result.changes for each in change.fields]
    assert fields == [(path, "[redacted]", "[redacted]") for path in paths]
    assert b"h0rse" not in plan_file(result)


def test_a_patch_cannot_part_a_secret_from_its_name(plan):
    live = workload(env=[{"name": "DB_PASSWORD", "value": "hunter2"}])
    result = plan(UPDATE | {"patch": in_container(env=[{"name": "A", "value": "1"}] * 2)}, Recording(live))
    assert result.changes[0].fields and b"hunter2" not in plan_file(result)


def test_giving_a_pod_a_secret_is_pointed_out(plan):
    action = UPDATE | {"patch": in_container(envFrom=[{"secretRef": {"name": "db"}}])}
    assert "is given the Secret db" in plan(action, Recording(workload())).warnings[0]


def test_a_taint_is_no_way_round_a_drain(plan):
    action = UPDATE | {"kind": "Node", "patch": {"spec": {"taints": [{"key": "out", "effect": "NoExecute"}]}}}
    risk = plan(action, Recording(thing("Node", namespace=None)), cluster_kinds=["Node"]).risk
    assert risk.denied and "Drain it instead" in risk.reasons[0]


def test_exec_pins_one_running_container_and_is_high_risk_anywhere(plan):
    status = {"containerStatuses": [{"name": "app", "state": {"running": {}}}]}
    reader = Recording(thing("Pod", spec={"containers": [{"name": "app"}, {"name": "proxy"}]}, status=status))
    with pytest.raises(ChoiceNeededError, match="app; proxy"):
        plan(EXEC, reader)
    with pytest.raises(InputError, match="not running"):
        plan(EXEC | {"container": "proxy"}, reader)
    result = plan(EXEC | {"container": "app", "uid": "forged"}, reader)
    assert (result.risk.level, result.actions[0].uid) == ("high", "1")


@pytest.mark.parametrize(
    "action",
    [
        UPDATE | {"patch": {}},
        UPDATE | {"patch": {"kind": "Secret"}},
        UPDATE | {"patch": {"metadata": {"ownerReferences": []}}},
        UPDATE | {"patch": {"metadata": {"namespace": "bank"}}},
        UPDATE | {"patch": {"data": {"key": "x" * 100_000}}},
        EXEC | {"command": "rm -rf /"},
        EXEC | {"command": ["echo", "x" * 4000]},
        EXEC | {"pod": "web/../../bank"},
        EXEC | {"timeout_seconds": 86_400},
        {"op": "kubernetes.drain", "node": "a,spec.nodeName=b"},
    ],
)
def test_a_malformed_action_is_rejected(action):
    with pytest.raises(ValidationError):
        parse_action(action)
