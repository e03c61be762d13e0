import pytest

from tests.fakes.git import Submodule
from tests.integrations.flux.render.repositories import released, shop, source
from tests.samples import PRIVILEGED, application, changed_fields, chart, deployment, kustomization, unreviewed

pytestmark = pytest.mark.usefixtures("fetching")

RECURSING = {"clusters/prod/source.yaml": source(recurseSubmodules=True)}
READERS = {
    "kustomization": {"api/kustomization.yaml": kustomization("../vendor/lib/deploy")},
    "application": {"argocd/api.yaml": application("api", path="vendor/lib/chart")},
    "directory": {
        "argocd/api.yaml": application("api", path="vendor", directory={"recurse": True, "include": "*api.yaml"})
    },
    "flux": RECURSING | shop(path="./vendor/lib/deploy"),
    "flux overlay": RECURSING | shop() | {"apps/shop/kustomization.yaml": kustomization("../../vendor/lib/deploy")},
    "helm release": RECURSING | released({"chart": "./vendor/lib/chart"}),
}


@pytest.fixture
def bump(git_host, reviewed):
    files = {"deploy/kustomization.yaml": kustomization("api.yaml"), "deploy/api.yaml": deployment(), **chart("chart")}
    library = git_host.add("acme/lib", files)
    first = library.head
    values = 'size: 1\ndebug: true\ntag: "2.0"\n'
    second = library.commit({"deploy/api.yaml": deployment(image="api:2.0", **PRIVILEGED), "chart/values.yaml": values})

    def review(readers, commit=second, address=f"{git_host.url}/acme/lib.git"):
        modules = f'[submodule "lib"]\n\tpath = vendor/lib\n\turl = "{address}"\n'
        return reviewed(
            readers | {".gitmodules": modules, "vendor/lib": Submodule(first)}, {"vendor/lib": Submodule(commit)}
        )

    return review


@pytest.mark.parametrize("reader", READERS)
def test_bump_shows_the_objects_that_change(bump, reader):
    review = bump(READERS[reader])
    assert ("image", "api:1.0", "api:2.0") in changed_fields(review)
    assert {(each.path, each.line) for each in review.findings} == {("vendor/lib", 1)}
    assert (review.reviewed, unreviewed(review)) == (["vendor/lib"], "")


def test_relative_address_starts_from_this_repositorys(bump, checkout, git_host):
    checkout.git("remote", "add", "origin", f"{git_host.url}/acme/infra.git")
    review = bump(READERS["kustomization"], address="../lib")
    assert ("image", "api:1.0", "api:2.0") in changed_fields(review)


def test_commit_that_cannot_be_had_is_listed(bump):
    review = bump(READERS["kustomization"], "1" * 40)
    assert (review.changes, review.findings) == ([], [])
    assert "The git submodule vendor/lib was not fetched" in unreviewed(review)


def test_flux_reads_no_submodule_unless_it_is_told_to(bump, git_host):
    review = bump(READERS["flux overlay"] | {"clusters/prod/source.yaml": source()})
    assert "not known to check out" in unreviewed(review)
    assert review.changes == []
