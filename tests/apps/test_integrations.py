"""The catalog knows a system only through its manifest, and loads its code only for a repository that uses it."""

import subprocess
import sys
from pathlib import Path

import pytest

import mergeops.integrations
from mergeops import registry
from mergeops.apps.catalog.lookup import find_target
from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.goals.count import scale
from mergeops.apps.edit.workload_fields import EditSubject
from mergeops.apps.origin import find_origin
from tests.samples import chart, deployment, dump, manifest

STACK = {"web/stack.yaml": "name: web\nenv: staging\nreplicas: 2\n"}


@pytest.fixture
def stacks(monkeypatch):
    """Adds the folder `stacks` to the integrations."""
    monkeypatch.setattr(
        mergeops.integrations, "__path__", [*mergeops.integrations.__path__, str(Path(__file__).parent)]
    )
    monkeypatch.setattr(registry, "NAMES", (*registry.NAMES, "stacks"))
    registry.integrations.cache_clear()
    yield
    registry.integrations.cache_clear()


def test_a_new_folder_gives_targets_source_lines_and_edits(stacks, catalog_of):
    catalog = catalog_of(STACK)
    target = find_target(catalog, "web", "staging")
    (resource,) = catalog.rendered(target).resources

    origin = find_origin(catalog, target, resource, ("spec", "replicas"))
    draft = scale(Draft.of(catalog, target), EditSubject(target, "web", ()), 5)

    assert (origin.row.path, origin.row.number, origin.is_proven) == ("web/stack.yaml", 3, True)
    assert draft.files == {"web/stack.yaml": b"name: web\nenv: staging\nreplicas: 5\n"}


def test_a_new_folder_gives_reviews(stacks, reviewed):
    found = reviewed(STACK, {"web/stack.yaml": "name: web\nenv: staging\nreplicas: 3\n"})
    assert (found.reviewed, found.not_reviewed) == (["web/stack.yaml"], [])
    assert len(found.changes) == 1


def systems_loaded_by_a_review(checkout, base, change):
    commits = checkout.commit(base), checkout.commit(change)
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import mergeops.__main__"
    arguments = ["review", "--base", commits[0], "--head", commits[1], "--repo", checkout.path]
    output = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True).stdout
    # A manifest is its package's `__init__`, so only the modules below that are the integration's code.
    modules = (each.split(".") for each in output.split() if each.startswith("mergeops.integrations."))
    return {each[2] for each in modules if len(each) > 3}


def test_a_review_of_charts_loads_no_other_renderer(checkout):
    change = {"charts/api/values.yaml": 'size: 2\ndebug: false\ntag: "1.0"\n'}
    assert systems_loaded_by_a_review(checkout, chart(), change) == {"helm", "kubernetes"}


def test_a_helm_release_among_plain_manifests_loads_flux(checkout):
    release = dump(manifest("HelmRelease", "cache", "helm.toolkit.fluxcd.io/v2", spec={}))
    base = {"api/api.yaml": deployment(), "api/cache.yaml": release}
    assert "flux" in systems_loaded_by_a_review(checkout, base, {"api/api.yaml": deployment(replicas=2)})
