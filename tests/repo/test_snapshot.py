import pytest

from mergeops.core.errors import InputError
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.fakes.git import Symlink


@pytest.mark.parametrize("content", [b"a\nb\x0cc\n", b"a\r\nb\x0cc\r\n", b"\xef\xbb\xbfa\nb\x0cc"])
def test_lines_are_gits_lines_however_the_file_was_saved(snapshot_of, content):
    assert snapshot_of({"my docs/é.yml": content}).lines("my docs/é.yml") == ["a", "b\x0cc"]


def test_it_reads_the_commit_and_not_the_work_tree(snapshot_of, checkout):
    snapshot = snapshot_of({"a.yaml": "committed\n"})
    (checkout.path / "a.yaml").write_text("edited\n")
    assert snapshot.lines("a.yaml") == ["committed"]


def test_symlinks_are_followed_only_inside(snapshot_of):
    links = {"env/prod": "../base", "env/up": "../../etc/passwd", "absolute": "/etc/passwd", "loop": "loop"}
    snapshot = snapshot_of({"base/a.yaml": "x\n", **{path: Symlink(target) for path, target in links.items()}})
    assert snapshot.lines("env/prod/a.yaml") == ["x"]
    for path, reason in (("env/up", "outside"), ("absolute", "outside"), ("loop", "loop"), ("../x", "outside")):
        with pytest.raises(InputError, match=reason):
            snapshot.lines(path)


def test_a_folder_can_be_the_root_but_the_default_is_the_whole_checkout(checkout, monkeypatch):
    checkout.commit({"top.txt": "", "infra/a.yaml": ""})
    assert list(Snapshot.local(checkout.path / "infra", Redactor()).files) == ["a.yaml"]
    monkeypatch.chdir(checkout.path / "infra")
    assert list(Snapshot.local(None, Redactor()).files) == ["infra/a.yaml", "top.txt"]
