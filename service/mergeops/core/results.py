"""Remembers the results of costly steps by their inputs: in memory, and on disk once a process has asked for that.

The inputs that a caller names must be all that the result depends on. Then no entry can go stale, and one commit
cannot change what another reads.
"""

import hashlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from mergeops.core.recent import Recent

if TYPE_CHECKING:
    from mergeops.core.sealed_cache import SealedCache

FOLDER = "cache"


@dataclass(frozen=True)
class _State:
    folder: Path | None = None
    max_bytes: int = 0
    is_shared: bool = False
    running_afresh: int = 0
    times_afresh: int = 0

    @property
    def generation(self) -> int:
        return self.times_afresh if self.folder and self.running_afresh else 0


@dataclass
class _Turn:
    lock: threading.Lock = field(default_factory=threading.Lock)


_state = _State()
_transients = 0
# Each result, and whether it will hold on another day.
_memory = Recent[tuple[str, bool]](max_entries=512, max_size=32_000_000)
_turns = WeakValueDictionary[bytes, _Turn]()
_lock = threading.Lock()


def keep_on_disk(data_dir: Path, megabytes: int, *, is_shared: bool = False) -> None:
    """For the whole process. With 0 megabytes, results stay in memory."""
    global _state
    folder = data_dir / FOLDER if megabytes else None
    with _lock:
        _state = replace(_state, folder=folder, max_bytes=megabytes * 1_000_000, is_shared=is_shared)


def is_shared() -> bool:
    """Whether the folder travels between machines, and so may reach anyone who can read the repository."""
    return _state.is_shared


def is_on_disk() -> bool:
    return _state.folder is not None and not _state.running_afresh


@contextmanager
def afresh() -> Iterator[None]:
    """Sets aside the disk, and all that may have come from it.

    This holds for the whole process, so that it cannot miss a thread that the work starts.
    """
    global _state
    with _lock:
        _state = replace(_state, running_afresh=_state.running_afresh + 1, times_afresh=_state.times_afresh + 1)
    try:
        yield
    finally:
        with _lock:
            _state = replace(_state, running_afresh=_state.running_afresh - 1)


def generation() -> int:
    """A cache of what was made from these results has this in its keys, so that `afresh` sets it aside too."""
    return _state.generation


def note_transient() -> None:
    """Says that something was used which another run may find otherwise, such as the time or a program's timeout."""
    global _transients
    with _lock:
        _transients += 1


def transients() -> int:
    """How often that has happened, in any thread. Work during which this grows must not go to disk."""
    return _transients


def digest_of(inputs: object) -> bytes:
    """Inputs are told apart by their `repr`."""
    return hashlib.sha256(repr(inputs).encode()).digest()


def stored(inputs: object) -> bytes | None:
    disk = _disk(_state)
    return disk.read(digest_of(inputs)) if disk else None


def store(inputs: object, content: bytes) -> None:
    if disk := _disk(_state):
        disk.write(digest_of(inputs), content)


def remembered(inputs: object, compute: Callable[[], str], is_lasting: Callable[[], bool] = lambda: True) -> str:
    """An error is not remembered.

    `is_lasting` says whether the result will hold on another day, and so may go to disk. Of several threads with the
    same inputs, one computes and the others wait.
    """
    digest, state = digest_of(inputs), _state

    def stored_or_computed() -> tuple[str, bool]:
        if not (disk := _disk(state)):
            return compute(), True
        if (content := disk.read(digest)) is not None:
            return content.decode(errors="surrogatepass"), True
        result = compute()
        if lasts := is_lasting():
            disk.write(digest, result.encode(errors="surrogatepass"))
        return result, lasts

    with _lock:
        turn = _turns.setdefault(digest, _Turn())
    lasts = False
    try:
        with turn.lock:
            result, lasts = _memory.get((state.generation, digest), stored_or_computed, lambda each: len(each[0]))
    finally:
        if not lasts:
            note_transient()
    return result


def _disk(state: _State) -> "SealedCache | None":
    if not state.folder or state.running_afresh:
        return None
    from mergeops.core.sealed_cache import SealedCache

    return SealedCache(state.folder, state.max_bytes)
