"""Who deploys what: chains of owners, roots, collisions and orphans."""

from unittest.mock import Mock

import pytest

from mergeops.apps.catalog.lookup import find_target
from mergeops.apps.render.renderer import render
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.repo.commands import git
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
    sites_chart,
)

FLUX_APPS = {
    "cluster/all.yaml": flux_kustomization("all", "./apps"),
    "apps/kustomization.yaml": kustomization("blog/ks.yaml"),
    **{f"apps/{app}/ks.yaml": flux_kustomization(app, f"./apps/{app}/app") for app in ("blog", "wiki")},
    **{f"apps/{app}/app/c.yaml": claim(app) for app in ("blog", "wiki")},
}


def declared(catalog):
    return sorted(each.label for each in catalog.targets if each.controller)


@pytest.mark.parametrize("site", ["east", "production", "staging", "west"])
def test_a_change_shows_in_its_own_site_alone(reviewed, site):
    review = reviewed(
        sites_chart("east", "production", "staging", "west"), {f"charts/api/values-{site}.yaml": "debug: true\n"}
    )
    assert [(each.rule, each.targets) for each in review.findings] == [("pods/host-namespace", [f"api in {site}"])]
    assert review.complete


def test_a_template_that_shows_in_one_site_is_reviewed_in_all(reviewed):
    template = chart()["charts/api/templates/app.yaml"].replace(
        ".Values.debug", 'eq (.Values.site | default "") "east"'
    )
    base = sites_chart("east", "west") | {"charts/api/values-east.yaml": "site: east\n"}
    review = reviewed(base, {"charts/api/templates/app.yaml": template})
    assert ([each.targets for each in review.findings], review.complete) == ([["api in east"]], True)


def test_a_targets_key_is_its_chain_of_owners(catalog_of):
    target = find_target(catalog_of(FLUX_APPS), "blog", None)
    assert target.key == ("cluster/all.yaml", "Kustomization/flux-system/all", "Kustomization/flux-system/blog")


def test_two_owners_of_one_name_are_an_error_and_both_are_judged(reviewed):
    base = chart() | chart("root", application("api", path="charts/api"))
    twin = application("api", path="charts/api", helm={"valuesObject": {"debug": True}})
    review = reviewed(base, {"root/templates/twin.yaml": twin})
    messages = [message for each in review.findings for message in (each.message, *each.also)]
    assert any("Application/api is declared 2 times" in each for each in messages)
    assert any("network" in each for each in messages)
    assert not review.complete


@pytest.mark.parametrize(
    "files",
    [
        {"argo/root.yaml": application("root", path="argo"), "argo/web.yaml": application("web", path="k")},
        {"argo/all.yaml": application("web", path="k") + "---\n" + application("root", path="argo")},
        chart("argo", application("root", path="argo") + "---\n" + application("web", path="k")),
    ],
    ids=["files", "one file", "a chart"],
)
def test_a_root_that_deploys_itself_is_there_once(catalog_of, files):
    catalog = catalog_of(files | {"k/a.yaml": deployment()})
    assert sorted(each.label for each in catalog.targets) == ["root", "web"]
    assert [each.app for each in catalog.owners_of(find_target(catalog, "web", None))] == ["root"]


def test_a_root_that_patches_itself_counts_as_patched(catalog_of):
    patch = {"target": {"name": "root"}, "patch": "- {op: add, path: /spec/prune, value: false}"}
    files = {
        "c/root.yaml": flux_kustomization("root", "./c"),
        "c/kustomization.yaml": kustomization("root.yaml", patches=[patch]),
    }
    assert [each.controller.pruning for each in catalog_of(files).targets] == ["never"]


def test_owners_that_all_deploy_one_another_are_there_once_each(catalog_of):
    files = {f"argo/{n}.yaml": application(f"app{n}", path="argo") for n in range(8)}
    assert declared(catalog_of(files)) == [f"app{n}" for n in range(8)]


def test_applications_that_lie_in_their_charts_folder_are_all_roots(catalog_of):
    files = chart(template="{{ .Files.Get .Values.tag }}") | {
        f"charts/api/argo/{each}.yaml": application(f"api-{each}", path="charts/api") for each in ("dev", "prod")
    }
    assert declared(catalog_of(files)) == ["api in dev", "api in prod"]


def test_an_application_that_a_chart_takes_from_its_values(catalog_of):
    inline = "".join(f"  {line}\n" for line in application("web", path="k").splitlines())
    files = chart("root", "{{ toYaml .Values.extra }}") | {"root/values.yaml": f"extra:\n{inline}"}
    assert declared(catalog_of(files | {"k/a.yaml": deployment()})) == ["web"]


