import pytest

from mergeops.core.errors import InputError
from mergeops.plans.edits import DeleteFile, SetValue, WriteFile
from tests.fakes.git import Symlink

FILES = {"a/é b.yaml": "x: 1\n", "link": Symlink("a"), "out": Symlink("../x"), "hooks": Symlink(".git/hooks")}


def test_paths_are_normalised(edit):
    assert edit(FILES, WriteFile(path="./a//c/../new.txt", content="é\r\n")) == ({"a/new.txt": "é\r\n"}, [])


@pytest.mark.parametrize(
    ("action", "content"),
    [
        (WriteFile(path="link/é b.yaml", content="z"), "z"),
        (SetValue(path="link/é b.yaml", key="x", value="2"), "x: 2\n"),
        (DeleteFile(path="link/é b.yaml"), None),
    ],
)
def test_a_symlink_gives_the_real_path(edit, action, content):
    assert edit(FILES, action) == ({"a/é b.yaml": content}, ["link/é b.yaml leads through a symlink to a/é b.yaml."])


@pytest.mark.parametrize(
    "action", [WriteFile(path="a/é b.yaml", content="x: 1\n"), SetValue(path="a/é b.yaml", key="x", value="1")]
)
def test_what_is_already_so_changes_nothing(edit, action):
    assert edit(FILES, action) == ({}, [])


def test_refused_paths(catalog_of):
    catalog = catalog_of(FILES)
    refused = {
        "absolute": ["/a/x"],
        "outside the repository": ["../x", "a/../../x", "out"],
        "git's own folder": [".git/config", "a/.GIT/x", ".git./x", "GIT~1/x", "hooks/x"],
        "control character": ["a\0b", "a\nb", ".g\u200cit/x"],
        "a folder": ["a", "link", "", ".", "new/"],
        "is a file": ["a/é b.yaml/x"],
        "longer than": ["x" * 256],
    }
    for reason, path in ((reason, path) for reason, paths in refused.items() for path in paths):
        for action in (
            WriteFile(path=path, content=""),
            DeleteFile(path=path),
            SetValue(path=path, key="a", value="1"),
        ):
            with pytest.raises(InputError, match=reason):
                action.edit(catalog)


def test_a_missing_file_cannot_be_deleted(edit):
    with pytest.raises(InputError, match="There is no file"):
        edit(FILES, DeleteFile(path="a/missing"))
