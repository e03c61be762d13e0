import pytest
import yaml

from mergeops.plans.edits import Promote, SetImage
from tests.fakes.git import Symlink
from tests.plans.edits.conftest import edit as edit
from tests.samples import (
    PRIVILEGED,
    TEMPLATE,
    URL,
    application,
    changed_fields,
    chart,
    claim,
    deployment,
    dump,
    kustomization,
    line_of,
    manifest,
    unreviewed,
)

APP = "argocd/api.yaml"
NEW_IMAGE = ("image", "api:1.0", "api:2.0")
OWN = {"argocd/web.yaml": application("web", path="web"), "web/web.yaml": deployment("web")}
V1 = {"plain/api.yaml": deployment(), "built/kustomization.yaml": kustomization("../plain/api.yaml"), **chart()}
V2 = {
    "plain/api.yaml": deployment(image="api:2.0", **PRIVILEGED),
    "charts/api/values.yaml": 'size: 1\ndebug: true\ntag: "2.0"',
}


def app(**source):
    return {APP: application("api", **source)}


def with_values(chart_source, *files, **lender):
    return app(sources=[chart_source | {"helm": {"valueFiles": list(files)}}, {"ref": "values", **lender}])


@pytest.fixture
def other(git_host, fetching):
    return git_host.release("acme/other", **{"v1.0.0": V1, "v1.1.0": V2})


@pytest.mark.parametrize("path", ["plain", "built", "charts/api"])
def test_bump_of_another_repository_shows_its_objects(reviewed, other, path):
    after = app(repoURL=other, path=path, targetRevision="1.*")
    review = reviewed(OWN | app(repoURL=other, path=path, targetRevision="v1.0.0"), after)
    assert NEW_IMAGE in changed_fields(review)
    assert {(each.path, each.line) for each in review.findings} == {(APP, line_of(after[APP], "targetRevision"))}
    assert unreviewed(review) == ""


def test_folder_that_the_other_repository_lacks_is_broken(reviewed, other):
    (finding,) = reviewed(OWN | app(repoURL=other, path="plain"), app(repoURL=other, path="plane")).findings
    assert (finding.rule, "There is no folder plane" in finding.message) == ("render/broken", True)


def test_revision_that_cannot_be_had_is_listed_and_removes_nothing(reviewed, other):
    review = reviewed(OWN | app(repoURL=other, path="plain"), app(repoURL=other, path="plain", targetRevision="v7"))
    assert [each.kind for each in review.changes] == ["Application"]
    assert "has no branch or tag v7" in unreviewed(review)


def test_chart_elsewhere_takes_values_from_here(reviewed, other):
    files = with_values({"repoURL": other, "path": "charts/api"}, "$values/envs/*.yaml", repoURL=URL)
    review = reviewed(OWN | files | {"envs/a.yaml": "size: 2"}, {"envs/a.yaml": "size: 3"})
    assert (changed_fields(review), unreviewed(review)) == ([("replicas", 2, 3)], "")


def test_chart_elsewhere_reads_only_the_files_that_are_lent_to_it(rendered, other, git_host):
    git_host.release("acme/other", v2={"charts/api/files": Symlink("../../envs")})
    git_host.release(
        "acme/other", v3={"charts/api/templates/app.yaml": TEMPLATE + '  x: "{{ .Files.Get "files/b.yaml" }}"'}
    )
    files = with_values({"repoURL": other, "path": "charts/api"}, "$values/envs/a.yaml", repoURL=URL)
    (found,) = rendered(OWN | files | {"envs/a.yaml": "size: 2", "envs/b.yaml": "private"}).resources
    assert (found.body["spec"]["replicas"], found.body["spec"]["x"]) == (2, "")


def test_values_from_elsewhere_keep_their_order_and_their_secrets(reviewed, other, git_host):
    git_host.files["/o/raw/values.yaml"] = 'size: 5\ntag: "url"'
    lender = git_host.release(
        "acme/values", v1={"a.yaml": "size: 2"}, v2={"a.yaml": "size: 3\npassword: tr0ub4dor-and-3"}
    )
    own = chart("ours", TEMPLATE + "          args: [{{ .Values.password | default 0 | quote }}]\n")

    def declared(revision):
        files = f"{git_host.url}/o/raw/values.yaml", "$values/a.yaml"
        return with_values({"repoURL": URL, "path": "ours"}, *files, repoURL=lender, targetRevision=revision)

    review = reviewed(own | declared("v1"), declared("v2"))

    assert ("replicas", 2, 3) in changed_fields(review)
    assert "tr0ub4dor" not in review.model_dump_json()
    assert unreviewed(review) == ""


def test_bump_of_an_oci_artifact_shows_its_objects(reviewed, registry, fetching):
    registry.push_artifact("argo/api", "one", V1)
    registry.push_artifact("argo/api", "two", V1 | V2)
    source = {"repoURL": f"oci://{registry.host}/argo/api", "path": "built"}
    review = reviewed(OWN | app(**source, targetRevision="one"), app(**source, targetRevision="two"))
    assert (NEW_IMAGE in changed_fields(review), unreviewed(review)) == (True, "")


