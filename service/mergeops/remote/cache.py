"""Keeps downloads on disk. An entry is a file or a folder that never changes in place.

Each is built under a temporary name and then renamed, so parallel runs need no lock, and a run that is killed leaves
no half of an entry.
"""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mergeops.remote.errors import FetchError

MAX_CACHE_BYTES = 2_000_000_000
# An entry that was used so lately may be in use by a running job.
IN_USE_SECONDS = 1800
UNFINISHED = "unfinished-"


class Cache:
    """The part of the cache for one source, as read with one login. No other part can see its entries."""

    def __init__(self, folder: Path, *scope: str) -> None:
        self._folder, self._scope = folder, scope

    def read(self, key: str) -> bytes | None:
        with suppress(OSError):
            return self._used(key).read_bytes()
        return None

    def write(self, key: str, content: bytes) -> None:
        """A disk that is full or read-only costs only the next download."""
        with suppress(FetchError), self.scratch() as scratch:
            (scratch / "file").write_bytes(content)
            (scratch / "file").replace(self._path(key))

    def folder(self, key: str) -> Path | None:
        with suppress(OSError):
            return self._used(key)
        return None

    def keep_folder(self, key: str, folder: Path) -> Path:
        """Moves a folder out of `scratch`. If a parallel run was quicker, its folder is as good."""
        try:
            folder.rename(self._path(key))
        except OSError:
            if not self._path(key).is_dir():
                raise
        return self._used(key)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            _make_room(self._folder)
            with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=self._folder) as name:
                yield Path(name)
        except OSError as error:
            raise FetchError(f"the cache in the data directory cannot be written ({error.strerror})") from error

    def _used(self, key: str) -> Path:
        os.utime(path := self._path(key))
        return path

    def _path(self, key: str) -> Path:
        return self._folder / hashlib.sha256(repr((*self._scope, key)).encode()).hexdigest()


def _make_room(folder: Path) -> None:
    """Removes what killed runs left, and the entries that were used longest ago."""
    entries = []
    for path in folder.iterdir():
        with suppress(FileNotFoundError):
            entries.append((path.stat().st_mtime, _size(path), path))
    total = sum(size for _, size, _ in entries)
    for used_at, size, path in sorted(entries):
        is_idle = time.time() - used_at > IN_USE_SECONDS
        if is_idle and (total > MAX_CACHE_BYTES or path.name.startswith(UNFINISHED)):
            _remove(path)
            total -= size
    if total > 2 * MAX_CACHE_BYTES:
        raise FetchError("the cache in the data directory is full of sources that are in use")


def _size(path: Path) -> int:
    """Nearly all of a cached repository is its pack."""
    return sum(each.stat().st_size for each in (path, *path.glob("objects/pack/*")))


def _remove(path: Path) -> None:
    with suppress(FileNotFoundError):
        if path.is_dir():
            shutil.rmtree(path.rename(path.with_name(f"{UNFINISHED}{os.urandom(8).hex()}")), ignore_errors=True)
        else:
            path.unlink()
