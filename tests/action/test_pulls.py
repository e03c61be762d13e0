"""Reviews, when each run starts with an empty database and a fork's may only read."""

import re
import shutil

from tests.samples import example

VALUES = "charts/checkout/values-production.yaml"
PRIVILEGED = {VALUES: example()[VALUES] + "securityContext:\n  privileged: true\n"}
REVIEWER = {"contents": "read", "pull_requests": "write", "checks": "write"}
READER = {"contents": "read", "pull_requests": "read", "checks": "read"}


def verdicts(repo):
    return [run["conclusion"] for run in repo.check_runs if run["name"] == "mergeops/review"]


def test_a_pull_request_keeps_one_summary_over_re_runs_and_pushes(runner, repo):
    pull = repo.open_pull("maintainer", "Open it up", PRIVILEGED)
    runner.succeeds(pull.opened, permissions=REVIEWER)
    runner.succeeds(pull.opened, permissions=REVIEWER)
    (summary,) = pull.replies
    assert summary.startswith("**1 finding (1 critical)")
    assert (len(pull.review_comments), verdicts(repo)) == (1, ["failure"])

    runner.succeeds(pull.push({VALUES: example()[VALUES], "NOTES.txt": "x\n"}), permissions=REVIEWER)
    (summary,) = pull.replies
    assert summary.startswith("**No infrastructure changed")
    assert verdicts(repo) == ["failure", "success"]


def test_a_re_run_that_judges_otherwise_replaces_the_verdict(runner, repo):
    pull = repo.open_pull("maintainer", "Open it up", PRIVILEGED)
    runner.succeeds(pull.opened)
    waivers = "[{rule: pods/privileged, reason: Agreed}, {rule: invalid/value, reason: Agreed}]"
    repo.push({".github/mergeops.yaml": f"review:\n  waivers: {waivers}\n"})
    runner.succeeds(pull.opened)
    assert verdicts(repo) == ["failure", "success"]


def test_a_forks_review_goes_to_the_run_and_nothing_is_posted(as_app, github, repo, model):
    name = "charts/checkout/templates/a,b%0A::error::x.yaml"
    pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: x}\nspec: {hostPID: true, containers: [{name: x, image: 'x:1'}]}"
    pull = repo.open_pull("maintainer", "From a fork", {**PRIVILEGED, name: pod}, fork=True)
    run = as_app(pull.opened, permissions=READER)
    assert run.code == 1
    assert "runs privileged" in run.summary
    assert "/mergeops review" in run.summary
    assert re.search(rf"^::error title=pods/privileged,file={VALUES},line=\d+::Container", run.err, re.MULTILINE)
    assert "file=charts/checkout/templates/a%2Cb%250A%3A%3Aerror%3A%3Ax.yaml," in run.err
    assert re.match(r"::stop-commands::(\w+)\n::\1::\n", run.err)
    assert [path for method, path in github.requests if method != "GET" and "upload-pack" not in path] == []
    assert model.requests == []
    assert "may post nothing" in as_app.succeeds(pull.merge("maintainer"), permissions=READER).summary


def test_on_pull_request_target_a_forks_review_is_posted_and_costs_nothing(runner, repo, model):
    pull = repo.open_pull("stranger", "From a fork", PRIVILEGED, fork=True)
    runner.succeeds(pull.opened, event="pull_request_target", permissions=REVIEWER)
    assert (len(pull.replies), verdicts(repo), model.requests) == (1, ["failure"], [])


def test_a_maintainers_comment_gives_a_fork_both_checks_and_its_findings_take_replies(runner, repo):
    pull = repo.open_pull("stranger", "From a fork", PRIVILEGED, fork=True)
    runner.succeeds(pull.comment("maintainer", "/mergeops review"))
    assert sorted(each["name"] for each in repo.check_runs) == ["mergeops/plan", "mergeops/review"]
    asked = pull.reply_inline("maintainer", "/mergeops help")
    assert "An earlier run" in [runner.succeeds(asked) for _ in range(2)][-1].summary
    assert len(pull.review_comments) == 3


def test_a_merge_queue_gets_both_checks(runner, repo):
    pull = repo.open_pull("maintainer", "Notes", {"NOTES.txt": "x\n"})
    runner.succeeds(pull.enqueue("maintainer"), permissions=REVIEWER)
    assert {run["name"]: run["conclusion"] for run in repo.check_runs} == dict.fromkeys(
        ("mergeops/review", "mergeops/plan"), "success"
    )


def test_a_missing_helm_is_named_and_the_chart_is_not_passed(runner, repo, monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name, **how: None if name == "helm" else which(name, **how))
    pull = repo.open_pull("maintainer", "A flag", {VALUES: example()[VALUES] + "flag: true\n"})
    run = runner(pull.opened)
    assert "::warning::helm is not on this runner" in run.err
    assert "helm is not installed" in pull.replies[0]
    assert verdicts(repo) == ["neutral"]
