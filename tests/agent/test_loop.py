import re
import threading
from functools import partial

import pytest

from mergeops.agent import loop
from mergeops.repo.commands import git as run_git
from mergeops.tools import files, toolbox
from tests.fakes.anthropic import Hold, call, calls, error, refuse, say, truncated

RETENTION = "what is the log retention in staging?"
STAGING = "terraform/environments/staging.tfvars"
ANSWER = say(f"14 days [{STAGING}:4].")


def test_the_first_message_holds_the_hits_and_the_prefix_is_cached(bot, issue, model):
    model.script(call("list"), ANSWER)
    reply = bot.ask(issue, RETENTION)
    assert "4| log_retention_days = 14" in model.first_message()
    assert (
        model.requests[0]["system"][-1]["cache_control"]
        == model.requests[1]["messages"][-1]["content"][-1]["cache_control"]
    )
    assert "model: claude-sonnet-5-5 · playbook: none matched" in reply
    assert [entry["tool"] for entry in bot.audited("tool_call")] == ["search", "list"]


def test_debugging_goes_to_the_deep_model_which_loads_a_playbook(bot, issue, model, monkeypatch):
    monkeypatch.setenv("MERGEOPS_DEEP_MODEL", "claude-opus-4-8")
    model.script(call("load_playbook", playbook="failing-pod"), say("Unclear."))
    reply = bot.ask(issue, "checkout keeps crashing in production")
    assert "- failing-pod: " in model.requests[0]["system"][0]["text"]
    assert "OOMKilled" in model.tool_results()[0]
    assert "model: claude-opus-4-8 · playbook: failing-pod" in reply


def test_a_failed_citation_gets_one_chance_to_be_corrected(bot, issue, model):
    model.script(say("14 days [staging.tfvars:4]."), ANSWER)
    assert "failed the check" not in bot.ask(issue, RETENTION)
    assert "staging.tfvars:4 (no such file)" in model.requests[1]["messages"][-1]["content"][0]["text"]


def test_a_model_that_repeats_one_call_stops_at_the_turn_limit(bot, issue, model, monkeypatch):
    monkeypatch.setenv("MERGEOPS_MAX_TURNS", "3")
    model.always(call("read", path="README.md"))
    reply = bot.ask(issue, RETENTION)
    assert len(model.requests) == 3
    assert "last turn" in model.requests[2]["messages"][-1]["content"][-1]["text"]
    assert reply.startswith("I stopped because this question reached its limit of 3 model turns")
    assert STAGING in reply
    assert "README.md?plain=1#L1" in reply


@pytest.fixture
def hanging_list(monkeypatch):
    ended = threading.Event()
    monkeypatch.setattr(files.ListTool, "run", lambda *_: ended.wait())
    yield
    ended.set()


@pytest.mark.parametrize("step", [call("list"), Hold(ANSWER), error(429, "rate_limit_error", "", {"retry-after": 50})])
def test_whatever_hangs_it_stops_at_the_deadline(bot, repo, issue, model, hanging_list, step):
    repo.push({".github/mergeops.yaml": "budgets: {deadline_seconds: 0.8}"})
    model.always(step)
    reply = bot.ask(issue, RETENTION)
    assert "deadline of 0.8 s" in reply
    assert STAGING in reply


def test_near_the_deadline_tools_are_cut_short_and_the_model_must_answer(bot, issue, model, hanging_list, monkeypatch):
    monkeypatch.setattr(loop, "SHARE_OF_TIME_FOR_LOOKING", 0.01)
    model.script(call("list"), ANSWER)
    assert bot.ask(issue, RETENTION).startswith("14 days")
    result, notice = model.requests[1]["messages"][-1]["content"]
    assert result["content"].startswith("Not finished") and "last turn" in notice["text"]


def test_a_slow_tool_is_an_error_that_the_model_can_work_around(bot, issue, model, hanging_list, monkeypatch):
    monkeypatch.setattr(toolbox, "TIMEOUT_SECONDS", 0.1)
    model.script(call("list"), ANSWER)
    assert bot.ask(issue, RETENTION).startswith("14 days")
    assert "took longer" in model.tool_results()[0]


def test_the_spend_cap_holds_across_a_threads_questions(bot, repo, issue, model, monkeypatch):
    monkeypatch.setenv("MERGEOPS_THREAD_USD", "0.25")
    model.always(lambda request: say(f"14 days [{STAGING}:4].", output_tokens=request["max_tokens"]))
    replies = [bot.ask(issue, RETENTION) for _ in range(3)]
    assert 0.2 < sum(float(re.search(r"cost: \$([\d.]+)", each)[1]) for each in replies) <= 0.25
    assert "spend cap of $0.25" in replies[2]
    assert len(model.requests) == 2
    assert bot.ask(repo.open_issue("maintainer", "Afresh"), RETENTION).startswith("14 days")


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (refuse(), "declined"),
        (truncated(call("read", path="README.md")), "cut off"),
        (error(401, "authentication_error", "invalid key"), "invalid key"),
    ],
)
def test_a_model_that_fails_still_leaves_the_search_hits(bot, issue, model, step, reason):
    model.script(step)
    reply = bot.ask(issue, RETENTION)
    assert reason in reply
    assert STAGING in reply
    assert len(bot.audited("tool_call")) == 1


def test_calls_in_one_turn_are_bounded(bot, issue, model):
    model.script(calls(*[call("owners", path="README.md")] * 12), ANSWER)
    bot.ask(issue, RETENTION)
    assert [each.startswith("Not run") for each in model.tool_results()] == [False] * 10 + [True] * 2


def test_recent_changes_are_cited_by_commit(bot, repo, issue, model):
    repo.push({STAGING: "log_retention_days = 7\n"}, message="Shorten logs, fixes #12")
    model.script(call("recent_changes"), say(f"Retention was shortened [commit {repo.git.head[:7]}]."))
    reply = bot.ask(issue, "what changed recently?")
    assert f"/commit/{repo.git.head}) Shorten logs, fixes `#12`" in reply


def test_a_merge_commit_has_its_diff_and_can_be_reverted(cli, checkout, model):
    git = partial(run_git, checkout.path, "-c", "user.name=t", "-c", "user.email=t@example.invalid")
    before, branch = checkout.commit({"a.yaml": "size: 1\n"}), checkout.commit({"a.yaml": "size: 2\n"})
    merge = git("commit-tree", f"{branch}^{{tree}}", "-p", before, "-p", branch, "-m", "Grow")
    git("update-ref", "HEAD", merge)
    model.script(call("diff", commit=merge), say(f"It grew from 1 to 2 [commit {merge[:7]}]."))
    assert cli("ask", "--repo", checkout.path, "Why did it grow?").out.startswith("It grew from 1 to 2")
    assert "-1| size: 1\n+1| size: 2" in model.tool_results()[0]
    assert cli("plan", "--repo", checkout.path, "--json", f"revert {merge}").json["edited_files"] == ["a.yaml"]


def test_the_model_is_told_when_a_hit_is_in_a_folder_that_nothing_deploys(cli, checkout, model):
    files = {"overlays/prod/kustomization.yaml": "resources: [../../base/shop]\n"}
    for app in ("shop", "abacus"):
        files[f"base/{app}/kustomization.yaml"] = "resources: [app.yaml]\n"
        files[f"base/{app}/app.yaml"] = f"apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: {app}}}\n"
    checkout.commit(files)
    model.always(say("Unclear."))
    cli("ask", "--repo", checkout.path, "is abacus backed up?")
    assert "seems not to be deployed. Nothing deploys it: it lies in base" in model.first_message()
