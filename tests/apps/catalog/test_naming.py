"""Which app and environment a target is, by the shape of the repository around it."""

import pytest

from mergeops.apps.catalog.lookup import find_target
from mergeops.core.errors import ChoiceNeededError
from mergeops.plans.commands import parse_change
from mergeops.repo.config import ConfigError, parse_config
from tests.samples import (
    URL,
    application,
    chart,
    deployment,
    dump,
    flux_kustomization,
    kustomization,
    manifest,
    sites_chart,
    with_fields,
)

CONFIG = ".github/mergeops.yaml"
QUEUE = 'variable "name" {}\nresource "aws_sqs_queue" "q" {\n  name = var.name\n}\n'


def manifests(*folders):
    return {f"{folder}/a.yaml": deployment() for folder in folders}


def overlays(base, *folders):
    files = {f"{base}/kustomization.yaml": kustomization("a.yaml"), f"{base}/a.yaml": deployment()}
    for folder in folders:
        files[f"{folder}/kustomization.yaml"] = kustomization("../" * (folder.count("/") + 1) + base)
    return files


def labels(catalog, delivery=None):
    """Each label, with a star if it counts as production."""
    targets = (each for each in catalog.targets if delivery in (None, each.delivery))
    return sorted(each.label + "*" * catalog.environments.is_production(each.environment) for each in targets)


