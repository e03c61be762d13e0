"""What GitHub asks of an App on its first day: signatures, checks for old pull requests, Re-run, inline replies."""

import pytest

from mergeops.github.api import GitHubError
from mergeops.github.commits import create_commit
from mergeops.github.repository import GitHubRepo, open_pull
from mergeops.jobs.timer import check_open_pulls
from mergeops.repo.commits import draft_of
from mergeops.repo.snapshot import Snapshot
from tests.fakes.anthropic import say
from tests.fakes.git import Symlink
from tests.fakes.github import app
from tests.samples import ONE_APP, deployment

SCALE = "scale api to 5"
BOTH = ["mergeops/plan", "mergeops/review"]
PRIVILEGED = {"api/api.yaml": deployment(securityContext={"privileged": True})}


@pytest.fixture
def repo(github):
    repo = github.add_repo("acme/infra", ONE_APP)
    repo.roles["maintainer"] = "write"
    return repo


def checks(repo, pull):
    return sorted(each["name"] for each in repo.check_runs if each["head_sha"] == pull.head)


def test_a_plan_merges_where_signatures_and_the_apps_own_check_are_required(bot, repo, issue):
    repo.rules = [{"type": "required_signatures"}]
    bot.ask(issue, SCALE)
    repo.require_check_from_app("mergeops/plan")
    repo.push({"README.md": "Later\n"})
    bot.ask(pull := repo.pulls[0], "replan")
    bot.deliver(pull.merge("maintainer"))
    assert "Approved by `maintainer`" in pull.replies[-1]


def test_github_makes_the_same_tree_of_any_files(bot, repo):
    repo.push({"old.yaml": "a: 1\n"})
    files = {
        "old.yaml": None,
        "crlf é.yaml": "\ufeffa: 1\r\n",
        "empty": "",
        "latin": b"\xe9\0",
        "link": Symlink("empty"),
    }
    built = Snapshot(repo.git.path, repo.git.commit(files, "Subject\n\nBody"), bot.services.redactor)
    signed = create_commit(GitHubRepo(bot.services.github, "acme/infra"), draft_of(built))
    assert signed != built.commit
    assert len({repo.git.git("log", "-1", "--format=%T %P %B", each) for each in (signed, built.commit)}) == 1


def test_an_installation_without_the_optional_permission_still_plans(bot, github, issue):
    github.registration.installation["permissions"] = {k: v for k, v in app.PERMISSIONS.items() if k != "statuses"}
    assert bot.ask(issue, SCALE).startswith("**Planned in")


@pytest.mark.parametrize("event", ["installation", "installation_repositories"])
def test_open_pulls_get_both_checks_at_installation_and_no_comment(bot, github, repo, model, event):
    old, seen = (repo.open_pull("maintainer", "Debug", files) for files in (PRIVILEGED, {"NOTES": "x"}))
    bot.deliver(seen.opened)
    (other := github.add_repo("acme/other")).open_pull("maintainer", "Not ours", {"NOTES": "x"})
    for _ in range(2):
        bot.deliver(github.installed(other, repo, event=event))
    assert checks(repo, old) == checks(repo, seen) == BOTH
    assert (old.replies, old.reviews, model.requests, other.check_runs) == ([], [], [], [])


def test_a_server_that_starts_before_the_installation_keeps_looking(bot, github, repo, monkeypatch):
    monkeypatch.setenv("MERGEOPS_RECOVERY_MINUTES", "0.0001")
    pull = repo.open_pull("maintainer", "Notes", {"NOTES": "x"})
    github.fail("GET", "/installation$", status=404)
    check_open_pulls(bot.services)
    bot.run_jobs(bot.services)
    assert checks(repo, pull) == BOTH


def test_a_review_on_request_posts_both_checks(bot, repo):
    bot.ask(pull := repo.open_pull("stranger", "Notes", {"NOTES": "x"}, fork=True), "review")
    assert checks(repo, pull) == BOTH


@pytest.mark.parametrize("name", ["mergeops/review", None])
def test_rerun_finds_a_forks_pull_request(bot, repo, name):
    pull, other = (repo.open_pull("stranger", "Notes", {"NOTES": each}, fork=True) for each in "ab")
    pressed = pull.rerun("maintainer", name)
    bot.deliver(pressed)
    bot.deliver(pressed)
    assert (checks(repo, pull), checks(repo, other)) == (BOTH, [])


def test_rerun_checks_a_plan_again_at_the_same_commit(bot, repo, issue):
    bot.ask(issue, SCALE)
    bot.deliver((pull := repo.pulls[0]).rerun("maintainer", "mergeops/plan"))
    assert checks(repo, pull) == ["mergeops/plan", *BOTH]


def test_a_reply_to_a_finding_is_answered_there_once_with_the_finding_in_view(bot, github, repo, model):
    bot.deliver((pull := repo.open_pull("stranger", "Debug", PRIVILEGED)).opened)
    model.script(say("I cannot tell."))
    github.fail("POST", "/replies$", after_effect=True)
    bot.deliver(asked := pull.reply_inline("maintainer", "/mergeops why does this matter?"))
    finding, _, answer = pull.review_comments
    assert (answer["in_reply_to_id"], answer["user"]["login"]) == (finding["id"], app.LOGIN)
    assert (asked.comment_id, "eyes") in pull.reactions
    assert "on api/api.yaml:" in model.everything_sent and "runs privileged" in model.everything_sent
    bot.deliver(pull.reply_inline("stranger", "/mergeops cancel"))
    assert "needs write permission" in pull.replies[-1]


def test_a_422_says_why(bot, repo):
    client = GitHubRepo(bot.services.github, "acme/infra")
    with pytest.raises(GitHubError, match="Validation Failed: PullRequest head invalid"):
        open_pull(client, "absent", "Title", "")
    with pytest.raises(GitHubError, match="Validation Failed: No commits between"):
        open_pull(client, "main", "Title", "")
