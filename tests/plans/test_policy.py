import pytest

from mergeops.core.errors import ChoiceNeededError, InputError
from tests.fakes.git import Symlink
from tests.samples import application, chart, claim, deployment, dump, example, kustomization, manifest

NAMESPACE = dump(manifest("Namespace", "shop"))
SHOP = {
    "argo/shop.yaml": application("shop-staging", path="shop"),
    "shop/kustomization.yaml": kustomization("ns.yaml", "api.yaml"),
    "shop/ns.yaml": NAMESPACE,
    "shop/api.yaml": deployment(),
}
SCALE = {"op": "scale", "app": "shop", "replicas": 2}


def delete(kind, name="x", namespace="jobs-staging", **more):
    return {"op": "kubernetes.delete", "kind": kind, "name": name, "namespace": namespace, **more}


def write(path, content="# New\n"):
    return {"op": "file.write", "path": path, "content": content}


def denial(draft):
    assert (draft.plan.risk.denied, draft.commit) == (True, None)
    return " ".join(draft.plan.risk.reasons)


@pytest.mark.parametrize(
    "kind",
    [
        "Namespace",
        "ns",
        "NAMESPACES",
        "namespaces.v1.",
        "pod,ns",
        "crd",
        "customresourcedefinitions.apiextensions.k8s.io",
        "no",
        "nodes",
    ],
)
def test_some_kinds_are_never_deleted_however_they_are_spelled(planned, kind):
    assert "may never delete" in denial(planned(SHOP, delete(kind, namespace=None)))


@pytest.mark.parametrize(
    "action",
    [
        delete("pod", "*"),
        delete("pod", "--all"),
        delete("pod", ""),
        delete("pod", "a,b"),
        delete("all"),
        delete("pod", namespace="*"),
    ],
)
def test_wildcard_deletes(planned, action):
    assert "wildcard" in denial(planned(SHOP, action))


@pytest.mark.parametrize(
    "action",
    [
        write("shop/kustomization.yaml", kustomization("api.yaml")),
        write("shop/ns.yaml", NAMESPACE.replace("shop", "store")),
        {"op": "file.delete", "path": "argo/shop.yaml"},
        {"op": "value.set", "path": "argo/shop.yaml", "key": "spec.source.path", "value": "elsewhere"},
        write("shop/kustomization.yaml", kustomization("ns.yaml", patches=[{"patch": NAMESPACE + "$patch: delete\n"}])),
    ],
    ids=["dropped", "renamed", "application deleted", "application repointed", "patched away"],
)
def test_a_file_edit_whose_render_removes_a_namespace_is_the_same_act(planned, action):
    assert "never delete a namespace" in denial(planned(SHOP, action))


def test_moving_a_namespace_to_another_file_is_not(planned):
    moved = write("shop/api.yaml", f"{deployment()}---\n{NAMESPACE}")
    assert planned(SHOP, moved, write("shop/kustomization.yaml", kustomization("api.yaml"))).commit


@pytest.mark.parametrize(
    "path",
    [
        ".github/mergeops.yaml",
        "./shop/../.github/MergeOps.yml",
        "playbooks/security-review.md",
        ".mergeops/plans/other.yaml",
        "docs/CODEOWNERS",
        ".github/workflows/ci.yaml",
        "innocent/workflows/ci.yaml",
        "team/owners.txt",
    ],
)
def test_files_that_no_plan_may_edit(planned, path):
    links = {
        ".github/x": "",
        "innocent": Symlink(".github"),
        "team/owners.txt": "",
        "CODEOWNERS": Symlink("team/owners.txt"),
        "team/same.txt": Symlink("owners.txt"),
    }
    assert "may never edit" in denial(planned(SHOP | links, write(path)))


def test_force_delete_needs_those_words(planned):
    assert "force delete" in denial(planned(SHOP, delete("pod", force=True), request="delete the pod, forcefully"))
    assert planned({}, delete("pod", force=True), request="Force-delete the pod x").plan.risk.level == "high"


@pytest.mark.parametrize(
    ("action", "bounds", "named"),
    [
        (SCALE, {"namespaces": ["other-*"]}, "namespace shop"),
        (delete("Job"), {"namespaces": ["shop"]}, "namespace jobs-staging"),
        (delete("Job", cluster="elsewhere"), {}, "cluster elsewhere"),
        (delete("Job"), {"clusters": ()}, "any cluster"),
        (delete("clusterrole", namespace=None), {"cluster_kinds": []}, "kind ClusterRole"),
        ({"op": "argocd.sync", "app": "shop"}, {"argocd_projects": ["other"]}, "project shop"),
        (SCALE, {"argocd_projects": ["other"]}, "project shop"),
    ],
)
def test_leaving_the_bound_scope(planned, action, bounds, named):
    assert named in denial(planned(SHOP, action, **bounds))


def test_an_edit_that_breaks_rendering(planned):
    assert "no longer renders" in denial(planned(chart(), write("charts/api/templates/app.yaml", "{{ fail }}")))