def test_chart_as_an_oci_source(rendered, registry, fetching):
    registry.push_chart(chart("api"), "argo-charts")
    found = rendered(OWN | app(repoURL=f"oci://{registry.host}/argo-charts/api", path=".", targetRevision="1.0.0"))
    assert ([each.kind for each in found.resources], found.gaps) == (["Deployment"], [])


def test_image_in_another_repository_is_set_in_the_application(edit, other):
    edits, _ = edit(OWN | app(repoURL=other, path="built"), SetImage(app="api", image="3.0"))
    assert yaml.safe_load(edits[APP])["spec"]["source"]["kustomize"] == {"images": ["api:3.0"]}


class TestPinsOfThisRepository:
    """The checkout has the tags, so nothing is fetched."""

    @pytest.fixture(autouse=True)
    def tags(self, checkout):
        for tag, files in (("v1.0.0", V1), ("v1.1.0", V2)):
            checkout.commit(files)
            checkout.git("tag", tag)

    def pinned(self, revision):
        return app(path="plain", targetRevision=revision)

    @pytest.mark.parametrize("revision", ["v1.1.0", "HEAD"])
    def test_moving_the_pin_shows_what_it_brings(self, reviewed, revision):
        review = reviewed(self.pinned("v1.0.0"), after := self.pinned(revision))
        assert NEW_IMAGE in changed_fields(review)
        assert {(each.path, each.line) for each in review.findings} == {(APP, line_of(after[APP], "targetRevision"))}
        assert unreviewed(review) == ""

    def test_edit_is_reviewed_and_said_to_wait_for_the_pin(self, reviewed):
        review = reviewed(self.pinned("v1.0.0"), {"plain/api.yaml": deployment(image="api:3.0", **PRIVILEGED)})
        assert set(changed_fields(review)) == {("image", "api:2.0", "api:3.0")}
        assert review.reviewed == ["plain/api.yaml"]
        assert "is pinned to v1.0.0" in review.notes[0]

    def test_bump_and_edit_are_both_shown(self, reviewed):
        edit = {"plain/api.yaml": deployment(image="api:2.0", replicas=9, **PRIVILEGED)}
        review = reviewed(self.pinned("v1.0.0"), self.pinned("v1.1.0") | edit)
        assert {NEW_IMAGE, ("replicas", 1, 9)} <= {
            each for each in changed_fields(review) if each[0] != "securityContext"
        }
        assert review.reviewed == [APP, "plain/api.yaml"]

    def test_tag_that_does_not_exist_yet_is_listed(self, reviewed):
        review = reviewed(
            self.pinned("v1.1.0"), self.pinned("v2.0.0") | {"plain/api.yaml": deployment(image="api:3.0")}
        )
        assert ("image", "api:2.0", "api:3.0") in changed_fields(review)
        assert "at v2.0.0 was not fetched" in unreviewed(review)

    def test_values_at_head_go_into_the_pinned_chart(self, reviewed):
        source = {"repoURL": URL, "path": "charts/api", "targetRevision": "v1.0.0"}
        files = with_values(source, "$values/envs/a.yaml", repoURL=URL) | {"envs/a.yaml": "size: 2"}
        review = reviewed(files, {"envs/a.yaml": 'size: 2\ntag: "2.0"'})
        assert (changed_fields(review), unreviewed(review), review.notes) == ([NEW_IMAGE], "", [])

    def test_promotion_carries_what_the_pin_runs(self, edit):
        files = {
            "argocd/staging.yaml": application("api-staging", path="plain", targetRevision="v1.0.0"),
            "argocd/prod.yaml": application("api-prod", path="prod"),
            "prod/api.yaml": deployment(image="api:0.9"),
        }
        edits, _ = edit(files, Promote(app="api", source="staging", destination="prod"))
        assert edits == {"prod/api.yaml": deployment(image="api:1.0")}


def test_git_generator_on_another_repository_is_expanded_when_its_set_changes(reviewed, other, git_host, catalog_of):
    git_host.release("acme/other", v2={"teams/a/api.yaml": deployment(), "teams/b/data.yaml": claim()})
    git_host.release("acme/other", v3={"teams/a/api.yaml": deployment(image="api:2.0"), "teams/b/data.yaml": None})

    def teams(revision):
        template = yaml.safe_load(
            application("{{path.basename}}", repoURL=other, path="{{path}}", targetRevision=revision)
        )
        template["metadata"]["finalizers"] = ["resources-finalizer.argocd.argoproj.io"]
        generator = {"git": {"repoURL": other, "revision": revision, "directories": [{"path": "teams/*"}]}}
        spec = {"generators": [generator], "template": {key: template[key] for key in ("metadata", "spec")}}
        return {APP: dump(manifest("ApplicationSet", "teams", "argoproj.io/v1alpha1", spec=spec))}

    assert catalog_of(OWN | teams("v2")).targets
    assert git_host.requests == []

    review = reviewed({}, teams("v3"))

    assert (changed_fields(review), unreviewed(review)) == ([NEW_IMAGE], "")
    assert [each.path for each in review.findings if each.resource == "PersistentVolumeClaim/data"] == [APP]
