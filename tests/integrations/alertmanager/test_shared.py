"""One Alertmanager to which several clusters send."""

import pytest

from mergeops.core.errors import InputError, UnreachableError
from mergeops.core.settings import Settings
from mergeops.integrations.alertmanager.client import Alertmanager

SILENCE = {"op": "alertmanager.silence", "matchers": {"service": "checkout"}, "duration": "2h"}


def firing(**labels):
    return {"op": "alertmanager.test_alert", "labels": {"namespace": "shop", **labels}}


@pytest.fixture(autouse=True)
def shared(server, alertmanager):
    server.cluster["alertmanager"]["labels"] = {"cluster": "prod"}
    for cluster in ("prod", "staging"):
        alertmanager.fire("Slow", service="checkout", namespace="shop", cluster=cluster)


def test_a_silence_mutes_only_its_own_cluster(server):
    plan = server.plan(SILENCE)
    assert "would now mute 1 alert:" in plan.warnings[0]
    assert server.merge(plan).status == "ok"
    everyone = Alertmanager(server.settings.clusters["prod"].alertmanager_applier).alerts({})
    assert {each.labels["cluster"]: each.is_suppressed for each in everyone} == {"prod": True, "staging": False}


@pytest.mark.parametrize(("labels", "is_denied"), [({"cluster": "prod"}, False), ({"cluster": "b"}, True), ({}, True)])
def test_a_silence_that_reaches_another_cluster_cannot_be_expired(server, alertmanager, labels, is_denied):
    silence = alertmanager.silence(namespace="shop", **labels)
    assert server.plan({"op": "alertmanager.expire_silence", "id": silence}).risk.denied == is_denied


def test_a_test_alert_belongs_to_its_cluster(server, alertmanager):
    assert server.merge(server.plan(firing())).status == "ok"
    assert alertmanager.alerts[-1]["labels"]["cluster"] == "prod"
    with pytest.raises(InputError, match="have cluster=prod"):
        server.plan(firing(cluster="staging"))
    alertmanager.config["inhibit_rules"] = [{"source_matchers": ['severity="critical"'], "equal": ["namespace"]}]
    with pytest.raises(InputError, match="alerts of other clusters"):
        server.plan(firing(severity="critical"))


def test_with_no_labels_it_is_asked_for_neither(alertmanager):
    settings = Settings(clusters={name: {"reader": {}, "alertmanager": {"url": alertmanager.url}} for name in "ab"})
    with pytest.raises(UnreachableError, match="data of the cluster b"):
        Alertmanager(settings.clusters["a"].alertmanager).alerts({})
