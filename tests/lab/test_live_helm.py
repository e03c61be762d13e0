"""Real releases, with Helm 4 and Helm 3."""

import json
import multiprocessing
import os
import subprocess
from pathlib import Path

import pytest
import yaml

from mergeops.apply.execute import dry_run, execute, preflight
from mergeops.core.clusters import Identity
from mergeops.core.errors import InputError
from mergeops.integrations.helm.actions.chart import Install, Upgrade
from mergeops.integrations.helm.actions.release import Rollback, Uninstall
from mergeops.integrations.helm.client import StoredRelease
from mergeops.kube.cluster import Ref
from tests.lab.cluster_fixtures import Live, deployment, eventually, lab_state

TEMPLATE = yaml.safe_dump(deployment(tag="TAG", replicas="REPLICAS"))
FLAGS = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: flags}"
CHART = {
    "chart/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}",
    "chart/values.yaml": "{tag: '1', replicas: 1, flags: true}",
    "chart/values.schema.json": json.dumps({"properties": {"replicas": {"type": "integer"}}}),
    "chart/templates/web.yaml": TEMPLATE.replace("TAG", "{{ .Values.tag }}").replace(
        "REPLICAS", "{{ .Values.replicas }}"
    ),
    "chart/templates/flags.yaml": "{{ if .Values.flags }}\n" + FLAGS + "\n{{ end }}",
}


@pytest.fixture(params=["env", "env-helm3"])
def each_helm(request, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(os.environ['MERGEOPS_LAB'], request.param, 'bin')}:{os.environ['PATH']}")


@pytest.fixture
def web(namespace):
    return {"release": "web", "namespace": namespace}


def running(live, namespace):
    spec = live.reader.get(Ref("apps/v1", "Deployment", "web", namespace))["spec"]
    return spec["template"]["spec"]["containers"][0]["image"][-1], spec["replicas"]


def history(live, namespace):
    return [each.status for each in StoredRelease(live.reader, "web", namespace).history()]


def test_install_upgrade_rollback_and_uninstall(live, namespace, web, kubectl, each_helm):
    status, said = live.apply(Install(**web, chart="chart", values={"replicas": 2}), CHART)
    assert status == "ok" and "2 of 2" in said, said

    kubectl("set", "image", "deployment/web", "app=edited-by-hand", "-n", namespace)
    upgrade, run = live.plan(Install(**web, chart="chart", values={"tag": "2", "flags": False}))
    assert upgrade.describe().startswith("Upgrade")
    assert ("delete", "ConfigMap") in {(each.verb, each.kind) for each in upgrade.touches(run.catalog, live.reader)}
    live.lose_result(upgrade, run)
    assert live.verify(upgrade.checks(run.catalog), run)[0] == "ok"
    assert running(live, namespace) == ("2", 2)

    assert upgrade.undo().revision == 1
    rollback, run = live.plan(Rollback(**web))
    live.lose_result(rollback, run)
    assert live.verify(rollback.checks(run.catalog), run)[0] == "ok"
    assert running(live, namespace) == ("1", 2)
    assert history(live, namespace) == ["superseded", "superseded", "deployed"]

    uninstall, run = live.plan(Uninstall(**web))
    assert {each.name for each in uninstall.touches(run.catalog, live.reader)} == {"web", "flags"}
    assert dry_run([uninstall], live.clusters, run)[0].status == "ok" and running(live, namespace)
    live.lose_result(uninstall, run)
    assert live.verify(uninstall.checks(run.catalog), run)[0] == "ok"


def test_bad_values_are_caught_before_anything_is_written(live, namespace, web):
    with pytest.raises(InputError, match="replicas"):
        live.plan(Install(**web, chart="chart", values={"replicas": "many"}), CHART)
    with pytest.raises(InputError, match="no release web"):
        live.plan(Upgrade(**web, chart="chart"))
    install, run = live.plan(Install(**web, chart="chart", values={"replicas": -1}))
    for (result,) in (dry_run([install], live.clusters, run), execute([install], live.clusters, run, live.effects)):
        assert result.status == "failed" and "spec.replicas" in result.detail
    assert history(live, namespace) == []


