"""`flux.reconcile`, from the plan to its receipt."""

import pytest
from pydantic import ValidationError

from mergeops.core.errors import InputError
from mergeops.integrations.flux.actions import reconcile
from mergeops.plans.commands import action_for, parse_change
from mergeops.plans.ops import parse_action
from tests.fakes.flux import REQUESTED_AT, condition, failing
from tests.fakes.kubernetes import manifest
from tests.integrations.flux.objects import API, NEW, chart_sources, details, on_release, op, release, repository


def test_the_source_is_fetched_first_and_once(server, api):
    api.upstream["GitRepository/flux-system"] = NEW
    plan = server.plan(op("reconcile", with_source=True))
    assert [each.status for each in server.dry_run(plan)] == ["ok"]
    assert api.patched == []
    for _ in range(2):
        receipt = server.merge(plan)
        assert receipt.status == "ok"
        assert "It is ready at main@sha1:bbbbbbbbbbbb." in details(receipt)
    assert api.patched == ["GitRepository/flux-system", "Kustomization/shop"]


def test_the_sync_command_reconciles_with_the_source(server):
    action = action_for(parse_change("sync shop"), server.catalog, server.scope()[0])
    assert server.plan(action).summary == "Reconcile Kustomization/shop in flux-system, with its source"


def test_a_change_in_git_is_still_left_to_flux(server):
    plan = server.plan({"op": "scale", "app": "shop", "replicas": 3})
    assert plan.steps == []
    assert plan.checks[0].type == "flux.applied"


@pytest.mark.parametrize(("spec", "first"), [({}, ["HelmRepository/charts"]), ({"type": "oci"}, [])])
def test_a_chart_is_built_after_its_repository_is_fetched(server, api, spec, first):
    api.add(release(holds=()), *chart_sources(**spec))
    assert server.merge(server.plan(on_release("reconcile", with_source=True))).status == "ok"
    assert api.patched == [*first, "HelmChart/shop-api", "HelmRelease/api"]


def test_retries_are_reset_with_the_same_token(server, api):
    api.add(release(holds=()))
    server.merge(server.plan(on_release("reconcile", reset_retries=True)))
    annotations = api.get("HelmRelease", "api", "shop")["metadata"]["annotations"]
    assert annotations["reconcile.fluxcd.io/resetAt"] == annotations[REQUESTED_AT]
    with pytest.raises(ValidationError, match="only a HelmRelease"):
        parse_action(op("reconcile", reset_retries=True))


def test_what_cannot_be_reconciled_is_refused_with_the_cause(server, api):
    api.add(repository(suspend=True), *chart_sources(type="oci"))
    server.deployed("paused", suspend=True)
    server.deployed("leaving")["metadata"]["deletionTimestamp"] = "2030-01-01T00:00:00Z"
    for action, cause in [
        (op("reconcile", name="paused"), "is suspended, so Flux would not reconcile it. Use flux.resume"),
        (op("reconcile", with_source=True), "The source GitRepository/flux-system in flux-system is suspended"),
        (op("reconcile", name="leaving"), "is being deleted"),
        (op("reconcile", name="absent"), "There is no Kustomization/absent in flux-system"),
        (op("reconcile", kind="HelmRepository", name="charts", namespace="shop"), "Name the object that uses it"),
    ]:
        with pytest.raises(InputError, match=cause):
            server.plan(action)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"spec": {"suspend": True}}, "is suspended"),
        ({"spec": {"path": "./other"}}, "its path from ./apps/shop to ./other"),
        ({"spec": {"serviceAccountName": "admin"}}, "its serviceAccountName from none to admin"),
        ({"metadata": {"uid": "another"}}, "has been replaced"),
    ],
)
def test_an_object_that_moved_since_the_plan_is_left_alone(server, api, change, cause):
    plan = server.plan(op("reconcile", with_source=True))
    for part, fields in change.items():
        api.get("Kustomization", "shop")[part] |= fields
    receipt = server.merge(plan)
    assert (receipt.status, api.patched) == ("refused", [])
    assert cause in details(receipt)


def test_a_source_that_fails_stops_the_step(server, api):
    api.outcomes["GitRepository/flux-system"] = failing("GitOperationFailed", "no such branch")
    receipt = server.merge(server.plan(op("reconcile", with_source=True)))
    assert (receipt.status, api.patched) == ("failed", ["GitRepository/flux-system"])
    assert "no such branch" in details(receipt)


def test_a_slow_source_leaves_the_step_pending_until_it_is_applied_again(server, api, monkeypatch):
    monkeypatch.setattr(reconcile, "WAIT_SECONDS", 0)
    api.stopped.add("GitRepository")
    plan = server.plan(op("reconcile", with_source=True))
    assert server.merge(plan).status == "pending"
    assert "Kustomization/shop" not in api.patched
    api.reconcile(api.get("GitRepository", "flux-system"))
    assert server.merge(plan).status == "ok"


def test_ready_from_before_the_request_proves_nothing(server, api):
    api.stopped.add("Kustomization")
    plan = server.plan(op("reconcile"))
    assert server.verify(plan).status == "pending"
    assert server.merge(plan).status == "pending"
    live = api.get("Kustomization", "shop")
    live["metadata"]["annotations"][REQUESTED_AT] = "a later request by somebody else"
    api.reconcile(live)
    assert server.verify(plan).status == "ok"


def test_a_request_that_was_handled_while_suspended_fails(server, api):
    api.stopped.add("Kustomization")
    server.merge(plan := server.plan(op("reconcile")))
    live = api.get("Kustomization", "shop")
    live["spec"]["suspend"] = True
    api.reconcile(live)
    assert server.verify(plan).status == "failed"


@pytest.mark.parametrize(
    ("conditions", "status", "detail"),
    [
        (failing("BuildFailed", "no such file"), "failed", "BuildFailed: no such file"),
        (failing("ArtifactFailed"), "failed", "ArtifactFailed"),
        (failing("DependencyNotReady"), "pending", "DependencyNotReady"),
        ([condition(), condition(type="Reconciling")], "pending", "still reconciling"),
    ],
)
def test_the_receipt_gives_what_flux_reports(server, api, conditions, status, detail):
    api.outcomes["Kustomization/shop"] = conditions
    receipt = server.merge(server.plan(op("reconcile")))
    assert receipt.status == status
    assert detail in details(receipt)


def test_a_ready_kustomization_with_a_broken_workload_fails(server, api):
    server.deployed(holds=[API])
    spec = {"replicas": 1, "selector": {"matchLabels": {"app": "api"}}, "template": {"spec": {"containers": []}}}
    metadata, status = {"uid": "uid-api", "generation": 1}, {"observedGeneration": 1, "replicas": 1}
    api.add(manifest("Deployment", "api", "shop", metadata=metadata, spec=spec, status=status))
    receipt = server.merge(server.plan(op("reconcile")))
    assert [each.status for each in receipt.checks[-2:]] == ["ok", "failed"]
    assert "Deployment/api" in receipt.checks[-1].name


def test_the_dry_run_finds_a_missing_right(server, api):
    plan = server.plan(op("reconcile", with_source=True))
    api.forbidden.add("GitRepository")
    assert [each.status for each in server.dry_run(plan)] == ["failed"]
