import base64
import json
import subprocess

import pytest

from mergeops.apps.targets import RemoteChart
from mergeops.core.settings import load_settings
from mergeops.flows.fetching import local_fetcher
from mergeops.integrations.helm.render.chart_downloads import remote_chart
from mergeops.remote.errors import FetchError
from tests.fakes.charts import FakeChartHost
from tests.fakes.git_host import basic
from tests.fakes.registry import PASSWORD, USER, RealRegistry
from tests.harness import stored_bytes
from tests.samples import application, chart, claim


@pytest.fixture(autouse=True)
def home(fetching, tmp_path, monkeypatch):
    (folder := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(folder))
    for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "DOCKER_CONFIG", "HELM_CONFIG_HOME", "GIT_CONFIG_GLOBAL"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    with RealRegistry(tmp_path_factory.mktemp("locked"), needs_login=True) as registry:
        registry.push_chart(chart("db", claim("old")))
        registry.push_chart(chart("db", claim("new"), version="2.0.0"))
        yield registry


def fetched(repository):
    return remote_chart(RemoteChart(repository, "db", "1.0.0"), local_fetcher(load_settings()))


def test_a_review_uses_helms_login_to_a_registry(locked, checkout, cli):
    for version in ("1.0.0", "2.0.0"):
        source = {"repoURL": f"{locked.host}/charts", "chart": "db", "targetRevision": version}
        checkout.commit({"db.yaml": application("db", **source)})
    review = ("review", "--repo", checkout.path, "--base", "HEAD^", "--json")
    assert "answered 401, so it may need a login" in cli(*review).json["not_reviewed"][0]["reason"]

    login = ["helm", "registry", "login", locked.host, "--plain-http", "--username", USER, "--password-stdin"]
    subprocess.run(login, input=PASSWORD.encode(), check=True, capture_output=True)
    found = cli(*review).json
    assert {("old", "removed"), ("new", "added")} <= {(each["name"], each["change"]) for each in found["changes"]}
    assert PASSWORD.encode() not in stored_bytes()


def test_dockers_login_and_its_helper(locked, home, monkeypatch):
    (home / ".docker").mkdir()
    wrong = {"auths": {f"https://{locked.host}": {"auth": base64.b64encode(f"{USER}:old".encode()).decode()}}}
    (home / ".docker/config.json").write_text(json.dumps(wrong))
    with pytest.raises(FetchError, match="it refused the login"):
        fetched(f"oci://{locked.host}/charts")

    (home / ".docker/config.json").write_text(json.dumps(wrong | {"credHelpers": {locked.host: "ours"}}))
    answer = json.dumps({"Username": USER, "Secret": PASSWORD})
    (helper := home / "docker-credential-ours").write_text(f"#!/bin/sh\ngrep -q {locked.host} && echo '{answer}'\n")
    helper.chmod(0o755)
    monkeypatch.setenv("PATH", str(home), prepend=":")
    assert "Chart.yaml" in fetched(f"oci://{locked.host}/charts")


def test_helms_login_to_a_repository_stays_with_its_host():
    with FakeChartHost() as host, FakeChartHost() as storage:
        for each in (host, storage):
            each.publish("1.0.0", name="db")
        host.login, host.redirects["/db-1.0.0.tgz"] = "me:0123", f"{storage.url}/db-1.0.0.tgz"
        add = ["helm", "repo", "add", "ours", host.url, "--username=me", "--password=0123"]
        subprocess.run(add, check=True, capture_output=True)
        assert "Chart.yaml" in fetched(host.url)
    assert host.authorizations[-1] == basic("me:0123") and storage.authorizations == [None]


def test_a_registrys_token_service_gets_the_login_and_its_storage_gets_no_token(home):
    with FakeChartHost() as host, FakeChartHost() as storage:
        host.publish("1.0.0", name="db")
        (blob,) = (path for path in host.pages if "/blobs/" in path)
        host.login, host.redirects[blob], storage.pages["/blob"] = "me:0123", f"{storage.url}/blob", host.pages[blob]
        (home / ".docker").mkdir()
        config = {"auths": {host.host: {"auth": basic("me:0123").removeprefix("Basic ")}}}
        (home / ".docker/config.json").write_text(json.dumps(config))
        assert "Chart.yaml" in fetched(f"oci://{host.host}/charts")
    assert storage.authorizations == [None]


def test_gits_credential_helper(git_host, home):
    repo, git_host.login = git_host.add("acme/base", {"a": "a"}), "me:0123"
    (home / ".gitconfig").write_text("[credential]\nhelper = store\n")
    (home / ".git-credentials").write_text(f"http://me:0123@{git_host.host}\n")
    assert local_fetcher(load_settings()).repository(f"{git_host.url}/acme/base", "").commit == repo.head
