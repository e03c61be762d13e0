"""A job goes on in a replica whose clone is new."""

import shutil

import pytest

from mergeops.github.jobs import PlanCheck
from mergeops.github.webhooks import job_for
from mergeops.jobs import steps
from mergeops.jobs.steps import QueuePosition


@pytest.mark.parametrize("interrupted_at", ["/git/commits$", "/git/refs$", "/pulls$"])
@pytest.mark.parametrize("after_effect", [False, True])
def test_a_plan_is_opened_once_and_checked_at_its_head(
    bot, github, repo, issue, tmp_path, monkeypatch, interrupted_at, after_effect
):
    monkeypatch.setattr(steps, "SECONDS_IN_PLACE", 0)
    services, asked = bot.services, issue.comment("maintainer", "/mergeops scale checkout to 5 in staging")
    services.submit(job := job_for(asked.event, asked.id, asked.body, services.redactor))
    github.fail("POST", interrupted_at, after_effect=after_effect)
    steps.carry_out(services, job.key, QueuePosition(job.thread, 0))
    assert issue.replies == []

    shutil.rmtree(tmp_path / "data/clones")
    repo.push({"NOTES.md": "Main has moved on.\n"})
    steps.carry_out(services, job.key)
    bot.run_jobs(services)
    (pull,) = repo.pulls
    assert [each.startswith(f"**Planned in #{pull.number}") for each in issue.replies] == [True]
    assert [(each["head_sha"], each["conclusion"]) for each in repo.check_runs] == [(pull.head, "success")]


def test_a_commit_is_checked_before_its_pr_shows_it(bot, repo, issue, tmp_path):
    bot.ask(issue, "scale checkout to 5 in staging")
    (pull,) = repo.pulls
    pushed = repo.git.git("commit-tree", "-p", pull.head, "-m", "Replanned", f"{pull.head}^{{tree}}")
    repo.git.git("update-ref", f"refs/heads/{pull.branch}", pushed)
    shutil.rmtree(tmp_path / "data/clones")
    services, about = bot.services, {"repo": "acme/infra", "number": pull.number, "author": "maintainer"}
    services.submit(PlanCheck(**about, delivery="replan", installation_id=None, head=pushed))
    bot.run_jobs(services)
    assert (repo.check_runs[-1]["head_sha"], repo.check_runs[-1]["conclusion"]) == (pushed, "success")
