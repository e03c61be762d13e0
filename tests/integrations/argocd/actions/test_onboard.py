import pytest
import yaml
from pydantic import ValidationError

from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.plans.ops import parse_action
from tests.integrations.argocd.objects import application, argo, live, project
from tests.samples import URL, deployment, dump, example, manifest

WEB = {"web/web.yaml": deployment()}
ONBOARD = {"op": "argocd.onboard", "app": "shop-web", "repository": URL, "path": "web", "namespace": "shop"}
PARENT = {"root.yaml": dump(application("root", "shop-root", "argocd", path="apps")), "apps/.gitkeep": ""}


def written(draft):
    assert not draft.plan.risk.denied, draft.plan.risk.reasons
    return {path: draft.catalog.tree.text(path) for path in draft.plan.edited_files}


def denial(draft):
    assert draft.plan.risk.denied
    return " ".join(draft.plan.risk.reasons)


def test_it_follows_the_layout_of_the_example_repository(planned):
    action = ONBOARD | {"destination": "staging", "namespace": "shop-staging"}
    draft = planned(example() | WEB, action, clusters=["hub", "staging"], argocd_projects=["shop*", "default"])
    assert written(draft).keys() == {"argocd/apps/shop-web.yaml", "argocd/shop-web-project.yaml"}
    onboard, *syncs = draft.plan.steps
    assert [each.kind for each in onboard.touches(draft.catalog, None)] == ["AppProject"]
    assert [each.app for each in syncs] == ["root", "shop-web"]


@pytest.mark.parametrize("listing", ["resources:\n- a.yaml\n", "\ufeff# Ours\r\nresources:\r\n  - a.yaml  # First"])
def test_a_kustomization_only_gains_lines(planned, listing):
    files = WEB | PARENT | {"apps/kustomization.yaml": listing, "apps/a.yaml": dump(application("a", path="a"))}
    draft = planned(files, ONBOARD)
    edited = draft.catalog.tree.content("apps/kustomization.yaml").decode()
    assert edited.startswith(listing) and edited.count("\r\n") in (0, edited.count("\n"))
    assert yaml.safe_load(edited)["resources"] == ["a.yaml", "shop-web-project.yaml", "shop-web.yaml"]


def test_several_folders_need_a_choice(planned):
    files = WEB | {f"{each}/app.yaml": dump(application(each, namespace=each)) for each in ("one", "two")}
    with pytest.raises(ChoiceNeededError, match="one; two"):
        planned(files, ONBOARD)
    assert "two/shop-web.yaml" in written(planned(files, ONBOARD | {"folder": "two"}))


def test_a_source_that_cannot_be_rendered_is_still_synced_and_checked(planned):
    draft = planned(WEB, ONBOARD | {"repository": "git@git.example.com:acme/other.git", "path": "deploy"})
    assert [each.op for each in draft.plan.steps] == ["argocd.onboard", "argocd.sync"]
    assert any(each.type == "argocd.synced" and each.with_workloads for each in draft.plan.checks)


def test_credentials_come_from_the_secret_manager_and_need_argo_cds_namespace(planned):
    action = ONBOARD | {"credentials": {"store": "vault", "key": "argocd/web"}}
    assert "namespace argocd" in denial(planned(WEB, action))
    draft = planned(WEB, action, namespaces=["shop", "argocd"])
    (external,) = (yaml.safe_load(text) for path, text in written(draft).items() if "/repo-" in path)
    assert external["spec"]["dataFrom"] == [{"extract": {"key": "argocd/web"}}]
    assert f"send what argocd/web holds to {URL}" in " ".join(draft.plan.risk.reasons)


@pytest.mark.parametrize(
    "url", ["https://a:b@example.com/x", "https://token@example.com/x", "https://example.com/*", "file:///etc", "x?k=1"]
)
def test_an_address_holds_no_credential_or_wildcard(url):
    with pytest.raises(ValidationError, match="no credential"):
        parse_action(ONBOARD | {"repository": url})


@pytest.mark.parametrize(
    ("existing", "fields", "reason"),
    [
        (application("shop-web", path="other"), {}, "Application shop-web already"),
        (project("shop-web", "shop-other"), {}, "project shop-web exists"),
        (project(), {"create_project": False}, "no project shop-web"),
        (project(), {"values": {"password": "s3cr3t-Passw0rd"}}, "secret"),
        (project(), {"folder": "../elsewhere"}, "repository"),
    ],
)
def test_refusals(api, planned, existing, fields, reason):
    api.add(existing)
    with pytest.raises(InputError, match=reason):
        planned(WEB, ONBOARD | fields)


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"namespace": "payments"}, "namespace payments"),
        ({"project": "payments"}, "project payments"),
        ({"destination": "production"}, "cluster production"),
        ({"create_namespace": True}, "kind Namespace"),
        ({"cluster_kinds": ["rbac.authorization.k8s.io/ClusterRoleBinding"]}, "kind ClusterRoleBinding"),
    ],
)
def test_onboarding_stays_in_the_binding(planned, fields, named):
    assert named in denial(planned(WEB, ONBOARD | fields))


