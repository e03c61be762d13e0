"""Each rule at its edge and past it, however the change is spelled."""

from datetime import timedelta

import pytest
import yaml

from mergeops.apply.clusters import Clusters
from mergeops.apply.execute import _objection
from mergeops.apps.merge_patch import patch_between
from mergeops.contracts.run import Run
from mergeops.core.clusters import Binding
from mergeops.plans.build import build_plan
from mergeops.plans.ops import parse_action
from tests.integrations.opentelemetry.telemetry import (
    JAVA,
    TEMPO,
    collector,
    config,
    instrumentation,
    live,
    namespace_object,
    op,
    path_of,
    pipeline,
    pod,
    repository,
    workload,
)
from tests.planning import NOW, scope_of


@pytest.fixture(params=["typed", "file.write", "value.set", "kubernetes.apply", "kubernetes.update"])
def changing(request, api, catalog_of, tmp_path):
    """Gives a function that plans to turn one object into another, in each spelling."""
    spelling, cluster = request.param, api.cluster(tmp_path)
    binding = Binding(clusters=["staging"], namespaces=["shop"], cluster_kinds=["Namespace"])
    scope = scope_of("staging", cluster, binding)
    api.add(pod("web-1"), pod("web-2"), pod("other-1", "other"), live(instrumentation()))

    def change(old, new, typed, key, value):
        where = {"kind": old["kind"], "name": old["metadata"]["name"], "namespace": "shop"}
        action = {
            "typed": typed,
            "file.write": {"op": spelling, "path": path_of(old), "content": yaml.safe_dump(new)},
            "value.set": {"op": spelling, "path": path_of(old), "key": key, "value": value},
            "kubernetes.apply": {"op": spelling, "manifest": new, "namespace": "shop"},
            "kubernetes.update": {"op": spelling, **where, "patch": patch_between(old, new)},
        }[spelling]
        api.add(live(old))
        catalog = catalog_of({"README.md": "Infrastructure"} if spelling.startswith("kubernetes") else repository(old))
        return build_plan("p", "Do it", [parse_action(action)], catalog, scope, NOW, timedelta(1))

    return change


def first_tried(draft):
    return draft.plan.steps[0].required_dry_runs(draft.catalog)


def test_a_collector_is_dry_run_if_its_pipelines_are_valid_and_denied_if_not(changing):
    def exporting(name):
        old, new = (
            collector(config({"traces": pipeline(), "metrics": pipeline(exporters=each)}, exporters={"nop": {}}))
            for each in ("debug", name)
        )
        return changing(
            old, new, op("span_metrics", exporter=name), "spec.config.service.pipelines.metrics.exporters[0]", name
        )

    valid, invalid = exporting("nop"), exporting("nop/2").plan.risk
    assert not valid.plan.risk.denied, valid.plan.risk
    assert first_tried(valid) == ["OpenTelemetryCollector/gateway"]
    assert "operator.ready" in [each.type for each in valid.plan.checks]
    assert invalid.denied
    assert "the exporter nop/2, which is not defined" in " ".join(invalid.reasons)


def test_instrumenting_a_workload_lists_its_pods(changing):
    typed, key = (
        op("instrument", language="java", instrumentation="web"),
        f'spec.template.metadata.annotations["{JAVA}"]',
    )
    draft = changing(workload(), workload("web"), typed, key, "web")
    assert draft.plan.warnings == [
        "This turns on auto-instrumentation for java (by web) in Deployment/web. These pods will restart: web-1, web-2."
    ]
    assert first_tried(draft) == ["Deployment/web"]
    assert "opentelemetry.injected" in [each.type for each in draft.plan.checks]


def test_instrumenting_a_namespace_says_when_its_pods_change(changing):
    typed = op("instrument", language="java", instrumentation="gone", whole_namespace=True)
    draft = changing(namespace_object(), namespace_object("gone"), typed, f'metadata.annotations["{JAVA}"]', "gone")
    assert "at their next restart: other-1, web-1, web-2." in " ".join(draft.plan.warnings)
    assert first_tried(draft) == ["Namespace/shop"]


def writing(body):
    return {"op": "file.write", "path": path_of(body), "content": yaml.safe_dump(body)}


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        (workload(), workload("true"), "Its pods will restart: 2 in all."),
        (workload(), workload("gone"), "The Instrumentation gone was not found in shop"),
        (workload("false"), workload(), "for java (by web) in Deployment/web"),
        (workload(), workload() | {"metadata": {"name": "web", "annotations": {JAVA: "true"}}}, "to no effect"),
        (workload(), workload("false"), None),
        (workload("web"), workload("web", replicas=3), None),
    ],
)
def test_only_turning_it_on_is_warned_of_even_with_no_cluster(planned, old, new, warning):
    warnings = planned(repository(old, namespace_object("web"), instrumentation()), writing(new)).plan.warnings
    assert warning in " ".join(warnings) if warning else warnings == []


def test_a_config_that_is_kept_as_text_is_judged_too(planned):
    text = yaml.safe_dump(config({"traces": pipeline("jaeger")}))
    chart = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "otel"}, "data": {"relay": text}}
    for body in (chart, collector(text) | {"apiVersion": "opentelemetry.io/v1alpha1"}, collector("a: [")):
        assert "would not start" in " ".join(planned(repository(workload()), writing(body)).plan.risk.reasons)


def test_what_others_deliver_is_refused_where_no_applier_can_try_it(planned, api, tmp_path):
    draft = planned(repository(workload(), delivery="external"), op("collector", name="gateway", exporters=[TEMPO]))
    (step,) = draft.plan.steps
    outcome, reason = _objection(step, Clusters({"main": api.cluster(tmp_path)}), Run("p", draft.catalog, bool))
    assert (outcome, "no applier identity" in reason) == ("refused", True)