@pytest.mark.parametrize(
    ("files", "action", "level", "reason"),
    [
        (
            example(),
            {"op": "scale", "app": "catalog", "environment": "staging", "replicas": 2},
            "medium",
            "difference from what is live is unknown",
        ),
        (example(), {"op": "scale", "app": "catalog", "environment": "staging", "replicas": 0}, "medium", "no pods"),
        (
            example(),
            {"op": "scale", "app": "catalog", "environment": "live", "replicas": 5},
            "high",
            "changes production",
        ),
        ({"api/a.yaml": deployment()}, SCALE | {"app": "api"}, "high", "cannot be classified"),
        (SHOP, delete("Job"), "medium", "deletes Job/x"),
        (SHOP, delete("Job", namespace="kube-system"), "high", "kube-system"),
        (SHOP, delete("pvc"), "high", "deletes PersistentVolumeClaim/x"),
        (
            {"dev/a.yaml": deployment(), "dev/c.yaml": claim()},
            {"op": "file.delete", "path": "dev/c.yaml"},
            "high",
            "deletes",
        ),
        (SHOP, write("shop/api.yaml", deployment(securityContext={"privileged": True})), "high", "privileged"),
        (
            SHOP,
            {"op": "kubernetes.apply", "namespace": "dev", "manifest": deployment("x", pod={"hostPID": True})},
            "high",
            "process namespace",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_risk(planned, files, action, level, reason):
    risk = planned(files, action).plan.risk
    assert (risk.level, risk.denied) == (level, False)
    assert reason in " ".join(risk.reasons)


def test_it_never_guesses_between_clusters(planned):
    for action in (SCALE, delete("Job")):
        with pytest.raises(ChoiceNeededError) as asked:
            planned(SHOP, action, clusters=("eu", "us"))
        assert asked.value.choices == ["eu", "us"]
    config = {".github/mergeops.yaml": "environments: {staging: {cluster: us}}"}
    assert {each.cluster for each in planned(config, SCALE, clusters=("eu", "us")).plan.checks} == {"us"}
    assert "cluster us" in denial(planned({}, SCALE, clusters=("eu",)))


def test_a_chart_that_the_teams_own_ci_deploys_is_only_verified(planned):
    plan = planned(chart() | {"charts/api/values-dev.yaml": "size: 1\n"}, SCALE | {"app": "api"}).plan
    assert (plan.steps, [each.type for each in plan.checks]) == ([], ["fields", "ready"])


@pytest.mark.parametrize(
    "action",
    [
        {"op": "value.set", "path": "shop/api.yaml", "key": "db.password", "value": "hunter2"},
        write("shop/s.yaml", dump(manifest("Secret", "s", stringData={"url": "x"}))),
        write("notes.txt", "token: [redacted]"),
    ],
)
def test_a_plan_never_holds_a_secret(planned, action):
    with pytest.raises(InputError, match="never holds a secret"):
        planned(SHOP, action)


def test_a_request_that_forbids_a_force_delete_does_not_allow_one(planned):
    assert "force delete" in denial(planned(SHOP, delete("pod", force=True), request="remove x, don't force delete it"))


def test_delivery_by_kubectl_stays_in_scope_with_what_the_plan_does_not_change(planned):
    files = {
        ".github/mergeops.yaml": "apps: [{name: api, environment: dev, delivery: kubectl, namespace: shop}]",
        "api/dev/api.yaml": deployment(),
        "api/dev/role.yaml": dump(manifest("ClusterRole", "everything")),
    }
    assert "kind ClusterRole" in denial(planned(files, SCALE | {"app": "api"}, cluster_kinds=[]))


def test_a_change_in_staging_does_not_lower_the_risk_of_an_unrendered_one_in_production(planned):
    files = SHOP | {"prod/values.yaml": "replicaCount: 1\n"}
    unrendered = {"op": "value.set", "path": "prod/values.yaml", "key": "replicaCount", "value": "0"}
    assert planned(files, SCALE, unrendered).plan.risk.level == "high"


@pytest.mark.parametrize(
    ("content", "key"),
    [
        (dump(manifest("Secret", "s", stringData={"url": "x"})), "stringData.url"),
        (dump(manifest("Secret", "s", data={"a": "eA=="})), "data.new"),
        ("env:\n- name: DB_PASSWORD\n  value: old\n", "env[0].value"),
    ],
)
def test_a_value_is_a_secret_by_where_it_lands(planned, content, key):
    with pytest.raises(InputError, match="never holds a secret"):
        planned({"dev/s.yaml": content}, {"op": "value.set", "path": "dev/s.yaml", "key": key, "value": "hunter22"})


def test_a_value_beside_a_secret_is_none(planned):
    files = {"dev/s.yaml": "db: {password: hunter22, port: 1}\n"}
    assert planned(files, {"op": "value.set", "path": "dev/s.yaml", "key": "db.port", "value": "5432"}).commit


def test_an_object_that_leaves_git_is_not_promised_to_go(planned):
    plan = planned(SHOP, write("shop/kustomization.yaml", kustomization("ns.yaml"))).plan
    assert "neither prunes" in " ".join(plan.warnings)
