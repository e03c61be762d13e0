"""A job goes on in a replica whose clone is new."""

import shutil

import pytest

from mergeops.github.webhooks import job_for
from mergeops.jobs import postponing, steps
from mergeops.jobs.postponing import Place


@pytest.mark.parametrize("interrupted_at", ["/git-receive-pack$", "/pulls$"])
@pytest.mark.parametrize("after_effect", [False, True])
def test_a_plan_is_opened_once_and_checked_at_its_head(
    bot, github, repo, issue, tmp_path, monkeypatch, interrupted_at, after_effect
):
    monkeypatch.setattr(postponing, "SECONDS_IN_PLACE", 0)
    services, asked = bot.services, issue.comment("maintainer", "/mergeops scale checkout to 5 in staging")
    services.submit(job := job_for(asked.event, asked.id, asked.body, services.redactor))
    github.fail("POST", interrupted_at, after_effect=after_effect)
    steps.carry_out(services, job.key, Place(job.thread, 0))
    assert issue.replies == []

    shutil.rmtree(tmp_path / "data/clones")
    repo.push({"NOTES.md": "Main has moved on.\n"})
    steps.carry_out(services, job.key)
    bot.run_jobs(services)
    (pull,) = repo.pulls
    assert [each.startswith(f"**Planned in #{pull.number}") for each in issue.replies] == [True]
    assert [(each["head_sha"], each["conclusion"]) for each in repo.check_runs] == [(pull.head, "success")]
