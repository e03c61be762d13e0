"""Keeps the latest results of a costly step. Their size is limited as well as their number, since a PR chooses it."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Generic, TypeVar

from cachetools import LRUCache

T = TypeVar("T")


class Recent(Generic[T]):
    """A least-recently-used cache that threads may share."""

    def __init__(self, max_entries: int, max_size: int) -> None:
        # Each entry counts as at least an equal share of the size, which is what limits their number.
        share = max_size // max_entries
        self._entries = LRUCache[Hashable, tuple[T, int]](max_size, getsizeof=lambda entry: max(entry[1], share))
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T], size_of: Callable[[T], int]) -> T:
        """Two threads may both compute it. An error is not kept."""
        if (value := self.find(key)) is None:
            value = compute()
            self.keep(key, value, size_of(value))
        return value

    def find(self, key: Hashable) -> T | None:
        with self._lock:
            return self._entries.get(key, (None, 0))[0]

    def keep(self, key: Hashable, value: T, size: int) -> None:
        # The cache refuses a value that is larger than all of its room.
        with self._lock, suppress(ValueError):
            self._entries[key] = value, size
