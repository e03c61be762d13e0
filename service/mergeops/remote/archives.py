"""Unpacks a downloaded archive in memory."""

import gzip
import io
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from mergeops.remote.errors import FetchError

MAX_FILES = 50_000
MAX_UNPACKED_BYTES = 200_000_000

Files = dict[str, bytes]
Member = tuple[str, int, Callable[[], IO[bytes] | None]]


def unpack(archive: bytes) -> Files:
    """The regular files of a zip or a gzipped tar, without any whose path leads outside it."""
    files, total = {}, 0
    try:
        members = _zip_members(archive) if archive.startswith(b"PK") else _tar_members(archive)
        for count, (name, size, open_member) in enumerate(members):
            total += size
            if total > MAX_UNPACKED_BYTES or count >= MAX_FILES:
                raise FetchError(f"its archive holds over {MAX_UNPACKED_BYTES // 1_000_000} MB or {MAX_FILES} files")
            path = posixpath.normpath(name.lstrip("/"))
            if path.split("/")[0] != ".." and (content := open_member()):
                files[path] = content.read(size)
    except (tarfile.TarError, zipfile.BadZipFile, OSError, zlib.error, EOFError, RuntimeError) as error:
        raise FetchError(f"its archive is damaged ({error})") from error
    return files


def _tar_members(archive: bytes) -> Iterator[Member]:
    with gzip.open(io.BytesIO(archive)) as unzipped, tarfile.open(fileobj=unzipped, mode="r|") as members:
        for each in members:
            yield each.name, each.size, partial(members.extractfile, each) if each.isfile() else lambda: None


def _zip_members(archive: bytes) -> Iterator[Member]:
    with zipfile.ZipFile(io.BytesIO(archive)) as members:
        for each in members.infolist():
            if not each.is_dir():
                yield each.filename, each.file_size, partial(members.open, each)
