from datetime import datetime, timedelta

import pytest
from pydantic import ValidationError

from mergeops.apps.comparison import Comparison
from mergeops.core.errors import InputError, MergeopsError
from mergeops.kube.live import Live
from mergeops.plans.derive import derive
from mergeops.plans.ops import parse_actions
from mergeops.plans.plan import plan_file, read_plan_file


def silence(duration="2h", **matchers):
    return {"op": "alertmanager.silence", "matchers": matchers, "duration": duration}


CHECKOUT = silence(service="checkout")


def fire(alertmanager, count, namespace="shop"):
    for _ in range(count):
        alertmanager.fire("Slow", service="checkout", namespace=namespace, pod=f"p{len(alertmanager.alerts)}")


def test_a_silence_is_previewed_confined_applied_and_verified_without_kubernetes(server, alertmanager):
    fire(alertmanager, 2)
    fire(alertmanager, 1, "docs")
    fire(alertmanager, 1, "bank")
    alertmanager.fire("Down", service="checkout", namespace="team-a", severity="critical")
    plan = server.plan(*parse_actions("- {op: alertmanager.silence, matchers: {service: checkout}, duration: 2h}", "a"))
    assert plan.summary == 'Silence {service="checkout", namespace=~"shop|team-.*"} for 2h'
    assert plan.warnings == [
        "The silence would now mute 3 alerts: Down in team-a (critical, 1 firing); Slow in shop (2 firing). "
        "It is refused if it would mute more than 8 at the merge."
    ]
    assert [each.status for each in server.dry_run(plan)] == ["ok"]
    assert alertmanager.writes == []
    merged_at = datetime.now().astimezone()
    receipt = server.merge(read_plan_file(plan_file(plan), plan.path))
    assert (receipt.status, "mutes 3 firing alerts" in receipt.checks[-1].detail) == ("ok", True)
    assert alertmanager.writes == [("POST", "silences", "Bearer only-for-writing")]
    ((start, end),) = (
        map(datetime.fromisoformat, (e["startsAt"], e["endsAt"])) for e in alertmanager.silences.values()
    )
    assert start >= merged_at
    assert end - start == timedelta(hours=2)


def test_the_duration_is_at_most_a_day(server):
    durations = {"24h": False, "1d": False, "23h60m": False, "1m": False}
    durations |= dict.fromkeys(["24h1s", "1441m", "2d", "9999999w", "0h", "59s"], True)
    assert {each: server.plan(silence(each, service="api")).risk.denied for each in durations} == durations


def test_a_duration_needs_its_unit(server):
    with pytest.raises(ValidationError, match="such as 2h or 1h30m"):
        server.plan(silence(3600, service="api"))


def test_a_pattern_that_covers_a_production_namespace_changes_production(planned):
    app = "apps: [{name: web, environment: production, path: web, namespace: shop-eu}]"
    files = {".github/mergeops.yaml": app, "web/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"}
    plan = planned(files, CHECKOUT, clusters=["staging"], namespaces=["shop-*"]).plan
    assert "It changes production." in plan.risk.reasons


def test_one_matcher_must_name_something(server):
    for matchers in ({}, {"alertname": "=~.+"}, {"a": '!= ""', "b": "!~x"}, {"alertname": ".*"}, {"pod": "api-*"}):
        assert server.plan(silence(**matchers)).risk.denied, matchers
    for matchers in ({"alertname": "=~.+", "pod": "=~api-.*", "severity": "!=critical"}, {"path": "=/api/*"}):
        assert not server.plan(silence(**matchers)).risk.denied, matchers
    assert "mutes whatever goes wrong" in " ".join(server.plan(silence(namespace="shop")).risk.reasons)
    with pytest.raises(ValidationError, match="not a regular expression that Alertmanager reads"):
        server.plan(silence(pod="=~api(?!-db)"))


