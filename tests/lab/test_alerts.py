"""A rule in a real Prometheus fires through a real Alertmanager into one issue, about a pod that really crashes."""

import json
import secrets
import subprocess
from contextlib import ExitStack, contextmanager

import anyio
import pytest
import yaml

from mergeops.core.clusters import Endpoint
from mergeops.investigate.alerts import observe
from mergeops.investigate.result import Subject
from mergeops.investigate.steps import StepRunner
from mergeops.secrets.redactor import Redactor
from tests.fakes.monitoring import FakeMonitoring
from tests.fakes.server import Response
from tests.harness import Server, eventually
from tests.lab.cluster_fixtures import create, deployment
from tests.lab.story import server_settings
from tests.ports import reserve_port

NOT_READY = {
    "alert": "PodNotReady",
    "expr": "kube_pod_status_ready == 0",
    "labels": {"severity": "critical"},
    "annotations": {"summary": "{{ $labels.pod }} is not ready"},
}
USAGE = {
    "kube_pod_container_status_restarts_total": "time() * 10",
    "container_memory_working_set_bytes": "95",
    "container_spec_memory_limit_bytes": "100",
    "container_cpu_cfs_periods_total": "time() * 10",
    "container_cpu_cfs_throttled_periods_total": "time() * 8",
}


def free_address():
    return f"127.0.0.1:{reserve_port()}"


def readiness(namespace, pod, value):
    """The lab has no kube-state-metrics, so its series is served by the test."""
    line = f'kube_pod_status_ready{{namespace="{namespace}",pod="{pod}"}} {value}\n'
    return Response(200, line.encode(), {"Content-Type": "text/plain; version=0.0.4"})


@contextmanager
def running(program, address, folder, config, *flags, file="config.yml"):
    """Our own instance, since the lab's has other users."""
    (folder / (file := f"{program}-{file}")).write_text(yaml.safe_dump(config))
    command = [program, f"--config.file={file}", f"--web.listen-address={address}", *flags]
    with (folder / f"{program}.log").open("w") as log, subprocess.Popen(command, cwd=folder, stderr=log) as process:
        try:
            yield
        finally:
            process.kill()


@pytest.fixture
def monitored(lab_cluster):
    endpoints = {name: Endpoint(url=f"http://{free_address()}") for name in ("prometheus", "alertmanager")}
    return lab_cluster.model_copy(update=endpoints)


@contextmanager
def monitoring(cluster, folder, exporter, server, rules):
    prometheus, alertmanager, target = (
        each.url.removeprefix("http://") for each in (cluster.prometheus, cluster.alertmanager, exporter)
    )
    webhook = {
        "url": f"{server.url}/webhooks/alertmanager",
        "http_config": {"authorization": {"credentials_file": str(folder / "token")}},
    }
    timing = {"group_wait": "0s", "group_interval": "1s", "repeat_interval": "1s"}
    routing = {
        "route": {"receiver": "mergeops", "group_by": ["alertname", "namespace"], **timing},
        # Twice, as from two replicas.
        "receivers": [{"name": "mergeops", "webhook_configs": [webhook, webhook]}],
    }
    (folder / "rules.yml").write_text(yaml.safe_dump({"groups": [{"name": "test", "rules": rules}]}))
    scraping = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": ["rules.yml"],
        "alerting": {"alertmanagers": [{"static_configs": [{"targets": [alertmanager]}]}]},
        "scrape_configs": [{"job_name": "state", "static_configs": [{"targets": [target]}]}],
    }
    with (
        running(
            "prometheus-alertmanager", alertmanager, folder, routing, "--storage.path=am", "--cluster.listen-address="
        ),
        running(
            "prometheus", prometheus, folder, scraping, "--storage.tsdb.path=tsdb", "--rules.alert.resend-delay=1s"
        ),
    ):
        yield


def test_a_rule_fires_into_one_issue_and_resolves(github, monitored, namespace, kubectl, monkeypatch, tmp_path):
    create(
        kubectl,
        deployment(script="echo 'FATAL: no route to the ledger'; exit 3")
        | {"metadata": {"name": "web", "namespace": namespace}},
    )
    repo = github.add_repo("acme/infra", {"README.md": "# Infra\n"})
    (tmp_path / "token").write_text(secrets.token_hex(16))
    receiver = {"token_file": str(tmp_path / "token"), "repo": "acme/infra", "cluster": "lab"}
    for name, value in server_settings(monitored, namespace).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("MERGEOPS_ALERTS", json.dumps({"receivers": [receiver]}))

    def pods(field):
        return kubectl("get", "pods", "-n", namespace, "-o", f"jsonpath={{.items[*].{field}}}")

    pod = eventually(lambda: pods("metadata.name"))
    rules = [NOT_READY] + [
        {"record": name, "expr": f"vector({value})", "labels": {"namespace": place, "pod": owner, "container": "app"}}
        for name, value in USAGE.items()
        for place, owner in ((namespace, pod), (namespace, "web-cache-0"), ("elsewhere", "web-7"))
    ]
    with ExitStack() as stack:
        exporter = stack.enter_context(FakeMonitoring(readiness(namespace, pod, 1)))
        server = stack.enter_context(Server(tmp_path / "server.log"))
        stack.enter_context(monitoring(monitored, tmp_path, exporter, server, rules))
        eventually(lambda: pods("status.containerStatuses[0].restartCount") not in ("", "0"))
        exporter.answer = readiness(namespace, pod, 0)

        (issue,) = eventually(lambda: repo.issues)
        assert issue.title == f"Alert: PodNotReady in lab, namespace={namespace}"
        assert f"**Root cause** for Deployment/web in {namespace}" in issue.body, issue.body
        for part in ("no route to the ledger", "PodNotReady began to fire", "Ruled out", "95% of its memory limit"):
            assert part in issue.body

        def observed(*workloads):
            steps, subject = StepRunner(), Subject(cluster="lab", namespace=namespace, workloads=workloads)
            found = anyio.run(observe, monitored, subject, steps, Redactor())
            assert steps.degraded == []
            return found.findings

        findings = observed("Deployment/web")
        assert [each.rule for each in findings] == [
            "alerts/firing",
            "metrics/restarts",
            "metrics/memory",
            "metrics/throttling",
        ]
        assert not any(other in repr(findings) for other in ("web-cache-0", "web-7 "))
        assert observed('.*"} or {pod=~".+') == observed(".*") == []

        exporter.answer = readiness(namespace, pod, 1)
        (note,) = eventually(lambda: issue.replies)
    assert note.startswith("**Resolved**")
    assert issue.body.startswith("**Resolved**")
    assert [method for method, path in github.requests if "/issues" in path] == ["POST", "PATCH", "POST"]
