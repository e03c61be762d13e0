import pytest

from mergeops.apps.catalog.lookup import find_target
from mergeops.core.errors import ChoiceNeededError
from mergeops.core.resources import dig
from tests.fakes.git import Symlink
from tests.samples import URL, application, chart, deployment, dump, example, kustomization, manifest


def replicas(catalog):
    """Each target's label and delivery, with the replicas of its Deployment."""
    return {
        (target.label, target.delivery): dig(each.body, "spec", "replicas")
        for target in catalog.targets
        for each in catalog.rendered(target).resources
        if each.kind == "Deployment"
    }


def application_set(generators, name, path, **spec):
    template = {"metadata": {"name": name}, "spec": {"source": {"repoURL": URL, "path": path}}}
    fields = {"generators": generators, "template": template, **spec}
    return dump(manifest("ApplicationSet", "set", "argoproj.io/v1alpha1", spec=fields))


def flux(name, path, **spec):
    fields = {"path": path, "sourceRef": {"kind": "GitRepository", "name": "flux-system"}, **spec}
    return dump(manifest("Kustomization", name, "kustomize.toolkit.fluxcd.io/v1", spec=fields))


def test_the_example(catalog_of):
    catalog = catalog_of(example())
    assert {each.label for each in catalog.targets} >= {
        f"{app} in {environment}"
        for app in ("checkout", "catalog", "cart-store", "terraform")
        for environment in ("staging", "production")
    }
    assert not any(catalog.rendered(each).error for each in catalog.targets)
    inputs = catalog.inputs(find_target(catalog, "checkout", "stg"))
    assert "charts/checkout/values-staging.yaml" in inputs
    assert "charts/checkout/values-production.yaml" not in inputs


def test_argo_cd_layers_files_inline_values_and_parameters(catalog_of):
    values = {"valueFiles": ["$values/envs/prod/api"]}
    files = {
        "envs/prod/api": "size: 2\n",
        "a.yaml": application(
            "a", sources=[{"repoURL": URL, "path": "charts/api", "helm": values}, {"repoURL": URL, "ref": "values"}]
        ),
        "b.yaml": application("b", path="charts/api", helm={**values, "values": "size: 3"}),
        "c.yaml": application(
            "c", path="charts/api", helm={"valuesObject": {"size": 3}, "parameters": [{"name": "size", "value": "4"}]}
        ),
    }
    assert replicas(catalog_of(chart() | files)) == {
        ("a in prod", "argocd"): 2,
        ("b in prod", "argocd"): 3,
        ("c", "argocd"): 4,
    }


def test_a_chart_that_generates_applications(catalog_of):
    template = "{{ range $env, $size := .Values.envs }}\n---\n" + application(
        "api-ENV", path="charts/api", helm={"valuesObject": {"size": "SIZE"}}
    ).replace("ENV", "{{ $env }}").replace("SIZE", "{{ $size }}")
    root = chart("root", template + "{{ end }}") | {"root/values.yaml": "envs: {staging: 2, prod: 5}\n"}
    catalog = catalog_of(chart() | root)
    assert replicas(catalog) == {("api in staging", "argocd"): 2, ("api in prod", "argocd"): 5}
    assert "root/values.yaml" in find_target(catalog, "api", "production").defined_by


def test_an_application_that_an_overlay_patches(catalog_of):
    patch = {"target": {"kind": "Application"}, "patch": "- {op: replace, path: /spec/source/path, value: web/prod}"}
    files = {
        "argo/base/app.yaml": application("web", path="web/unused"),
        "argo/base/kustomization.yaml": kustomization("app.yaml"),
        "argo/overlays/prod/kustomization.yaml": kustomization("../../base", patches=[patch]),
        "web/prod/web.yaml": deployment(replicas=7),
    }
    assert replicas(catalog_of(files)) == {("web in prod", "argocd"): 7}


@pytest.mark.parametrize(
    "declared",
    [
        application_set(
            [{"git": {"directories": [{"path": "apps/*/*"}, {"path": "apps/old/*", "exclude": True}]}}],
            "{{path[1]}}-{{path.basename}}",
            "{{path}}",
        ),
        application_set(
            [{"git": {"files": [{"path": "apps/**/config.json"}]}}],
            "{{ index .path.segments 1 }}-{{ .env | lower }}",
            "{{.path.path}}",
            goTemplate=True,
        ),
        application_set(
            [
                {
                    "matrix": {
                        "generators": [
                            {"list": {"elements": [{"env": "dev"}]}},
                            {"git": {"directories": [{"path": "apps/api/{{env}}"}]}},
                        ]
                    }
                }
            ],
            "api-{{env}}",
            "{{path}}",
        ),
    ],
    ids=["directories", "files", "matrix"],
)
def test_application_sets(catalog_of, declared):
    files = {
        "apps/api/dev/a.yaml": deployment(),
        "apps/api/dev/config.json": '{"env": "DEV"}',
        "apps/old/dev/x.txt": "",
    }
    assert replicas(catalog_of(files | {"set.yaml": declared})) == {("api in dev", "argocd"): 1}


