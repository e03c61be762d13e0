import pytest

from mergeops.remote import git_relay, git_remotes
from mergeops.remote.errors import FetchError, NotFetchedError
from mergeops.remote.logins import Login
from tests.fakes.git_host import GitHost, basic
from tests.fakes.remotes import LOOPBACK, fetcher_for
from tests.fakes.server import Response


@pytest.fixture
def base(git_host):
    """Its first commit has an annotated tag, and its second is the tip of main."""
    repo = git_host.add("acme/base", {"a.yaml": "one"})
    repo.first, repo.url = repo.head, f"{git_host.url}/acme/base.git"
    repo.git("tag", "--annotate", "--message=First", "v1.0.0")
    repo.commit({"a.yaml": "two"})
    return repo


def test_a_revision_may_be_a_branch_a_tag_or_a_commit(base, fetcher):
    for revision in ("", "HEAD", "main", "refs/heads/main"):
        assert fetcher.repository(base.url, revision).commit == base.head
    for revision in ("v1.0.0", "tags/v1.0.0", base.first, base.first[:8]):
        found = fetcher.repository(base.url, revision)
        assert (found.commit, found.content("a.yaml")) == (base.first, b"one")
    assert fetcher.tags(base.url) == ["v1.0.0"]


def test_an_old_commit_comes_from_a_host_that_gives_only_branches(base, git_host, fetcher):
    git_host.speaks_version_2, wanted = False, base.head
    base.commit({"a.yaml": "three"})
    assert fetcher.repository(base.url, wanted).content("a.yaml") == b"two"


def test_a_repository_that_is_served_as_plain_files(base, git_host, fetcher):
    def as_file(request):
        path = base.path / ".git" / request.path.removeprefix("/acme/base.git/")
        return Response(200, path.read_bytes()) if path.is_file() else Response(404)

    base.git("update-server-info")
    git_host.respond = as_file
    assert fetcher.repository(base.url, "v1.0.0").content("a.yaml") == b"one"


def test_a_branch_stays_put_within_a_request_and_moves_between_them(base, fetcher):
    before = fetcher.repository(base.url, "main").commit
    after = base.commit({"a.yaml": "three"})
    assert fetcher.repository(base.url.removesuffix(".git"), "main").commit == before
    assert fetcher_for(LOOPBACK).repository(base.url, "main").commit == after


def test_a_cached_commit_needs_no_network(base, git_host, fetcher):
    fetcher.repository(base.url, base.first)
    git_host.requests.clear()
    assert fetcher_for(LOOPBACK).repository(base.url, base.first).content("a.yaml") == b"one"
    assert git_host.requests == []


@pytest.mark.parametrize(
    ("name", "revision", "problem"),
    [
        ("base", "v9", "has no branch or tag v9"),
        ("base", "--upload-pack=true", "has no branch or tag"),
        ("base", "0" * 40, "has no commit"),
        ("other", "", "answered 404"),
    ],
)
def test_what_is_missing_is_named(base, git_host, fetcher, name, revision, problem):
    with pytest.raises(FetchError, match=problem):
        fetcher.repository(f"{git_host.url}/acme/{name}", revision)


def test_a_login_does_not_follow_a_repository_that_moved_to_another_host(base, git_host, tmp_path):
    with GitHost(tmp_path / "old") as old:
        old.login, old.moved["acme/base"] = "me:secret", base.url
        with pytest.raises(NotFetchedError, match=f"{git_host.host} is not in MERGEOPS_CHART_HOSTS"):
            fetcher_for(old.host, logins=mine).repository(f"{old.url}/acme/base", "")
        assert git_host.requests == []
        assert fetcher_for(LOOPBACK, logins=mine).repository(f"{old.url}/acme/base", "").commit == base.head
    assert basic("me:secret") in old.authorizations and set(git_host.authorizations) == {None}


def test_what_a_login_fetched_is_not_in_the_cache_for_others(base, git_host, fetcher):
    git_host.login = "me:secret"
    assert fetcher_for(LOOPBACK, logins=mine).repository(base.url, base.head).content("a.yaml") == b"two"
    with pytest.raises(FetchError, match="401, so it may need a login"):
        fetcher.repository(base.url, base.head)


def test_the_users_git_configuration_has_no_say(base, fetcher, tmp_path, monkeypatch):
    (tmp_path / "config").write_text('[url "file:///nowhere/"]\ninsteadOf = http://\n')
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    assert fetcher.repository(base.url, "").commit == base.head


@pytest.mark.parametrize(
    ("module", "limit", "problem"),
    [(git_relay, "MAX_PACK_BYTES", "larger than"), (git_remotes, "MAX_TREE_ENTRIES", "holds more than")],
)
def test_limits(base, fetcher, monkeypatch, module, limit, problem):
    monkeypatch.setattr(module, limit, 0)
    with pytest.raises(FetchError, match=problem):
        fetcher.repository(base.url, base.head)


def mine(source, protocol):
    return Login("mine", lambda: ("me", "secret"))
