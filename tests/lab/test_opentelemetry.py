"""Each op from the request to running pods: on the real API server, with the fake operators."""

import pytest
import yaml

from mergeops.apply.observing import observe
from mergeops.core.clusters import Identity
from mergeops.integrations.opentelemetry.checks import OperatorReady, PodsInjected
from tests.fakes.telemetry_operators import KINDS, S3_KEYS, FakeTelemetryOperators
from tests.harness import eventually
from tests.integrations.opentelemetry.telemetry import ENDPOINT, TEMPO, op, path_of, repository, workload
from tests.lab.cluster_fixtures import application, create, lab_state
from tests.lab.crds import install_kind
from tests.lab.story import CHART

OPERATOR = "observability-operator"


@pytest.fixture(scope="module")
def lab_cluster(lab_cluster, kubectl):
    for kind, (version, plural) in KINDS.items():
        install_kind(kubectl, version, kind, plural, has_status=True)
    return lab_cluster


@pytest.fixture
def operators(namespace, tmp_path):
    with FakeTelemetryOperators(Identity(kubeconfig=lab_state() / "admin.kubeconfig"), namespace, tmp_path):
        yield


def inside(namespace, body):
    return body | {"metadata": body["metadata"] | {"namespace": namespace}}


def pod_names(kubectl, namespace):
    return kubectl("get", "pods", "-n", namespace, "-l", "app=web", "-o", "jsonpath={.items[*].metadata.name}").split()


def test_each_op_is_applied_and_verified(desk, operators, kubectl, namespace):
    web, data = workload(replicas=1), dict.fromkeys(S3_KEYS, "x")
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "tempo-s3-bucket"}, "stringData": data}
    desk.repo.push(dict.fromkeys(CHART) | repository(web, namespace=namespace))
    create(kubectl, inside(namespace, web), inside(namespace, secret))
    eventually(lambda: pod_names(kubectl, namespace))
    (old_pod,) = pod_names(kubectl, namespace)
    header = {"name": "x-api-key", "secret_name": "vendor", "key": "key"}
    vendor = {"name": "vendor", "endpoint": "https://otlp.example.com/v1", "protocol": "http", "headers": [header]}
    bucket = {"storage": "s3", "secret_name": "tempo-s3-bucket", "size": "1Gi"}

    receipt = desk.carry_out(
        OPERATOR,
        op("collector", name="gateway", exporters=[TEMPO, vendor | {"signals": ["traces", "logs"]}]),
        op("sampling", strategy="probabilistic", percent=12.5),
        op("instrument", language="java", endpoint=ENDPOINT),
        op("sampling", strategy="head", percent=50),
        op("tempo.instance", name="small", mode="monolithic", **bucket),
        op("tempo.instance", name="large", mode="stack", retention_hours=72, **bucket),
    )
    assert f"These pods will restart: {old_pod}" in desk.issue.replies[0]
    for proof in ("Dry-run", "Deployment/gateway-collector", "StatefulSet/tempo-large-ingester", "pods carry it"):
        assert proof in receipt

    desk.carry_out(
        OPERATOR,
        op("collector", name="gateway", image="otel/opentelemetry-collector-contrib:0.140.0"),
        op("span_metrics", dimensions=["http.route"]),
        op("sampling", strategy="tail", percent=5, slower_than_ms=800),
    )
    assert "otlp -> memory_limiter, tail_sampling, batch -> otlp/tempo" in desk.read(OPERATOR, "otel_collectors")
    assert "| java | pod template | web | " in desk.read(OPERATOR, "otel_instrumented", namespace=namespace)
    assert "no error was found" in desk.read(OPERATOR, "otel_validate", collector=f"{namespace}/gateway")


def test_what_argo_cd_delivers_is_tried_in_the_check_and_again_at_the_merge(desk, kubectl, namespace, serve_git):
    app = application(namespace, serve_git(desk.repo.git.path), "apps/web", namespace)
    desk.repo.push({path_of(workload()): yaml.safe_dump(workload(replicas=0)), "argocd/web.yaml": yaml.safe_dump(app)})
    create(kubectl, app)
    action = op("collector", app=namespace, name="gateway", exporters=[TEMPO])
    desk.propose(OPERATOR, action)
    passed, checked = desk.repo.pulls[-1], desk.repo.check_runs[-1]
    assert (checked["conclusion"], "Dry-run" in checked["output"]["summary"]) == ("success", True)

    kubectl("delete", "rolebinding", "mergeops-applier-edit", "-n", namespace)
    desk.propose(OPERATOR, action | {"name": "second"})
    assert desk.repo.check_runs[-1]["conclusion"] == "failure"
    receipt = desk.merge(passed)
    assert "OpenTelemetryCollector/gateway" in receipt
    assert "forbidden" in receipt
    assert "operationState" not in desk.application().get("status", {})


def test_pods_that_were_not_injected_and_a_tempo_without_its_secret_do_not_pass(live, operators, kubectl, namespace):
    storage = {"secret": {"name": "missing", "type": "s3"}}
    tempo = {"apiVersion": KINDS["TempoStack"][0], "kind": "TempoStack", "metadata": {"name": "main"}}
    create(kubectl, inside(namespace, workload("nowhere")), inside(namespace, tempo | {"spec": {"storage": storage}}))
    injected = PodsInjected(kind="Deployment", object="web", namespace=namespace, languages=["java"])
    ready = OperatorReady(api_version=tempo["apiVersion"], kind="TempoStack", object="main", namespace=namespace)
    eventually(lambda: "lack the java injection" in observe(injected, live.clusters, None).detail)
    eventually(lambda: "InvalidStorageConfig" in observe(ready, live.clusters, None).detail)
    assert [observe(each, live.clusters, None).state for each in (injected, ready)] == ["failed", "unready"]
