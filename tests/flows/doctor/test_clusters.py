import time
from contextlib import ExitStack

import pytest

from mergeops.core.clusters import Binding, Cluster, Identity
from mergeops.core.settings import Settings
from mergeops.flows.doctor import clusters
from mergeops.flows.doctor.clusters import check_bindings, check_cluster
from mergeops.flows.doctor.diagnostics import run_checks
from mergeops.flows.doctor.write_access import check_reader_cannot_write
from tests.fakes.alertmanager import FakeAlertmanager
from tests.fakes.kubernetes import FakeKubernetes, manifest
from tests.fakes.loki import FakeLoki
from tests.fakes.monitoring import FakeMonitoring
from tests.fakes.server import Response
from tests.fakes.tempo import FakeTempo
from tests.fakes.traefik import FakeTraefik
from tests.flows.doctor.findings import assert_problems
from tests.telemetry import send_logs


def rule(verbs, resources, group="", **more):
    return {"verbs": verbs.split(), "resources": resources.split(), "apiGroups": [group], **more}


@pytest.fixture
def server():
    """Starts an API server whose caller may read, and ask what everyone may."""
    with ExitStack() as stack:

        def start(uid="u-1"):
            fake = stack.enter_context(FakeKubernetes())
            fake.add(*(manifest("Namespace", name) for name in ("shop-1", "shop-2", "hr")))
            fake.add(manifest("Namespace", "kube-system", metadata={"uid": uid}))
            asking = rule("create", "selfsubjectaccessreviews selfsubjectrulesreviews", "authorization.k8s.io")
            fake.roles = [(None, asking), (None, rule("get list watch", "pods pods/log"))]
            return fake

        yield start


@pytest.fixture
def settings_for(tmp_path):
    def settings(reader, namespaces=("shop-*",), role="all", **cluster):
        identities = {"reader": reader.cluster(tmp_path).reader}
        binding = Binding(clusters=["e*"], namespaces=list(namespaces))
        clusters = {"eu": Cluster(**identities | cluster)}
        return Settings(clusters=clusters, bindings={"acme/infra": binding}, repos="acme/infra", role=role)

    return settings


@pytest.mark.parametrize(
    ("where", "granted", "said"),
    [
        (None, rule("*", "*", "*"), "In the whole cluster, it may create pods"),
        (None, rule("get list", "*"), "get pods/exec"),
        (None, rule("get", "nodes/proxy"), "get nodes/proxy"),
        (None, rule("impersonate", "groups"), "impersonate groups"),
        ("shop-2", rule("patch", "deployments/scale", "apps"), "In shop-2, it may patch deployments.apps/scale."),
        ("shop-1", rule("get", "*/exec"), "In shop-1, it may get */exec."),
        ("shop-1", rule("escalate", "roles", "rbac.authorization.k8s.io"), "escalate roles"),
        ("shop-1", rule("update", "configmaps", resourceNames=["flags"]), "update configmaps"),
        ("hr", rule("delete", "payslips", "example.com"), "In hr, it may delete payslips.example.com."),
        ("argocd", rule("patch", "applications", "argoproj.io"), "In argocd"),
    ],
)
def test_a_reader_that_can_write_anywhere_fails(server, settings_for, where, granted, said):
    (cluster := server()).roles.append((where, granted))

    first = next(check_reader_cannot_write(settings_for(cluster), "eu"))

    assert_problems([first], ("failed", said))


def test_a_right_that_no_list_of_rules_shows_is_found_by_asking(server, settings_for):
    (cluster := server()).granted_by_webhook = [("shop-2", rule("create", "pods/exec"))]

    assert_problems(check_reader_cannot_write(settings_for(cluster), "eu"), ("failed", "In shop-2", "create pods/exec"))


def test_reading_everything_of_one_group_and_helms_secrets_is_no_write(server, settings_for):
    cluster = server()
    cluster.roles += [(None, rule("get list", "*", "apps")), ("shop-1", rule("get list", "secrets"))]
    assert_problems(check_reader_cannot_write(settings_for(cluster), "eu"))

    cluster.roles += [("argocd", rule("list", "secrets"))]
    assert_problems(check_reader_cannot_write(settings_for(cluster), "eu"), ("warning", "Secrets of argocd,"))


def test_a_namespaces_own_reader_is_checked_too(server, settings_for, tmp_path):
    (other := server()).roles.append(("shop-1", rule("delete", "pods")))
    settings = settings_for(server(), namespace_readers={"shop-1": other.cluster(tmp_path).reader})

    assert_problems(check_reader_cannot_write(settings, "eu"), ("failed", "reader for shop-1 cannot", "delete pods"))