class TestOrphans:
    def test_an_unlisted_owner_and_its_folder_are_no_app(self, catalog_of):
        catalog = catalog_of(FLUX_APPS)
        assert declared(catalog) == ["all", "blog"]
        with pytest.raises(ChoiceNeededError, match="no app called wiki"):
            find_target(catalog, "wiki", None)

    def test_a_change_to_one_is_listed(self, reviewed):
        review = reviewed(FLUX_APPS, {"apps/wiki/app/a.yaml": deployment()})
        assert ([each.reason[:18] for each in review.not_reviewed], review.changes) == (["Nothing deploys it"], [])

    @pytest.mark.parametrize(("comment", "complete"), [("", False), ("# - wiki/ks.yaml\n", True)])
    def test_only_one_that_is_left_out_on_purpose_leaves_a_review_complete(self, reviewed, comment, complete):
        base = FLUX_APPS | {"apps/kustomization.yaml": kustomization("blog/ks.yaml") + comment}
        assert reviewed(base, {"apps/wiki/app/a.yaml": deployment()}).complete is complete

    def test_an_unlisted_kustomization(self, catalog_of):
        files = {"cluster/all.yaml": flux_kustomization("all", "./apps"), "apps/kustomization.yaml": kustomization("a")}
        for app in "ab":
            files |= {f"apps/{app}/kustomization.yaml": kustomization("c.yaml"), f"apps/{app}/c.yaml": claim(app)}
        assert list(catalog_of(files).orphans.homes) == ["apps/b/kustomization.yaml"]

    def test_an_app_that_is_switched_off_in_one_site(self, catalog_of):
        files = sites_chart("east", "west")
        files["root/templates/app.yaml"] = (
            '{{ if eq .Values.site "east" }}\n' + files["root/templates/app.yaml"] + "{{ end }}"
        )
        catalog = catalog_of(files)
        assert [each.label for each in catalog.targets if each.app == "api"] == ["api in east"]
        assert list(catalog.orphans.homes) == ["charts/api/values-west.yaml"]

    def test_a_folder_whose_application_is_gone_is_no_app_but_is_still_reviewed(self, catalog_of, reviewed):
        files = {f"apps/{each}/d.yaml": deployment(each) for each in ("api", "old")}
        files |= {"root.yaml": application("root", path="argo"), "argo/api.yaml": application("api", path="apps/api")}
        with pytest.raises(InputError, match="old is no app"):
            find_target(catalog_of(files), "old", None)
        assert reviewed({}, {"apps/old/d.yaml": deployment("old", pod={"hostPID": True})}).findings
        vouched = catalog_of({".github/mergeops.yaml": "apps: [{name: old}]\n"})
        assert find_target(vouched, "old", None).home == "apps/old/"

    def test_the_root_of_another_cluster_is_none(self, catalog_of):
        files = {f"clusters/{each}/apps.yaml": flux_kustomization("apps", "./apps") for each in ("dev", "prod")}
        files |= {"clusters/prod/sync.yaml": flux_kustomization("sync", "./clusters/prod"), "apps/c.yaml": claim()}
        assert declared(catalog_of(files)) == ["apps in dev", "apps in prod", "sync in prod"]


def test_a_patch_of_an_owner_is_no_owner(catalog_of):
    defaults = manifest("Kustomization", "any", "kustomize.toolkit.fluxcd.io/v1", spec={"prune": True})
    patches = [{"path": "../../defaults.yaml", "target": {"kind": "Kustomization"}}]
    files = {"defaults.yaml": dump(defaults), "web.yaml": flux_kustomization("web", "./web"), "web/c.yaml": claim()}
    for site in ("dev", "prod"):
        files[f"clusters/{site}/kustomization.yaml"] = kustomization("../../web.yaml", patches=patches)
    assert declared(catalog_of(files)) == ["web in dev", "web in prod"]


def test_an_application_whose_site_comes_from_elsewhere_is_listed_only_when_it_changes(reviewed):
    files = sites_chart() | {"charts/api/values-east.yaml": "size: 2\n"}
    assert reviewed(files, {"charts/api/values-east.yaml": "size: 3\n"}).complete
    template = files["root/templates/app.yaml"].replace("valueFiles", "releaseName: other\n      valueFiles")
    (gap,) = reviewed(files, {"root/templates/app.yaml": template}).not_reviewed
    assert "completes the path" in gap.reason


@pytest.mark.parametrize(("other", "is_ours"), [("acme/shop", False), ("old-acme/infra", True)])
def test_another_repository_with_the_same_folder(catalog_of, other, is_ours):
    theirs = application("theirs", path="k8s", repoURL=f"https://github.com/{other}.git")
    catalog = catalog_of({"argo/a.yaml": application("ours", path="k8s"), "argo/b.yaml": theirs, "k8s/c.yaml": claim()})
    git(catalog.tree.snapshot.directory, "config", "remote.origin.url", URL)
    inputs = {each.app: "k8s/c.yaml" in catalog.inputs(each) for each in catalog.targets if each.controller}
    assert inputs == {"ours": True, "theirs": is_ours}


def test_a_base_that_nothing_builds_on_is_no_app(catalog_of):
    files = {"envs/prod/kustomization.yaml": kustomization("../../base/web")}
    for app in ("web", "old"):
        files |= {f"base/{app}/kustomization.yaml": kustomization("d.yaml"), f"base/{app}/d.yaml": deployment(app)}
    with pytest.raises(InputError, match="no kustomization includes it"):
        find_target(catalog_of(files), "old", None)


def test_only_owners_are_rendered_and_only_once_for_two_commits(catalog_of, monkeypatch):
    counted = Mock(wraps=render)
    monkeypatch.setattr("mergeops.apps.catalog.renderings.render", counted)
    catalog = catalog_of(sites_chart("east", "west"))
    edited = catalog.at(catalog.tree.edited({"charts/api/values-east.yaml": b"size: 3\n"}))
    assert declared(catalog) == declared(edited) == ["api in east", "api in west"]
    assert counted.call_count == 2


def test_a_config_entry_that_fits_a_release_leaves_the_charts_bare_defaults_alone(catalog_of):
    files = {
        "web/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
        "web/values.yaml": "size: 1\n",
        "web/values-staging.yaml": "size: 2\n",
        "web/templates/d.yaml": deployment("web"),
        ".github/mergeops.yml": "apps:\n- {name: web, environment: staging, namespace: shop}\n",
    }
    assert find_target(catalog_of(files), "web", "staging").namespace == "shop"
