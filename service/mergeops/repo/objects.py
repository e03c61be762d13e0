"""Reads git's objects, and keeps the latest. They never change, and starting git costs more than most reads."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mergeops.core.errors import InputError
from mergeops.core.recent import Recent
from mergeops.repo.commands import git, read_blobs

# A larger read is a scan of a large repository, and would only push out what is used again.
MAX_KEPT_READ_BYTES = 2_000_000
MAX_FILE_BYTES = 32_000_000
# The size of a file whose content the clone lacks. It is past every limit, so a scan leaves the file out.
MISSING = sys.maxsize
FULL_ID = re.compile(r"[0-9a-f]{40,64}")


class File(NamedTuple):
    path: str
    mode: str
    blob: str
    size: int

    @property
    def is_symlink(self) -> bool:
        return self.mode == "120000"

    def require_readable(self) -> None:
        if self.size == MISSING:
            raise InputError(f"This clone lacks the content of {self.path}.")
        if self.size > MAX_FILE_BYTES:
            raise InputError(f"{self.path} is larger than {MAX_FILE_BYTES // 1_000_000} MB.")


class TreeListing(NamedTuple):
    files: dict[str, File]
    submodules: dict[str, str]
    """The commit of each, by its path."""


_listings = Recent[TreeListing](max_entries=16, max_size=30_000)
_contents = Recent[bytes](max_entries=5000, max_size=8_000_000)


def listing_of(directory: Path, commit: str) -> TreeListing:
    def listed() -> TreeListing:
        found = TreeListing({}, {})
        for row in git(directory, "ls-tree", "-r", "-l", "-z", commit).split("\0")[:-1]:
            details, path = row.split("\t", 1)
            mode, kind, name, size = details.split()
            if kind == "blob":
                found.files[path] = File(path, mode, name, MISSING if size == "BAD" else int(size))
            else:
                found.submodules[path] = name
        return found

    if not FULL_ID.fullmatch(commit):
        return listed()
    kept = _listings.get((directory, commit), listed, lambda each: len(each.files))
    return TreeListing(dict(kept.files), dict(kept.submodules))


def contents_of(directory: Path, files: Sequence[File]) -> Iterator[bytes]:
    """In order. A large read is streamed."""
    if sum(file.size for file in files) > MAX_KEPT_READ_BYTES:
        return read_blobs(directory, [file.blob for file in files])
    found = {file.blob: kept for file in files if (kept := _contents.find((directory, file.blob))) is not None}
    if missing := [file.blob for file in files if file.blob not in found]:
        for blob, content in zip(missing, read_blobs(directory, missing), strict=True):
            found[blob] = content
            _contents.keep((directory, blob), content, len(content))
    return (found[file.blob] for file in files)
