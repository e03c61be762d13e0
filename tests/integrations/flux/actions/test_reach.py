"""An op is held to the binding by all that its object deploys, and shows what Flux would prune."""

from dataclasses import replace

import pytest
import yaml

from mergeops.core.errors import ChoiceNeededError
from mergeops.plans.plan import Plan, plan_file
from tests.fakes.kubernetes import manifest
from tests.integrations.flux.objects import API, OLD, SPEC, details, on_release, op, release
from tests.integrations.flux.render import repositories
from tests.integrations.flux.render.repositories import OWN_SOURCE, config_map, flux_kustomization, shop
from tests.samples import chart, deployment

CHILD = "flux-system_child_kustomize.toolkit.fluxcd.io_Kustomization"
UNBOUNDED = "needs a binding to every namespace and cluster-wide kind"
NO_TARGET = {key: value for key, value in SPEC.items() if key != "targetNamespace"}


def denial(plan):
    assert plan.risk.denied
    return " ".join(plan.risk.reasons)


def removed(plan):
    return [f"{each.kind}/{each.name}" for each in plan.changes if each.change == "removed"]


@pytest.mark.parametrize("verb", ["reconcile", "suspend", "resume"])
@pytest.mark.parametrize(
    ("binding", "outside"),
    [
        ({"namespaces": ["shop"], "read_only_namespaces": ["flux-system"]}, "flux-system"),
        ({"namespaces": ["shop"]}, "flux-system"),
        ({"namespaces": ["flux-system"], "read_only_namespaces": ["shop"]}, "shop"),
    ],
)
def test_both_its_own_namespace_and_its_destination_must_be_writable(server, verb, binding, outside):
    server.binding = binding
    assert f"The namespace {outside} is outside" in denial(server.plan(op(verb)))


def test_a_source_is_written_only_within_the_binding(server):
    server.binding = {"namespaces": ["shop"], "read_only_namespaces": ["flux-system"]}
    server.deployed("own", "shop")
    action = op("reconcile", name="own", namespace="shop")
    assert not server.plan(action).risk.denied
    assert "The namespace flux-system is outside" in denial(server.plan(action | {"with_source": True}))


@pytest.mark.parametrize(
    ("held", "outside"),
    [
        ("bank_ledger_apps_Deployment", "The namespace bank"),
        ("_admins_rbac.authorization.k8s.io_ClusterRoleBinding", "The cluster-wide kind ClusterRoleBinding"),
    ],
)
def test_the_inventory_counts_and_so_does_a_childs(server, held, outside):
    server.deployed(holds=[held])
    assert outside in denial(server.plan(op("suspend")))
    server.deployed(holds=[CHILD])
    server.deployed("child", holds=[held])
    assert outside in denial(server.plan(op("suspend")))


def test_what_git_has_and_flux_has_not_applied_yet_counts(server, api):
    server.commit(shop(**NO_TARGET) | {"apps/shop/api.yaml": config_map("keys", "bank")})
    del server.deployed(suspend=True)["spec"]["targetNamespace"]
    assert "The namespace bank is outside" in denial(server.plan(op("resume")))


def test_a_reach_that_grew_after_planning_is_refused(server, api):
    plan = server.plan(op("suspend"))
    server.deployed(holds=["bank_ledger_apps_Deployment"])
    receipt = server.merge(plan)
    assert (receipt.status, api.patched) == ("refused", [])
    assert "The namespace bank is outside" in details(receipt)


@pytest.mark.parametrize("live", [{"revision": OLD}, {"path": "./elsewhere"}], ids=["other commits", "other path"])
def test_a_declaration_that_flux_does_not_follow_vouches_for_nothing(server, live):
    server.deployed(suspend=True, **live)
    assert "what has piled up for Kustomization/shop" in denial(server.plan(op("resume")))


def test_an_unknown_reach_needs_the_whole_cluster(server, api):
    server.deployed("remote", kubeConfig={"secretRef": {"name": "edge"}})
    api.add(release(holds=None))
    actions = {
        "deploys to another cluster": op("suspend", name="remote"),
        "is a source": op("suspend", kind="GitRepository", name="flux-system"),
        "no inventory was read": on_release("reconcile"),
    }
    for cause, action in actions.items():
        reasons = denial(server.plan(action))
        assert UNBOUNDED in reasons
        assert cause in reasons
    server.bind_to_everything()
    for index, action in enumerate(actions.values()):
        plan = server.plan(action, id=f"plan-{index}")
        assert "What it affects is not known" in " ".join(plan.risk.reasons)
        assert server.merge(plan).status == "ok"


