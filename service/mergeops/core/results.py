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
from weakref import WeakValueDictionary

from mergeops.core.recent import Recent

FOLDER = "cache"


@dataclass(frozen=True)
class _State:
    folder: Path | None = None
    max_bytes: int = 0
    running_afresh: int = 0
    times_afresh: int = 0

    @property
    def generation(self) -> int:
        return self.times_afresh if self.folder and self.running_afresh else 0


@dataclass
class _Turn:
    lock: threading.Lock = field(default_factory=threading.Lock)


_state = _State()
_memory = Recent[str](max_entries=512, max_size=32_000_000)
_turns = WeakValueDictionary[bytes, _Turn]()
_lock = threading.Lock()


def keep_on_disk(data_dir: Path, megabytes: int) -> None:
    """For the whole process. With 0 megabytes, results stay in memory."""
    global _state
    with _lock:
        _state = replace(_state, folder=data_dir / FOLDER if megabytes else None, max_bytes=megabytes * 1_000_000)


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


def remembered(inputs: object, compute: Callable[[], str], is_lasting: Callable[[], bool] = lambda: True) -> str:
    """`inputs` are told apart by their `repr`. An error is not remembered.

    `is_lasting` says whether the result will hold on another day, and so may go to disk. Of several threads with the
    same inputs, one computes and the others wait.
    """
    digest, state = hashlib.sha256(repr(inputs).encode()).digest(), _state

    def stored_or_computed() -> str:
        if not state.folder or state.running_afresh:
            return compute()
        from mergeops.core.sealed_cache import SealedCache

        disk = SealedCache(state.folder, state.max_bytes)
        if (content := disk.read(digest)) is not None:
            return content.decode(errors="surrogatepass")
        result = compute()
        if is_lasting():
            disk.write(digest, result.encode(errors="surrogatepass"))
        return result

    with _lock:
        turn = _turns.setdefault(digest, _Turn())
    with turn.lock:
        return _memory.get((state.generation, digest), stored_or_computed, len)