FOLDERS = {
    "a word in an app's name": (
        manifests("clusters/prod/dev-portal", "clusters/prod/api", "clusters/dev/api"),
        ["api in dev", "api in prod*", "dev-portal in prod*"],
    ),
    "the same with no environment around": (
        manifests("k8s/dev-portal", "k8s/staging-tools", "k8s/load-test", "k8s/tools-dev"),
        ["dev-portal*", "load-test*", "staging-tools*", "tools-dev*"],
    ),
    "an app called like an environment": (
        manifests("apps/sandbox", "apps/web", "envs/prod/qa", "envs/prod/web"),
        ["qa in prod*", "sandbox*", "web in prod*", "web*"],
    ),
    "numbered clusters of an environment": (
        manifests("clusters/prod/00/web", "clusters/prod/01/web", "clusters/lab/00/web"),
        ["web in lab-00/lab*", "web in prod-00/prod*", "web in prod-01/prod*"],
    ),
    "the parts of an app": (
        manifests("vault/operator", "vault/config", "apps/operator"),
        ["operator*", "vault-config*", "vault-operator*"],
    ),
    "a region that another builds on": (
        overlays("web/overlays/prod-eu", "web/overlays/prod-us"),
        ["web in prod-eu*", "web in prod-us*"],
    ),
    "a group of apps called dev": (
        manifests("k8s/dev/forge", "k8s/media/plex", "k8s/home/lights"),
        ["forge*", "lights*", "plex*"],
    ),
    "a site that mirrors an environment": (
        manifests("live/dev/api", "live/dev/web", "live/harbour/api", "live/harbour/web"),
        ["api in dev", "api in harbour*", "web in dev", "web in harbour*"],
    ),
    "names that vary by environment": (
        manifests("k8s/api-dev", "k8s/api-prod", "k8s/dev-portal", "k8s/portal"),
        ["api in dev", "api in prod*", "dev-portal*", "portal*"],
    ),
    "regions": (
        manifests("k8s/prod-eu/api", "k8s/staging/us-east-1/api", "k8s/staging/eu-west-1/api"),
        ["api in eu-west-1/staging", "api in prod-eu*", "api in us-east-1/staging"],
    ),
    "clusters with names of their own": (
        manifests("clusters/east/api", "clusters/stg-2/api", "clusters/west/dev/api"),
        ["api in east*", "api in stg-2/stg", "api in west/dev"],
    ),
    "before and beside production": (
        manifests("envs/pre-prod/api", "envs/non_prod/api", "envs/pre-prod-eu/api"),
        ["api in non_prod", "api in pre-prod", "api in pre-prod-eu"],
    ),
    "folders that disagree": (
        manifests("clusters/prod/api/overlays/dev", "envs/staging/api/overlays/qa"),
        ["api in prod*", "api*"],
    ),
    "overlays with names of their own": (
        overlays("web/base", "web/harbour", "web/ridge", "web/dev"),
        ["web in dev", "web in harbour*", "web in ridge*"],
    ),
    "apps on a shared base": (overlays("apps/base", "apps/web", "apps/dev-portal"), ["dev-portal*", "web*"]),
    "clusters inside environments": (
        overlays("components/shop/base", "components/shop/staging/oak-stage-01", "components/shop/production/elm")
        | overlays("components/web/rings/ring-1/base", "components/web/rings/ring-1/oak-stage-01"),
        ["shop in elm/production*", "shop in oak-stage-01/staging", "web in oak-stage-01/staging"],
    ),
    "more environments of the same kind": (
        overlays("web/base", "web/production", "web/production-edge", "web/staging-edge"),
        ["web in production*", "web in production-edge*", "web in staging-edge"],
    ),
    "a second copy beside an app": (manifests("apps/tv", "apps/tv-dev"), ["tv*", "tv-dev*"]),
    "environments inside nonprod": (
        manifests("nonprod/dev/api", "nonprod/qa/api", "prod/api"),
        ["api in dev", "api in prod*", "api in qa"],
    ),
    "an app called sandbox at the top": (
        {f"{each}/a.yaml": deployment(each) for each in ("sandbox", "api", "web")},
        ["api*", "sandbox*", "web*"],
    ),
    "test where it varies": (manifests("k8s/api-test", "k8s/api-prod"), ["api in prod*", "api in test"]),
    "a shared folder that nothing includes": (manifests("k8s/common"), ["common*"]),
    "apps inside environments": (
        overlays("shop/base", "shop/staging/api", "shop/prod/api"),
        ["api in prod*", "api in staging"],
    ),
    "a file named after its object": (
        {"k8s/tools-dev.yaml": deployment("tools-dev"), "web/a-dev.yaml": deployment(), "web/a-prd.yaml": deployment()},
        ["k8s*", "web in dev", "web in prd*"],
    ),
    "values files of a chart for several apps": (
        chart() | {"charts/api/values-dev-portal.yaml": "", "charts/api/values-shop.yaml": ""},
        ["api in shop*", "api-dev-portal*"],
    ),
    "a values file inside a production folder": (
        chart() | {"envs/prod/api/values-dev.yaml": ""},
        ["api in prod*"],
    ),
    "variables in folders": (
        {"tf/stacks/queue/main.tf": QUEUE, "tf/vars/check.tf": 'variable "name" {}\n'}
        | {f"tf/vars/{each}/queue.tfvars": 'name = "a"\n' for each in ("production", "staging")},
        ["queue in production*", "queue in staging"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), FOLDERS.values(), ids=FOLDERS)
def test_targets_that_nothing_declares(catalog_of, files, expected):
    assert labels(catalog_of(files)) == expected


def of_chart(name, values=None, **details):
    helm = {"helm": {"valueFiles": values}} if values else {}
    return {f"argo/{name}.yaml": application(name, path="charts/api", **helm, **details)}


APPLICATIONS = {
    "a word in its name and namespace": (
        manifests("k/dev-portal") | {"argo/a.yaml": application("dev-portal", "dev-portal", path="k/dev-portal")},
        ["dev-portal*"],
    ),
    "a word before its folder's name": (
        manifests("k/portal") | {"argo/a.yaml": application("dev-portal", path="k/portal")},
        ["dev-portal*"],
    ),
    "a word after its chart's name": (chart() | of_chart("api-dev"), ["api in dev"]),
    "sites by their values files": (
        chart()
        | {f"charts/api/values-{each}.yaml": "" for each in ("east", "west", "common")}
        | of_chart("api-east", ["values-common.yaml", "values-east.yaml"])
        | of_chart("api-west", ["values-west.yaml", "values-common.yaml"]),
        ["api in east*", "api in west*"],
    ),
    "apps by their values files": (
        chart() | of_chart("dev-portal", ["dev-portal.yaml"]) | of_chart("shop", ["shop.yaml"]),
        ["dev-portal*", "shop*"],
    ),
    "a site's file over staging's": (
        chart()
        | {f"charts/api/values-{each}.yaml": "" for each in ("staging", "live")}
        | of_chart("api-staging", ["values-staging.yaml"])
        | of_chart("api-live", ["values-staging.yaml", "values-live.yaml"]),
        ["api in live*", "api in staging"],
    ),
    "a child of a dev cluster that goes to another": (
        manifests("k/api")
        | {"clusters/dev/root.yaml": application("root", path="clusters/dev/apps")}
        | {"clusters/dev/apps/a.yaml": application("api", destination={"name": "live"}, path="k/api")},
        ["api in live*", "root in dev"],
    ),
    "a name and a values file that disagree": (chart() | of_chart("api-prod", ["values-dev.yaml"]), ["api in prod*"]),
    "a label and a folder that disagree": (
        manifests("k/prod")
        | {"argo/a.yaml": with_fields(application("web-dev", path="k/prod"), metadata={"labels": {"env": "dev"}})},
        ["web-dev in prod*"],
    ),
    "a production cluster": (
        chart() | of_chart("api", ["values-dev.yaml"], destination={"name": "prod-1"}),
        ["api in prod-1/prod*"],
    ),
    "a cluster for all that is not production": (
        chart() | of_chart("api", ["values-qa.yaml"], destination={"name": "dev-1"}),
        ["api in dev-1/qa"],
    ),
    "an address that ends in .dev": (
        chart() | of_chart("api", destination={"server": "https://k8s.example.dev:6443"}),
        ["api in https://k8s.example.dev:6443*"],
    ),
    "one namespace of many": (
        chart() | of_chart("forge", namespace="dev") | of_chart("plex", namespace="media") | of_chart("dns"),
        ["dns*", "forge*", "plex*"],
    ),
    "a namespace for each environment": (
        chart() | of_chart("one", namespace="staging") | of_chart("two", namespace="production"),
        ["one in staging", "two in production*"],
    ),
    "sites of a chart of Applications": (
        sites_chart("base", "idfprod", "east", "dev"),
        ["api in base*", "api in dev", "api in east*", "api in idfprod*"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), APPLICATIONS.values(), ids=APPLICATIONS)
def test_applications(catalog_of, files, expected):
    assert labels(catalog_of(files), "argocd") == expected


def test_a_child_inherits_unless_it_names_its_own(catalog_of):
    files = manifests("apps/portal", "apps/web/overlays/qa") | {
        "clusters/prod-eu/all.yaml": flux_kustomization("all", "./sets"),
        "sets/a.yaml": flux_kustomization("dev-portal", "./apps/portal"),
        "sets/b.yaml": flux_kustomization("web", "./apps/web/overlays/qa"),
    }
    expected = ["all in prod-eu/prod*", "dev-portal in prod-eu/prod*", "web in prod-eu/qa"]
    assert labels(catalog_of(files), "flux") == expected


def test_base_is_a_layer_unless_the_config_lists_it(catalog_of):
    files = chart() | {f"charts/api/values-{each}.yaml": "size: 2\n" for each in ("base", "ridge")}
    assert labels(catalog_of(files)) == ["api in ridge*"]
    assert labels(catalog_of({CONFIG: "environments: {base: {}}\n"})) == ["api in base", "api in ridge*"]


class TestLayout:
    def test_it_settles_what_structure_cannot(self, catalog_of):
        files = (
            manifests("x/shop/blue/elm", "x/dev-portal/qa/oak") | chart() | {"charts/api/values-dev-portal.yaml": ""}
        )
        config = "layout:\n- x/{app}/{env}/{cluster}\n- charts/*/values-{app}.yaml\n"
        expected = ["api*", "dev-portal in oak/qa", "dev-portal*", "shop in elm/blue*"]
        assert labels(catalog_of(files | {CONFIG: config})) == expected

    def test_it_wins_over_a_label(self, catalog_of):
        declared = with_fields(application("web", path="k/web/live"), metadata={"labels": {"environment": "dev"}})
        files = manifests("k/web/live") | {"argo/a.yaml": declared, CONFIG: "layout: k/{app}/{environment}/\n"}
        assert labels(catalog_of(files), "argocd") == ["web in live*"]

    @pytest.mark.parametrize("pattern", ["apps/*", "apps/{name}", "{app}/{app}", "apps/{app"])
    def test_a_pattern_that_says_nothing_is_refused(self, pattern):
        with pytest.raises(ConfigError, match=r"mergeops.yaml:2: .*pattern"):
            parse_config(f"layout:\n- '{pattern}'\n".encode())


class TestLookup:
    def test_an_exact_name_beats_an_alias(self, catalog_of):
        config = "environments:\n  development: {aliases: [eudev, usdev]}\n"
        catalog = catalog_of(sites_chart("eudev", "usdev") | {CONFIG: config})
        assert find_target(catalog, "api", "eudev").environment == "eudev"
        with pytest.raises(ChoiceNeededError):
            find_target(catalog, "api", "dev")

    @pytest.mark.parametrize("other", ["pre-prod", "preprod", "non-prod", "pre_production"])
    def test_prod_means_only_production(self, catalog_of, other):
        with pytest.raises(ChoiceNeededError, match="api is not in prod"):
            find_target(catalog_of(manifests(f"api/overlays/{other}")), "api", "prod")

    def test_a_folder_is_meant_rather_than_the_unexpanded_set_that_deploys_it(self, catalog_of):
        template = {"metadata": {"name": "web"}, "spec": {"source": {"repoURL": URL, "path": "web/{{name}}"}}}
        spec = {"generators": [{"plugin": {}}], "template": template}
        files = {"argo/prod/set.yaml": dump(manifest("ApplicationSet", "web", "argoproj.io/v1alpha1", spec=spec))}
        assert find_target(catalog_of(files | manifests("web/prod")), "web", "prod").home == "web/prod/"

    def test_a_namespace_takes_nothing_out_of_production(self, catalog_of):
        files = manifests("k/web") | {"clusters/prod/a.yaml": flux_kustomization("web", "k/web", targetNamespace="dev")}
        with pytest.raises(ChoiceNeededError, match="web is not in dev"):
            find_target(catalog_of(files), "web", "dev")

    @pytest.mark.parametrize(
        "files",
        [
            manifests("one/web", "two/web"),
            chart() | {f"{each}/a.yaml": application("web", path="charts/api") for each in ("one", "two")},
            chart()
            | {
                f"{each}.yaml": application(
                    "web", destination={"server": f"https://{each}.example:6443"}, path="charts/api"
                )
                for each in ("one", "two")
            },
            chart() | of_chart("web-prod") | of_chart("web-production") | of_chart("web-dev"),
        ],
        ids=["folders", "declarations", "addresses", "spellings"],
    )
    def test_each_choice_can_be_pasted(self, catalog_of, files):
        catalog = catalog_of(files)
        with pytest.raises(ChoiceNeededError) as asked:
            find_target(catalog, "web", None)
        commands = [parse_change(f"restart {choice}").words for choice in asked.value.choices]
        found = {find_target(catalog, each["app"], each.get("environment")).key for each in commands}
        assert found == {each.key for each in catalog.targets if each.app == "web"}
