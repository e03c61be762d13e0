import pytest
import yaml

from mergeops.core.errors import InputError
from tests.harness import EXAMPLE, files_in
from tests.integrations.opentelemetry.telemetry import (
    ENDPOINT,
    JAVA,
    TEMPO,
    collector,
    config,
    op,
    path_of,
    pipeline,
    repository,
    workload,
)

INSTRUMENT = op("instrument", language="java", endpoint=ENDPOINT)


def rendered(draft, kind):
    assert not draft.plan.risk.denied, draft.plan.risk
    found = (each for target in draft.catalog.targets for each in draft.catalog.rendered(target).resources)
    return next(each.body for each in found if each.kind == kind)


def chart(values, annotations):
    template = yaml.safe_dump(workload("HERE")).replace(f"{JAVA}: HERE", annotations)
    app = {"name": "web", "path": "web", "delivery": "helm", "namespace": "shop"}
    return {
        "web/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}",
        "web/values.yaml": values,
        "web/templates/web.yaml": template,
        ".github/mergeops.yaml": yaml.safe_dump({"apps": [app]}),
    }


def test_a_chart_is_annotated_through_the_value_that_reaches_the_workload(planned):
    files = chart(
        "job:\n  podAnnotations: {}\nserver:\n  podAnnotations: {}\n", "{{ toJson .Values.server.podAnnotations }}"
    )
    draft = planned(files, INSTRUMENT)
    values = yaml.safe_load(draft.catalog.tree.content("web/values.yaml"))
    assert values == {"job": {"podAnnotations": {}}, "server": {"podAnnotations": {JAVA: "web"}}}
    assert "before the Instrumentation exists" in " ".join(draft.plan.warnings)


def test_a_chart_without_one_is_refused(planned):
    with pytest.raises(InputError, match="no `podAnnotations` value"):
        planned(chart("a: b\n", "a: {{ .Values.a }}"), INSTRUMENT)


def test_an_overlay_is_instrumented_alone_and_argo_cd_creates_the_instrumentation_first(planned):
    plan = planned(files_in(EXAMPLE), INSTRUMENT | {"app": "catalog", "environment": "staging"}).plan
    assert {(each.kind, each.environment) for each in plan.changes} == {
        ("Deployment", "staging"),
        ("Instrumentation", "staging"),
    }
    assert [each.op for each in plan.steps] == ["dry_run", "argocd.sync"]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()])
def test_span_metrics_see_every_span_and_a_sampler_replaces_the_last(planned, saved):
    processors = {"memory_limiter": None, "probabilistic_sampler": {"sampling_percentage": 1}, "batch": None}
    old = collector(config({"traces": pipeline(processors=" ".join(processors))}, processors=processors))
    files = repository(old) | {path_of(old): saved("# Ours.\n" + yaml.safe_dump(old))}
    draft = planned(files, op("span_metrics"), op("sampling", strategy="tail", percent=5, slower_than_ms=800))
    new = rendered(draft, "OpenTelemetryCollector")["spec"]["config"]
    assert new["service"]["pipelines"] == {
        "traces": pipeline(processors="memory_limiter tail_sampling batch"),
        "traces/spanmetrics": pipeline(processors="memory_limiter batch", exporters="spanmetrics"),
        "metrics/spanmetrics": {"receivers": ["spanmetrics"], "exporters": ["prometheus"]},
    }
    assert set(new["processors"]) == {"memory_limiter", "tail_sampling", "batch"}
    assert new["processors"]["tail_sampling"]["policies"][1]["latency"] == {"threshold_ms": 800}
    assert b"# Ours." in draft.catalog.tree.content(path_of(old))
    assert "Set a contrib `image`" in " ".join(draft.plan.warnings)


