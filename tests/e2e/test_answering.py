"""The real server, a real git remote, and HTTP fakes: from a signed webhook to the posted comment."""

import os
import re
import signal
from pathlib import Path

import httpx2
import pytest

from mergeops.repo.clones import Clone
from tests.fakes.anthropic import Hold, call, say
from tests.harness import assert_matches_file, eventually, stored_bytes

pytestmark = pytest.mark.slow

QUESTION = "/mergeops what is the log retention in staging?"
ANSWER = say("Staging keeps logs for **14 days** [terraform/environments/staging.tfvars:3-4].")


def test_a_question_and_a_follow_up_after_a_restart(server, github, repo, issue, model, cli):
    model.script(ANSWER)
    asked = issue.comment("maintainer", QUESTION)
    with server:
        for _ in range(3):
            server.send(asked)
        server.finish_jobs()
    (reply,) = issue.replies
    assert issue.reactions == [(asked.comment_id, "eyes")]
    stable = reply.replace(github.url, "https://github.com").replace(repo.git.head, "COMMIT")
    stable = re.sub(r"\$0\.\d+|(?<=mergeops:)\w+", "…", stable.replace(repo.git.head[:7], "COMMIT"))
    assert_matches_file(stable, Path(__file__).parent / "expected/answer.md")

    model.script(
        call("read", path="terraform/environments/production.tfvars"),
        say("90 days [terraform/environments/production.tfvars:4], not 14 [terraform/environments/staging.tfvars:4]."),
    )
    with server:
        server.send(issue.comment("maintainer", "/mergeops what about production?"))
        server.finish_jobs()
    assert "You answered: Staging keeps logs" in model.first_message(1)
    assert "production.tfvars#L4" in issue.replies[1]
    assert "staging.tfvars#L4" in issue.replies[1]

    assert cli("audit", "verify").code == 0
    for secret in (*github.tokens, github.webhook_secret, model.api_key):
        assert secret.encode() not in stored_bytes()
        assert secret not in server.log + model.everything_sent


@pytest.mark.parametrize("whole_group", [True, False], ids=["every process", "the server alone"])
def test_killed_after_the_acknowledgement(server, issue, model, whole_group):
    model.always(ANSWER)
    server.start().send(issue.comment("maintainer", QUESTION))
    server.kill(whole_group)
    assert not issue.replies
    with server:
        server.finish_jobs()
    assert len(issue.replies) == 1
    assert "14 days" in issue.replies[0]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_every_process_is_quiet(server, stop):
    with server:
        eventually(lambda: "the worker is ready" in server.log)
        os.killpg(server.process.pid, stop)
        server.process.wait(30)
    assert "This is a development checkout" in server.log
    assert "Traceback" not in server.log
    assert "restarting" not in server.log


def test_killed_after_the_comment_was_posted(server, github, issue, model):
    model.script(ANSWER)
    posted = github.hold("POST", r"/issues/\d+/comments$", after_effect=True)
    server.start().send(issue.comment("maintainer", QUESTION))
    posted.wait(60)
    server.kill()
    posted.release()
    with server:
        server.finish_jobs()
    assert len(issue.replies) == 1
    assert len(model.requests) == 1


def test_killed_between_model_turns_it_pays_once_and_reads_the_same_commit(server, repo, issue, model):
    second_turn = Hold(ANSWER)
    model.script(call("read", path="README.md"), second_turn, ANSWER)
    commit = repo.git.head
    server.start().send(issue.comment("maintainer", QUESTION))
    second_turn.wait(60)
    server.kill(whole_group=False)
    repo.push({"terraform/environments/staging.tfvars": "log_retention_days = 1\n"})
    with server:
        server.finish_jobs()
    assert model.requests[2] == model.requests[1]
    (reply,) = issue.replies
    assert f"/blob/{commit}/" in reply


def test_it_starts_and_accepts_events_while_github_is_down(server, github, issue):
    github.down = True
    with server:
        assert httpx2.get(f"{server.url}/healthz").status_code == 200
        server.send(issue.comment("maintainer", QUESTION))
        eventually(lambda: "retrying" in server.log)
        assert httpx2.get(f"{server.url}/readyz").status_code == 200
        github.down = False
        server.finish_jobs()
    assert len(issue.replies) == 1


def test_a_thread_runs_in_order_within_the_global_limit_and_all_are_seen_at_once(server, repo, model, monkeypatch):
    monkeypatch.setenv("MERGEOPS_MAX_CONCURRENT_QUESTIONS", "2")
    holds = [Hold(ANSWER), Hold(ANSWER)]
    model.script(*holds)
    model.always(ANSWER)
    busy, other, waiting = (repo.open_issue("maintainer", "Logs") for _ in range(3))
    with server:
        for number in range(4):
            server.send(busy.comment("maintainer", f"{QUESTION} take {number}"))
        server.send(other.comment("maintainer", QUESTION))
        for hold in holds:
            hold.wait(60)
        server.send(waiting.comment("maintainer", QUESTION))
        eventually(lambda: len(busy.reactions) == 4 and waiting.reactions)
        with pytest.raises(AssertionError):
            eventually(lambda: len(model.requests) > 2, timeout=1.5)
        for hold in holds:
            hold.release()
        server.finish_jobs()
    requests = (model.first_message(index).rpartition("<request")[2] for index in range(6))
    assert re.findall(r"take (\d)", "".join(requests)) == ["0", "1", "2", "3"]
    assert [len(each.replies) for each in (busy, other, waiting)] == [4, 1, 1]


def test_the_clone_refreshes_on_a_timer(server, repo, monkeypatch, tmp_path):
    monkeypatch.setenv("MERGEOPS_REFRESH_MINUTES", "0.005")
    clone = Clone(tmp_path / "data", "acme/infra")
    with server:
        first = eventually(clone.last_fetched)
        repo.push({"README.md": "Changed, with no webhook.\n"})
        eventually(lambda: clone.last_fetched() != first)
    assert clone.last_fetched() == repo.git.head
