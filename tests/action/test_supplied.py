"""A workflow hands the Action a plan, or manifests that it rendered."""

import os
import shutil
import subprocess

import pytest

from tests.action.test_files import step_named
from tests.action.test_pulls import READER, verdicts
from tests.integrations.terraform.plan.test_plans import BASE, HEAD, PLAN, SECRETS
from tests.review.test_supplied_manifests import SOURCE, edited, rendering

PLAN_OPTION = ("--terraform-plan", "production=plan.json")


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch, repo):
    folder = tmp_path / "workspace"
    for side, files in (("base", rendering()), ("head", rendering(privileged=True))):
        (folder / side).mkdir(parents=True)
        for name, text in files.items():
            (folder / side / name).write_text(text)
    shutil.copy(PLAN, folder / "plan.json")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(folder))
    repo.push(BASE | {"cue/web.cue": SOURCE})


def test_both_are_posted_in_one_review_and_no_comment_replaces_it(runner, repo):
    pull = repo.open_pull("maintainer", "Change the shop", HEAD | edited("false", "true"))
    run = runner(pull.opened, *PLAN_OPTION, "--rendered", "base", "head")
    (summary,) = pull.replies
    assert summary.count("Supplied, and not made by mergeops") == 2
    assert "shop in production (supplied)" in summary
    assert "`aws_ecr_repository.web` is replaced" in summary
    assert "cue/web.cue:6" in summary
    assert "supplied in `plan.json`" in str(pull.review_comments)
    everything = str([run, summary, pull.review_comments, repo.check_runs])
    assert (run.code, [each for each in SECRETS if each in everything]) == (0, [])

    assert "re-run that workflow" in runner.ask(pull, "review")
    assert (pull.replies[0], verdicts(repo)) == (summary, ["failure"])


def test_inputs_for_an_earlier_commit_are_not_used(runner, repo):
    pull = repo.open_pull("maintainer", "Change the shop", HEAD)
    pull.push({"NOTES.txt": "x\n"})
    assert runner(pull.opened, *PLAN_OPTION).code == 0
    assert (pull.replies, verdicts(repo)) == ([], [])


def test_a_fork_gets_them_in_its_run(runner, repo):
    pull = repo.open_pull("stranger", "From a fork", edited("false", "true"), fork=True)
    run = runner(pull.opened, "--rendered", "base", "head", permissions=READER)
    assert (run.code, "file=cue/web.cue,line=6" in run.err) == (1, True)


def test_the_shell_step_hands_on_each_line_as_one_option(tmp_path):
    (tmp_path / "mergeops/bin").mkdir(parents=True)
    (tmp_path / "mergeops/bin/mergeops").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    (tmp_path / "mergeops/bin/mergeops").chmod(0o755)
    given = {"PLANS": " a b.json \r\n\nqa=$(x).json\n", "BASE": "one", "HEAD": "two", "COVERS": "*", "MINUTES": "5"}
    environment = os.environ | {f"INPUT_{name}": value for name, value in given.items()}
    shell = ["bash", "-eo", "pipefail", "-c", step_named("Run mergeops")["run"]]
    said = subprocess.run(shell, cwd=tmp_path, env=environment, check=True, capture_output=True, text=True).stdout
    assert said.splitlines()[3:] == [
        *("--terraform-plan=a b.json", "--terraform-plan=qa=$(x).json", "--covers=*", "--rendered", "one", "two")
    ]