def as_apply(body):
    return {"op": "kubernetes.apply", "manifest": body}


def as_file(body):
    return {"op": "file.write", "path": "apps/new.yaml", "content": dump(body)}


@pytest.mark.parametrize("spelled", [as_apply, as_file])
@pytest.mark.parametrize(
    ("body", "named"),
    [
        (application(path="x"), None),
        (project("shop-new", "shop-*"), None),
        (application(path="x", project="payments"), "project payments"),
        (application(path="x", namespace="kube-system"), "namespace kube-system"),
        (application(path="x", server="https://10.0.0.1"), "cluster https://10.0.0.1"),
        (application(path="x", project="shop-wide"), "shop-wide would let"),
        (application(path="x", project="shop-unknown"), "could not be read"),
        (application("theirs", path="x"), "project outside"),
        (project("shop-new", "*"), "namespace *"),
        (project("shop-new", "!shop"), "namespace !shop"),
        (project("shop-new", server="*"), "cluster *"),
        (project("shop-new", clusterResourceWhitelist=[{"group": "*", "kind": "*"}]), "kind *"),
        (argo("ApplicationSet", "set", {"template": application(project="{{.p}}", path="x")}), "project {{.p}}"),
    ],
)
def test_the_binding_holds_however_it_is_spelled(api, planned, spelled, body, named):
    api.add(project(), project("shop-wide", "*"), live(application("theirs", "payments")))
    draft = planned(WEB | PARENT, spelled(body), namespaces=["shop*", "argocd"])
    assert named in denial(draft) if named else not draft.plan.risk.denied, draft.plan.risk


def test_a_parent_is_no_way_to_change_argo_cd_itself(planned):
    settings = manifest("ConfigMap", "argocd-rbac-cm", data={"policy.default": "role:admin"})
    assert "namespace argocd" in denial(planned(PARENT, as_file(settings)))


def test_a_new_source_for_an_existing_project_is_pointed_out(api, planned):
    api.add(project())
    plan = planned(WEB, ONBOARD | {"project": "shop", "create_project": False}).plan
    assert plan.warnings == [
        f"Every app of shop may then deploy from {URL}.",
        "Deployment/api uses Namespace/shop, which does not exist. It cannot be created there.",
    ]


def test_an_edit_that_leaves_the_wiring_alone_needs_no_narrow_project(api, planned):
    api.add(project(namespace="*"))
    files = WEB | PARENT | {"apps/new.yaml": dump(application(targetRevision="v1.0.0"))}
    assert written(planned(files, as_file(application(targetRevision="v1.1.0"))))
    for other in ({"repoURL": "https://example.com/other"}, {"path": "other"}, {"chart": "other"}):
        assert "would let" in denial(planned(files, as_file(application(targetRevision="v1.0.0", **other))))


def test_a_plan_keeps_no_secret_of_the_live_application_that_it_updates(api, planned):
    secret = "s3cr3t-Passw0rd"
    values = f"secrets:\n  DSN: {secret}\nlogin: admin/{secret}\n"
    api.add(
        project(), live(application(repoURL=f"https://t0ken-{secret[::-1]}@example.com/x", helm={"values": values}))
    )
    patch = {"spec": {"source": {"repoURL": URL, "helm": {"values": "size: 1"}}}}
    update = {"op": "kubernetes.update", "kind": "Application", "name": "web", "namespace": "argocd", "patch": patch}
    plan = planned(WEB, update, namespaces=["shop", "argocd"]).plan.model_dump_json()
    assert "size: 1" in plan and secret not in plan and secret[::-1] not in plan


@pytest.mark.parametrize(("in_git", "is_live"), [(True, True), (False, True), (False, False)])
def test_a_named_project_is_joined_if_it_exists(api, planned, in_git, is_live):
    api.add(*[project()] * is_live)
    files = WEB | ({"argocd/shop.yaml": dump(project())} if in_git else {})
    draft = planned(files, ONBOARD | {"project": "shop"})
    assert ("argocd/shop-project.yaml" in written(draft)) == draft.plan.actions[0].create_project == (not is_live)


@pytest.mark.parametrize(
    ("files", "namespace", "is_production"),
    [
        (WEB, "shop-staging", False),
        (WEB | PARENT, "shop-staging", False),
        (WEB, "shop-prod", True),
        (WEB, "shop", True),
    ],
)
def test_the_environment_is_that_of_the_namespace(planned, files, namespace, is_production):
    plan = planned(files, ONBOARD | {"namespace": namespace}).plan
    assert len(plan.blast_radius.environments) == 1
    assert any("production" in each for each in plan.risk.reasons) == is_production, plan.risk.reasons