def test_a_sampler_that_another_pipeline_shares_is_left_to_it(planned):
    both = dict.fromkeys(("traces", "logs"), pipeline(processors="probabilistic_sampler"))
    old = collector(config(both, processors={"probabilistic_sampler": {"sampling_percentage": 1}}))
    files = repository(old) | {path_of(old): str(old)}
    new = rendered(planned(files, op("sampling", strategy="probabilistic", percent=20)), old["kind"])["spec"]["config"]
    assert {name: each["sampling_percentage"] for name, each in new["processors"].items()} == {
        "probabilistic_sampler": 1,
        "probabilistic_sampler/traces": 20,
    }


@pytest.mark.parametrize(("percent", "ratio"), [(100, "1"), (0, "0"), (0.001, "0.00001")])
def test_head_sampling_is_a_ratio(planned, percent, ratio):
    draft = planned(
        repository(workload()), op("instrument", endpoint=ENDPOINT), op("sampling", strategy="head", percent=percent)
    )
    assert rendered(draft, "Instrumentation")["spec"]["sampler"] == {
        "type": "parentbased_traceidratio",
        "argument": ratio,
    }


def test_an_exporter_that_moves_to_tls_keeps_the_rest(planned):
    exporters = {"otlp/tempo": {"endpoint": "http://old:4317", "tls": {"insecure": True}, "timeout": "9s"}}
    header = {"name": "Authorization", "secret_name": "tempo", "key": "bearer"}
    moved = TEMPO | {"endpoint": "https://new:4317", "headers": [header]}
    draft = planned(
        repository(collector(config(exporters=exporters))), op("collector", name="gateway", exporters=[moved])
    )
    spec = rendered(draft, "OpenTelemetryCollector")["spec"]
    (variable,) = spec["env"]
    assert variable["valueFrom"] == {"secretKeyRef": {"name": "tempo", "key": "bearer"}}
    headers = {"Authorization": f"${{env:{variable['name']}}}"}
    assert spec["config"]["exporters"]["otlp/tempo"] == {
        "endpoint": "https://new:4317",
        "timeout": "9s",
        "headers": headers,
    }


def test_a_plan_never_shows_a_headers_value(planned):
    old = collector(config(exporters={"otlp": {"headers": {"x-team": "abcd"}}}))
    key = "spec.config.exporters.otlp.headers.x-team"
    plan = planned(repository(old), {"op": "value.set", "path": path_of(old), "key": key, "value": "${env:TEAM}"}).plan
    assert "x-team" in plan.model_dump_json()
    assert "abcd" not in plan.model_dump_json()


def test_tempo_changes_its_storage_with_a_warning(planned):
    tempo = op("tempo.instance", name="main", mode="monolithic")
    draft = planned(
        repository(workload()),
        tempo | {"storage": "gcs", "secret_name": "a"},
        tempo | {"storage": "s3", "secret_name": "b"},
    )
    assert rendered(draft, "TempoMonolithic")["spec"] == {
        "storage": {"traces": {"backend": "s3", "s3": {"secret": "b"}}}
    }
    assert "keeps in gcs storage are not moved" in " ".join(draft.plan.warnings)


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (op("collector", name="gateway", mode="daemonset"), "cannot change the mode"),
        (op("collector", name="other"), "needs `exporters`"),
        (op("collector", name="gateway", exporters=[TEMPO | {"endpoint": "http://a/${env:KEY}"}]), "pattern"),
        (op("instrument", language="java"), "has no Instrumentation"),
        (INSTRUMENT | {"containers": ["api"]}, "no container called api"),
        (INSTRUMENT | {"whole_namespace": True}, "has no Namespace"),
        (op("sampling", strategy="head", percent=100.1), "less than or equal to 100"),
        (op("tempo.instance", name="main", mode="stack", storage="pv"), "a stack needs"),
        (op("tempo.instance", name="main", mode="stack", storage="s3"), "need a secret_name"),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(planned, action, reason):
    with pytest.raises((InputError, ValueError), match=reason):
        planned(repository(workload(), collector()), action)
