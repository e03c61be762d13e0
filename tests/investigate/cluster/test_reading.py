"""The graph of reads: its order, its bounds, its failures and its isolation."""

import threading

import anyio
import pytest

from mergeops.core.clusters import Binding, Identity
from mergeops.investigate import diagnose as coordinator
from mergeops.investigate.graph import investigate
from mergeops.investigate.result import Subject
from mergeops.investigate.signals import query
from mergeops.investigate.signals.worker import Worker
from mergeops.investigate.steps import StepRunner
from mergeops.kube.cluster import OutOfScopeError
from mergeops.kube.live import Live
from mergeops.secrets.redactor import Redactor
from tests.investigate.cluster.shop import Shop, backing_off, ended, unplace, waiting

TOKEN = {"env": [{"name": "TOKEN", "valueFrom": {"secretKeyRef": {"name": "api", "key": "token"}}}]}


def paths(shop, ending):
    return [path for path, _ in shop.requests if path.endswith(ending)]


def test_a_step_does_not_wait_for_what_it_does_not_read(shop):
    shop.deploy("api", backing_off())
    log_was_asked, waits = threading.Event(), []

    def hold_back_the_rest(request):
        if request.path.endswith("/log"):
            log_was_asked.set()
        elif request.path.endswith(("/services", "/statefulsets", "/events")):
            waits.append(log_was_asked.wait(4))

    shop.before_read = hold_back_the_rest

    assert shop.cause("api").finding.rule == "crash-loop"
    assert set(waits) == {True}


def test_one_read_at_a_time_gives_the_same_diagnosis(shop):
    shop.deploy("api", backing_off())

    assert shop.diagnose(at_once=1).causes[0].finding.message == shop.cause().finding.message


def test_a_slow_read_is_degraded():
    steps, release = StepRunner(), threading.Event()

    assert anyio.run(steps.read, "Pods", release.wait, 0.01) is None
    release.set()
    assert [(each.source, each.reason) for each in steps.degraded] == [("Pods", "It took longer than 0.01 s.")]


def test_more_pods_cost_no_more_reads_and_logs_stay_bounded(shop):
    counts = []
    for name, replicas in (("few", 3), ("many", 300)):
        for pod in shop.deploy(name, ended(), replicas=replicas)[2]:
            shop.logs[pod["metadata"]["name"], "app"] = ("error " + "x" * 5000 + "\n") * 20
        shop.requests.clear()
        finding = shop.cause(name).finding
        counts.append(len(shop.requests))
        assert len(paths(shop, "/log")) == 1
        assert len(finding.model_dump_json()) < 10_000

    assert counts[0] == counts[1]


@pytest.mark.parametrize("kind", ["ReplicaSet", "Service", "EndpointSlice", "Event", "StatefulSet", "NetworkPolicy"])
def test_a_forbidden_kind_is_degraded_and_stops_nothing(shop, kind):
    shop.deploy("api", backing_off())
    shop.service("api", ready=False)
    shop.forbidden = {kind}

    diagnosis = shop.diagnose("api")

    assert [(each.finding.rule, each.doubt) for each in diagnosis.causes] == [("crash-loop", None)]
    assert diagnosis.degraded
    assert all("forbidden" in each.reason for each in diagnosis.degraded)


def test_a_cluster_that_is_down_gives_no_finding_and_rules_nothing_out(shop):
    shop.is_down = True

    diagnosis = shop.diagnose("Deployment/api", "web")

    assert (diagnosis.causes, diagnosis.ruled_out) == ([], [])
    assert all("out of reach" in each.reason for each in diagnosis.degraded)


def test_unreadable_pods_rule_nothing_out(shop):
    shop.deploy("api")
    assert "Crashes: no container is restarting" in shop.diagnose("api").ruled_out
    shop.forbidden = {"Pod"}

    assert shop.diagnose("api").ruled_out == []


def test_an_unreadable_secret_is_not_a_missing_one(shop):
    shop.deploy(
        "api", waiting("CreateContainerConfigError", "container has runAsNonRoot and image will run as root"), **TOKEN
    )
    shop.forbidden = {"Secret"}

    diagnosis = shop.diagnose("api")

    assert [each.finding.rule for each in diagnosis.causes] == ["container-config"]
    assert [each.source for each in diagnosis.degraded] == ["Secret/api in shop"]


@pytest.mark.parametrize(
    ("said", "rule"),
    [('secret "api" not found', "missing-secret"), ("couldn't find key token in Secret shop/api", "missing-key")],
)
def test_the_kubelet_can_still_show_what_an_unreadable_secret_lacks(shop, said, rule):
    shop.deploy("api", waiting("CreateContainerConfigError", said), **TOKEN)
    shop.forbidden = {"Secret"}

    assert shop.cause("api").finding.rule == rule