def test_namespaces_that_cannot_be_named_are_unknown(server, settings_for):
    (cluster := server()).forbidden = {"Namespace"}

    assert_problems(check_reader_cannot_write(settings_for(cluster), "eu"), ("unknown", "shop-*"))
    assert_problems(check_reader_cannot_write(settings_for(cluster, ["shop-1"]), "eu"))


def test_the_appliers_own_account_is_not_taken_for_the_readers(server, settings_for, tmp_path, monkeypatch):
    (cluster := server()).roles.append((None, rule("*", "*", "*")))
    monkeypatch.setenv("KUBECONFIG", str(cluster.cluster(tmp_path).reader.kubeconfig))
    own = {"clusters": {"eu": Cluster(reader=Identity(), applier=Identity())}}

    found = {
        role: next(check_reader_cannot_write(Settings(**own, role=role), "eu")).status for role in ("all", "applier")
    }

    assert found == {"all": "failed", "applier": "skipped"}


def test_a_cluster_that_is_down_or_is_another(server, settings_for):
    cluster = server()
    assert_problems(check_cluster(settings_for(cluster, uid="u-2"), "eu"), ("failed", "uid is u-1, not u-2"))

    cluster.is_down = True
    assert_problems(check_cluster(settings_for(cluster), "eu"), ("failed", "503", "not checked"))


def test_the_readers_reach(server, settings_for):
    (cluster := server()).roles = [("shop-1", rule("list", "pods")), ("shopp", rule("list", "pods"))]

    assert_problems(
        check_cluster(settings_for(cluster, ["shop-*", "shopp"]), "eu"),
        ("failed", "may not list pods in shop-2."),
        ("warning", "do not exist: shopp."),
    )


def test_the_applier_must_reach_the_same_cluster_and_be_able_to_write(server, settings_for, tmp_path):
    reader, same, other = server(), server(), server("u-2")
    same.roles.append(("shop-1", rule("patch", "deployments", "apps")))

    assert_problems(
        check_cluster(settings_for(reader, applier=other.cluster(tmp_path).reader), "eu"),
        ("warning", 'uid = "u-1"'),
        ("failed", "different clusters"),
    )
    assert_problems(
        check_cluster(settings_for(reader, applier=same.cluster(tmp_path).reader, uid="u-1"), "eu"),
        ("warning", "may not patch deployments.apps in shop-2,"),
    )


def test_bindings_that_lead_nowhere():
    clusters = {"eu": Cluster(reader=Identity(), argocd="hub"), "us": Cluster(reader=Identity())}
    bindings = {"acme/infra": Binding(clusters=["e*", "asia"]), "acme/old": Binding(clusters=["eu"])}

    assert_problems(
        check_bindings(Settings(clusters=clusters, bindings=bindings, repos="acme/infra")),
        ("failed", "acme/infra is bound to asia", "eu, us"),
        ("warning", "acme/old"),
        ("failed", "is in hub"),
        ("warning", "bound to us"),
    )


def test_each_configured_system_is_asked(tmp_path):
    counted = {"query": {"resultType": "vector", "result": [{"metric": {}, "value": [1, "3"]}]}}
    with (
        FakeMonitoring(counted) as prometheus,
        FakeAlertmanager() as alertmanager,
        FakeLoki() as loki,
        FakeTempo() as tempo,
        FakeTraefik() as traefik,
    ):
        fakes = {
            "prometheus": prometheus,
            "alertmanager": alertmanager,
            "loki": loki,
            "tempo": tempo,
            "traefik": traefik,
        }
        silencer = {"url": alertmanager.url, "token_file": tmp_path / "absent"}
        cluster = Cluster(reader={}, alertmanager_applier=silencer, **{key: {"url": fakes[key].url} for key in fakes})
        assert_problems(
            run_checks(clusters.system_checks("eu", cluster), 60),
            ("failed", "eu: alertmanager_applier", "Cannot read the token file"),
            ("warning", "eu: loki", "label `namespace`"),
            ("warning", "eu: tempo", "`k8s.namespace.name`"),
        )

        send_logs(loki.url, {"namespace": "shop"}, (time.time() - 5, "Hello"))
        prometheus.answer, alertmanager.is_down, traefik.is_down = Response(200, b"<html>"), True, True
        results = run_checks(clusters.system_checks("eu", cluster), 60)

        assert [each.status for each in results] == ["failed", "failed", "failed", "ok", "warning", "failed"]
        assert alertmanager.writes == []
