"""A receipt says `ok` only when the change works, whichever op made it. Real requests and real pods are the judge."""

import pytest
import yaml

from mergeops.apply.clusters import Clusters
from mergeops.apply.observing import observe
from mergeops.core.settings import Settings
from mergeops.integrations.kubernetes.checks.services import ServiceServes
from mergeops.store.database import Database
from mergeops.store.effects import Effects
from tests.integrations.traefik.edge import backends, path_of, route, service, split
from tests.lab.cluster_fixtures import IMAGE, SERVING, deployment, eventually
from tests.lab.scenario import Stage, with_traefik

SOON = {"timeout": 90, "settle": 1}


@pytest.fixture(scope="module")
def lab_cluster(lab_cluster, kubectl):
    return with_traefik(lab_cluster, kubectl)


@pytest.fixture
def stage(lab_cluster, kubectl, namespace, checkout, serve_git):
    return Stage(lab_cluster, kubectl, namespace, checkout, serve_git(checkout.path), Effects(Database(Settings())))


def server(name="web", *, is_probed=True):
    body = deployment(name, script=SERVING)
    probe = {"httpGet": {"port": 8080}, "periodSeconds": 1, "timeoutSeconds": 5}
    body["spec"]["template"]["spec"]["containers"][0] |= {"readinessProbe": probe} if is_probed else {}
    return body


def in_front_of_web(name, target_port):
    body = service("web") | {"metadata": {"name": name}}
    body["spec"]["ports"][0]["targetPort"] = target_port
    return body


def pod(name, image=f"{IMAGE}:missing"):
    container = {"name": "app", "image": image, "imagePullPolicy": "Never"}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": {"containers": [container]}}


def test_a_split_is_refused_failed_or_reverted_as_its_backend_deserves(stage):
    host = f"shop.{stage.namespace}.test"
    objects = [
        server(),
        service("web"),
        service("empty"),
        in_front_of_web("dead", 9999),
        in_front_of_web("canary", 8080),
    ]
    objects.append(route(backends(web=90, canary=10), match=f"Host(`{host}`)"))
    stage.set_up({"delivery": "kubectl", "files": {path_of(each): yaml.safe_dump(each) for each in objects}})
    eventually(lambda: stage.holds({"route": host}))

    refused = stage.change([split(web=90, empty=10)], **SOON)
    assert refused.verdict == "refused" and "Service/empty has no ready endpoints" in refused.why, refused

    failed = stage.change([split(web=50, dead=50)], **SOON)
    assert failed.verdict == "failed" and "leads to port 9999, but the pods serve port 8080" in failed.why, failed
    assert not stage.holds({"route": host})

    reverted = stage.revert(**SOON)
    assert reverted.verdict == "ok", reverted
    assert stage.holds({"route": host})


def test_a_helm_upgrade_answers_for_its_service_and_only_for_new_faults(stage):
    templates = yaml.safe_dump_all([server(), in_front_of_web("web", "PORT")]).replace("PORT", "{{ .Values.port }}")
    chart = {"Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}", "templates/all.yaml": templates}
    files = {f"charts/web/{path}": text for path, text in chart.items()}
    stage.set_up({"files": files, "releases": [{"name": "web", "chart": "charts/web", "values": {"port": 8080}}]})

    def upgrade(**values):
        action = {"op": "helm.upgrade", "release": "web", "namespace": stage.namespace, "chart": "charts/web"}
        return stage.change([action | {"values": values}], **SOON)

    failed = upgrade(port=9999)
    assert failed.verdict == "failed" and "leads to port 9999" in failed.why, failed
    assert not stage.holds({"service": "web", "port": 80})
    assert "targetPort 9999" in stage.investigation(failed.receipt)["root_cause"]

    unrelated = upgrade(port=9999, note="unused")
    assert unrelated.verdict == "in part" and "already failing before the change" in unrelated.why, unrelated

    assert upgrade(port=8080).verdict == "ok"
    eventually(lambda: stage.holds({"service": "web", "port": 80}))


