"""Prometheus for real: the lab's, and one of our own that is configured as the Prometheus Operator would."""

import json
import subprocess
from dataclasses import replace

import anyio
import pytest
import yaml

from mergeops.contracts.check import CheckContext
from mergeops.core.clusters import Binding, Endpoint
from mergeops.integrations.prometheus.checks import PlannedEndpoint, PlannedRule, RulesLoaded, TargetsUp
from mergeops.integrations.prometheus.exporters import EXPORTERS
from mergeops.kube.cluster import Reader
from mergeops.kube.live import Live
from mergeops.tools.servers import built_in_tools
from mergeops.tools.toolbox import Toolbox
from tests import planning as plans
from tests.fakes.monitoring import FakeMonitoring
from tests.fakes.server import Response
from tests.harness import eventually
from tests.integrations.prometheus.shop import API, APP, SERVICE, SHOP, rules, written
from tests.lab.cluster_fixtures import create
from tests.lab.crds import install_kind
from tests.lab.test_alerts import free_address, running

planned = plans.planned

LAB = Endpoint(url="http://127.0.0.1:9090")
RATIO = "sum(rate(hits{code=~'5..'}[300s])) by (job) / sum(rate(hits[5m])) by (job)"
RULES = [
    {"record": "job:errors:ratio5m", "expr": RATIO},
    {
        "alert": "ManyErrors",
        "expr": "job:errors:ratio5m > 5e-2",
        "duration": "2m",
        "labels": {"severity": "critical"},
        "annotations": {"summary": "{{ $labels.job }}: {{ $value | humanizePercentage }}"},
    },
]
WRITE_RULES = {"op": "prometheus.rules", "rules": RULES, **APP}
METRICS = b"""# HELP hits Requests served.
# TYPE hits counter
hits{code="200",user="a"} 1
hits{code="200",user="b"} 2
hits{code="500",user="b"} 3
# TYPE free_total gauge
free_total 7
"""
THEIRS = b"".join(b'hidden{hidden="%d"} 1\n' % each for each in range(20))


@pytest.fixture(scope="module")
def kinds(kubectl):
    for kind in ("PrometheusRule", "ServiceMonitor", "Probe"):
        install_kind(kubectl, API, kind, f"{kind.lower()}s")


def tools(workspace, live):
    toolbox = Toolbox(replace(workspace, live=live), built_in_tools("prometheus").tools)
    return lambda tool, **arguments: anyio.run(toolbox.call, tool, arguments).text


def live_of(cluster, endpoint, namespace):
    monitored = cluster.model_copy(update={"prometheus": endpoint})
    return Live({"lab": monitored}, Binding(clusters=["lab"], namespaces=[namespace]))


def test_the_labs_prometheus_answers(lab_cluster, workspace_of):
    use = tools(workspace_of({"README.md": ""}), live_of(lab_cluster, LAB, "*"))
    assert 'job="kubelet"} | 1' in use("query_metrics", query="up")
    assert "every 5s" in use("query_metrics", query="sum(rate(process_cpu_seconds_total[1m]))", last="5m")
    assert "Use rate(go_gc_duration_seconds_sum[5m])" in use("query_metrics", query="go_gc_duration_seconds_sum")
    assert 'quantile="0.5"' in use("query_metrics", query="go_gc_duration_seconds")
    assert "process_cpu_seconds_total | counter | Total" in use("list_metrics", search="process cpu")
    assert "series.\nMETRIC | SERIES\n" in use("get_cardinality")


def test_generated_rules_pass_promtool_and_fire(planned, tmp_path):
    spec = written(planned(SHOP, WRITE_RULES), "PrometheusRule")["spec"]
    series = [{"series": f'hits{{job="web",code="{code}"}}', "values": f"0+{n}x10"} for code, n in ((200, 9), (500, 1))]
    firing = {"exp_labels": {"job": "web", "severity": "critical"}, "exp_annotations": {"summary": "web: 10%"}}
    moments = [
        {"eval_time": at, "alertname": "ManyErrors", "exp_alerts": alerts}
        for at, alerts in (("2m", []), ("5m", [firing]))
    ]
    case = {"interval": "1m", "input_series": series, "alert_rule_test": moments}
    (tmp_path / "rules.yml").write_text(yaml.safe_dump(spec))
    (tmp_path / "test.yml").write_text(yaml.safe_dump({"rule_files": ["rules.yml"], "tests": [case]}))
    subprocess.run(["promtool", "check", "rules", "rules.yml"], cwd=tmp_path, check=True)
    subprocess.run(["promtool", "test", "rules", "test.yml"], cwd=tmp_path, check=True)


