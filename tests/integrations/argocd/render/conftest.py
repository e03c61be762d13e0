import pytest


@pytest.fixture
def rendered(catalog_of):
    """Commits some files, and renders the Application of a name."""

    def render(files, name="api"):
        catalog = catalog_of(files)
        return catalog.rendered(
            next(each for each in catalog.targets if each.controller and each.controller.name == name)
        )

    return render
