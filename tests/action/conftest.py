import json
import logging
from dataclasses import dataclass

import pytest
import structlog

from tests.fakes.github import app
from tests.harness import EXAMPLE, files_in

EVERYTHING = {"contents": "write", "issues": "write", "pull_requests": "write", "checks": "write"}


@dataclass
class Run:
    code: int
    out: str
    err: str
    summary: str


class Runner:
    """Runs `mergeops action` for a delivery's event, with a new token, as GitHub's runner would."""

    def __init__(self, github, cli, monkeypatch, folder):
        self._github, self._cli, self._monkeypatch, self._folder = github, cli, monkeypatch, folder

    def environment(self, delivery, permissions=EVERYTHING, event=None):
        payload = {name: value for name, value in delivery.payload.items() if name != "installation"}
        (self._folder / "event.json").write_text(json.dumps(payload))
        (self._folder / "summary.md").write_text("")
        return {
            "GITHUB_EVENT_NAME": event or delivery.event,
            "GITHUB_EVENT_PATH": str(self._folder / "event.json"),
            "GITHUB_STEP_SUMMARY": str(self._folder / "summary.md"),
            "GITHUB_TOKEN": self._github.grants.issue("acme", None, permissions),
            "GITHUB_API_URL": self._github.url,
            "GITHUB_REPOSITORY": "acme/infra",
            "GITHUB_RUN_ID": str(int(delivery.id[:8], 16)),
            "GITHUB_ACTOR": payload["sender"]["login"],
            "RUNNER_TEMP": str(self._folder),
        }

    def __call__(self, delivery, *arguments, permissions=EVERYTHING, event=None, **variables):
        for name, value in (self.environment(delivery, permissions, event) | variables).items():
            self._monkeypatch.setenv(name, value)
        done = self._cli("action", *arguments)
        return Run(done.code, done.out, done.err, (self._folder / "summary.md").read_text())

    def succeeds(self, delivery, **options):
        run = self(delivery, **options)
        assert run.code == 0, run
        return run

    def ask(self, thread, text, user="maintainer"):
        before = len(thread.replies)
        self.succeeds(thread.comment(user, f"/mergeops {text}"))
        (reply,) = thread.replies[before:]
        return reply


@pytest.fixture
def repo(github):
    """One app of the example is enough, and quicker."""
    wanted = ("checkout", ".github/", ".tfvars", "project")
    repo = github.add_repo(
        "acme/infra", {p: text for p, text in files_in(EXAMPLE).items() if any(w in p for w in wanted)}
    )
    repo.roles["maintainer"] = "write"
    return repo


@pytest.fixture
def as_app(github, repo, cli, monkeypatch, tmp_path):
    for name in ("MERGEOPS_GITHUB_API_URL", "MERGEOPS_GITHUB_WEBHOOK_SECRET", "MERGEOPS_REPOS"):
        monkeypatch.delenv(name)
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    (tmp_path / "runner").mkdir()
    yield Runner(github, cli, monkeypatch, tmp_path / "runner")
    structlog.reset_defaults()


@pytest.fixture
def runner(as_app, monkeypatch):
    """With the workflow's token alone."""
    for name in ("MERGEOPS_GITHUB_APP_ID", "MERGEOPS_GITHUB_PRIVATE_KEY_FILE"):
        monkeypatch.delenv(name)
    monkeypatch.setattr(app, "LOGIN", "github-actions[bot]")
    return as_app
