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


def test_manifests_beside_jsonnet_are_rendered(rendered):
    found = rendered(folder() | {"k/b.jsonnet": "{}"})
    assert (names_in(found), "Jsonnet" in found.gaps[0].reason) == (["a"], True)


def test_of_two_objects_of_one_name_the_last_wins(rendered):
    job = dump(manifest("Job", "") | {"metadata": {"generateName": "job-"}})
    sources = [{"repoURL": URL, "path": "first"}, {"repoURL": URL, "path": "last"}]
    files = {"first/a.yaml": deployment(replicas=1), "last/a.yaml": deployment(replicas=2)}
    found = rendered(files | {"first/j.yaml": job, "last/j.yaml": job, "a.yaml": application("api", sources=sources)})
    assert names_in(found) == ["api", "job-", "job-"]
    assert found.resources[0].body["spec"]["replicas"] == 2
