import hashlib
import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from mergeops.core.settings import load_settings
from mergeops.remote import cache as caching
from mergeops.remote.cache import Cache
from mergeops.remote.sources import RemoteSource
from tests.fakes.remotes import LOOPBACK, fetcher_for
from tests.fakes.server import FakeServer, Response


class TaggingHost(FakeServer):
    def __init__(self):
        super().__init__()
        self.body, self.statuses = b"one", []

    def respond(self, request):
        tag = f'"{self.body.decode()}"'
        self.statuses.append(304 if request.headers["If-None-Match"] == tag else 200)
        return Response(304) if self.statuses[-1] == 304 else Response(200, self.body, {"ETag": tag})

    def fetched(self, **options):
        return fetcher_for(LOOPBACK).download(RemoteSource.of(self.url), f"{self.url}/page", **options).body


@pytest.fixture
def host():
    with TaggingHost() as started:
        yield started


def test_a_page_is_sent_again_only_when_it_has_changed(host):
    assert [host.fetched(), host.fetched()] == [b"one", b"one"]
    host.body = b"two"
    assert (host.fetched(), host.statuses) == (b"two", [200, 304, 200])


def test_pinned_content_is_downloaded_once_unless_its_entry_is_damaged(host):
    digest, folder = hashlib.sha256(b"one").hexdigest(), load_settings().data_dir / "remote"
    assert [host.fetched(digest=digest), host.fetched(digest=digest), len(host.statuses)] == [b"one", b"one", 1]
    (entry,) = folder.iterdir()
    entry.write_bytes(b"damaged")
    assert host.fetched(digest=digest) == b"one"
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_a_download_needs_no_cache(host):
    load_settings().data_dir.write_text("It is a file.")
    assert host.fetched() == b"one"


def test_room_is_made_from_what_is_oldest_and_what_a_killed_run_left(tmp_path, monkeypatch):
    cache = Cache(tmp_path)
    for key in "abc":
        cache.write(key, b"x" * 10_000)
    (tmp_path / "unfinished-1").mkdir()
    for each in tmp_path.iterdir():
        os.utime(each, (0, 0))
    cache.read("a")
    monkeypatch.setattr(caching, "MAX_CACHE_BYTES", 9_000)
    cache.write("d", b"x")
    assert [key for key in "abcd" if cache.read(key)] == ["a", "d"]
    assert len(list(tmp_path.iterdir())) == 2


def test_parallel_runs_share_a_commit(git_host):
    git_host.add("base", {"a": "one"})
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(lambda _: fetcher_for(LOOPBACK).repository(f"{git_host.url}/base", ""), range(3)))
    assert {each.content("a") for each in found} == {b"one"}
    assert len(list((load_settings().data_dir / "remote").iterdir())) == 1