def test_a_silence_stays_in_the_namespaces_that_may_be_changed(server, alertmanager):
    fire(alertmanager, 1, "bank")
    for namespace in ("bank", "docs", "=~shop|bank", "=~tea.*"):
        plan = server.plan(silence(service="checkout", namespace=namespace))
        assert (plan.risk.denied, "Slow" in plan.model_dump_json()) == (True, False), namespace
    for namespace in ("shop", "=~team-a.*|shop", "!=shop", "=~.*", "=~b[a]nk", "=~shop|"):
        plan = server.plan(silence(service="checkout", namespace=namespace))
        assert (plan.risk.denied, plan.actions[0].would_mute) == (False, 0), namespace
    server.binding["namespaces"] = ["?"]
    assert server.plan(CHECKOUT).risk.denied
    server.binding["namespaces"] = ["*"]
    assert server.plan(CHECKOUT).actions[0].would_mute == 1


@pytest.mark.parametrize("edit", [{"namespaces": None}, {"namespaces": ["shop", "b.nk"]}, {"duration": "25h"}])
def test_a_plan_file_that_was_written_by_hand_meets_the_same_limits(server, edit):
    plan = server.plan(CHECKOUT)
    plan.actions = [plan.actions[0].model_copy(update=edit)]
    assert derive(
        plan, Comparison(server.catalog, server.catalog), server.scope()[0], plan.expires_at.date()
    ).risk.denied


@pytest.mark.parametrize(
    ("planned", "now", "status"), [(0, 5, "ok"), (0, 6, "refused"), (8, 16, "ok"), (8, 17, "refused")]
)
def test_it_is_refused_if_it_would_mute_much_more(server, alertmanager, planned, now, status):
    fire(alertmanager, planned)
    plan = server.plan(CHECKOUT)
    fire(alertmanager, now - planned)
    assert (server.merge(plan).status, len(alertmanager.silences)) == (status, status == "ok")


def test_a_plan_says_that_alertmanager_could_not_be_read(server, alertmanager):
    alertmanager.is_down = True
    plan = server.plan(CHECKOUT)
    assert "could not be read, so there is no preview. Alertmanager answered 503." in plan.warnings[0]
    assert (server.dry_run(plan)[0].status, server.merge(plan).status) == ("skipped", "pending")


def test_a_public_repository_gets_no_preview_and_no_plan_gets_a_secret(server, alertmanager):
    token = "ghp_" + "a1B2" * 9
    alertmanager.fire(f"Leak {token}", service="checkout", namespace="shop")
    plan = server.plan(CHECKOUT)
    assert token not in plan.model_dump_json()
    assert "Leak" in server.plan(*plan.actions).warnings[0]
    server.is_private = False
    plan = server.plan(CHECKOUT)
    assert ("Leak" in plan.model_dump_json(), server.merge(plan).status) == (False, "ok")


def test_a_retry_makes_no_second_silence(server, alertmanager):
    plan = server.plan(CHECKOUT)
    alertmanager.loses_answers = True
    assert [server.merge(plan).status for _ in range(3)] == ["pending", "ok", "ok"]
    assert len(alertmanager.writes) == 1


def test_a_machine_with_no_records_neither_silences_nor_pages_again(server, alertmanager, monkeypatch, tmp_path):
    plan = server.plan(CHECKOUT, {"op": "alertmanager.test_alert", "labels": {"namespace": "shop"}})
    for machine in ("server", "laptop"):
        monkeypatch.setenv("MERGEOPS_DATA_DIR", str(tmp_path / machine))
        assert server.merge(plan).status == "ok"
    assert [path for _, path, _ in alertmanager.writes] == ["silences", "alerts"]


def test_only_an_applier_writes(server, alertmanager):
    assert Live(server.settings.clusters).cluster("prod").alertmanager_for_writing is None
    assert "only-for-writing" in server.settings.secrets()
    plan = server.plan(CHECKOUT)
    with pytest.raises(MergeopsError, match="no applier identity"):
        server.scope()[1].writer("prod")
    del server.cluster["alertmanager_applier"]
    assert (server.dry_run(plan)[0].status, server.merge(plan).status, alertmanager.writes) == (
        "skipped",
        "refused",
        [],
    )
    server.cluster["applier"] = server.cluster["reader"]
    assert (server.merge(plan).status, alertmanager.writes) == ("ok", [("POST", "silences", None)])


