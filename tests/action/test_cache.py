"""The folder that an Actions cache carries between runs."""

import json
import os
import shutil

import pytest

from mergeops.core import results
from mergeops.integrations.helmfile.templates import program
from tests.action.test_files import ACTION
from tests.samples import application, chart, kustomization, sites_chart


@pytest.fixture
def repo(github):
    repo = github.add_repo("acme/infra", {"README.md": "x\n"}, private=True)
    repo.roles["maintainer"] = "write"
    return repo


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "restored"


@pytest.fixture
def on_a_new_runner(runner, folder, renderer_runs, tmp_path, monkeypatch):
    """Each run installs its own copy of helm."""
    helm, installed = shutil.which("helm"), tmp_path / "programs/helm"
    installed.parent.mkdir()
    monkeypatch.setenv("PATH", f"{installed.parent}{os.pathsep}{os.environ['PATH']}")

    def run(delivery, version=1):
        installed.unlink(missing_ok=True)
        installed.write_text(f'#!/bin/sh\n# Version {version}\nexec {helm} "$@"\n')
        installed.chmod(0o755)
        renderer_runs.restart()
        done = runner(delivery, "--cache", str(folder))
        assert done.code == 0, done
        return renderer_runs.programs

    return run


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_push_fills_it_and_other_runs_read_it_but_never_change_it(on_a_new_runner, repo, folder):
    assert "helm" in on_a_new_runner(repo.push(sites_chart("staging")))
    filled = contents(folder)
    issue = repo.open_issue("maintainer", "Apps", "/mergeops apps")
    assert on_a_new_runner(issue.opened) == []
    assert "api" in issue.replies[0]
    assert "helm" in on_a_new_runner(issue.comment("maintainer", "/mergeops apps"), version=2)
    assert contents(folder) == filled


def test_a_push_fetches_with_no_login_where_a_request_has_one(on_a_new_runner, repo, git_host, fetching, monkeypatch):
    files = {"kustomization.yaml": kustomization("app.yaml"), "app.yaml": application("hidden", path="charts/api")}
    address, git_host.login = git_host.release("acme/apps", v1=files), "robot:open-sesame-42"
    login = {"host": git_host.host, "username": "robot", "password": {"variable": "PASSWORD"}, "repos": ["acme/infra"]}
    monkeypatch.setenv("PASSWORD", "open-sesame-42")
    monkeypatch.setenv("MERGEOPS_CREDENTIALS", json.dumps([login]))
    root = {"root/own.yaml": application("own", path="charts/api"), **chart()}
    on_a_new_runner(repo.push(root | {"root/kustomization.yaml": kustomization("own.yaml", f"{address}//.?ref=v1")}))
    assert git_host.requests
    assert not any(git_host.authorizations)
    issue = repo.open_issue("maintainer", "Apps", "/mergeops apps")
    on_a_new_runner(issue.opened)
    assert "hidden" in issue.replies[0]


def test_with_no_cache_a_push_does_nothing(runner, repo, renderer_runs):
    assert "the cache is off" in runner.succeeds(repo.push(sites_chart("staging"))).out
    assert renderer_runs.programs == []


@pytest.mark.parametrize("is_shared", [False, True])
def test_the_prefix_that_no_template_may_know_stays_out_of_a_shared_cache(folder, renderer_runs, is_shared):
    results.keep_on_disk(folder, 10, is_shared=is_shared)
    program.run([program.Job("text", "{}", ())])
    assert (results.stored(program.PREFIX_ENTRY) is None) == is_shared


def test_the_action_restores_and_saves_only_on_the_default_branch_and_saves_only_for_a_push():
    conditions = {step["uses"].partition("@")[0]: step.get("if") for step in ACTION["runs"]["steps"] if "uses" in step}
    on_default_branch = "github.ref == format('refs/heads/{0}', github.event.repository.default_branch)"
    assert {name: each.split(" && ") for name, each in conditions.items() if "cache" in name} == {
        "actions/cache/restore": ["inputs.cache == 'true'", "github.event_name != 'push'", on_default_branch],
        "actions/cache/save": ["inputs.cache == 'true'", "github.event_name == 'push'", on_default_branch],
    }
