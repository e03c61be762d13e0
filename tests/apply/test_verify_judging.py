"""Verdicts on plain objects, as an API server would give them."""

from types import SimpleNamespace

import pytest

from mergeops.contracts.run import Run
from mergeops.integrations.argocd.checks import ArgoSynced, judge_application
from mergeops.integrations.argocd.client import PLAN_INFO, Application
from mergeops.integrations.flux.checks import judge_kustomization
from mergeops.integrations.kubernetes.checks.objects import Expected, FieldsHold, judge_fields
from mergeops.integrations.kubernetes.checks.workloads import WorkloadState, judge_workload
from mergeops.kube.workloads import REVISION

OLD, MERGE, LATER = "a" * 40, "b" * 40, "c" * 40
CATALOG = SimpleNamespace(tree=SimpleNamespace(snapshot=SimpleNamespace(commit=MERGE)))
RUN = Run("p1", CATALOG, {MERGE, LATER}.__contains__)


@pytest.mark.parametrize(
    ("path", "planned", "live", "holds"),
    [
        ("limits.cpu", 0.5, "500m", True),
        ("requests.memory", "1024Mi", "1Gi", True),
        ("requests.memory", "1e3", "1k", True),
        ("requests.memory", "1G", "1Gi", False),
        ("data.version", "1.10", "1.1", False),
        ("spec.hostNetwork", False, None, True),
        ("spec.args", [], None, True),
        ("spec.args", ["a", "b"], ["b", "a"], False),
        ("spec.replicas", 0, 1, False),
        ("spec.replicas", 2, None, False),
        ("labels.gone", None, "still", False),
    ],
)
def test_fields_compare_as_the_server_normalises(path, planned, live, holds):
    outer, inner = path.split(".")
    check = FieldsHold(kind="Any", object="any", fields=[Expected(path=[outer, inner], value=planned)])
    assert (judge_fields(check, {outer: {inner: live}}).state == "ok") == holds


def operation(phase, revision=None, plan=None):
    request = {"sync": {"revision": revision}, "info": [{"name": PLAN_INFO, "value": plan}] if plan else []}
    return {"phase": phase, "message": "because", "operation": request}


@pytest.mark.parametrize(
    ("deployed", "compared", "last", "state"),
    [
        (MERGE, MERGE, operation("Succeeded", MERGE), "ok"),
        (LATER, LATER, None, "ok"),
        (OLD, MERGE, None, "ok"),
        (OLD, OLD, operation("Succeeded", OLD), "undelivered"),
        (OLD, OLD, operation("Failed", OLD, "p0"), "undelivered"),
        (OLD, MERGE, operation("Running", MERGE), "undelivered"),
        (OLD, MERGE, operation("Error", None, "p1"), "failed"),
        (OLD, MERGE, operation("Failed", MERGE), "failed"),
        (MERGE, MERGE, operation("Failed", LATER, "p2"), "ok"),
    ],
)
def test_an_application_that_says_synced_and_healthy(deployed, compared, last, state):
    status = {
        "sync": {"status": "Synced", "revision": compared},
        "health": {"status": "Healthy"},
        "history": [{"id": 0, "revision": deployed}],
        "operationState": last,
    }
    assert judge_application(ArgoSynced(app="web"), Application({"status": status}), RUN).state == state


@pytest.mark.parametrize(
    ("applied", "attempted", "reason", "state"),
    [
        (MERGE, MERGE, "ReconciliationSucceeded", "ok"),
        (OLD, OLD, "BuildFailed", "undelivered"),
        (OLD, MERGE, "DependencyNotReady", "undelivered"),
        (OLD, MERGE, "BuildFailed", "failed"),
    ],
)
def test_flux(applied, attempted, reason, state):
    status = {"lastAppliedRevision": f"main@sha1:{applied}", "lastAttemptedRevision": f"main@sha1:{attempted}"}
    status["conditions"] = [{"type": "Ready", "status": str(state == "ok"), "reason": reason}]
    assert judge_kustomization({"status": status}, RUN).state == state


