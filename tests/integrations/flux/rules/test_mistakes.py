"""Misnamed fields, variables that nothing fills in, and a path that leads nowhere."""

import pytest

from tests.samples import deployment, dump, flux_kustomization, kustomization, manifest, with_fields

OWNER, ROUTE = "clusters/prod/web.yaml", "web/route.yaml"


def route(host):
    return dump(manifest("HTTPRoute", "web", "gateway.networking.k8s.io/v1", spec={"hostnames": [host]}))


BASE = {OWNER: flux_kustomization("web", "./web"), "web/app.yaml": deployment(), ROUTE: route("a.example")}


def said(review, rule):
    found = (each for each in review.findings if each.rule == rule)
    return [(each.severity, each.message) for each in found]


@pytest.mark.parametrize(
    ("spec", "hint"),
    [
        ({"dependOn": [{"name": "a"}]}, "Did you mean `dependsOn`?"),
        ({"substitute": {"a": "b"}}, "It belongs under `spec.postBuild`."),
        ({"sourceRef": {"targetNamespace": "a"}}, "It belongs under `spec`."),
    ],
)
def test_a_misnamed_field(reviewed, spec, hint):
    ((severity, message),) = said(reviewed(BASE, {OWNER: with_fields(BASE[OWNER], spec=spec)}), "invalid/unknown-field")
    assert (severity, message.endswith(hint)) == ("high", True)


def test_a_field_that_a_later_flux_may_have_is_only_listed(reviewed):
    review = reviewed(BASE, {OWNER: with_fields(BASE[OWNER], spec={"colour": "red"})})
    assert (review.findings, review.complete) == ([], False)


def test_a_variable_with_no_substitution(reviewed):
    ((severity, message),) = said(reviewed(BASE, {ROUTE: route("a.${DOMAIN}")}), "flux/undefined-variable")
    assert (severity, "has no `postBuild`" in message) == ("high", True)
    script = {"web/app.yaml": deployment(args=["sh", "-c", "echo ${HOME}"])}
    assert said(reviewed({}, script), "flux/undefined-variable") == []


def test_where_variables_work_already_only_one_that_git_lacks_is_found(reviewed):
    settings = dump(manifest("ConfigMap", "settings", data={"DOMAIN": "a.example", "ZONE": "b.example"}))
    base = BASE | {ROUTE: route("a.${DOMAIN}"), "clusters/prod/settings.yaml": settings}
    assert said(reviewed(base, {ROUTE: route("a.${ZONE}")}), "flux/undefined-variable") == []
    ((severity, message),) = said(reviewed(base, {ROUTE: route("a.${SITE}")}), "flux/undefined-variable")
    assert (severity, message.startswith("Nothing in git defines `SITE`")) == ("medium", True)


@pytest.mark.parametrize(("spec", "count"), [({}, 0), ({"postBuild": {"substitute": {"DOMAIN": "a.example"}}}, 1)])
def test_a_variable_that_works_in_another_app_with_no_substitution_is_left_alone(reviewed, spec, count):
    other = with_fields(flux_kustomization("api", "./api"), spec=spec)
    base = BASE | {"clusters/prod/api.yaml": other, "api/route.yaml": route("api.${DOMAIN}").replace("web", "api")}
    assert len(said(reviewed(base, {ROUTE: route("a.${DOMAIN}")}), "flux/undefined-variable")) == count


def test_an_owner_that_does_not_render_may_add_the_substitution(reviewed):
    base = {
        "clusters/prod/all.yaml": flux_kustomization("all", "./apps"),
        "apps/kustomization.yaml": kustomization("web.yaml"),
        "apps/web.yaml": BASE[OWNER],
        ROUTE: route("a.example"),
    }
    review = reviewed(
        base, {"apps/kustomization.yaml": kustomization("web.yaml", "gone.yaml"), ROUTE: route("${HOST}")}
    )
    assert "flux/undefined-variable" not in {each.rule for each in review.findings}
    assert said(review, "render/broken")


def test_a_kustomization_that_deploys_itself_loses_its_folder(reviewed):
    source = manifest("GitRepository", "own", "source.toolkit.fluxcd.io/v1", spec={"url": "https://git.example/a/b"})
    source["metadata"]["namespace"] = "flux-system"
    own = flux_kustomization("all", "./clusters/prod", sourceRef={"kind": "GitRepository", "name": "own"})
    base = {"clusters/prod/own.yaml": f"{dump(source)}---\n{own}", "clusters/prod/app.yaml": deployment()}
    review = reviewed(base, {"clusters/prod/own.yaml": base["clusters/prod/own.yaml"].replace("/prod", "/prd")})
    assert [severity for severity, _ in said(review, "reference/path")] == ["high"]


@pytest.mark.parametrize("path", ["./shpo", "./kubernetes/shop"])
def test_a_path_in_a_generated_artifact_that_starts_below_the_root(reviewed, path):
    def placed(kind, api_version, **spec):
        metadata = {"name": "shop", "namespace": "flux-system"}
        return dump({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec})

    packed = placed("OCIRepository", "source.toolkit.fluxcd.io/v1", url="oci://registry.example/acme/infra")
    generator = placed(
        "ArtifactGenerator",
        "source.extensions.fluxcd.io/v1beta1",
        sources=[{"alias": "all", "kind": "OCIRepository", "name": "shop"}],
        artifacts=[{"name": "shop", "copy": [{"from": "@all/shop/", "to": "@artifact/shop/"}]}],
    )
    declared = flux_kustomization("shop", "./shop", sourceRef={"kind": "ExternalArtifact", "name": "shop"})
    where = "kubernetes/clusters/prod/shop.yaml"
    base = {where: "---\n".join([packed, generator, declared]), "kubernetes/shop/app.yaml": deployment()}
    review = reviewed(base, {where: base[where].replace("./shop", path)})
    assert [each.rule for each in review.findings] == ["reference/path"]
