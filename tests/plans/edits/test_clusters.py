"""One environment that runs on several clusters."""

import pytest

from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.plans.edits import Promote, Scale, SetImage
from tests.plans.edits.layouts import changed, extended, workload

STAGING, STAGING_EAST, STAGING_WEST = (f"api/staging/{each}/kustomization.yaml" for each in ("base", "east", "west"))
PRODUCTION = "api/production/base/kustomization.yaml"
SET_IMAGE = SetImage(app="api", environment="staging", image="v9")
PROMOTE = Promote(app="api", source="staging", destination="production")


def tag(name):
    return f"images:\n- name: r.io/api\n  newTag: {name}\n"


def fleet(staging="", production="", east="", west="", clusters=("east", "west"), name="api"):
    """`east` and `west` are added to the overlays of those staging clusters."""
    files = {"api/base/kustomization.yaml": "resources:\n- all.yaml\n", "api/base/all.yaml": workload(name)}
    for environment, shared in (("staging", staging), ("production", production)):
        files[f"api/{environment}/base/kustomization.yaml"] = f"resources:\n- ../../base\n{shared}"
        for cluster in clusters:
            own = {"east": east, "west": west}.get(cluster, "") if environment == "staging" else ""
            files[f"api/{environment}/{cluster}/kustomization.yaml"] = f"resources:\n- ../base\n{own}"
    return files


def test_the_shared_line_is_edited_once(edit):
    files = fleet(staging=tag("v2"), production=tag("v2"))
    assert edit(files, SET_IMAGE) == (changed(files, STAGING, "v2", "v9"), [])


@pytest.mark.parametrize(("cluster", "path"), [("east", STAGING_EAST), ("west", STAGING_WEST)])
def test_a_cluster_that_overrides_the_line_is_edited_too(edit, cluster, path):
    files = fleet(staging=tag("v2"), **{cluster: tag("v3")})
    assert edit(files, SET_IMAGE) == (changed(files, STAGING, "v2", "v9") | changed(files, path, "v3", "v9"), [])


def test_a_new_override_goes_where_the_clusters_share_it(edit):
    files = fleet()
    assert edit(files, SET_IMAGE) == (extended(files, STAGING, tag("v9")), [])
    scale = Scale(app="api", environment="staging", replicas=4)
    assert edit(files, scale) == (extended(files, STAGING, "replicas:\n- name: api\n  count: 4\n"), [])


def test_a_line_that_another_environment_reads_is_left_alone(edit):
    files = fleet(staging=tag("v2")) | {PRODUCTION: "resources:\n- ../../staging/base\n"}
    expected = extended(files, STAGING_EAST, tag("v9")) | extended(files, STAGING_WEST, tag("v9"))
    assert edit(files, SET_IMAGE) == (expected, [])


def test_naming_a_cluster_edits_that_one_alone(edit):
    files = fleet(staging=tag("v2"))
    action = SetImage(app="api", environment="west/staging", image="v9")
    assert edit(files, action) == (extended(files, STAGING_WEST, tag("v9")), [])


def test_a_workload_is_found_on_more_clusters_than_a_search_renders(edit, monkeypatch):
    monkeypatch.setattr("mergeops.apps.catalog.lookup.MAX_WORKLOAD_RENDERS", 1)
    files = fleet(staging=tag("v2"), name="worker")
    action = SetImage(app="worker", environment="staging", image="v9")
    assert edit(files, action) == (changed(files, STAGING, "v2", "v9"), [])


def test_what_the_shared_line_changes_on_one_cluster_alone_is_announced(edit):
    files = fleet(staging=tag("v2"), west="components:\n- ../../extra\n")
    patch = "- op: add\n  path: /spec/template/spec/containers/-\n  value: {name: twin, image: none}\n"
    files["api/extra/kustomization.yaml"] = (
        "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
        "patches:\n- {path: twin.yaml, target: {kind: Deployment}}\n"
        "replacements:\n- source: {kind: Deployment, fieldPath: spec.template.spec.containers.0.image}\n"
        "  targets:\n  - {select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.1.image]}\n"
    )
    files["api/extra/twin.yaml"] = patch
    assert edit(files, SET_IMAGE)[1] == ["For api in west/staging, this changes the image of api/twin."]


@pytest.mark.parametrize("name", ["api", "worker"])
def test_a_cluster_that_does_not_render_stops_the_edit(edit, name):
    files = fleet(staging=tag("v2"), west="- absent.yaml\n", name=name)
    with pytest.raises(InputError, match="api in west/staging does not render"):
        edit(files, SetImage(app=name, environment="staging", image="v9"))


def test_two_environments_are_asked_about(edit):
    with pytest.raises(ChoiceNeededError, match="several of api"):
        edit(fleet(), SetImage(app="api", environment="east", image="v9"))


def test_two_namespaces_are_asked_about(edit):
    files = fleet(east="namespace: blue\n", west="namespace: green\n")
    with pytest.raises(ChoiceNeededError, match="several of api"):
        edit(files, SET_IMAGE)


def in_environments(*names):
    files = {"api/base/kustomization.yaml": "resources:\n- all.yaml\n", "api/base/all.yaml": workload()}
    return files | {f"api/overlays/{name}/kustomization.yaml": "resources:\n- ../../base\n" for name in names}


def test_a_word_finds_the_only_environment_that_has_it(edit):
    files = in_environments("campus-edu", "campus-education", "campus-prod")
    expected = extended(files, "api/overlays/campus-edu/kustomization.yaml", tag("v9"))
    assert edit(files, SetImage(app="api", environment="edu", image="v9")) == (expected, [])


@pytest.mark.parametrize("word", ["campus", "ed", "test", "staging"])
def test_a_shared_word_a_part_of_one_or_a_class_finds_none(edit, word):
    files = in_environments("campus-edu", "campus-test", "staging-prod")
    with pytest.raises(ChoiceNeededError, match=f"api is not in {word}"):
        edit(files, SetImage(app="api", environment=word, image="v9"))


def test_promote_reaches_every_cluster(edit):
    files = fleet(staging=tag("v2"), production=tag("v1"))
    assert edit(files, PROMOTE) == (changed(files, PRODUCTION, "v1", "v2"), [])


def test_promote_asks_when_the_source_clusters_differ(edit):
    with pytest.raises(ChoiceNeededError, match="run different versions") as raised:
        edit(fleet(staging=tag("v2"), west=tag("v3")), PROMOTE)
    assert raised.value.choices == ["api in east/staging", "api in west/staging"]


def test_promote_from_one_cluster_to_its_whole_environment(edit):
    files = fleet(staging=tag("v2"), west=tag("v3"))
    action = Promote(app="api", source="west/staging", destination="staging")
    assert edit(files, action) == (changed(files, STAGING, "v2", "v3"), [])


def test_promote_says_when_it_downgrades(edit):
    files = fleet(staging=tag("v1.9.0"), production=tag("v1.10.0"))
    edited, (warning,) = edit(files, PROMOTE)
    assert edited == changed(files, PRODUCTION, "v1.10.0", "v1.9.0")
    assert warning.startswith("This is a downgrade") and "from v1.10.0 to v1.9.0" in warning
