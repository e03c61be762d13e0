"""What it deletes to remove, rename or unlink an owner, or to move an object from one owner to another."""

import pytest

from tests.apps.catalog.test_graph import FLUX_APPS
from tests.samples import (
    URL,
    application,
    chart,
    claim,
    deployment,
    dump,
    flux_kustomization,
    kustomization,
    manifest,
    with_fields,
)

PRUNES = {"spec": {"syncPolicy": {"automated": {"prune": True}}}}
CASCADES = {"metadata": {"finalizers": ["resources-finalizer.argocd.argoproj.io"]}}
DATA = {"db/c.yaml": claim(), "db/a.yaml": deployment()}
LOST, KEPT, NOTHING = ["critical"], ["low"], []


def losses(review):
    return [each.severity for each in review.findings if each.rule == "loss/removed"]


def marked(key, value):
    return with_fields(claim(), metadata={"annotations": {key: value}})


def argo(name, path="db", **fields):
    return with_fields(application(name, path=path), **fields)


def application_set(name, *apps, **spec):
    source = {"repoURL": URL, "path": "db"}
    template = {"metadata": {"name": "{{app}}"}, "spec": {"source": source, "destination": {"namespace": "shop"}}}
    fields = {"generators": [{"list": {"elements": [{"app": each} for each in apps]}}], "template": template, **spec}
    return dump(manifest("ApplicationSet", name, "argoproj.io/v1alpha1", spec=fields))


class TestRenamedOwners:
    @pytest.mark.parametrize(
        ("settings", "expected"),
        [
            ({}, LOST),
            ({"prune": False}, NOTHING),
            ({"prune": False, "deletionPolicy": "Delete"}, LOST),
            ({"deletionPolicy": "Orphan"}, NOTHING),
            ({"suspend": True}, NOTHING),
        ],
    )
    def test_a_flux_kustomization(self, reviewed, settings, expected):
        base, change = (
            {"clusters/prod/db.yaml": flux_kustomization(name, "./db", **settings)} for name in ("db", "new")
        )
        assert losses(reviewed(base | DATA, change)) == expected

    @pytest.mark.parametrize(("fields", "expected"), [(CASCADES, LOST), ({}, NOTHING)], ids=["finalizer", "none"])
    def test_an_application(self, reviewed, fields, expected):
        base = DATA | {"root.yaml": argo("root", "argo", **PRUNES), "argo/db.yaml": argo("db", **fields)}
        assert losses(reviewed(base, {"argo/db.yaml": argo("new", **fields)})) == expected

    @pytest.mark.parametrize(
        ("after", "policy", "expected"),
        [
            (("set", "new"), {}, LOST),
            (("other", "db"), {}, LOST),
            (("set", "new"), {"syncPolicy": {"preserveResourcesOnDeletion": True}}, NOTHING),
        ],
        ids=["an element", "the set", "preserved"],
    )
    def test_what_an_application_set_generates(self, reviewed, after, policy, expected):
        base = DATA | {"argo/set.yaml": application_set("set", "db", **policy)}
        assert losses(reviewed(base, {"argo/set.yaml": application_set(*after, **policy)})) == expected

    def test_a_helm_release_that_keeps_its_release_name(self, reviewed):
        def release(name):
            source = {"chart": "./charts/api", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}
            spec = {"releaseName": "db", "chart": {"spec": source}}
            return {"apps/r.yaml": dump(manifest("HelmRelease", name, "helm.toolkit.fluxcd.io/v2", spec=spec))}

        base = chart(template=claim()) | release("db") | {"clusters/prod/a.yaml": flux_kustomization("apps", "./apps")}
        assert losses(reviewed(base, release("new"))) == LOST

    def test_old_risks_do_not_come_back_as_new(self, reviewed):
        base = {
            "db/a.yaml": deployment(securityContext={"privileged": True}),
            "c/db.yaml": flux_kustomization("db", "./db"),
        }
        assert reviewed(base, {"c/db.yaml": flux_kustomization("new", "./db")}).findings == []

    def test_a_plan_that_would_lose_a_namespace_is_denied(self, cli, checkout):
        namespace = dump(manifest("Namespace", "shop"))
        checkout.commit({"db/n.yaml": namespace, "clusters/prod/db.yaml": flux_kustomization("db", "./db")})
        done = cli("plan", "set metadata.name=new in clusters/prod/db.yaml", "--repo", checkout.path, "--json")
        assert (done.code, done.json["risk"]["denied"]) == (1, True)


