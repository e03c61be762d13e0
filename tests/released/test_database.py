"""A database that the released server left, with jobs waiting, opens whole, and today's server finishes them."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from tests.fakes.anthropic import say
from tests.harness import Server
from tests.released.restore import FIXTURES, restore_postgres, restore_repo, restore_sqlite, restore_threads

VALUES = "charts/checkout/values-staging.yaml"
FIRST_QUESTION, FIRST_ANSWER = "why is checkout so small in staging?", "Staging runs one replica"
JOB_KINDS = {"message", "pull", "plan_check", "closed", "alert_playbook", "observed_fix", "merge_group", "push"}
CENTURY_IN_DAYS = 100 * 365


@pytest.fixture(params=["sqlite", "postgres"])
def engine(request):
    if request.param == "postgres":
        request.getfixturevalue("on_postgres")
        restore_postgres(os.environ["MERGEOPS_DATABASE_URL"])
    else:
        restore_sqlite(Path(os.environ["MERGEOPS_DATA_DIR"]))
    return request.param


@pytest.fixture
def repo(engine, github, model, bind_clusters, monkeypatch):
    """GitHub as it was when the released server stopped."""
    # The recorded plans last a century and the transcripts are kept as long, so that today's date does not matter.
    monkeypatch.setenv("MERGEOPS_PLAN_HOURS", str(CENTURY_IN_DAYS * 24))
    monkeypatch.setenv("MERGEOPS_RETENTION_DAYS", str(CENTURY_IN_DAYS))
    bind_clusters()
    model.always(say(f"Production takes the customers' traffic, and staging does not [{VALUES}:1]."))
    repo = restore_repo(github, FIXTURES / engine)
    restore_threads(repo, FIXTURES / engine)
    return repo


def workflow_statuses(engine):
    if engine == "postgres":
        with psycopg.connect(os.environ["MERGEOPS_DATABASE_URL"]) as connection:
            return dict(connection.execute("SELECT workflow_uuid, status FROM dbos.workflow_status").fetchall())
    with closing(sqlite3.connect(Path(os.environ["MERGEOPS_DATA_DIR"], "mergeops-jobs.sqlite"))) as connection:
        return dict(connection.execute("SELECT workflow_uuid, status FROM workflow_status"))


def test_every_record_is_read(engine, bot):
    services = bot.services
    verdict = services.audit.verify()
    assert (verdict.entries, verdict.problem) == (26, None)
    assert services.inbox.counts() == {"done": 8, "queued": 9, "received": 1}

    (exchange,) = services.conversations.thread("acme/infra#1")
    assert exchange.question.text == FIRST_QUESTION
    assert [turn.role for turn in exchange.turns] == ["user", "assistant", "user", "assistant"]
    assert exchange.answer.answer.startswith(FIRST_ANSWER)

    records = sorted((each.pull, each.origin, each.requesters, each.state) for each in services.plans.of("acme/infra"))
    assert records == [(pull, 2, ["maintainer"], "open") for pull in (3, 4, 5)]


def test_an_open_plan_can_be_replanned(repo, bot):
    pull = repo.threads[4]
    assert bot.ask(pull, "replan").startswith("**Planned in #5")


@pytest.mark.slow
def test_the_worker_finishes_every_queued_job(engine, repo, bot, model, alertmanager, tmp_path):
    services = bot.services
    waiting = [name for name, status in workflow_statuses(engine).items() if status == "ENQUEUED"]
    jobs = [json.loads(services.inbox.standing(name.partition(":")[2]).event.job) for name in waiting]
    assert {job["kind"] for job in jobs} == JOB_KINDS
    question, changes, silence, scale_mailer, scale_checkout, by_hand, alert, observed = repo.threads

    with Server(tmp_path / "log") as server:
        server.finish_jobs()
        assert services.inbox.counts().keys() == {"done"}, server.log
    statuses = workflow_statuses(engine)
    assert {statuses[name] for name in waiting} == {"SUCCESS"}

    assert question.replies[-1].startswith("Production takes the customers' traffic")
    (follow_up,) = [str(each["messages"]) for each in model.requests if "why is production larger?" in str(each)]
    assert FIRST_QUESTION in follow_up
    assert FIRST_ANSWER in follow_up
    assert any("`/mergeops help`" in reply for reply in changes.replies)
    assert alert.replies[-1].startswith("Production takes the customers' traffic")
    assert observed.replies[-1].startswith("**Planned in #9")

    assert silence.replies[-1].startswith("**Applied and verified")
    assert len(alertmanager.silences) == 1
    assert scale_mailer.replies[-1].startswith("**Not verified")

    (merge_group,) = [job for job in jobs if job["kind"] == "merge_group"]
    conclusions = {(run["name"], run["head_sha"]): run["conclusion"] for run in repo.check_runs}
    assert conclusions["mergeops/plan", scale_checkout.head] == "neutral"
    assert conclusions["mergeops/plan", merge_group["head"]] == "success"
    assert ("mergeops/review", merge_group["head"]) in conclusions
    assert "latest" in by_hand.replies[-1]

    verdict = services.audit.verify()
    assert verdict.entries > 26
    assert verdict.problem is None
