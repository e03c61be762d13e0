from dataclasses import replace
from itertools import product
from random import Random

import anyio
import pytest
import yaml

from mergeops.core.clusters import Binding, Cluster
from mergeops.integrations.alertmanager.routing import parse_routing
from mergeops.integrations.alertmanager.tools.routing import unreachable
from mergeops.kube.live import Live
from mergeops.tools.servers import built_in_tools
from mergeops.tools.toolbox import Toolbox
from tests import alert_trees
from tests.fakes.alertmanager import FakeAlertmanager

CONFIG = """
route:
  receiver: chat
  group_by: [alertname]
  routes:
  - {match: {alertname: Watchdog}, receiver: "null"}
  - {match: {namespace: bank}, receiver: bank-pager}
  - {matchers: ['severity="critical"'], receiver: audit, continue: true, match: {team: db}}
  - match_re: {namespace: shop|vault}
    repeat_interval: 1h
    mute_time_intervals: [weekends]
    routes:
    - {match: {service: legacy}, receiver: "null"}
    - {matchers: ['severity=~"critical|page"'], receiver: pager, active_time_intervals: [nights]}
    - {match: {severity: page, team: web}, receiver: web}
receivers:
- {name: "null"}
- {name: chat, slack_configs: [{api_url: "https://hooks.example.com/T1", channel: "#private-room"}]}
- {name: pager, pagerduty_configs: [{routing_key: k3y}], email_configs: [{to: a@example.com}]}
- {name: bank-pager, opsgenie_configs: [{api_key: k3y}]}
- {name: audit, webhook_configs: [{url: "https://hooks.example.com/audit"}]}
- {name: web, webhook_configs: [{url: "https://hooks.example.com/web"}]}
- {name: forgotten, email_configs: [{to: b@example.com}]}
inhibit_rules:
- {source_match: {alertname: NodeDown}, target_matchers: ['severity="critical"'], equal: [namespace]}
"""


@pytest.fixture
def alertmanager():
    with FakeAlertmanager() as fake:
        fake.config = yaml.safe_load(CONFIG)
        fake.fire("Slow", {"summary": "p99 is 3 s"}, namespace="shop", severity="warning", service="cart")
        fake.fire("Down", namespace="shop", severity="critical", service="legacy", password="hunter2")
        fake.fire("Fraud", namespace="bank", severity="critical")
        fake.fire("Etcd", severity="critical")
        yield fake


@pytest.fixture
def use(alertmanager, workspace_of, tmp_path):
    workspace = workspace_of({"README.md": "Infrastructure"})
    cluster = Cluster(reader={"kubeconfig": tmp_path / "absent"}, alertmanager={"url": alertmanager.url})

    def call(tool, scope="shop", **arguments):
        live = Live({"prod": cluster}, Binding(clusters=["prod"], namespaces=[scope]))
        result = anyio.run(
            Toolbox(replace(workspace, live=live), built_in_tools("alertmanager").tools).call, tool, arguments
        )
        hidden = ["example.com", "k3y", "private-room", "hunter2"]
        hidden += [] if scope == "*" or result.is_error else ["bank", "vault", "Fraud", "Etcd"]
        assert [each for each in hidden if each in result.text] == []
        return result

    return call


def test_alerts_are_listed_worst_first_with_what_mutes_them(use, alertmanager):
    key = alertmanager.silence(service="cart")
    _, counts, _, first, second = use("list_firing_alerts").text.splitlines()
    assert counts == "Firing: 1 critical, 1 warning. Muted: 1."
    assert first.startswith("critical | Down")
    assert f"silence {key} | chat | namespace=shop, service=cart | p99 is 3 s" in second
    assert "Down" not in use("list_firing_alerts", matchers={"severity": "!=critical", "namespace": "=~.*"}).text
    assert "Firing: 3 critical" in use("list_firing_alerts", "*").text
    assert "outside this repository's scope" in use("list_firing_alerts", matchers={"namespace": "bank"}).text


