"""A step takes effect once, whatever became of earlier attempts and wherever they ran."""

from dataclasses import replace
from itertools import count

import pytest

from mergeops.apply.clusters import Clusters
from mergeops.apps.comparison import Comparison
from mergeops.apps.merge_patch import merge_patched
from mergeops.contracts.run import Run
from mergeops.contracts.scope import Scope
from mergeops.core.settings import Settings
from mergeops.flows.applying import execute_plan
from mergeops.integrations.kubernetes.actions.commands import RunPod
from mergeops.integrations.kubernetes.actions.restart import Restart
from mergeops.integrations.kubernetes.actions.update import ScaleWorkload
from mergeops.kube.api import ClusterUnreachableError
from mergeops.plans.plan import Plan
from mergeops.plans.receipt import Receipt
from mergeops.store.database import Database
from mergeops.store.effects import Effects
from tests.plans.test_live_ops import CLUSTER, HERE, Recording, workload

RESTART = Restart(kind="Deployment", name="web", **HERE)
SCALE = ScaleWorkload(name="web", replicas=3, **HERE)
RUN = RunPod(name="once", image="busybox:1", command=["true"], **HERE)


class Writable(Recording):
    """Holds one Deployment, and takes as many writes as `writes_left` says."""

    def __init__(self):
        super().__init__(merge_patched(workload(), {"metadata": {"resourceVersion": "1"}}))
        self.writes, self.writes_left = 0, 99

    def edit(self, patch):
        self.objects = (merge_patched(self.objects[0], patch), *self.objects[1:])

    def patch(self, ref, patch, **_):
        self._count()
        self.edit(patch)
        return []

    def create(self, ref, body, **_):
        self._count()
        self.objects += (merge_patched(body, {"metadata": HERE}),)

    def _count(self):
        if not self.writes_left:
            raise ClusterUnreachableError("It is down.")
        self.writes, self.writes_left = self.writes + 1, self.writes_left - 1


@pytest.fixture
def cluster(monkeypatch):
    cluster = Writable()
    for side in ("reader", "writer"):
        monkeypatch.setattr(Clusters, side, lambda *_: cluster)
    return cluster


@pytest.fixture
def run(catalog_of):
    return Run("p", catalog_of({"README.md": "Infrastructure"}), bool)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Each call gives the records of a machine with an empty data directory."""
    folders = (tmp_path / f"machine-{number}" for number in count())

    def records():
        monkeypatch.setenv("MERGEOPS_DATA_DIR", str(next(folders)))
        return Effects(Database(Settings()))

    return records


def applied(steps, run, effects):
    plan = Plan.model_construct(actions=steps)
    landed, clusters = Comparison(run.catalog, run.catalog), Clusters({"main": CLUSTER})
    scope = Scope({"main": CLUSTER}, clusters.reader)
    return execute_plan(Receipt(plan_id="p", status="ok"), plan, landed, scope, clusters, run, effects)


@pytest.mark.parametrize("action", [RESTART, SCALE, RUN], ids=lambda each: each.op)
def test_a_machine_with_no_records_finds_the_step_done(action, cluster, run, machine):
    steps = [action.prepared(run.catalog, cluster)]
    assert [applied(steps, run, machine()).status for _ in range(2)] == ["ok", "ok"]
    assert cluster.writes == 1


def test_the_same_step_of_another_plan_still_runs(cluster, run, machine):
    for plan_id in "ab":
        assert applied([RESTART], replace(run, plan_id=plan_id), machine()).status == "ok"
    assert cluster.writes == 2


def test_a_step_that_died_before_it_was_recorded_is_not_repeated(cluster, run, machine, monkeypatch):
    def patch_and_die(*arguments, **options):
        Writable.patch(cluster, *arguments, **options)
        raise SystemExit

    effects = machine()
    with monkeypatch.context() as dying, pytest.raises(SystemExit):
        dying.setattr(cluster, "patch", patch_and_die)
        applied([RESTART], run, effects)
    assert (applied([RESTART], run, effects).status, cluster.writes) == ("ok", 1)


@pytest.mark.parametrize(("meanwhile", "status", "replicas"), [(1, "ok", 3), (8, "failed", 8)])
def test_a_retry_yields_to_a_change_since_the_first_attempt(cluster, run, machine, meanwhile, status, replicas):
    steps, effects, cluster.writes_left = [SCALE.prepared(run.catalog, cluster)], machine(), 0
    assert applied(steps, run, effects).status == "pending"
    cluster.writes_left = 1
    cluster.edit({"spec": {"replicas": meanwhile}})
    assert (applied(steps, run, effects).status, cluster.objects[0]["spec"]["replicas"]) == (status, replicas)


@pytest.mark.parametrize("is_elsewhere", [False, True])
def test_a_plan_that_is_half_done_is_not_called_refused(cluster, run, machine, is_elsewhere):
    steps, effects = [RESTART, SCALE.prepared(run.catalog, cluster)], machine()
    assert applied(steps[:1], run, effects).status == "ok"
    cluster.edit({"spec": {"replicas": 8}})
    receipt = applied(steps, run, machine() if is_elsewhere else effects)
    assert (receipt.status, cluster.writes) == ("failed", 1)
    assert receipt.cause.detail.endswith("had already begun: Restart Deployment/web in shop-dev.")
    assert applied(steps, replace(run, plan_id="new"), effects).status == "refused"
