import os

from mergeops.flows.sources import RepoSources
from mergeops.github.repository import GitHubRepo
from mergeops.repo.clones import Clone, tidy_clones
from mergeops.repo.commands import git


def test_tidying_forgets_old_pulls_but_not_under_a_job_that_reads_one(bot, repo, tmp_path):
    pull = repo.open_pull("maintainer", "Notes", {"NOTES.md": "New"})
    services, clone = bot.services, Clone(tmp_path / "data", "acme/infra")
    bot.deliver(pull.opened)
    head = RepoSources(services, GitHubRepo(services.github, "acme/infra")).default_branch().at(pull.head)

    def refs_after_tidying():
        tidy_clones(tmp_path / "data", {"acme/infra"})
        return git(clone.directory, "for-each-ref", "--format=%(refname)").split()

    assert refs_after_tidying() == refs_after_tidying() == ["refs/heads/default", "refs/pull/1/head"]
    for _ in range(2):
        os.utime(clone.directory / "tidied", (0, 0))
        assert refs_after_tidying() == ["refs/heads/default"]
    assert head.lines("NOTES.md") == ["New"]
    tidy_clones(tmp_path / "data", set())
    assert not clone.directory.exists()