def test_a_write_that_has_no_effect_is_not_verified(server, alertmanager):
    alertmanager.ignores_writes = True
    expire = {"op": "alertmanager.expire_silence", "id": alertmanager.silence(namespace="shop")}
    test = {"op": "alertmanager.test_alert", "labels": {"namespace": "team-a"}}
    receipt = server.merge(server.plan(CHECKOUT, expire, test))
    assert [each.status for each in receipt.checks[-3:]] == ["failed", "failed", "pending"]


def test_a_label_value_is_read_as_it_was_typed():
    text = "- op: alertmanager.silence\r\n  duration: 1h\r\n  matchers: {version: 1.10, paged: no, code: 500}"
    assert parse_actions(text, "a")[0].matchers == {"version": "1.10", "paged": "no", "code": "500"}


class TestExpiring:
    def test_its_matchers_are_shown_and_pinned(self, server, alertmanager):
        fire(alertmanager, 2)
        key = alertmanager.silence(service="checkout", namespace="shop|team-.*")
        plan = server.plan({"op": "alertmanager.expire_silence", "id": key})
        assert plan.summary.endswith('of {service="checkout", namespace=~"shop|team-.*"}')
        assert plan.warnings == ["The silence mutes 2 firing alerts, which may then page."]
        alertmanager.silences[key]["matchers"][0]["value"] = "cart"
        assert server.merge(plan).status == "refused"
        alertmanager.silences[key]["matchers"][0]["value"] = "checkout"
        assert (server.merge(plan).status, alertmanager.silences[key]["status"]["state"]) == ("ok", "expired")
        with pytest.raises(InputError, match="already ended"):
            server.plan(*plan.actions)

    def test_one_that_reaches_further_is_left_alone(self, server, alertmanager):
        for place in ({}, {"namespace": "bank"}, {"namespace": "shop|bank"}, {"namespace": "docs"}):
            plan = server.plan({"op": "alertmanager.expire_silence", "id": alertmanager.silence(job="vault", **place)})
            assert plan.risk.denied
            assert "vault" not in plan.model_dump_json() or place == {"namespace": "docs"}


class TestTestAlerts:
    def alert(self, duration="15m", **labels):
        return {"op": "alertmanager.test_alert", "labels": {"namespace": "shop", **labels}, "duration": duration}

    def test_it_warns_and_is_sent_once(self, server, alertmanager):
        plan = server.plan(self.alert())
        assert "pages real people, as a real one does. It goes to pager (pagerduty)." in plan.warnings[0]
        assert (plan.risk.level, server.merge(plan).status, server.merge(plan).status) == ("high", "ok", "ok")
        (sent,) = alertmanager.alerts
        assert datetime.fromisoformat(sent["endsAt"]) - datetime.fromisoformat(sent["startsAt"]) == timedelta(
            minutes=15
        )

    def test_it_is_short_and_in_scope(self, server):
        beyond = [self.alert(namespace=each) for each in ("bank", "docs", "")]
        for action in (self.alert("15m1s"), self.alert(exported_namespace="bank"), *beyond):
            assert server.plan(action).risk.denied, action

    def test_it_is_refused_if_others_would_be_paged_by_then(self, server, alertmanager):
        plan = server.plan(self.alert())
        alertmanager.config = {"route": {"receiver": "all"}, "receivers": [{"name": "all", "slack_configs": [{}]}]}
        assert (server.merge(plan).status, alertmanager.writes) == ("refused", [])

    def test_it_fails_if_it_reaches_nobody(self, server, alertmanager):
        alertmanager.config["receivers"] = [{"name": "pager"}]
        receipt = server.merge(server.plan(self.alert()))
        assert (receipt.status, "pager (notifies nobody)" in receipt.checks[-1].detail) == ("failed", True)

    def test_it_is_no_way_to_inhibit_real_alerts(self, server, alertmanager):
        rule = {"source_match": {"severity": "critical"}, "target_match": {"severity": "warning"}}
        alertmanager.config["inhibit_rules"] = [rule]
        with pytest.raises(InputError, match="could inhibit alerts outside"):
            server.plan(self.alert(severity="critical"))
        rule["equal"] = ["namespace"]
        plan = server.plan(self.alert(severity="critical"))
        alertmanager.fire("Slow", namespace="shop", severity="warning")
        assert "would inhibit 1 real alert" in server.merge(plan).checks[-1].detail
