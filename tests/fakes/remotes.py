"""Fixtures for tests that fetch. Fetching is off in all others, and these can reach only loopback."""

import pytest

from mergeops.core.settings import load_settings
from mergeops.remote.fetcher import OFFLINE, Fetcher
from mergeops.remote.hosts import HostPolicy
from mergeops.remote.logins import no_logins
from tests.fakes.git_host import GitHost
from tests.fakes.registry import RealRegistry

LOOPBACK = "127.0.0.1:*"


def fetcher_for(*hosts, logins=no_logins):
    """A new fetcher that reads from these hosts alone."""
    policy = HostPolicy(only=frozenset(hosts))
    return Fetcher(load_settings().data_dir / "remote", hosts=policy, logins=logins) if hosts else OFFLINE


@pytest.fixture
def fetcher():
    return fetcher_for(LOOPBACK)


@pytest.fixture
def fetching(monkeypatch):
    """Lets the product itself fetch from loopback, as in `reviewed`, `catalog_of`, `cli` and `bot`."""
    monkeypatch.setenv("MERGEOPS_FETCH", "true")
    monkeypatch.setenv("MERGEOPS_CHART_HOSTS", LOOPBACK)


@pytest.fixture
def git_host(tmp_path):
    with GitHost(tmp_path / "remotes") as host:
        yield host


@pytest.fixture(scope="session")
def registry(tmp_path_factory):
    """Tests share it, so each pushes under names of its own."""
    with RealRegistry(tmp_path_factory.mktemp("registry")) as started:
        yield started