class TestMovedOwners:
    def test_to_another_file(self, reviewed):
        base = DATA | {"clusters/prod/db.yaml": flux_kustomization("db", "./db")}
        review = reviewed(
            base, {"clusters/prod/db.yaml": None, "clusters/prod/data.yaml": base["clusters/prod/db.yaml"]}
        )
        assert (review.findings, review.changes, review.complete) == ([], [], True)

    def test_with_the_file_of_its_root(self, reviewed):
        review = reviewed(FLUX_APPS, {"cluster/all.yaml": None, "cluster/root.yaml": FLUX_APPS["cluster/all.yaml"]})
        assert (review.findings, review.changes) == ([], [])

    @pytest.mark.parametrize(("prune", "expected"), [(True, LOST), (False, NOTHING)])
    def test_to_another_parent(self, reviewed, prune, expected):
        parents = {f"c/{each}.yaml": flux_kustomization(each, f"./{each}", prune=prune) for each in ("one", "two")}
        others = {f"{each}/a.yaml": deployment(each) for each in ("one", "two")}
        child = flux_kustomization("db", "./db")
        base = DATA | parents | others | {"one/db.yaml": child}
        assert losses(reviewed(base, {"one/db.yaml": None, "two/db.yaml": child})) == expected


class TestRemovedOwners:
    @pytest.mark.parametrize("listed", [["blog/ks.yaml"], []], ids=["one of two", "both"])
    def test_one_that_is_unlinked(self, reviewed, listed):
        base = FLUX_APPS | {"apps/kustomization.yaml": kustomization("blog/ks.yaml", "wiki/ks.yaml")}
        review = reviewed(base, {"apps/kustomization.yaml": kustomization(*listed)})
        assert {(each.rule, each.path) for each in review.findings} == {("loss/removed", "apps/kustomization.yaml")}
        removed = {each.name for each in review.changes if each.kind == "PersistentVolumeClaim"}
        assert removed == ({"wiki"} if listed else {"blog", "wiki"})

    def test_the_loss_reaches_its_grandchildren(self, reviewed):
        assert losses(reviewed(FLUX_APPS, {"cluster/all.yaml": None})) == LOST

    def test_a_parent_that_does_not_prune_leaves_it_running(self, reviewed):
        base = FLUX_APPS | {"cluster/all.yaml": flux_kustomization("all", "./apps", prune=False)}
        assert losses(reviewed(base, {"apps/kustomization.yaml": kustomization()})) == KEPT

    @pytest.mark.parametrize(
        ("mark", "expected"),
        [
            (("argocd.argoproj.io/sync-options", "Delete=false"), KEPT),
            (("helm.sh/resource-policy", "keep"), KEPT),
            (("argocd.argoproj.io/sync-options", "Prune=false"), LOST),
        ],
    )
    def test_only_some_marks_outlast_an_application(self, reviewed, mark, expected):
        base = {"db/c.yaml": marked(*mark), "argo/db.yaml": argo("db", **CASCADES)}
        assert losses(reviewed(base, {"argo/db.yaml": None})) == expected


class TestMovedObjects:
    @pytest.mark.parametrize(
        ("fields", "held", "expected"),
        [
            (PRUNES, claim(), LOST),
            ({}, claim(), NOTHING),
            (PRUNES, marked("argocd.argoproj.io/sync-options", "Prune=false"), NOTHING),
            (PRUNES, marked("kustomize.toolkit.fluxcd.io/prune", "disabled"), LOST),
            (PRUNES, marked("helm.sh/resource-policy", "keep"), LOST),
        ],
        ids=["prunes", "synced by hand", "marked", "marked for Flux", "marked for Helm"],
    )
    def test_between_applications(self, reviewed, fields, held, expected):
        base = {f"{each}/a.yaml": deployment(each) for each in "ab"} | {"a/c.yaml": held}
        base |= {"argo/a.yaml": argo("a", "a", **fields), "argo/b.yaml": argo("b", "b")}
        assert losses(reviewed(base, {"a/c.yaml": None, "b/c.yaml": held})) == expected

    def test_to_another_cluster(self, reviewed):
        base = {f"k8s/prod/{each}/db/a.yaml": deployment() for each in ("eu-1", "us-1")}
        change = {"k8s/prod/eu-1/db/c.yaml": None, "k8s/prod/us-1/db/c.yaml": claim()}
        assert losses(reviewed(base | {"k8s/prod/eu-1/db/c.yaml": claim()}, change)) == LOST


@pytest.mark.parametrize(("name", "expected"), [("prod-eu", NOTHING), ("dev", LOST)])
def test_renaming_an_environments_folder(reviewed, name, expected):
    base = {"web/overlays/prod/c.yaml": claim()}
    assert (
        losses(reviewed(base, {"web/overlays/prod/c.yaml": None, f"web/overlays/{name}/c.yaml": claim()})) == expected
    )
