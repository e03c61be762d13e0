"""A plan shows all that its merge will change in the cluster, and is refused if more has piled up."""

import json

import pytest
import yaml

from tests.lab.cluster_fixtures import application, create, deployment
from tests.lab.desk import APPLIED
from tests.lab.story import CHART

IMAGE = "spec.template.spec.containers[name=app].image"


def settings(**data):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": data}


def shown(desk, *, unasked):
    """The fields of the latest plan, with the end of each value."""
    changes = desk.plan_file(desk.repo.pulls[-1])["changes"]
    fields = (field for each in changes if each.get("unasked", False) == unasked for field in each["fields"])
    return {each["path"]: tuple(str(each[side]).rpartition(":")[2] for side in ("before", "after")) for each in fields}


def applied(desk, request):
    assert (receipt := desk.merge(desk.plan(request))).startswith(APPLIED), receipt
    return desk.repo.pulls[-1]


@pytest.fixture
def manual_app(desk, kubectl, namespace, serve_git):
    """An Application that syncs only when it is told to, and has not been synced yet."""
    app = application(namespace, serve_git(desk.repo.git.path), "web/staging", namespace)
    files = {"argocd/web.yaml": yaml.safe_dump(app), "web/staging/web.yaml": yaml.safe_dump(deployment())}
    desk.repo.push(files | dict.fromkeys(CHART))
    create(kubectl, app)


@pytest.mark.usefixtures("manual_app")
def test_a_sync_shows_what_it_brings_along(desk, kubectl, namespace):
    for request in ("sync web", "set image web to 2", "rollback web"):
        applied(desk, request)
    assert shown(desk, unasked=False) == {IMAGE: ("2", "1")}

    pull = applied(desk, "scale web to 2")
    assert shown(desk, unasked=False) == {"spec.replicas": ("1", "2")}
    assert shown(desk, unasked=True) == {IMAGE: ("1", "2")}
    assert "Risk: **medium**" in pull.body and IMAGE in pull.body.partition("### What else changes")[2]
    assert desk.running() == ("2", 2)

    # Somebody repairs it by hand while a plan waits for its merge.
    pull = desk.plan("scale web to 1")
    assert "Risk: **low**" in pull.body
    kubectl("set", "image", "deployment/web", "app=127.0.0.1:5000/busybox:1", "-n", namespace)
    receipt = desk.merge(pull)
    assert receipt.startswith("**Refused") and "image of Deployment/web" in receipt and "replan" in receipt, receipt
    assert desk.running()[0] == "1"

    desk.repo.push({"web/staging/web.yaml": yaml.safe_dump(deployment(tag="2", replicas=0))})
    pull = desk.plan("sync web")
    assert shown(desk, unasked=False) == {"spec.replicas": ("2", "0"), IMAGE: ("1", "2")}
    assert "Risk: **medium**" in pull.body and "with no pods" in pull.body
    desk.merge(pull)
    assert kubectl("get", "deployment/web", "-n", namespace, "-o", "jsonpath={.spec.replicas}") == "0"


def test_edits_of_files_change_only_what_their_plans_show(desk, kubectl, namespace):
    app = {"name": "web", "environment": "staging", "delivery": "kubectl", "namespace": namespace, "path": "web"}
    kept = settings(a="b") | {"metadata": {"name": "kept"}}
    files = {".github/mergeops.yaml": yaml.safe_dump({"apps": [app]}), "web/kept.yaml": yaml.safe_dump(kept)}
    desk.repo.push(files | dict.fromkeys(CHART))
    spec = {"type": "ExternalName", "externalName": "db.example.com", "ports": [{"name": "one", "port": 80}]}
    metadata = {"name": "db", "labels": {"a": "b", "c": "d"}}
    content = yaml.safe_dump({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": spec})

    def carry_out(*actions, outcome="**Applied"):
        desk.carry_out("k8s-operator", *(each | {"path": "web/db.yaml"} for each in actions), outcome=outcome)

    carry_out({"op": "file.write", "content": content})
    append = {"op": "value.append", "key": "spec.ports", "value": "{name: two, port: 81}"}
    carry_out(append, {"op": "value.remove", "key": "metadata.labels.c"})
    live = json.loads(kubectl("get", "service/db", "-n", namespace, "-o", "json"))
    assert (live["metadata"]["labels"], len(live["spec"]["ports"])) == ({"a": "b"}, 2)
    # kubectl does not prune, so nothing changes.
    carry_out({"op": "file.delete"}, outcome="**Not verified")


def test_an_apply_shows_the_keys_that_it_removes(desk, kubectl, namespace):
    def apply(**data):
        action = {"op": "kubernetes.apply", "namespace": namespace, "manifest": settings(**data)}
        desk.carry_out("k8s-operator", action)

    apply(a="b")
    kubectl("patch", "configmap/settings", "-n", namespace, "-p", json.dumps({"data": {"theirs": "x"}}))
    apply(c="d")
    assert shown(desk, unasked=False) == {"data.c": ("None", "d")}
    assert shown(desk, unasked=True) == {"data.a": ("b", "None")}
    live = json.loads(kubectl("get", "configmap/settings", "-n", namespace, "-o", "json"))
    assert live["data"] == {"c": "d", "theirs": "x"}


def test_a_helm_upgrade_says_that_pods_keep_the_old_value(desk, kubectl, namespace):
    web = deployment()
    web["spec"]["template"]["spec"]["containers"][0]["envFrom"] = [{"configMapRef": {"name": "settings"}}]
    template = yaml.safe_dump_all([web, settings(MODE="VALUE", LEVEL="info")]).replace("VALUE", "{{ .Values.mode }}")
    desk.repo.push({"charts/web/templates/web.yaml": template, "charts/web/values-staging.yaml": "mode: first\n"})
    desk.deploy_with_helm()
    applied(desk, "set mode=slow in charts/web/values-staging.yaml")

    def mode():
        pods = json.loads(kubectl("get", "pods", "-n", namespace, "-o", "json"))["items"]
        (name,) = (each["metadata"]["name"] for each in pods if not each["metadata"].get("deletionTimestamp"))
        return kubectl("exec", name, "-n", namespace, "--", "sh", "-c", "echo $MODE").strip()

    kubectl("patch", "configmap/settings", "-n", namespace, "-p", json.dumps({"data": {"LEVEL": "debug"}}))
    pull = desk.plan("set mode=fast in charts/web/values-staging.yaml")
    assert desk.merge(pull).startswith("**Applied, and verified in part")
    assert shown(desk, unasked=True) == {"data.LEVEL": ("debug", "info")}
    assert "keep the old value" in pull.body and mode() == "slow"

    applied(desk, pull.body.partition("comment `/mergeops ")[2].partition("`")[0])
    assert mode() == "fast"
