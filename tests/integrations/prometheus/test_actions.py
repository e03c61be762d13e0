from datetime import timedelta

import pytest
from pydantic import ValidationError

from mergeops.contracts.scope import Scope
from mergeops.core.clusters import Binding, Cluster, Endpoint, Identity
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.integrations.prometheus.exporters import EXPORTERS
from mergeops.plans.build import NothingToChangeError, build_plan
from mergeops.plans.ops import parse_action, parse_actions
from mergeops.plans.plan import plan_file, read_plan_file
from tests.harness import EXAMPLE, files_in
from tests.integrations.prometheus.shop import APP, SERVICE, SHOP, app, monitor, rules, service, thing, written
from tests.planning import NOW

MONITOR = {"op": "prometheus.monitor", **APP}
EXPORTER = {"op": "prometheus.exporter", **APP}
PROBE = {"op": "prometheus.probe", "name": "front", "targets": ["https://example.com"], **APP}
RULES = {"op": "prometheus.rules", **APP}
EXPECT = {"op": "prometheus.expect", "query": "up", "comparison": ">", "threshold": 1e-5}
LOGIN = {"name": "db", "user_key": "username", "key": "password"}


def checks(draft, type):
    return [each for each in draft.plan.checks if each.type == type]


def test_a_monitor_selects_the_service_by_its_lasting_labels(planned):
    draft = planned(SHOP, MONITOR | {"interval": "15s"})
    assert written(draft, "ServiceMonitor")["spec"] == monitor(interval="15s")["spec"]
    assert "has none" in draft.plan.warnings[0]
    assert checks(draft, "prometheus.targets")[0].endpoints[0].interval == "15s"


@pytest.mark.parametrize(
    "other",
    [
        app("api", monitor("api", {"release": "kps", "app": "api"})),
        app("prom", thing("Prometheus", "main", {"serviceMonitorSelector": {"matchLabels": {"release": "kps"}}})),
        app("kps", repoURL="https://example.com/charts", chart="kube-prometheus-stack", targetRevision="1.0.0"),
    ],
    ids=["another monitor", "a Prometheus", "the stack's release"],
)
def test_a_monitor_gets_the_labels_that_prometheus_selects(planned, other):
    assert written(planned(SHOP | other, MONITOR), "ServiceMonitor")["metadata"]["labels"] == {"release": "kps"}


def test_a_service_that_is_scraped_gets_no_second_monitor(planned):
    draft = planned(app("web", SERVICE, monitor("old", honorLabels=True)), MONITOR | {"path": "/m"})
    assert written(draft, "ServiceMonitor")["spec"] == monitor(honorLabels=True, path="/m")["spec"]


@pytest.mark.parametrize(
    ("existing", "asked", "reason"),
    [
        (SERVICE, {"port": "admin"}, "no port called admin"),
        (service("a", "b", app="web"), {}, "several ports"),
        (service(None, app="web"), {}, "names none"),
        (service("metrics"), {}, "has none"),
    ],
)
def test_a_monitor_that_could_find_nothing_is_refused(planned, existing, asked, reason):
    with pytest.raises(InputError, match=reason):
        planned(app("web", existing), MONITOR | asked)


@pytest.mark.parametrize("name", EXPORTERS)
def test_an_exporter_has_no_findings_and_is_verified(planned, name):
    known = EXPORTERS[name]
    draft = planned(SHOP, EXPORTER | {"exporter": name, "address": known.example, "login": known.login and LOGIN})
    (container,) = written(draft, "Deployment")["spec"]["template"]["spec"]["containers"]
    references = [each["valueFrom"]["secretKeyRef"] for each in container.get("env", ()) if "valueFrom" in each]
    assert references == [{"name": "db", "key": key} for key in ("username", "password") if known.login]
    assert draft.plan.findings == [] and checks(draft, "ready") and checks(draft, "prometheus.targets")


@pytest.mark.parametrize("name", ["catalog", "checkout"])
def test_an_overlay_and_a_chart_take_them_too(planned, name):
    place = {"app": name, "environment": "staging"}
    alert = {"alert": "Down", "expr": "up == 0", "annotations": {"summary": "{{ $labels.pod }} is down"}}
    draft = planned(
        files_in(EXAMPLE),
        EXPORTER | place | {"exporter": "blackbox"},
        PROBE | place,
        RULES | place | {"rules": [alert]},
    )
    assert written(draft, "Probe")["spec"]["prober"]["url"].startswith(f"{name}-blackbox-exporter.")
    assert written(draft, "PrometheusRule")["spec"]["groups"][0]["rules"] == [alert]


def test_an_exporter_takes_none_of_the_apps_traffic(planned):
    overlay = "{resources: [service.yaml], labels: [{pairs: {app: web}, includeSelectors: true}]}"
    with pytest.raises(InputError, match="would send its traffic"):
        planned(SHOP | {"web/kustomization.yaml": overlay}, EXPORTER | {"exporter": "blackbox"})


