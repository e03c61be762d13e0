"""A folder of limited size, whose entries are files or folders that never change in place.

Each is built under a temporary name and then renamed, so parallel runs need no lock, and a run that is killed leaves
no half of an entry. An entry's modification time is when it was last used.
"""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

UNFINISHED = "unfinished-"
# An entry that was used so lately may be in use by a running job.
IN_USE_SECONDS = 1800
# A smaller file takes this much of the disk all the same.
BLOCK_BYTES = 4096


def make_private(folder: Path) -> None:
    """Unlike `mkdir(parents=True)`, this closes the parents that it makes too. One of them is the data directory."""
    if not folder.parent.exists():
        make_private(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)


def mark_used(entry: Path) -> Path:
    os.utime(entry)
    return entry


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A place to build an entry in."""
    with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=folder) as name:
        yield Path(name)


def make_room(folder: Path, max_bytes: int, *, spares_in_use: bool) -> int:
    """Removes what killed runs left, and the entries that were used longest ago. Gives the size of the rest."""
    entries = []
    for entry in list(os.scandir(folder)):
        with suppress(FileNotFoundError):
            entries.append((entry.stat().st_mtime, _size(entry), entry.name))
    total, now = sum(size for _, size, _ in entries), time.time()
    for used_at, size, name in sorted(entries):
        is_idle = now - used_at > IN_USE_SECONDS
        if is_idle if name.startswith(UNFINISHED) else total > max_bytes and (is_idle or not spares_in_use):
            _remove(folder / name)
            total -= size
    return total


def _size(entry: os.DirEntry[str]) -> int:
    """An entry that is a folder is a git repository, and nearly all of that is its pack."""
    packs = Path(entry).glob("objects/pack/*") if entry.is_dir() else ()
    return max(entry.stat().st_size, BLOCK_BYTES) + sum(each.stat().st_size for each in packs)


def _remove(path: Path) -> None:
    with suppress(FileNotFoundError):
        if path.is_dir():
            shutil.rmtree(path.rename(path.with_name(f"{UNFINISHED}{os.urandom(8).hex()}")), ignore_errors=True)
        else:
            path.unlink()
