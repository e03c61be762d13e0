from dataclasses import replace

import anyio
import pytest
import yaml

from mergeops.core.clusters import Binding
from mergeops.kube.live import Live
from mergeops.repo.config import load_config
from mergeops.tools.servers import built_in_tools
from mergeops.tools.toolbox import Toolbox
from tests.integrations.opentelemetry.telemetry import (
    JAVA,
    collector,
    config,
    instrumentation,
    live,
    namespace_object,
    pipeline,
    pod,
    repository,
    workload,
)

BROKEN = config({"traces": pipeline("jaeger")})


@pytest.fixture
def use(api, workspace_of, tmp_path):
    clusters = Live({"prod": api.cluster(tmp_path)}, Binding(clusters=["*"], namespaces=["shop"]))
    workspace = workspace_of(repository(collector(BROKEN)))
    toolbox = Toolbox(
        replace(workspace, live=clusters, config=load_config(workspace.main)), built_in_tools("opentelemetry").tools
    )
    return lambda tool, **arguments: anyio.run(toolbox.call, tool, arguments).text


def test_collectors_are_shown_without_credentials_and_only_in_scope(api, use):
    vendor = {"endpoint": "https://me:hidden@otlp.example.com/hidden?k=hidden", "headers": {"x-team": "hidden"}}
    body = collector(config(exporters={"otlphttp": vendor, "datadog": {"api": {"key": "hidden"}}}))
    api.add(live(body) | {"status": {"scale": {"statusReplicas": "1/2"}}}, live(collector(), "bank"))
    text = use("otel_collectors")
    assert "shop/gateway: deployment, 1/2 ready" in text
    assert "exporter otlphttp: https://otlp.example.com, with the headers x-team (values hidden)" in text
    assert (text.count("hidden"), "bank" in text) == (1, False)
    assert "outside this repository's scope" in use("otel_validate", collector="bank/gateway")
    assert "outside this repository's scope" in use("otel_instrumented", namespace="bank")


def test_what_is_asked_for_is_set_beside_what_pods_have(api, use):
    misplaced = workload("false") | {"metadata": {"name": "odd", "annotations": {JAVA.replace("java", "go"): "true"}}}
    workloads = (workload(), workload("gone", "lost"), workload("bank/theirs", "far"), workload("false", "plain"))
    api.add(*map(live, (namespace_object("true"), instrumentation(), misplaced, *workloads)))
    api.add(pod("web-1", agent="java"), pod("web-2", agent="python"))
    text = use("otel_instrumented", namespace="shop")
    assert "Deployment/web | java | namespace | web | 1/2, not web-2" in text
    assert "gone DOES NOT EXIST" in text
    assert "bank/theirs, unknown: The namespace bank is outside" in text
    assert "Deployment/odd | go | its own annotations" in text
    assert "plain" not in text


def test_the_pods_that_a_selectors_expressions_leave_out_are_not_counted(api, use):
    web, other = workload(), pod("web-2", agent="python")
    web["spec"]["selector"]["matchExpressions"] = [{"key": "track", "operator": "In", "values": ["stable"]}]
    own = pod("web-1", agent="java")
    own["metadata"]["labels"] = {**own["metadata"]["labels"], "track": "stable"}
    api.add(*map(live, (namespace_object("true"), instrumentation(), web)), own, other)
    assert "Deployment/web | java | namespace | web | 1/1" in use("otel_instrumented", namespace="shop")


def test_a_collector_is_validated_live_in_git_or_as_text(api, use):
    api.add(live(collector(BROKEN)))
    texts = (yaml.safe_dump(collector(BROKEN)), "\ufeff" + yaml.safe_dump(BROKEN).replace("\n", "\r\n").rstrip())
    for source in ({"collector": "shop/gateway"}, {"app": "web"}, *({"text": each} for each in texts)):
        report = use("otel_validate", **source)
        assert "would not start. This is not the collector's own validation" in report
        assert "error: The pipeline traces uses the receiver jaeger, which is not defined." in report
