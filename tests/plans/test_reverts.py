"""A revert may return to a state that a rule objects to. No other edit gets that by calling itself a revert."""

from datetime import timedelta

import pytest
import yaml

from mergeops.apps.comparison import Comparison
from mergeops.contracts.scope import Scope
from mergeops.core.clusters import Binding
from mergeops.flows.planning import reverting_actions
from mergeops.plans.build import build_plan
from mergeops.plans.derive import derive
from mergeops.plans.ops import parse_action
from mergeops.plans.plan import Intent
from mergeops.repo.commits import commit_files
from tests.fakes.kubernetes import FakeKubernetes
from tests.integrations.traefik.edge import backends, path_of, repository, route, service, writing
from tests.planning import NOW, scope_of

SCOPE = Scope({}, lambda _: None)
ROUTE = path_of(route())
RESTART = {"op": "kubernetes.restart", "kind": "Deployment", "name": "web", "namespace": "shop"}


def route_to(port):
    return route([{"name": "web", "port": port}])


def objection(port):
    return f"IngressRoute/web gives Service/web the port {port}, which it does not have."


def with_route_to(port, catalog):
    files = {ROUTE: yaml.safe_dump(route_to(port)).encode()}
    return catalog.at(catalog.tree.at(commit_files(catalog.tree.snapshot, files, "Change the port", NOW)))


@pytest.fixture
def repaired(catalog_of):
    """Its last commit took the route from the missing port 81 to 80."""
    return with_route_to(80, catalog_of(repository(route_to(81))))


@pytest.fixture
def revert(repaired):
    return {"op": "git.revert", "commit": repaired.tree.snapshot.commit, "paths": [ROUTE]}


def draft_of(catalog, *actions):
    return build_plan("p", "Do it", list(map(parse_action, actions)), catalog, SCOPE, NOW, timedelta(hours=1))


def test_a_failure_in_a_revert_is_only_a_finding(repaired, revert):
    draft = draft_of(repaired, revert)
    assert not draft.plan.risk.denied
    assert [each.message for each in draft.plan.findings] == [objection(81)]

    checked = derive(draft.plan, Comparison(repaired, repaired.at(repaired.tree.at(draft.commit))), SCOPE, NOW.date())
    assert (checked.risk.denied, checked.digest) == (False, draft.plan.digest)


def test_a_revert_beside_another_edit_is_denied(repaired, revert):
    risk = draft_of(repaired, revert, writing(service("other"))).plan.risk
    assert (risk.denied, risk.reasons) == (True, [objection(81)])


@pytest.mark.parametrize("claim", ["a revert", "a revert of an unknown commit", "no edit"])
def test_a_plan_file_that_only_claims_a_revert_is_denied(repaired, revert, claim):
    action = {"a revert": revert, "a revert of an unknown commit": revert | {"commit": "a" * 40}, "no edit": RESTART}
    intent = Intent(id="p", request="Do it", actions=[action[claim]], expires_at=NOW)

    risk = derive(intent, Comparison(repaired, with_route_to(82, repaired)), SCOPE, NOW.date()).risk

    assert risk.denied
    assert objection(82) in risk.reasons


@pytest.mark.parametrize(("plan_id", "is_denied"), [("revert-shift", False), ("revert-another", True)])
def test_only_the_recorded_undo_of_a_live_change_needs_no_approval(catalog_of, tmp_path, plan_id, is_denied):
    def in_shop(body):
        return body | {"metadata": body["metadata"] | {"namespace": "shop", "uid": "1"}}

    def plan(name, request, action, catalog):
        return build_plan(name, request, [action], catalog, scope, NOW, timedelta(hours=1))

    before, after = route(backends(canary=1)), route(backends(web=1))
    shift = {"op": "kubernetes.update", "kind": "IngressRoute", "name": "web", "namespace": "shop"}
    with FakeKubernetes() as api:
        api.add(*map(in_shop, (before, service("web"), service("canary"))))
        scope = scope_of("staging", api.cluster(tmp_path), Binding(clusters=["staging"], namespaces=["shop"]))
        first = catalog_of({"README.md": "Infrastructure"})
        merged = plan("shift", "Send it 100%", parse_action(shift | {"patch": {"spec": after["spec"]}}), first)
        api.add(in_shop(after))

        (undo,) = reverting_actions(merged.plan, merged.commit)
        risk = plan(plan_id, "Revert it", undo, first.at(first.tree.at(merged.commit))).plan.risk

    assert risk.denied == is_denied and "canary would go from 0% to 100%" in " ".join(risk.reasons)
