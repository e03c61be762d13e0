import pytest

from tests.fakes.git import Symlink
from tests.integrations.argocd.render.shapes import changes_in, names_in
from tests.samples import URL, application, claim, deployment, dump, manifest

SKIP = "# +argocd:skip-file-rendering\n"


def folder(**options):
    return {"argo/api.yaml": application("api", path="k", directory=options), "k/a.yaml": claim("a")}


def test_marking_a_file_as_skipped_removes_its_objects(reviewed):
    review = reviewed(folder() | {"k/b.yaml": claim("b")}, {"k/b.yaml": SKIP + claim("b")})
    assert changes_in(review) == [("removed", "PersistentVolumeClaim")]
    assert [each.rule for each in review.findings] == ["loss/removed"]


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({}, ["a", "b"]),
        ({"recurse": True}, ["a", "b", "c"]),
        ({"recurse": True, "include": "*.yaml"}, ["a", "c"]),
        ({"recurse": True, "exclude": "{sub/*,[!a].yml}"}, ["a"]),
    ],
)
def test_which_files_are_taken(rendered, options, names):
    others = {"k/b.yml": claim("b"), "k/sub/c.yaml": claim("c"), "k/d.txt": claim("d"), "k/e.yaml": Symlink("gone")}
    assert names_in(rendered(folder(**options) | others)) == names


@pytest.mark.parametrize(
    ("text", "is_error"),
    [("size: [", False), ("size: 1", False), (claim("b") + "oops: [", True), (claim("b") + "---\nsize: 1", True)],
)
def test_only_what_looks_like_a_manifest_must_be_one(rendered, text, is_error):
    assert bool(rendered(folder() | {"k/b.yaml": text}).error) == is_error


def test_jsonnet_gets_its_variables_and_libraries(rendered):
    options = {
        "libs": ["first", "/last"],
        "extVars": [{"name": "app", "value": "$ARGOCD_APP_NAME"}],
        "tlas": [{"name": "size", "value": "1 + 1", "code": True}],
    }
    files = {
        "a.yaml": application("api", path="k", directory={"jsonnet": options}),
        "k/a.yaml": dump(manifest("ConfigMap", "a")),
        "k/b.jsonnet": "function(size) [(import 'map.libsonnet')(std.extVar('app') + size)]",
        "first/map.libsonnet": "error 'the last library wins'",
        "last/map.libsonnet": "function(name) { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: name } }",
    }
    found = rendered(files)
    assert (names_in(found), found.gaps) == (["a", "api2"], [])
    assert "must give an object" in rendered(files | {"k/b.jsonnet": "{}"}).error


def test_of_two_objects_of_one_name_the_last_wins(rendered):
    job = dump(manifest("Job", "") | {"metadata": {"generateName": "job-"}})
    sources = [{"repoURL": URL, "path": "first"}, {"repoURL": URL, "path": "last"}]
    files = {"first/a.yaml": deployment(replicas=1), "last/a.yaml": deployment(replicas=2)}
    found = rendered(files | {"first/j.yaml": job, "last/j.yaml": job, "a.yaml": application("api", sources=sources)})
    assert names_in(found) == ["api", "job-", "job-"]
    assert found.resources[0].body["spec"]["replicas"] == 2
