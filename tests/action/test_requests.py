"""Questions and other requests, when each run starts with an empty database."""

import hashlib
import json
import signal

import pytest

from tests.fakes.anthropic import say
from tests.fakes.server import Hold

QUESTION = "what is the log retention in staging?"


def test_a_question_is_answered_once_however_often_its_workflow_runs(runner, issue, model, tmp_path):
    model.script(say("I cannot tell."))
    asked = issue.comment("maintainer", f"/mergeops {QUESTION}")
    first, again = runner.succeeds(asked), runner.succeeds(asked)
    assert (len(issue.replies), len(model.requests), issue.reactions) == (1, 1, [(asked.comment_id, "eyes")])
    assert "**Done.**" in first.summary
    assert "An earlier run has replied" in again.summary
    assert {each.name for each in (tmp_path / "runner").iterdir()} == {"event.json", "summary.md"}
    assert not (tmp_path / "data").exists()


def test_a_planted_marker_suppresses_no_reply(runner, issue):
    asked = issue.comment("maintainer", "/mergeops help")
    marker = hashlib.sha256(f"acme/infra#1/{asked.comment_id}/comment/0".encode()).hexdigest()[:24]
    tag = f"<!-- mergeops:{marker} -->"
    issue.add_comment("stranger", tag)
    issue.add_comment("another-app[bot]", tag)
    issue.add_comment("github-actions[bot]", f"```\n{tag}\n```\nwas in the file.")
    runner.succeeds(asked)
    assert issue.replies[-1].endswith(tag)
    assert "never writes to a cluster" in issue.replies[-1]
    assert "`@" not in issue.replies[-1]


def test_a_follow_up_builds_on_the_question_before_it(runner, issue):
    assert "log_retention_days = 14" in runner.ask(issue, QUESTION)
    first_passage = runner.ask(issue, "what about production?").split("```")[1]
    assert "log_retention_days" in first_passage
    assert "= 14" not in first_passage


def test_the_threads_budget_holds_across_runs_and_a_stranger_cannot_spend_it(runner, repo, issue, model, monkeypatch):
    model.script(*(say("I cannot tell.", output_tokens=15_000) for _ in range(3)))
    replies = [runner.ask(issue, QUESTION) for _ in range(2)]
    # Each cost a little over $0.15.
    monkeypatch.setenv("MERGEOPS_THREAD_USD", "0.3")
    replies.append(runner.ask(issue, QUESTION))
    assert "earlier questions in this thread" in json.dumps(model.requests[1])
    assert "spend cap" not in replies[1]
    assert "spend cap" in replies[-1]
    assert len(model.requests) == 2

    other = repo.open_issue("maintainer", "Another thread")
    other.add_comment("stranger", replies[-1])
    assert "spend cap" not in runner.ask(other, QUESTION)


def test_a_stranger_is_refused_once_in_a_thread(runner, issue):
    assert "needs write permission" in runner.ask(issue, QUESTION, "stranger")
    runner.succeeds(again := issue.comment("stranger", "/mergeops please?"))
    assert len(issue.replies) == 1
    assert (again.comment_id, "confused") in issue.reactions


def test_a_thread_keeps_its_cluster(runner, issue, monkeypatch, tmp_path):
    nowhere = {"reader": {"kubeconfig": str(tmp_path / "absent")}}
    monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps({"blue": nowhere, "green": nowhere}))
    monkeypatch.setenv("MERGEOPS_BINDINGS", json.dumps({"acme/infra": {"clusters": ["*"], "namespaces": ["*"]}}))
    runner.ask(issue, "switch to the green cluster")
    reply = runner.ask(issue, "investigate scratch")
    assert "green" in reply
    assert "blue" not in reply


def test_with_the_apps_key_it_is_the_app_that_replies(as_app, github, issue):
    asked = issue.comment("maintainer", f"@{github.app_slug} help")
    as_app.succeeds(asked, GITHUB_TOKEN="")
    as_app.succeeds(asked, GITHUB_TOKEN="")
    (reply,) = issue.replies
    assert f"`@{github.app_slug}`" in reply


@pytest.mark.parametrize("text", ["Thanks, @alice.", "Write `/mergeops help`.", "@github-actions help", "Fine."])
def test_other_comments_cause_no_request(runner, github, issue, text):
    assert "Nothing to do" in runner.succeeds(issue.comment("maintainer", text)).summary
    assert github.requests == []


class TestFailures:
    def test_a_failed_job_fails_the_run_and_a_re_run_finishes_it(self, runner, github, issue):
        github.fail("GET", "/permission$", status=403)
        failed = runner(asked := issue.comment("maintainer", f"/mergeops {QUESTION}"))
        assert failed.code == 3
        assert "::error::GitHub answered 403" in failed.err
        assert "GitHub answered 403" in failed.summary
        runner.succeeds(asked)
        failure, answer = issue.replies
        assert failure.startswith("I could not finish")
        assert "log_retention_days = 14" in answer

    def test_an_outage_ends_at_the_time_limit_with_a_reply(self, runner, github, issue):
        github.fail("GET", "/permission$", times=1000)
        run = runner(issue.comment("maintainer", "/mergeops help"), "--minutes", "0.01")
        assert run.code == 3
        assert "not finished within the limit of 0.01 minutes" in issue.replies[0]

    def test_the_time_limit_interrupts_the_model(self, runner, issue, model):
        def ring_now(_request):
            signal.setitimer(signal.ITIMER_REAL, 0.001)
            return Hold(say("Too late."))

        model.script(ring_now)
        assert runner(issue.comment("maintainer", f"/mergeops {QUESTION}")).code == 3
        (reply,) = issue.replies
        assert "not finished within the limit" in reply

    def test_a_bad_token_is_named_at_once_and_never_shown(self, runner, issue):
        run = runner(issue.comment("maintainer", "/mergeops help"), GITHUB_TOKEN="not-a-real-token")
        assert (run.code, issue.replies) == (3, [])
        assert "does not accept GITHUB_TOKEN" in run.summary
        assert "not-a-real-token" not in run.out + run.err + run.summary

    @pytest.mark.parametrize(
        ("variables", "said"),
        [
            ({"GITHUB_EVENT_NAME": ""}, "GITHUB_EVENT_NAME is not set"),
            ({"GITHUB_EVENT_PATH": "/absent.json"}, "Cannot read GITHUB_EVENT_PATH"),
            ({"GITHUB_EVENT_NAME": "pull_request"}, "holds no pull_request event: pull_request: Field required"),
            ({"GITHUB_REPOSITORY": "acme/other"}, "The event is from acme/infra"),
            ({"GITHUB_TOKEN": ""}, "Set GITHUB_TOKEN"),
            ({"MERGEOPS_GITHUB_APP_ID": "1"}, "MERGEOPS_GITHUB_PRIVATE_KEY_FILE"),
        ],
    )
    def test_bad_input_is_named(self, runner, issue, variables, said):
        run = runner(issue.comment("maintainer", "/mergeops help"), **variables)
        assert (run.code, issue.replies) == (2, [])
        assert said in run.err
