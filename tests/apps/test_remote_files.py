import pytest

from mergeops.apps.render.remote_files import _source_of_file


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("acme/base/releases/download/v1.2.0/all.yaml", "acme/base"),
        ("operator/1.2.0/all.yaml", "operator"),
        ("acme/team/base/-/raw/v1.2.0/all.yaml", "acme/team/base"),
        ("api/v4/projects/7/packages/all.yaml", "api/v4/projects/7/packages/all.yaml"),
    ],
)
def test_a_file_gives_trust_to_no_more_than_its_project(path, source):
    assert str(_source_of_file(f"https://git.example/{path}")) == f"git.example/{source}"
