import pytest


@pytest.fixture
def edit(catalog_of):
    """Commits some files, and gives the text of those that an action changes, with its warnings."""

    def run(files, action):
        edited = action.edit(catalog_of(files))
        return {path: content and content.decode() for path, content in edited.files.items()}, edited.warnings

    return run
