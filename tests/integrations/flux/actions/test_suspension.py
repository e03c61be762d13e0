"""`flux.suspend` and `flux.resume`."""

import pytest

from mergeops.core.errors import InputError
from tests.fakes.flux import failing
from tests.integrations.flux.objects import NEW, SPEC, details, op, repository
from tests.integrations.flux.render.repositories import DECLARATION, shop


def test_a_suspension_is_undone_by_a_resume_that_applies_the_backlog(server, api):
    plan = server.plan(op("suspend"))
    assert "No later merge arrives" in " ".join(plan.risk.reasons)
    assert [each.status for each in server.dry_run(plan)] == ["ok"]
    assert server.verify(plan).status == "failed"
    assert server.merge(plan).status == "ok"
    assert api.get("Kustomization", "shop")["spec"]["suspend"] is True

    api.add(repository(NEW))
    revert = server.plan(plan.live_actions[0].undo(), id="revert")
    assert "all that has piled up" in " ".join(revert.risk.reasons)
    assert "It is ready at main@sha1:bbbbbbbbbbbb." in details(server.merge(revert))
    assert "suspend" not in api.get("Kustomization", "shop")["spec"]
    assert revert.live_actions[0].undo().op == "flux.suspend"


def test_applying_an_old_plan_again_does_not_suspend_again(server, api):
    server.merge(plan := server.plan(op("suspend")))
    server.merge(server.plan(op("resume"), id="later"))
    server.merge(plan)
    assert len(api.patched) == 2
    assert "suspend" not in api.get("Kustomization", "shop")["spec"]


@pytest.mark.parametrize(("verb", "warning"), [("suspend", "is suspended already"), ("resume", "is not suspended")])
def test_an_op_that_changes_no_state_has_no_undo(server, verb, warning):
    server.deployed(suspend=verb == "suspend")
    plan = server.plan(op(verb))
    assert warning in " ".join(plan.warnings)
    assert plan.live_actions[0].undo() is None


def test_a_suspension_that_is_newer_than_the_plan_is_not_lifted(server, api):
    plan = server.plan(op("resume"))
    server.deployed(suspend=True)
    receipt = server.merge(plan)
    assert (receipt.status, api.patched) == ("refused", [])
    assert "has been suspended since the plan was made" in details(receipt)


def test_a_resume_whose_backlog_fails_is_not_verified(server, api):
    server.deployed(suspend=True)
    api.outcomes["Kustomization/shop"] = failing("HealthCheckFailed")
    assert server.merge(server.plan(op("resume"))).status == "failed"


@pytest.mark.parametrize(("verb", "in_git"), [("suspend", False), ("resume", True)])
def test_an_op_that_git_would_undo_is_refused(server, verb, in_git):
    server.commit(shop(**SPEC, suspend=in_git))
    server.deployed(suspend=in_git)
    with pytest.raises(InputError, match=f"Git sets `spec.suspend: {str(in_git).lower()}`.*{DECLARATION}"):
        server.plan(op(verb))


def test_a_field_that_another_repository_applies_is_refused_and_one_patched_by_hand_is_not(server):
    server.bind_to_everything()
    entry = {"manager": "kustomize-controller", "operation": "Apply", "fieldsV1": {"f:spec": {"f:suspend": {}}}}
    server.deployed("theirs", suspend=True)["metadata"]["managedFields"] = [entry]
    with pytest.raises(InputError, match=r"kustomize-controller sets `spec\.suspend`"):
        server.plan(op("resume", name="theirs"))
    entry |= {"manager": "flux", "operation": "Update"}
    assert not server.plan(op("resume", name="theirs")).risk.denied


def test_two_ops_on_one_object_are_denied(server):
    assert "It has 2 Flux ops on Kustomization/shop" in server.plan(op("suspend"), op("resume")).risk.reasons[0]
