import pytest

from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.plans.edits import SetImage
from tests.plans.edits.layouts import (
    NEW_DIGEST,
    OLD_DIGEST,
    OVERLAY,
    STAGING_OVERLAY,
    STAGING_VALUES,
    application,
    changed,
    chart,
    extended,
    helm_release,
    overlays,
    workload,
)

VALUES = 'image:\n  registry: r.io\n  repository: api\n  tag: ""\n  digest: ""\n'
TEMPLATE = workload(
    api="{{ with .Values.image }}{{ .registry }}/{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}"
    "{{ with .digest }}@{{ . }}{{ end }}{{ end }}"
)


def in_staging(image, **more):
    return SetImage(app="api", environment="staging", image=image, **more)


@pytest.mark.parametrize("tag", ["1.10", "1234e56", "0644", "yes"])
def test_a_tag_is_written_so_that_it_stays_that_string(edit, tag):
    files = chart(VALUES, TEMPLATE, staging="image:\r\n  tag: v1 # é")
    assert edit(files, in_staging(tag)) == ({STAGING_VALUES: f'image:\r\n  tag: "{tag}" # é'}, [])


def test_a_tag_that_falls_back_on_the_app_version_is_overridden(edit):
    files = chart(VALUES, TEMPLATE)
    assert edit(files, in_staging("v2"))[0] == extended(files, STAGING_VALUES, "image:\n  tag: v2\n")


def test_a_chart_on_its_own_has_its_app_version_changed(edit):
    files = chart(VALUES, TEMPLATE, staging=None, prod=None)
    expected = changed(files, "chart/Chart.yaml", "appVersion: 1.0.0", "appVersion: 1.1.0")
    assert edit(files, SetImage(app="api", image="1.1.0"))[0] == expected


def test_keys_of_any_name(edit):
    files = chart("build: abc123\n", workload(api="r.io/api:{{ .Values.build }}-slim"))
    assert edit(files, in_staging("def456-slim"))[0] == extended(files, STAGING_VALUES, "build: def456\n")


@pytest.mark.parametrize(
    ("before", "image", "after"),
    [
        (f"tag: v1@{OLD_DIGEST}", "v2", "tag: v2"),
        (f"tag: v1@{OLD_DIGEST}", f"v2@{NEW_DIGEST}", f"tag: v2@{NEW_DIGEST}"),
        (f"tag: v1\n  digest: {OLD_DIGEST}", "v2", 'tag: v2\n  digest: ""'),
        (f"tag: v1\n  digest: {OLD_DIGEST}", NEW_DIGEST, f"tag: v1\n  digest: {NEW_DIGEST}"),
        ("tag: v1", "r.io/next:v2", "tag: v2\n  repository: next"),
        ("tag: v1", "s.io/a/api:v1", "tag: v1\n  registry: s.io\n  repository: a/api"),
    ],
)
def test_every_part_agrees_afterwards(edit, before, image, after):
    edits, warnings = edit(chart(VALUES, TEMPLATE, staging=f"image:\n  {before}\n"), in_staging(image))
    assert edits == {STAGING_VALUES: f"image:\n  {after}\n"}
    assert any("no longer pinned" in each for each in warnings) == (image == "v2")


@pytest.mark.parametrize(
    ("before", "image", "after"),
    [
        ("", "2", 'images:\n- name: r.io/api\n  newTag: "2"\n'),
        (
            "images:\n- name: x\n",
            "s.io/b:v2",
            "images:\n- name: x\n- name: r.io/api\n  newName: s.io/b\n  newTag: v2\n",
        ),
        (
            "images:\n- {name: r.io/api, newName: s.io/b}\n",
            "v2",
            "images:\n- {name: r.io/api, newName: s.io/b, newTag: v2}\n",
        ),
        (
            f"images:\n- name: r.io/api\n  digest: {OLD_DIGEST}\n",
            "v2",
            'images:\n- name: r.io/api\n  digest: ""\n  newTag: v2\n',
        ),
    ],
)
def test_an_overlay(edit, before, image, after):
    assert edit(overlays(workload(), staging=before), in_staging(image))[0] == {STAGING_OVERLAY: OVERLAY + after}


def test_a_parameter_is_forced_to_stay_a_string(edit):
    source = "path: chart\nhelm:\n  parameters:\n  - name: image.tag\n    value: v1\n"
    files = chart(VALUES, TEMPLATE, staging=None, prod=None) | {"argo/a.yaml": application("staging", source)}
    expected = changed(files, "argo/a.yaml", "value: v1\n", 'value: "1.10"\n        forceString: true\n')
    assert edit(files, in_staging("1.10"))[0] == expected