def test_a_list_that_is_too_long_is_unknown_and_not_short(shop, monkeypatch):
    monkeypatch.setattr(query, "MAX_OBJECTS", 2)
    for name in "abc":
        shop.deploy(name)

    diagnosis = shop.diagnose("Deployment/c")

    assert diagnosis.causes == []
    assert [(each.source, each.reason) for each in diagnosis.degraded] == [
        ("Deployments in shop", "There are more than 2.")
    ]


def test_a_name_that_does_not_exist_is_said(shop):
    shop.deploy("checkout")

    assert (
        shop.cause("deploy/chekout").finding.message
        == "Deployment/chekout does not exist in shop. The nearest is checkout."
    )
    assert [each.reason for each in shop.diagnose("chekout").degraded] == [
        "There is no workload called chekout in shop. The nearest is checkout."
    ]


def test_only_the_named_workload_is_judged(shop):
    shop.deploy("api")
    shop.deploy("api-v2", backing_off())

    assert shop.diagnose("api").causes == []
    assert "Deployment/api-v2" in shop.cause("Pod/api-v2-0").finding.message


def test_the_pods_of_an_operator_are_one_workload(shop):
    owner = {"kind": "Cluster", "metadata": {"name": "pg", "uid": "pg"}}
    template = {"metadata": {"labels": {}}, "spec": {"containers": [{"name": "app", "image": "pg:1"}]}}
    for name in ("pg-1", "pg-2"):
        shop.pod(name, owner, template, backing_off())

    cause = shop.cause()

    assert "of Cluster/pg exits" in cause.finding.message
    assert cause.suspects == ()


def test_no_secret_value_is_shown(shop):
    shop.deploy(
        "api", ended(), env=[{"name": "DB_PASSWORD", "value": "s3cr3t-Hunter22"}], args=["--password", "Open5esame99"]
    )
    shop.logs["api-0", "app"] = (
        f"FATAL: {'x' * 285}s3cr3t-Hunter22\nFATAL: DB_PASSWORD s3cr3t-Hunter22 or Open5esame99 refused\n"
    )

    shown = shop.cause("api").finding.model_dump_json()

    assert "DB_PASSWORD" in shown
    assert "s3cr3t" not in shown
    assert "Open5esame" not in shown


def test_a_worker_cannot_read_outside_its_namespace(shop, monkeypatch):
    readers = []

    def spied(reader, *rest):
        readers.append(reader)
        return Worker(reader, *rest)

    monkeypatch.setattr(coordinator, "Worker", spied)
    shop.diagnose()
    shop.requests.clear()

    (reader,) = readers
    for read in (
        lambda: reader.get_named("Service", "db", "bank"),
        lambda: reader.list("Pod", "bank"),
        lambda: reader.logs("bank", "db-0"),
        lambda: reader.list("Node"),
        lambda: reader.within("bank"),
    ):
        with pytest.raises(OutOfScopeError):
            read()
    assert shop.requests == []


def test_what_lies_outside_is_read_by_the_coordinator_and_not_as_the_namespace(shop, tmp_path):
    unplace(shop.deploy("api", spec={"nodeSelector": {"disk": "sdd"}})[2][0], "0/1 nodes are available.")
    shop.put("Service", "db", spec={"type": "ExternalName", "externalName": "db.bank.svc.cluster.local"})
    with Shop(tmp_path) as wide:
        wide.node(labels={"disk": "ssd"})
        own = Identity(kubeconfig=shop.settings.reader.kubeconfig)
        shop.settings = wide.settings.model_copy(update={"namespace_readers": {"shop": own}})

        causes = shop.diagnose().causes

    assert [(each.finding.rule, each.doubt) for each in causes] == [("unschedulable", None), ("external-name", None)]
    assert all("/namespaces/shop/" in path for path in paths(shop, ""))
    assert set(paths(wide, "")) == {"/api/v1/nodes", "/api/v1/namespaces/bank/services/db"}


def test_a_handoff_cannot_widen_the_repository_s_scope(shop):
    shop.binding = Binding(clusters=["prod"], namespaces=["shop"])
    shop.put("Service", "db", spec={"type": "ExternalName", "externalName": "db.bank.svc.cluster.local"})

    diagnosis = shop.diagnose()

    assert diagnosis.causes == []
    assert [each.reason for each in diagnosis.degraded] == ["The namespace bank is outside this repository's scope."]
    assert not paths(shop, "/bank/services/db")


def test_a_secret_that_only_claims_to_be_helms_costs_no_investigation(shop):
    shop.deploy("api")
    shop.put("Secret", "repository-login", labels={"owner": "helm"})
    subject = Subject(cluster="prod", namespace="shop", workloads=("api",))
    assert anyio.run(investigate, subject, Live({"prod": shop.settings}), None, Redactor()).status == "no_finding"
