import json

import pytest

from mergeops.flows import commands
from mergeops.repo.clones import Clone
from tests.fakes.anthropic import call, say
from tests.harness import stored_bytes

RETENTION = "what is the log retention in staging?"
STAGING = "terraform/environments/staging.tfvars"


def test_help_lists_what_works(bot, repo, issue, model):
    repo.push({"playbooks/broken.md": "No frontmatter."})
    reply = bot.ask(issue, "help")
    assert "`/mergeops help`" in reply
    assert "`database-failover`" in reply
    assert "playbooks/broken.md: no frontmatter" in reply
    assert not model.requests


def test_with_no_model_it_gives_search_results_and_follows_up(bot, issue):
    first, second = bot.ask(issue, RETENTION), bot.ask(issue, "what about production?")
    assert first.startswith("No model is configured, so these are search results")
    assert "log_retention_days = 14" in first.split("```")[1]
    assert "log_retention_days = 90" in second.split("```")[1]


def test_a_new_issue_can_ask_by_mention(bot, repo):
    issue = repo.open_issue("maintainer", "Logs", f"@mergeops-test {RETENTION}")
    bot.deliver(issue.opened)
    assert issue.reactions == [(None, "eyes")]
    assert STAGING in issue.replies[0]


def test_a_pull_requests_conversation_can_read_its_changes(bot, repo, model):
    pull = repo.open_pull("visitor", "Shorter logs", {STAGING: "log_retention_days = 3\n"}, fork=True)
    model.script(call("diff"), say(f"From 14 [{STAGING}:4] to 3 [pr:{STAGING}:1]."))
    reply = bot.ask(pull, RETENTION)
    assert "-4| log_retention_days = 14" in model.tool_results()[0]
    assert f"/blob/{repo.git.head}/{STAGING}#L4" in reply
    assert f"/blob/{pull.head}/{STAGING}#L1" in reply


def test_github_stores_the_comment_but_answers_502(bot, github, issue, model):
    model.script(say(f"14 days [{STAGING}:4]."))
    github.fail("POST", r"/issues/\d+/comments$", after_effect=True)
    assert "14 days" in bot.ask(issue, RETENTION)
    assert len(bot.audited("reply")) == len(bot.audited("gate")) == 1


def test_a_lost_comment_is_posted_again_and_a_failed_reaction_stops_nothing(bot, github, issue):
    github.fail("POST", r"/issues/\d+/comments$")
    github.fail("POST", "/reactions$", status=404)
    assert STAGING in bot.ask(issue, RETENTION)


def test_a_reply_of_200_000_characters_is_split(bot, issue, model):
    model.script(say(f"See [{STAGING}:4].\n\n```yaml\n" + "key: a long value\n" * 11_200 + "```", output_tokens=9))
    bot.deliver(issue.comment("maintainer", f"/mergeops {RETENTION}"))
    assert len(issue.replies) == 4
    assert sum(reply.count("key: a long value") for reply in issue.replies) == 11_200
    assert all(reply.count("```") % 2 == 0 for reply in issue.replies)


def test_an_exception_whose_url_carries_a_key_is_redacted_everywhere(bot, issue, monkeypatch, capsys):
    from mergeops.secrets.logs import configure_logging

    key = "k3y" * 8

    def explode(*_):
        raise OSError(f"GET https://metrics.example.com/q?api_key={key} failed")

    configure_logging(bot.services.redactor)
    monkeypatch.setattr(commands, "answer_question", explode)
    reply = bot.ask(issue, RETENTION)
    log = capsys.readouterr().err
    assert reply.startswith("I could not finish")
    assert "api_key=[redacted]" in reply
    assert "api_key=[redacted]" in log
    assert key not in reply + log
    assert key.encode() not in stored_bytes()


def test_a_push_refreshes_the_clone(bot, repo, tmp_path):
    bot.deliver(repo.push({"README.md": "New\n"}))
    assert Clone(tmp_path / "data", "acme/infra").last_fetched() == repo.git.head


def test_a_failed_fetch_answers_from_the_last_copy_and_says_so(bot, github, issue):
    github.fail("GET", "/info/refs$", status=404)
    assert bot.ask(issue, RETENTION).startswith("I could not finish")
    github.fail("GET", "/info/refs$", status=500)
    assert "out of date" not in bot.ask(issue, RETENTION)
    github.fail("GET", "/info/refs$", status=500)
    assert "may be out of date" in bot.ask(issue, RETENTION)


def test_a_lock_left_by_a_killed_fetch_does_not_freeze_the_clone(bot, repo, issue, tmp_path):
    bot.ask(issue, "help")
    (tmp_path / "data/clones/acme/infra.git/refs/heads/default.lock").touch()
    repo.push({STAGING: "log_retention_days = 21\n"})
    assert "= 21" in bot.ask(issue, RETENTION)


def test_a_long_wait_is_explained(bot, issue, monkeypatch):
    monkeypatch.setattr(commands, "NOTICEABLE_WAIT_SECONDS", 0)
    assert "The server answers 4 at a time" in bot.ask(issue, RETENTION)


class TestLinkedRepositories:
    @pytest.fixture(autouse=True)
    def platform(self, github, monkeypatch):
        monkeypatch.setenv("MERGEOPS_LINKS", json.dumps({"acme/infra": ["Acme/Platform"]}))
        platform = github.add_repo("acme/platform", {"network/vpc.yaml": "vpcCidr: 10.42.0.0/16\n"})
        platform.roles["maintainer"] = "read"
        return platform

    def test_are_searched_and_cited(self, bot, issue, model, platform):
        model.script(say("10.42.0.0/16 [acme/platform:network/vpc.yaml:1]."))
        reply = bot.ask(issue, "what is the vpc cidr?")
        assert f"{platform.html_url}/blob/{platform.git.head}/network/vpc.yaml#L1" in reply

    def test_need_the_askers_own_access(self, bot, issue, platform):
        platform.roles.clear()
        reply = bot.ask(issue, "what is the vpc cidr?")
        assert "maintainer cannot read it" in reply
        assert "10.42" not in reply

    def test_stay_out_of_a_public_repository(self, bot, repo, issue):
        repo.private = False
        reply = bot.ask(issue, "what is the vpc cidr?")
        assert "it is private and this one is public" in reply
        assert "10.42" not in reply

    def test_one_without_the_app_is_reported(self, bot, github, issue):
        del github.repos["acme/platform"]
        assert "could not read a linked repository" in bot.ask(issue, RETENTION)