def test_a_variable_is_set_where_it_is_defined(edit):
    flux = (
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: api-%s}\n"
        "spec:\n  path: ./api\n  postBuild:\n    substitute: {TAG: v1}\n"
    )
    files = {f"flux/{each}.yaml": flux % each for each in ("staging", "prod")}
    files["api/all.yaml"] = workload(api="r.io/api:${TAG}")
    assert edit(files, in_staging("v2"))[0] == changed(files, "flux/staging.yaml", "TAG: v1", "TAG: v2")


def test_a_variable_beside_the_tag_is_kept(edit):
    files = {"api/all.yaml": workload(api="${REGISTRY}/api:1")}
    assert edit(files, SetImage(app="api", image="2"))[0] == changed(files, "api/all.yaml", "api:1", "api:2")


def test_an_element_of_an_application_set(edit):
    files = chart(VALUES, TEMPLATE, staging=None, prod=None)
    files["argo/set.yaml"] = """\
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: api}
spec:
  generators:
  - list:
      elements:
      - {env: prod, tag: v1}
      - {env: staging, tag: v1}
  template:
    metadata: {name: "api-{{env}}"}
    spec:
      source:
        repoURL: https://example.com/infra
        path: chart
        helm: {parameters: [{name: image.tag, value: "{{tag}}"}]}
"""
    assert edit(files, in_staging("v2"))[0] == changed(files, "argo/set.yaml", "staging, tag: v1", "staging, tag: v2")


@pytest.mark.parametrize(
    ("asked", "old", "new"),
    [
        ({"image": "2"}, "api:1", "api:2"),
        ({"image": "r.io/proxy:2"}, "proxy:1", "proxy:2"),
        ({"image": "2", "container": "proxy"}, "proxy:1", "proxy:2"),
    ],
)
def test_the_container_is_chosen_by_name_or_repository(edit, asked, old, new):
    files = {"api/all.yaml": workload(proxy="r.io/proxy:1", api="r.io/api:1")}
    assert edit(files, SetImage(app="api", **asked)) == (changed(files, "api/all.yaml", old, new), [])


def test_containers_that_nothing_tells_apart_get_a_question_whose_choices_work(edit):
    files = {"api/all.yaml": workload(one="r.io/a:1", two="r.io/b:1")}
    with pytest.raises(ChoiceNeededError) as raised:
        edit(files, SetImage(app="api", image="2"))
    assert raised.value.choices == ["api/api/one", "api/api/two"]
    assert edit(files, SetImage(app="api/api/two", image="2"))[0] == changed(files, "api/all.yaml", "b:1", "b:2")


def test_another_container_of_the_same_image_follows_unless_one_is_named(edit):
    files = overlays(workload(api="r.io/api:1", migrate="r.io/api:1"))
    assert edit(files, in_staging("2"))[1] == ["This also changes the image of api/migrate."]
    edits, warnings = edit(files, in_staging("2", container="api"))
    assert edits[STAGING_OVERLAY].endswith("- name: api\n              image: r.io/api:2\n")
    assert not warnings


def test_an_unrendered_chart_goes_by_its_keys(edit):
    files = {"api/all.yaml": helm_release("image:\n  tag: v1\nredis:\n  image:\n    tag: v1\n")}
    edits, (warning,) = edit(files, SetImage(app="api", image="v2"))
    assert edits == {"api/all.yaml": helm_release("image:\n  tag: v2\nredis:\n  image:\n    tag: v1\n")}
    assert "was not rendered" in warning


@pytest.mark.parametrize(
    ("values", "image"),
    [
        ("redis:\n  image:\n    tag: v1\n", "v2"),
        ("initContainers:\n- image: busybox:1\n", "v2"),
        ("image:\n  tag: v1\n", "r.io/a:2"),
    ],
)
def test_an_unrendered_chart_is_never_guessed_at(edit, values, image):
    with pytest.raises(InputError, match="set KEY=VALUE in FILE"):
        edit({"api/all.yaml": helm_release(values)}, SetImage(app="api", image=image))


def test_a_tag_is_added_beside_an_unrendered_charts_repository(edit):
    files = {"api/all.yaml": helm_release("image:\n  repository: r.io/api\n")}
    assert edit(files, SetImage(app="api", image="v2"))[0] == extended(files, "api/all.yaml", "      tag: v2\n")


def test_a_declared_app_is_meant_rather_than_loose_files_of_its_name(edit):
    files = {"api/all.yaml": workload(), "bootstrap/api/all.yaml": workload()}
    files["argo/api.yaml"] = application("x", "path: api\n").replace("api-x", "api")
    assert edit(files, SetImage(app="api", image="2"))[0] == changed(files, "api/all.yaml", "api:1", "api:2")


def test_the_same_image_changes_nothing(edit):
    assert edit(overlays(workload()), in_staging("1")) == ({}, [])
