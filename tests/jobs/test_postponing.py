"""A job that must wait leaves its slot and keeps its turn."""

import time

import pytest

from mergeops.github.webhooks import job_for
from mergeops.jobs import steps
from mergeops.jobs.steps import QueuePosition
from mergeops.store.leases import RateLimits
from tests.harness import EXAMPLE, files_in


@pytest.fixture(autouse=True)
def no_retries_in_place(monkeypatch):
    monkeypatch.setattr(steps, "SECONDS_IN_PLACE", 0)


@pytest.fixture
def services(bot, monkeypatch):
    monkeypatch.setenv("MERGEOPS_REPOS", "acme/infra,acme/other")
    return bot.services


@pytest.fixture
def submit(services):
    def store(thread, text="help"):
        delivery = thread.comment("maintainer", f"/mergeops {text}")
        services.submit(job := job_for(delivery.event, delivery.id, delivery.body, services.redactor))
        return job

    return store


def run(services, job):
    """As the queues would, but whether or not it is due."""
    steps.carry_out(
        services, job.key, QueuePosition(job.thread, services.inbox.standing(job.key).due_at, keeps_order=True)
    )


def test_a_rate_limit_stops_every_request_about_its_repository_and_no_other(services, submit, github, repo, issue):
    other = github.add_repo("acme/other", files_in(EXAMPLE))
    other.roles["maintainer"] = "write"
    elsewhere, beside = other.open_issue("maintainer", "Other"), repo.open_issue("maintainer", "Beside")
    github.fail("GET", "^/repos/acme/infra/", status=403, headers={"Retry-After": "600"})
    run(services, first := submit(issue))
    github.requests.clear()
    run(services, second := submit(beside))
    assert github.requests == []
    run(services, submit(elsewhere))
    assert [len(each.replies) for each in (issue, beside, elsewhere)] == [0, 0, 1]
    assert services.inbox.received() == []
    assert all(services.inbox.standing(each.key).due_at > time.time() + 500 for each in (first, second))
    assert RateLimits(services.database).count() == 1


def test_a_later_request_waits_for_one_that_was_postponed(services, submit, github, issue):
    first, second = submit(issue), submit(issue, "review")
    github.fail("POST", "/comments$")
    for job in (first, second, second):
        run(services, job)
    assert issue.replies == []
    for job in (first, second):
        run(services, job)
    assert ["nothing to review" in each for each in issue.replies] == [False, True]


def test_a_run_that_a_later_one_has_replaced_does_nothing(services, submit, github, issue):
    job = submit(issue)
    github.fail("POST", "/comments$")
    for _ in range(2):
        steps.carry_out(services, job.key, QueuePosition(job.thread, due_at=0))
    assert issue.replies == []


def test_after_a_day_the_failure_is_reported(services, submit, github, issue, monkeypatch):
    monkeypatch.setattr(steps, "PATIENCE_SECONDS", 0)
    job = submit(issue)
    github.fail("GET", "/permission$", times=2)
    run(services, job)
    assert issue.replies == []
    run(services, job)
    assert "502" in issue.replies[0]
    assert services.inbox.counts() == {"failed": 1}


def test_a_rate_limit_is_waited_for_however_old_the_event(services, submit, github, issue):
    job = submit(issue)
    services.inbox.postpone(job.key, job.thread, due_at=1, failing_since=1)
    github.fail("POST", "/reactions$", status=429, headers={"Retry-After": "900"})
    run(services, job)
    assert github.requests[-1][1].endswith("/reactions")
    assert services.inbox.counts() == {"received": 1}


def test_a_failure_that_cannot_be_reported_yet_is_not_lost(services, submit, github, issue):
    job = submit(issue)
    github.fail("GET", "/permission$", status=422, times=2)
    github.fail("POST", "/comments$")
    for _ in range(2):
        run(services, job)
    assert ["422" in each for each in issue.replies] == [True]


def test_a_job_that_keeps_ending_its_worker_is_reported_once(services, submit, issue):
    job = submit(issue)
    for _ in range(2):
        steps.give_up(services, job.key)
    assert ["out of memory" in each for each in issue.replies] == [True]
