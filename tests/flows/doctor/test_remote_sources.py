import pytest
from pydantic import ValidationError

from mergeops.core.settings import Settings
from mergeops.flows.doctor.remote_sources import check_remote_sources

LOGIN = {"host": "docker.io", "username": "robot", "password": {"variable": "PATH"}, "repos": "acme/*"}


@pytest.mark.parametrize(
    ("login", "hosts", "status", "said"),
    [
        ({}, "", "ok", "may be used in acme/infra"),
        ({}, "docker.io", "failed", "Add registry-1.docker.io"),
        ({"password": {"variable": "NO_SUCH_VARIABLE"}}, "", "failed", "empty or cannot be read"),
        ({"repos": "other/infra"}, "", "warning", "bound to no repository"),
    ],
)
def test_a_login_that_cannot_be_used_is_named(monkeypatch, login, hosts, status, said):
    monkeypatch.delenv("MERGEOPS_FETCH")
    _, found = check_remote_sources(Settings(repos="acme/infra", chart_hosts=hosts, credentials=[LOGIN | login]))
    assert found.status == status and said in f"{found.detail} {found.fix}"


@pytest.mark.parametrize("host", ["*.example.com", "https://ghcr.io", "ghcr.io/acme", "ghcr.io:99999", "-"])
def test_a_login_is_bound_to_one_host(host):
    with pytest.raises(ValidationError, match="give one host alone"):
        Settings(credentials=[LOGIN | {"host": host}])