@pytest.mark.parametrize(
    "selector",
    [
        {"matchLabels": {"enabled": "true"}},
        {"matchLabels": {"enabled": True}},
        {"matchExpressions": [{"key": "name", "operator": "NotIn", "values": ["b"]}]},
    ],
)
def test_a_generators_selector(catalog_of, selector):
    elements = [{"name": "a", "enabled": True}, {"name": "b", "enabled": False}]
    declared = application_set(
        [{"list": {"elements": elements}, "selector": selector}], "{{.name}}", "k", goTemplate=True
    )
    catalog = catalog_of({"set.yaml": declared, "k/a.yaml": deployment()})
    assert replicas(catalog) == {("a", "argocd"): 1}


def test_a_selector_of_the_wrong_shape_is_reported(catalog_of):
    generator = {"list": {"elements": [{"name": "a"}]}, "selector": {"matchExpressions": ["name=a"]}}
    catalog = catalog_of({"set.yaml": application_set([generator], "{{name}}", "k")})
    assert "selector" in catalog.rendered(find_target(catalog, "set", None)).gaps[0].reason


def test_a_generator_that_needs_a_plugin_is_reported(catalog_of):
    catalog = catalog_of({"set.yaml": application_set([{"plugin": {}}], "{{name}}", "apps")})
    assert "plugin generator" in catalog.rendered(find_target(catalog, "set", None)).gaps[0].reason


def test_layouts_with_no_controller(catalog_of):
    component = {
        "apiVersion": "kustomize.config.k8s.io/v1alpha1",
        "kind": "Component",
        "replicas": [{"name": "api", "count": 6}],
    }
    files = {
        "charts/api/values-prod-eu.yaml": "size: 2\n",
        "envs/staging/api.yaml": "size: 3\n",
        "web/base/kustomization.yaml": kustomization("a.yaml"),
        "web/base/a.yaml": deployment(),
        "web/ha/kustomization.yaml": dump(component),
        "web/overlays/blue/kustomization.yml": kustomization("../../base", components=["../../ha"]),
        "k8s/prod/jobs/ü x.json": "\ufeff"
        + '{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"j"},"spec":{"replicas":8}}',
    }
    assert replicas(catalog_of(chart() | files)) == {
        ("api in prod-eu", "external"): 2,
        ("api in staging", "external"): 3,
        ("web in blue", "external"): 6,
        ("jobs in prod", "external"): 8,
    }


def test_flux_with_substitutions_and_a_release_of_a_local_chart(catalog_of):
    spec = {
        "chart": {"spec": {"chart": "./charts/api", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}},
        "valuesFrom": [{"kind": "ConfigMap", "name": "values"}],
    }
    files = {
        "clusters/prod/apps.yaml": flux(
            "apps", "./apps", postBuild={"substituteFrom": [{"kind": "ConfigMap", "name": "vars"}]}
        ),
        "clusters/prod/vars.yaml": dump(manifest("ConfigMap", "vars", data={"SIZE": "9"})),
        "apps/release.yaml": dump(manifest("HelmRelease", "api", "helm.toolkit.fluxcd.io/v2", spec=spec)),
        "apps/more/values.yaml": dump(manifest("ConfigMap", "values", data={"values.yaml": "size: ${SIZE}\n"})),
    }
    catalog = catalog_of(chart() | files)
    assert replicas(catalog) == {("apps in prod", "flux"): 9}
    assert "charts/api/templates/app.yaml" in catalog.inputs(find_target(catalog, "apps", None))


def test_the_config_adds_and_corrects(catalog_of):
    config = (
        "apps:\n- {name: api, environment: prod, delivery: helm}\n- {name: odd, path: charts/api, values: [odd.txt]}\n"
    )
    files = {".github/mergeops.yaml": config, "charts/api/values-prod.yaml": "size: 2", "odd.txt": "size: 3"}
    assert replicas(catalog_of(chart() | files)) == {("api in prod", "helm"): 2, ("odd", "external"): 3}


def test_symlinks_inside_the_repository_are_followed(catalog_of):
    files = {
        "charts/api/values-dev.yaml": Symlink("../../shared/big"),
        "shared/big": "size: 4\n",
        "app.yaml": application("api", path="charts/api", helm={"valueFiles": ["values-dev.yaml"]}),
        "common/kustomization.yaml": kustomization("a.yaml"),
        "common/a.yaml": deployment(replicas=2),
        "web/base": Symlink("../common"),
        "web/kustomization.yaml": kustomization("base"),
    }
    assert replicas(catalog_of(chart() | files)) == {("api in dev", "argocd"): 4, ("web", "external"): 2}


def test_a_name_in_several_clusters_is_a_question(catalog_of):
    apps = {f"{c}.yaml": application("api-prod", destination={"name": c}, path="charts/api") for c in ("eu", "us")}
    catalog = catalog_of(chart() | apps)
    with pytest.raises(ChoiceNeededError) as asked:
        find_target(catalog, "api", "production")
    assert asked.value.choices == ["api in eu/prod", "api in us/prod"]
    assert find_target(catalog, "api", "us/prod").cluster == "us"
