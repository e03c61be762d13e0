import pytest

from mergeops.apps.tree import Mount, Tree
from mergeops.core.errors import InputError
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.fakes.git import GitRepo, Symlink

OTHER = Mount("example.com/other", {"private.yaml": b"theirs"})


@pytest.fixture
def mount_of(tmp_path):
    def commit(files, **details):
        remote = GitRepo(tmp_path / "remote")
        return Mount("example.com/base@v1", Snapshot(remote.path, remote.commit(files), Redactor()), **details)

    return commit


def test_each_file_is_read_from_its_own_repository(snapshot_of, mount_of):
    base = mount_of({"app/a.yaml": "remote", "link": Symlink("app/../app")})
    plain = Tree(snapshot_of({"a.yaml": "ours"}))
    tree = plain.mounting(base).mounting(OTHER).edited({"b.yaml": b"edited"})
    paths = ["a.yaml", "b.yaml", f"{base.root}/link/a.yaml", f"{OTHER.root}/private.yaml"]

    tree.preload(tree.files)

    assert [tree.text(each) for each in paths] == ["ours", "edited", "remote", "theirs"]
    assert [tree.mount_of(each) for each in paths] == [None, None, base, OTHER]
    assert tree.with_mount_names(f"{base.root}/app is wrong") == "example.com/base@v1/app is wrong"
    assert list(plain.files) == ["a.yaml"]


@pytest.mark.parametrize("at", ["", "vendor/base"])
@pytest.mark.parametrize("way", ["../../secret.yaml", f"../../{OTHER.root}/private.yaml", "/secret.yaml"])
def test_no_path_or_symlink_leads_out_of_a_mount(snapshot_of, mount_of, at, way):
    base = mount_of({"link": Symlink(way)}, at=at)
    tree = Tree(snapshot_of({"secret.yaml": "ours"})).mounting(OTHER).mounting(base)

    with pytest.raises(InputError, match="outside the repository"):
        tree.content(f"{base.root}/link")
    with pytest.raises(InputError, match="outside the repository"):
        tree.joined(base.root, way)


def test_repository_cannot_plant_files_in_a_mount(snapshot_of):
    tree = Tree(snapshot_of({f"{OTHER.root}/planted.yaml": "ours"})).mounting(OTHER)

    assert tree.under(OTHER.root) == [f"{OTHER.root}/private.yaml"]
