import os
import stat
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from mergeops.core import sealed_cache
from mergeops.core.sealed_cache import SealedCache


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "data/cache"


@pytest.fixture
def cache(folder):
    return SealedCache(folder, 10_000_000)


def entries(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def test_an_entry_is_private_and_shows_neither_its_content_nor_its_digest(cache, folder):
    # Compression would leave this as it is.
    secret, digest = Random(0).randbytes(200), Random(1).randbytes(32)
    cache.write(digest, secret)
    (entry,) = entries(folder)
    assert (cache.read(digest), cache.read(b"another")) == (secret, None)
    assert secret[:16] not in entry.read_bytes()
    assert digest.hex() not in str(entry)
    assert {stat.S_IMODE(each.stat().st_mode) for each in (folder.parent, folder, entry.parent)} == {0o700}


@pytest.mark.parametrize("damage", [lambda _: b"", lambda sealed: sealed[:-1], lambda sealed: sealed[::-1]])
def test_a_damaged_entry_is_missing_until_it_is_written_again(cache, folder, damage):
    cache.write(b"a", b"one")
    (entry,) = entries(folder)
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.read(b"a") is None
    cache.write(b"a", b"one")
    assert cache.read(b"a") == b"one"


def test_an_entry_cannot_stand_in_for_another(cache, folder):
    cache.write(b"a", b"one")
    cache.write(b"b", b"two")
    first, second = entries(folder)
    second.write_bytes(first.read_bytes())
    assert [cache.read(b"a"), cache.read(b"b")] in ([b"one", None], [None, b"two"])


@pytest.mark.parametrize("is_ours", [True, False])
def test_a_folder_that_others_could_write_is_not_used(cache, folder, monkeypatch, is_ours):
    cache.write(b"a", b"one")
    if is_ours:
        folder.chmod(0o775)
    else:
        monkeypatch.setattr(os, "geteuid", lambda: folder.stat().st_uid + 1)
    cache.write(b"b", b"two")
    assert (cache.read(b"a"), len(entries(folder))) == (None, 1)


def test_a_folder_that_cannot_be_made_is_no_error(cache, folder):
    folder.parent.write_text("It is a file.")
    cache.write(b"a", b"one")
    assert cache.read(b"a") is None


def test_room_is_made_from_what_was_used_longest_ago_and_what_a_killed_run_left(folder, monkeypatch):
    monkeypatch.setattr(sealed_cache, "SUBFOLDERS", 1)
    cache, content = SealedCache(folder, 25_000), Random(0).randbytes(10_000)
    cache.write(b"a", content)
    cache.write(b"b", content)
    (folder / "00/unfinished-1").mkdir()
    for each in folder.glob("*/*"):
        os.utime(each, (0, 0))
    cache.read(b"a")
    cache.write(b"c", content)
    cache.write(b"too large", Random(1).randbytes(30_000))
    assert [key for key in (b"a", b"b", b"c", b"too large") if cache.read(key)] == [b"a", b"c"]
    assert len(list(folder.glob("*/*"))) == 2


def test_parallel_runs_in_a_full_cache_read_whole_entries_or_none(folder, monkeypatch):
    monkeypatch.setattr(sealed_cache, "SUBFOLDERS", 1)
    contents = {bytes([n]): Random(n).randbytes(20_000) for n in range(6)}

    def use(key):
        cache = SealedCache(folder, 70_000)
        cache.write(key, contents[key])
        return cache.read(key)

    keys = list(contents) * 20
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(use, keys))
    assert any(found)
    assert all(each in (contents[key], None) for key, each in zip(keys, found, strict=True))
