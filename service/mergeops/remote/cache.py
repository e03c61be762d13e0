"""Keeps downloads on disk, as files and as git repositories."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mergeops.core.cache_folder import make_private, make_room, mark_used, scratch_in
from mergeops.remote.errors import FetchError

MAX_CACHE_BYTES = 2_000_000_000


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
            make_private(self._folder)
            if make_room(self._folder, MAX_CACHE_BYTES, spares_in_use=True) > 2 * MAX_CACHE_BYTES:
                raise FetchError("the cache in the data directory is full of sources that are in use")
            with scratch_in(self._folder) as scratch:
                yield scratch
        except OSError as error:
            raise FetchError(f"the cache in the data directory cannot be written ({error.strerror})") from error

    def _used(self, key: str) -> Path:
        return mark_used(self._path(key))

    def _path(self, key: str) -> Path:
        return self._folder / hashlib.sha256(repr((*self._scope, key)).encode()).hexdigest()
