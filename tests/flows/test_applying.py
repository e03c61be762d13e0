from types import SimpleNamespace

from mergeops.flows.applying import run_at
from mergeops.repo.commands import GitError, git
from tests.fakes.git import GitRepo


def test_a_later_commit_is_recognised_although_the_first_fetch_of_it_failed(catalog_of, checkout, tmp_path):
    catalog, remote, outages = catalog_of({"a": "1"}), GitRepo(tmp_path / "remote"), [GitError("502")]
    remote.git("pull", str(checkout.path), "main")
    later = remote.commit({"a": "2"})

    def fetch(_revision):
        if outages:
            raise outages.pop()
        git(checkout.path, "fetch", str(remote.path), "main")

    run = run_at(SimpleNamespace(id="plan", passed_freezes=()), catalog, fetch)
    assert [run.contains_commit(later) for _ in range(2)] == [False, True]
