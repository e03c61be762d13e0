"""The Helm operator's reads and proposals, through MCP, with real releases. The chart host is a fake."""

import json
import os
import subprocess

import pytest

from tests.fakes.charts import FakeChartHost
from tests.lab.cluster_fixtures import IMAGE, create, lab_state
from tests.lab.desk import IN_PART
from tests.lab.story import TEMPLATE

OPERATOR = "helm-operator"
PASSWORD = "correcthorse"
SECRET = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: %s\n  annotations: {%s}\ndata:\n  login: {{ b64enc %s }}\n"


def site(version):
    files = {
        "Chart.yaml": f"{{apiVersion: v2, name: site, version: {version}, description: A web server}}",
        "values.yaml": "# How many pods.\nsize: 1\ntag: '1'\ngreeting: unset\nwelcome: unset\n",
        "values.schema.json": json.dumps({"properties": {"size": {"type": "integer", "maximum": 5}}}),
        "README.md": "# Site\n## Upgrading\nNothing to do.\n",
        "templates/web.yaml": TEMPLATE.replace("TAG", "{{ .Values.tag }}").replace("SIZE", "{{ .Values.size }}"),
        "templates/secret.yaml": SECRET % ("login", "", ".Values.greeting"),
        "templates/hook.yaml": SECRET % ("setup", "helm.sh/hook: pre-upgrade", ".Values.welcome"),
        "templates/NOTES.txt": "Say {{ .Values.greeting }} or {{ .Values.welcome }}.",
    }
    return {f"site/{path}": text for path, text in files.items()}


@pytest.fixture
def host(monkeypatch):
    with FakeChartHost() as fake:
        monkeypatch.setenv("MERGEOPS_FETCH", "true")
        monkeypatch.setenv("MERGEOPS_CHART_HOSTS", fake.host)
        for version in ("1.0.0", "1.1.0"):
            fake.publish(version, site(version), "site")
        yield fake


def test_reads_charts(desk, host):
    registry = {"chart": "site", "repository": f"oci://{host.host}/charts"}
    assert "site | 1.1.0" in desk.read(OPERATOR, "search_charts", query="web server", repository=host.url)
    assert "published: 1.1.0, 1.0.0" in desk.read(OPERATOR, "get_chart", **registry)
    assert "# How many pods.\nsize: 1" in desk.read(OPERATOR, "get_chart_values", **registry, key="size")
    assert "maximum: 5" in desk.read(OPERATOR, "get_chart_schema", **registry, key="size")
    assert "Nothing to do." in desk.read(OPERATOR, "get_chart_readme", **registry, section="upgrading")


def test_the_life_of_a_release(desk, host, namespace, kubectl, tmp_path):
    release = {"release": "web", "namespace": namespace}
    chart = {"chart": "site", "repository": host.url}
    desk.carry_out(OPERATOR, {"op": "helm.install", **release, **chart, "version": "1.0.0", "values": {"size": 2}})
    assert desk.running() == ("1", 2)

    # No plan may hold the passwords, so someone sets them by hand, with Helm 3.
    (tmp_path / "site.tgz").write_bytes(host.pages["/site-1.0.0.tgz"])
    by_hand = ["upgrade", "web", tmp_path / "site.tgz", "-n", namespace, f"--kubeconfig={lab_state()}/admin.kubeconfig"]
    passwords = f"--set=size=2,greeting={PASSWORD},welcome={PASSWORD[::-1]}"
    subprocess.run([f"{os.environ['MERGEOPS_LAB']}/env-helm3/bin/helm", *by_hand, passwords], check=True)

    registry = {"chart": "site", "repository": f"oci://{host.host}/charts"}
    desk.carry_out(OPERATOR, {"op": "helm.upgrade", **release, **registry, "values": {"tag": "2", "size": 1}})
    assert desk.running() == ("2", 1)
    shown = desk.repo.pulls[-1].body
    assert "spec.replicas" in shown and "busybox:2" in shown and "data.login" not in shown
    assert kubectl("get", "secret/login", "-n", namespace, "-o=go-template={{base64decode .data.login}}") == PASSWORD

    assert f"{namespace} | web | 3 | deployed | site | 1.1.0" in desk.read(OPERATOR, "list_releases")
    for tool, arguments, expected in [
        (
            "get_release",
            {},
            ["1 of 1 ready", "Secret/setup | pre-upgrade | Succeeded", "Say [redacted] or [redacted]."],
        ),
        ("get_release_history", {}, ["3 | deployed", "site 1.0.0 | - | Install complete"]),
        ("get_release_values", {"revision": 2, "computed": True}, ["size: 2", 'tag: "1"', "greeting: '[redacted]'"]),
        ("get_release_values", {"since": 2}, ["size: 2 -> 1"]),
        ("get_release_manifest", {}, ["busybox:2", "name: setup", "login: '[redacted]'"]),
    ]:
        shown = desk.read(OPERATOR, tool, release="web", **arguments)
        assert all(each in shown for each in expected), shown
        assert PASSWORD not in shown and PASSWORD[::-1] not in shown

    desk.carry_out(OPERATOR, {"op": "helm.rollback", **release, "revision": 2})
    assert "busybox:2" in desk.repo.pulls[-1].body
    assert desk.running() == ("1", 2)
    desk.carry_out(OPERATOR, {"op": "helm.uninstall", **release})
    assert "None." in desk.read(OPERATOR, "list_releases")
    posted = [desk.issue.replies, desk.repo.check_runs, *((each.body, each.replies) for each in desk.repo.pulls)]
    assert PASSWORD not in str(posted)


def test_a_generated_chart_runs_where_only_restricted_pods_may(desk, namespace, kubectl):
    kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
    metadata = {"name": "page", "namespace": namespace}
    create(kubectl, {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": {"file": "ready"}})
    described = {
        "op": "helm.create_chart",
        "name": "orders",
        "image": f"{IMAGE}:1",
        "port": 8080,
        # It gets ready only if both variables arrive and /tmp can be written to.
        "command": ["sh", "-c", "trap exit TERM; echo ok > /tmp/$FILE; httpd -f -p $PORT -h /tmp & wait"],
        "env": {"PORT": "8080"},
        "env_from_secret_keys": {"FILE": {"secret_name": "page", "key": "file"}},
        "probes": {"readiness": "/ready", "liveness": "/ready"},
        "resources": {"cpu": "10m", "memory": "32Mi"},
        "ingress": {"host": f"{namespace}.example.com"},
        "autoscaling": {"max_replicas": 2},
        "disruption_budget": True,
    }
    desk.carry_out(OPERATOR, described, outcome="**Merged, with nothing to deploy")
    assert kubectl("get", "deployments", "-n", namespace, "-o=name") == ""

    install = {"op": "helm.install", "release": "orders", "namespace": namespace, "chart": "charts/orders"}
    assert "Not proven: A controller serves Ingress/orders" in desk.carry_out(OPERATOR, install, outcome=IN_PART)
    assert kubectl("get", "deployment/orders", "-n", namespace, "-o=jsonpath={.status.readyReplicas}") == "1"
    assert len(kubectl("get", "service,ingress,hpa,pdb", "-n", namespace, "-o=name").split()) == 4