def test_of_a_silence_that_reaches_further_only_its_effect_here_is_shown(use, alertmanager):
    ours = alertmanager.silence(namespace="shop", service="cart")
    wider = alertmanager.silence(namespace="shop|bank", comment="The vault is moving")
    theirs = alertmanager.silence(namespace="bank")
    text = use("list_silences").text
    assert f'{ours} | active | {{namespace="shop", service="cart"}}' in text
    assert f"{wider} reaches beyond this repository's namespaces, and mutes 2" in text
    assert theirs not in text


def test_who_gets_paged(use, alertmanager):
    alertmanager.fire("NodeDown", namespace="shop")
    key = alertmanager.silence(team="db")
    labels = {"alertname": "Full", "namespace": "shop", "severity": "critical", "team": "db"}
    lines = use("who_gets_paged", labels=labels).text.splitlines()[1:]
    assert lines[0] == "It goes to audit (webhook), pager (email, pagerduty)."
    assert lines[1].endswith("repeated every 4h; later routes are tried too.")
    assert lines[2] == (
        '- pager, by route 4.2 {namespace=~…, severity=~"critical|page"}: '
        "grouped by alertname; first after 30s; repeated every 1h; sent only during nights."
    )
    assert lines[3].endswith("and the same namespace. That is so now: NodeDown.")
    assert lines[4].startswith(f"The silence {key} mutes it")
    assert lines[5:] == ["Routes on the way also look at labels that were not given: service."]
    assert "Nobody is told" in use("who_gets_paged", labels={"namespace": "shop", "service": "legacy"}).text
    assert all(use("who_gets_paged", labels=each).is_error for each in ({"namespace": "bank"}, {"team": "db"}))


def test_the_audit(use, alertmanager):
    alertmanager.silence(24, namespace="shop", service="cart")
    alertmanager.silence(24.01, " ", namespace="shop", alertname=".*")
    alertmanager.silence(999, namespace="bank")
    expected = [
        "critical | The critical alert Down is firing in shop, and reaches nobody.",
        "high | An alert with namespace=shop, service=legacy, severity=critical would reach nobody",
        "is broad",
        "route 4.2 takes all its alerts first",
        "lasts longer than a day",
        "The receiver null notifies nobody. Routes that use it: 1, 4.1.",
        "has no comment",
        "Not checked: unused receivers",
    ]
    lines = use("audit_alerting").text.splitlines()[3:]
    assert all(part in line for part, line in zip(expected, lines, strict=True)), lines
    unused = [line.split()[-2] for line in use("audit_alerting", "*").text.splitlines() if "No route that" in line]
    assert unused == ["web", "forgotten"]


def test_no_alert_takes_a_route_that_is_called_unreachable():
    values = [[*each, "", "other"] for each in alert_trees.VALUES.values()]
    every = [dict(zip(alert_trees.VALUES, each, strict=True)) for each in product(*values)]
    random, named = Random(7), 0
    for _ in range(25):
        root = parse_routing(yaml.safe_dump(alert_trees.config(random))).root
        dead = {below for each, _ in unreachable(root) for below in each.walk()}
        assert not dead & {route for labels in every for route in root.match(labels)}
        named += len(dead)
    assert named > 25


def test_a_system_that_is_down_or_absent_is_not_taken_for_quiet(use, alertmanager, workspace_of):
    alertmanager.is_down = True
    assert use("list_firing_alerts").unavailable == ["Alertmanager answered 503."]
    workspace = replace(workspace_of({"a": "b"}), live=Live({"prod": Cluster(reader={})}))
    assert Toolbox(workspace, built_in_tools("alertmanager").tools).definitions() == []


def test_a_long_summary_is_not_cut_inside_a_secret(alertmanager, use):
    summary = f"{'so ' * 157}postgres://app:Tr0ub4dor-and-3@db/orders is slow"
    alertmanager.fire("Db", {"summary": summary}, namespace="shop")
    text = use("list_firing_alerts").text
    assert "so so …" in text and "Tr0ub" not in text
