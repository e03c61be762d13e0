import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from mergeops.contracts.workspace import Workspace
from mergeops.core import results
from mergeops.core.environments import Environments
from mergeops.core.settings import load_settings
from mergeops.flows.planning import catalog_at
from mergeops.flows.review import compare, review_by_rules
from mergeops.plans import build
from mergeops.repo.config import load_config
from mergeops.repo.playbooks import load_playbooks
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.fakes.anthropic import FakeAnthropic
from tests.fakes.git import GitRepo
from tests.fakes.github import FakeGitHub
from tests.fakes.internet import certificate as certificate
from tests.fakes.internet import internet as internet
from tests.fakes.remotes import fetcher as fetcher
from tests.fakes.remotes import fetching as fetching
from tests.fakes.remotes import git_host as git_host
from tests.fakes.remotes import registry as registry
from tests.harness import EXAMPLE, Bot, Cli, files_in
from tests.planning import planned as planned
from tests.renderer_runs import renderer_runs as renderer_runs

# For the fixtures that outlive a test, and so are made before its environment is.
os.environ["MERGEOPS_FETCH"] = "false"
# As in the product's own processes.
gc.set_threshold(50_000)
# A server lowers its worker's priority, and the tests that run beside it would starve it. This is the lowest.
os.nice(19)
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path):
    """No test sees the developer's own keys, settings, clusters or data."""
    for name in os.environ:
        if name.startswith(("MERGEOPS_", "ANTHROPIC_")) and "LAB" not in name:
            monkeypatch.delenv(name)
    monkeypatch.setenv("MERGEOPS_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("MERGEOPS_FETCH", "false")
    if not os.environ.get("MERGEOPS_IN_LAB"):
        monkeypatch.setenv("KUBECONFIG", str(tmp_path / "no-kubeconfig"))
    monkeypatch.setattr("mergeops.apps.render.sandbox._protected", [])
    monkeypatch.setattr(results, "_state", results._State())
    # No test needs a public authority, and each client would take a while to load them all.
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path / "no-certificates"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")


@pytest.fixture
def checkout(tmp_path):
    return GitRepo(tmp_path / "checkout")


@pytest.fixture
def snapshot_of(checkout):
    def commit(files, **details):
        checkout.commit(files, **details)
        return Snapshot.local(checkout.path, Redactor())

    return commit


@pytest.fixture
def workspace_of(snapshot_of):
    def commit(files, **details):
        main = snapshot_of(files, **details)
        return Workspace(main, Environments(), load_playbooks(main))

    return commit


@pytest.fixture
def reviewed(checkout):
    """Commits some files and then a change to them, and reviews the change."""

    def review(base, change):
        before = Snapshot(checkout.path, checkout.commit(base), Redactor())
        after = Snapshot(checkout.path, checkout.commit(change), Redactor())
        settings = load_settings()
        return review_by_rules(compare(settings, load_config(before), before, after), scanners=settings.scanners)

    return review


@pytest.fixture
def catalog_of(snapshot_of):
    def commit(files):
        snapshot = snapshot_of(files)
        return catalog_at(load_settings(), snapshot, load_config(snapshot))

    return commit


@pytest.fixture
def github(tmp_path, monkeypatch):
    with FakeGitHub(tmp_path / "github") as fake:
        (tmp_path / "app.pem").write_text(fake.private_key)
        monkeypatch.setenv("MERGEOPS_GITHUB_APP_ID", str(fake.app_id))
        monkeypatch.setenv("MERGEOPS_GITHUB_PRIVATE_KEY_FILE", str(tmp_path / "app.pem"))
        monkeypatch.setenv("MERGEOPS_GITHUB_WEBHOOK_SECRET", fake.webhook_secret)
        monkeypatch.setenv("MERGEOPS_GITHUB_API_URL", fake.url)
        monkeypatch.setenv("MERGEOPS_REPOS", "acme/infra")
        yield fake


@pytest.fixture
def model(monkeypatch):
    with FakeAnthropic() as fake:
        monkeypatch.setenv("ANTHROPIC_API_KEY", fake.api_key)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", fake.url)
        yield fake


@pytest.fixture
def repo(github):
    """The example repository on GitHub, where `maintainer` may write."""
    repo = github.add_repo("acme/infra", files_in(EXAMPLE))
    repo.roles["maintainer"] = "write"
    return repo


@pytest.fixture
def issue(repo):
    return repo.open_issue("maintainer", "A question about logs", "We are sizing the log budget.")


@pytest.fixture
def bot(github):
    return Bot()


@pytest.fixture(scope="session")
def postgres():
    from tests.postgres import Postgres

    with Postgres() as server:
        yield server


@pytest.fixture
def on_postgres(postgres, monkeypatch):
    monkeypatch.setenv("MERGEOPS_DATABASE_URL", postgres.new_database())


@pytest.fixture(params=["sqlite", "postgres"])
def on_either_database(request):
    if request.param == "postgres":
        request.getfixturevalue("on_postgres")


@pytest.fixture
def cli(capsys, monkeypatch):
    return Cli(capsys, monkeypatch)


@pytest.fixture
def plans_built(monkeypatch):
    """The intent of each plan that is built. Checking a plan is not building one."""
    intents, derive = [], build.derive

    def counted(intent, *arguments, **options):
        intents.append(intent)
        return derive(intent, *arguments, **options)

    monkeypatch.setattr(build, "derive", counted)
    return intents
