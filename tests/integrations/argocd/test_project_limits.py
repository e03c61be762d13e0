"""A project must permit the kind and the namespace of each object of its apps."""

from tests.samples import application, dump, manifest, with_fields

PROJECT, APP, OBJECTS = "argo/project.yaml", "argo/web.yaml", "web/objects.yaml"


def project(*namespaces, **limits):
    destinations = [{"server": "*", "namespace": each} for each in namespaces]
    spec = {"sourceRepos": ["*"], "destinations": destinations, **limits}
    return dump(manifest("AppProject", "shop", "argoproj.io/v1alpha1", spec=spec))


def account(namespace):
    return with_fields(dump(manifest("ServiceAccount", "web")), metadata={"namespace": namespace})


BASE = {
    PROJECT: project("shop", "bank"),
    APP: application("web", path="web", destination={"name": "in-cluster"}),
    OBJECTS: account("bank"),
}


def said(review):
    return [(each.path, each.message) for each in review.findings if each.message.startswith("AppProject/shop does")]


def test_a_project_drops_a_namespace_that_an_object_is_in(reviewed):
    ((path, message),) = said(reviewed(BASE, {PROJECT: project("shop")}))
    assert (path, "the namespace `bank`" in message, message.endswith("will not sync web.")) == (PROJECT, True, True)
    assert said(reviewed(BASE | {PROJECT: project("shop", "bank", "spare")}, {PROJECT: BASE[PROJECT]})) == []


def test_an_object_moves_to_a_namespace_outside_the_project(reviewed):
    ((path, message),) = said(reviewed(BASE, {OBJECTS: account("vault")}))
    assert (path, "the namespace `vault`" in message) == (OBJECTS, True)
    assert said(reviewed(BASE, {OBJECTS: account("vault"), PROJECT: project("shop", "vault")})) == []


def test_a_cluster_wide_kind_must_be_listed(reviewed):
    role = {"web/role.yaml": dump(manifest("ClusterRole", "web", "rbac.authorization.k8s.io/v1"))}
    ((_, message),) = said(reviewed(BASE, role))
    assert "does not permit the kind ClusterRole" in message
    listed = project("shop", "bank", clusterResourceWhitelist=[{"group": "rbac.*", "kind": "*"}])
    assert said(reviewed({"web/role.yaml": None, PROJECT: listed}, role)) == []
