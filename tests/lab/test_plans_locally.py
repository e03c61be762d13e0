"""`mergeops plan` and `mergeops apply` with each delivery, and policy on what only a cluster shows."""

import json
import subprocess

import pytest
import yaml

from mergeops.apply.clusters import Clusters
from mergeops.apply.execute import dry_run, preflight
from mergeops.core.clusters import Binding
from mergeops.integrations.helm.actions.release import Uninstall
from mergeops.integrations.kubernetes.actions.apply import Apply
from tests.lab.before_and_after import nothing_more_than
from tests.lab.cluster_fixtures import application, create, deployment, eventually


@pytest.fixture
def carry_out(cli, checkout, monkeypatch, namespace):
    monkeypatch.setenv("MERGEOPS_SETTLE_SECONDS", "1")
    where = ("--repo", checkout.path, "--json")

    def run(*request, timeout=45):
        planned = cli("plan", *request, *where)
        assert planned.code == 0, planned.out + planned.err
        with nothing_more_than(planned.json, namespace):
            checkout.git("merge", planned.json["branch"])
            return cli("apply", planned.json["id"], "--timeout", str(timeout), *where).json

    return run


def web_in(namespace, **how):
    return deployment(**how) | {"metadata": {"name": "web", "namespace": namespace}}


def test_plain_manifests_under_argo_cd(carry_out, checkout, kubectl, namespace, serve_git):
    checkout.commit({"web/staging/web.yaml": yaml.safe_dump(deployment()).replace("\n", "\r\n")})
    app = application(namespace, serve_git(checkout.path), "web/staging", namespace)
    checkout.commit({"argocd/web.yaml": yaml.safe_dump(app)})
    create(kubectl, app)
    for request in ("scale web to 2", "restart web", "set image web to 2", "rollback web"):
        assert (receipt := carry_out(request))["status"] == "ok", receipt


@pytest.mark.parametrize(("delivery", "status"), [("kubectl", "ok"), ("external", "pending")])
def test_kubectl_is_driven_and_a_pipeline_is_not(carry_out, checkout, kubectl, namespace, delivery, status):
    app = {"name": "web", "environment": "staging", "delivery": delivery, "namespace": namespace}
    checkout.commit(
        {"web/staging/web.yaml": yaml.safe_dump(deployment()), ".github/mergeops.yaml": json.dumps({"apps": [app]})}
    )
    kubectl("apply", "-f", "-", stdin=yaml.safe_dump(web_in(namespace)))
    assert (receipt := carry_out("scale web to 2", timeout=45 if status == "ok" else 2))["status"] == status, receipt


def test_a_job_is_deleted_with_its_pods(carry_out, checkout, kubectl, namespace, tmp_path):
    checkout.commit({"README.md": "Jobs\n"})
    kubectl("create", "job", "migrate", "-n", namespace, "--image=127.0.0.1:5000/busybox:1", "--", "true")
    (tmp_path / "a.yaml").write_text(f"- {{op: kubernetes.delete, kind: jobs, name: migrate, namespace: {namespace}}}")
    assert (receipt := carry_out("--actions", tmp_path / "a.yaml"))["status"] == "ok", receipt
    eventually(lambda: not kubectl("get", "pods", "-n", namespace, "-o", "name").strip())


def test_policy_judges_what_planning_could_not_see(live, lab_cluster, kubectl, namespace, tmp_path):
    (tmp_path / "chart/templates").mkdir(parents=True)
    (tmp_path / "chart/Chart.yaml").write_text("{apiVersion: v2, name: web, version: 1.0.0}")
    held = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": f"{namespace}-held"}}
    (tmp_path / "chart/templates/ns.yaml").write_text(yaml.safe_dump(held))
    subprocess.run(["helm", "install", "web", tmp_path / "chart", "-n", namespace], check=True)
    try:
        run, uninstall = live.repository.merge({}), Uninstall(release="web", namespace=namespace)
        (tried,), (objection,) = (
            dry_run([uninstall], live.clusters, run),
            preflight([uninstall], live.clusters, run, live.effects),
        )
        assert (tried.status, objection.status) == ("failed", "refused")
        assert "never delete a namespace" in objection.detail
    finally:
        kubectl("delete", "namespace", held["metadata"]["name"], "--wait=false")

    # With no cluster, a kind that is not built in is taken to be namespaced.
    wide = {"apiVersion": "resource.k8s.io/v1", "kind": "DeviceClass", "metadata": {"name": namespace}}
    bound = Clusters({"lab": lab_cluster}, Binding(clusters=["lab"], namespaces=[namespace]))
    (objection,) = preflight([Apply(manifest=wide, namespace=namespace)], bound, run, live.effects)
    assert "outside this repository's scope" in objection.detail
