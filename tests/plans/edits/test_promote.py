import pytest

from mergeops.core.errors import InputError
from mergeops.plans.edits import Promote
from tests.harness import EXAMPLE, files_in
from tests.plans.edits.layouts import (
    NEW_DIGEST,
    PROD_OVERLAY,
    application,
    changed,
    chart,
    extended,
    helm_release,
    overlays,
    workload,
)

PROMOTE = Promote(app="api", source="staging", destination="prod")


@pytest.mark.parametrize(
    ("app", "path", "old", "new"),
    [
        ("checkout", "charts/checkout/values-production.yaml", "2.14.1", "2.15.0"),
        ("catalog", "apps/catalog/overlays/prod/kustomization.yaml", "1.9.2", "1.9.3"),
    ],
)
def test_only_the_image_is_carried(edit, app, path, old, new):
    promote = Promote(app=app, source="staging", destination="production")
    assert edit(files_in(EXAMPLE), promote) == ({path: (EXAMPLE / path).read_text().replace(old, new)}, [])


def test_every_image_is_carried_with_its_digest(edit):
    images = f"images:\n- name: r.io/api\n  newTag: v2\n  digest: {NEW_DIGEST}\n- name: r.io/job\n  newTag: v3\n"
    files = overlays(workload(), workload("worker", job="r.io/job:1"), staging=f"nameSuffix: -staging\n{images}")
    assert edit(files, PROMOTE) == (extended(files, PROD_OVERLAY, images), [])


def test_an_environment_keeps_its_own_registry(edit):
    files = overlays(workload(), staging="images:\n- {name: r.io/api, newName: staging.io/api, newTag: v2}\n")
    edits, (warning,) = edit(files, PROMOTE)
    assert edits == extended(files, PROD_OVERLAY, "images:\n- name: r.io/api\n  newTag: v2\n")
    assert "keeps its repository" in warning


def test_the_version_of_a_remote_chart(edit):
    source = "chart: api\ntargetRevision: %s\nhelm:\n  valuesObject: {replicas: %d}\n"
    files = {
        "argo/staging.yaml": application("staging", source % ("2.0.0", 1)),
        "argo/prod.yaml": application("prod", source % ("1.0.0", 3)),
    }
    assert edit(files, PROMOTE) == (changed(files, "argo/prod.yaml", "1.0.0", "2.0.0"), [])


def test_a_flux_release_takes_the_version_and_the_tag(edit):
    files = {
        "envs/staging/api/release.yaml": helm_release("image: {tag: v2}\nreplicas: 1\n", "2.0.0"),
        "envs/prod/api/release.yaml": helm_release("image: {tag: v1}\nreplicas: 3\n", "1.0.0"),
    }
    expected = {"envs/prod/api/release.yaml": helm_release("image: {tag: v2}\nreplicas: 3\n", "2.0.0")}
    assert edit(files, PROMOTE)[0] == expected


def test_nothing_to_carry(edit):
    assert edit(overlays(workload(), prod="replicas:\n- {name: api, count: 3}\n"), PROMOTE) == ({}, [])


def test_an_environment_cannot_be_promoted_to_itself(edit):
    with pytest.raises(InputError, match="both api in prod"):
        edit(overlays(workload()), Promote(app="api", source="production", destination="prod"))


def test_a_tool_that_hides_the_environments_is_named(edit):
    files = chart("a: 1\n", workload(), staging=None, prod=None)
    files["helmwave.yml"] = "releases:\n- name: api\n  chart: ./chart\n"
    with pytest.raises(InputError, match="deployed through Helmsman or Helmwave"):
        edit(files, PROMOTE)