def test_a_probe_needs_a_prober(planned):
    with pytest.raises(InputError, match="no blackbox exporter"):
        planned(SHOP, PROBE)
    other = app("api", thing("Probe", "api", {"prober": {"url": "blackbox:9115"}}))
    assert written(planned(SHOP | other, PROBE), "Probe")["spec"]["prober"] == {"url": "blackbox:9115"}


def test_a_rule_replaces_its_namesake_and_only_what_changes_is_checked(planned):
    warning, critical = ({"alert": "A", "expr": "a > 1", "labels": {"severity": each}} for each in ("low", "high"))
    files, added = app("web", rules(warning, critical)), {"record": "job:b", "expr": "sum(b)"}
    draft = planned(files, RULES | {"rules": [critical | {"duration": "5m"}, added]})
    assert written(draft, "PrometheusRule")["spec"] == rules(warning, critical | {"for": "5m"}, added)["spec"]
    (check,) = checks(draft, "prometheus.rules")
    assert [(each.name, each.duration) for each in check.rules] == [("A", "5m"), ("job:b", None)]
    with pytest.raises(InputError, match="Several rules"):
        planned(files | {"README.md": ""}, RULES | {"rules": [{"alert": "A", "expr": "a > 2"}]})


def test_labels_are_dropped_once_and_checked_to_be_gone(planned):
    earlier = {"action": "labeldrop", "regex": "user"}
    files = app("web", SERVICE, monitor(metricRelabelings=[earlier]))
    draft = planned(files, {"op": "prometheus.drop_labels", "labels": ["user", "path"], **APP})
    both = [earlier, earlier | {"regex": "path"}]
    assert written(draft, "ServiceMonitor")["spec"] == monitor(metricRelabelings=both)["spec"]
    assert checks(draft, "prometheus.targets")[0].name.endswith("have no user, path")


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (EXPORTER | {"exporter": "redis"}, "needs an address"),
        (EXPORTER | {"exporter": "redis", "address": "redis://me:pw@cache"}, "pattern"),
        (EXPORTER | {"exporter": "mysql", "address": "db:3306"}, "needs a login"),
        (EXPORTER | {"exporter": "blackbox", "image": "registry:5000/blackbox"}, "a version"),
        (RULES | {"rules": [{"alert": "A", "expr": "sum("}]}, "PromQL"),
        (RULES | {"rules": [{"record": "a", "expr": "b", "duration": "1m"}]}, "no duration"),
        ({"op": "prometheus.drop_labels", "labels": ["namespace"], **APP}, "comes from"),
        (EXPECT | {"duration": "901s"}, "at most 15m"),
        (EXPECT | {"query": "rate(a[32d])"}, "31 days"),
        (EXPECT | {"query": "up[5m]"}, "one number"),
    ],
)
def test_bad_input_is_named(action, reason):
    with pytest.raises(ValidationError, match=reason):
        parse_action(action)


@pytest.fixture
def conditioned(catalog_of):
    catalog = catalog_of(SHOP)

    def plan(*actions, names=("main",), url="http://127.0.0.1:1"):
        clusters = dict.fromkeys(names, Cluster(reader=Identity(), prometheus=url and Endpoint(url=url)))
        scope = Scope(clusters, lambda _: None, Binding(clusters=["*"], namespaces=["shop"], argocd_projects=["*"]))
        typed = list(map(parse_action, actions))
        return build_plan("test", "Do it", typed, catalog, scope, NOW, timedelta(hours=1)).plan

    return plan


def test_a_condition_is_a_check_that_the_digest_covers(conditioned):
    plan = conditioned(MONITOR, EXPECT | {"duration": "15m"})
    assert (plan.checks[-1].name, plan.checks[-1].cluster) == ("up stays > 1e-05 for 15 min", "main")
    assert read_plan_file(plan_file(plan), plan.path).actions == plan.actions
    assert plan.digest != conditioned(MONITOR, EXPECT | {"duration": "15m", "threshold": 0}).digest
    typed = "- {op: prometheus.expect, query: up, comparison: '>', threshold: 0.00001}"
    assert parse_actions(typed, "a.yaml") == [parse_action(EXPECT)]


def test_a_condition_that_cannot_be_checked_here_is_refused(conditioned):
    def reasons(*actions, **settings):
        risk = conditioned(MONITOR, *actions, **settings).risk
        return " ".join(risk.reasons) if risk.denied else ""

    assert "bank, which is outside" in reasons(EXPECT | {"query": 'up{namespace="bank"}'})
    assert "not bound" in reasons(EXPECT | {"cluster": "other"})
    assert "no `prometheus` address" in reasons(EXPECT, url=None)
    assert not reasons(*[EXPECT] * 5) and "at most 5" in reasons(*[EXPECT] * 6)
    with pytest.raises(NothingToChangeError):
        conditioned(EXPECT)
    with pytest.raises(ChoiceNeededError):
        conditioned({"op": "file.write", "path": "notes.md", "content": "a"}, EXPECT, names=("a", "b"))