@pytest.mark.parametrize(
    ("applied", "fetched", "state"),
    [(MERGE, "2", "ok"), (LATER, "2", "ok"), (OLD, "2", "failed"), (OLD, "3", "undelivered")],
)
def test_flux_with_an_oci_source_goes_by_the_origin(applied, fetched, state):
    status = {
        "lastAppliedRevision": f"latest@sha256:{'1' * 64}",
        "lastAppliedOriginRevision": f"main@sha1:{applied}",
        "lastAttemptedRevision": f"latest@sha256:{'2' * 64}",
        "conditions": [{"type": "Ready", "status": "False", "reason": "BuildFailed"}],
    }
    origin = {"org.opencontainers.image.revision": f"main@sha1:{MERGE}"}
    artifact = {"revision": f"latest@sha256:{fetched * 64}", "metadata": origin}
    assert judge_kustomization({"status": status}, RUN, artifact).state == state


def metadata(name, owner, revision=None):
    return {"name": name, "uid": name, "ownerReferences": [{"uid": owner}], "annotations": {REVISION: revision}}


def pod(owner, state=None, restarts=0):
    status = {
        "conditions": [{"type": "Ready", "status": str(state is None)}],
        "containerStatuses": [{"name": "app", "state": state or {"running": {}}, "restartCount": restarts}],
    }
    return {"metadata": metadata(f"{owner}-pod", owner), "status": status}


def rollout(*pods, **status):
    counts = {"observedGeneration": 2, "replicas": len(pods), "updatedReplicas": 1, "availableReplicas": 1}
    body = {"kind": "Deployment", "metadata": metadata("web", "", "2") | {"generation": 2}, "spec": {"replicas": 1}}
    replica_sets = [{"metadata": metadata("old", "web", "1")}, {"metadata": metadata("new", "web", "2")}]
    return WorkloadState(body | {"status": counts | status}, pods, replica_sets)


def waiting(reason):
    return {"waiting": {"reason": reason}}


def deadline_of(name):
    return [{"type": "Progressing", "reason": "ProgressDeadlineExceeded", "message": f'ReplicaSet "{name}" timed out'}]


def state_of(workload):
    found = judge_workload(workload)
    return "stuck" if found.is_stuck else found.state


CRASHED = {"terminated": {"reason": "Error", "exitCode": 1}}
DEFINITE = ("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "CreateContainerConfigError")


@pytest.mark.parametrize(
    ("workload", "state"),
    [
        (rollout(pod("new")), "ok"),
        (rollout(pod("new", restarts=9)), "ok"),
        (rollout(pod("old"), observedGeneration=1), "undelivered"),
        (rollout(pod("old"), pod("new", waiting("ContainerCreating"))), "unready"),
        (rollout(pod("old", waiting("CrashLoopBackOff")), pod("new")), "unready"),
        (rollout(pod("old"), pod("new", CRASHED)), "unready"),
        (rollout(pod("old"), pod("new", CRASHED, restarts=3)), "stuck"),
        (rollout(pod("old"), pod("new", waiting("CrashLoopBackOff"), restarts=2)), "unready"),
        (rollout(pod("old"), pod("new", waiting("CrashLoopBackOff"), restarts=3)), "stuck"),
        *((rollout(pod("old"), pod("new", waiting(reason))), "stuck") for reason in DEFINITE),
        (rollout(pod("old"), conditions=deadline_of("new")), "failed"),
        (rollout(pod("old"), conditions=deadline_of("old")), "unready"),
    ],
)
def test_only_the_new_pods_count(workload, state):
    assert state_of(workload) == state


@pytest.mark.parametrize(
    ("condition", "container", "state"),
    [
        ("Complete", None, "ok"),
        ("Failed", None, "failed"),
        ("None", waiting("CrashLoopBackOff"), "undelivered"),
        ("None", waiting("ImagePullBackOff"), "stuck"),
    ],
)
def test_a_job_must_complete(condition, container, state):
    body = {
        "kind": "Job",
        "metadata": {"uid": "job"},
        "status": {"conditions": [{"type": condition, "status": "True"}]},
    }
    assert state_of(WorkloadState(body, [pod("job", container)])) == state
