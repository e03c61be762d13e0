"""Each rule, at its edge and past it, however the change is spelled."""

from datetime import timedelta

import pytest
import yaml

from mergeops.apps.render.rendered import as_resources
from mergeops.contracts.context import Context
from mergeops.contracts.scope import Scope
from mergeops.core.clusters import Binding
from mergeops.integrations.prometheus.rules import dropped_labels, unsound_rules
from mergeops.kube.kinds import Kind, built_in_kind
from mergeops.plans.build import build_plan
from mergeops.plans.ops import parse_action
from mergeops.review.contexts import ObjectChange
from mergeops.review.references.rule import reference_violations
from tests.integrations.prometheus.shop import API, APP, SERVICE, app, monitor, rules, thing
from tests.planning import NOW
from tests.plans.test_live_ops import CLUSTER, Recording

RULE = "spec.groups[0].rules[0]"
RAW_SPELLINGS = ("file.write", "value.set", "kubernetes.apply", "kubernetes.update")


def alerting(expr='a{namespace="shop"} > 1', summary="Down"):
    return rules({"alert": "A", "expr": expr, "annotations": {"summary": summary}})


def dropping(pattern="old"):
    return monitor(metricRelabelings=[{"action": "labeldrop", "regex": pattern}])


def on_port(port="metrics"):
    return monitor(port=port)


def summarised(summary="Down"):
    return alerting(summary=summary)


KEYS = {
    alerting: f"{RULE}.expr",
    summarised: f"{RULE}.annotations.summary",
    dropping: "spec.endpoints[0].metricRelabelings[0].regex",
    on_port: "spec.endpoints[0].port",
}


class Monitored(Recording):
    def kind(self, text, api_version=None):
        return built_in_kind(text) or Kind(text, API, f"{text.lower()}s", True)


def live(body, name):
    return body | {"metadata": body["metadata"] | {"name": name, "namespace": "shop", "uid": "1"}}


def spelled(spelling, make, value):
    body = make(value)
    path, where = f"web/{body['kind'].lower()}.yaml", {"name": "loose", "namespace": "shop"}
    if spelling == "typed":
        if make is dropping:
            return {"op": "prometheus.drop_labels", "labels": [value], **APP}
        return {"op": "prometheus.rules", "rules": body["spec"]["groups"][0]["rules"], **APP}
    return {"op": spelling} | {
        "file.write": {"path": path, "content": yaml.safe_dump(body)},
        "value.set": {"path": path, "key": KEYS[make], "value": value},
        "kubernetes.apply": {"manifest": body | {"metadata": where}},
        "kubernetes.update": {"kind": body["kind"], "patch": {"spec": body["spec"]}, **where},
    }[spelling]


@pytest.fixture
def judged(catalog_of):
    """Gives the refusals, and the warnings."""

    def judge(spelling, make, *values):
        catalog, reader = (
            catalog_of(app("web", SERVICE, make())),
            Monitored(live(make(), "loose"), live(SERVICE, "web")),
        )
        binding = Binding(clusters=["main"], namespaces=["shop"], argocd_projects=["*"])
        for value in values:
            actions = [parse_action(spelled(spelling, make, value))]
            scope = Scope({"main": CLUSTER}, lambda _: reader, binding)
            plan = build_plan("test", "Do it", actions, catalog, scope, NOW, timedelta(hours=1)).plan
            yield " ".join(plan.risk.reasons if plan.risk.denied else ()), " ".join(plan.warnings)

    return judge


@pytest.mark.parametrize("spelling", ["typed", *RAW_SPELLINGS])
def test_a_raw_counter_is_cautioned_and_another_namespace_denied(judged, spelling):
    rated, raw, anywhere, outside = judged(
        spelling,
        alerting,
        'rate(a_total{namespace="shop"}[5m]) > 1',
        'a_total{namespace="shop"} > 1',
        "a > 1",
        'a{namespace="bank"} > 1',
    )
    assert not rated[0] and "The rule" not in rated[1]
    assert not raw[0] and 'Use rate(a_total{namespace="shop"}[5m])' in raw[1]
    assert not anywhere[0] and "other namespaces" in anywhere[1]
    assert "bank, which is outside" in outside[0]


@pytest.mark.parametrize("spelling", RAW_SPELLINGS)
def test_a_rule_that_does_not_parse_is_denied(judged, spelling):
    newer, broken = judged(spelling, alerting, "some_new_function(a)", "sum(a")
    assert not newer[0] and "was not checked" in newer[1]
    assert "would be rejected" in broken[0]


@pytest.mark.parametrize("spelling", ["typed", *RAW_SPELLINGS])
def test_a_broken_template_is_denied(judged, spelling):
    sound, unknown, unclosed = judged(
        spelling, summarised, "At {{ $labels.pod }} for $5", "At {{ $label.pod }}", "At {{ $value }"
    )
    assert not sound[0] and "$label is not defined" in unknown[0] and "not closed" in unclosed[0]


@pytest.mark.parametrize("spelling", ["typed", *RAW_SPELLINGS])
def test_dropping_a_label_is_cautioned_and_a_histograms_denied(judged, spelling):
    level, le = judged(spelling, dropping, "level", "le")
    assert not level[0] and "collide" in level[1]
    assert "drops the label le" in le[0]


@pytest.mark.parametrize("pattern", ["[[:alpha:]]{2}", r"\pL\pL", r"le\z"])
def test_a_pattern_means_what_it_does_to_prometheus(pattern):
    (resource,) = as_resources([dropping(pattern)], "shop")
    assert "drops the label le," in next(dropped_labels(resource, None)).message


@pytest.mark.parametrize("spelling", RAW_SPELLINGS)
def test_a_port_that_the_service_lacks_is_denied(judged, spelling):
    named, unnamed = judged(spelling, on_port, "http", "admin")
    assert not named[0]
    assert "http, metrics" in unnamed[0] and "may scrape nothing" in unnamed[0]


@pytest.mark.parametrize("odd", [None, 7, "a", [None, 7, []], {"a": {}}])
def test_no_shape_crashes_a_rule(odd):
    endpoint = {"port": odd, "metricRelabelings": [odd, {"action": "labeldrop", "regex": "("}]}
    bodies = [
        *(thing(kind, "a", odd) for kind in ("PrometheusRule", "ServiceMonitor", "Probe")),
        rules(odd, {"alert": odd, "expr": odd, "labels": odd, "annotations": {"a": odd}}),
        thing(
            "ServiceMonitor",
            "a",
            {"selector": {"matchLabels": odd, "matchExpressions": odd}, "endpoints": [odd, endpoint]},
        ),
    ]
    context = Context(as_resources([SERVICE], "shop"))
    judges = (unsound_rules, dropped_labels)
    found = [each for resource in as_resources(bodies, "shop") for rule in judges for each in rule(resource, context)]
    added = [ObjectChange(None, each) for each in as_resources(bodies, "shop")]
    assert all(each.violation.message for each in reference_violations(added, context))
    assert any(each.in_plan == "warning" and "match (." in each.message for each in found)


@pytest.mark.parametrize(("duration", "is_valid"), [("1d12h", True), ("0", True), ("6hrs", False), ("1.5h", False)])
def test_a_rules_duration_must_be_one(duration, is_valid):
    (resource,) = as_resources([rules({"alert": "Down", "expr": "up == 0", "for": duration})], "shop")
    assert any("no duration" in each.message for each in unsound_rules(resource, Context())) != is_valid
