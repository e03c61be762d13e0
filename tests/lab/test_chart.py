"""The chart, installed by real helm in a namespace that enforces the restricted level. The lab has no image to run."""

import json
import secrets
from dataclasses import dataclass

import pytest
import yaml

from mergeops.core.clusters import Cluster, Identity
from mergeops.integrations.argocd.actions.sync import Sync
from mergeops.integrations.helm.actions.chart import Install
from mergeops.integrations.helm.actions.release import Rollback, Uninstall
from mergeops.integrations.kubernetes.actions.update import ScaleWorkload
from tests.deploy.chart import ROLES, documented_rights, example_values, helm, rights_in
from tests.lab.cluster_fixtures import IMAGE, Live, application, create, deployment, eventually, lab_state


@dataclass
class Installed:
    own: str
    workloads: str
    releases: str
    cluster: Cluster


@pytest.fixture(scope="module")
def installed(kubectl, tmp_path_factory):
    own, workloads, releases = (f"t{secrets.token_hex(4)}" for _ in range(3))
    for name in (own, workloads, releases):
        kubectl("create", "namespace", name)
    kubectl("label", "namespace", own, "pod-security.kubernetes.io/enforce=restricted")
    values = example_values() | {
        "image": {"repository": "127.0.0.1:5000/mergeops", "pullPolicy": "Never"},
        "cluster": {"namespaces": [workloads], "helmNamespaces": [releases], "argocdNamespace": "argocd"},
    }
    admin, folder = lab_state() / "admin.kubeconfig", tmp_path_factory.mktemp("kubeconfigs")
    finished = helm("install", f"--kubeconfig={admin}", f"--namespace={own}", "mergeops", values=values)
    assert finished.returncode == 0, finished.stderr
    for role in ROLES:
        config = yaml.safe_load(admin.read_text())
        config["users"][0]["user"] = {"token": kubectl("create", "token", f"mergeops-{role}", "-n", own).strip()}
        (folder / role).touch(0o600)
        (folder / role).write_text(json.dumps(config))
    yield Installed(own, workloads, releases, Cluster(**{role: Identity(kubeconfig=folder / role) for role in ROLES}))
    kubectl("delete", "application", workloads, "-n", "argocd", "--ignore-not-found", "--wait=false")
    outside = ("-A", "--wait=false", "-l", "app.kubernetes.io/name=mergeops")
    kubectl("delete", "clusterroles,clusterrolebindings,roles,rolebindings", *outside)
    kubectl("delete", "namespace", own, workloads, releases, "--wait=false")


@pytest.fixture
def live(installed, checkout):
    return Live(installed.cluster, checkout)


def test_its_pods_are_admitted_where_a_plain_one_is_not(installed, kubectl):
    def components():
        pods = json.loads(kubectl("get", "pods", "-n", installed.own, "-o", "json"))["items"]
        return sorted(each["metadata"]["labels"]["app.kubernetes.io/component"] for each in pods)

    eventually(lambda: components() == ["applier", "reader", "reader"])
    with pytest.raises(AssertionError, match='violates PodSecurity "restricted'):
        kubectl("run", "plain", "-n", installed.own, f"--image={IMAGE}:1", "--dry-run=server")


def test_each_identity_has_exactly_the_documented_rights(installed, kubectl):
    def granted(account, namespace):
        review = {
            "apiVersion": "authorization.k8s.io/v1",
            "kind": "SelfSubjectRulesReview",
            "spec": {"namespace": namespace},
        }
        path, user = "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews", f"{installed.own}:{account}"
        answer = kubectl("create", "--raw", path, "-f-", f"--as=system:serviceaccount:{user}", stdin=json.dumps(review))
        status = json.loads(answer)["status"]
        assert not status.get("evaluationError")
        assert not any(each.get("resourceNames") for each in status["resourceRules"])
        return rights_in(status["resourceRules"] + status["nonResourceRules"])

    everyones = granted("default", installed.own)
    places = {
        installed.own: [],
        "kube-system": [],
        installed.workloads: ["namespaces"],
        installed.releases: ["namespaces", "helmNamespaces"],
        "argocd": ["argocdNamespace"],
    }
    for namespace, entries in places.items():
        for role in ROLES:
            documented = documented_rights(role, ["cluster", *entries])
            assert granted(f"mergeops-{role}", namespace) - everyones == documented, (role, entries)


def test_they_are_enough_to_scale_and_to_investigate(installed, live, kubectl, cli, checkout, monkeypatch):
    namespace = installed.workloads
    broken = deployment("broken", tag="missing")
    create(kubectl, broken | {"metadata": {"name": "broken", "namespace": namespace}})
    eventually(lambda: "ErrImageNeverPull" in kubectl("get", "pods", "-n", namespace), 90)
    checkout.commit({"README.md": "The shop"})
    monkeypatch.setenv("KUBECONFIG", str(installed.cluster.reader.kubeconfig))
    found = cli("investigate", "-n", namespace, "--repo", checkout.path, "--json").json
    assert "busybox:missing" in found["root_cause"]
    assert [each["source"] for each in found["degraded"] if "forbidden" in each["reason"]] == ["Helm"]

    status, said = live.apply(ScaleWorkload(kind="Deployment", name="broken", namespace=namespace, replicas=0))
    assert status == "ok", said


def test_they_are_enough_to_sync(installed, live, kubectl, checkout, serve_git):
    name = installed.workloads
    body = application(name, serve_git(checkout.path), "flags", name)
    flags = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "flags"}, "data": {"a": "1"}}
    live.repository.merge({"apps/flags.yaml": body, "flags/flags.yaml": flags})
    create(kubectl, body)
    status, said = live.apply(Sync(app=name))
    assert status == "ok", said


def test_they_are_enough_for_helm_with_a_hook(installed, live):
    hook = {"name": "hook", "annotations": {"helm.sh/hook": "pre-install"}}
    pod = deployment(script="true")["spec"]["template"]["spec"] | {"restartPolicy": "Never"}
    chart = {
        "chart/Chart.yaml": {"apiVersion": "v2", "name": "web", "version": "1.0.0"},
        "chart/templates/web.yaml": yaml.safe_dump(deployment(replicas=0)),
        "chart/templates/flags.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web-{{ .Values.flag }}\n",
        "chart/templates/hook.yaml": {
            "apiVersion": "batch/v1",
            "kind": "Job",
            "metadata": hook,
            "spec": {"template": {"spec": pod}},
        },
    }
    web = {"release": "web", "namespace": installed.releases}
    installs = [Install(**web, chart="chart", values={"flag": each}) for each in "ab"]
    for action in (*installs, Rollback(**web), Uninstall(**web)):
        status, said = live.apply(action, chart)
        assert status == "ok", said
