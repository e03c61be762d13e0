"""What an Application says that is not modelled is listed, and only where a change may reach it."""

import pytest

from mergeops.integrations.argocd.render.caveats import MODELLED, WITHOUT_EFFECT
from tests.integrations.argocd.render.shapes import changes_in, echoing, names_in, reasons_in, with_spec
from tests.samples import URL, application, claim, deployment

APP = "argo/api.yaml"
NEW_VALUES = {"charts/api/values.yaml": "a: 1"}


def test_no_field_is_on_both_lists():
    assert not MODELLED & WITHOUT_EFFECT


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (application("api", path="charts/api", helm={"postRenderer": "x"}), "source.helm.postRenderer"),
        (application("api", path="charts/api", helm={"parameters": [{"name": "z", "file": "b"}]}), "parameters.file"),
        (with_spec(application("api", path="charts/api"), future=True), "spec.future"),
    ],
)
def test_an_unknown_field_is_named_and_the_rest_is_rendered(reviewed, text, name):
    review = reviewed(echoing() | {APP: text}, NEW_VALUES)
    assert (changes_in(review), name in reasons_in(review)) == ([("modified", "ConfigMap")], True)


def test_an_unknown_field_in_an_override_file_is_named(rendered):
    (gap,) = rendered(echoing() | {"charts/api/.argocd-source.yaml": "future: 1"}).gaps
    assert "source.future" in gap.reason


def test_fields_without_effect_leave_no_gap(rendered):
    policy = {"automated": {"prune": True}, "retry": {"limit": 2}, "syncOptions": ["CreateNamespace=true"]}
    text = with_spec(echoing(passCredentials=True)[APP], syncPolicy=policy, ignoreDifferences=[{"kind": "Secret"}])
    assert rendered(echoing() | {APP: text}).gaps == []


def test_namespace_labels_are_listed_only_when_they_change(reviewed):
    def labelled(level):
        return with_spec(echoing()[APP], syncPolicy={"managedNamespaceMetadata": {"labels": {"enforce": level}}})

    assert reviewed(echoing() | {APP: labelled("restricted")}, NEW_VALUES).not_reviewed == []
    assert "managedNamespaceMetadata" in reasons_in(reviewed({}, {APP: labelled("privileged")}))


def test_a_pinned_source_shows_changed_files_and_lists_a_changed_declaration(reviewed):
    def pinned(revision, **helm):
        return {APP: application("api", path="charts/api", targetRevision=revision, helm=helm)}

    review = reviewed(echoing() | pinned("v1.0.0"), NEW_VALUES)
    assert (changes_in(review), review.not_reviewed) == ([("modified", "ConfigMap")], [])
    assert "revision v1.1.0" in reasons_in(reviewed({}, pinned("v1.1.0")))
    assert "revision v1.1.0" in reasons_in(reviewed({}, pinned("v1.1.0", values="b: 2")))


def test_a_source_in_another_repository_does_not_cloud_the_one_beside_it(reviewed):
    sources = [{"repoURL": URL, "path": "k"}, {"repoURL": "https://example.com/other.git", "path": "elsewhere"}]
    base = {APP: application("api", sources=sources), "k/a.yaml": deployment()}
    assert reviewed(base, {"k/a.yaml": deployment(replicas=2)}).not_reviewed == []
    assert "another repository" in reasons_in(reviewed({}, {APP: base[APP].replace("elsewhere", "moved")}))


def test_a_hydrator_deploys_its_dry_source(rendered):
    hydrator = {"drySource": {"repoURL": URL, "path": "k"}, "syncSource": {"targetBranch": "prod", "path": "out"}}
    found = rendered({APP: with_spec(application("api"), source=None, sourceHydrator=hydrator), "k/a.yaml": claim()})
    assert (names_in(found), found.gaps) == (["data"], [])


@pytest.mark.parametrize(
    "sources",
    [
        [{"repoURL": URL, "path": "k", "targetRevision": "develop"}],
        [{"repoURL": URL, "path": "k"}, {"repoURL": "https://example.com/other.git", "path": "elsewhere"}],
    ],
)
def test_a_standing_gap_does_not_hide_the_loss_of_the_last_object(reviewed, sources):
    review = reviewed({APP: application("api", sources=sources), "k/a.yaml": claim()}, {"k/a.yaml": "# none\n"})
    assert changes_in(review) == [("removed", "PersistentVolumeClaim")]