def test_a_bad_image_fails_and_its_revert_repairs_it(live, namespace, web):
    app = {"name": "web", "path": "chart", "values": ["staging.yaml"], "namespace": namespace, "delivery": "helm"}
    files = CHART | {".github/mergeops.yaml": {"apps": [app]}, "staging.yaml": {"flags": True}}
    assert live.apply(Install(**web, chart="chart", values={"replicas": 2}), files)[0] == "ok"
    stale, stale_run = live.plan(Upgrade(**web, chart="chart"))

    status, said = live.deliver({"staging.yaml": {"flags": True, "tag": "missing"}})
    assert status == "failed" and "ErrImageNeverPull" in said, said
    status, said = live.deliver({"staging.yaml": {"flags": True}})
    assert status == "ok", said
    assert running(live, namespace) == ("1", 2)

    (refusal,) = preflight([stale], live.clusters, stale_run, live.effects)
    assert refusal.status == "refused" and "now at revision 3" in refusal.detail


def test_a_pending_release_is_reported_and_a_rollback_repairs_it(live, namespace, web, lab_cluster):
    assert live.apply(Install(**web, chart="chart"), CHART)[0] == "ok"
    chart = live.repository.checkout.path / "chart"
    command = ["helm", "upgrade", "web", chart, "-n", namespace, "--set=tag=missing", "--wait"]
    with subprocess.Popen([*command, f"--kubeconfig={lab_cluster.applier.kubeconfig}"]) as helm:
        eventually(lambda: "pending-upgrade" in history(live, namespace))
        helm.kill()
    with pytest.raises(InputError, match=r"pending-upgrade.*helm\.rollback"):
        live.plan(Upgrade(**web, chart="chart"))
    status, said = live.apply(Rollback(**web))
    assert status == "ok", said


def attempt_anew(cluster, live, action, run):
    """With connections of its own."""
    own = Live(cluster, live.repository.checkout)
    execute([action], own.clusters, run, own.effects)


def test_a_retry_waits_for_the_helm_that_outlived_a_kill(live, namespace, web, lab_cluster, kubectl):
    pod = deployment(script="sleep 3")["spec"]["template"]["spec"] | {"restartPolicy": "Never"}
    # The gate holds helm in its hook until the attempt is dead, however slow the machine is.
    pod["schedulingGates"] = [{"name": "test"}]
    metadata = {"name": "migrate", "annotations": {"helm.sh/hook": "pre-install"}}
    hook = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": pod}
    install, run = live.plan(Install(**web, chart="chart"), CHART | {"chart/templates/hook.yaml": hook})
    attempt = multiprocessing.get_context("fork").Process(target=lambda: attempt_anew(lab_cluster, live, install, run))
    attempt.start()
    eventually(lambda: kubectl("get", "pods", "-n", namespace, "-o", "name"))
    attempt.kill()
    attempt.join()
    assert history(live, namespace) == ["pending-install"]
    kubectl("patch", "pod", "migrate", "-n", namespace, "-p", '{"spec": {"schedulingGates": null}}')
    (result,) = execute([install], live.clusters, run, live.effects)
    assert result.status == "ok", result
    assert history(live, namespace) == ["deployed"]


def test_a_chart_may_not_reach_further_in_the_cluster_than_it_did_in_the_plan(lab_cluster, checkout, web):
    admin = Identity(kubeconfig=lab_state() / "admin.kubeconfig")
    live = Live(lab_cluster.model_copy(update={"applier": admin}), checkout)
    stray = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: stray, namespace: default}"
    template = '{{ if lookup "v1" "Namespace" "" "default" }}\n' + stray + "\n{{ end }}"
    install, run = live.plan(Install(**web, chart="chart"), CHART | {"chart/templates/stray.yaml": template})
    (result,) = execute([install], live.clusters, run, live.effects)
    assert result.status == "failed" and "ConfigMap/stray, which the plan did not show" in result.detail


def test_a_kept_secret_reaches_the_release_but_not_a_chart_under_review(live, namespace, web):
    live.repository.merge(CHART)
    chart = live.repository.checkout.path / "chart"
    subprocess.run(["helm", "install", "web", chart, "-n", namespace, "--set=dbPassword=hunter2hunter2"], check=True)
    assert live.apply(Upgrade(**web, chart="chart"))[0] == "ok"
    assert StoredRelease(live.reader, "web", namespace).contents(2).values == {"dbPassword": "hunter2hunter2"}
    with pytest.raises(InputError, match="REDACTED") as refusal:
        live.plan(Upgrade(**web, chart="chart"), {"chart/templates/x.yaml": "{{ fail (upper .Values.dbPassword) }}"})
    assert "HUNTER" not in str(refusal.value)
