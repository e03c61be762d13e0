import pytest

from tests.plans.edits.conftest import edit as edit


@pytest.fixture
def render(catalog_of):
    """Commits some files, and renders the Kustomization `shop` of one cluster."""

    def run(files, cluster="prod"):
        catalog = catalog_of(files)
        declared = [each for each in catalog.targets if each.controller and each.controller.name == "shop"]
        (target,) = [each for each in declared if each.cluster == cluster]
        return catalog.rendered(target)

    return run