def test_an_onboarded_app_must_stay_up(stage):
    stage.set_up({"files": {"new/web/web.yaml": yaml.safe_dump(deployment(script="sleep 4"))}})
    source = {"repository": stage.url, "path": "new/web", "target_revision": "main", "register_repository": False}
    onboard = {"op": "argocd.onboard", "app": stage.namespace, "namespace": stage.namespace, **source}

    failed = stage.change([onboard | {"project": "default", "create_project": False}], timeout=20, settle=10)

    assert failed.verdict == "failed" and "Deployment/web" in failed.why, failed


def test_a_pod_and_a_claim_must_do_more_than_exist_and_a_run_is_diagnosed_by_its_own_pod(stage):
    stage.set_up({})
    spec = {
        "accessModes": ["ReadWriteOnce"],
        "storageClassName": "absent",
        "resources": {"requests": {"storage": "1Mi"}},
    }
    claim = {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"}, "spec": spec}
    for manifest, cause in ((pod("other"), "cannot pull its image"), (claim, "There is no StorageClass absent")):
        failed = stage.change([{"op": "kubernetes.apply", "manifest": manifest, "namespace": stage.namespace}], **SOON)
        assert failed.verdict == "failed" and cause in failed.why, failed

    run = {"op": "kubernetes.run", "name": "once", "namespace": stage.namespace, "image": f"{IMAGE}:1"}
    failed = stage.change([run | {"command": ["sh", "-c", "exit 3"]}], **SOON)

    assert failed.verdict == "failed" and "exit code 3" in failed.why, failed
    found = stage.investigation(failed.receipt)
    assert "Pod/once exits with code 3" in found["root_cause"] and "Pod/other" not in str(found)


def test_a_port_with_no_probe_is_proven_only_by_a_request(stage, lab_cluster, cli, monkeypatch, tmp_path):
    stage.set_up({"live": yaml.safe_dump_all([server(is_probed=False), service("web")])})
    update = {"op": "kubernetes.update", "kind": "Service", "name": "web", "namespace": stage.namespace}

    asked = stage.change([update | {"patch": {"spec": {"sessionAffinity": "ClientIP"}}}], **SOON)
    assert asked.verdict == "ok" and "answers a request for / with 200" in str(asked.receipt), asked

    (name,) = (each["metadata"]["name"] for each in stage.reader.list("Pod", stage.namespace))
    assert stage.clusters.writer("lab").ask_port(stage.namespace, name, 9999) == "refused"
    only_reading = Clusters({"lab": lab_cluster.model_copy(update={"applier": None})})
    unproven = observe(ServiceServes(kind="Service", object="web", namespace=stage.namespace), only_reading, None)
    assert unproven.state == "skipped" and "no probe asks it" in unproven.detail

    monkeypatch.setenv("MERGEOPS_SETTLE_SECONDS", "0")
    (tmp_path / "a.yaml").write_text(yaml.safe_dump([update | {"op": "kubernetes.delete"}]))
    planned = cli("plan", "--actions", tmp_path / "a.yaml", "--repo", stage.checkout.path, "--json").json
    stage.checkout.git("merge", planned["branch"])
    applied = cli("apply", planned["id"], "--repo", stage.checkout.path)
    assert applied.out.startswith(f"{planned['id']}: ok, but verified in part (1 not proven)"), applied.out


def test_a_page_that_is_lost_behind_a_passing_probe_is_not_verified(stage):
    pod = server()["spec"]["template"] | {"apiVersion": "v1", "kind": "Pod"}
    pod["metadata"]["name"] = "web"
    (container,) = pod["spec"]["containers"]
    container["command"][-1] = f"touch /www/healthz; {SERVING}"
    container["readinessProbe"]["httpGet"]["path"] = "/healthz"
    stage.set_up({"live": yaml.safe_dump_all([pod, service("web")])})
    remove = {
        "op": "kubernetes.exec",
        "pod": "web",
        "namespace": stage.namespace,
        "command": ["rm", "-f", "/www/index.html"],
    }

    lost = stage.change([remove], **SOON)

    assert lost.verdict == "in part" and "with 404, as it did not before" in lost.why, lost
    assert stage.change([remove], **SOON).verdict == "ok", "a 404 that was there before is how the app answers"
