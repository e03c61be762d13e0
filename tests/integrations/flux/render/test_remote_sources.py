import pytest

from tests.integrations.flux.render.repositories import image, release, shop, source
from tests.samples import PRIVILEGED, changed_fields, chart, claim, deployment, kustomization, line_of, unreviewed

SOURCE = "clusters/prod/other.yaml"
OURS = {"clusters/prod/flux-system.yaml": source()}
OTHER = {"kind": "GitRepository", "name": "other"}
NEW_IMAGE = ("image", "api:1.0", "api:2.0")
V1 = {"deploy/api.yaml": deployment(), **chart()}
V2 = {
    "deploy/api.yaml": deployment(image="api:2.0", **PRIVILEGED),
    "charts/api/values.yaml": 'size: 1\ndebug: true\ntag: "2.0"',
}
USERS = {
    "kustomization": shop(path="./deploy", sourceRef=OTHER),
    "helm release": shop() | release({"sourceRef": OTHER | {"namespace": "flux-system"}}),
}


def other_source(kind="GitRepository", **spec):
    return {SOURCE: source(kind, "other", **spec)}


@pytest.fixture
def other(git_host, fetching):
    return git_host.release("team/other", **{"v1.0.0": V1, "v1.1.0": V2})


@pytest.mark.parametrize("user", USERS)
def test_bump_of_another_repository_shows_its_objects(reviewed, other, user):
    after = other_source(url=other, ref={"tag": "v1.1.0"})
    review = reviewed(OURS | USERS[user] | other_source(url=other, ref={"tag": "v1.0.0"}), after)
    assert NEW_IMAGE in changed_fields(review)
    assert {(each.path, each.line) for each in review.findings} == {(SOURCE, line_of(after[SOURCE], "tag:"))}
    assert unreviewed(review) == ""


@pytest.mark.parametrize("user", USERS)
def test_bump_of_this_repositorys_tag_shows_its_objects_and_an_edit_still_shows(reviewed, checkout, user):
    for tag, files in (("v1.0.0", V1), ("v1.1.0", V2)):
        checkout.commit(files)
        checkout.git("tag", tag)
    review = reviewed(OURS | USERS[user] | other_source(ref={"tag": "v1.0.0"}), other_source(ref={"tag": "v1.1.0"}))
    assert (NEW_IMAGE in changed_fields(review), unreviewed(review)) == (True, "")

    review = reviewed({}, {path: text.replace("2.0", "3.0") for path, text in V2.items()})
    assert ("shop", "Deployment") in [(each.app, each.kind) for each in review.changes]
    assert "is pinned to v1.1.0" in review.notes[0]


def test_each_way_to_name_a_revision_has_its_rank(render, other, git_host):
    first = git_host.repos["team/other"].git("rev-parse", "v1.0.0")
    cases = [
        ({"branch": "main"}, "api:2.0"),
        ({"branch": "main", "tag": "v1.0.0"}, "api:1.0"),
        ({"tag": "v1.1.0", "semver": "~1.0"}, "api:1.0"),
        ({"semver": "~1.0", "name": "refs/heads/main"}, "api:2.0"),
        ({"name": "refs/heads/main", "commit": first}, "api:1.0"),
    ]
    for ref, expected in cases:
        assert image(render(OURS | USERS["kustomization"] | other_source(url=other, ref=ref))) == expected


def test_its_own_ignore_rules_and_the_kustomizations_edits_apply(render, other, git_host):
    files = {f"deploy/{name}.yaml": claim(name) for name in ("a", "b", "${NAME}")}
    git_host.release("team/other", v2=files | {"deploy/.sourceignore": "a.yaml"})
    declared = shop(path="./deploy", sourceRef=OTHER, namePrefix="x-", postBuild={"substitute": {"NAME": "c"}})
    ours = OURS | {".sourceignore": "api.yaml"}
    rendered = render(ours | declared | other_source(url=other, ref={"tag": "v2"}, ignore="b.yaml"))
    assert sorted(each.name for each in rendered.resources) == ["x-api", "x-c"]


def test_included_repository_is_built_with_this_one(reviewed, other):
    include = [{"repository": {"name": "other"}, "fromPath": "deploy", "toPath": "apps/shop/theirs"}]
    files = {"clusters/prod/flux-system.yaml": source(include=include), **shop()}
    files["apps/shop/kustomization.yaml"] = kustomization("theirs/api.yaml")
    review = reviewed(
        files | other_source(url=other, ref={"tag": "v1.0.0"}), other_source(url=other, ref={"tag": "v1.1.0"})
    )
    assert (NEW_IMAGE in changed_fields(review), unreviewed(review)) == (True, "")

    review = reviewed(
        {}, {"apps/shop/kustomization.yaml": kustomization("theirs/api.yaml", replicas=[{"name": "api", "count": 3}])}
    )
    assert (changed_fields(review), unreviewed(review)) == ([("replicas", 1, 3)], "")


def test_helm_release_among_fetched_files_takes_its_chart_from_them(render, other, git_host):
    git_host.release("team/other", v2=release({"sourceRef": OTHER | {"namespace": "flux-system"}}))
    assert image(render(OURS | shop(sourceRef=OTHER) | other_source(url=other, ref={"tag": "v2"}))) == "api:2.0"


def test_bump_of_an_oci_artifact_shows_its_objects(reviewed, registry, fetching):
    digest = registry.push_artifact("flux/api", "1.0.0", V1)
    registry.push_artifact("flux/api", "1.1.0", V1 | V2)
    url, declared = (
        f"oci://{registry.host}/flux/api",
        shop(path="./deploy", sourceRef=OTHER | {"kind": "OCIRepository"}),
    )
    before = OURS | declared | other_source("OCIRepository", url=url, ref={"digest": digest})
    review = reviewed(before, other_source("OCIRepository", url=url, ref={"semver": "1.x"}))
    assert (NEW_IMAGE in changed_fields(review), unreviewed(review)) == (True, "")


@pytest.mark.parametrize("user", USERS)
def test_revision_that_cannot_be_had_is_listed_and_removes_nothing(reviewed, other, user):
    review = reviewed(
        OURS | USERS[user] | other_source(url=other, ref={"tag": "v1.0.0"}), other_source(url=other, ref={"tag": "v7"})
    )
    assert "removed" not in [each.change for each in review.changes]
    assert "has no branch or tag refs/tags/v7" in unreviewed(review)


def test_bucket_is_listed(render):
    files = shop(path="./deploy", sourceRef=OTHER | {"kind": "Bucket"}) | other_source(
        "Bucket", url=None, bucketName="b"
    )
    assert "A bucket is never read" in render(OURS | files).gaps[0].reason