def test_the_api_server_accepts_all_that_is_generated(kinds, kubectl, namespace, planned):
    login = {"name": "db", "user_key": "user"}
    exporters = [
        {"op": "prometheus.exporter", "exporter": name, "address": each.example, "login": each.login and login, **APP}
        for name, each in EXPORTERS.items()
    ]
    draft = planned(
        SHOP,
        {"op": "prometheus.monitor", "path": "/m", "interval": "15s", "selected_by": {"release": "a"}, **APP},
        {"op": "prometheus.drop_labels", "labels": ["user", "path"], **APP},
        *exporters,
        {"op": "prometheus.probe", "name": "front", "targets": ["https://example.com"], "interval": "1m", **APP},
        WRITE_RULES,
    )
    kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/warn=restricted")
    manifests = "---\n".join(draft.catalog.tree.content(each).decode() for each in draft.plan.edited_files)
    strictly = ("--dry-run=server", "--validate=strict", "--warnings-as-errors")
    assert kubectl("create", "-n", namespace, *strictly, "-f", "-", stdin=manifests).count("created") == 18


def job(pool, address, namespace, **settings):
    targets = [{"targets": [address.removeprefix("http://")], "labels": {"namespace": namespace}}]
    return {"job_name": pool, "static_configs": targets, **settings}


def test_scope_and_verification_on_a_prometheus_as_the_operator_runs_it(
    kinds, kubectl, namespace, lab_cluster, planned, workspace_of, tmp_path
):
    draft = planned(SHOP, WRITE_RULES)
    body = written(draft, "PrometheusRule")
    create(kubectl, body | {"metadata": {"name": "web", "namespace": namespace}})
    uid = kubectl("get", "prometheusrule", "web", "-n", namespace, "-o", "jsonpath={.metadata.uid}")
    clash = {"record": "clash", "expr": 'up * on () {__name__=~"hid.*"}'}
    body["spec"]["groups"][0]["rules"].append(clash)
    (tmp_path / f"{namespace}-web-{uid}.yaml").write_text(yaml.safe_dump(body["spec"]))
    theirs = rules({"alert": "Hidden", "expr": 'up{job="hidden"} == 1'})["spec"]
    (tmp_path / f"{namespace}-bank-web-{uid}.yaml").write_text(yaml.safe_dump(theirs))
    address, pool = free_address(), f"serviceMonitor/{namespace}"
    live = live_of(lab_cluster, Endpoint(url=f"http://{address}"), namespace)
    use = tools(workspace_of({"README.md": ""}), live)

    def look(check):
        verdict = check.observe(CheckContext(Reader("lab", live.cluster("lab")), live.binding, None))
        return f"{verdict.state}: {verdict.detail}"

    def targets(name, **planned):
        return look(
            TargetsUp(kind="ServiceMonitor", object=name, namespace=namespace, endpoints=[PlannedEndpoint(**planned)])
        )

    def loaded(name="web", *, rule, **planned):
        return look(
            RulesLoaded(
                kind="PrometheusRule",
                object=name,
                namespace=namespace,
                rules=[PlannedRule(group="web", name=rule, **planned)],
            )
        )

    with (
        FakeMonitoring(Response(200, METRICS)) as ours,
        FakeMonitoring(Response(200, METRICS + THEIRS)) as others,
        FakeMonitoring(Response(200, b"pg_up 0\n")) as locked_out,
        FakeMonitoring(Response(500)) as broken,
    ):
        dropping = [{"action": "labeldrop", "regex": "user"}]
        jobs = [
            job(f"{pool}/web/0", ours.url, namespace),
            job(f"{pool}/lean/0", ours.url, namespace, metric_relabel_configs=dropping),
            job(f"{pool}/db/0", locked_out.url, namespace),
            job(f"{pool}/broken/0", broken.url, namespace),
            job("hidden", others.url, f"{namespace}-bank"),
        ]
        times = {"scrape_interval": "500ms", "evaluation_interval": "500ms"}
        config = {"global": times, "rule_files": [f"{namespace}-*.yaml"], "scrape_configs": jobs}
        with running("prometheus", address, tmp_path, config, "--storage.tsdb.path=data", file="prometheus.env.yaml"):
            everything = tools(
                workspace_of({"README.md": "."}), live_of(lab_cluster, Endpoint(url=f"http://{address}"), "*")
            )
            eventually(lambda: "{} | 5" in everything("query_metrics", query="count(up)"))
            (check,) = (each for each in draft.plan.checks if isinstance(each, RulesLoaded))
            eventually(lambda: look(check.model_copy(update={"namespace": namespace})).startswith("ok"))
            eventually(lambda: "clash fails" in loaded(rule="clash"))
            assert "hidden" not in loaded(rule="clash")
            assert "not as planned" in loaded(rule="ManyErrors", expr="job:errors:ratio5m > 0.5")
            assert "not as planned" in loaded(rule="ManyErrors", duration="3m")
            assert loaded("bank", rule="Hidden").startswith("unready: Prometheus has none of its rules")

            assert targets("web", path="/metrics", interval="500ms") == "ok: Targets that are up: 1."
            assert targets("lean", dropped_labels=["user"]).startswith("ok")
            assert "still have the label user" in targets("web", dropped_labels=["user"])
            assert "still scraped as before" in targets("web", path="/new")
            assert "its pg_up is 0" in targets("db")
            assert "down: server returned HTTP status 500" in targets("broken")
            assert targets("unselected").startswith("unready: Prometheus has no target")

            assert "hits is a counter" in use("query_metrics", query="sum(hits)")
            assert "hits is a counter" in use("query_metrics", query='{__name__=~"hi.*"}')
            assert "{} | 14" in use("query_metrics", query="sum(free_total)")
            assert "1 down, 3 up.\nHEALTH" in use("list_scrape_targets")
            assert "3 series.\n" in (text := use("get_cardinality", selector='hits{job=~".*web.*"}'))
            assert "code | 2 | 1\nuser | 2 | 1" in text
            assert "EXPRESSION\nclash | web | err" in use("list_prometheus_rules")
            for tool, arguments in [
                ("query_metrics", {"query": 'count by (job) ({namespace=~".*bank"} or up)'}),
                ("query_metrics", {"query": "up", "last": "30s"}),
                ("list_metric_labels", {"label": "job"}),
                *((each.name, {}) for each in built_in_tools("prometheus").tools if each.name != "query_metrics"),
            ]:
                assert "hidden" not in use(tool, **arguments).lower(), tool
                eventually(lambda: "hidden" in everything(tool, **arguments).lower())  # noqa: B023


