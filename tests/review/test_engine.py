"""One engine judges pull requests and plans, and its rules see the whole environment."""

import pytest
import yaml

from mergeops.apps.catalog import renderings
from tests.samples import deployment, dump, manifest

RBAC = "rbac.authorization.k8s.io"
ROUTE = "apps/web/production/route.yaml"


def in_shop(body):
    return dump(body | {"metadata": body["metadata"] | {"namespace": "shop"}})


def service(port=80):
    return in_shop(manifest("Service", "web", spec={"selector": {"app": "web"}, "ports": [{"port": port}]}))


def route(port=80, name="web"):
    rule = {"kind": "Rule", "match": "Host(`shop.example.com`)", "services": [{"name": name, "port": port}]}
    return in_shop(manifest("IngressRoute", "web", "traefik.io/v1alpha1", spec={"routes": [rule]}))


def role(*verbs):
    rules = [{"apiGroups": ["*"], "resources": ["*"], "verbs": list(verbs)}]
    return dump(manifest("ClusterRole", "ops-all", f"{RBAC}/v1", rules=rules))


BINDING = dump(
    manifest(
        "ClusterRoleBinding",
        "worker",
        f"{RBAC}/v1",
        roleRef={"apiGroup": RBAC, "kind": "ClusterRole", "name": "ops-all"},
        subjects=[{"kind": "ServiceAccount", "name": "worker", "namespace": "shop"}],
    )
)
ACCOUNT = in_shop(manifest("ServiceAccount", "worker"))


def found(review):
    return [(each.severity, each.rule, each.path) for each in review.findings]


@pytest.mark.parametrize("folder", ["apps/worker", "platform/rbac"])
def test_a_binding_to_an_all_powerful_role_is_found_wherever_the_role_is(reviewed, folder):
    base = {f"{folder}/role.yaml": role("*"), "apps/worker/account.yaml": ACCOUNT}
    review = reviewed(base, {"apps/worker/binding.yaml": BINDING})
    assert found(review) == [("critical", "access/cluster-admin", "apps/worker/binding.yaml")]


def test_a_role_of_the_same_name_in_another_environment_does_not_count(reviewed):
    base = {
        "platform/staging/role.yaml": role("*"),
        "platform/production/role.yaml": role("get"),
        "worker/staging/account.yaml": ACCOUNT,
        "worker/production/account.yaml": ACCOUNT,
    }
    review = reviewed(base, {"worker/staging/binding.yaml": BINDING, "worker/production/binding.yaml": BINDING})
    assert found(review) == [("critical", "access/cluster-admin", "worker/staging/binding.yaml")]


@pytest.mark.parametrize("folder", ["apps/web/production", "apps/backend/production"])
def test_a_route_to_a_missing_port_gets_the_same_objection_as_a_plan_and_as_a_pull_request(planned, reviewed, folder):
    base = {f"{folder}/service.yaml": service(), ROUTE: route()}
    objection = "IngressRoute/web gives Service/web the port 81, which it does not have."

    draft = planned(base, {"op": "value.set", "path": ROUTE, "key": "spec.routes[0].services[0].port", "value": "81"})
    (finding,) = reviewed({"README.md": "Infrastructure"}, {ROUTE: route(81)}).findings

    assert (draft.plan.risk.denied, draft.plan.risk.reasons) == (True, [objection])
    assert (finding.severity, finding.rule, finding.message) == ("high", "traefik/backend", objection)
    assert route(81).split("\n")[finding.line - 1].strip() == "port: 81"


@pytest.mark.parametrize("change", [service(8080), None], ids=["port changed", "removed"])
def test_a_change_that_breaks_another_targets_route_is_found_on_the_changed_file(reviewed, change):
    backend = "apps/backend/production/service.yaml"
    base = {backend: service(), "apps/backend/production/account.yaml": ACCOUNT, ROUTE: route()}
    review = reviewed(base, {backend: change})
    (finding,) = review.findings
    assert (finding.severity, finding.path) == ("high", backend)
    assert any("IngressRoute/web" in each for each in (finding.message, *finding.also))


def test_what_was_broken_before_is_not_reported(reviewed):
    base = {"apps/web/production/service.yaml": service(), ROUTE: route(81)}
    labelled = yaml.safe_load(route(81))
    labelled["metadata"]["labels"] = {"team": "shop"}
    assert reviewed(base, {ROUTE: dump(labelled)}).findings == []


def test_a_waiver_lifts_a_failure_in_a_plan_as_in_a_review(planned):
    waivers = dump({"review": {"waivers": [{"rule": "traefik/backend", "reason": "An operator adds the port."}]}})
    base = {"apps/web/production/service.yaml": service(), ROUTE: route(), ".github/mergeops.yaml": waivers}
    draft = planned(base, {"op": "value.set", "path": ROUTE, "key": "spec.routes[0].services[0].port", "value": "81"})
    assert not draft.plan.risk.denied


def test_only_the_targets_that_a_rule_looks_at_are_rendered(reviewed, monkeypatch):
    rendered, render = [], renderings.render

    def noting(layout, target, *rest, **options):
        rendered.append(target.app)
        return render(layout, target, *rest, **options)

    monkeypatch.setattr(renderings, "render", noting)
    others = {f"apps/other-{n}/app.yaml": deployment(f"other-{n}") for n in range(5)}
    base = {**others, "apps/rbac/role.yaml": role("*"), "apps/worker/account.yaml": ACCOUNT}

    review = reviewed(base, {"apps/worker/binding.yaml": BINDING})

    assert [each.rule for each in review.findings] == ["access/cluster-admin"]
    assert set(rendered) == {"worker", "rbac"}