def test_a_release_that_git_renders_is_bounded_and_shows_what_helm_deletes(server, api):
    server.commit(chart() | repositories.release())
    built = {"spec": {"chart": "./charts/api", "sourceRef": OWN_SOURCE}}
    api.add(release(chart=built, suspend=True, holds=[API, "shop_old__ConfigMap", "shop_kept__ConfigMap"]))
    keep = {"annotations": {"helm.sh/resource-policy": "keep"}}
    api.add(manifest("ConfigMap", "old", "shop"), manifest("ConfigMap", "kept", "shop", metadata=keep))
    plan = server.plan(on_release("resume"))
    assert not plan.risk.denied, plan.risk.reasons
    assert removed(plan) == ["ConfigMap/old"]


def test_a_plan_shows_what_would_be_pruned_and_not_what_flux_spares(server, api):
    owner = {"kustomize.toolkit.fluxcd.io/name": "other", "kustomize.toolkit.fluxcd.io/namespace": "flux-system"}
    marks = {"old": {}, "kept": {"annotations": {"kustomize.toolkit.fluxcd.io/prune": "disabled"}}}
    marks["moved"] = {"labels": owner}
    api.add(*(manifest("ConfigMap", name, "shop", metadata=metadata) for name, metadata in marks.items()))
    api.add(manifest("Deployment", "api", "shop"))
    api.forbidden.add("Secret")
    server.deployed(holds=[API, "shop_key__Secret", *(f"shop_{name}__ConfigMap" for name in (*marks, "gone"))])
    assert removed(server.plan(op("reconcile"))) == ["ConfigMap/old", "Secret/key"]
    assert removed(server.plan(op("suspend"))) == []


def test_a_pruned_child_takes_its_objects_along_and_never_a_namespace(server, api):
    server.bind_to_everything()
    api.add(manifest("Namespace", "shop"))
    server.deployed(holds=[CHILD])
    child = server.deployed("child", holds=["_shop__Namespace"])
    assert "a plan may never delete a namespace" in denial(server.plan(op("reconcile")))
    child["spec"]["deletionPolicy"] = "Orphan"
    assert removed(server.plan(op("reconcile"))) == ["Kustomization/child"]


def test_a_prune_that_the_plan_did_not_show_is_refused(server, api):
    plan = server.plan(op("reconcile"))
    api.add(manifest("PersistentVolumeClaim", "data", "shop"))
    server.deployed(holds=["shop_data__PersistentVolumeClaim"])
    receipt = server.merge(plan)
    assert (receipt.status, api.patched) == ("refused", [])
    assert "would prune PersistentVolumeClaim/data" in details(receipt)


def test_a_plan_made_without_the_cluster_is_judged_from_git_and_again_at_the_merge(server, api):
    blind = replace(server.scope()[0], _connect=lambda _: None)
    plan = server.plan(op("reconcile", with_source=True), scope=blind)
    assert plan.blast_radius.namespaces == ["flux-system", "shop"]
    assert server.merge(plan).status == "ok"
    server.deployed(kubeConfig={"secretRef": {"name": "edge"}})
    assert server.merge(server.plan(op("reconcile"), id="later", scope=blind)).status == "refused"


def test_the_cluster_or_the_environment_tells_declarations_of_one_name_apart(server):
    staging = SPEC | {"path": "./apps/staging", "targetNamespace": "bank"}
    server.commit({"clusters/staging/shop.yaml": flux_kustomization(**staging), "apps/staging/a.yaml": deployment()})
    assert server.plan(op("reconcile")).blast_radius.namespaces == ["flux-system", "shop"]
    unnamed = replace(server.scope()[0], clusters={}, binding=None, is_local=True, _connect=lambda _: None)
    with pytest.raises(ChoiceNeededError, match="Give the `environment`"):
        server.plan(op("reconcile"), scope=unnamed)
    assert "bank" in server.plan(op("reconcile", environment="staging"), scope=unnamed).blast_radius.namespaces


def test_what_planning_pinned_survives_the_plan_file(server, api):
    api.add(manifest("ConfigMap", "old", "shop"))
    server.deployed(holds=["shop_old__ConfigMap"])
    plan = server.plan(op("reconcile", with_source=True))
    stored = Plan.model_validate(yaml.safe_load(plan_file(plan)))
    assert stored.actions == plan.actions
    assert stored.checks == plan.checks
    assert server.merge(stored).status == "ok"