def test_a_condition_passes_one_plan_and_fails_another(kinds, desk, lab_cluster, monkeypatch):
    """The lab's Prometheus reads no ServiceMonitor, which is said and not waited for."""
    cluster = lab_cluster.model_copy(update={"prometheus": LAB})
    monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps({"lab": cluster.model_dump(mode="json")}))
    desk.bind(read_only_namespaces=["*"])
    app = {"name": "api", "environment": "staging", "delivery": "kubectl", "namespace": desk.namespace, "path": "api"}
    desk.repo.push({".github/mergeops.yaml": yaml.safe_dump({"apps": [app]}), "api/web.yaml": yaml.safe_dump(SERVICE)})
    expect = {"op": "prometheus.expect", "query": 'up{job="kubelet"}', "comparison": "==", "duration": "1s"}

    raw = expect | {"query": "process_cpu_seconds_total", "threshold": 1}
    desk.propose("observability-operator", {"op": "prometheus.monitor", "app": "api"}, raw)
    assert "is a counter" in desk.model.tool_results()[0] and not desk.repo.pulls

    actions = {"op": "prometheus.monitor", "app": "api"}, expect | {"threshold": 1}
    receipt = desk.carry_out("observability-operator", *actions, outcome="**Applied, and verified in part")
    assert "It holds" in receipt and "not run by the Prometheus Operator" in receipt

    monkeypatch.setenv("MERGEOPS_VERIFY_SECONDS", "2")
    change = {"op": "value.set", "path": "api/web.yaml", "key": "metadata.labels.version", "value": "v2"}
    desk.propose("k8s-operator", change, expect | {"threshold": 0})
    receipt = desk.merge(failing := desk.repo.pulls[-1])
    assert "does not hold for 1 of 1 series" in receipt
    assert desk.repo.pulls[-1] is not failing and desk.repo.pulls[-1].title.startswith("Revert")

    # The exporter's image is not in the lab, but the merge must still change only what its plan shows.
    others = [
        {"op": "prometheus.drop_labels", "labels": ["user"]},
        {"op": "prometheus.exporter", "exporter": "blackbox"},
        {"op": "prometheus.probe", "name": "front", "targets": ["https://example.com"]},
        {"op": "prometheus.rules", "rules": RULES},
    ]
    reply = desk.propose("observability-operator", *(each | {"app": "api"} for each in others))
    assert reply.startswith("**Planned in"), desk.model.tool_results()
    desk.merge(desk.repo.pulls[-1])
    assert len(desk.kubectl("get", "probes,prometheusrules", "-n", desk.namespace, "-o", "name").split()) == 2
